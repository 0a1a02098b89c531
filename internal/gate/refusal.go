package gate

import (
	"fmt"
	"slices"
	"time"

	"jevpermit/internal/gate/redact"
	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

// The picker keeps each refused call whole, so it is bounded by size as well as by number.
const (
	maxRefusals     = 50
	maxRefusalBytes = 32 << 20
)

// latestLength is how much of the user's latest message a preview shows.
const latestLength = 600

// A refusal is an entry of the picker: a blocked call that the user can answer. Engine.mu guards it.
type refusal struct {
	protocol.Refusal
	session *session
	key     callKey
	preview protocol.Preview // never changes once the refusal is in the picker

	answers  chan answer // while it is held
	onPhone  bool        // its hold can be answered from the phone
	revealed bool        // its grant covers the credential class
}

func (r *refusal) setStateLocked(state string) {
	r.State = state
	r.Until = time.Time{}
	r.Untold = false
	r.revealed = false
}

// newRefusal does the slow part of entering a refusal in the picker.
func (j *judgment) newRefusal(d decision) *refusal {
	project := j.policy.ProjectOf(j.link.root).Root
	r := &refusal{
		Refusal: protocol.Refusal{
			ID: j.id, Session: j.session.id, Cwd: text.Line(j.cwd), Project: text.Line(project), At: now(),
			Tool: text.Line(j.shown.tool), Summary: text.Line(j.shown.summary),
			Layer: string(d.layer), Class: string(d.class), Reason: text.Line(redact.Text(d.reason)),
			Flagged: j.ruling.Flagged, State: protocol.StateRefused, PauseOnly: d.class == verdict.Credential,
		},
		session: j.session, key: j.key(),
		preview: protocol.Preview{
			Text:     joinPresent("\n\n", j.shown.command, j.shown.path, redact.Text(j.local.Content)),
			Branch:   redact.Text(j.policy.BranchOf(j.cwd)),
			Hazards:  j.local.Hazards,
			Findings: j.findings(),
		},
	}
	if d.layer != verdict.Self && d.layer != verdict.Mask && !r.PauseOnly {
		r.Rules = showableRules(j.local.AnswerRules)
	}
	return r
}

// showableRules returns no rules if any holds a secret or a control character: the user could not see what they were
// adding, and the secret would be stored.
func showableRules(rules []string) []string {
	unshowable := func(rule string) bool { return text.Line(redact.Command(rule)) != rule || redact.Hidden(rule) }
	if slices.ContainsFunc(rules, unshowable) {
		return nil
	}
	return rules
}

// addRefusalLocked drops the oldest entries past the bounds, but none that is held or granted.
func (e *Engine) addRefusalLocked(newest *refusal) {
	c := newest.session.conversation
	newest.preview.Task = c.shortTask
	newest.preview.Before = slices.Clone(newest.session.activity.before)
	if len(c.words) > 0 {
		newest.preview.Latest = text.Clip(c.words[len(c.words)-1], latestLength)
	}
	c.refusals = append(c.refusals, newest)
	count, size := len(c.refusals), 0
	for _, r := range c.refusals {
		size += len(r.preview.Text)
	}
	c.refusals = slices.DeleteFunc(c.refusals, func(r *refusal) bool {
		if r == newest || !r.Until.IsZero() || count <= maxRefusals && size <= maxRefusalBytes {
			return false
		}
		count, size = count-1, size-len(r.preview.Text)
		return true
	})
	e.saveLaterLocked(c)
}

// closeRefusalsLocked takes a call that has passed off the list of those that wait for the user.
func (e *Engine) closeRefusalsLocked(c *conversation, key callKey) (closedAny bool) {
	for _, r := range c.refusals {
		if r.key == key && r.State == protocol.StateRefused {
			r.setStateLocked(protocol.StateUsed)
			e.saveLaterLocked(c)
			closedAny = true
		}
	}
	return closedAny
}

// findRefusalLocked finds an entry in the picker of the scope.
func (e *Engine) findRefusalLocked(scope Scope, id string) (*refusal, error) {
	selected, err := e.selectLocked(scope)
	if err != nil {
		return nil, err
	}
	for _, s := range selected.sessions {
		for _, r := range s.conversation.refusals {
			if r.ID == id {
				return r, nil
			}
		}
	}
	return nil, fmt.Errorf("no refusal that can be lifted has the id %q: hard denies, deny rules and ended sessions "+
		"have none; `jevpermit-tui allow` lists the ids, which look like k3xq7b2m", id)
}

// Preview returns a refused call in full.
func (e *Engine) Preview(scope Scope, id string) (protocol.Preview, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	r, err := e.findRefusalLocked(scope, id)
	if err != nil {
		return protocol.Preview{}, err
	}
	return r.preview, nil
}
