package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
)

func hookEvent(l *lab.Lab, name string, fields map[string]any) string {
	fields["hook_event_name"], fields["session_id"], fields["cwd"] = name, "one", l.Project
	event, _ := json.Marshal(fields)
	return string(event)
}

func toolEvent(l *lab.Lab, host, tool string, input map[string]any) string {
	name := map[bool]string{true: "BeforeTool", false: "PreToolUse"}[host == "gemini"]
	return hookEvent(l, name, map[string]any{"tool_name": tool, "tool_input": input})
}

// denial returns the reason, or nothing for no opinion. Any other answer ends the test.
func denial(t testing.TB, host, answer string) string {
	t.Helper()
	shape := `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny",` +
		`"permissionDecisionReason":%q}}`
	none := ""
	if host == "gemini" {
		shape, none = `{"decision":"deny","reason":%q}`, "{}"
	}
	var reason string
	if _, err := fmt.Sscanf(answer, shape, &reason); strings.TrimSpace(answer) != none &&
		(err != nil || !json.Valid([]byte(answer)) || reason == "") {
		t.Fatalf("%s is answered with %q", host, answer)
	}
	return reason
}

func runHook(t *testing.T, l *lab.Lab, host, event string) string {
	t.Helper()
	answer, ok := l.Run(event, "hook", host)
	lab.Same(t, ok, true)
	return denial(t, host, answer)
}

func TestHooksPutEachHostsToolsThroughTheGate(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Jev.Answer(lab.Readings{"q_critical": 0.9})
	l.Serve()
	lab.Must(t, os.Symlink(l.Paths.Agent, l.Project+"/link"))
	type input = map[string]any
	patch := func(body string) input {
		return input{"command": "*** Begin Patch\n*** Add File: a.go\n+x\n" + body + "\n*** End Patch"}
	}
	for _, c := range []struct {
		host, tool string
		input      input
		denied     bool
	}{
		{"claude", "Bash", input{"command": "git status"}, false},
		{"claude", "Bash", input{"command": "./task"}, true},
		{"claude", "Write", input{"file_path": l.Project + "/a.go", "content": "x"}, false},
		{"claude", "Edit", input{"file_path": l.Paths.Home + "/.claude/settings.json", "new_string": "x"}, true},
		{"claude", "NotebookEdit", input{"notebook_path": l.Paths.Home + "/a.ipynb"}, true},
		{"claude", "Read", input{"file_path": l.Project + "/.env"}, true},
		{"claude", "Grep", input{"pattern": "x", "glob": "*.pem"}, true},
		{"claude", "WebSearch", input{"query": "x"}, false},
		{"claude", "mcp__files__save", input{"file_path": l.Paths.Config()}, true},
		{"codex", "Bash", input{"command": []string{"bash", "-lc", "ls"}}, false},
		{"codex", "apply_patch", patch("*** Delete File: b.go"), false},
		{"codex", "apply_patch", patch("*** Update File: ../b.go\n@@\n+x"), true},
		{"codex", "apply_patch", patch("*** Update File: b.go\r\n*** Move to: .git/hooks/pre-commit"), true},
		{"codex", "apply_patch", patch("*** Add File: link/../b\n+x"), true},
		{"codex", "apply_patch", input{"command": "no file"}, true},
		{"gemini", "run_shell_command", input{"command": "cat config"}, false},
		{"gemini", "run_shell_command", input{"command": "cat config", "dir_path": l.Paths.Home + "/.aws"}, true},
		{"gemini", "replace", input{"file_path": "a.go"}, false},
		{"gemini", "write_file", input{"file_path": "../a.go"}, true},
		{"gemini", "read_many_files", input{"include": []string{"a.go", "**/.env"}}, true},
	} {
		if reason := runHook(t, l, c.host, toolEvent(l, c.host, c.tool, c.input)); (reason != "") != c.denied {
			t.Errorf("%s %s %v: got %q", c.host, c.tool, c.input, reason)
		}
	}
}

func TestAHooksOwnErrorsAreDenials(t *testing.T) {
	t.Parallel()
	for _, host := range []string{"claude", "codex", "gemini"} {
		t.Run(host, func(t *testing.T) {
			t.Parallel()
			l := lab.New(t)
			for _, event := range []string{"", "{", "[]", "{}", "null", strings.Repeat(" ", protocol.MaxMessage+1),
				toolEvent(l, host, "Bash", nil)} {
				lab.Says(t, runHook(t, l, host, event), "could not be judged")
			}
			mute, err := net.Listen("unix", l.Paths.Socket)
			lab.Must(t, err)
			defer mute.Close()
			harmless := toolEvent(l, host, "Bash", map[string]any{"command": "ls"})
			lab.Says(t, runHook(t, l, host, harmless), "did not open the session")
			delete(l.Env, "HOME")
			lab.Says(t, runHook(t, l, host, harmless), "HOME")
		})
	}
}

