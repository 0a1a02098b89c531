package undo

import (
	"bytes"
	"path"
	"slices"
)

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
