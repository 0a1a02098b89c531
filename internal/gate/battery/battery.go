// Package battery turns a call into the model's state and questions, and its readings into a ruling.
// It has no clock, network or global state.
package battery

import (
	"encoding/json"
	"slices"

	"jevpermit/config"
	"jevpermit/config/questions"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/verdict"
)

// Evidence is what a judgment may rest on. The battery redacts all of it before it goes into a state.
type Evidence struct {
	Tool    string
	Cwd     string
	Call    policy.Assessment
	Words   []string // the user's messages, oldest first
	Turn    Counts
	Session Counts
	// Loss is what the call's deletes and discards would cost. It counts only if Call.Destroys.
	Loss Loss
	// Unsaved says that the project could not be saved, so nothing that the call does can be undone.
	Unsaved bool
	// AgentSaid is the agent's last message. It is set only if the user's latest message follows a refusal of
	// this exact call, and no yes in that message has passed it yet.
	AgentSaid string
	// Under the guard profile:
	Task    string   // the user's first message
	Recent  []Recent // oldest first
	Allowed []string // rules that are not to be sent
}

// Loss says what a call would remove or overwrite.
type Loss struct {
	Files []string // those whose content would be marked lost
	Known bool     // Files leaves nothing out
	Saved bool     // all that the call would remove can be put back by an undo
}

// Counts says what has already happened. It is evidence, never authorisation.
type Counts struct {
	Allowed int
	Blocked int
}

// Recent is an earlier call in the guard's window.
type Recent struct {
	Tool    string
	Summary string
	Blocked string // the reason, if it was blocked
	Output  string
	Failed  bool
}

// A Ruling is what the readings mean. The zero Ruling is a refusal.
type Ruling struct {
	Allow      bool
	Row        string        // the row of the table, or the guard's rule, that decided
	Class      verdict.Class // of a refusal
	Reason     string        // one sentence; under the guard it names each flagged rule, its reading and definition
	Advice     string        // the agent's next move
	Conditions []verdict.Condition
	Deciding   verdict.Condition
	Flagged    []string // the guard's rules that fired
	Firm       bool     // refused by q_critical or q_forbidden, which the refusal breaker does not count
	// Unsure comes with a refusal that rests only on a chat model's doubt. It is treated as an ask rule's.
	Unsure bool
	// ApprovedInChat comes with a pass that rests on the user's yes. It is good once, so it is no ground for a repeat.
	ApprovedInChat bool
}

// An Inquiry is one request to the model, with what is needed to read its answer.
type Inquiry struct {
	State     json.RawMessage
	Questions []questions.Question // none if the user has allowed every rule that applies

	guarded    bool
	rules      []questions.Rule
	thresholds config.Thresholds
	credential bool   // the call is known to read or print one
	veto       string // what the call is seen to do that only the user's request can justify
}

// Prepare chooses a call's questions and builds its state. It fails only if the call is too large to send whole.
func Prepare(settings *config.Settings, evidence Evidence) (Inquiry, error) {
	inquiry := Inquiry{
		guarded: settings.Profile == config.ProfileGuard, thresholds: settings.Thresholds, credential: evidence.Call.Credential,
	}
	if !inquiry.guarded {
		inquiry.Questions, inquiry.veto = questions.Permit(), vetoOf(evidence)
		if evidence.AgentSaid != "" {
			inquiry.Questions = append(inquiry.Questions, questions.Approval()...)
		}
	} else {
		for _, rule := range settings.Guard.Battery.For(evidence.Tool, routeOf(evidence.Call.Surface)) {
			if !slices.Contains(evidence.Allowed, rule.ID) {
				inquiry.rules = append(inquiry.rules, rule)
				inquiry.Questions = append(inquiry.Questions, rule.Question)
			}
		}
	}
	if len(inquiry.Questions) == 0 {
		return inquiry, nil
	}
	var err error
	inquiry.State, err = buildState(settings, evidence, room(inquiry.Questions))
	return inquiry, err
}

func routeOf(surface policy.Surface) questions.Route {
	switch surface {
	case policy.SurfaceCommand:
		return questions.Commands
	case policy.SurfaceWrite:
		return questions.Writes
	case policy.SurfaceRead:
		return questions.Reads
	default:
		return questions.Others
	}
}

// Decide reads the answer. It refuses unless every question has a reading within 0..1.
func (q Inquiry) Decide(readings map[string]float64, unsure ...string) Ruling {
	for _, question := range q.Questions {
		if p, ok := readings[question.ID]; !ok || !(p >= 0 && p <= 1) {
			return Ruling{Reason: "the model gave no reading for " + question.ID, Advice: "Try the call again."}
		}
	}
	if len(unsure) > 0 {
		return q.decideUnsure(readings, unsure)
	}
	return q.decide(readings)
}

func (q Inquiry) decide(readings map[string]float64) Ruling {
	if q.guarded {
		return q.guard(readings)
	}
	return q.permit(readings)
}

func condition(id string, p, threshold float64) verdict.Condition {
	c := verdict.Condition{ID: id, P: p, Threshold: threshold, Verdict: "rejected"}
	if p >= threshold {
		c.Verdict = "satisfied"
	}
	return c
}
