package gate

import (
	"slices"
	"time"

	"jevpermit/internal/protocol"
)

// A session without a connection is kept for a while, since its agent may be reloading or reconnecting.
const (
	lingerTime   = 10 * time.Minute
	maxLingering = 32
)

// deadlines finds which moments have passed, and remembers the earliest that has not.
type deadlines struct {
	now  time.Time
	next time.Time
}

func (d *deadlines) passed(moment time.Time) bool {
	if !moment.After(d.now) {
		return true
	}
	if d.next.IsZero() || moment.Before(d.next) {
		d.next = moment
	}
	return false
}

func (e *Engine) expire() { e.update(func() {}) }

// expireLocked ends what has run out, and sets the timer for the next such moment. It follows every update.
// No verdict depends on the timer, since each reads the clock.
func (e *Engine) expireLocked() {
	e.expiry.Stop()
	if e.closed {
		return
	}
	due := &deadlines{now: now()}
	e.expireWindowsLocked(&e.defaults, nil, due)
	e.expireLingeringLocked(due)
	for _, s := range e.sessions {
		e.expireActivityLocked(s, due)
		if s.parent == nil || s.conversation.ended {
			e.expireWindowsLocked(&s.conversation.levers, s.root(), due)
			e.expireRefusalsLocked(s.conversation, due)
		}
	}
	if !due.next.IsZero() {
		e.expiry.Reset(due.next.Sub(due.now))
	}
}

func (e *Engine) expireLingeringLocked(due *deadlines) {
	lingering := 0
	for _, s := range slices.Backward(slices.Clone(e.sessions)) {
		if len(s.links) > 0 {
			continue
		}
		lingering++
		if lingering > maxLingering || due.passed(s.leftAt.Add(lingerTime)) {
			e.removeLocked(s)
		}
	}
}

func (e *Engine) expireWindowsLocked(l *levers, owner *session, due *deadlines) {
	for kind, w := range l.windows {
		if w.until.IsZero() || !due.passed(w.until) {
			continue
		}
		if owner == nil || w.own {
			e.logWindowLocked(windowKind(kind), owner, 0, actor{by: byTimeout})
		}
		l.windows[kind] = window{}
	}
}

func (e *Engine) expireRefusalsLocked(c *conversation, due *deadlines) {
	for _, r := range c.refusals {
		switch {
		case r.State == protocol.StateGranted && due.passed(r.Until):
			r.setStateLocked(protocol.StateExpired)
			e.saveLaterLocked(c)
		case r.State == protocol.StateHeld && !r.onPhone && !e.someoneAtScreenLocked(c):
			e.releaseLocked(r, answer{})
		}
	}
}
