package ui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/summary"
	"jevpermit/internal/text"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
)

const (
	// awayAfter is how long no key must have been pressed for the summary to be offered.
	awayAfter = 10 * time.Minute
	// rowsPerKind keeps an hour of work on one screen.
	rowsPerKind = 3
)

// isAway reports whether calls have come while the user pressed no key for a long while.
func (d *dashboard) isAway() bool {
	all := d.journal.All
	return len(all) > 0 && all[len(all)-1].Time.After(d.lastKey) && d.now().Sub(d.lastKey) >= awayAfter
}

// awayBanner offers the summary, and has the frame drawn again when it is time to.
func (d *dashboard) awayBanner(width int) []string {
	all := d.journal.All
	if len(all) == 0 || !all[len(all)-1].Time.After(d.lastKey) || d.clock.Before(d.lastKey.Add(awayAfter)) {
		return nil
	}
	return []string{draw.Spread(draw.Accent.Bold("◆ While you were away"), draw.Faint.On("w sums it up"), width)}
}

type summaryHost interface {
	console
	explain(*store.Record) tea.Cmd
}

// A summaryPage says what each session did, and leads to each call that it names.
type summaryPage struct {
	*facts
	summaryHost
	page   *page
	starts []time.Time
	names  []string // of the starts
	start  int
	found  *summary.Summary
	items  []summary.Item // those on the page
	at     int
	moved  bool
}

func (d *dashboard) summarize() tea.Cmd {
	p := &summaryPage{facts: &d.facts, summaryHost: d}
	if !d.awayFrom.IsZero() {
		p.starts, p.names = []time.Time{d.awayFrom}, []string{"since you left"}
	}
	for _, back := range []time.Duration{time.Hour, 8 * time.Hour, 24 * time.Hour} {
		p.starts = append(p.starts, d.now().Add(-back))
		p.names = append(p.names, fmt.Sprintf("%.0fh", back.Hours()))
	}
	p.page = &page{head: p.head, body: p.body, keys: p.keys}
	d.show(p.page)
	return p.fetch()
}

func (p *summaryPage) fetch() tea.Cmd {
	query := summary.Query{Since: p.starts[p.start], Session: p.session, Status: new(p.report.Status)}
	return func() tea.Msg {
		found, err := summary.Read(p.ctx, p.Paths.Log(), query)
		return result(func() tea.Cmd {
			if err != nil {
				return p.say(draw.Bad, err.Error())
			}
			if query.Since.Equal(p.starts[p.start]) {
				p.found, p.at = &found, 0
			}
			return nil
		})
	}
}

func (p *summaryPage) head(width int) []string {
	return []string{draw.Strong.On("Summary") + "  " + choices(p.names, p.start, width-9)}
}

func (p *summaryPage) body(width int) (lines []string) {
	p.items = nil
	switch {
	case p.found == nil:
		return []string{draw.Faint.On("Reading the log…")}
	case len(p.found.Sessions) == 0:
		return draw.Faint.Wrap("No session did anything in that time.", width)
	}
	for _, session := range p.found.Sessions {
		name := draw.Strong.On(card.Short(session.Label)) + "  " + card.Short(session.Task)
		state := cmp.Or(card.Short(session.Activity), "until "+p.clock.When(session.Last, true))
		lines = append(lines, "", draw.Spread(name, draw.Faint.On(state), width))
		shown, leftOut := session.Brief(rowsPerKind)
		for _, item := range shown {
			line := p.itemRow(item, width)
			if len(p.items) == p.at {
				line = draw.Highlight(line, width)
				p.reveal(len(lines))
			}
			lines, p.items = append(lines, line), append(p.items, item)
		}
		for _, kind := range summary.Kinds() {
			if leftOut[kind] > 0 {
				lines = append(lines, draw.Faint.On("  "+kind.LeftOut(leftOut[kind])))
			}
		}
		lines = append(lines, "  "+draw.Faint.On(card.Short(text.Dotted(session.Totals(), text.Few(session.Files, 4)))))
	}
	return lines
}

// reveal scrolls to a line, once after each move.
func (p *summaryPage) reveal(line int) {
	if scroll := &p.page.scroll; p.moved {
		scroll.top = keepInSight(min(scroll.top, line-2), line, scroll.height, scroll.total)
		p.moved = false
	}
}

func (p *summaryPage) itemRow(item summary.Item, width int) string {
	ink := draw.Faint
	switch {
	case item.Kind == summary.Lost:
		ink = draw.Bad
	case item.Kind.NeedsUser(), item.Kind == summary.Hazard, item.Kind == summary.Protected:
		ink = draw.Warn
	}
	about := text.Dotted(text.When(item.Count > 1, fmt.Sprintf("%d times", item.Count)), card.Short(item.Detail))
	left := "  " + ink.On(draw.Pad(item.Kind.Symbol()+" "+item.Kind.Label(), 13)) + card.Short(item.Call) + "  " +
		draw.Faint.On(about)
	return draw.Spread(left, draw.Faint.On(p.clock.When(item.At, true)), width)
}

func (p *summaryPage) keys() []binding {
	arrows := choose("period", &p.start, len(p.starts)).then(p.fetch)
	if len(p.items) == 0 {
		return []binding{arrows}
	}
	move := binding{[]string{"j", "down", "k", "up"}, "move", "", func(key string) tea.Cmd {
		p.at, p.moved = max(0, min(p.at+rowSteps[key], len(p.items)-1)), true
		return nil
	}}
	return []binding{bind("enter", "open, to allow or undo", "", p.openItem), move, arrows}
}

func (p *summaryPage) openItem() tea.Cmd {
	id := p.items[p.at].ID
	if id == "" {
		return p.cannot("This row is no decision. Look at the session's own pane.")
	}
	if r := p.journal.Find(id); r != nil {
		return p.explain(r)
	}
	if i := slices.IndexFunc(p.report.Refusals, func(r protocol.Refusal) bool { return r.ID == id }); i >= 0 {
		return p.explain(recordOf(p.report.Refusals[i]))
	}
	return func() tea.Msg {
		story, err := store.Find(p.ctx, p.Paths.Log(), id)
		return result(func() tea.Cmd {
			switch {
			case !p.isShowing(p.page):
				return nil
			case err != nil:
				return p.say(draw.Bad, err.Error())
			case story == nil:
				return p.cannot("The log no longer has that call.")
			}
			story.Ended = story.Result
			return p.explain(&story.Record)
		})
	}
}
