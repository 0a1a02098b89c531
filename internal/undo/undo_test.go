package undo_test

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"jevpermit/internal/lab"
	"jevpermit/internal/undo"
)

func TestRandomFileAndGitOperationsAreUndoneAndRedone(t *testing.T) {
	operations := []string{
		"echo N >> src/a", "echo N > fX", "rm -rf fX", "rm -rf fX; mkdir -p fX/deep; echo N > fX/deep/file", "mv fX fY",
		"chmod 751 fX", "rm -rf fX; ln -s src/a fX", "mkdir emptyX", "echo KEY=N > .env", "printf 'a\\r\\n\\0N' > 'é X'",
		"git add -A", "git commit -qam N", "git checkout -q .", "git reset -q --hard", "git reset -q --hard HEAD~",
		"git stash -qu", "git stash drop -q", "git clean -qfdx", "git checkout -qb bN", "git tag tX", "git tag -d tX",
		"git commit -q --amend -m N", "git checkout -q main", "rm -rf src",
	}
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			r, random := newRepository(t), rand.New(rand.NewPCG(seed, 1))
			start, first := r.state(), r.act("echo first > first")
			for n := range 20 {
				fill := strings.NewReplacer("N", fmt.Sprint(n), "X", fmt.Sprint(random.IntN(3)), "Y", fmt.Sprint(random.IntN(3)))
				r.roundTrip("("+fill.Replace(operations[random.IntN(len(operations))])+") || true", r.state)
			}
			r.undo(first.ID, undo.Exact)
			lab.Same(t, r.state(), start)
			r.Shell("git fsck --no-dangling")
		})
	}
}

func TestOnlyTheUsersUncommittedWorkCountsAsLost(t *testing.T) {
	r := newRepository(t)
	for _, c := range []struct {
		script string
		lost   bool
	}{{"echo x > made", false}, {"rm made", false}, {"rm .gitignore", false}, {"git checkout src/a", true}, {"rm .env",
		true}} {
		if got := r.act(c.script).Lost; got != c.lost {
			t.Errorf("%s: lost is %v", c.script, got)
		}
	}
}

func TestTheThreeModesAndAConflict(t *testing.T) {
	for mode, want := range map[undo.Mode]string{undo.One: "1 later mine", undo.Since: "1  mine", undo.Exact: "1  "} {
		r := newRig(t)
		r.Shell("seq 30 > a")
		first := r.act("(echo changed; seq 2 30) > a")
		r.act("printf later > agents")
		r.Shell("printf mine > users")
		r.undo(first.ID, mode)
		lab.Same(t, strings.Join([]string{r.read("a")[:1], r.read("agents"), r.read("users")}, " "), want)
	}
	r := newRig(t)
	r.Shell("echo one > a; echo one > b")
	change := r.act("echo two > a; echo two > b")
	r.Shell("echo three > a")
	before := r.files()
	_, err := r.store.Undo(change.ID, undo.One)
	lab.Says(t, fmt.Sprint(err), "a")
	lab.Same(t, []any{err != nil, r.files()}, []any{true, before})
}

func TestADeletedRepositoryComesBack(t *testing.T) {
	r := newRepository(t)
	before := r.state()
	r.undo(r.act("rm -rf .git src").ID, undo.One)
	lab.Same(t, r.state(), before)
}

func TestLinkedWorktreesAndSubmodules(t *testing.T) {
	r := newRepository(t)
	r.Shell("git clone -q . ../lib; git submodule -q add ../lib lib; git commit -qm lib; echo mine >> lib/src/a")
	withSubmodule := func() string { return r.state() + r.Shell("git -C lib for-each-ref; git -C lib status --short") }
	r.roundTrip("git -C lib commit -qam inner; git add lib", withSubmodule)
	r.roundTrip("git -C lib reset -q --hard HEAD~", withSubmodule)

	r.Shell("git worktree add -q ../linked -b side")
	options := roomy
	options.Beside = []string{r.Project + "/.git"}
	r.store.Close()
	r.Project, r.Root = filepath.Dir(r.Project)+"/linked", t.TempDir()
	r.reopen(options)
	r.roundTrip("echo more >> src/a; git commit -qam side", r.state)
}

func TestALiveDatabaseIsSavedWithItsWriteAheadLog(t *testing.T) {
	r := newRig(t)
	open := func() *sql.DB {
		db, err := sql.Open("sqlite", r.Project+"/dev.db?_pragma=journal_mode(wal)")
		lab.Must(t, err)
		return db
	}
	live := open()
	_, err := live.Exec("create table t (n); insert into t values (1), (2), (3)")
	lab.Must(t, err)
	change := r.act("rm dev.db*")
	_ = live.Close()
	r.undo(change.ID, undo.One)
	restored, rows := open(), 0
	defer restored.Close()
	lab.Must(t, restored.QueryRow("select count(*) from t").Scan(&rows))
	lab.Same(t, rows, 3)
}

