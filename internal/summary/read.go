package summary

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

// A decision bears the time at which its call arrived, and is written once it is decided, so the log is only
// nearly in order. Reading stops after this many records in a row from before the period.
const olderRecordsToStop = 64

// order lists the kinds as a session shows them.
var order = []Kind{Held, Stuck, Open, Lost, Protected, Hazard, Refused, Denied, Masked}

// Read sums up the log at path. It reads from the end, and no further back than the period.
func Read(ctx context.Context, path string, query Query) (Summary, error) {
	b := &builder{query: query, sessions: map[string]*tally{}, listed: map[string]bool{}, undone: map[string]bool{}}
	if query.Status != nil {
		b.addStatus(query.Status)
	}
	older := 0
	err := store.Backward(ctx, path, func(r store.Record) bool {
		if r.Time.Before(query.Since) {
			older++
		} else {
			older = 0
			b.addRecord(&r)
		}
		return older < olderRecordsToStop
	})
	if err != nil {
		return Summary{}, fmt.Errorf("cannot read the log: %w", err)
	}
	return b.finish(), nil
}

// A builder takes the engine's status, and then records from the newest to the oldest.
type builder struct {
	query    Query
	sessions map[string]*tally
	listed   map[string]bool // ids of decisions that already have an item
	undone   map[string]bool // by a call's id, whether its change stands undone
}

// A tally is a Session that is being added up.
type tally struct {
	Session
	itemIndex map[Item]int // by kind, call and detail
	files     map[string]bool
	unnamed   int // changed files that the log only counts
}

// tallyOf returns nil for a session that the query leaves out.
func (b *builder) tallyOf(id string) *tally {
	if !strings.HasSuffix(id, b.query.Session) {
		return nil
	}
	if b.sessions[id] == nil {
		b.sessions[id] = &tally{
			Session:   Session{ID: id, Items: []Item{}, Files: []string{}},
			itemIndex: map[Item]int{}, files: map[string]bool{},
		}
	}
	return b.sessions[id]
}

func (t *tally) add(kind Kind, id string, at time.Time, call, detail string) {
	item := Item{Kind: kind, Call: call, Detail: detail}
	if kind == Open || kind == Refused {
		item.Detail = "" // the reason quotes readings, which differ between tries of one call
	}
	if i, seen := t.itemIndex[item]; seen {
		t.Items[i].Count++
		return
	}
	t.itemIndex[item] = len(t.Items)
	item.ID, item.At, item.Count, item.Detail = id, at, 1, detail
	t.Items = append(t.Items, item)
}

// addStatus lists what waits for the user now, however long ago it began.
func (b *builder) addStatus(status *protocol.Status) {
	for _, s := range status.Sessions {
		t := b.tallyOf(s.ID)
		if t == nil {
			continue
		}
		t.Label = s.Label
		t.Agent = s.Agent
		t.Cwd = s.Cwd
		t.Task = s.Task
		t.Activity = s.Activity
		if s.Activity == protocol.ActivityStuck {
			t.add(Stuck, "", s.Since, s.Doing, "")
		}
	}
	for _, r := range slices.Backward(status.Refusals) {
		if !r.Open() {
			continue
		}
		t := b.tallyOf(r.Session)
		if t == nil {
			continue
		}
		kind := Open
		if r.State == protocol.StateHeld {
			kind = Held
		}
		t.Cwd = cmp.Or(t.Cwd, r.Cwd)
		t.add(kind, r.ID, r.At, callOf(r.Tool, r.Summary), r.Reason)
		b.listed[r.ID] = true
	}
}

func (b *builder) addRecord(r *store.Record) {
	for id, undone := range r.CallsUndone {
		if _, settledLater := b.undone[id]; !settledLater {
			b.undone[id] = undone
		}
	}
	if r.Kind != store.Decision && r.Kind != store.Result && r.Kind != store.Turn {
		return
	}
	t := b.tallyOf(r.Session)
	if t == nil {
		return
	}
	t.Label, t.Task = cmp.Or(t.Label, r.Label), cmp.Or(t.Task, r.Task)
	t.Agent, t.Cwd = cmp.Or(t.Agent, r.Agent), cmp.Or(t.Cwd, r.Cwd)
	if r.Time.After(t.Last) {
		t.Last = r.Time
	}
	switch r.Kind {
	case store.Decision:
		b.addDecision(t, r)
	case store.Result:
		b.addResult(t, r)
	}
}

func (b *builder) addDecision(t *tally, r *store.Record) {
	t.Calls++
	if b.listed[r.ID] {
		return
	}
	switch {
	case r.Status != verdict.Allowed:
		t.add(Refused, r.ID, r.Time, callOf(r.Tool, r.Summary), r.Reason)
	case r.Layer == verdict.Shadow:
		t.add(Hazard, r.ID, r.Time, callOf(r.Tool, r.Summary), "would have been refused")
	case len(r.Hazards) > 0:
		t.add(Hazard, r.ID, r.Time, callOf(r.Tool, r.Summary), strings.Join(r.Hazards, ", "))
	}
}

func (b *builder) addResult(t *tally, r *store.Record) {
	add := func(kind Kind, detail string) { t.add(kind, r.ID, r.Time, callOf(r.Tool, r.Summary), detail) }
	switch {
	case len(r.Lost) > 0 && b.undone[r.ID]:
		add(Lost, "undone: "+strings.Join(r.Lost, ", "))
	case len(r.Lost) > 0:
		add(Lost, strings.Join(r.Lost, ", "))
	case r.Protected:
		add(Protected, strings.Join(r.Files, ", "))
	}
	if r.ID != "" && (len(r.Lost) > 0 || r.Protected) {
		b.listed[r.ID] = true
	}
	if len(r.Denials) > 0 {
		var targets []string
		for _, denial := range r.Denials {
			targets = append(targets, denial.Target)
		}
		add(Denied, strings.Join(targets, ", "))
	}
	if r.Masks > 0 {
		add(Masked, text.Count(r.Masks, "secret"))
	}
	t.Masks += r.Masks
	t.Commits += r.Commits
	t.unnamed += max(0, r.Changed-len(r.Files))
	for _, file := range r.Files {
		if !t.files[file] {
			t.files[file] = true
			t.Files = append(t.Files, file)
		}
	}
}

// callOf names a call: a command speaks for itself, and a path needs its tool.
func callOf(tool, summary string) string {
	if tool == "bash" || tool == summary {
		return summary
	}
	return strings.TrimSpace(tool + " " + summary)
}

func (b *builder) finish() Summary {
	sessions := []Session{}
	for _, t := range b.sessions {
		t.Changed = len(t.Files) + t.unnamed
		if t.Label == "" {
			t.Label = filepath.Base(cmp.Or(t.Cwd, t.ID, "unnamed"))
		}
		slices.SortStableFunc(t.Items, func(a, b Item) int { return rank(a.Kind) - rank(b.Kind) })
		sessions = append(sessions, t.Session)
	}
	slices.SortFunc(sessions, func(a, b Session) int {
		return cmp.Or(a.urgency()-b.urgency(), b.Last.Compare(a.Last), cmp.Compare(a.ID, b.ID))
	})
	return Summary{Since: b.query.Since, Sessions: sessions}
}

func rank(kind Kind) int { return slices.Index(order, kind) }

// urgency is the rank of the session's first item. Lower is more urgent.
func (s Session) urgency() int {
	if len(s.Items) == 0 {
		return len(order)
	}
	return rank(s.Items[0].Kind)
}
