package undo

import (
	"fmt"
	"slices"
)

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

func (s *Store) journal() ([]delta, error) {
	return s.readDeltas("SELECT 0, key, before, after FROM journal ORDER BY key", nil)
}

// finishUndo applies what is left of an undo that was cut short. It leaves alone what has changed in another way since.
func (s *Store) finishUndo(r *record) error {
	if r.By != ByUndo {
		return nil
	}
	steps, err := s.journal()
	if err != nil {
		return err
	}
	var left []delta
	for _, step := range steps {
		is, err := s.currentEntry(step)
		if err != nil {
			return err
		}
		halfDone := is.kind == absent || is.kind == folder && step.after.kind == folder
		if !is.same(step.after) && (is.same(step.before) || halfDone) {
			left = append(left, delta{key: step.key, before: is, after: step.after})
		}
	}
	for _, step := range steps {
		s.removeStage(r.ID, step.key)
	}
	if err := s.restore(r.ID, left); err != nil {
		return fmt.Errorf("an undo was cut short, and cannot be finished: %w", err)
	}
	return s.endRestore()
}
