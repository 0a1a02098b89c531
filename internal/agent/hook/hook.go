// Package hook puts the gate in front of Claude Code, Codex and Gemini CLI. These hosts let a call through when a
// hook fails, so every failure here becomes a deny. It never says allow, which would skip the host's own prompts.
package hook

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"jevpermit/config"
	"jevpermit/internal/launch"
	"jevpermit/internal/protocol"
	"jevpermit/internal/textfile"
	"jevpermit/internal/verdict"
)

const (
	// Deadline is the longest that a hook takes, holds included. It is within every host's default time limit.
	Deadline = 50 * time.Second
	// patience is how long the input, and an engine's start or greeting, may take.
	patience = 5 * time.Second
)

// A Host is an agent that runs hooks.
type Host struct {
	Name, Title            string
	toolEvent, promptEvent string
	stopEvent              string
	resultEvents           []string
	projectVariable        string // names the folder that the session started in
	folderVariable         string // moves its settings
	folder, file           string
	timeout                int    // a minute, in the host's unit
	AfterInstall           string // what the user must do next
}

// Hosts lists the agents that can be gated.
func Hosts() []Host {
	return []Host{{
		Name: "claude", Title: "Claude Code", toolEvent: "PreToolUse", promptEvent: "UserPromptSubmit", stopEvent: "Stop",
		resultEvents: []string{"PostToolUse", "PostToolUseFailure"}, projectVariable: "CLAUDE_PROJECT_DIR",
		folderVariable: "CLAUDE_CONFIG_DIR", folder: ".claude", file: "settings.json", timeout: 60,
		AfterInstall: "Restart Claude Code.",
	}, {
		Name: "codex", Title: "Codex", toolEvent: "PreToolUse", promptEvent: "UserPromptSubmit", stopEvent: "Stop",
		resultEvents: []string{"PostToolUse"}, folderVariable: "CODEX_HOME", folder: ".codex", file: "hooks.json", timeout: 60,
		AfterInstall: "Codex skips hooks until you trust them: type /hooks in it.",
	}, {
		Name: "gemini", Title: "Gemini CLI", toolEvent: "BeforeTool", promptEvent: "BeforeAgent", stopEvent: "AfterAgent",
		resultEvents: []string{"AfterTool"}, projectVariable: "GEMINI_PROJECT_DIR",
		folderVariable: "GEMINI_CLI_HOME", folder: ".gemini", file: "settings.json", timeout: 60_000,
		AfterInstall: "Restart Gemini CLI.",
	}}
}

// shells lists those that the host may run a command with.
func (h Host) shells() []string {
	switch {
	case h.Name == "codex": // whose model chooses, and does not say
		return []string{"bash", "bash3", "zsh", "sh"}
	case h.Name == "claude" && strings.Contains(filepath.Base(os.Getenv("SHELL")), "zsh"):
		return []string{"zsh"}
	case runtime.GOOS == "darwin":
		return []string{"bash", "bash3", "zsh"}
	}
	return nil
}

// An event is what a host writes to its hook.
type event struct {
	Name     string          `json:"hook_event_name"`
	Session  string          `json:"session_id"`
	Subagent string          `json:"agent_id"`
	Cwd      string          `json:"cwd"`
	Prompt   string          `json:"prompt"`
	Tool     string          `json:"tool_name"`
	Input    json.RawMessage `json:"tool_input"`
	CallID   string          `json:"tool_use_id"`
	// What the agent said last, by Claude Code and Codex, and by Gemini CLI.
	LastMessage string `json:"last_assistant_message"`
	Response    string `json:"prompt_response"`

	host string
}

// Answer reads one event, and returns what to print.
func (h Host) Answer(ctx context.Context, paths config.Paths, input io.Reader) string {
	ctx, cancel := context.WithTimeout(ctx, Deadline)
	defer cancel()
	e, err := read(ctx, input)
	e.host = h.Name
	var refusal string
	switch {
	case err != nil:
	case e.Name == h.promptEvent:
		return h.hearPrompt(ctx, paths, e)
	case slices.Contains(h.resultEvents, e.Name):
		return h.hearResult(ctx, paths, e)
	case e.Name == h.stopEvent:
		// Without this news a session only looks busy for a while longer.
		_ = h.tell(ctx, paths, e, protocol.SessionIdle, protocol.Idle{AgentSaid: cmp.Or(e.LastMessage, e.Response)})
	case strings.EqualFold(e.Name, h.toolEvent) || e.Name == "":
		refusal, err = h.judge(ctx, paths, e)
	case e.Tool != "" && !slices.Contains(laterEvents, e.Name):
		err = fmt.Errorf("the hook does not know the event %q", e.Name)
	}
	if err != nil {
		return h.Deny(err)
	}
	return h.reply(refusal)
}

