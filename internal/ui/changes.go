package ui

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
)

// diffBesideWidth is the width from which the diff stands beside the list of changes, and not below it.
const diffBesideWidth = 100

type changesHost interface {
	console
	caller
}

// The changesView lists what each call did to one project's files, and shows the chosen change as a diff.
type changesView struct {
	*facts
	changesHost
	folder  string // in the project
	listed  protocol.Changes
	problem string // why there is no list
	// loading says that a fetch is under way, and outdated that another must follow it.
	loading, outdated bool

	selected    string // a change's id; empty while it follows the newest
	top, height int
	seenLoss    string // the id of the last loss that the view was opened on
	diffOf      string
	diff        []string
	scroll      scroller
}

func (*changesView) name() string { return "Changes" }

func (v *changesView) enter() tea.Cmd {
	if lost := v.unseenLoss(); lost != nil {
		v.seenLoss = lost.ID
		session, _ := v.sessionByID(lost.Session)
		return v.open(cmp.Or(session.Project, lost.Cwd), lost.ID)
	}
	focus := v.focus()
	return v.open(cmp.Or(focus.Project, focus.Cwd), "")
}

func (v *changesView) open(folder, selected string) tea.Cmd {
	if folder != v.folder {
		v.folder, v.listed = folder, protocol.Changes{}
	}
	v.selected = selected
	return v.fetch()
}

// unseenLoss returns the latest call of a running session that lost work, unless the user has dealt with it.
func (v *changesView) unseenLoss() *store.Record {
	lost := v.journal.LastLoss
	if lost == nil || lost.Undone || lost.ID == v.seenLoss || v.session != "" && lost.Session != v.session {
		return nil
	}
	if _, running := v.sessionByID(lost.Session); !running {
		return nil
	}
	return lost
}

// projects lists those of the running sessions, and the one in view.
func (v *changesView) projects() []string {
	all := []string{v.folder}
	for _, s := range v.report.Sessions {
		all = append(all, cmp.Or(s.Project, s.Cwd))
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (v *changesView) fetch() tea.Cmd {
	if v.loading {
		v.outdated = true
		return nil
	}
	v.loading, v.outdated = true, false
	folder := v.folder
	return func() tea.Msg {
		var listed protocol.Changes
		err := v.call(protocol.GetChanges, protocol.Folder{Cwd: folder}, &listed)
		return result(func() tea.Cmd {
			v.loading = false
			if folder == v.folder {
				v.listed, v.problem = listed, ""
				if err != nil {
					v.problem = err.Error()
				}
			}
			if v.outdated {
				return tea.Batch(v.fetchDiff(), v.fetch())
			}
			return v.fetchDiff()
		})
	}
}

// index is that of the chosen change, and -1 if there is none.
func (v *changesView) index() int {
	if i := slices.IndexFunc(v.listed.Changes, func(c protocol.Change) bool { return c.ID == v.selected }); i >= 0 {
		return i
	}
	return len(v.listed.Changes) - 1
}

func (v *changesView) request(change protocol.Change) protocol.UndoRequest {
	return protocol.UndoRequest{ID: change.ID, Cwd: v.folder}
}

func (v *changesView) fetchDiff() tea.Cmd {
	if v.index() < 0 || v.listed.Changes[v.index()].ID == v.diffOf {
		return nil
	}
	request := v.request(v.listed.Changes[v.index()])
	v.diffOf, v.diff, v.scroll = request.ID, nil, scroller{}
	return func() tea.Msg {
		var diff protocol.Diff
		err := v.call(protocol.GetDiff, request, &diff)
		lines := card.Diff(diff.Text)
		if err != nil {
			lines = []string{"", draw.Bad.On(card.Short(err.Error()))}
		}
		return result(func() tea.Cmd {
			if v.diffOf == request.ID {
				v.diff = lines
			}
			return nil
		})
	}
}

func (v *changesView) move(by int) tea.Cmd {
	to := max(0, v.index()+by)
	v.selected = ""
	if to < len(v.listed.Changes) {
		v.selected = v.listed.Changes[to].ID
	}
	return v.fetchDiff()
}

func (v *changesView) keys() []binding {
	projects := v.projects()
	next := bind("n", text.When(len(projects) > 1, "next project"), "show the next project's changes", func() tea.Cmd {
		return v.open(projects[(slices.Index(projects, v.folder)+1)%len(projects)], "")
	})
	if v.index() < 0 {
		return []binding{next}
	}
	change := v.listed.Changes[v.index()]
	undo := bind("u", "undo", "preview an undo of this change, or of all since it", func() tea.Cmd {
		return offerUndo(v, v.request(change), card.ChangeTitle(change))
	})
	return append([]binding{
		undo,
		bind("enter", "diff", "show the diff on the whole screen", func() tea.Cmd {
			v.selected = change.ID
			return v.show(&page{
				body: func(width int) []string { return v.detail(change, len(change.Files), width) },
				keys: func() []binding { return []binding{undo} },
			})
		}),
		next,
		{[]string{"J", "K"}, "", "scroll the diff; K scrolls it back", func(key string) tea.Cmd {
			v.scroll.top += map[string]int{"J": 1, "K": -1}[key] * max(1, v.scroll.height/2)
			return nil
		}},
	}, moves(&v.height, v.move, "follow the newest change")...)
}

func (v *changesView) detail(change protocol.Change, files, width int) []string {
	lines := []string{draw.Spread(draw.Strong.On(card.ChangeTitle(change)), draw.Faint.On(card.Short(change.ID)), width)}
	if change.Lost && change.UndoneBy == "" {
		lines = append(
			lines,
			draw.Bad.Wrap("It took uncommitted work that the agent had not written. u brings that back.", width)...)
	}
	return slices.Concat(lines, card.Files(change.Files, change.Git, files, width), v.diff)
}

func (v *changesView) position() string {
	return draw.Join(draw.Dot(), 60, draw.Faint.On(card.Project(v.listed.Project)), v.scroll.position())
}

func (v *changesView) draw(width, height int) []string {
	at, changes := v.index(), v.listed.Changes
	switch {
	case v.problem != "":
		return draw.Bad.Wrap(card.Short(v.problem), width)
	case at < 0 && v.loading:
		return []string{draw.Faint.On("Reading the changes…")}
	case at < 0:
		return paragraphs(draw.Faint, width, "Nothing has changed in "+card.Project(v.folder)+" yet.",
			"The project is saved before each call that may change it. Every change shows here, and u takes it back.")
	}
	listWidth := width
	v.height = min(len(changes), max(1, height/3))
	if width >= diffBesideWidth {
		listWidth, v.height = width*9/20, height
	}
	v.top = keepInSight(v.top, at, v.height, len(changes))
	var rows []string
	for i := v.top; i < min(len(changes), v.top+v.height); i++ {
		row := card.ChangeRow(changes[i], &v.clock, listWidth)
		if i == at {
			row = draw.Highlight(row, listWidth)
		}
		rows = append(rows, row)
	}
	const filesInBrief = 8
	if width < diffBesideWidth {
		detail := v.scroll.window(v.detail(changes[at], filesInBrief, width), height-len(rows)-1)
		return slices.Concat(rows, []string{draw.Rule("", width)}, detail)
	}
	detail := v.scroll.window(v.detail(changes[at], filesInBrief, width-listWidth-3), height)
	return draw.Beside(draw.Box(rows, height), listWidth, draw.Faint.On(" │ "), detail)
}
