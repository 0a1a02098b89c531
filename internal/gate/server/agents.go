package server

import (
	"context"
	"slices"
	"sync"
	"time"

	"jevpermit/internal/gate"
	"jevpermit/internal/gate/resume"
	"jevpermit/internal/protocol"
)

const (
	hostPoll        = time.Second
	maxHostSessions = 64 // of one host; it never says when it is done with one
)

// agents knows which processes are connected agents.
type agents struct {
	mu      sync.Mutex
	entries []agent // oldest first
	newHost chan struct{}
	// saveHosts keeps the hosts for the next engine.
	saveHosts func([]resume.Host)
}

type agent struct {
	process process
	link    *gate.Link
	host    bool // it runs hooks, and has no connection of its own
	kept    resume.Host
}

// newAgents starts with the hosts that an earlier engine knew and that still run. Until their next hook, nothing else
// would tell their children from the user.
func newAgents(engine *gate.Engine) *agents {
	a := &agents{newHost: make(chan struct{}, 1), saveHosts: engine.SaveHosts}
	for _, host := range engine.EarlierHosts() {
		if (process{host.PID, host.Started}).alive() {
			// A saved host was once opened with these very values, so this cannot fail.
			_ = a.addHost(host, func() (*gate.Link, error) {
				return engine.Open(protocol.Open{ID: host.Session, Agent: host.Agent, Cwd: host.Cwd, Hook: true}, nil, nil)
			})
		}
	}
	return a
}

func (a *agents) add(p process, link *gate.Link) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.entries = append(a.entries, agent{process: p, link: link})
}

func (a *agents) remove(link *gate.Link) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.entries = slices.DeleteFunc(a.entries, func(entry agent) bool { return entry.link == link })
}

// addHost counts a host as a connected agent while it lives, holding its session with a link from open.
func (a *agents) addHost(host resume.Host, open func() (*gate.Link, error)) error {
	p := process{host.PID, host.Started}
	a.mu.Lock()
	defer a.mu.Unlock()
	var own []*gate.Link
	for _, entry := range a.entries {
		if entry.host && entry.process == p {
			if entry.link.ID() == host.Session {
				return nil
			}
			own = append(own, entry.link)
		}
	}
	link, err := open()
	if err != nil {
		return err
	}
	if len(own) >= maxHostSessions {
		a.dropHostsLocked(func(entry agent) bool { return entry.link == own[0] })
	}
	a.entries = append(a.entries, agent{process: p, link: link, host: true, kept: host})
	var hosts []resume.Host
	for _, entry := range a.entries {
		if entry.host && !entry.link.Subagent() {
			hosts = append(hosts, entry.kept)
		}
	}
	a.saveHosts(hosts)
	select {
	case a.newHost <- struct{}{}:
	default:
	}
	return nil
}

// above returns the newest session of the agent that c descends from, or nil.
// An agent with a connection of its own has no hooks, so a hook that it hosts is one of its children.
func (a *agents) above(c caller, viaHook bool) *gate.Link {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, entry := range slices.Backward(a.entries) {
		itself := entry.process == c.process()
		if !itself && c.descendsFrom(entry.process, entry.link.ID()) || itself && viaHook && !entry.host {
			return entry.link
		}
	}
	return nil
}

// watchHosts lets go of each host's sessions when it ends. It sleeps while there is no host.
func (a *agents) watchHosts(ctx context.Context) {
	var poll <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-a.newHost:
		case <-poll:
		}
		a.mu.Lock()
		a.dropHostsLocked(func(entry agent) bool { return !entry.process.alive() })
		poll = nil
		if slices.ContainsFunc(a.entries, func(entry agent) bool { return entry.host }) {
			poll = time.After(hostPoll)
		}
		a.mu.Unlock()
	}
}

func (a *agents) dropHostsLocked(drop func(agent) bool) {
	a.entries = slices.DeleteFunc(a.entries, func(entry agent) bool {
		if !entry.host || !drop(entry) {
			return false
		}
		entry.link.Close()
		return true
	})
}
