package undo_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"jevpermit/internal/lab"
	"jevpermit/internal/undo"
)

// BenchmarkSaveAndRestore reports each cost as a multiple of git's, on a repository of small source-like files.
func BenchmarkSaveAndRestore(b *testing.B) {
	for _, files := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			r, source := newRig(b), 0
			r.NeedGit()
			for n := range files {
				var content strings.Builder
				for line := range 60 {
					fmt.Fprintf(&content, "func name%d(argument int) int { return argument * %d }\n", n*line, line)
				}
				r.Write(fmt.Sprintf("%s/d%d/f%d.go", r.Project, n/50, n), content.String())
				source += content.Len()
			}
			const shadow = "git --git-dir=../shadow --work-tree=. "
			r.Shell(
				"git init -q; git add .; git commit -qm all; git init -q --bare ../shadow;" + shadow +
					"add -A; sleep 2; git status",
			)
			lab.Must(b, r.store.Save())
			spent := map[string]time.Duration{}
			timed := func(name string, work func()) {
				start := time.Now()
				work()
				spent[name] += time.Since(start)
			}
			for n := 0; b.Loop(); n++ {
				id, file := fmt.Sprint("call", n), r.Project+"/d0/f0.go"
				timed("status", func() { r.Shell("exec git status --porcelain") })
				timed("save", func() { lab.Must(b, r.store.Begin(b.Context(), undo.Call{ID: id})) })
				r.Write(file, id)
				timed("save", func() {
					_, err := r.store.End(id)
					lab.Must(b, err)
				})
				timed("shadow", func() { r.Shell(strings.Repeat(shadow+"add -A;"+shadow+"write-tree;", 2)) })
				timed("restore", func() { r.undo(id, undo.One) })
				r.Write(file, id)
				timed("checkout", func() { r.Shell("exec git checkout -q .") })
			}
			b.ReportMetric(float64(spent["save"].Milliseconds())/float64(b.N), "ms/two-saves")
			b.ReportMetric(spent["save"].Seconds()/spent["status"].Seconds(), "saves/git-status")
			b.ReportMetric(spent["shadow"].Seconds()/spent["status"].Seconds(), "shadow/git-status")
			b.ReportMetric(spent["restore"].Seconds()/spent["checkout"].Seconds(), "restore/git-checkout")
			b.ReportMetric(float64(undo.Size(r.folder()))/float64(source), "store/source")

			r.store.Close()
			engine := r.Serve()
			agent := r.Session("one")
			lab.Same(b, r.Act(agent, "rm d1/f50.go").Allowed(), true) // a delete waits for the first save
			for range 5 {
				r.Act(agent, "touch made")
			}
			b.ReportMetric(lab.MemoryMB(engine.Process.Pid, "VmHWM"), "engine-MB")
		})
	}
}