func TestASymlinkCannotLeadARestoreOutOfTheProject(t *testing.T) {
	for _, mode := range []undo.Mode{undo.One, undo.Since, undo.Exact} {
		r := newRig(t)
		r.Shell("mkdir src ../outside; echo mine > src/a")
		change := r.act("rm src/a")
		r.Shell("rmdir src; ln -s ../outside src")
		_, _ = r.store.Undo(change.ID, mode) // it may refuse
		lab.Same(t, r.Shell("ls -A ../outside"), "")
	}
}

func TestBadInputLeavesTheProjectAsItWas(t *testing.T) {
	r := newRig(t)
	r.Shell("echo mine > a")
	change := r.act("echo gone > a")
	_, err := r.store.Undo("no-such-id", undo.One)
	lab.Says(t, fmt.Sprint(err), "no-such-id")

	r.store.Close()
	files, _ := filepath.Glob(r.folder() + "/*")
	for _, file := range files {
		_ = os.WriteFile(file, []byte(strings.Repeat("damage", 2000)), 0o600)
	}
	r.reopen(roomy)
	_, err = r.store.Undo(change.ID, undo.One)
	lab.Same(t, []any{err != nil, r.read("a")}, []any{true, "gone\n"})
}

func TestUnchangedFilesAddNothingAndOldChangesGo(t *testing.T) {
	r := newRig(t)
	r.Shell("for n in $(seq 200); do seq $n 900 > f$n; done")
	r.act("true")
	r.reopen(roomy)
	size := undo.Size(r.folder())
	lab.Must(t, r.store.Save())
	r.reopen(roomy)
	lab.Same(t, undo.Size(r.folder()), size)

	r.act("echo x > f1")
	r.reopen(undo.Options{MaxBytes: roomy.MaxBytes, MaxAge: time.Nanosecond})
	lab.Must(t, r.store.Save())
	r.act("echo y > f2")
	changes, err := r.store.Changes()
	lab.Must(t, err)
	for _, change := range changes {
		lab.Omits(t, change.Summary, "f1")
	}
}

// testdata/v1 is a store of format 1, in which a call overwrote notes.md.
func TestAStoreOfFormat1StillOpens(t *testing.T) {
	r := newRig(t)
	if os.Getenv("WRITE_SAMPLE") != "" {
		r.Shell("echo 'my only copy' > notes.md")
		r.act("echo gone > notes.md")
		r.store.Close()
		lab.Must(t, os.CopyFS("testdata/v1", os.DirFS(r.folder())))
		return
	}
	lab.Must(t, os.CopyFS(r.folder(), os.DirFS("testdata/v1")))
	r.Shell("echo gone > notes.md")
	r.undo("call1", undo.One)
	lab.Same(t, r.read("notes.md"), "my only copy\n")
}

func TestDamageToGitsOwnFilesIsListedAndUndone(t *testing.T) {
	for _, script := range []string{
		`for f in $(find . -type f); do { echo header; cat $f; } > ../draft; mv -f ../draft $f; done`,
		"rm -rf .git/objects/?? .git/objects/pack",
	} {
		r := newRepository(t)
		r.Shell("git -c gc.writeCommitGraph=false gc -q; echo loose > new; git add new")
		before := r.state()
		change := r.act(script)
		lab.Says(t, strings.Join(change.Git, "\n"), "git's objects")
		redone := r.undo(r.undo(change.ID, undo.One).ID, undo.One)
		r.undo(redone.ID, undo.One)
		lab.Same(t, r.state(), before)
		r.Shell("git fsck --no-dangling")
	}
}

func TestAFolderIsSavedOnceTheReasonToLeaveItOutHasGone(t *testing.T) {
	r := newRepository(t)
	r.Shell("printf 'build\\ndata\\n' >> .gitignore; mkdir build data; echo old > build/old")
	r.Shell("cd data; seq 10001 | xargs touch")
	lab.Must(t, r.store.Save())

	unignored := r.act("echo data > .gitignore")
	lab.Same(t, len(unignored.Files), 1)
	r.Shell("echo mine > build/script")
	r.roundTrip("rm -r build; mkdir build", r.state)

	emptied := r.act("find data -type f ! -name 1 -delete")
	lab.Same(t, emptied.Lost, true)
	r.undo(emptied.ID, undo.One)
	lab.Same(t, r.Shell("ls data"), "1\n") // it was there before, so it is not taken for the call's
	r.Shell("echo mine > data/1")
	r.roundTrip("rm data/1", r.state)
}
