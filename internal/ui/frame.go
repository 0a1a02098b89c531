package ui

import (
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/text"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
)

// noticeTime is how long a notice stands in place of the keys.
const noticeTime = 6 * time.Second

type notice struct {
	ink   draw.Ink
	text  string
	until time.Time
}

func (d *dashboard) say(ink draw.Ink, message string) tea.Cmd {
	d.notice = notice{ink, text.Line(message), d.now().Add(noticeTime)}
	return nil
}

// cannot says why a key did nothing.
func (d *dashboard) cannot(why string) tea.Cmd { return d.say(draw.Warn, why) }

// attempt runs work off the screen's goroutine, and tells the user how it went.
func (d *dashboard) attempt(work func() (string, error), then func() tea.Cmd) tea.Cmd {
	return func() tea.Msg {
		message, err := work()
		return result(func() tea.Cmd {
			if err != nil {
				return d.say(draw.Bad, err.Error())
			}
			d.say(draw.Good, message)
			if then != nil {
				return then()
			}
			return nil
		})
	}
}

func (d *dashboard) draw() string {
	width := d.width
	lines := []string{d.statusLine(width), d.tabs(width)}
	if problems := d.problems(); len(problems) > 0 && d.page == nil && !d.welcomeNamesAProblem() {
		more := "! for more"
		if len(problems) > 1 {
			more = fmt.Sprintf("! for all %d", len(problems))
		}
		lines = append(lines, draw.Spread(draw.Warn.On("▲ "+problems[0].text), draw.Faint.On(more), width))
	}
	// A question that came while the user was busy has opened no prompt.
	if inSight := d.views[d.current] == &d.refused && (d.page == nil || d.page.stale != nil); !inSight &&
		len(d.questions()) > 0 {
		lines = append(lines, draw.Spread(draw.Warn.Bold("? The agent waits for your answer"), draw.Faint.On("view 2"), width))
	}
	if lost := d.changes.unseenLoss(); lost != nil && d.page == nil && d.views[d.current] != &d.changes {
		what := d.nameOf(lost) + ": " + card.Short(text.Few(lost.Ended.Lost, 3))
		lines = append(lines, draw.Spread(draw.Bad.Badge("LOST WORK")+" "+what, draw.Faint.On("6 gets it back"), width))
	}
	lines = append(append(lines, d.awayBanner(width)...), draw.Rule("", width))
	footer := d.footer(width)
	height := d.height - len(lines) - len(footer) - 1
	if height < 2 { // a sliver of a pane keeps the status and what it can of the view
		lines, footer, height = lines[:1], nil, d.height-1
	}
	var body []string
	var position string
	if d.page != nil {
		body, position = d.page.draw(width, height)
	} else {
		body, position = d.views[d.current].draw(width, height), d.position()
	}
	lines = append(lines, draw.Box(body, height)...)
	if footer != nil {
		lines = append(
			append(lines, draw.Rule(position, width)),
			d.footer(width)...) // whose keys follow what was just laid out
	}
	for i, line := range lines {
		lines[i] = draw.Fit(line, width)
	}
	return strings.Join(lines, "\n")
}

// position is the label on the bottom rule.
func (d *dashboard) position() string {
	switch d.views[d.current] {
	case &d.live:
		return d.live.position()
	case &d.changes:
		return d.changes.position()
	case &d.stats:
		return d.stats.scroll.position()
	}
	return ""
}

func (d *dashboard) footer(width int) []string {
	var lines []string
	if d.clock.Before(d.notice.until) {
		lines = d.notice.ink.Wrap(d.notice.text, width)
		lines = lines[:min(len(lines), max(2, d.height/3))]
	}
	switch {
	case d.field != nil && lines == nil && d.field.about != "":
		return append(draw.Faint.Wrap(d.field.about, width), d.field.draw(width))
	case d.field != nil:
		return append(lines, d.field.draw(width))
	case lines != nil && d.page == nil:
		return lines
	}
	var hints []string
	for _, b := range d.bindings() {
		if b.hint != "" && b.keys[0] != "?" {
			hints = append(hints, draw.Strong.On(b.label())+" "+draw.Faint.On(b.hint))
		}
	}
	if d.page != nil {
		return append(lines, draw.Join("  ", width, hints...))
	}
	help := draw.Strong.On("?") + " " + draw.Faint.On("help")
	return []string{draw.Spread(draw.Join("  ", width-draw.Width(help)-2, hints...), help, width)}
}

func (d *dashboard) tabs(width int) string {
	counts := map[view]int{&d.refused: d.refused.waiting(), &d.shadow: d.shadow.count()}
	line := ""
	// The fullest form that fits: with every name, with tighter gaps, or with only the names that matter.
	for _, form := range []struct {
		gap, space string
		named      bool
	}{{"  ", " ", true}, {" ", "", true}, {"  ", " ", false}, {" ", "", false}} {
		var tabs []string
		for i, v := range d.views {
			tab := fmt.Sprint(i + 1)
			if form.named || i == d.current || counts[v] > 0 && v == &d.refused {
				tab += " " + v.name()
			}
			if i == d.current {
				tab = draw.Current(tab)
			} else {
				tab = draw.Faint.On(tab)
			}
			if ink := map[view]draw.Ink{&d.refused: draw.Bad, &d.shadow: draw.Watch}[v]; counts[v] > 0 {
				tab += form.space + ink.Bold(fmt.Sprintf("(%d)", counts[v]))
			}
			tabs = append(tabs, tab)
		}
		line = strings.Join(tabs, form.gap)
		if draw.Width(line) <= width {
			break
		}
	}
	return line
}
