package notify

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"sync"
	"time"

	"jevpermit/config"
	"jevpermit/internal/event"
	"jevpermit/internal/text"
)

const (
	// retryPause is the time between two attempts to reach the server.
	retryPause = time.Second
	// streamTime is how long one stream of answers is trusted to be alive.
	streamTime = 2 * time.Minute
	// urgent is the ntfy priority that makes a phone vibrate.
	urgent = 4
)

// A phoneChannel sends notices through ntfy. While a call is held, it listens there for the answer.
type phoneChannel struct {
	paths    config.Paths
	lifetime context.Context
	answer   func(id string, allow bool) error
	report   func(error) // how the listening goes
	running  sync.WaitGroup

	mu            sync.Mutex
	holds         map[string]hold    // by the judgment's id
	stopListening context.CancelFunc // nil while nothing listens
}

// A hold has a token for each answer. Both end with it, so each is good once.
type hold struct {
	allow, refuse string
}

func (c *phoneChannel) open(held event.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.holds == nil {
		c.holds = map[string]hold{}
	}
	c.holds[held.ID] = hold{allow: rand.Text(), refuse: rand.Text()}
}

func (c *phoneChannel) end(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.holds, id)
	if len(c.holds) == 0 && c.stopListening != nil {
		c.stopListening()
		c.stopListening = nil
	}
}

func (c *phoneChannel) close() { c.running.Wait() }

func (c *phoneChannel) holdOf(id string) (hold, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found, held := c.holds[id]
	return found, held
}

func (c *phoneChannel) send(ctx context.Context, n notice) error {
	phone, err := LoadPhone(c.paths)
	if phone == nil {
		return err
	}
	m := message{Title: n.title(), Message: n.body()}
	if n.Kind == event.Held {
		tokens, held := c.holdOf(n.ID)
		if !held {
			return nil
		}
		m = holdMessage(phone, n, tokens)
		c.startListening(phone)
	}
	// The server may be restarting.
	for {
		err := phone.publish(ctx, m)
		if err == nil || ctx.Err() != nil {
			return err
		}
		select {
		case <-time.After(retryPause):
		case <-ctx.Done():
			return err
		}
	}
}

// holdMessage has buttons only if it shows the whole call, and the call is one that a phone may pass.
func holdMessage(phone *Phone, n notice, tokens hold) message {
	m := message{Title: n.title(), Priority: urgent, Topic: phone.Topic}
	m.Message = text.Block(n.Call) + "\n\n" + text.Line(text.Clip(n.Detail, 200)) + "\nin " + text.Line(n.Cwd)
	m.Actions = []action{
		{Action: "http", Label: "Allow", URL: phone.ReplyAddress(), Body: tokens.allow, Clear: true},
		{Action: "http", Label: "Refuse", URL: phone.ReplyAddress(), Body: tokens.refuse, Clear: true},
	}
	switch {
	case !n.Remote:
		m.Message, m.Actions = n.body()+"\nOnly the dashboard or pi can allow this call.", nil
	case !m.fits():
		m.Message = n.body() + "\nThe call is too long to show here, so only the dashboard or pi can allow it."
		m.Actions = m.Actions[1:]
	}
	return m
}

func (c *phoneChannel) startListening(phone *Phone) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stopListening != nil || len(c.holds) == 0 {
		return
	}
	ctx, stop := context.WithCancel(c.lifetime)
	c.stopListening = stop
	since := time.Now()
	c.running.Go(func() {
		for ctx.Err() == nil {
			stream, cancel := context.WithTimeout(ctx, streamTime)
			// Asking for all since the start finds an answer that came while no stream was open.
			err := phone.listen(stream, time.Since(since)+time.Minute, func() { c.report(nil) }, c.hear)
			cancel()
			if err != nil && ctx.Err() == nil {
				c.report(err)
			}
			select {
			case <-time.After(retryPause):
			case <-ctx.Done():
			}
		}
	})
}

// hear answers the call that a token belongs to. Any other text, such as a spent token, does nothing.
func (c *phoneChannel) hear(token string) {
	id, allow := "", false
	c.mu.Lock()
	for held, tokens := range c.holds {
		isAllow := subtle.ConstantTimeCompare([]byte(token), []byte(tokens.allow)) == 1
		if isAllow || subtle.ConstantTimeCompare([]byte(token), []byte(tokens.refuse)) == 1 {
			id, allow = held, isAllow
		}
	}
	c.mu.Unlock()
	if id != "" {
		_ = c.answer(id, allow) // the hold has just ended in another way
	}
}
