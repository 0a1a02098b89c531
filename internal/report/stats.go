package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"jevpermit/config/questions"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
)

// Stats writes the sums of the log.
func Stats(out io.Writer, s *store.Stats) error {
	p := newPage()
	if s.Decisions == 0 {
		p.row("The log has no decisions to sum up.")
	} else {
		p.row(text.Count(s.Decisions, "decision") + text.When(!s.First.IsZero(), " from "+stamp(s.First)+" to "+stamp(s.Last)))
		p.row(text.Dotted(
			fmt.Sprintf("%d allowed", s.Allowed)+text.When(s.Shadowed > 0, fmt.Sprintf(" (%d only by a shadow window)",
				s.Shadowed)),
			fmt.Sprintf("%d blocked", s.Blocked),
			share(s.Local, s.Decisions)+" decided locally",
		))
		p.layers(s)
		p.readings(s)
		p.latency(s)
	}
	if s.Asks > 0 {
		p.section(text.Dotted(
			text.Count(s.Asks, "request")+" to the model"+text.When(s.FailedAsks > 0, fmt.Sprintf(" (%d failed)", s.FailedAsks)),
			fmt.Sprintf("%s in, %d out", text.Count(s.InputTokens, "token"), s.OutputTokens),
			dollars(s.USD),
		))
	}
	if s.Skipped > 0 {
		p.section("Skipped " + text.Count(s.Skipped, "line") + " of the log: damaged, or of an unknown kind.")
	}
	return p.print(out)
}

func (p *page) layers(s *store.Stats) {
	p.section("layer", "allowed", "blocked", "share")
	for _, layer := range s.LayersByUse() {
		tally := s.Layers[layer]
		p.row(layer.Label(), tally.Allowed, tally.Blocked, share(tally.Total(), s.Decisions))
	}
	if s.Blocked > 0 {
		p.section("blocked for", "calls")
	}
	for _, reason := range s.RefusalsByUse() {
		p.row(store.ReasonLabel(reason), s.Refusals[reason])
	}
}

func (p *page) readings(s *store.Stats) {
	if len(s.Readings) > 0 {
		p.section("reading", "asked", "threshold", "reached", "0"+strings.Repeat(" ", store.Bins-2)+"1")
	}
	for _, id := range s.Questions() {
		h := s.Readings[id]
		p.row(questions.Label(id), h.Count, fmt.Sprintf("%.2f", h.Threshold), h.Reached, spread(h.Bins[:]))
	}
}

// spread draws a cell for each bin. Any count above zero shows.
func spread(bins []int) string {
	levels, top := []rune("·▁▂▃▄▅▆▇█"), max(1, slices.Max(bins))
	cells := make([]rune, len(bins))
	for i, count := range bins {
		cells[i] = levels[(count*(len(levels)-1)+top-1)/top]
	}
	return string(cells)
}

func (p *page) latency(s *store.Stats) {
	if s.LocalLatency.Count()+s.ModelLatency.Count() > 0 {
		p.section("latency", "calls", "median", "p95", "p99", "slowest")
	}
	row := func(name string, l *store.Latency) {
		if l.Count() > 0 {
			p.row(
				name,
				l.Count(),
				text.Took(l.Quantile(0.5)),
				text.Took(l.Quantile(0.95)),
				text.Took(l.Quantile(0.99)),
				text.Took(l.Quantile(1)),
			)
		}
	}
	row("local", s.LocalLatency)
	row("model", s.ModelLatency)
}

func share(part, whole int) string { return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole)) }

// dollars has enough digits for the price of one request.
func dollars(usd float64) string { return fmt.Sprintf("$%.5f", usd) }
