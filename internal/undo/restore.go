package undo

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"jevpermit/internal/textfile"
)

// stagePrefix starts the name of the folder in which a restore keeps its drafts and what it replaces.
const stagePrefix = ".jevpermit-undo-"

// A restoration applies steps. It first writes every new content as a draft, and then only renames, so that a full disk
// changes nothing and any failure can be rolled back. It writes through os.Root, so no link leads it out of a folder.
type restoration struct {
	store    *Store
	stage    string
	roots    map[string]*os.Root
	drafts   map[string]string // by key
	count    int
	rollBack []func() error
}

// restore gives each step's key what the step has after. The steps are sorted by key.
func (s *Store) restore(id string, steps []delta) (err error) {
	r := &restoration{store: s, stage: stagePrefix + id, roots: map[string]*os.Root{}, drafts: map[string]string{}}
	defer r.cleanUp()
	steps, err = s.withRefFiles(steps)
	if err != nil {
		return err
	}
	backward := slices.Clone(steps)
	slices.Reverse(backward)
	for _, phase := range []struct {
		steps []delta
		do    func(*os.Root, string, delta) error
	}{{steps, r.draft}, {steps, r.check}, {backward, r.clear}, {steps, r.place}, {backward, r.setFolderMode}} {
		for _, step := range phase.steps {
			root, name, err := r.open(step.key)
			if err == nil {
				err = phase.do(root, name, step)
			}
			if err != nil {
				return errors.Join(fmt.Errorf("%s: %w", step.key, err), r.undoAll())
			}
		}
	}
	return nil
}

// topOf is the folder through which a key is written: its saved folder, or an outside file's own.
func (s *Store) topOf(key string) string {
	if root, inRoot := s.rootOf(key); inRoot {
		return s.pathOf(root)
	}
	return path.Dir(key)
}

func (s *Store) removeStage(id, key string) {
	_ = os.RemoveAll(filepath.Join(s.topOf(key), stagePrefix+id))
}

func (r *restoration) open(key string) (root *os.Root, name string, err error) {
	top := r.store.topOf(key)
	name = strings.TrimPrefix(r.store.pathOf(key)[len(top):], "/")
	if root := r.roots[top]; root != nil {
		return root, name, nil
	}
	existing := top
	for !exists(existing) {
		existing = path.Dir(existing)
	}
	if resolved, err := filepath.EvalSymlinks(existing); err != nil || resolved != existing {
		return nil, "", fmt.Errorf("%s now leads somewhere else", top)
	}
	if err := os.MkdirAll(top, 0o755); err != nil {
		return nil, "", err
	}
	if root, err = os.OpenRoot(top); err != nil {
		return nil, "", err
	}
	r.roots[top] = root
	return root, name, root.Mkdir(r.stage, 0o700)
}

// exists says no only if the path is known not to be there.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return !vanished(err)
}

func (r *restoration) cleanUp() {
	for _, root := range r.roots {
		_ = root.RemoveAll(r.stage)
		_ = root.Close()
	}
}

func (r *restoration) undoAll() (err error) {
	for _, back := range slices.Backward(r.rollBack) {
		err = errors.Join(err, back())
	}
	return err
}

func (r *restoration) newName() string {
	r.count++
	return r.stage + "/" + strconv.Itoa(r.count)
}

func (r *restoration) draft(root *os.Root, _ string, step delta) error {
	wanted, name := step.after, r.newName()
	switch wanted.kind {
	case link:
		r.drafts[step.key] = name
		return root.Symlink(wanted.target, name)
	case file, gitObject:
		r.drafts[step.key] = name
	default:
		return nil
	}
	draft, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(r.store.writeContent(draft, wanted), draft.Chmod(wanted.permissions()), draft.Close())
}

func (s *Store) writeContent(to io.Writer, e entry) error {
	if e.kind == gitObject {
		object, err := textfile.Open(s.db.objectPath(e.hash))
		if err != nil {
			return err
		}
		defer object.Close()
		_, err = io.Copy(to, object)
		return err
	}
	content, err := s.db.content(e.hash)
	if err == nil {
		_, err = to.Write(content)
	}
	return err
}

var errChanged = errors.New("it has changed just now; try again")

// check fails if a file is no longer what the plan took it for, and opens up a folder that is about to change.
func (r *restoration) check(root *os.Root, name string, step delta) error {
	s := r.store
	if step.before.kind == folder {
		return r.chmod(root, name, step.before.permissions(), step.before.permissions()|0o700)
	}
	if above := s.find(parentOf(step.key)); above != nil && above.kind != folder || step.before.kind == gitObject {
		return nil
	}
	var info unix.Stat_t
	err := unix.Lstat(s.pathOf(step.key), &info)
	if n := s.find(step.key); err == nil && n != nil && n.stamp == stampOf(&info) || step.before.kind == absent {
		return nil // place refuses to replace what has appeared since
	}
	is, err := s.newScan().outsideFile(s.pathOf(step.key))
	if err == nil && !is.sameContent(step.before) {
		return errChanged
	}
	return err
}

func (r *restoration) chmod(root *os.Root, name string, from, to fs.FileMode) error {
	if from == to {
		return nil
	}
	r.rollBack = append(r.rollBack, func() error { return root.Chmod(name, from) })
	return root.Chmod(name, to)
}

func (r *restoration) rename(root *os.Root, from, to string) error {
	err := root.Rename(from, to)
	if err == nil {
		r.rollBack = append(r.rollBack, func() error { return root.Rename(to, from) })
	}
	return err
}

// clear moves what a step replaces out of the way.
func (r *restoration) clear(root *os.Root, name string, step delta) error {
	_, _, inGit := r.store.splitGit(step.key)
	switch {
	case step.before.kind == absent || step.before.kind == folder && step.after.kind == folder:
		return nil
	case step.before.kind != folder || inGit: // a git folder may still hold locks and objects
		return r.rename(root, name, r.newName())
	}
	err := root.Remove(name)
	if errors.Is(err, unix.ENOTEMPTY) && step.after.kind == absent {
		return nil // it holds something that is not saved, such as a socket
	}
	if err == nil {
		r.rollBack = append(r.rollBack, func() error { return root.Mkdir(name, step.before.permissions()|0o700) })
	}
	return err
}

func (r *restoration) place(root *os.Root, name string, step delta) error {
	if step.after.kind == absent || step.before.kind == folder && step.after.kind == folder {
		return nil
	}
	if _, inGit, _ := r.store.splitGit(step.key); strings.HasPrefix(inGit, "refs/") {
		if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
			return err
		}
	}
	if step.after.kind == folder {
		err := root.Mkdir(name, 0o700)
		if err == nil {
			r.rollBack = append(r.rollBack, func() error { return root.Remove(name) })
		}
		return err
	}
	if step.before.kind == absent {
		if _, err := root.Lstat(name); err == nil {
			return errChanged
		}
	}
	return r.rename(root, r.drafts[step.key], name)
}

func (r *restoration) setFolderMode(root *os.Root, name string, step delta) error {
	if step.after.kind != folder {
		return nil
	}
	return r.chmod(root, name, fs.ModeDir|0o700, step.after.permissions())
}
