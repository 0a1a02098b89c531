// Package feed brings the dashboard its facts: the engine's state from the socket, and decisions from the log.
package feed

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"jevpermit/internal/protocol"
)

const (
	// minPollGap is the least time between two fetches of a state that keeps changing.
	minPollGap = 30 * time.Millisecond
	// longestRetry is the longest wait before another try to reach an engine.
	longestRetry = 5 * time.Second
)

// A Report is the engine's state, or why there is none.
type Report struct {
	protocol.Status
	Err error
}

// An Engine is a lasting link to whichever engine holds the socket.
type Engine struct {
	// Reports is closed when the link's context has ended.
	Reports <-chan Report

	socket, cwd string
	start       func(context.Context) error
	changed     chan struct{}
	client      atomic.Pointer[protocol.Client]
}

// Link attaches to the engine, and calls start whenever there is none.
func Link(ctx context.Context, socket, cwd string, start func(context.Context) error) *Engine {
	reports := make(chan Report)
	e := &Engine{Reports: reports, socket: socket, cwd: cwd, start: start, changed: make(chan struct{}, 1)}
	go func() {
		defer close(reports)
		for retry := minPollGap; ctx.Err() == nil; retry = min(2*retry, longestRetry) {
			client, err := e.connect(ctx)
			if err == nil {
				if err = e.watch(ctx, client, reports); err == nil {
					retry = minPollGap
				}
			}
			// A first failure is most often an engine on its way in or out.
			if err != nil && retry > 2*minPollGap {
				send(ctx, reports, Report{Err: err})
			}
			sleep(ctx, retry)
		}
	}()
	return e
}

func (e *Engine) connect(ctx context.Context) (*protocol.Client, error) {
	dial := func() (*protocol.Client, error) {
		return protocol.Dial(e.socket, func(string, json.RawMessage) { e.Refresh() })
	}
	client, err := dial()
	if !errors.Is(err, protocol.ErrNoEngine) {
		return client, err
	}
	if err := e.start(ctx); err != nil {
		return nil, err
	}
	return dial()
}

// watch reports the state each time it changes, until the connection ends.
func (e *Engine) watch(ctx context.Context, client *protocol.Client, reports chan<- Report) error {
	defer client.Close()
	e.client.Store(client)
	defer e.client.Store(nil)
	if err := e.Call(ctx, protocol.Watch, nil, nil); err != nil {
		return err
	}
	for {
		var status protocol.Status
		if err := e.Call(ctx, protocol.GetStatus, protocol.Folder{Cwd: e.cwd}, &status); err != nil {
			return err
		}
		if status.Protocol != protocol.Version {
			return fmt.Errorf("the engine is of version %s, which this one cannot talk to; end process %d",
				status.Version, status.PID)
		}
		send(ctx, reports, Report{Status: status})
		sleep(ctx, minPollGap)
		select {
		case <-e.changed:
		case <-client.Done():
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

// Refresh has the state fetched again. It does not block.
func (e *Engine) Refresh() {
	select {
	case e.changed <- struct{}{}:
	default:
	}
}

// Call runs a method on the engine.
func (e *Engine) Call(ctx context.Context, method string, params, result any) error {
	client := e.client.Load()
	if client == nil {
		return protocol.ErrNoEngine
	}
	ctx, cancel := context.WithTimeout(ctx, protocol.Patience)
	defer cancel()
	err := client.Call(ctx, method, params, result)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the engine did not answer within %s", protocol.Patience)
	}
	return err
}

func send[T any](ctx context.Context, to chan<- T, value T) {
	select {
	case to <- value:
	case <-ctx.Done():
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
