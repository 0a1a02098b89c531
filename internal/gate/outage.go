package gate

import (
	"time"

	"jevpermit/internal/event"
	"jevpermit/internal/gate/jev"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/protocol"
)

// minProbeGap keeps a cooldown of nothing from turning the probes into a flood.
const minProbeGap = 250 * time.Millisecond

// noteFailure follows a judgment that the model failed. If that began an outage, the listeners hear of it, and the
// engine starts to probe.
func (j *judgment) noteFailure(failure *jev.Failure, d decision) {
	e, s := j.engine, j.session
	down := e.model.Standing(j.link.access(j.ruleSet)).Degraded
	problem := redact.Text(failure.Problem)
	e.locked(func() {
		s.stoppedByOutage = s.stoppedByOutage || !d.allowed
		if !down || e.outageAnnounced {
			return
		}
		e.outageAnnounced = true
		outage := s.eventLocked(event.Outage)
		outage.ID, outage.Summary, outage.Detail = j.id, "the model has stopped answering: "+j.shown.summary, problem
		e.publish(outage)
	})
	if down {
		e.watchOutages()
	}
}

// watchOutages has the engine look at every session's way to the model, now and until all are sound.
func (e *Engine) watchOutages() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.lookAgain != nil {
		select {
		case e.lookAgain <- struct{}{}:
		default:
		}
		return
	}
	if !e.closed {
		lookAgain := make(chan struct{}, 1)
		e.lookAgain = lookAgain
		e.background.Go(func() { e.probeUntilBack(lookAgain) })
	}
}

func (e *Engine) probeUntilBack(lookAgain chan struct{}) {
	wasDown := map[*session]bool{}
	for {
		var wake <-chan time.Time
		next, anyDown := e.probeSessions(wasDown)
		if !next.IsZero() {
			wake = time.After(max(minProbeGap, time.Until(next)))
		}
		if !anyDown && e.stopWatching(lookAgain) {
			return
		}
		select {
		case <-wake:
		case <-lookAgain:
		case <-e.lifetime.Done():
			return
		}
	}
}

// stopWatching reports false if another look was asked for meanwhile.
func (e *Engine) stopWatching(lookAgain chan struct{}) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(lookAgain) > 0 {
		return false
	}
	e.lookAgain, e.outageAnnounced = nil, false
	return true
}

// probeSessions probes each outage whose cooldown is over, and tells the agents whose model is back. Sessions that
// share a key share its outage, so the first probe serves them all. next is zero if no probe is planned.
func (e *Engine) probeSessions(wasDown map[*session]bool) (next time.Time, anyDown bool) {
	links := e.newestLinks()
	for _, link := range links {
		if e.model.Standing(link.access(link.currentRules())).Degraded {
			wasDown[link.session] = true
		}
	}
	for _, link := range links {
		if !wasDown[link.session] {
			continue
		}
		standing, probes := link.probeIfDue()
		switch {
		case !standing.Degraded:
			delete(wasDown, link.session)
			e.update(link.session.tellModelIsBackLocked)
		case probes && (next.IsZero() || standing.ProbeAt.Before(next)):
			next = standing.ProbeAt
		}
		anyDown = anyDown || standing.Degraded
	}
	return next, anyDown
}

// probeIfDue also reports whether this link's outage is one that the engine probes.
func (l *Link) probeIfDue() (standing jev.Standing, probes bool) {
	e, rules := l.engine, l.currentRules()
	access := l.access(rules)
	e.locked(func() { probes = rules.profile.probesUnasked() || l.session.stoppedByOutage })
	standing = e.model.Standing(access)
	if probes && standing.Degraded && !standing.ProbeAt.After(time.Now()) {
		e.model.Probe(e.lifetime, access)
		e.stateChanged()
		standing = e.model.Standing(access)
	}
	return standing, probes
}

func (s *session) tellModelIsBackLocked() {
	if !s.stoppedByOutage {
		return
	}
	s.stoppedByOutage = false
	s.tellAgentLocked(protocol.Notice{Text: "jev-permit: the model that judges calls is answering again. " +
		"If you still need a call that was blocked because it was down, make that call again. This allows nothing by itself."})
}

// newestLinks has one link of each connected session.
func (e *Engine) newestLinks() []*Link {
	e.mu.Lock()
	defer e.mu.Unlock()
	var links []*Link
	for _, s := range e.sessions {
		if link := s.newestLinkLocked(); link != nil {
			links = append(links, link)
		}
	}
	return links
}
