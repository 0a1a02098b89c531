package undo

import (
	"bytes"
	"context"
	"crypto/rand"
	"maps"
	"path"
	"slices"
	"strings"
)

// A Call is something that is about to change the project.
type Call struct {
	ID      string `json:"-"`
	Session string `json:"session,omitempty"`
	Tool    string `json:"tool,omitempty"`
	Summary string `json:"summary,omitempty"`
	// CannotUndo lists what it does that no undo takes back, such as a push.
	CannotUndo []string `json:"cannotUndo,omitempty"`
	// LosesNothing says that it only replaces text that it quotes.
	LosesNothing bool `json:"losesNothing,omitempty"`
	// Names are the absolute paths that it is known to change. They tell its changes from those of a call beside it.
	Names []string `json:"-"`
	// OnlyNames says that it changes nothing else. Those of its Names that lie outside the project are then saved too.
	OnlyNames bool `json:"-"`
	// HasJobs says that a background job may have made the changes since the last call.
	HasJobs bool `json:"-"`
}

// Save notes what has changed since the store last looked.
func (s *Store) Save() error {
	return s.use(func() error {
		if err := s.syncLocked(); err != nil {
			return err
		}
		return s.trimLocked()
	})
}

// Unread lists the paths that the latest save could not read, and so left out.
func (s *Store) Unread() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.unread))
}

// Begin saves the project, and counts what changes from now on as the call's. If ctx has ended by the time that the
// project is saved, the call may have started, so it is not counted and ctx's error is returned.
func (s *Store) Begin(ctx context.Context, call Call) error {
	late := false
	err := s.use(func() error {
		s.hasJobs = s.hasJobs || call.HasJobs
		if err := s.syncLocked(); err != nil {
			return err
		}
		s.hasJobs, late = call.HasJobs, ctx.Err() != nil
		if late {
			return nil
		}
		r := &record{Change: Change{ID: call.ID, By: ByCall, Call: call}}
		for _, name := range call.Names {
			r.names = append(r.names, s.keyOf(name))
		}
		return s.openLocked(r)
	})
	if err == nil && late {
		return ctx.Err()
	}
	return err
}

func (s *Store) openLocked(r *record) error {
	r.outside = map[string]entry{}
	for _, key := range r.names {
		if _, inRoot := s.rootOf(key); inRoot || !r.OnlyNames {
			continue
		}
		saved, err := s.newScan().outsideFile(key)
		if err != nil {
			return err
		}
		saved.users = saved.hash
		r.outside[key] = saved
	}
	slices.Sort(r.names)
	r.step = s.step
	if err := s.insert(r); err != nil {
		return err
	}
	s.open = append(s.open, r)
	// Until the call ends, only this row shows that the outside files' content is in use, and what it was.
	for key, saved := range r.outside {
		if err := s.addDelta(r, delta{step: s.step + 1, key: key, before: saved, after: saved}); err != nil {
			return err
		}
	}
	return nil
}

// End notes what a call changed. For an id that is not open it returns the zero Change.
func (s *Store) End(id string) (change Change, err error) {
	isIt := func(r *record) bool { return r.ID == id }
	err = s.use(func() error {
		i := slices.IndexFunc(s.open, isIt)
		if i < 0 {
			return nil
		}
		r := s.open[i]
		if err := s.syncLocked(); err != nil {
			return err
		}
		if err := s.closeLocked(r); err != nil {
			return err
		}
		change = r.Change
		return s.trimLocked()
	})
	if err != nil {
		// The next load finds the call still open in the database, and ends it.
		s.mu.Lock()
		defer s.mu.Unlock()
		s.open = slices.DeleteFunc(s.open, isIt)
	}
	return change, err
}

// Restart saves again for a session's open calls, which are known not to have started yet.
func (s *Store) Restart(session string) error {
	return s.use(func() error {
		all := s.open
		waiting := func(r *record) bool { return r.Session == session }
		if !slices.ContainsFunc(all, waiting) {
			return nil
		}
		s.open = slices.DeleteFunc(slices.Clone(all), waiting)
		err := s.syncLocked()
		s.open = all
		for _, r := range all {
			if err == nil && waiting(r) && len(r.outside) == 0 {
				r.step = s.step
				err = s.update(r)
			}
		}
		return err
	})
}

// syncLocked scans the project, and gives each delta to the calls that may have made it, or else to the user.
func (s *Store) syncLocked() error {
	s.usedBefore = 0
	if len(s.roots) > 0 {
		s.usedBefore = Size(s.folder)
	}
	sc := s.newScan()
	if err := sc.run(); err != nil {
		return err
	}
	s.unread = sc.unread
	deltas, err := s.withRefs(sc.deltas)
	if err != nil {
		return err
	}
	if len(deltas) > 0 {
		s.step++
		if err := s.attribute(deltas); err != nil {
			return err
		}
		if err := s.db.setCounter("step", s.step); err != nil {
			return err
		}
	}
	return sc.writeRows()
}

