package gate

import (
	"slices"
	"strings"
	"time"

	"jevpermit/internal/event"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
)

const (
	// quietTime is how long an agent that never says when it stops counts as working after it was last heard from.
	quietTime = 2 * time.Minute
	// maxAgentSaid is how many bytes are kept of the end of the agent's last message.
	maxAgentSaid = 2000
)

// activity is what a session is doing.
type activity struct {
	working bool
	since   time.Time // when it started or stopped
	heardAt time.Time // of its latest prompt, call or result
	running []*runningCall
	// blocked is the latest call of this run if that was blocked, and else the latest that the user could still allow.
	blocked *blockedCall
	before  []string // summaries of its latest calls, oldest first

	reportsStops   bool // its client has said when the agent starts or stops
	reportsResults bool // its client has said when a call ended
}

// A blockedCall may be why an agent has stopped.
type blockedCall struct {
	id, summary, reason string
	refusal             *refusal // nil if no grant can lift the block
}

func (b *blockedCall) needsUser() bool { return b != nil && (b.refusal == nil || b.refusal.Open()) }

// startLocked notes that a new run has begun.
func (a *activity) startLocked() {
	a.blocked = nil
	a.continueLocked()
}

// continueLocked notes a sign of life.
func (a *activity) continueLocked() {
	a.heardAt = now()
	if !a.working {
		a.working, a.since, a.blocked = true, a.heardAt, nil
	}
}

// Working takes the news that the agent has started a run.
func (l *Link) Working() {
	l.engine.updateAs(event.ActivityChanged, func() {
		l.session.activity.reportsStops = true
		l.session.activity.continueLocked()
	})
}

// Idle takes the news that the agent has stopped, and tells the listeners whether it needs its user.
func (l *Link) Idle(idle protocol.Idle) {
	e, s, said := l.engine, l.session, redactAgentSaid(idle.AgentSaid)
	e.updateAs(event.ActivityChanged, func() {
		a := &s.activity
		wasWorking := a.working || !a.reportsStops
		a.reportsStops, a.working, a.since = true, false, now()
		e.endCallsLocked(s, func(*runningCall) bool { return true })
		if idle.Aborted {
			a.blocked, s.stoppedByOutage = nil, false
		}
		if s.parent != nil || !wasWorking {
			return
		}
		s.conversation.agentSaid = said
		e.logTurnLocked(s, store.TurnEnded)
		if !idle.Aborted {
			e.publish(s.stopEventLocked())
		}
	})
}

func (s *session) stopEventLocked() event.Event {
	blocked := s.activity.blocked
	if !blocked.needsUser() {
		finished := s.eventLocked(event.Finished)
		finished.Summary = s.conversation.shortTask
		return finished
	}
	refused := s.eventLocked(event.Refused)
	refused.ID, refused.Summary, refused.Detail = blocked.id, blocked.summary, blocked.reason
	return refused
}

// redactAgentSaid keeps the end of a message, where a question to the user stands.
func redactAgentSaid(message string) string {
	message = redact.Text(message)
	return strings.ToValidUTF8(message[max(0, len(message)-maxAgentSaid):], "")
}

func (e *Engine) logTurnLocked(s *session, action string) {
	e.logLocked(store.Record{Kind: store.Turn, Action: action, Label: s.label, Task: s.conversation.shortTask}, s)
}

func (e *Engine) expireActivityLocked(s *session, due *deadlines) {
	a := &s.activity
	for _, call := range a.running {
		if call.stuck || call.stuckAt.IsZero() || len(s.links) == 0 || !due.passed(call.stuckAt) {
			continue
		}
		call.stuck = true
		stuck := s.eventLocked(event.Stuck)
		stuck.ID, stuck.Summary = call.id, call.shown.summary
		stuck.Detail = "it has run for " + text.Left(call.stuckAt.Sub(call.started))
		e.publish(stuck)
	}
	if a.working && !a.reportsStops && a.oldestAwaited() == nil && due.passed(a.heardAt.Add(quietTime)) {
		a.working, a.since = false, a.heardAt
	}
}

// oldestAwaited is the call that has run the longest of those whose end will be reported, or nil.
func (a *activity) oldestAwaited() *runningCall {
	i := slices.IndexFunc(a.running, func(call *runningCall) bool { return call.awaited })
	if i < 0 {
		return nil
	}
	return a.running[i]
}

// describeActivityLocked fills in what the session is doing, and since when.
func (s *session) describeActivityLocked(report *protocol.Session) {
	a, refusals := &s.activity, s.conversation.refusals
	held := slices.IndexFunc(refusals, func(r *refusal) bool { return r.session == s && r.State == protocol.StateHeld })
	running := a.oldestAwaited()
	switch {
	case held >= 0:
		report.Activity, report.Since, report.Doing = protocol.ActivityWaiting, refusals[held].At, refusals[held].Summary
	case running != nil && running.stuck:
		report.Activity, report.Since, report.Doing = protocol.ActivityStuck, running.started, running.shown.summary
	case running != nil:
		report.Activity, report.Since, report.Doing = protocol.ActivityWorking, running.started, running.shown.summary
	case a.working:
		report.Activity, report.Since = protocol.ActivityWorking, a.since
	case a.blocked.needsUser():
		report.Activity, report.Since, report.Doing = protocol.ActivityWaiting, a.since, a.blocked.summary
	default:
		report.Activity, report.Since = protocol.ActivityIdle, a.since
	}
	report.Doing = text.Line(report.Doing)
}
