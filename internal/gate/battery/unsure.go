package battery

import (
	"maps"
	"slices"
	"strings"

	"jevpermit/config/questions"
)

// permits are the questions on which a yes helps a call pass. On any other, a yes can refuse it.
var permits = []string{questions.Auth, questions.Approved, questions.ApprovedThis}

// decideUnsure reads the doubtful answers both ways. Where the ruling depends on which, it is the user's to make.
func (q Inquiry) decideUnsure(readings map[string]float64, unsure []string) Ruling {
	best, worst := maps.Clone(readings), maps.Clone(readings)
	for _, id := range unsure {
		best[id], worst[id] = 0, 1
		if slices.Contains(permits, id) {
			best[id], worst[id] = 1, 0
		}
	}
	ruling := q.decide(best)
	switch cautious := q.decide(worst); {
	case cautious.Allow:
		ruling = cautious
	case ruling.Allow:
		ruling = Ruling{
			Unsure: true, Row: cautious.Row, Conditions: cautious.Conditions, Deciding: cautious.Deciding,
			Reason: "the model was unsure about " + strings.Join(unsure, ", ") + ", so this call is the user's to decide",
		}
	}
	// What is shown and logged is what the model said.
	for i, c := range ruling.Conditions {
		ruling.Conditions[i] = condition(c.ID, readings[c.ID], c.Threshold)
	}
	ruling.Deciding = condition(ruling.Deciding.ID, readings[ruling.Deciding.ID], ruling.Deciding.Threshold)
	return ruling
}
