package ui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/text"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
)

// A scroller shows a stretch of lines.
type scroller struct {
	top, height, total int
}

func (s *scroller) window(lines []string, height int) []string {
	s.height, s.total = height, len(lines)
	s.top = max(0, min(s.top, s.total-height))
	return lines[s.top:min(s.total, s.top+max(0, height))]
}

func (s *scroller) atEnd() bool { return s.top+s.height >= s.total }

func (s *scroller) position() string {
	switch {
	case s.total <= s.height:
		return ""
	case s.atEnd():
		return draw.Faint.On("end")
	}
	return draw.Accent.On(fmt.Sprintf("↓ %s more", draw.Number(s.total-s.top-s.height)))
}

func (s *scroller) keys() []binding {
	return moves(&s.height, func(rows int) tea.Cmd {
		s.top += rows
		return nil
	}, "go to the end")
}

// A page lies over the view until Esc.
type page struct {
	head   func(width int) []string // stays while the body scrolls; may be nil
	body   func(width int) []string
	keys   func() []binding
	stale  func() bool // whether what it asks has been settled elsewhere; may be nil
	scroll scroller
}

func (d *dashboard) show(p *page) tea.Cmd {
	d.page, d.field = p, nil
	if p != nil && p.keys == nil {
		p.keys = func() []binding { return nil }
	}
	return nil
}

func (p *page) draw(width, height int) (lines []string, position string) {
	if p.head != nil {
		lines = p.head(width)
		lines = lines[:min(len(lines), max(0, height-1))]
	}
	lines = append(lines, p.scroll.window(p.body(width), height-len(lines))...)
	return lines, p.scroll.position()
}

// confirm is Enter on a page that must be read whole: it turns the page until the end has been shown.
func (p *page) confirm(hint string, act func() tea.Cmd) binding {
	if p.scroll.atEnd() {
		return bind("enter", hint, "", act)
	}
	return bind("enter", "read on", "", func() tea.Cmd {
		p.scroll.top += p.scroll.height
		return nil
	})
}

// cached lays out text that does not change once for each width.
func cached(layout func(width int) []string) func(int) []string {
	var lines []string
	var laidFor int
	return func(width int) []string {
		if laidFor != width {
			lines, laidFor = layout(width), width
		}
		return lines
	}
}

// paragraphs lays out plain sentences with a blank line between them.
func paragraphs(ink draw.Ink, width int, texts ...string) (lines []string) {
	for i, paragraph := range texts {
		if i > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, ink.Wrap(paragraph, width)...)
	}
	return lines
}

func (d *dashboard) isShowing(p *page) bool { return d.page == p }

// choices draws a row of options, with the chosen one marked.
func choices(options []string, chosen, width int) string {
	var drawn []string
	for i, option := range options {
		if i == chosen {
			drawn = append(drawn, draw.Accent.Bold("‹"+option+"›"))
		} else {
			drawn = append(drawn, draw.Faint.On(option))
		}
	}
	if line := strings.Join(drawn, "  "); draw.Width(line) <= width {
		return line
	}
	return drawn[chosen]
}

const labelWidth = 9

// labelled draws a value after its name, or nothing for an empty one.
func labelled(name, value string, width int) []string {
	if value == "" {
		return nil
	}
	return draw.Hang(draw.Faint.On(draw.Pad(name, labelWidth)), draw.Plain.Wrap(card.Short(value), width-labelWidth))
}

// confirmation asks a question about some quoted text. Enter says yes.
func confirmation(question, quoted, hint string, act func() tea.Cmd) *page {
	return &page{
		body: func(width int) []string {
			return append(draw.Strong.Wrap(question, width), draw.Quote(text.Block(quoted), width)...)
		},
		keys: func() []binding { return []binding{bind("enter", hint, "", act)} },
	}
}

// explainedConfirmation is a confirmation that explains in our own words, and quotes nothing.
func explainedConfirmation(question, about, hint string, act func() tea.Cmd) *page {
	p := confirmation(question, "", hint, act)
	p.body = func(width int) []string {
		return append([]string{draw.Strong.On(question), ""}, draw.Plain.Wrap(about, width)...)
	}
	return p
}
