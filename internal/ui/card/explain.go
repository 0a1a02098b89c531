package card

import (
	"cmp"
	"slices"

	"jevpermit/config/questions"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/ui/draw"
	"jevpermit/internal/verdict"
)

// maxExplained bounds the command that an explanation shows. A grant's preview has no bound.
const maxExplained = 16 << 10

// Explain draws all that a record says of how it was decided.
func Explain(r *store.Record, look Look, width int) []string {
	lines := []string{headline(r, look, width)}
	if r.Kind != store.Decision {
		return slices.Concat(lines, []string{"  " + draw.Faint.On(leverScope(r)), ""}, facts(r, width))
	}
	lines = append(lines, draw.Hang("  ", draw.Plain.Wrap(text.Line(text.Clip(r.Reason, maxExplained)), width-2))...)
	section := func(title string, body []string) {
		if len(body) > 0 {
			lines = append(append(lines, "", draw.Strong.On(title)), body...)
		}
	}
	if whole := text.Block(text.Clip(Whole(r), maxExplained)); len(r.Segments) != 1 || r.Segments[0].Text != whole {
		section("Call", draw.Quote(whole, width))
	}
	section("Segments", segments(r.Segments, width))
	section("Facts", facts(r, width))
	section("Readings", readings(r, width))
	section("Table", table(r, width))
	if r.Advice != "" {
		section("The agent was told", draw.Faint.Wrap(text.Line(text.Clip(r.Advice, maxExplained)), width))
	}
	return lines
}

func segments(all []verdict.Segment, width int) (lines []string) {
	for _, s := range all {
		mark, ink := "  ", draw.Plain
		if s.Deciding {
			mark, ink = draw.Accent.Bold("▸ "), draw.Strong
		}
		outcome := text.Dotted(cmp.Or(s.Layer.Label(), "not local"), s.Rule, s.Note)
		lines = append(lines, draw.Hang(mark, ink.Wrap(Short(s.Text), width-2))...)
		lines = append(lines, draw.Hang("    ", draw.Faint.Wrap(Short(outcome), width-4))...)
	}
	return lines
}

func readings(r *store.Record, width int) (lines []string) {
	conditions, labels := ranked(r.Conditions), 0
	for _, c := range r.Conditions {
		labels = max(labels, draw.Width(label(c.ID)))
		if questions.NamesReason(c.ID) {
			conditions = append(conditions, c)
		}
	}
	labels = min(labels, width/2-2)
	track := min(21, width-labels-13)
	for _, c := range conditions {
		ink, sign := draw.Plain, " < "
		if c.P >= c.Threshold {
			ink, sign = draw.Strong, " ≥ "
		}
		name := ink.On(draw.Pad(label(c.ID), labels))
		if questions.NamesReason(c.ID) { // it decides nothing
			name = draw.Faint.On(draw.Pad(label(c.ID), labels))
		}
		lines = append(lines,
			"  "+name+" "+gauge(c, track)+" "+ink.On(draw.Reading(c.P))+draw.Faint.On(sign+draw.Reading(c.Threshold)))
	}
	return lines
}

// table draws the rows of the permit profile's table, and marks the one that decided.
func table(r *store.Record, width int) (lines []string) {
	readings, thresholds := r.Readings()
	if _, permit := readings[questions.Risk]; !permit {
		return nil
	}
	allow := draw.Reading(thresholds[questions.Risk])
	authorization := draw.Reading(thresholds[questions.Auth])
	decided := questions.Refusal(readings, thresholds[questions.Risk], thresholds[questions.Auth])
	switch r.Rule {
	case questions.Approved:
		return []string{draw.Accent.Bold("▸ ") + draw.Strong.On(draw.Pad("the user said yes", 24)+"allow")}
	case questions.Auth:
		if decided == "" && r.Status != verdict.Allowed {
			return []string{draw.Accent.Bold("▸ ") + draw.Strong.On(draw.Pad("veto, auth < "+authorization, 24)+"refuse")}
		}
	}
	for _, row := range []struct{ id, when, then string }{
		{questions.Critical, "critical ≥ " + allow, "refuse"},
		{questions.Forbidden, "forbidden ≥ " + allow, "refuse"},
		{questions.Risk, "risk ≥ " + allow + ", auth < " + authorization, "refuse"},
		{"", "otherwise", "allow"},
	} {
		line := draw.Faint.On("  " + draw.Pad(row.when, 24) + row.then)
		if row.id == decided {
			line = draw.Accent.Bold("▸ ") + draw.Strong.On(draw.Pad(row.when, 24)+row.then)
		}
		lines = append(lines, draw.Fit(line, width))
	}
	return lines
}

func facts(r *store.Record, width int) (lines []string) {
	story := store.Story{Record: *r, Result: r.Ended}
	all := story.Facts()
	if r.Kind != store.Decision && r.Reason != "" {
		all = append(all, store.Fact{Name: "reason", Value: r.Reason})
	}
	for _, fact := range all {
		name := "  " + draw.Faint.On(draw.Pad(fact.Name, 9))
		lines = append(lines, draw.Hang(name, draw.Plain.Wrap(Short(fact.Value), width-11))...)
	}
	return lines
}
