package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"jevpermit/internal/jsonedit"
)

// An editor changes the config's text, and keeps the changes that would take that back.
type editor struct {
	*jsonedit.Editor
	inverse []Change // in the order in which they undo
}

func (e *editor) onUndo(change Change) { e.inverse = slices.Insert(e.inverse, 0, change) }

// indexOf finds a rule in a list, however its words are spaced. It is -1 if the list lacks it.
func (e *editor) indexOf(key, item string) int {
	var items []any
	_ = e.Get(jsonedit.Key(key), &items) // what is no list has no items
	return slices.IndexFunc(items, func(other any) bool {
		text, isText := other.(string)
		return isText && singleSpaced(text) == singleSpaced(item)
	})
}

func (e *editor) add(key, item string) (added bool, err error) {
	if e.indexOf(key, item) >= 0 {
		return false, nil
	}
	return true, e.Append(jsonedit.Key(key), item)
}

// remove takes every copy of an item out of a list.
func (e *editor) remove(key, item string) (removed bool, err error) {
	for i := e.indexOf(key, item); i >= 0 && err == nil; i = e.indexOf(key, item) {
		removed, err = true, e.Delete(jsonedit.Key(key).Item(i))
	}
	return removed, err
}

// A Change is one edit of the global config. Its key is spelled as in "gate.allow".
type Change func(*editor) error

// Add puts an item at the end of a list, unless the list has it.
func Add(key, item string) Change {
	return func(e *editor) error {
		added, err := e.add(key, item)
		if added {
			e.onUndo(func(e *editor) error {
				_, err := e.remove(key, item)
				return err
			})
		}
		return err
	}
}

// Remove takes an item out of a list. It is an error if the global file's list does not have it.
func Remove(key, item string) Change {
	return func(e *editor) error {
		removed, err := e.remove(key, item)
		if err == nil && !removed {
			return fmt.Errorf("%s does not have %q", key, item)
		}
		e.onUndo(Add(key, item))
		return err
	}
}

// Set gives a key a value.
func Set(key string, value any) Change {
	return func(e *editor) error {
		path := jsonedit.Key(key)
		encoded, err := jsonedit.Encode(value)
		if err != nil {
			return err
		}
		old := e.Text(path)
		e.onUndo(func(e *editor) error {
			switch {
			case e.Text(path) != encoded:
				return fmt.Errorf("%s has changed since", key)
			case old == "":
				return e.Delete(path)
			default:
				return e.Set(path, json.RawMessage(old))
			}
		})
		return e.Set(path, value)
	}
}

// Edit makes all of the changes to the global config file, or none, and leaves every other byte as it was.
// It creates a missing file, and refuses a broken one and a change that would earn a warning.
//
// undo takes back these changes alone, and keeps any made since. It fails if one of those set the same key.
func Edit(paths Paths, changes ...Change) (undo func() error, err error) {
	var before, after []byte
	var inverse []Change
	existed := false
	err = rewrite(paths, func(file *source) error {
		before, existed = file.raw, file.current != nil
		if after, inverse, err = edited(before, changes); err != nil {
			return err
		}
		if fault := newFault(file.current, file.parse(after, nil)); fault != nil {
			return fmt.Errorf("%s; %s", fault.Problem, fault.Fix)
		}
		return Replace(file.path, after)
	})
	if err != nil {
		return nil, fmt.Errorf("nothing was saved: %w", err)
	}
	return func() error {
		err := rewrite(paths, func(file *source) error {
			if untouched := bytes.Equal(file.raw, after); untouched && existed {
				return Replace(file.path, before)
			} else if untouched {
				return os.Remove(file.path)
			}
			undone, _, err := edited(file.raw, inverse)
			if err != nil || bytes.Equal(undone, file.raw) || file.current == nil {
				return err
			}
			return Replace(file.path, undone)
		})
		if err != nil {
			return fmt.Errorf("nothing was undone: %w", err)
		}
		return nil
	}, nil
}

// rewrite reads the global config under the lock, and hands it to write unless it is broken.
func rewrite(paths Paths, write func(*source) error) error {
	unlock, err := lock(paths)
	if err != nil {
		return err
	}
	defer unlock()
	file := &source{path: paths.Config(), paths: paths, format: readPermit}
	if v := file.read(); v != nil && v.now.fault != nil {
		return errors.New(v.now.fault.String())
	}
	if err := write(file); err != nil {
		return fmt.Errorf("%s: %w", file.path, err)
	}
	return nil
}

// edited returns a file's bytes after the changes, and the changes that would take those back.
func edited(raw []byte, changes []Change) (after []byte, inverse []Change, err error) {
	text, err := jsonedit.New(raw)
	if err != nil {
		return nil, nil, err
	}
	e := &editor{Editor: text}
	for _, change := range changes {
		if err := change(e); err != nil {
			return nil, nil, err
		}
	}
	if len(e.Bytes()) > maxFileSize {
		return nil, nil, errTooLarge
	}
	return e.Bytes(), e.inverse, nil
}

// newFault returns a warning that the edited document earns and the old version, which may be nil, did not.
func newFault(old *version, edited *document) *Warning {
	if edited.fault != nil {
		return edited.fault
	}
	known := inputs{global: [fileCount]*version{permitFile: old}}.merge().Warnings
	found := inputs{global: [fileCount]*version{permitFile: {now: edited, good: edited}}}.merge().Warnings
	for _, w := range found {
		if !slices.ContainsFunc(known, func(k Warning) bool { return k.Problem == w.Problem }) {
			return &w
		}
	}
	return nil
}