// laterEvents name a tool whose call has been judged already.
var laterEvents = []string{
	"PermissionRequest", "PermissionDenied", "PostToolUse", "PostToolUseFailure", "postToolUse", "AfterTool",
}

// Deny is the answer when the call could not be judged.
func (h Host) Deny(cause error) string {
	return h.reply(
		fmt.Sprintf("%s it could not be judged: %v. Tell the user, who can run `jevpermit-tui doctor`.",
			verdict.BlockPrefix, cause),
	)
}

func (h Host) reply(refusal string) string {
	reason, _ := json.Marshal(refusal)
	switch gemini := h.Name == "gemini"; {
	case refusal == "" && gemini:
		return "{}\n"
	case refusal == "":
		return ""
	case gemini:
		return fmt.Sprintf(`{"decision":"deny","reason":%s}`+"\n", reason)
	}
	return fmt.Sprintf(
		`{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":%s}}`+"\n",
		reason,
	)
}

func read(ctx context.Context, input io.Reader) (event, error) {
	var e event
	done := make(chan error, 1)
	go func() {
		content, err := io.ReadAll(io.LimitReader(input, protocol.MaxMessage+1))
		if len(content) > protocol.MaxMessage {
			err = protocol.ErrTooLong
		} else if err == nil {
			err = json.Unmarshal(textfile.TrimBOM(content), &e)
		}
		done <- err
	}()
	select {
	case err := <-done:
		if err != nil {
			return event{}, fmt.Errorf("the hook's input cannot be read: %w", err)
		}
		return e, nil
	case <-time.After(patience):
	case <-ctx.Done():
	}
	return event{}, errors.New("the hook's input did not end")
}

// judge has a tool's calls judged, and returns the reasons of those refused.
func (h Host) judge(ctx context.Context, paths config.Paths, e event) (refusal string, err error) {
	calls, err := e.calls()
	if err != nil {
		return "", err
	}
	client, err := h.open(ctx, paths, e)
	if err != nil {
		return "", err
	}
	defer client.Close()
	// Every file of a patch is judged, so that the user can allow all that were refused before the retry.
	var refusals []string
	deadline, _ := ctx.Deadline()
	for i, call := range calls {
		var v protocol.Verdict
		call.CallID, call.Cwd, call.Shells = e.callID(i), e.Cwd, h.shells()
		call.DeadlineMs = max(1, int((time.Until(deadline) - time.Second).Milliseconds()))
		if err := client.Call(ctx, protocol.Judge, call, &v); err != nil {
			return "", err
		}
		if !v.Allowed() {
			refusals = append(refusals,
				cmp.Or(v.Reason, verdict.BlockPrefix+" the engine gave no reason.")+about(call, len(calls)))
		}
	}
	return strings.Join(refusals, "\n"), nil
}

// callID names one of the calls that a tool's use stands for. Gemini CLI has no id, so there the use names itself.
func (e event) callID(part int) string {
	return fmt.Sprintf("%s/%d",
		cmp.Or(e.CallID, fmt.Sprintf("%.8x", sha256.Sum256(append([]byte(e.Tool), e.Input...)))), part)
}

func (h Host) open(ctx context.Context, paths config.Paths, e event) (*protocol.Client, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	open := protocol.Open{
		ID:       e.Session,
		Agent:    h.Name,
		Cwd:      cmp.Or(os.Getenv(h.projectVariable), e.Cwd),
		Protocol: protocol.Version,
		Hook:     true,
		Env:      map[string]string{},
	}
	for _, name := range config.ProviderVariables() {
		if key := os.Getenv(name); key != "" {
			open.Env[name] = key
		}
	}
	client, err := protocol.Dial(paths.Socket, nil)
	for tries := 0; errors.Is(err, protocol.ErrNoEngine) && ctx.Err() == nil; tries++ {
		// A new engine gives way at once to one that is on its way out, so it may take another.
		if tries%50 == 0 {
			if err := launch.Engine(paths, "--until-idle").Start(); err != nil {
				return nil, err
			}
		}
		time.Sleep(10 * time.Millisecond)
		client, err = protocol.Dial(paths.Socket, nil)
	}
	if err != nil {
		return nil, err
	}
	if err := client.Call(ctx, protocol.SessionOpen, open, nil); err != nil {
		client.Close()
		return nil, fmt.Errorf("the engine did not open the session: %w", err)
	}
	return client, nil
}
