package hook

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"jevpermit/config"
	"jevpermit/internal/protocol"
)

// machineText matches what hosts put into a prompt that the user did not type: a subagent's report, a command's
// output, and the content of files.
var machineText = regexp.MustCompile(`(?s)(<(task-notification|teammate-message|system-reminder|local-command-stdout|` +
	`bash-stdout|subagent_notification|hook_context)[ >]|--- Content from referenced files ---).*`)

// typedPart drops everything from the first machine text on, since such text can fake its own end.
func typedPart(prompt string) string {
	return strings.TrimSpace(machineText.ReplaceAllString(prompt, ""))
}

func (h Host) tell(ctx context.Context, paths config.Paths, e event, method string, params any) error {
	client, err := h.open(ctx, paths, e)
	if err != nil {
		return err
	}
	defer client.Close()
	return client.Call(ctx, method, params, nil)
}

// hearPrompt passes the user's words on. If it cannot, it stops the prompt: the agent must not act on words that the
// gate has not heard, which may forbid something.
func (h Host) hearPrompt(ctx context.Context, paths config.Paths, e event) string {
	typed := typedPart(e.Prompt)
	if e.Subagent != "" || typed == "" {
		return h.reply("")
	}
	err := h.tell(ctx, paths, e, protocol.SessionPrompt, protocol.Prompt{Text: typed})
	if err == nil {
		return h.reply("")
	}
	decision := "block"
	if h.Name == "gemini" {
		decision = "deny"
	}
	return line(
		map[string]string{"decision": decision, "reason": "jev-permit did not get your message, so it was not sent: " +
			err.Error() + ". Send it again, or run `jevpermit-tui doctor`."},
	)
}

// hearResult says that a call has ended, and passes the engine's news on to the agent. If the engine does not hear it, the
// session's next prompt or stop ends the call.
func (h Host) hearResult(ctx context.Context, paths config.Paths, e event) string {
	calls, _ := e.calls() // a call that cannot be read was denied
	client, err := h.open(ctx, paths, e)
	if err != nil {
		return h.reply("")
	}
	defer client.Close()
	var notes, warnings []string
	for i := range calls {
		var finished protocol.Finished
		result := protocol.Result{CallID: e.callID(i), IsError: strings.HasSuffix(e.Name, "Failure")}
		if client.Call(ctx, protocol.SessionResult, result, &finished) == nil {
			notes, warnings = append(notes, finished.Note), append(warnings, finished.Warning)
		}
	}
	answer := map[string]any{}
	if note := strings.TrimSpace(strings.Join(notes, "\n")); note != "" {
		answer["hookSpecificOutput"] = map[string]string{"hookEventName": e.Name, "additionalContext": note}
	}
	if warning := strings.TrimSpace(strings.Join(warnings, "\n")); warning != "" {
		answer["systemMessage"] = warning
	}
	if len(answer) == 0 {
		return h.reply("")
	}
	return line(answer)
}

func line(answer any) string {
	encoded, _ := json.Marshal(answer) // it holds only text
	return string(encoded) + "\n"
}
