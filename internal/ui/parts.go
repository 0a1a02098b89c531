package ui

import (
	"cmp"
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
	"jevpermit/internal/ui/feed"
)

// A view gets two things from the dashboard: these facts, and an interface of its own made of the parts below.

// facts is what the dashboard knows. Only the root model changes it.
type facts struct {
	Options
	ctx     context.Context
	now     func() time.Time
	clock   draw.Clock
	report  feed.Report
	journal feed.Journal
	sum     *feed.Sum // of the whole log
	setup   setup
	session string // that the views and levers are narrowed to
}

// A speaker tells the user how a key went.
type speaker interface {
	say(ink draw.Ink, message string) tea.Cmd
	cannot(why string) tea.Cmd
}

// A console also lays pages and fields over the view, and runs work off the screen's goroutine.
type console interface {
	speaker
	show(*page) tea.Cmd
	isShowing(*page) bool
	ask(*field) tea.Cmd
	attempt(work func() (string, error), then func() tea.Cmd) tea.Cmd
}

// A caller reaches the engine.
type caller interface {
	call(method string, params, result any) error
	pull(lever string, params any) tea.Cmd
}

// A rowDrawer draws one row of a list of calls.
type rowDrawer func(lister card.Lister, r *store.Record, width int) string

// A callLister draws lists of calls, and has the keys that act on one.
type callLister interface {
	drawList(l *list, rows []*store.Record, row rowDrawer, aside []string, width, height int) []string
	plainRow(lister card.Lister, r *store.Record, width int) string
	recordKeys(r *store.Record, inList bool) []binding
}

func (f *facts) sessionByID(id string) (protocol.Session, bool) {
	i := slices.IndexFunc(f.report.Sessions, func(s protocol.Session) bool { return s.ID == id })
	if i < 0 {
		return protocol.Session{}, false
	}
	return f.report.Sessions[i], true
}

// nameOf names a record's session, also after that has ended.
func (f *facts) nameOf(r *store.Record) string {
	session, _ := f.sessionByID(r.Session)
	return cmp.Or(card.SessionName(session), card.Short(f.journal.Labels[r.Session]), card.Project(r.Cwd))
}

// focus is the session that the user has chosen, or else the one that made the latest call.
// It may have ended, and then has only its folder.
func (f *facts) focus() protocol.Session {
	if chosen, found := f.sessionByID(f.session); found {
		return chosen
	}
	for _, r := range slices.Backward(f.journal.All) {
		if latest, found := f.sessionByID(r.Session); found {
			return latest
		}
		if r.Kind == store.Decision && r.Cwd != "" && len(f.report.Sessions) == 0 {
			return protocol.Session{Cwd: r.Cwd}
		}
	}
	if len(f.report.Sessions) > 0 {
		return f.report.Sessions[0]
	}
	return protocol.Session{Cwd: f.Cwd}
}
