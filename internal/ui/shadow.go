package ui

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
	"jevpermit/internal/ui/feed"
	"jevpermit/internal/verdict"
)

type shadowHost interface {
	speaker
	callLister
	whatIfKey() binding
}

// The shadowView shows what the latest shadow window let through.
type shadowView struct {
	*facts
	shadowHost
	list list
}

func (*shadowView) name() string { return "Shadow" }

func (v *shadowView) enter() tea.Cmd {
	v.list.selected = nil
	return nil
}

func (v *shadowView) rows() []*store.Record {
	return v.sum.Shadow.Rows.Filtered(feed.Filter{}.Within(v.session)).All
}

// count is for the tab, while a window is open.
func (v *shadowView) count() int {
	if v.sum.Progress < 1 || !v.clock.Before(v.sum.Shadow.Ends) {
		return 0
	}
	return v.sum.Shadow.Would
}

func (v *shadowView) outcome() string {
	s := v.sum.Shadow
	return fmt.Sprintf("%s of %s would have been refused", draw.Number(s.Would), text.Count(s.Calls, "call"))
}

// announce tells of a window that has just ended. It was to end at planned.
func (v *shadowView) announce(planned time.Time) {
	ends := v.sum.Shadow.Ends
	if !ends.Equal(planned) && !planned.IsZero() && !ends.After(v.now()) && v.now().Sub(ends) < noticeTime {
		v.say(draw.Watch, "The shadow window has ended: "+v.outcome()+". 3 shows why.")
	}
}

func (v *shadowView) keys() []binding {
	rows := v.rows()
	return slices.Concat(
		v.recordKeys(v.list.chosen(rows), true),
		[]binding{v.whatIfKey()},
		moves(&v.list.height, func(by int) tea.Cmd {
			if v.list.index(rows)+by >= len(rows) {
				return v.enter()
			}
			v.list.move(rows, by)
			return nil
		}, "follow the newest call"),
	)
}

func (v *shadowView) draw(width, height int) []string {
	s := v.sum.Shadow
	switch {
	case v.sum.Progress < 1:
		return progress(v.sum.Progress, width)
	case s.Calls == 0 && s.Opened.IsZero():
		return paragraphs(
			draw.Faint,
			width,
			"Press s to open a shadow window. The model's refusals then pass, and show here with their readings.",
			"Hard denies, your deny rules and credentials stay blocked.",
		)
	}
	when := "ended " + v.clock.When(s.Ends, true)
	if v.clock.Before(s.Ends) {
		when = v.clock.Left(s.Ends) + " left"
	}
	lines := []string{
		draw.Join(draw.Dot(), width, draw.Watch.Bold(v.outcome()), draw.Faint.On(when),
			draw.Faint.On(draw.Number(s.Judged)+" judged")),
	}
	classes := slices.SortedFunc(maps.Keys(s.Why),
		func(a, b verdict.Class) int { return cmp.Or(s.Why[b]-s.Why[a], cmp.Compare(a, b)) })
	for _, class := range classes[:min(len(classes), height/4)] {
		name := cmp.Or(store.ReasonLabel(string(class)), "the model")
		lines = append(lines, card.Share(name, draw.Watch, s.Why[class], s.Why[classes[0]], s.Would, min(width, 60)))
	}
	rows := v.rows()
	lines = append(lines, draw.Rule("", width))
	if len(rows) == 0 {
		return append(lines, draw.Faint.Wrap("A call that the model refuses during the window shows here.", width)...)
	}
	return append(lines, v.drawList(&v.list, rows, func(lister card.Lister, r *store.Record, width int) string {
		look := card.LookOf(r)
		look.Label = card.Deciding(r)
		return lister.Row(r, look, width)
	}, nil, width, height-len(lines))...)
}

func progress(share float64, width int) []string {
	return []string{
		draw.Faint.On("Reading the log ") + draw.Progress(share, min(30, width-22)) +
			draw.Faint.On(fmt.Sprintf(" %.0f%%", 100*share)),
	}
}
