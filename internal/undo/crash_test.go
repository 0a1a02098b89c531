package undo_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"jevpermit/internal/lab"
	"jevpermit/internal/undo"
)

const crashFiles = 150

// workUntilKilled rewrites every file in a call, or undoes the last change, over and over. It prints each step
// that the store has acknowledged.
func workUntilKilled(t *testing.T, store *undo.Store, project string, restoring bool) {
	last := "rewrite"
	for n := 0; ; n++ {
		if restoring {
			change, err := store.Undo(last, undo.One)
			lab.Must(t, err)
			last = change.ID
		} else {
			last = fmt.Sprint("call", n)
			lab.Must(t, store.Begin(t.Context(), undo.Call{ID: last, Session: "one"}))
			fillProject(t, project, last)
			_, err := store.End(last)
			lab.Must(t, err)
		}
		fmt.Println("done", last)
	}
}

func fillProject(t *testing.T, project, content string) {
	for n := range crashFiles {
		lab.Must(t, os.WriteFile(filepath.Join(project, fmt.Sprint("f", n)), []byte(content), 0o600))
	}
}

func TestAKillLosesNoSaveAndLeavesNoHalfRestore(t *testing.T) {
	if job := strings.Split(os.Getenv("CRASH_JOB"), "|"); len(job) == 3 {
		workUntilKilled(t, undo.New(job[0], job[1], roomy), job[1], job[2] == "true")
	}
	for round := range 10 {
		restoring := round%2 == 1
		r := newRig(t)
		fillProject(t, r.Project, "mine")
		original := r.files()
		lab.Must(t, r.store.Begin(t.Context(), undo.Call{ID: "rewrite", Session: "one"}))
		fillProject(t, r.Project, "theirs")
		_, err := r.store.End("rewrite")
		lab.Must(t, err)
		rewritten := r.files()
		r.store.Close()

		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), fmt.Sprint("CRASH_JOB=", r.folder(), "|", r.Project, "|", restoring))
		output, err := child.StdoutPipe()
		lab.Must(t, err)
		lab.Must(t, child.Start())
		line, _ := bufio.NewReader(output).ReadString('\n')
		time.Sleep(time.Duration(round*3) * time.Millisecond)
		lab.Must(t, child.Process.Kill())
		_ = child.Wait()
		lab.Says(t, line, "done ")

		r.reopen(roomy)
		lab.Must(t, r.store.Save())
		if now := r.files(); restoring && now != original && now != rewritten {
			t.Fatalf("round %d left the project half restored:\n%s", round, now)
		}
		if !restoring {
			r.undo("call0", undo.Exact)
			lab.Same(t, r.files(), rewritten)
		}
		r.undo("rewrite", undo.Exact)
		lab.Same(t, r.files(), original)
	}
}
