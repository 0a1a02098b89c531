package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"jevpermit/config"
	"jevpermit/internal/gate/server"
	"jevpermit/internal/launch"
	"jevpermit/internal/protocol"
)

// startPatience is how long an engine in a process of its own may take to answer.
const startPatience = 5 * time.Second

// An engineHost gives the dashboard an engine whenever no other holds the socket. That runs in the dashboard's process,
// except in contained mode: a sandbox ends with its engine, and closing the dashboard must not end pi's commands and
// servers.
type engineHost struct {
	lifetime context.Context // outlasts the screen, which closes for the demo
	paths    config.Paths

	mu       sync.Mutex
	embedded *server.Server
}

func (h *engineHost) start(ctx context.Context) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.embedded == nil && config.NewLoader(h.paths).For(workingDir()).Contain.Enabled {
		return h.startApart(ctx)
	}
	started, err := server.Start(h.lifetime, server.Options{Paths: h.paths, Version: version, Getenv: os.Getenv})
	if errors.Is(err, server.ErrRunning) && h.embedded == nil {
		return nil
	}
	if err == nil {
		h.embedded = started
	}
	return err
}

func (h *engineHost) startApart(ctx context.Context) error {
	var complaint bytes.Buffer
	engine := launch.Engine(h.paths, "--"+forDashboardFlag)
	engine.Stderr = &complaint
	if err := engine.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- engine.Wait() }()
	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	for {
		if client, err := protocol.Dial(h.paths.Socket, nil); err == nil {
			client.Close()
			return nil
		}
		select {
		case err := <-ended:
			if err != nil {
				return fmt.Errorf("the engine did not start: %s", cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
			}
			return nil // another engine holds the socket
		case <-ctx.Done():
			return protocol.ErrNoEngine
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// stopEmbedded ends the engine that runs in this process, if there is one.
func (h *engineHost) stopEmbedded() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.embedded != nil {
		h.embedded.Close()
		h.embedded = nil
	}
}

// turnContainedOn also has the engine move out, before any sandbox depends on it.
func (h *engineHost) turnContainedOn() (string, error) {
	message, err := turnContainedOn(h.paths)
	if err == nil {
		h.stopEmbedded()
	}
	return message, err
}
