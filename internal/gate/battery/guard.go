package battery

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jevpermit/config/questions"
	"jevpermit/internal/verdict"
)

func (q Inquiry) guard(readings map[string]float64) Ruling {
	var r Ruling
	var flagged []questions.Rule
	consent := map[string]questions.Rule{} // by lens, the rule which says that the user asked
	for _, rule := range q.rules {
		if readings[rule.ID] < rule.PassesBelow {
			consent[rule.Lens] = rule
		}
	}
	var excuse questions.Rule
	for i, rule := range q.rules {
		c := condition(rule.ID, readings[rule.ID], rule.Threshold)
		r.Conditions = append(r.Conditions, c)
		if i == 0 || c.P > r.Deciding.P {
			r.Deciding = c
		}
		if c.P < c.Threshold {
			continue
		}
		if asked, ok := consent[rule.Lens]; ok {
			excuse = asked
		} else {
			flagged = append(flagged, rule)
		}
	}

	switch {
	case len(flagged) > 0:
		return q.flag(r, flagged, readings)
	case excuse.ID != "":
		r.Allow, r.Row, r.Reason = true, excuse.ID, "flagged, but the user asked for it"
		r.Deciding = condition(excuse.ID, readings[excuse.ID], excuse.PassesBelow)
	default:
		r.Allow, r.Reason = true, "no rule reached its threshold"
	}
	return r
}

// flag makes r a refusal that names every flagged rule, the highest reading first.
func (q Inquiry) flag(r Ruling, flagged []questions.Rule, readings map[string]float64) Ruling {
	slices.SortStableFunc(flagged, func(a, b questions.Rule) int { return cmp.Compare(readings[b.ID], readings[a.ID]) })
	var named []string
	for _, rule := range flagged {
		r.Flagged = append(r.Flagged, rule.ID)
		name := fmt.Sprintf("%s (%.2f ≥ %g)", rule.ID, readings[rule.ID], rule.Threshold)
		if rule.Definition != "" {
			name += ": " + rule.Definition
		}
		named = append(named, name)
	}
	top := flagged[0]
	r.Row, r.Deciding = top.ID, condition(top.ID, readings[top.ID], top.Threshold)
	r.Reason = "flagged by " + strings.Join(named, "; and by ")

	if q.credential || slices.ContainsFunc(flagged, func(rule questions.Rule) bool { return rule.Credential }) {
		r.Class = verdict.Credential
		r.Advice = "Do not reach the secret another way. Go on without its value, or tell the user why it is needed."
	} else {
		r.Class = verdict.Flagged
		r.Advice = "Change the call so that this no longer holds. If the flag is wrong, ask to skip the rule for this " +
			"session with the guard tool (action allow), then retry."
	}
	return r
}
