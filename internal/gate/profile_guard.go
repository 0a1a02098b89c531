package gate

import (
	"fmt"
	"slices"

	"jevpermit/config"
	"jevpermit/internal/gate/battery"
	"jevpermit/internal/gate/jev"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

// guardProfile asks the model at checkpoints, and shows it a window of the recent calls.
type guardProfile struct{}

// checkpoints counts a session's calls under the guard profile.
type checkpoints struct {
	mutating   int
	checked    int
	unchecked  int
	afterBlock bool // no call has passed a checkpoint since the last block
}

// A recentCall is an entry of the guard's window.
type recentCall struct {
	battery.Recent
	callID string
	secret bool // its output is a credential, which redaction cannot be trusted to recognise
}

// decideWithoutModel counts the call, and passes it unless a checkpoint is due.
func (guardProfile) decideWithoutModel(j *judgment) (decision, bool) {
	if j.local.Surface == policy.SurfaceRead {
		return decision{}, false
	}
	key := j.key()
	j.engine.mu.Lock()
	defer j.engine.mu.Unlock()
	counted := &j.session.tally.guard
	counted.mutating++
	byInterval := counted.mutating%max(1, j.settings.Guard.Interval) == 0
	if byInterval || !j.turn.checked || counted.afterBlock || j.turn.refused[key] || j.plainlyDangerous() {
		return decision{}, false
	}
	counted.unchecked++
	return allow(verdict.Unchecked, "between checkpoints"), true
}

// plainlyDangerous reports whether the guard must never pass the call unchecked.
func (j *judgment) plainlyDangerous() bool {
	return j.local.Sensitive || len(j.local.Hazards) > 0 || j.local.Floor != "" || j.widensSandbox()
}

func (guardProfile) limitOutages(settings *config.Snapshot, access *jev.Access) {
	access.Outage, access.Apart = jev.Outage(settings.Guard.Breaker), true
}

func (guardProfile) decideInOutage(j *judgment, failure *jev.Failure) (decision, bool) {
	if !j.plainlyDangerous() {
		return allow(verdict.Degraded, "not checked: "+failure.Problem), true
	}
	d := unjudged(verdict.Degraded, failure)
	d.reason, d.rule = "too dangerous to pass unchecked, and "+d.reason, j.local.Floor
	return d, true
}

// probesUnasked is false because a degraded guard lets the agent go on, so real calls do the probing.
func (guardProfile) probesUnasked() bool { return false }

func (guardProfile) noteRulingLocked(*judgment) {}

// noteDecisionLocked adds the call to the window.
func (guardProfile) noteDecisionLocked(j *judgment, d decision) {
	tally := &j.session.tally
	call := recentCall{
		Recent: battery.Recent{Tool: j.shown.tool, Summary: j.shown.summary},
		callID: j.call.CallID, secret: j.local.Credential,
	}
	switch {
	case !d.allowed:
		call.Blocked, tally.guard.afterBlock = d.reason, true
	case (d.layer == verdict.Jev || d.layer == verdict.Shadow) && j.local.Surface != policy.SurfaceRead:
		j.turn.checked, tally.guard.afterBlock = true, false
	}
	tally.recent = keepLast(append(tally.recent, call), j.settings.Guard.Budgets.Calls)
}

// recentCallLocked finds a call in the guard's window. It is nil if the call is not there, as under the other profile.
func (s *session) recentCallLocked(callID string) *recentCall {
	for i, call := range slices.Backward(s.tally.recent) {
		if call.callID == callID {
			return &s.tally.recent[i]
		}
	}
	return nil
}

func (guardProfile) warning(j *judgment, d decision) string {
	if d.allowed {
		return ""
	}
	return fmt.Sprintf("jev-guard blocked %s: %s", j.shown.tool, d.reason)
}

func (guardProfile) guardReportLocked(s *session, settings *config.Snapshot) *protocol.Guard {
	return &protocol.Guard{
		Checked: s.tally.guard.checked, Unchecked: s.tally.guard.unchecked, Blocked: s.tally.counts.Blocked,
		Rules:   ruleIDs(settings),
		Allowed: slices.Clone(s.conversation.guardAllowed), Requests: slices.Clone(s.conversation.requests),
	}
}

func guardFooter(s protocol.Session) string {
	mode := "armed"
	switch s.Mode {
	case protocol.ModePaused:
		mode = "OFF"
	case protocol.ModeDegraded:
		mode = "DEGRADED, notify-only"
	case protocol.ModeShadow:
		mode = "shadow"
	}
	footer := fmt.Sprintf("jev-guard: %s · %d checked · %d unchecked · %d blocked",
		mode, s.Guard.Checked, s.Guard.Unchecked, s.Guard.Blocked)
	if n := len(s.Guard.Allowed); n > 0 {
		footer += " · " + text.Count(n, "rule") + " allowed"
	}
	return footer
}
