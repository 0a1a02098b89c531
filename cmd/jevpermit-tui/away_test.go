package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
)

func TestChangesSummaryUndoAndForgetOnTheCommandLine(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	notes := l.Project + "/notes.md"
	l.Write(notes, "my only copy\n")
	engine, agent := l.Serve(), l.Session("one")
	id := l.Act(agent, "echo gone > notes.md").ID
	run := func(args ...string) string {
		output, _ := l.Run("", args...)
		return output
	}
	lab.Says(t, run("changes"), id, "LOST WORK")
	lab.Says(t, run("changes", id), "-my only copy")
	lab.Says(t, run("summary"), "Make the parser faster.", "lost work", "echo gone > notes.md")
	lab.Says(t, run("undo", id, "--yes"), "only the user")

	lab.Must(t, engine.Process.Kill())
	_ = engine.Wait()
	lab.Says(t, run("undo", "no-such-id", "--yes"), "no-such-id")
	lab.Says(t, run("undo", id, "--yes"), "notes.md")
	lab.Same(t, lab.Read(notes), "my only copy\n")
	run("forget", "--yes")
	lab.Omits(t, run("changes"), id)
}

func TestARestartKeepsWhatTightensAndDropsWhatLoosens(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Jev.Answer(lab.Risky())
	engine, agent := l.Serve(), l.Session("one")
	refused := agent.Expect("npm publish", "blocked jev")
	agent.Do(protocol.RuleAdd, protocol.RuleEdit{List: protocol.ListDeny, Pattern: "echo no *"})
	agent.Do(protocol.RuleAdd, protocol.RuleEdit{List: protocol.ListAllow, Pattern: "./task"})
	agent.Do(protocol.Pause, protocol.Window{})
	lab.Must(t, engine.Process.Signal(syscall.SIGTERM))
	_ = engine.Wait()

	l.Serve()
	agent = l.Session("one")
	agent.Expect("echo no 1", "blocked config")
	agent.Expect("./task", "blocked jev")
	agent.Do(protocol.Grant, protocol.Target{ID: refused.ID})
	agent.Expect("npm publish", "allowed grant")
}

func TestAProgramGetsNoticesAsTextAndOneThatFailsIsReported(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	heard := l.Root + "/heard"
	l.Configure(fmt.Sprintf(`"notify": {"desktop": false, "command": ["tee", %q]}`, heard))
	l.Write(l.Project+"/notes.md", "my only copy\n")
	l.Serve()
	agent := l.Session("one")
	l.Act(agent, "echo '$(touch ../ran)\"' > notes.md")
	lab.WaitFor(t, "the notice", func() bool { return strings.HasSuffix(strings.TrimSpace(lab.Read(heard)), "}") })
	var notice struct{ Event, Session, Cwd, Summary string }
	lab.Must(t, json.Unmarshal([]byte(lab.Read(heard)), &notice))
	lab.Same(t, []string{notice.Event, notice.Session, notice.Cwd}, []string{"lost", "one", l.Project})
	lab.Says(t, notice.Summary, "$(touch ../ran)")
	_, err := os.Stat(l.Paths.Home + "/ran")
	lab.Same(t, os.IsNotExist(err), true)

	l.Configure(`"gate": {"holdSeconds": 60}, "notify": {"desktop": false, "command": ["false"]}`)
	agent.Do(protocol.SessionWorking, nil)
	agent.Do(protocol.SessionIdle, protocol.Idle{})
	lab.WaitFor(t, "the report", func() bool {
		status, err := agent.Status(t.Context(), "")
		return err == nil && strings.Contains(fmt.Sprint(status.Problems), protocol.ProblemNotify)
	})
}

func TestAPipeInPlaceOfTheLogHangsNothing(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	lab.Must(t, syscall.Mkfifo(l.Paths.Log(), 0o600))
	l.Serve()
	agent := l.Session("one")
	for range 50 {
		agent.Expect("echo "+strings.Repeat("a ", 2000), "allowed readonly")
	}
	output, ok := l.Run("", "stats")
	lab.Same(t, ok, false)
	lab.Says(t, output, "log")
}

func TestADiffKeepsCredentialsFromAllAndProtectedPathsFromAgents(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Configure(`"gate": {"protectedPaths": ["plans"]}`)
	l.Shell("echo 'the merger' > plans; echo 'COLOUR=dark-green' > .env; echo 'plain words' > notes")
	l.Write(l.Project+"/tidy.sh", "rm plans .env notes")
	l.Serve()
	agent := l.Session("one")
	id := l.Act(agent, "sh tidy.sh").ID

	asAgent, _ := l.Run("", "changes", id)
	lab.Says(t, asAgent, "plain words")
	lab.Omits(t, asAgent, "merger", "dark-green")
	var preview protocol.UndoPreview
	lab.Must(t, agent.Call(t.Context(), protocol.GetUndoPreview, protocol.UndoRequest{ID: id}, &preview))
	lab.Says(t, preview.Diff, "+plain words", "+the merger")
	lab.Omits(t, preview.Diff, "dark-green")
}
