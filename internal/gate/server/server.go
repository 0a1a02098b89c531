// Package server puts the engine on a Unix socket: who is calling, and which method.
package server

import (
	"context"
	"errors"
	"net"
	"runtime/debug"
	"sync"
	"time"

	"jevpermit/config"
	"jevpermit/internal/event"
	"jevpermit/internal/gate"
	"jevpermit/internal/gate/jev"
)

// An engine that runs until idle waits this long for its first session, and for one after the last.
const (
	startGrace = 10 * time.Second
	idleGrace  = 2 * time.Second
)

// garbagePercent is half of Go's default. Most of an engine's heap is the list of a large project's files, which lives on,
// so the default would double it for nothing.
const garbagePercent = 50

// Options configure a Server.
type Options struct {
	Paths   config.Paths
	Version string
	// Getenv gives the provider keys that every session may use.
	Getenv func(string) string
	// UntilIdle ends the server once no session is connected.
	UntilIdle bool
	// StaysForDashboards has it count a dashboard as it does a session.
	StaysForDashboards bool
}

// A Server is the one running engine of an agent folder.
type Server struct {
	engine  *gate.Engine
	version string
	agents  *agents
	stop    context.CancelFunc
	done    chan struct{}
}

// Start takes the socket and serves until ctx ends. It returns ErrRunning if another engine has it.
func Start(ctx context.Context, options Options) (*Server, error) {
	socket, err := listen(ctx, options.Paths)
	if err != nil {
		return nil, err
	}
	debug.SetGCPercent(garbagePercent)
	ctx, stop := context.WithCancel(ctx)
	model := jev.NewClient(options.Paths, options.Getenv, UserAgent(options.Version))
	engine := gate.New(options.Paths, model)
	s := &Server{engine: engine, version: options.Version, agents: newAgents(engine), stop: stop, done: make(chan struct{})}

	var running sync.WaitGroup
	running.Go(func() {
		socket.keep(ctx, func(listener net.Listener) {
			running.Go(func() { s.accept(ctx, listener, &running) })
		})
	})
	running.Go(func() { s.agents.watchHosts(ctx) })
	if options.UntilIdle {
		running.Go(func() { s.stopWhenIdle(ctx, options.StaysForDashboards) })
	}
	go func() {
		defer close(s.done)
		defer socket.unlock()
		running.Wait()
		_ = s.engine.Close()
	}()
	return s, nil
}

// UserAgent is how this program names itself to providers.
func UserAgent(version string) string { return "jevpermit-tui/" + version }

// Wait returns once the server has ended and let go of the socket.
func (s *Server) Wait() { <-s.done }

// Close ends the server. Calls under way lose their connection, so their agents ask again or block.
func (s *Server) Close() {
	s.stop()
	s.Wait()
}

func (s *Server) accept(ctx context.Context, listener net.Listener, running *sync.WaitGroup) {
	for {
		conn, err := listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // out of descriptors, which passes as connections close
			time.Sleep(50 * time.Millisecond)
		default:
			running.Go(func() { s.serve(ctx, conn) })
		}
	}
}

func (s *Server) stopWhenIdle(ctx context.Context, staysForDashboards bool) {
	inUse := func() bool { return s.engine.Connected() || staysForDashboards && s.engine.Attended() }
	changes, cancel := s.engine.Signal(event.StateChanged)
	defer cancel()
	timer := time.NewTimer(startGrace)
	defer timer.Stop()
	for connected := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-changes:
			was := connected
			connected = inUse()
			if was && !connected {
				timer.Reset(idleGrace)
			}
		case <-timer.C:
			if !inUse() {
				s.stop()
			}
			connected = true
		}
	}
}
