package gate

import (
	"fmt"
	"slices"
	"time"

	"jevpermit/internal/event"
	"jevpermit/internal/gate/contain"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

const (
	// maxRunning bounds the calls of one session whose end is awaited. Past it, the oldest is taken to have ended.
	maxRunning = 256
	// maxFilesNamed is how many files a record or a finding names.
	maxFilesNamed = 20
	// slowCall is how long a call must run for that alone to earn it a record.
	slowCall = 10 * time.Second
)

// A runningCall has passed, and has not been seen to end. Only its stuck field changes, under Engine.mu.
type runningCall struct {
	id, callID string
	shown      shownCall
	started    time.Time
	stuckAt    time.Time // zero if it cannot count as stuck
	stuck      bool
	awaited    bool             // its client will say when it has ended
	tracked    bool             // the undo store waits to hear that it has ended
	unmasked   bool             // its result is meant to hold a secret
	sandbox    *contain.Session // that it runs in, if any
}

// An ending is what is known of a call once it has ended.
type ending struct {
	result  protocol.Result
	outcome contain.Outcome
	change  protocol.Change
	masks   int
	fault   error // in noting the change
}

func (j *judgment) startCallLocked(d decision) {
	s := j.session
	call := &runningCall{
		id: j.id, callID: j.call.CallID, shown: j.shown, started: now(), tracked: j.tracked, unmasked: j.showsSecrets(d),
		awaited: j.call.CallID != "" && (!j.link.hook || s.activity.reportsResults),
	}
	if j.command != "" {
		call.sandbox = j.sandbox
	}
	if call.callID == "" && !call.tracked && call.sandbox == nil {
		return
	}
	if call.awaited {
		call.stuckAt = call.started.Add(j.settings.Notify.Stuck)
	}
	j.engine.endCallsLocked(s, func(other *runningCall) bool { return call.callID != "" && other.callID == call.callID })
	if len(s.activity.running) >= maxRunning {
		oldest := s.activity.running[0]
		j.engine.endCallsLocked(s, func(other *runningCall) bool { return other == oldest })
	}
	s.activity.running = append(s.activity.running, call)
}

// endUnreportedCalls ends the session's calls of which no result will come: those of a client that sends none, and
// one whose name a new call has taken.
func (j *judgment) endUnreportedCalls() {
	j.engine.updateAs(event.ActivityChanged, func() {
		j.engine.endCallsLocked(j.session, func(call *runningCall) bool {
			return !call.awaited || call.callID == j.call.CallID
		})
	})
}

// endCallsLocked ends the chosen calls without a result, once the update under way has let go of the lock.
func (e *Engine) endCallsLocked(s *session, chosen func(*runningCall) bool) {
	s.activity.running = slices.DeleteFunc(s.activity.running, func(call *runningCall) bool {
		if !chosen(call) {
			return false
		}
		if call.tracked || call.sandbox != nil {
			e.afterUnlockLocked(func() { e.logEnding(s, call, e.windUp(call, protocol.Result{})) })
		}
		return true
	})
}

// Result takes the end of a call. It returns once the call's change is noted. After an error, the client must
// withhold the result's texts.
func (l *Link) Result(result protocol.Result) (protocol.Finished, error) {
	e, s, rules := l.engine, l.session, l.currentRules()
	call := &runningCall{}
	var notes []string
	e.updateAs(event.ActivityChanged, func() {
		a := &s.activity
		a.reportsResults, a.heardAt = true, now()
		if i := slices.IndexFunc(a.running, func(c *runningCall) bool { return c.callID == result.CallID }); i >= 0 {
			call = a.running[i]
			a.running = slices.Delete(a.running, i, i+1)
		}
		notes, s.notes = s.notes, nil
	})
	end := e.windUp(call, result)
	finished := protocol.Finished{Note: joinPresent("\n", append(notes, end.outcome.Note)...)}
	var maskFault error
	if rules.settings.Gate.Mask && !call.unmasked && len(result.Texts) > 0 {
		finished.Masked, end.masks, maskFault = l.masks(rules).Mask(result.Texts)
	}
	l.showResultToGuard(rules, result)
	e.logEnding(s, call, end)
	switch {
	case end.fault != nil:
		finished.Warning = text.Line("jev-permit could not note what this call changed: " + end.fault.Error())
	case end.change.Lost:
		finished.Warning = text.Line(
			fmt.Sprintf("jev-permit: this call removed or overwrote your uncommitted work in %s; `%s` brings it back",
				text.Few(lostFiles(end.change), 3), l.typed("undo "+call.id)),
		)
	}
	return finished, maskFault
}

// windUp tells the sandbox, and then the undo store, that a call has ended.
func (e *Engine) windUp(call *runningCall, result protocol.Result) ending {
	end := ending{result: result}
	if call.sandbox != nil {
		end.outcome = call.sandbox.Finish(call.id, result.Output, result.IsError)
	}
	if call.tracked {
		end.change, end.fault = e.saves.After(call.id)
	}
	return end
}

func lostFiles(change protocol.Change) []string {
	var lost []string
	for _, file := range change.Files {
		if file.Lost {
			lost = append(lost, redact.Text(file.Path))
		}
	}
	if len(lost) == 0 && change.Lost {
		return change.Git
	}
	return lost
}

// logEnding logs how a call ended, unless it ended well, soon and with nothing to tell, and announces lost work.
func (e *Engine) logEnding(s *session, call *runningCall, end ending) {
	took, change, lost := now().Sub(call.started), end.change, lostFiles(end.change)
	eventful := end.result.IsError || end.masks > 0 || len(end.outcome.Denials) > 0 || len(change.Files)+len(change.Git) > 0
	if call.id == "" || !eventful && (took < slowCall || !call.awaited) {
		return
	}
	record := store.Record{
		Kind: store.Result, ID: call.id, Tool: call.shown.tool, Summary: call.shown.summary, DurationMs: took.Milliseconds(),
		ExitCode: end.result.ExitCode, Failed: end.result.IsError, Masks: end.masks,
		Denials: redactDenials(end.outcome.Denials),
		Changed: len(change.Files), Lost: lost[:min(len(lost), maxFilesNamed)], Protected: change.Protected,
		Commits: change.Commits,
	}
	for _, file := range change.Files[:min(len(change.Files), maxFilesNamed)] {
		record.Files = append(record.Files, redact.Text(file.Path))
	}
	e.updateAs(event.ActivityChanged, func() {
		e.logLocked(record, s)
		s.conversation.rememberDenialsLocked(call.id, end.outcome.Denials)
		if change.Lost {
			announced := s.eventLocked(event.Lost)
			announced.ID = call.id
			announced.Summary = call.shown.summary
			announced.Detail = text.Few(lost, 5)
			e.publish(announced)
		}
	})
}

func redactDenials(denials []verdict.Denial) []verdict.Denial {
	denials = slices.Clone(denials)
	for i, denial := range denials {
		denials[i].Target, denials[i].Ask = redact.Text(denial.Target), redact.Text(denial.Ask)
	}
	return denials
}

// showResultToGuard adds what a call printed to its entry in the guard's window, if it has one.
func (l *Link) showResultToGuard(rules ruleSet, result protocol.Result) {
	inWindow := false
	l.engine.locked(func() { inWindow = l.session.recentCallLocked(result.CallID) != nil })
	if !inWindow {
		return
	}
	output := result.Output
	masked, _, err := l.masks(rules).Mask([]string{output})
	if err != nil {
		output = ""
	} else if masked != nil {
		output = masked[0]
	}
	output = text.Clip(redact.Text(output), rules.settings.Guard.Budgets.OutputChars)
	l.engine.locked(func() {
		call := l.session.recentCallLocked(result.CallID)
		if call == nil {
			return
		}
		call.Failed = result.IsError
		if !call.secret {
			call.Output = output
		}
	})
}
