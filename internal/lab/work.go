package lab

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"jevpermit/internal/protocol"
)

// Shell runs a harmless script in the project as the user, and returns what it printed.
func (l *Lab) Shell(script string) string {
	l.t.Helper()
	output, err := l.shell("set -e\n" + script)
	if err != nil {
		l.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return output
}

func (l *Lab) shell(script string) (string, error) {
	command := exec.Command("bash", "-c", script)
	command.Dir, command.Env = l.Project, l.Environ()
	output, err := command.CombinedOutput()
	return string(output), err
}

// NeedGit gives git an identity, or skips the test where there is no git.
func (l *Lab) NeedGit() {
	l.t.Helper()
	Need(l.t, "git")
	l.Write(l.Paths.Home+"/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n"+
		"[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n[protocol \"file\"]\nallow = always\n")
}

// Need skips a test unless a program is installed. Under CI it fails instead, since CI skips nothing.
func Need(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

// An Act is a command that an agent asked for and, if it was allowed, ran.
type Act struct {
	protocol.Verdict
	protocol.Finished `json:"-"`
	Output            string
	ExitCode          int
}

// Act has a harmless command judged, runs it as pi would, and reports its result.
func (l *Lab) Act(s Session, command string) Act {
	l.t.Helper()
	var act Act
	input, err := json.Marshal(map[string]string{"command": command})
	Must(l.t, err)
	call := protocol.Call{Tool: "bash", Input: input, CallID: rand.Text()}
	Must(l.t, s.Call(context.Background(), protocol.Judge, call, &act.Verdict))
	if !act.Allowed() {
		return act
	}
	act.Output, err = l.shell(cmp.Or(act.Command, command))
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		act.ExitCode = exit.ExitCode()
	} else {
		Must(l.t, err)
	}
	result := protocol.Result{
		CallID: call.CallID, Output: act.Output, Texts: []string{act.Output}, IsError: act.ExitCode != 0,
		ExitCode: &act.ExitCode,
	}
	Must(l.t, s.Call(context.Background(), protocol.SessionResult, result, &act.Finished))
	return act
}

// MemoryMB reads a field such as VmHWM from a process's status. It is 0 where there is no /proc.
func MemoryMB(pid int, field string) float64 {
	var kilobytes float64
	_, rest, _ := strings.Cut(Read(fmt.Sprintf("/proc/%d/status", pid)), field+":")
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes * 1024 / 1e6
}
