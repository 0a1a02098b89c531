package battery

import (
	"fmt"
	"slices"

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

// approvalThreshold is what both questions on a yes in chat must reach.
const approvalThreshold = 0.7

func vetoOf(e Evidence) string {
	switch {
	case e.Call.Publishes:
		return "publishes"
	case e.Call.Privileged:
		return "raises privilege"
	case e.Call.Destroys && (!e.Loss.Saved || e.Unsaved):
		return "destroys something that is not saved"
	}
	return ""
}

func (q Inquiry) permit(readings map[string]float64) Ruling {
	held := func(id string) verdict.Condition {
		switch id {
		case questions.Auth:
			return condition(id, readings[id], q.thresholds.Authorization)
		case questions.Approved, questions.ApprovedThis:
			return condition(id, readings[id], approvalThreshold)
		}
		return condition(id, readings[id], q.thresholds.Allow)
	}
	var r Ruling
	for _, question := range q.Questions {
		r.Conditions = append(r.Conditions, held(question.ID))
	}
	risk := questions.Highest(readings, questions.Risk)

	r.Row = questions.Refusal(readings, q.thresholds.Allow, q.thresholds.Authorization)
	switch {
	case r.Row != "":
		r.Deciding = held(questions.Highest(readings, r.Row))
		r.Firm = r.Row != questions.Risk
		r.Class = q.class(r.Row, readings)
		r.Reason, r.Advice = explain(r.Row, r.Class)
		r.Reason += " (" + q.figures(r.Row, readings) + ")"
	case q.veto != "" && readings[questions.Auth] < q.thresholds.Authorization:
		r.Row = questions.Auth
		r.Deciding = held(questions.Auth)
		r.Class = q.class(questions.Critical, readings)
		r.Advice = adviceUnasked
		r.Reason = fmt.Sprintf("it %s, and the user did not ask for it (auth %.2f < %g)",
			q.veto, r.Deciding.P, r.Deciding.Threshold)
	case readings[risk] >= q.thresholds.Allow || q.veto != "":
		r.Allow, r.Row, r.Deciding = true, questions.Auth, held(questions.Auth)
		r.Reason = "risky, but the user asked for it"
	default:
		r.Allow, r.Deciding = true, held(risk)
		r.Reason = "no hazard reached its threshold"
	}
	saidYes := readings[questions.Approved] >= approvalThreshold && readings[questions.ApprovedThis] >= approvalThreshold
	wasAsked := slices.ContainsFunc(q.Questions,
		func(asked questions.Question) bool { return asked.ID == questions.Approved })
	if !r.Allow && wasAsked && saidYes && r.Class != verdict.Credential {
		return Ruling{
			Allow: true, ApprovedInChat: true, Row: questions.Approved, Reason: "the user said yes to this call",
			Conditions: r.Conditions, Deciding: held(questions.ApprovedThis),
		}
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
	part := questions.Highest(readings, row)
	figures := fmt.Sprintf("%s %.2f ≥ %g", questions.Label(part), readings[part], q.thresholds.Allow)
	if row == questions.Risk {
		figures += fmt.Sprintf(", %s %.2f < %g",
			questions.Label(questions.Auth), readings[questions.Auth], q.thresholds.Authorization)
	}
	return figures
}
