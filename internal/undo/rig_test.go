package undo_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"jevpermit/internal/lab"
	"jevpermit/internal/undo"
)

// A rig is a scratch project with its store.
type rig struct {
	*lab.Lab
	t     testing.TB
	store *undo.Store
	calls int
}

var roomy = undo.Options{MaxBytes: 1 << 32, MaxAge: 100 * 365 * 24 * time.Hour}

func newRig(t testing.TB) *rig {
	r := &rig{Lab: lab.New(t), t: t}
	r.reopen(roomy)
	t.Cleanup(func() { r.store.Close() })
	return r
}

// newRepository also has a commit, staged and unstaged work, a stash, and an ignored file.
func newRepository(t testing.TB) *rig {
	r := newRig(t)
	r.NeedGit()
	r.Shell(`git init -q; mkdir src; seq 30 > src/a; echo b > src/b; echo .env > .gitignore; git add .; git commit -qm first
		echo stashed >> src/b; git stash -q; echo staged >> src/b; git add src/b; echo mine >> src/a; echo KEY=1 > .env`)
	return r
}

func (r *rig) folder() string { return filepath.Join(r.Root, "store") }

func (r *rig) reopen(options undo.Options) {
	if r.store != nil {
		r.store.Close()
	}
	r.store = undo.New(r.folder(), r.Project, options)
}

// act runs a harmless script as one of the agent's calls.
func (r *rig) act(script string) undo.Change {
	r.t.Helper()
	r.calls++
	id := fmt.Sprint("call", r.calls)
	lab.Must(r.t, r.store.Begin(r.t.Context(), undo.Call{ID: id, Session: "one", Tool: "bash", Summary: script}))
	r.Shell(script)
	change, err := r.store.End(id)
	lab.Must(r.t, err)
	change.ID = id
	return change
}

func (r *rig) undo(id string, mode undo.Mode) undo.Change {
	r.t.Helper()
	change, err := r.store.Undo(id, mode)
	lab.Must(r.t, err)
	return change
}

func (r *rig) read(name string) string { return lab.Read(filepath.Join(r.Project, name)) }

// files describes the bytes, modes and links of everything outside git's own folders.
func (r *rig) files() string {
	r.t.Helper()
	var all strings.Builder
	lab.Must(r.t, filepath.WalkDir(r.Project, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			content = fmt.Sprintf("%x", sha256.Sum256([]byte(lab.Read(path))))
		}
		fmt.Fprintln(&all, path[len(r.Project):], info.Mode(), content)
		return nil
	}))
	return all.String()
}

// state is files, and git's refs, HEAD, index and stash.
func (r *rig) state() string {
	r.t.Helper()
	return r.files() + r.Shell("git for-each-ref; git rev-parse --symbolic-full-name HEAD; git ls-files --stage; git "+
		"stash list")
}

// roundTrip undoes a call, redoes it, and compares at each step.
func (r *rig) roundTrip(script string, state func() string) {
	r.t.Helper()
	before := state()
	change := r.act(script)
	after := state()
	if after == before {
		return
	}
	undone := r.undo(change.ID, undo.One)
	if got := state(); got != before {
		r.t.Fatalf("after undoing %q:\n%s\nwant:\n%s", script, got, before)
	}
	r.undo(undone.ID, undo.One)
	if got := state(); got != after {
		r.t.Fatalf("after redoing %q:\n%s\nwant:\n%s", script, got, after)
	}
}
