package ui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
	"jevpermit/internal/ui/feed"
)

// A span is the part of the log that the Stats view sums up.
type span int

const (
	spanAll span = iota
	spanToday
	spanSession
)

var spanNames = []string{"all", "today", "session"}

type statsHost interface {
	addUp(*feed.Sum, <-chan feed.Chunk) tea.Cmd
	whatIfKey() binding
}

type statsView struct {
	*facts
	statsHost
	span   span
	part   *feed.Sum // of a span other than all
	of     string    // the project of the session
	stop   context.CancelFunc
	scroll scroller
}

func (*statsView) name() string { return "Stats" }

// enter sums the span up again, since the day or the session may have changed.
func (v *statsView) enter() tea.Cmd {
	if v.stop != nil {
		v.stop()
	}
	v.part = nil
	if v.span == spanAll {
		return nil
	}
	now := v.now()
	keep := func(r *store.Record) bool { return draw.SameDay(r.Time, now) || r.Time.After(now) }
	if v.span == spanSession {
		session := v.session
		for _, r := range slices.Backward(v.journal.All) {
			session = cmp.Or(session, r.Session)
			if r.Session == session && session != "" {
				v.of = card.Project(r.Cwd)
				break
			}
		}
		keep = func(r *store.Record) bool { return r.Session == session }
	}
	ctx, stop := context.WithCancel(v.ctx)
	v.part, v.stop = feed.NewSum(), stop
	return v.addUp(v.part, feed.Stream(ctx, v.Paths.Log(), keep))
}

func (v *statsView) keys() []binding {
	return append([]binding{
		bind("r", "range", "sum up the whole log, today, or the latest session", func() tea.Cmd {
			v.span = (v.span + 1) % span(len(spanNames))
			return v.enter()
		}),
		v.whatIfKey(),
	}, v.scroll.keys()...)
}

func (v *statsView) draw(width, height int) []string {
	sum := cmp.Or(v.part, v.sum)
	var spans []string
	for i, name := range spanNames {
		if span(i) == spanSession && v.span == spanSession {
			name = strings.TrimSpace(name + " " + v.of)
		}
		if span(i) == v.span {
			spans = append(spans, draw.Accent.Bold("‹"+name+"›"))
		} else {
			spans = append(spans, draw.Faint.On(name))
		}
	}
	head := []string{strings.Join(spans, " ")}
	if sum.Progress < 1 {
		head = progress(sum.Progress, width)
	}
	lines := draw.Faint.Wrap(
		"No call was decided in this range. Once one is, its layer, readings, latency and cost are drawn here.", width)
	if sum.Stats.Decisions > 0 {
		lines = card.Stats(sum.Stats, v.clock.Now, width)
	} else if sum.Progress < 1 {
		lines = nil
	}
	if sum.Skipped > 0 {
		lines = append(lines, "", draw.Warn.On("Skipped "+text.Count(sum.Skipped, "bad line")+" of the log."))
	}
	return append(head, v.scroll.window(lines, height-1)...)
}
