package store

import (
	"jevpermit/config/questions"
	"jevpermit/internal/verdict"
)

// WouldAllow holds a decision's readings against other thresholds. It is not ok without those of the permit profile,
// nor for a call that the user's yes in chat decided.
func (r *Record) WouldAllow(allowAt, authorizationAt float64) (allow, ok bool) {
	readings := make(map[string]float64, len(r.Conditions))
	for _, c := range r.Conditions {
		readings[c.ID] = c.P
	}
	_, ok = readings[questions.Risk]
	// A veto is not logged as such. It shows as a refusal by the question on authorization.
	wasVetoed := r.Rule == questions.Auth && (r.Status != verdict.Allowed || r.Layer == verdict.Shadow)
	vetoed := wasVetoed && readings[questions.Auth] < authorizationAt
	return !vetoed && questions.Refusal(readings, allowAt, authorizationAt) == "", ok && r.Rule != questions.Approved
}
