// Package notify turns the engine's events into notices on the desktop, for a program and on a phone.
package notify

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"jevpermit/config"
	"jevpermit/internal/event"
	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
)

const (
	// gatherTime is how long a notice waits for more of its kind from the same session.
	gatherTime = 700 * time.Millisecond
	// quietTime is the least time between two such notices.
	quietTime = 10 * time.Second
	// sendTime is how long a channel gets for one notice, and closeTime how long all get when the engine ends.
	sendTime  = 10 * time.Second
	closeTime = 1500 * time.Millisecond
	// backlog is how many events or notices may wait. A channel that is further behind loses the newest.
	backlog = 256
)

// Options connects a Notifier to the engine. Its functions are called on the Notifier's own goroutines.
type Options struct {
	Settings func() config.Notify
	// Answer passes on the phone's answer to a held call. It must fail if the call is no longer held.
	Answer func(id string, allow bool) error
	// OnChange says that Problems has a new answer.
	OnChange func()
}

// A channel is one way to reach the user. Each has a goroutine of its own, so one that hangs delays no other.
type channel struct {
	name    string
	send    func(context.Context, notice) error
	waiting chan notice
}

// A Notifier sends notices. It is safe for concurrent use.
type Notifier struct {
	options  Options
	phone    *phoneChannel
	events   chan event.Event
	channels []channel
	closing  chan struct{}
	stop     context.CancelFunc
	running  sync.WaitGroup

	mu     sync.Mutex
	faults map[string]error // of each channel's latest notice
}

// New starts a Notifier.
func New(paths config.Paths, options Options) *Notifier {
	ctx, stop := context.WithCancel(context.Background())
	n := &Notifier{
		options: options, events: make(chan event.Event, backlog), closing: make(chan struct{}), stop: stop,
		faults: map[string]error{},
	}
	n.phone = &phoneChannel{
		paths:    paths,
		lifetime: ctx,
		answer:   options.Answer,
		report:   func(err error) { n.setFault("phone's answers", err) },
	}
	program := &programChannel{home: paths.Home}
	n.channels = []channel{
		{name: "desktop", send: sendToDesktop},
		{name: "program", send: program.send},
		{name: "phone", send: n.phone.send},
	}
	for i := range n.channels {
		n.channels[i].waiting = make(chan notice, backlog)
		n.running.Go(func() { n.serve(ctx, n.channels[i]) })
	}
	n.running.Go(n.gather)
	return n
}

// Hear takes an event, and returns at once.
func (n *Notifier) Hear(happened event.Event) {
	switch happened.Kind {
	case event.StateChanged, event.ActivityChanged:
		return
	case event.Held:
		n.phone.open(happened)
	case event.HoldEnded:
		n.phone.end(happened.ID)
		return
	}
	select {
	case n.events <- happened:
	default:
	}
}

// HasPhone reports whether a held call can be answered from a phone.
func (n *Notifier) HasPhone() bool {
	phone, err := LoadPhone(n.phone.paths)
	return err == nil && phone != nil
}

// A burst is the events of one kind from one session that make one notice.
type burst struct {
	first event.Event
	count int
	due   time.Time // when it is sent, or with no events, when it is forgotten
}

// gather merges bursts, and hands each notice to every channel.
func (n *Notifier) gather() {
	var bursts []*burst
	for {
		var wake <-chan time.Time
		if len(bursts) > 0 {
			wake = time.After(time.Until(slices.MinFunc(bursts, func(a, b *burst) int { return a.due.Compare(b.due) }).due))
		}
		select {
		case happened := <-n.events:
			bursts = n.add(bursts, happened)
		case <-wake:
			bursts = n.sendDue(bursts, time.Now())
		case <-n.closing:
			for len(n.events) > 0 {
				bursts = n.add(bursts, <-n.events)
			}
			n.sendDue(bursts, time.Now().Add(quietTime))
			for _, c := range n.channels {
				close(c.waiting)
			}
			return
		}
	}
}

func (n *Notifier) add(bursts []*burst, happened event.Event) []*burst {
	if happened.Kind == event.Held {
		n.dispatch(happened, 1)
		return bursts
	}
	i := slices.IndexFunc(bursts,
		func(b *burst) bool { return b.first.Kind == happened.Kind && b.first.Session == happened.Session })
	if i < 0 {
		return append(bursts, &burst{first: happened, count: 1, due: time.Now().Add(gatherTime)})
	}
	if bursts[i].count == 0 {
		bursts[i].first = happened
	}
	bursts[i].count++
	return bursts
}

func (n *Notifier) sendDue(bursts []*burst, now time.Time) []*burst {
	return slices.DeleteFunc(bursts, func(b *burst) bool {
		if b.due.After(now) || b.count == 0 {
			return !b.due.After(now)
		}
		n.dispatch(b.first, b.count)
		b.count, b.due = 0, now.Add(quietTime)
		return false
	})
}

func (n *Notifier) dispatch(first event.Event, count int) {
	settings := n.options.Settings()
	if !slices.Contains(settings.On, string(first.Kind)) {
		return
	}
	for _, c := range n.channels {
		select {
		case c.waiting <- notice{Event: first, count: count, settings: settings}:
		default:
		}
	}
}

func (n *Notifier) serve(lifetime context.Context, c channel) {
	for next := range c.waiting {
		ctx, cancel := context.WithTimeout(lifetime, sendTime)
		err := c.send(ctx, next)
		cancel()
		n.setFault(c.name, err)
	}
}

// setFault keeps a channel's first failure until it works again, so that it is reported once.
func (n *Notifier) setFault(name string, err error) {
	n.mu.Lock()
	changed := (n.faults[name] == nil) != (err == nil)
	if changed {
		n.faults[name] = err
	}
	n.mu.Unlock()
	if changed {
		n.options.OnChange()
	}
}

// Problems names each channel whose last notice failed. It returns at once.
func (n *Notifier) Problems() (problems []protocol.Problem) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, name := range []string{"desktop", "program", "phone", "phone's answers"} {
		if fault := n.faults[name]; fault != nil {
			message := fmt.Sprintf("notices are failing (%s): %v", name, fault)
			problems = append(problems, protocol.Problem{Kind: protocol.ProblemNotify, Text: text.Line(message)})
		}
	}
	return problems
}

// Close gives the notices under way a moment to go out, and stops.
func (n *Notifier) Close() {
	close(n.closing)
	defer time.AfterFunc(closeTime, n.stop).Stop()
	n.running.Wait()
	n.stop()
	n.phone.close()
}
