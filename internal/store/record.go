// Package store writes, tails and sums up the decision log.
package store

import (
	"time"

	"jevpermit/internal/verdict"
)

// Version is the format of the records written. The original extension's records have none.
const Version = 1

// Kind says which of a Record's fields apply.
type Kind string

// The kinds of record.
const (
	Decision Kind = "decision" // a verdict on a call
	Ask      Kind = "ask"      // a request to the model
	Window   Kind = "window"   // a pause or shadow window opened or closed
	Lever    Kind = "lever"    // any other lever
	Result   Kind = "result"   // how an allowed call ended, under its decision's ID
	Turn     Kind = "turn"     // a session began or ended a piece of work
)

// The values of Action in a Turn record.
const (
	TurnStarted = "start"
	TurnEnded   = "end"
)

// A Record is one line of the log. Its text is redacted, but not yet safe to draw.
type Record struct {
	Kind    Kind      `json:"kind"`
	V       int       `json:"v,omitempty"`
	Time    time.Time `json:"ts"`
	ID      string    `json:"id,omitempty"`      // of the decision; an ask or a lever names the one it belongs to
	Session string    `json:"session,omitempty"` // empty for a lever on all sessions
	Agent   string    `json:"agent,omitempty"`
	Cwd     string    `json:"cwd,omitempty"`

	// A decision.
	Tool       string              `json:"tool,omitempty"`
	Layer      verdict.Layer       `json:"layer,omitempty"`
	Status     verdict.Status      `json:"status,omitempty"`
	Reason     string              `json:"reason,omitempty"`  // one sentence, without the block prefix
	Advice     string              `json:"advice,omitempty"`  // the next move that the agent was given
	Summary    string              `json:"summary,omitempty"` // the command or path, clipped
	Command    string              `json:"command,omitempty"`
	Path       string              `json:"path,omitempty"`
	Segments   []verdict.Segment   `json:"segments,omitempty"`
	Rule       string              `json:"rule,omitempty"` // the deciding pattern, pack, or row of the table
	Profile    string              `json:"profile,omitempty"`
	Class      verdict.Class       `json:"class,omitempty"`
	Sensitive  bool                `json:"sensitive,omitempty"`
	Hazards    []string            `json:"hazards,omitempty"`
	Findings   []string            `json:"policyReasons,omitempty"` // why the call was not local, under the original's name
	Conditions []verdict.Condition `json:"conditions,omitempty"`
	Flagged    []string            `json:"flagged,omitempty"`   // the guard's rules that fired
	HeldMs     float64             `json:"heldMs,omitempty"`    // time spent waiting for the user, not in LatencyMs
	Contained  bool                `json:"contained,omitempty"` // it was to run inside the sandbox
	Unsaved    bool                `json:"unsaved,omitempty"`   // it passed before the project could be saved
	NoModel    bool                `json:"noModel,omitempty"`   // it needed a model, and there was none to ask

	// A result, which repeats its decision's Tool and Summary, and has its running time in DurationMs.
	// A call that ended well, soon and with nothing to tell has none.
	ExitCode  *int             `json:"exitCode,omitempty"`
	Failed    bool             `json:"failed,omitempty"`
	Masks     int              `json:"masks,omitempty"`
	Denials   []verdict.Denial `json:"denials,omitempty"`
	Changed   int              `json:"changed,omitempty"` // the number of files
	Files     []string         `json:"files,omitempty"`   // the first few of them
	Lost      []string         `json:"lost,omitempty"`    // the first few whose content was lost work
	Protected bool             `json:"protected,omitempty"`
	Commits   int              `json:"commits,omitempty"`

	// A turn.
	Label string `json:"label,omitempty"` // the session's
	Task  string `json:"task,omitempty"`  // the start of the user's first message

	// Ended is a decision's result, for a reader that has joined the two. It is never written.
	Ended *Record `json:"-"`
	// Granted and Undone are likewise joined from the levers that name the decision.
	Granted, Undone bool `json:"-"`

	// An ask. A decision that the model made repeats Model and USD; sums count only the ask's.
	Provider     string             `json:"provider,omitempty"`
	Model        string             `json:"model,omitempty"`
	OK           *bool              `json:"ok,omitempty"`
	Error        string             `json:"error,omitempty"`
	Answers      map[string]float64 `json:"answers,omitempty"`
	InputTokens  int                `json:"inputTokens,omitempty"`
	OutputTokens int                `json:"outputTokens,omitempty"`
	USD          float64            `json:"usd,omitempty"`
	State        string             `json:"state,omitempty"` // what was sent, with the guard's debug on

	LatencyMs float64 `json:"latencyMs"`

	// A window or a lever. A lever uses ID, Summary and Rule for what it acted on.
	Window     string `json:"window,omitempty"` // "pause" or "shadow"
	Action     string `json:"action,omitempty"` // "open" or "close"; of a lever, its method on the socket
	DurationMs int64  `json:"durationMs,omitempty"`
	By         string `json:"by,omitempty"`    // "user", "agent", "timeout" or "exit"
	Via        string `json:"via,omitempty"`   // the channel through which the user pulled it
	Scope      string `json:"scope,omitempty"` // of an answer or a rule; of an undo, its mode
	// CallsUndone says, of each call that an undo took back or brought back, whether that is now undone.
	CallsUndone map[string]bool `json:"callsUndone,omitempty"`
}

// Judged reports whether the model's readings had a part in a decision.
func (r *Record) Judged() bool {
	return r.Layer == verdict.Jev || r.Layer == verdict.Shadow || len(r.Conditions) > 0
}

// Readings returns a decision's readings, and their thresholds, by question.
func (r *Record) Readings() (readings, thresholds map[string]float64) {
	readings, thresholds = map[string]float64{}, map[string]float64{}
	for _, c := range r.Conditions {
		readings[c.ID], thresholds[c.ID] = c.P, c.Threshold
	}
	return readings, thresholds
}

// Size is roughly how many bytes of text a record holds.
func (r *Record) Size() int {
	size := len(r.Command) + len(r.Summary) + len(r.Reason) + len(r.Path) + len(r.Advice) + len(r.State) + len(r.Error)
	size += 32 * len(r.CallsUndone)
	for _, segment := range r.Segments {
		size += len(segment.Text) + 64
	}
	return size
}

// LostWork reports whether a decision's call is known to have lost work.
func (r *Record) LostWork() bool { return r.Ended != nil && len(r.Ended.Lost) > 0 }
