package gate

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"jevpermit/internal/event"
	"jevpermit/internal/gate/battery"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

const (
	summaryLength = 200
	// overLimitLength is how much is kept of a command too large to read.
	overLimitLength = 4096
	maxUncovered    = 1024
	// maxBefore is how many earlier calls a refusal's preview lists.
	maxBefore = 5
)

// A shownCall is a call as the log and the user see it: redacted first, and only then clipped.
type shownCall struct {
	tool, command, path, summary string
}

// inOneLine names the call: a command speaks for itself, and a path needs its tool.
func (c shownCall) inOneLine() string {
	if c.path == "" {
		return c.summary
	}
	return c.tool + " " + c.summary
}

func show(call protocol.Call, local policy.Assessment, home string) shownCall {
	shown := shownCall{tool: text.Clip(redact.Text(call.Tool), summaryLength), path: redact.Text(local.Path)}
	if local.Layer == verdict.Limit {
		shown.summary = text.Clip(redact.Text(text.Clip(local.Command, overLimitLength)), summaryLength)
		return shown
	}
	shown.command = redact.Command(local.Command)
	file := shown.path
	if rest, ok := strings.CutPrefix(file, local.Project+"/"); ok && local.Project != "" {
		file = rest
	} else if rest, ok := strings.CutPrefix(file, home+"/"); ok {
		file = "~/" + rest
	}
	ownCommand := strings.TrimSpace(strings.TrimPrefix(shown.command, call.Prefix))
	shown.summary = text.Clip(cmp.Or(ownCommand, file, shown.tool), summaryLength)
	return shown
}

// finish counts the decision, logs it, and words it for the agent and the user.
func (j *judgment) finish(d decision) protocol.Verdict {
	took := time.Since(j.started) - j.held
	d.reason, d.rule = redact.Text(d.reason), redact.Text(d.rule)
	v := protocol.Verdict{
		ID: j.id, Status: string(verdict.Allowed), Layer: string(d.layer), Reason: d.reason, Command: j.command,
	}
	if d.allowed {
		d.advice = ""
	} else {
		v.Advice, d.advice = j.advise(d)
		v.Status = string(verdict.Blocked)
		v.Reason = text.Line(joinPresent(" ", verdict.BlockPrefix, ended(d.reason), d.advice))
	}
	if !j.count(d) {
		return v
	}
	j.engine.log.append(j.record(d, verdict.Status(v.Status), took))
	j.addWidget(&v, d, took)
	return v
}

// count notes the decision in the session, and reports whether it is worth a record.
func (j *judgment) count(d decision) (worthRecord bool) {
	e, c := j.engine, j.session.conversation
	wroteNewFiles := d.allowed &&
		c.files.add(j.local.Effects.Writes, slices.Concat(j.local.Effects.Creates, j.local.Terminals))
	passedLocally := d.allowed && j.local.Outcome == policy.Allow
	kind, key := event.ActivityChanged, callKey{}
	if !passedLocally || j.hasOpenRefusals() {
		kind = event.StateChanged
		if d.allowed { // hashing a call that was blocked for its size would take long
			key = j.key()
		}
	}
	e.updateAs(kind, func() {
		j.profile.noteDecisionLocked(j, d)
		j.noteActivityLocked(d)
		if d.allowed {
			e.closeRefusalsLocked(c, key)
		}
		if wroteNewFiles && !j.link.Subagent() {
			e.saveLaterLocked(c)
		}
		if !passedLocally || j.local.Surface != policy.SurfaceRead {
			worthRecord = j.tallyLocked(d, passedLocally)
		}
	})
	return worthRecord
}

func (j *judgment) hasOpenRefusals() (has bool) {
	j.engine.locked(func() {
		has = slices.ContainsFunc(j.session.conversation.refusals, func(r *refusal) bool { return r.Open() })
	})
	return has
}

// tallyLocked counts the call. An uncovered tool that passes is worth a record only the first time.
func (j *judgment) tallyLocked(d decision, passedLocally bool) (worthRecord bool) {
	tally := &j.session.tally
	for _, counts := range []*battery.Counts{&tally.counts, &j.turn.counts} {
		if d.allowed {
			counts.Allowed++
		} else {
			counts.Blocked++
		}
	}
	if !passedLocally || j.local.Layer != verdict.Uncovered {
		return true
	}
	if len(tally.uncovered) >= maxUncovered {
		clear(tally.uncovered)
	}
	first := !tally.uncovered[j.shown.tool]
	tally.uncovered[j.shown.tool] = true
	return first
}

func (j *judgment) noteActivityLocked(d decision) {
	a := &j.session.activity
	a.continueLocked()
	a.before = keepLast(append(a.before, j.shown.inOneLine()), maxBefore)
	switch {
	case !d.allowed:
		a.blocked = &blockedCall{id: j.id, summary: j.shown.summary, reason: d.reason, refusal: j.refusal}
		return
	case a.blocked != nil && a.blocked.refusal == nil: // the agent has gone on without it
		a.blocked = nil
	}
	j.startCallLocked(d)
}

// findings are the local layers' findings and what a delete would lose, redacted.
func (j *judgment) findings() []string {
	var findings []string
	for _, finding := range j.local.Findings {
		findings = append(findings, redact.Text(finding))
	}
	if len(j.loss.Files) > 0 {
		findings = append(findings, redact.Text("it would lose uncommitted work in "+text.Few(j.loss.Files, maxFilesNamed)))
	}
	return findings
}

func (j *judgment) record(d decision, status verdict.Status, took time.Duration) store.Record {
	segments := slices.Clone(j.local.Segments)
	for i, s := range segments {
		segments[i].Text = redact.Command(s.Text)
		segments[i].Rule, segments[i].Note = redact.Text(s.Rule), redact.Text(s.Note)
	}
	return store.Record{
		Kind: store.Decision, ID: j.id, Session: j.session.id, Agent: j.agent, Cwd: j.cwd,
		Tool: j.shown.tool, Layer: d.layer, Status: status, Reason: d.reason, Advice: d.advice, Rule: d.rule, Class: d.class,
		Summary: j.shown.summary, Command: j.shown.command, Path: j.shown.path, Segments: segments,
		Profile: string(j.settings.Profile), Sensitive: j.local.Sensitive, Hazards: j.local.Hazards, Findings: j.findings(),
		Conditions: j.ruling.Conditions, Flagged: j.ruling.Flagged,
		Provider: j.answer.Provider, Model: j.answer.Model, USD: j.answer.USD,
		LatencyMs: milliseconds(took), HeldMs: milliseconds(j.held),
		Contained: j.command != "", Unsaved: j.unsaved && d.allowed, NoModel: j.noModel,
	}
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// hideQuotedSecrets takes the command's secrets out of all that the local layers quote from it.
func hideQuotedSecrets(local *policy.Assessment) {
	if local.Layer == verdict.Limit {
		return
	}
	hide := redact.Hider(local.Command)
	local.Reason, local.Advice = hide(local.Reason), hide(local.Advice)
	for _, list := range [][]string{local.Findings, local.Facts, local.AnswerRules} {
		for i, item := range list {
			list[i] = hide(item)
		}
	}
	for i, segment := range local.Segments {
		local.Segments[i].Text, local.Segments[i].Note = hide(segment.Text), hide(segment.Note)
	}
}
