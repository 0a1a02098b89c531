package gate

import (
	"slices"

	"jevpermit/config"
	"jevpermit/internal/gate/resume"
	"jevpermit/internal/protocol"
)

// saveLaterLocked has what a restart keeps of the conversation written, once the update under way has ended.
func (e *Engine) saveLaterLocked(c *conversation) {
	if c.unsaved || c.ended {
		return
	}
	c.unsaved = true
	e.afterUnlockLocked(func() { e.saveConversation(c) })
}

func (e *Engine) saveConversation(c *conversation) {
	e.saving.Lock()
	defer e.saving.Unlock()
	var kept resume.Session
	var ended bool
	e.locked(func() { c.unsaved, ended, kept = false, c.ended, e.keptOfLocked(c) })
	if ended {
		return
	}
	kept.Wrote = c.files.written()
	e.noteResumeFault(e.resume.SaveSession(kept))
}

func (e *Engine) eraseLaterLocked(id string) {
	e.afterUnlockLocked(func() {
		e.saving.Lock()
		defer e.saving.Unlock()
		e.noteResumeFault(e.resume.Erase(id))
	})
}

func (e *Engine) keptOfLocked(c *conversation) resume.Session {
	kept := resume.Session{
		ID: c.owner.id, Cwd: c.owner.cwd, Task: c.task, Words: slices.Clone(c.words), Tripped: c.turn.breaker.stops,
	}
	if c.levers.hold != e.defaults.hold { // the same pointer means that it was set for all, and is saved there
		kept.Hold = c.levers.hold
	}
	if c.rules != nil {
		kept.Ask, kept.Deny = c.rules.Ask, c.rules.Deny
	}
	if c.containing != nil {
		kept.Contain, kept.HideHome = c.containing.On, c.containing.HideHome
	}
	for _, r := range c.refusals {
		kept.Refusals = append(kept.Refusals, resume.Refusal{Refusal: r.Refusal, Key: r.key[:], Preview: r.preview})
	}
	return kept
}

// loadEarlier returns what an earlier engine, or this one before the session lingered out, kept of it.
func (e *Engine) loadEarlier(id string) *resume.Session {
	var known bool
	e.locked(func() { known = e.findLocked(id) != nil })
	if known {
		return nil
	}
	earlier, err := e.resume.Session(id)
	if err != nil {
		e.locked(func() { e.restoreFault = err })
	}
	return earlier
}

func (e *Engine) restoreLocked(s *session, earlier *resume.Session) {
	c := s.conversation
	s.cwd = earlier.Cwd
	if earlier.Task != "" {
		c.hearLocked(earlier.Task)
	}
	c.words = earlier.Words
	c.files.add(earlier.Wrote, nil)
	c.turn.breaker = breaker{tripped: earlier.Tripped, stops: earlier.Tripped}
	if earlier.Hold != nil {
		c.levers.hold = earlier.Hold
	}
	if len(earlier.Ask)+len(earlier.Deny) > 0 {
		c.rules = &config.SessionRules{Ask: earlier.Ask, Deny: earlier.Deny}
	}
	if earlier.Contain {
		c.containing = &protocol.Containing{On: true, HideHome: earlier.HideHome}
	}
	for _, kept := range earlier.Refusals {
		r := &refusal{Refusal: kept.Refusal, session: s, preview: kept.Preview}
		copy(r.key[:], kept.Key)
		switch r.State {
		case protocol.StateHeld:
			r.setStateLocked(protocol.StateRefused)
		case protocol.StateGranted:
			r.setStateLocked(protocol.StateExpired)
		}
		c.refusals = append(c.refusals, r)
	}
}

func (e *Engine) saveDefaults() {
	e.saving.Lock()
	defer e.saving.Unlock()
	var defaults resume.Defaults
	e.locked(func() { defaults.Hold = e.defaults.hold })
	e.noteResumeFault(e.resume.SaveDefaults(defaults))
}

func (e *Engine) restoreDefaults() {
	defaults, err := e.resume.Defaults()
	e.defaults.hold, e.restoreFault = defaults.Hold, err
	e.noteResumeFault(e.resume.Prune())
}

// SaveHosts notes the processes that run hooks, so that the next engine knows them before their next call.
func (e *Engine) SaveHosts(hosts []resume.Host) {
	e.saving.Lock()
	defer e.saving.Unlock()
	e.noteResumeFault(e.resume.SaveHosts(hosts))
}

// EarlierHosts returns what was last given to SaveHosts, by this engine or an earlier one.
func (e *Engine) EarlierHosts() []resume.Host {
	hosts, err := e.resume.Hosts()
	if err != nil {
		e.locked(func() { e.restoreFault = err })
	}
	return hosts
}

// noteResumeFault keeps the result of the latest write, for the status.
func (e *Engine) noteResumeFault(fault error) {
	e.locked(func() { e.resumeFault = fault })
}
