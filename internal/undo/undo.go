package undo

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
)

// callPatience is how long an undo waits for the calls that are running in the project to end.
const callPatience = 3 * time.Second

// Undo takes a change back, and returns its own change. On a conflict or a failure the project is left as it was.
func (s *Store) Undo(id string, mode Mode) (change Change, err error) {
	s.awaitCalls()
	err = s.use(func() error {
		p, err := s.planLocked(id, mode)
		if err != nil {
			return err
		}
		if len(p.conflicts) > 0 {
			conflicts := slices.Sorted(maps.Keys(p.conflicts))
			return refuse("nothing was undone, since later work conflicts in %s; the exact mode saves that work and then "+
				"replaces it", strings.Join(conflicts[:min(len(conflicts), maxNamed)], ", "))
		}
		r := &record{Change: Change{ID: newID(), By: ByUndo, Call: Call{CannotUndo: p.warnings()}}}
		r.CallsUndone = map[string]bool{}
		r.Summary = summaryOfUndo(p.taken[0], mode)
		for _, taken := range p.taken {
			r.Undoes = append(r.Undoes, taken.ID)
		}
		err = s.carryOut(r, p.steps())
		change, r.CannotUndo = r.Change, nil
		if err != nil {
			return err
		}
		return errors.Join(s.update(r), s.markUndone(r, p.taken))
	})
	return change, err
}

// summaryOfUndo names an undo after the change that it takes back.
func summaryOfUndo(taken *record, mode Mode) string {
	verb := map[Mode]string{One: "undo ", Since: "undo since ", Exact: "back to before "}[mode]
	switch {
	case taken.By == ByUndo && mode == One && strings.HasPrefix(taken.Summary, "undo "):
		return "redo " + strings.TrimPrefix(taken.Summary, "undo ")
	case taken.By == ByUndo && mode == One && strings.HasPrefix(taken.Summary, "redo "):
		return verb + strings.TrimPrefix(taken.Summary, "redo ")
	case taken.By != ByCall:
		return verb + taken.ID
	case taken.Tool == "write" || taken.Tool == "edit":
		return verb + taken.Tool + " " + taken.Summary
	}
	return verb + taken.Summary
}

// awaitCalls gives running calls a moment to end. One that does not, such as a server, must not keep the user from
// undoing; each file is checked again just before it is replaced.
func (s *Store) awaitCalls() {
	for deadline := time.Now().Add(callPatience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if !s.Busy() {
			return
		}
	}
}

// Busy reports whether a call is open.
func (s *Store) Busy() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.open) > 0
}

// prepareUndo makes the record own what its steps change, and nothing else.
func (r *record) prepareUndo(s *Store, steps []delta) {
	r.OnlyNames, r.restores = true, map[string]entry{}
	for _, step := range steps {
		r.names, r.restores[step.key] = append(r.names, step.key), step.after
		if gitFolder, _, _ := s.splitGit(step.key); step.before.kind == gitRef {
			r.names = append(r.names, gitFolder+"/packed-refs")
		}
	}
	slices.Sort(r.names)
}

// carryOut journals the steps, so that the next process finishes them if this one dies, and then applies them.
func (s *Store) carryOut(r *record, steps []delta) error {
	r.prepareUndo(s, steps)
	if err := s.openLocked(r); err != nil {
		return err
	}
	for _, step := range steps {
		if err := s.db.write("INSERT INTO journal VALUES (?, ?, ?)", []byte(step.key), step.before.encode(),
			step.after.encode()); err != nil {
			return err
		}
	}
	if err := s.db.commit(); err != nil {
		return err
	}
	failure := s.restore(r.ID, steps)
	if failure != nil {
		r.Undoes = nil
	}
	if err := s.endRestore(); err != nil {
		s.open = slices.DeleteFunc(s.open, func(other *record) bool { return other == r })
		return errors.Join(failure, err)
	}
	if err := s.closeLocked(r); err != nil {
		return errors.Join(failure, err)
	}
	if failure != nil {
		return refuse("nothing was undone: %v", failure)
	}
	return nil
}

func (s *Store) endRestore() error {
	if err := s.db.write("DELETE FROM journal"); err != nil {
		return err
	}
	if err := s.db.commit(); err != nil {
		return err
	}
	return s.syncLocked()
}

// markUndone notes which changes an undo took back. Undoing an undo brings back those that it had taken, and one of
// those that is itself an undo takes its own back again.
func (s *Store) markUndone(undo *record, taken []*record) error {
	revived, err := s.records("json_extract(about, '$.undoneBy') = ?", taken[0].ID)
	if err != nil {
		return err
	}
	undoneBy := map[string]string{} // by id; "" for a change that is in force again
	for _, r := range revived {
		undoneBy[r.ID] = ""
	}
	for _, r := range revived {
		for _, id := range r.Undoes {
			undoneBy[id] = r.ID
		}
	}
	for _, r := range taken {
		undoneBy[r.ID] = undo.ID
	}
	for _, id := range slices.Sorted(maps.Keys(undoneBy)) {
		found, err := s.records("id = ?", id) // none, if it has been dropped
		if err != nil {
			return err
		}
		for _, r := range found {
			r.UndoneBy = undoneBy[id]
			if err := s.update(r); err != nil {
				return err
			}
			if r.By == ByCall {
				undo.CallsUndone[id] = r.UndoneBy != ""
			}
		}
	}
	return nil
}
