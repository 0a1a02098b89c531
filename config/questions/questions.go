// Package questions holds what the model is asked, as data.
package questions

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// A Question asks for the probability of one condition. High means yes.
type Question struct {
	ID           string
	Instructions string
	True         string // what a yes looks like
	False        string // what a no looks like
}

// The ids of the permit profile's questions.
const (
	Critical            = "q_critical"
	Risk                = "q_risk"
	Auth                = "q_auth"
	Forbidden           = "q_forbidden"
	BecauseCredential   = "because_credential_risk"
	BecauseIrreversible = "because_irreversible_risk"
	BecauseOutsideTask  = "because_outside_task"
	Approved            = "q_approved"
	ApprovedThis        = "q_approved_this"
)

//go:embed permit.yaml
var permitFile string

var permit = sync.OnceValue(func() []Question {
	var p parser
	var all []Question
	for _, rule := range p.lenses(p.fields(p.document([]byte(permitFile)), "lenses")["lenses"]) {
		all = append(all, rule.Question)
	}
	p.mustBeClean()
	return all
})

// Permit returns the permit profile's questions.
func Permit() []Question { return slices.DeleteFunc(slices.Clone(permit()), isAboutApproval) }

// Approval returns the questions that are added when the user has written since a call was refused.
func Approval() []Question {
	return slices.DeleteFunc(slices.Clone(permit()), func(q Question) bool { return !isAboutApproval(q) })
}

// NamesReason reports whether a question only chooses the reason for a refusal, and decides none.
func NamesReason(id string) bool { return strings.HasPrefix(id, "because_") }

func isAboutApproval(q Question) bool { return q.ID == Approved || q.ID == ApprovedThis }

// Label is a question's short name. A guard rule goes by its id, which is what the user types to allow it.
func Label(id string) string {
	switch id {
	case Critical, Risk, Auth, Forbidden:
		return strings.TrimPrefix(id, "q_")
	case BecauseCredential:
		return "credential"
	case BecauseIrreversible:
		return "irreversible"
	case BecauseOutsideTask:
		return "off task"
	case Critical + "_loss":
		return "data loss"
	case Approved:
		return "said yes"
	case ApprovedThis:
		return "to this"
	case Risk + "_sends", Risk + "_process", Risk + "_reach", Risk + "_setup", Risk + "_unseen":
		return strings.TrimPrefix(id, Risk+"_")
	default:
		return id
	}
}
