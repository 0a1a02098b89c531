package protocol

import "encoding/json"

// Call is a tool call in pi's terms.
type Call struct {
	Tool  string          `json:"tool"`
	Input json.RawMessage `json:"input"`
	// CallID is the client's name for the call, by which it sends the Result.
	CallID string `json:"callId,omitempty"`
	// Prefix is the start of the command that the agent did not write. It is judged, but left out of the summary.
	Prefix string `json:"prefix,omitempty"`
	// Cwd is where the call runs, if not in the session's folder. The session's project and config still count.
	Cwd string `json:"cwd,omitempty"`
	// Shells lists each shell that could run a command: "bash", "bash3", "zsh" or "sh". Empty means bash.
	Shells []string `json:"shells,omitempty"`
	// ReadOnlyHint says that an MCP tool's server marks it as read-only.
	ReadOnlyHint bool `json:"readOnlyHint,omitempty"`
	// DeadlineMs is how long the caller can wait, holds included. Zero leaves it to the engine.
	DeadlineMs int `json:"deadlineMs,omitempty"`
}

// Verdict answers Judge. Any Status but "allowed" is a block.
type Verdict struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Layer  string `json:"layer"`
	// Reason, of a block, is the whole message for the agent. It names levers as this agent's user would type them.
	Reason string `json:"reason"`
	// Advice is the next move that a block's Reason ends with, in parts.
	Advice *Advice `json:"advice,omitempty"`
	// Command is set if the call is to run inside the sandbox. The client runs it once with `bash -c`, in place
	// of the call's own command.
	Command string `json:"command,omitempty"`
	// Widget holds the lines to draw above pi's editor, safe to draw. Without any, the old ones stay.
	Widget []string `json:"widget,omitempty"`
	// Entry asks for Widget to be added to the transcript too.
	Entry bool `json:"entry,omitempty"`
	// Warning is for the user, and safe to draw.
	Warning string `json:"warning,omitempty"`
}

// Allowed reports whether the call may run.
func (v Verdict) Allowed() bool { return v.Status == "allowed" }

// Advice is what can be done about a block.
type Advice struct {
	Text   string  `json:"text,omitempty"`   // what the agent can do
	Levers []Lever `json:"levers,omitempty"` // what the user can do
}

// A Lever is one of the user's ways to lift a block.
type Lever struct {
	Method   string `json:"method"`             // on the socket
	Argument string `json:"argument,omitempty"` // a judgment's id, or a guard's rule
	Typed    string `json:"typed"`              // as this agent's user types it
}

// Result says that an allowed call has ended.
type Result struct {
	CallID   string `json:"callId"`
	Output   string `json:"output"`
	IsError  bool   `json:"isError,omitempty"`
	ExitCode *int   `json:"exitCode,omitempty"`
	// Texts are the strings of the tool's result, whole, to be masked before the chat model gets them.
	Texts []string `json:"texts,omitempty"`
}

// Finished answers Result.
type Finished struct {
	// Masked holds Result.Texts with the secrets masked, one for one. It is left out if none needed a mask.
	Masked []string `json:"masked,omitempty"`
	// Note is to be added to the result for the agent: what the sandbox refused, or news that no notice could bring.
	Note string `json:"note,omitempty"`
	// Warning is for the user, and safe to draw.
	Warning string `json:"warning,omitempty"`
}
