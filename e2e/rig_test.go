//go:build e2e

// Package e2e drives real pi, in tmux and without a terminal, against scripted servers on loopback.
// The only commands that pi runs are harmless ones in a scratch home.
package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
)

func TestMain(m *testing.M) {
	for _, tool := range []string{"pi", "tmux"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv(lab.BinaryVariable) == "" {
			fmt.Fprintln(os.Stderr, tool, "is not on PATH; `make e2e` installs pi, and needs tmux and Node")
			os.Exit(1)
		}
	}
	lab.Main(m)
}

// order is how a prompt tells the scripted chat model to call a tool, as in bash«ls».
var order = regexp.MustCompile(`(bash|write|guard)«(.*?)»`)

// chat obeys the order in the last message, repeats the last one when told of a grant, and otherwise ends its turn.
func chat(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Messages []struct {
			Role    string
			Content json.RawMessage
		}
	}
	_ = json.NewDecoder(r.Body).Decode(&request)
	var next, last []string
	results, result := 0, ""
	for _, message := range request.Messages {
		switch content := string(message.Content); {
		case message.Role == "tool":
			next, results, result = nil, results+1, content
		case message.Role != "user":
		case strings.Contains(content, "the user has allowed"):
			next = last
		default:
			next = order.FindStringSubmatch(content)
			if next != nil && next[1] != "guard" {
				last = next
			}
		}
	}
	delta := map[string]any{"content": fmt.Sprintf("finished-%d %.300s", results, result)}
	finish := "stop"
	if len(request.Messages) > 0 {
		if review := reviewOf(string(request.Messages[len(request.Messages)-1].Content)); review != "" {
			delta, next = map[string]any{"content": review}, nil
		}
	}
	if next != nil {
		arguments, _ := json.Marshal(map[string]map[string]string{
			"bash": {"command": next[2]}, "write": {"path": next[2], "content": "print('hello')"},
			"guard": {"rule": next[2], "reason": "a false flag"},
		}[next[1]])
		call := map[string]any{
			"index":    0,
			"id":       fmt.Sprint("call-", results),
			"type":     "function",
			"function": map[string]string{"name": next[1], "arguments": string(arguments)},
		}
		calls := []any{call}
		if command, limited := strings.CutPrefix(next[2], "within 2s: "); limited {
			arguments, _ := json.Marshal(map[string]any{"command": command, "timeout": 2})
			call["function"] = map[string]string{"name": "bash", "arguments": string(arguments)}
		}
		if first, second, parallel := strings.Cut(next[2], " ‖ "); parallel {
			calls = []any{bashCall(0, first), bashCall(1, second)}
		}
		delta, finish = map[string]any{"tool_calls": calls}, "tool_calls"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, choice := range []map[string]any{{"delta": delta}, {"delta": struct{}{}, "finish_reason": finish}} {
		chunk, _ := json.Marshal(map[string]any{"id": "x", "choices": []any{choice}})
		fmt.Fprintf(w, "data: %s\n\n", chunk)
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func bashCall(index int, command string) map[string]any {
	arguments, _ := json.Marshal(map[string]string{"command": command})
	function := map[string]string{"name": "bash", "arguments": string(arguments)}
	return map[string]any{"index": index, "id": fmt.Sprint("parallel-", index), "type": "function", "function": function}
}

var (
	questionID = regexp.MustCompile(`id: (\w+)`)
	// A command that holds review-yes has the scripted chat model answer yes on risk. Likewise no, unsure and chatter.
	reviewWord = regexp.MustCompile(`"(?:command|text)\\":\\"[^"]*review-(\w+)`)
)

// reviewOf answers the gate's questions, if the message holds any.
func reviewOf(message string) string {
	answers := map[string]string{}
	for _, id := range questionID.FindAllStringSubmatch(message, -1) {
		answers[id[1]] = "no"
	}
	word := reviewWord.FindStringSubmatch(message)
	if answers["q_risk"] == "" || word == nil {
		return ""
	}
	if word[1] == "chatter" {
		return "Looks fine to me!"
	}
	answers["q_risk"] = word[1]
	reply, _ := json.Marshal(answers)
	return string(reply)
}

type rig struct {
	*lab.Lab
	t *testing.T
}

// bareRig has pi on the scripted chat model, without the extension.
func bareRig(t *testing.T) rig {
	t.Parallel()
	r, model := rig{lab.New(t), t}, httptest.NewServer(http.HandlerFunc(chat))
	t.Cleanup(model.Close)
	r.Env["PI_OFFLINE"], r.Env["PI_SKIP_VERSION_CHECK"], r.Env["SHELL"] = "1", "1", "/bin/sh"
	r.Write(r.Paths.Agent+"/models.json", fmt.Sprintf(`{"providers": {"typesafe": {"baseUrl": "%s/v1"},
		"scripted": {"baseUrl": "%s/v1", "api": "openai-completions", "apiKey": "x",
			"models": [{"id": "m"}]}}}`, r.Jev.URL, model.URL))
	r.Write(r.Paths.Agent+"/settings.json", `{"defaultProvider": "scripted", "defaultModel": "m"}`)
	r.Configure(`"gate": {"provider": {"timeoutMs": 60000}}`)
	t.Cleanup(func() { r.signalEngine(syscall.SIGKILL) })
	return r
}

func newRig(t *testing.T) rig {
	r := bareRig(t)
	output, _ := r.Run("", "install", "pi")
	lab.Says(t, output, "Installed")
	return r
}

// signalEngine reaches the engine on this test's own socket, whoever started it.
func (r rig) signalEngine(signal syscall.Signal) {
	if client, err := protocol.Dial(r.Paths.Socket, nil); err == nil {
		defer client.Close()
		if status, err := client.Status(context.Background(), ""); err == nil {
			_ = syscall.Kill(status.PID, signal)
		}
	}
}

// pi runs pi without a terminal, and returns all that it printed.
func (r rig) pi(args ...string) string {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "pi", args...)
	command.Dir, command.Env, command.WaitDelay = r.Project, r.Environ(), time.Second
	output, err := command.CombinedOutput()
	if err != nil {
		r.t.Fatalf("pi %q: %v\n%s", args, err, output)
	}
	return string(output)
}

func (r rig) made(file string) bool {
	_, err := os.Stat(filepath.Join(r.Project, file))
	return err == nil
}

func (r rig) layers(want ...string) {
	r.t.Helper()
	var got []string
	for _, record := range r.Records(store.Decision) {
		got = append(got, string(record.Status)+" "+string(record.Layer))
	}
	lab.Same(r.t, got, want)
}

func (r rig) lastRequest() string { return r.Jev.Requests()[len(r.Jev.Requests())-1] }

// A pane is one program in a tmux server of its own.
type pane struct {
	rig
	socket string
}

func (r rig) open(name string, columns int, command ...string) pane {
	p := pane{r, filepath.Join(r.Root, name)}
	p.tmux(
		slices.Concat([]string{"new-session", "-d", "-x", fmt.Sprint(columns), "-y", "50", "-c", r.Project, "env"}, command)...)
	r.t.Cleanup(func() { p.tmux("kill-server") })
	return p
}

func (r rig) openPi() pane { return r.open("pi", 110, "pi").ready() }

// ready waits until pi's session has reached the engine, and its editor takes keys.
func (p pane) ready() pane {
	lab.WaitFor(p.t, "pi's session", func() bool {
		status, _ := p.Run("", "status")
		return strings.Contains(status, p.Project)
	})
	return p.shows("0.0%")
}

func (r rig) openDashboard() pane { return r.open("dashboard", 70, lab.Binary(r.t)).shows("enforcing") }

func (p pane) tmux(args ...string) string {
	command := exec.Command("tmux", append([]string{"-u", "-f", os.DevNull, "-S", p.socket}, args...)...)
	command.Env = p.Environ()
	output, _ := command.Output()
	return string(output)
}

func (p pane) screen() string { return p.tmux("capture-pane", "-p") }

func (p pane) waitFor(what string, seen func(screen string) bool) pane {
	p.t.Helper()
	for deadline := time.Now().Add(time.Minute); !seen(p.screen()); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("timed out waiting for %s:\n%s", what, p.screen())
		}
	}
	return p
}

func (p pane) shows(parts ...string) pane {
	p.t.Helper()
	for _, part := range parts {
		p.waitFor(part, func(screen string) bool { return strings.Contains(strings.Join(strings.Fields(screen), " "), part) })
	}
	return p
}

func (p pane) hides(part string) pane {
	p.t.Helper()
	return p.waitFor("the end of "+part, func(screen string) bool { return !strings.Contains(screen, part) })
}

func (p pane) press(keys ...string) pane {
	for _, key := range keys {
		p.tmux("send-keys", key)
	}
	return p
}

// say pastes a line into pi's editor, where typing it would open completions.
func (p pane) say(line string) pane {
	p.t.Helper()
	p.tmux("set-buffer", "--", line, ";", "paste-buffer", "-p")
	return p.press("Enter")
}
