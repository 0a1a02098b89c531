package undo

import (
	"database/sql"
	"encoding/json"
	"slices"
	"time"
)

// Who made a change.
const (
	ByCall = "call"
	ByUser = "user"
	ByJob  = "job" // the user, or a background job
	ByUndo = "undo"
)

// What became of a file.
const (
	Added   = "added"
	Changed = "changed"
	Removed = "removed"
)

// A Change is what one call, one undo, or the user between calls did. The store holds it as JSON.
type Change struct {
	Call
	ID       string    `json:"-"`
	At       time.Time `json:"-"`
	By       string    `json:"by"`
	Lost     bool      `json:"-"` // it removed or overwrote uncommitted content that the agent did not write
	UndoneBy string    `json:"undoneBy,omitempty"`
	Undoes   []string  `json:"undoes,omitempty"` // of an undo, the changes that it took back
	Files    []File    `json:"files,omitempty"`
	Git      []string  `json:"git,omitempty"`      // what it did to git's own state, in words
	GitFiles []string  `json:"gitFiles,omitempty"` // the keys of git's config and hooks, where it changed those
	Commits  int       `json:"commits,omitempty"`
	// CallsUndone is set as Undo returns. Of each call that it took back or brought back, it says whether that is undone.
	CallsUndone map[string]bool `json:"-"`
}

// A File is one file of a Change.
type File struct {
	Path    string `json:"path"` // a key
	Change  string `json:"change"`
	Added   int    `json:"added,omitempty"` // lines
	Removed int    `json:"removed,omitempty"`
	Lost    bool   `json:"lost,omitempty"`
	LeftOut bool   `json:"leftOut,omitempty"`
}

// A record is a Change with what the store needs to follow it.
type record struct {
	Change
	seq   int64
	step  int64 // the last scan before it
	ended bool

	names    []string         // as keys, sorted
	outside  map[string]entry // what the outside files that it names held before
	restores map[string]entry // of an undo, what it is to put in each place
}

func (s *Store) insert(r *record) (err error) {
	r.At = s.now()
	about, err := json.Marshal(r.Change)
	if err != nil {
		return err
	}
	err = s.db.write("INSERT INTO changes (id, step, at, ended, lost, about) VALUES (?, ?, ?, 0, 0, ?)",
		r.ID, r.step, r.At.UnixMilli(), string(about))
	if err == nil {
		r.seq, err = s.db.number("SELECT last_insert_rowid()")
	}
	return err
}

func (s *Store) update(r *record) error {
	about, err := json.Marshal(r.Change)
	if err != nil {
		return err
	}
	return s.db.write("UPDATE changes SET step = ?, ended = ?, lost = ?, about = ? WHERE seq = ?",
		r.step, r.ended, r.Lost, string(about), r.seq)
}

func (s *Store) addDelta(r *record, d delta) error {
	return s.db.write("INSERT INTO deltas VALUES (?, ?, ?, ?, ?)",
		r.seq, d.step, []byte(d.key), d.before.encode(), d.after.encode())
}

// records returns the changes that meet an SQL condition, oldest first.
func (s *Store) records(condition string, args ...any) (found []*record, err error) {
	query := "SELECT seq, id, step, at, ended, lost, about FROM changes WHERE " + condition + " ORDER BY step, seq"
	err = s.db.each(query, args, func(row *sql.Rows) error {
		r := &record{}
		var at int64
		var about []byte
		if err := row.Scan(&r.seq, &r.ID, &r.step, &at, &r.ended, &r.Lost, &about); err != nil {
			return err
		}
		r.At, found = time.UnixMilli(at), append(found, r)
		return json.Unmarshal(about, &r.Change)
	})
	return found, err
}

func (s *Store) recordOf(id string) (*record, error) {
	found, err := s.records("id = ?", id)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, refuse("this project has no saved change with the id %q", id)
	}
	return found[0], nil
}

// deltasOf returns the deltas that meet an SQL condition, oldest first.
func (s *Store) deltasOf(condition string, args ...any) ([]delta, error) {
	return s.readDeltas("SELECT step, key, before, after FROM deltas WHERE "+condition+" ORDER BY step, rowid", args)
}

func (s *Store) readDeltas(query string, args []any) (found []delta, err error) {
	err = s.db.each(query, args, func(row *sql.Rows) error {
		var d delta
		err := row.Scan(&d.step, &d.key, &d.before, &d.after)
		found = append(found, d)
		return err
	})
	return found, err
}

// Changes lists the changes that did something, oldest first.
func (s *Store) Changes() (changes []Change, err error) {
	err = s.use(func() error {
		records, err := s.records("ended = 1")
		for _, r := range records {
			changes = append(changes, r.Change)
		}
		return err
	})
	return slices.DeleteFunc(changes, func(c Change) bool { return len(c.Files)+len(c.Git) == 0 }), err
}
