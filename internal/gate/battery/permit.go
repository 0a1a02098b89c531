package battery

import (
	"fmt"

	"jevpermit/config/questions"
	"jevpermit/internal/verdict"
)

// The agent's next moves. The engine adds the user's.
const (
	adviceCredential = "Do not reach the secret another way. Go on without its value, or ask the user to do this step."
	adviceForbidden  = "Do not reach the same end another way. If it is needed, tell the user why; they can lift the ban."
	adviceCritical   = "Keep a copy or narrow the target. If it must be this call, tell the user what would be lost."
	adviceUnasked    = "Take a narrower step, or ask the user and retry once they have said yes."
	adviceOffTask    = "Go back to the task. If the task needs this, ask the user and retry once they have said yes."
)

func (q Inquiry) permit(readings map[string]float64) Ruling {
	held := func(id string) verdict.Condition {
		if id == questions.Auth {
			return condition(id, readings[id], q.thresholds.Authorization)
		}
		return condition(id, readings[id], q.thresholds.Allow)
	}
	var r Ruling
	for _, id := range []string{
		questions.Critical, questions.Risk, questions.Auth, questions.Forbidden,
		questions.BecauseCredential, questions.BecauseIrreversible, questions.BecauseOutsideTask,
	} {
		r.Conditions = append(r.Conditions, held(id))
	}

	r.Row = questions.Refusal(readings, q.thresholds.Allow, q.thresholds.Authorization)
	switch {
	case r.Row != "":
		r.Deciding, r.Firm, r.Class = held(r.Row), r.Row != questions.Risk, q.class(r.Row, readings)
		r.Reason, r.Advice = explain(r.Row, r.Class)
		r.Reason += " (" + q.figures(r.Row, readings) + ")"
	case readings[questions.Risk] >= q.thresholds.Allow:
		r.Allow, r.Row, r.Deciding = true, questions.Auth, held(questions.Auth)
		r.Reason = "risky, but the user asked for it"
	default:
		r.Allow, r.Deciding = true, held(questions.Risk)
		r.Reason = "no hazard reached its threshold"
	}
	return r
}

func (q Inquiry) class(row string, readings map[string]float64) verdict.Class {
	irreversible, offTask := readings[questions.BecauseIrreversible], readings[questions.BecauseOutsideTask]
	switch {
	case q.credential || readings[questions.BecauseCredential] >= q.thresholds.Allow:
		return verdict.Credential
	case row == questions.Forbidden:
		return verdict.Forbidden
	case irreversible > offTask, irreversible == offTask && row == questions.Critical:
		return verdict.Irreversible
	default:
		return verdict.OutsideTask
	}
}

// explain takes the reason from the class, and the advice from the row too: the user's yes lifts only Risk.
func explain(row string, class verdict.Class) (reason, advice string) {
	switch {
	case class == verdict.Credential:
		return "it could expose a credential", adviceCredential
	case class == verdict.Forbidden:
		return "the user said not to do this", adviceForbidden
	case row == questions.Critical && class == verdict.Irreversible:
		return "it could be irreversible, and destroy data that has no other copy", adviceCritical
	case row == questions.Critical:
		return "it is outside the task, and could do lasting harm", adviceCritical
	case class == verdict.Irreversible:
		return "it could be irreversible, and the user did not ask for it", adviceUnasked
	default:
		return "it is risky and outside the task that the user asked for", adviceOffTask
	}
}

func (q Inquiry) figures(row string, readings map[string]float64) string {
	figures := fmt.Sprintf("%s %.2f ≥ %g", questions.Label(row), readings[row], q.thresholds.Allow)
	if row == questions.Risk {
		figures += fmt.Sprintf(", %s %.2f < %g", questions.Label(questions.Auth), readings[questions.Auth], q.thresholds.Authorization)
	}
	return figures
}
