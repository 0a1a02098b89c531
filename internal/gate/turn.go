package gate

import (
	"slices"

	"jevpermit/internal/gate/battery"
)

// The refusal breaker trips on this many different calls refused in a row, or among the last few judged.
const (
	tripInARow = 3
	tripAmong  = 10
	tripWindow = 50
)

// maxRemembered bounds each of a turn's lists of calls. Forgetting one only costs a request or a grant.
const maxRemembered = 4096

// A turn is what has been decided since the user's last message. Engine.mu guards it.
type turn struct {
	counts          battery.Counts
	allowed         map[callKey]circumstances // by the model
	refused         map[callKey]bool          // by the model
	refusedPrograms map[string]bool
	checked         bool // the guard has passed a checkpoint
	breaker         breaker

	// inPicker holds the refused calls that the user's next message may say yes to.
	inPicker map[callKey]bool
	// answerable is the inPicker of the turn before, less the calls that a yes in chat has already passed.
	answerable map[callKey]bool
	agentSaid  string // just before the message that started this turn
}

func newTurn() *turn {
	return &turn{
		allowed: map[callKey]circumstances{}, refused: map[callKey]bool{}, refusedPrograms: map[string]bool{},
		inPicker: map[callKey]bool{},
	}
}

// next is the turn that a message from the user starts.
func (t *turn) next(agentSaid string) *turn {
	next := newTurn()
	next.answerable, next.agentSaid = t.inPicker, agentSaid
	return next
}

// circumstances are what the model knew of a call beyond its text. A repeat needs the same.
type circumstances struct {
	facts   []string
	inside  bool
	unsaved bool
}

func (j *judgment) circumstances() circumstances {
	return circumstances{
		facts:  slices.Concat(j.local.Findings, j.local.Facts, j.loss.Files),
		inside: j.local.Inside, unsaved: j.lossRead && !j.loss.Saved,
	}
}

func (c circumstances) equal(other circumstances) bool {
	return c.inside == other.inside && c.unsaved == other.unsaved && slices.Equal(c.facts, other.facts)
}

// rememberRulingLocked takes the model's ruling on a call.
func (j *judgment) rememberRulingLocked() {
	t, key := j.turn, j.key()
	if len(t.allowed) >= maxRemembered {
		clear(t.allowed)
	}
	switch {
	case j.ruling.ApprovedInChat: // good for one call, so never repeated
	case j.ruling.Allow:
		t.allowed[key] = j.circumstances()
	default:
		delete(t.allowed, key)
		t.refused[key] = true
		for _, program := range j.programs() {
			t.refusedPrograms[program] = true
		}
	}
}

// programs is what the call runs. A tool that runs no command stands for itself.
func (j *judgment) programs() []string {
	if len(j.local.Programs) == 0 {
		return []string{"tool " + j.call.Tool}
	}
	return j.local.Programs
}

// A breaker notices that the model keeps refusing.
type breaker struct {
	recent  []callKey // the zero key for a call that was allowed
	tripped bool
	stops   bool // it has tripped, and blocks or asks, so a restart keeps it
}

func (b *breaker) count(key callKey, allowed bool) {
	if allowed {
		key = callKey{}
	}
	b.recent = keepLast(append(b.recent, key), tripWindow)
	different, unbroken := map[callKey]bool{}, true
	for _, key := range slices.Backward(b.recent) {
		if key == (callKey{}) {
			unbroken = false
			continue
		}
		different[key] = true
		if len(different) >= tripAmong || unbroken && len(different) >= tripInARow {
			b.tripped = true
		}
	}
}
