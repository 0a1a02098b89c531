package ui

import (
	"fmt"
	"math"
	"slices"

	tea "charm.land/bubbletea/v2"

	"jevpermit/config"
	"jevpermit/config/questions"
	"jevpermit/internal/store"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
	"jevpermit/internal/ui/feed"
)

const (
	thresholdStep = 0.05
	// maxFlips is how many flipped calls of each kind are listed.
	maxFlips = 100
)

// A whatIf holds logged readings against other thresholds. It sends nothing.
type whatIf struct {
	*facts
	console
	save         func(message string, changes ...config.Change) tea.Cmd
	tall         bool // there is room for a histogram
	saved, tried config.Thresholds
	onAuth       bool // the authorization line is the one being moved
	flips        feed.Flips
}

func (d *dashboard) whatIfKey() binding {
	return bind("t", "thresholds", "move a threshold, and see which logged verdicts would flip", func() tea.Cmd {
		return func() tea.Msg {
			saved := config.NewLoader(d.Paths).For("").Thresholds
			return result(func() tea.Cmd {
				w := &whatIf{facts: &d.facts, console: d, save: d.rules.save, tall: d.height >= 20, saved: saved, tried: saved}
				w.move(0)
				if w.flips.Judged == 0 {
					return d.cannot(
						"The log has no readings of the permit profile yet. The guard's thresholds are set in guard.yaml.",
					)
				}
				return d.show(&page{head: w.head, body: w.body, keys: w.keys})
			})
		}
	})
}

func (w *whatIf) move(steps int) {
	threshold := &w.tried.Allow
	if w.onAuth {
		threshold = &w.tried.Authorization
	}
	if steps != 0 {
		*threshold = math.Round(max(thresholdStep, min(*threshold+float64(steps)*thresholdStep, 1-thresholdStep))*100) / 100
	}
	w.flips = w.sum.Flips(w.tried, feed.Filter{}.Within(w.session))
}

func (w *whatIf) keys() []binding {
	return []binding{
		sideways("move", w.move),
		bind("tab", "other", "", func() tea.Cmd {
			w.onAuth = !w.onAuth
			return nil
		}),
		bind("enter", "save", "", func() tea.Cmd {
			if w.tried == w.saved {
				return w.cannot("These are the saved thresholds. The arrows move one.")
			}
			w.show(nil)
			// Both are saved, since authorization would otherwise follow allow to where it was not tried.
			return w.save(fmt.Sprintf("Saved allow %g and authorization %g.", w.tried.Allow, w.tried.Authorization),
				config.Set("thresholds.allow", w.tried.Allow), config.Set("thresholds.authorization", w.tried.Authorization))
		}),
	}
}

func (w *whatIf) head(width int) []string {
	line := func(name string, value, saved float64, chosen bool) string {
		text := draw.Pad(name, 14) + "  " + draw.Reading(value) + "  "
		if chosen {
			text = draw.Strong.On(draw.Pad(name, 14)) + draw.Accent.Bold("‹ "+draw.Reading(value)+" ›")
		}
		if value != saved {
			text += draw.Faint.On("  saved " + draw.Reading(saved))
		}
		return text
	}
	return []string{
		line("allow", w.tried.Allow, w.saved.Allow, !w.onAuth),
		line("authorization", w.tried.Authorization, w.saved.Authorization, w.onAuth),
		draw.Join(
			draw.Dot(),
			width,
			draw.Warn.Bold(draw.Number(len(w.flips.Passed))+" would pass"),
			draw.Bad.Bold(draw.Number(len(w.flips.Refused))+" would be refused"),
			draw.Faint.On("of permit's last "+draw.Number(w.flips.Judged)),
		),
	}
}

func (w *whatIf) body(width int) (lines []string) {
	id, threshold := questions.Risk, w.tried.Allow
	if w.onAuth {
		id, threshold = questions.Auth, w.tried.Authorization
	}
	if h := w.sum.Stats.Readings[id]; h != nil && w.tall {
		lines = append(card.Histogram(id, h, threshold, width), "")
	}
	list := func(records []store.Record, look card.Look) {
		for i := range records[:min(len(records), maxFlips)] {
			look.Label = look.Word + ", " + card.Deciding(&records[i])
			lines = append(lines, card.Lister{Clock: &w.clock}.Row(&records[i], look, width))
		}
	}
	list(w.flips.Passed, card.Look{Ink: draw.Warn, Symbol: "✓", Word: "passes"})
	list(w.flips.Refused, card.Look{Ink: draw.Bad, Symbol: "✗", Word: "refused"})
	if len(w.flips.Passed)+len(w.flips.Refused) == 0 {
		lines = slices.Concat(lines, draw.Faint.Wrap("No logged verdict flips at these thresholds.", width))
	}
	return lines
}
