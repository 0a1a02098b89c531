package undo

import (
	"context"
	"crypto/rand"
	"maps"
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

func newID() string { return strings.ToLower(rand.Text()[:8]) }
