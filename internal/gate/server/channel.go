package server

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/creachadair/jrpc2"

	"jevpermit/internal/protocol"
)

// drainTime is how long calls under way get once the client has stopped sending, as `nc` does at once.
const drainTime = 500 * time.Millisecond

// A channel is a connection as jrpc2 sees it. It answers what jrpc2 must not be given, and reports the end
// of input only when every message before it has been dispatched: jrpc2 panics if it stops with an invalid
// notification in its queue.
type channel struct {
	*protocol.Lines
	endOfInput string // the method of the last message, which the channel makes up; no client can guess it
	ended      error
	dispatched chan struct{} // closed when endOfInput has come through jrpc2's queue
	calls      sync.WaitGroup
}

func newChannel(lines *protocol.Lines) *channel {
	return &channel{Lines: lines, endOfInput: rand.Text(), dispatched: make(chan struct{})}
}

func (c *channel) Recv() ([]byte, error) {
	if c.ended != nil {
		c.drain()
		return nil, c.ended
	}
	for {
		line, err := c.Lines.Recv()
		message := bytes.TrimSpace(line)
		switch {
		case errors.Is(err, protocol.ErrTooLong):
			c.reject(leadingID(message), err.Error())
		case err != nil:
			c.ended = err
			return []byte(`{"jsonrpc":"2.0","method":"` + c.endOfInput + `"}`), nil
		case len(message) == 0:
		case message[0] == '[':
			c.reject(nil, "send one message a line, not a batch")
		default:
			return message, nil
		}
	}
}

func (c *channel) drain() {
	<-c.dispatched
	idle := make(chan struct{})
	go func() {
		c.calls.Wait()
		close(idle)
	}()
	select {
	case <-idle:
	case <-time.After(drainTime):
	}
}

// Close leaves the connection to its owner, so that the last replies still go out.
func (c *channel) Close() error { return nil }

func (c *channel) reject(id json.RawMessage, why string) {
	reply, _ := json.Marshal(
		map[string]any{"jsonrpc": "2.0", "id": id, "error": jrpc2.Error{Code: jrpc2.InvalidRequest, Message: why}},
	)
	_ = c.Send(reply)
}

// leadingID finds the id of a message that was cut short, if it comes before the params.
func leadingID(start []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(start[:min(len(start), 1024)]))
	for _, err := decoder.Token(); err == nil; {
		var key json.Token
		var value json.RawMessage
		if key, err = decoder.Token(); err == nil {
			err = decoder.Decode(&value)
		}
		if err == nil && key == "id" {
			return value
		}
	}
	return nil
}
