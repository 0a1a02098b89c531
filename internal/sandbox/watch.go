package sandbox

import (
	"maps"
	"net"
	"slices"
	"sync"
	"time"

	"jevpermit/internal/sandbox/wire"
)

// A sandbox that has processes is asked for their servers: often after a call has started, and then ever less, so that a
// server that runs for an hour costs next to nothing. An empty one is not asked.
const (
	shortestSurveyGap = 200 * time.Millisecond
	longestSurveyGap  = 3 * time.Second
)

func surveyGap(sinceLastCall time.Duration) time.Duration {
	return min(max(sinceLastCall/10, shortestSurveyGap), longestSurveyGap)
}

func (s *Sandbox) track(id int, call *Call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.alive[id] = call
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *Sandbox) forget(id int) {
	s.mu.Lock()
	call := s.alive[id]
	delete(s.alive, id)
	s.mu.Unlock()
	if call != nil {
		call.proxy.Close()
		s.ports.release(call.proxyPort)
	}
}

// HasJobs reports whether a process that an ended call left behind may still run.
func (s *Sandbox) HasJobs() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, call := range s.alive {
		select {
		case <-call.ended:
			return true
		default:
		}
	}
	return false
}

// Exposed lists, once, the guarded files that were replaced from outside while a process ran. Each was in that process's
// reach for a moment.
func (s *Sandbox) Exposed() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	exposed := s.exposed
	s.exposed = nil
	return exposed
}

// watch follows the sandbox's processes until it ends.
func (s *Sandbox) watch() {
	var next <-chan time.Time
	var lastCall, due time.Time
	schedule := func(gap time.Duration) { next, due = time.After(gap), time.Now().Add(gap) }
	for {
		select {
		case <-s.system.Ended():
			s.ports.close()
			if s.options.OnChange != nil {
				s.options.OnChange()
			}
			return
		case <-s.wake:
			lastCall = time.Now()
			if next == nil || time.Until(due) > shortestSurveyGap {
				schedule(shortestSurveyGap)
			}
		case <-next:
			next = nil
			if s.survey() {
				schedule(surveyGap(time.Since(lastCall)))
			}
		}
	}
}

// survey lets go of the calls that have no process left, offers the servers' ports, and reports whether anything runs.
func (s *Sandbox) survey() (busy bool) {
	s.mu.Lock()
	known := maps.Clone(s.alive)
	s.mu.Unlock()
	found, err := s.system.Survey()
	if err != nil {
		return true
	}
	for id := range known {
		if !slices.Contains(found.Alive, id) {
			s.forget(id)
		}
	}
	s.mu.Lock()
	s.exposed = append(s.exposed, found.Exposed...)
	s.mu.Unlock()
	s.ports.offer(found.Ports)
	return len(found.Alive) > 0
}

// ports joins the sandbox's loopback and the user's, port by port.
type ports struct {
	system system

	mu       sync.Mutex
	reserved []int
	inward   map[int][]net.Listener     // inside, leading to the user's servers
	outward  map[int][]*net.TCPListener // the user's, leading to the sandbox's servers
	own      map[int]bool               // the proxies'
}

// listenForProxy takes a free port inside, which is never offered to the user.
func (p *ports) listenForProxy() (net.Listener, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	listeners, err := p.system.Listen(0)
	if err != nil {
		return nil, err
	}
	p.own[listeners[0].Addr().(*net.TCPAddr).Port] = true
	return listeners[0], nil
}

// lead makes these ports inside, and no others, lead to the user's.
func (p *ports) lead(wanted, reserved []int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reserved = slices.Concat(wanted, reserved)
	for port, listeners := range p.inward {
		if !slices.Contains(wanted, port) {
			wire.CloseAll(listeners)
			delete(p.inward, port)
		}
	}
	for _, port := range wanted {
		if p.inward[port] != nil || !p.system.ownNetwork() {
			continue
		}
		wire.CloseAll(p.outward[port])
		delete(p.outward, port)
		p.inward[port], _ = p.system.Listen(port) // a server of the sandbox's own may have the port, and then keeps it
		for _, listener := range p.inward[port] {
			go wire.Serve(listener, func(connection net.Conn) { wire.JoinToLoopback(connection, port) })
		}
	}
}

// offer makes the sandbox's servers answer on the user's loopback, where their ports are free.
func (p *ports) offer(listening []int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for port, listeners := range p.outward {
		if !slices.Contains(listening, port) || slices.Contains(p.reserved, port) {
			wire.CloseAll(listeners)
			delete(p.outward, port)
		}
	}
	for _, port := range listening {
		if p.outward[port] != nil || p.own[port] || slices.Contains(p.reserved, port) {
			continue
		}
		p.outward[port], _ = wire.ListenOnLoopback(port) // the user has a server there
		for _, listener := range p.outward[port] {
			go wire.Serve(listener, func(connection net.Conn) { p.system.Bridge(connection.(*net.TCPConn), port) })
		}
	}
}

func (p *ports) release(proxyPort int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.own, proxyPort)
}

func (p *ports) close() {
	p.lead(nil, nil)
	p.offer(nil)
}
