package ui

import (
	"os"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
	"jevpermit/internal/ui/feed"
	"jevpermit/internal/verdict"
)

// deafTime is how long keys are ignored after a prompt has appeared or gone by itself.
const deafTime = 500 * time.Millisecond

// The refusedView is the picker: blocked calls, held ones, and the agent's requests.
type refusedView struct {
	*facts
	callLister
	list list
}

func (*refusedView) name() string { return "Refused" }

func (v *refusedView) enter() tea.Cmd {
	v.list.selected = nil
	v.list.move(v.rows(), 0)
	return nil
}

// rows joins the log's blocks with the engine's entries, since a held call is not logged until it is answered.
func (v *refusedView) rows() []*store.Record {
	filter := feed.Filter{}.Within(v.session)
	rows := v.journal.Blocked.Filtered(filter).All
	logged := make(map[string]bool, len(rows))
	for _, r := range rows {
		logged[r.ID] = true
	}
	count := len(rows)
	for _, refusal := range v.report.Refusals {
		if r := recordOf(refusal); !logged[refusal.ID] && filter.Keeps(r) {
			rows = append(rows, r)
		}
	}
	for _, s := range v.report.Sessions {
		for _, request := range requestsOf(s) {
			if r := recordOfRequest(s, request); filter.Keeps(r) {
				rows = append(rows, r)
			}
		}
	}
	if len(rows) > count {
		slices.SortStableFunc(rows, func(a, b *store.Record) int { return a.Time.Compare(b.Time) })
	}
	return rows
}

func recordOf(r protocol.Refusal) *store.Record {
	return &store.Record{
		Kind: store.Decision, ID: r.ID, Time: r.At, Session: r.Session, Cwd: r.Cwd, Tool: r.Tool, Summary: r.Summary,
		Status: verdict.Blocked, Layer: verdict.Layer(r.Layer), Class: verdict.Class(r.Class), Reason: r.Reason,
		Flagged: r.Flagged,
	}
}

// requestsOf leaves out a subagent's, which are its parent's too.
func requestsOf(s protocol.Session) []protocol.Request {
	if s.Guard == nil || s.Parent != "" {
		return nil
	}
	return s.Guard.Requests
}

func recordOfRequest(s protocol.Session, r protocol.Request) *store.Record {
	return &store.Record{
		Kind: store.Lever, Action: protocol.GuardRequest, ID: s.ID + " " + r.Rule, Time: r.At, Session: s.ID, Cwd: s.Cwd,
		Rule: r.Rule, Reason: r.Reason,
	}
}

// request returns the agent's request that a record stands for, while it is open.
func (f *facts) request(r *store.Record) (protocol.Request, bool) {
	for _, s := range f.report.Sessions {
		for _, request := range requestsOf(s) {
			if r.Action == protocol.GuardRequest && r.Session == s.ID && r.Rule == request.Rule {
				return request, true
			}
		}
	}
	return protocol.Request{}, false
}

// waiting counts what the user has not dealt with.
func (v *refusedView) waiting() (count int) {
	for _, r := range v.report.Refusals {
		if r.State == protocol.StateRefused && (v.session == "" || r.Session == v.session) {
			count++
		}
	}
	return count + len(v.questions())
}

// questions lists the held calls and the requests, which an agent is waiting on.
func (f *facts) questions() (open []*store.Record) {
	for _, r := range f.report.Refusals {
		if r.State == protocol.StateHeld {
			open = append(open, recordOf(r))
		}
	}
	for _, s := range f.report.Sessions {
		for _, request := range requestsOf(s) {
			open = append(open, recordOfRequest(s, request))
		}
	}
	return open
}

// takeReport rings for each new question, and asks it unless the user is busy with something else.
func (d *dashboard) takeReport(report feed.Report) tea.Cmd {
	before := d.questions()
	d.report = report
	if report.Err == nil {
		// The engine in this process ends only when the user turns contained mode on, which has its own message.
		if d.enginePID != 0 && d.enginePID != report.PID && d.enginePID != os.Getpid() {
			d.cannot("The engine has ended, and with it any pause, shadow window or grant. Open refusals are kept.")
		}
		d.enginePID = report.PID
	}
	if d.session != "" && !slices.ContainsFunc(report.Sessions, func(s protocol.Session) bool { return s.ID == d.session }) {
		d.session = ""
		d.live.follow()
		d.deafUntil = d.now().Add(deafTime)
		d.cannot("That session has ended, so the levers act on all sessions again.")
	}
	settled := d.page != nil && d.page.stale != nil && d.page.stale()
	if settled {
		d.show(nil)
		d.deafUntil = d.now().Add(deafTime)
		d.cannot("That was settled elsewhere, or ran out of time.")
	}
	isNew := func(question *store.Record) bool {
		return !slices.ContainsFunc(before, func(old *store.Record) bool { return old.ID == question.ID })
	}
	if len(d.questions()) == 0 && report.Err == nil {
		clear(d.offered)
	}
	if slices.ContainsFunc(d.questions(), isNew) {
		return tea.Batch(tea.Raw("\a"), d.openNextQuestion())
	}
	if settled {
		return d.openNextQuestion()
	}
	return nil
}

// openNextQuestion shows the oldest question that the user has not seen, unless they are busy with something else.
func (d *dashboard) openNextQuestion() tea.Cmd {
	questions := d.questions()
	next := slices.IndexFunc(questions, func(question *store.Record) bool { return !d.offered[question.ID] })
	if next < 0 || d.page != nil || d.field != nil {
		return nil
	}
	d.current = slices.Index(d.views, view(&d.refused))
	d.refused.list.selected = questions[next]
	d.deafUntil = d.now().Add(deafTime)
	return d.offerGrant(questions[next], false)
}

func (v *refusedView) keys() []binding {
	rows := v.rows()
	return append(v.recordKeys(v.list.chosen(rows), true), moves(&v.list.height, func(by int) tea.Cmd {
		v.list.move(rows, by)
		return nil
	}, "go to the newest")...)
}

func (v *refusedView) draw(width, height int) []string {
	rows := v.rows()
	if len(rows) == 0 {
		return paragraphs(
			draw.Faint,
			width,
			"Nothing has been refused. A refused call shows here, and a lets the agent retry it.",
			"With hold on (h), the agent waits here for your answer.",
		)
	}
	v.list.move(rows, 0)
	return v.drawList(&v.list, rows, func(lister card.Lister, r *store.Record, width int) string {
		// A refusal that can no longer be answered is drawn faint.
		if _, live := v.refusal(r); !live && r.Kind == store.Decision {
			return draw.Dim(v.plainRow(lister, r, width))
		}
		return v.plainRow(lister, r, width)
	}, nil, width, height)
}
