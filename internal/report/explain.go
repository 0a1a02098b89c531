package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"jevpermit/config/questions"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

// maxReadings is how many readings a decision shows in a list. The guard profile asks over twenty questions.
const maxReadings = 7

// Decisions lists decisions in brief: the call, the layer, the reason and the readings.
func Decisions(out io.Writer, decisions []store.Record) error {
	p := newPage()
	if len(decisions) == 0 {
		p.row("The log has no decisions to explain.")
	}
	for i := range decisions {
		r := &decisions[i]
		if i > 0 {
			p.row()
		}
		p.row(headline(r))
		p.row("  " + text.Dotted(r.ID, stamp(r.Time), route(r)))
		for _, line := range []string{r.Reason, briefReadings(r.Conditions)} {
			if line != "" {
				p.row("  " + line)
			}
		}
	}
	return p.print(out)
}

func headline(r *store.Record) string {
	word := "✓ allow "
	if r.Status != verdict.Allowed {
		word = "✗ deny "
	} else if r.Layer == verdict.Shadow {
		word = "◌ would refuse "
	}
	return word + text.Dotted(r.Tool, text.When(r.Summary != r.Tool, r.Summary))
}

// route says what decided, and how long it took.
func route(r *store.Record) string {
	return text.Dotted(r.Layer.Label(), r.Model, text.When(r.LatencyMs > 0, text.Millis(r.LatencyMs)))
}

func briefReadings(conditions []verdict.Condition) string {
	more := len(conditions) - maxReadings
	if more > 0 {
		conditions = slices.SortedStableFunc(slices.Values(conditions), func(a, b verdict.Condition) int {
			return cmp.Compare(b.P-b.Threshold, a.P-a.Threshold)
		})[:maxReadings]
	}
	var parts []string
	for _, c := range conditions {
		parts = append(parts, fmt.Sprintf("%s %.2f", questions.Label(c.ID), c.P))
	}
	return text.Dotted(append(parts, text.When(more > 0, fmt.Sprintf("%d more", more)))...)
}

// Story shows all that the log holds of one decision.
func Story(out io.Writer, s *store.Story) error {
	p := newPage()
	p.row(headline(&s.Record))
	p.row()
	p.field("time", stamp(s.Time))
	p.field("reason", s.Reason)
	p.field("advice", s.Advice)
	p.field("path", s.Path)
	for _, fact := range s.Facts() {
		p.field(fact.Name, fact.Value)
	}
	p.block("command", s.Command)
	p.segments(s.Segments)
	p.conditions(&s.Record)
	if s.Ask != nil {
		p.block("state sent", s.Ask.State)
	}
	return p.print(out)
}

// block shows text of any number of lines behind a bar, so that none can pass for a part of the report.
func (p *page) block(title, body string) {
	if body != "" {
		p.section(title)
	}
	for line := range strings.Lines(text.Block(body)) {
		p.row("│ " + strings.TrimSuffix(line, "\n"))
	}
}

func (p *page) segments(segments []verdict.Segment) {
	if len(segments) > 0 {
		p.section("segments")
	}
	for _, s := range segments {
		p.row(
			cmp.Or(text.When(s.Deciding, "> "), "  ")+cmp.Or(s.Layer.Label(), "not local"), text.Dotted(s.Text, s.Rule, s.Note))
	}
}

func (p *page) conditions(r *store.Record) {
	if len(r.Conditions) > 0 {
		p.section("reading", "p", "threshold", "")
	}
	deciding := decidingReadings(r)
	for _, c := range r.Conditions {
		p.row(questions.Label(c.ID), fmt.Sprintf("%.2f", c.P), fmt.Sprintf("%.2f", c.Threshold), text.Dotted(
			text.When(c.P >= c.Threshold, "reached"), text.When(slices.Contains(deciding, c.ID), "decides"),
			text.When(questions.NamesReason(c.ID), "only names the reason")))
	}
}

// decidingReadings lists the questions on which a verdict turned. A call that passed for want of any hazard has none.
func decidingReadings(r *store.Record) []string {
	readings, thresholds := r.Readings()
	row := r.Rule
	_, isPermit := readings[questions.Risk]
	_, namesRow := readings[row] // older records do not
	if isPermit && !namesRow {
		row = questions.Refusal(readings, thresholds[questions.Risk], thresholds[questions.Auth])
	}
	switch row {
	case questions.Approved:
		return []string{questions.Approved, questions.ApprovedThis}
	case questions.Risk:
		return []string{questions.Highest(readings, row), questions.Auth}
	}
	return append([]string{questions.Highest(readings, row)}, r.Flagged...)
}
