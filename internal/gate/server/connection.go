package server

import (
	"context"
	"fmt"
	"net"
	"reflect"
	"sync"
	"time"

	"github.com/creachadair/jrpc2"

	"jevpermit/internal/event"
	"jevpermit/internal/gate"
	"jevpermit/internal/protocol"
)

const (
	maxOverlap = 1024 // calls of one connection that run at once
	maxNotices = 256  // waiting for one client; a client that far behind is dropped
)

// A connection is one client.
type connection struct {
	*Server
	conn    net.Conn
	caller  caller
	channel *channel
	rpc     *jrpc2.Server
	notices chan notice
	ctx     context.Context // ends with the connection
	running sync.WaitGroup
	cancels sync.Map // of the judgments under way, by call id
	// settled is closed once every message so far has taken effect, judgments aside. Only Assign uses it.
	settled chan struct{}

	mu        sync.Mutex
	link      *gate.Link
	agentName string
	hook      bool
	parent    *gate.Link // of a subagent; kept even if the parent goes
	watching  bool
	notifying bool
}

type notice struct {
	method string
	params any
}

func (s *Server) serve(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	pid, err := protocol.Peer(conn)
	if err != nil {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	c := &connection{
		Server: s, conn: conn, ctx: ctx, caller: identify(pid), channel: newChannel(protocol.NewLines(conn,
			protocol.MaxMessage)),
		notices: make(chan notice, maxNotices), settled: make(chan struct{}),
	}
	close(c.settled)
	c.rpc = jrpc2.NewServer(c, &jrpc2.ServerOptions{AllowPush: true, Concurrency: maxOverlap, DisableBuiltin: true})
	_ = c.rpc.Start(c.channel).Wait()
	cancel()
	c.running.Wait()
	c.unbind((*gate.Link).Close)
}

// Assign gives jrpc2 the handler of a method. Judgments overlap, and all else takes effect in the order sent,
// so that a call is judged by the words sent before it. A panic is that call's error, which blocks it.
func (c *connection) Assign(_ context.Context, name string) jrpc2.Handler {
	if name == c.channel.endOfInput {
		close(c.channel.dispatched)
	}
	method := methods()[name]
	if method == nil {
		// Left to itself, jrpc2 would keep the request's id in use for good.
		return func(context.Context, *jrpc2.Request) (any, error) {
			return nil, &jrpc2.Error{Code: jrpc2.MethodNotFound, Message: "method not found"}
		}
	}
	earlier, done := c.settled, make(chan struct{})
	if !overlaps(name) {
		c.settled = done
	}
	c.channel.calls.Add(1)
	return func(ctx context.Context, request *jrpc2.Request) (result any, err error) {
		defer c.channel.calls.Done()
		defer close(done)
		select {
		case <-earlier:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		defer func() {
			if fault := recover(); fault != nil {
				result, err = nil, fmt.Errorf("the engine failed on this call: %v", fault)
			}
		}()
		return method(ctx, c, request)
	}
}

// Notify queues a notice, so that the engine never waits for a client.
func (c *connection) Notify(method string, params any) {
	select {
	case c.notices <- notice{method, params}:
	default:
		_ = c.conn.Close()
	}
}

// Classify has the client put questions to the model with its own login.
func (c *connection) Classify(ctx context.Context, request protocol.Classification) (protocol.Classified, error) {
	var result protocol.Classified
	reply, err := c.rpc.Callback(ctx, protocol.Classify, request)
	if err == nil {
		err = reply.UnmarshalResult(&result)
	}
	return result, err
}

// startNoticesLocked sends the client its notices from now on.
func (c *connection) startNoticesLocked() {
	if c.notifying {
		return
	}
	c.notifying = true
	changes, stopChanges := c.engine.Signal(event.StateChanged)
	activity, stopActivity := c.engine.Signal(event.ActivityChanged)
	c.running.Go(func() {
		defer stopChanges()
		defer stopActivity()
		var sent protocol.Session
		for {
			select {
			case <-c.ctx.Done():
				return
			case n := <-c.notices:
				_ = c.rpc.Notify(c.ctx, n.method, n.params)
			case <-changes:
				c.tellWatcher()
				c.tellSession(&sent)
			case <-activity:
				c.tellWatcher()
			}
		}
	})
}

// tellWatcher tells a dashboard that the status is out of date.
func (c *connection) tellWatcher() {
	c.mu.Lock()
	watching := c.watching
	c.mu.Unlock()
	if watching {
		_ = c.rpc.Notify(c.ctx, protocol.Changed, struct{}{})
	}
}

// tellSession sends a session its state, if that differs from the last sent in more than what the agent is doing.
func (c *connection) tellSession(sent *protocol.Session) {
	link, err := c.bound()
	if err != nil || !link.Offers(protocol.OfferNotices) {
		return
	}
	state := link.State()
	compared := state
	compared.Activity, compared.Since, compared.Doing = "", time.Time{}, ""
	if !reflect.DeepEqual(compared, *sent) {
		*sent = compared
		_ = c.rpc.Notify(c.ctx, protocol.StateNotice, state)
	}
}
