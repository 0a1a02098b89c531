package server

import (
	"cmp"
	"context"
	"errors"

	"jevpermit/internal/gate"
	"jevpermit/internal/gate/resume"
	"jevpermit/internal/protocol"
)

// open binds the connection to a session: a subagent's, if the caller descends from a connected agent.
func (c *connection) open(_ context.Context, open protocol.Open) (protocol.Opened, error) {
	agent := c.caller
	if open.Hook {
		agent = agent.host()
	}
	agent.session = cmp.Or(agent.session, open.Parent)
	c.mu.Lock()
	defer c.mu.Unlock()
	if parent := c.agents.above(agent, open.Hook); parent != nil {
		c.parent = parent
	}
	link, err := c.engine.Open(open, c, c.parent)
	if err != nil {
		return protocol.Opened{}, err
	}
	c.releaseLocked((*gate.Link).Close)
	c.link, c.hook, c.agentName = link, open.Hook, open.Agent
	if open.Hook {
		// The hook is gone in a moment, so a second link keeps the session for as long as its host lives.
		host := resume.Host{
			PID: agent.process().pid, Started: agent.process().started, Session: link.ID(), Agent: open.Agent, Cwd: open.Cwd,
		}
		err = c.agents.addHost(host, func() (*gate.Link, error) {
			kept := protocol.Open{ID: open.ID, Agent: open.Agent, Cwd: open.Cwd, Name: open.Name, Env: open.Env, Hook: true}
			return c.engine.Open(kept, nil, c.parent)
		})
	} else {
		c.agents.add(agent.process(), link)
	}
	if link.Offers(protocol.OfferNotices) {
		c.startNoticesLocked()
	}
	return protocol.Opened{Protocol: protocol.Version, Version: c.version, Session: link.State()}, err
}

func (c *connection) close(context.Context, struct{}) (struct{}, error) {
	c.unbind((*gate.Link).End)
	return struct{}{}, nil
}

func (c *connection) unbind(how func(*gate.Link)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.releaseLocked(how)
}

func (c *connection) releaseLocked(how func(*gate.Link)) {
	if c.link != nil {
		c.agents.remove(c.link)
		how(c.link)
		c.link = nil
	}
}

func (c *connection) bound() (*gate.Link, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.link == nil {
		return nil, errors.New("this connection has no session; call session.open first")
	}
	return c.link, nil
}

// scope says what a lever acts on: the bound session, or else the one named, or else all.
func (c *connection) scope(named string) gate.Scope {
	c.mu.Lock()
	defer c.mu.Unlock()
	scope := gate.Scope{Session: named, Agent: c.hook || c.parent != nil || c.agents.above(c.caller, false) != nil}
	switch {
	case c.link != nil:
		scope.Session, scope.Via = c.link.ID(), c.agentName
	case c.watching:
		scope.Via = protocol.ViaDashboard
	default:
		scope.Via = protocol.ViaCommand
	}
	return scope
}
