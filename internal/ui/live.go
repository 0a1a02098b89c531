package ui

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/store"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
	"jevpermit/internal/ui/feed"
)

type liveHost interface {
	speaker
	callLister
	ask(*field) tea.Cmd
	welcome(width, height int) []string
}

// The liveView is the sessions, and the stream of their decisions.
type liveView struct {
	*facts
	liveHost
	list   list
	rows   feed.Rows
	query  string
	filter feed.Filter
	fresh  int  // rows that have come since it stopped following
	gap    bool // newer rows were dropped to keep the selected one
	oldest bool // the log has nothing before rows
	search context.CancelFunc
}

func (*liveView) name() string   { return "Live" }
func (*liveView) enter() tea.Cmd { return nil }

func (v *liveView) follow() {
	if v.search != nil {
		v.search()
	}
	v.rows, v.list.selected = v.journal.Filtered(v.filter.Within(v.session)), nil
	v.fresh, v.gap, v.oldest, v.search = 0, false, false, nil
}

// refilter takes in the calls that pass the filter only now that it is known how they ended.
func (v *liveView) refilter() {
	if v.query == "" || v.gap {
		return
	}
	known := map[*store.Record]bool{}
	for _, r := range v.rows.All {
		known[r] = true
	}
	matching := v.journal.Filtered(v.filter.Within(v.session)).All
	v.add(slices.DeleteFunc(matching, func(r *store.Record) bool { return known[r] }))
}

func (v *liveView) add(records []*store.Record) {
	filter := v.filter.Within(v.session)
	for _, r := range records {
		if !filter.Keeps(r) {
			continue
		}
		if v.list.selected != nil {
			v.fresh++
		}
		if !v.gap {
			v.rows.Append(r)
		}
	}
	if v.list.selected != nil && v.rows.DropNewest(v.list.selected) > 0 {
		v.gap = true
	}
	if v.rows.Full() {
		v.rows.DropOldest()
		v.oldest = false
	}
}

func (v *liveView) move(by int) tea.Cmd {
	at := v.list.index(v.rows.All)
	if at+by >= len(v.rows.All) {
		if v.list.selected != nil {
			v.follow()
		}
		return nil
	}
	v.list.move(v.rows.All, by)
	if at+by < v.list.height {
		return v.fetchOlder()
	}
	return nil
}

// fetchOlder looks further back in the log than the rows reach.
func (v *liveView) fetchOlder() tea.Cmd {
	known := v.rows.All
	filter := v.filter.Within(v.session)
	if v.oldest || v.search != nil || len(v.journal.All) == 0 {
		return nil
	}
	until := v.journal.All[0].Time
	if len(known) > 0 && known[0].Time.Before(until) {
		until = known[0].Time
	}
	atThatTime := len(slices.DeleteFunc(slices.Clone(known), func(r *store.Record) bool { return !r.Time.Equal(until) }))
	ctx, cancel := context.WithCancel(v.ctx)
	v.search = cancel
	return func() tea.Msg {
		older, more, err := feed.Older(ctx, v.Paths.Log(), filter, until, atThatTime)
		return result(func() tea.Cmd {
			if ctx.Err() != nil {
				return nil
			}
			cancel()
			v.rows.Prepend(older)
			v.search, v.oldest, v.list.top = nil, !more, v.list.top+len(older.All)
			v.add(nil)
			if err != nil {
				return v.say(draw.Bad, "cannot read the log: "+err.Error())
			}
			return nil
		})
	}
}

func (v *liveView) setFilter(query string) tea.Cmd {
	filter, err := feed.ParseFilter(query)
	if err != nil {
		return v.cannot(err.Error())
	}
	v.query, v.filter = query, filter
	v.follow()
	if query == "" {
		return nil
	}
	return v.fetchOlder()
}

func (v *liveView) keys() []binding {
	unfilter := func() tea.Cmd { return v.setFilter("") }
	filter := func() tea.Cmd {
		return v.ask(&field{
			prompt: "/", about: "words, is:refused, is:hazard, is:lost, is:contained, layer:, session:", initial: v.query,
			changed: v.setFilter, left: unfilter, entered: v.setFilter,
		})
	}
	const help = "filter by words, layer:, tool:, session:, " +
		"and is: refused, allowed, shadow, judged, hazard, lost or contained"
	keys := append(v.recordKeys(v.list.chosen(v.rows.All), true),
		bind("/", "filter", help, filter), bind("esc", "", "drop the filter, and follow again", unfilter))
	if len(v.journal.All) == 0 {
		keys[len(keys)-2].hint = ""
	}
	return append(keys, moves(&v.list.height, v.move, "follow the newest call")...)
}

func (v *liveView) position() string {
	var parts []string
	if v.query != "" {
		parts = append(parts, draw.Accent.On("/"+card.Short(v.query)))
	}
	if v.fresh > 0 {
		parts = append(parts, draw.Accent.Bold("↓ "+draw.Number(v.fresh)+" new"))
	}
	if v.list.selected != nil {
		parts = append(parts, draw.Faint.On("G follows"))
	}
	return strings.Join(parts, draw.Dot())
}

func (v *liveView) draw(width, height int) []string {
	if width >= besideWidth && len(v.rows.All) > 0 {
		_, besideList := columns(width)
		return v.drawList(&v.list, v.rows.All, v.plainRow, v.sessionPanel(besideList, height/2, true), width, height)
	}
	if v.welcoming() {
		return v.welcome(width, height)
	}
	sessions := v.sessionPanel(width, (height-6)/2, false)
	return append(sessions, v.drawCalls(width, height-len(sessions))...)
}

func (v *liveView) drawCalls(width, height int) []string {
	switch {
	case len(v.rows.All) > 0:
		return v.drawList(&v.list, v.rows.All, v.plainRow, nil, width, height)
	case v.search != nil:
		return draw.Faint.Wrap("Searching the log…", width)
	case feed.UnknownTerm(v.query) != "":
		return draw.Warn.Wrap(card.Short(feed.UnknownTerm(v.query))+" is no filter, and no call has that text. "+
			"The filters are is:, layer:, tool: and session:.", width)
	case v.query != "":
		return draw.Faint.Wrap("No call matches. Esc drops the filter.", width)
	}
	return paragraphs(draw.Faint, width, "Each tool call shows here as it is decided. Ask your agent to do something.",
		"`jevpermit-tui pi` opens pi beside this pane, and d plays a demo.")
}