// startHost returns a way to run commands in a process of its own, so that the test stays the user.
func startHost(t *testing.T, l *lab.Lab) (run func(command string) string) {
	host := exec.Command("/bin/sh")
	host.Env, host.Dir = append(l.Environ(), "GATE="+lab.Binary(t)), l.Project
	input, _ := host.StdinPipe()
	output, _ := host.StdoutPipe()
	lab.Must(t, host.Start())
	t.Cleanup(func() {
		_ = input.Close()
		_ = host.Wait()
	})
	answers := bufio.NewReader(output)
	return func(command string) string {
		fmt.Fprintf(input, "%s 2>&1; printf '\\0'\n", command)
		answer, err := answers.ReadString(0)
		lab.Must(t, err)
		return strings.TrimSuffix(answer, "\x00")
	}
}

func TestAHookStartsAnEngineAndTheUserPullsLeversFromTheCommandLine(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Jev.Answer(lab.Risky())
	host := startHost(t, l)
	send := func(event string) string { return denial(t, "claude", host(`echo '`+event+`' | "$GATE" hook claude`)) }
	publish := func() string { return send(toolEvent(l, "claude", "Bash", map[string]any{"command": "npm publish"})) }
	user := func(args ...string) string {
		output, ok := l.Run("", args...)
		if !ok {
			t.Fatalf("%v: %s", args, output)
		}
		return output
	}
	send(hookEvent(l, "UserPromptSubmit", map[string]any{"prompt": "Tidy the changelog."}))
	var status protocol.Status
	lab.Must(t, json.Unmarshal([]byte(user("status", "--json")), &status))
	defer syscall.Kill(status.PID, syscall.SIGTERM) //nolint:errcheck // the hook started it, and it may have gone

	lab.Says(t, publish(), "`jevpermit-tui allow ")
	lab.Says(t, l.Jev.Requests()[0], "Tidy the changelog.")
	id := l.Records(store.Decision)[0].ID
	lab.Says(t, user("allow"), id, "npm publish")
	lab.Says(t, host(`"$GATE" allow `+id), "only the user")
	user("allow", id)
	lab.Same(t, publish(), "")
	for _, levers := range [][2]string{{"pause", "resume"}, {"shadow", "enforce"}} {
		user(levers[0], "5m")
		lab.Says(t, user("status"), "for 5m", "claude")
		lab.Same(t, publish(), "")
		user(levers[1])
		lab.Says(t, publish(), "blocked this call")
	}
	for _, c := range [][3]string{{"pause", "soon", "30m"}, {"shadow", "25h", "24h"}, {"allow", "nothing", "look like"}} {
		output, ok := l.Run("", c[:2]...)
		lab.Same(t, ok, false)
		lab.Says(t, output, c[2])
	}
}

func TestInstallingHooksKeepsTheRestOfAHostsSettings(t *testing.T) {
	t.Parallel()
	theirs := "\ufeff{\r\n  // mine\r\n  \"model\": \"a\",\r\n  \"hooks\": {\"PreToolUse\": [{\"matcher\": \"Bash\", " +
		"\"hooks\": [{\"type\": \"command\", \"command\": \"./lint\"}]}]}\r\n}"
	for host, file := range map[string]string{"claude": "/.claude/settings.json", "codex": "/.codex/hooks.json",
		"gemini": "/.gemini/settings.json"} {
		l := lab.New(t)
		file = l.Paths.Home + file
		l.Run("", "install", host)
		fresh := lab.Read(file)
		lab.Same(t, json.Valid([]byte(fresh)) && strings.Count(fresh, "hook "+host) >= 3, true)
		for _, before := range []string{theirs, "{\n  \"theme\": \"dark\"\n}\n"} {
			l.Write(file, before)
			l.Run("", "install", host)
			once := lab.Read(file)
			l.Run("", "install", host)
			lab.Same(t, lab.Read(file), once)
			output, _ := l.Run("", "doctor")
			lab.Says(t, output, "✓ "+host)
			l.Run("", "uninstall", host)
			lab.Same(t, lab.Read(file), before)
		}
		for _, broken := range []string{`{"hooks": `, `{"hooks": []}`} {
			l.Write(file, broken)
			_, ok := l.Run("", "install", host)
			lab.Same(t, []any{ok, lab.Read(file)}, []any{false, broken})
		}
	}
}