func (s *Store) attribute(deltas []delta) error {
	between := &record{Change: Change{ID: newID(), By: ByUser}, step: s.step - 1}
	if s.hasJobs {
		between.By = ByJob
	}
	moved := map[hash]hash{} // of each content that has left its place, the user's part
	for _, d := range deltas {
		if d.before.kind != absent && !d.before.sameContent(d.after) {
			moved[d.before.hash] = d.before.users
		}
	}
	for _, d := range deltas {
		s.objectsOrphaned = s.objectsOrphaned || d.before.kind == gitObject
		owners := s.ownersOf(d.key)
		if len(owners) == 0 {
			owners = []*record{between}
		}
		if between.seq == 0 && owners[0] == between {
			if err := s.insert(between); err != nil {
				return err
			}
		}
		d.step, d.after.users = s.step, s.usersPart(d, owners[0], moved)
		if n := s.find(d.key); n != nil && d.after.kind != gitRef {
			n.users = d.after.users
		}
		for _, owner := range owners {
			if err := s.addDelta(owner, d); err != nil {
				return err
			}
		}
	}
	if between.seq == 0 {
		return nil
	}
	return s.closeLocked(between)
}

// ownersOf finds the open calls that name a key, or else all that could have changed it.
func (s *Store) ownersOf(key string) []*record {
	var naming, possible []*record
	for _, r := range s.open {
		switch {
		case r.namesKey(key):
			naming = append(naming, r)
		case !r.OnlyNames:
			possible = append(possible, r)
		}
	}
	if len(naming) == 0 {
		return possible
	}
	// A call that names nothing may have removed what another has just written.
	if _, exists := s.nearest(key); !exists && naming[0].OnlyNames && naming[0].By == ByCall {
		return append(naming, possible...)
	}
	return naming
}

// namesKey reports whether a key is one of the record's names, or lies under or above one.
func (r *record) namesKey(key string) bool {
	next, _ := slices.BinarySearch(r.names, key+"/")
	if next < len(r.names) && under(r.names[next], key) {
		return true
	}
	for ; key != ""; key = parentOf(key) {
		if _, found := slices.BinarySearch(r.names, key); found {
			return true
		}
	}
	return false
}

// usersPart finds the content that the user last left in a file that has changed.
func (s *Store) usersPart(d delta, owner *record, moved map[hash]hash) hash {
	if d.after.kind != file && d.after.kind != leftOutFile || d.before.sameContent(d.after) {
		return d.after.users
	}
	switch owner.By {
	case ByCall:
		if users, wasMoved := moved[d.after.hash]; wasMoved {
			return users
		}
		return d.before.users
	case ByUndo:
		if restored := owner.restores[d.key]; restored.sameContent(d.after) {
			return restored.users
		}
	case ByJob:
		if d.before.kind == file && d.before.users == (hash{}) && s.onlyGrew(d) {
			return hash{} // a log that the agent's server writes
		}
	}
	return d.after.users
}

func (s *Store) onlyGrew(d delta) bool {
	before, errBefore := s.db.content(d.before.hash)
	after, errAfter := s.db.content(d.after.hash)
	isLog := slices.Contains([]string{".log", ".out", ".err"}, path.Ext(d.key)) || len(before) == 0
	return errBefore == nil && errAfter == nil && isLog && bytes.HasPrefix(after, before)
}

// closeLocked ends a record, and works out what it changed.
func (s *Store) closeLocked(r *record) error {
	if len(r.outside) > 0 {
		s.step++
		if err := s.db.setCounter("step", s.step); err != nil {
			return err
		}
	}
	for key, before := range r.outside {
		after, err := s.newScan().outsideFile(key)
		if err != nil {
			return err
		}
		if err := s.addDelta(r, delta{step: s.step, key: key, before: before, after: after}); err != nil {
			return err
		}
	}
	s.open = slices.DeleteFunc(s.open, func(other *record) bool { return other == r })
	deltas, err := s.deltasOf("change = ?", r.seq)
	if err != nil {
		return err
	}
	if err := s.describe(&r.Change, collapse(deltas)); err != nil {
		return err
	}
	r.ended = true
	return s.update(r)
}

// recoverLocked finishes what an earlier process left: an undo that was cut short, and calls that never ended.
func (s *Store) recoverLocked() error {
	unended, err := s.records("ended = 0")
	if err != nil {
		return err
	}
	unended = slices.DeleteFunc(unended, func(r *record) bool {
		return slices.ContainsFunc(s.open, func(live *record) bool { return live.seq == r.seq })
	})
	if len(unended) == 0 {
		return nil
	}
	s.open = append(s.open, unended...)
	for _, r := range unended {
		if err := s.reopen(r); err != nil {
			return err
		}
	}
	if err := s.syncLocked(); err != nil {
		return err
	}
	for _, r := range unended {
		if err := s.finishUndo(r); err != nil {
			return err
		}
		if err := s.closeLocked(r); err != nil {
			return err
		}
	}
	return s.db.commit()
}

// reopen gives a record from the database what it had in memory.
func (s *Store) reopen(r *record) error {
	deltas, err := s.deltasOf("change = ?", r.seq)
	r.outside = map[string]entry{}
	for _, d := range deltas {
		if _, inRoot := s.rootOf(d.key); !inRoot {
			r.outside[d.key] = d.before
		}
	}
	if err != nil || r.By != ByUndo {
		return err
	}
	steps, err := s.journal()
	r.prepareUndo(s, steps)
	return err
}

func newID() string { return strings.ToLower(rand.Text()[:8]) }
