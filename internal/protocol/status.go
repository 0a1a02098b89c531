package protocol

import "time"

// Status is the engine's state in memory. Decisions are in the log, not here.
type Status struct {
	Protocol int    `json:"protocol"`
	Version  string `json:"version"`
	PID      int    `json:"pid"`
	// State is what a new session would start with.
	State
	Sessions []Session `json:"sessions"` // connected ones, oldest first
	Refusals []Refusal `json:"refusals"` // oldest first
}

// The values of State.Mode. When several hold, Mode is the first of them.
const (
	ModePaused    = "paused"
	ModeDegraded  = "degraded"
	ModeShadow    = "shadow"
	ModeTripped   = "tripped"
	ModeEnforcing = "enforcing"
)

// State says how calls are being judged.
type State struct {
	Mode        string    `json:"mode"`
	PausedUntil time.Time `json:"pausedUntil,omitzero"`
	ShadowUntil time.Time `json:"shadowUntil,omitzero"`
	ProbeAt     time.Time `json:"probeAt,omitzero"` // while degraded, when the model is tried again
	Hold        bool      `json:"hold"`
	Profile     string    `json:"profile"`
	Provider    string    `json:"provider"`
	Model       string    `json:"model"`
	HasKey      bool      `json:"hasKey"`
	// Contain is ContainOn or ContainFailed in contained mode, and otherwise empty.
	Contain string `json:"contain,omitempty"`
	// UndoBytes is the size of the project's undo store, or of all of them where no project is named.
	UndoBytes int64     `json:"undoBytes,omitempty"`
	Problems  []Problem `json:"problems,omitempty"`
}

// The values of State.Contain.
const (
	ContainOn     = "on"
	ContainFailed = "failed" // a Problem says why
)

// The values of Problem.Kind.
const (
	ProblemNoKey      = "no-key"
	ProblemModel      = "model" // the last judgment failed
	ProblemConfig     = "config"
	ProblemUnapproved = "unapproved"
	ProblemLog        = "log"
	ProblemState      = "state" // what a restart keeps cannot be read or written
	ProblemUndo       = "undo"
	ProblemSandbox    = "sandbox"
	ProblemMask       = "mask"
	ProblemNotify     = "notify"
)

// A Problem is something that the user should mend. Text names the fix, and is safe to draw.
type Problem struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
	File string `json:"file,omitempty"`
}

// The values of Session.Activity.
const (
	ActivityWorking = "working"
	ActivityIdle    = "idle"
	ActivityWaiting = "waiting" // for the user: a call is held, or the agent stopped after a refusal
	ActivityStuck   = "stuck"
)

// Session is one agent's session.
type Session struct {
	ID     string `json:"id"`
	Agent  string `json:"agent"`
	Cwd    string `json:"cwd"`
	Name   string `json:"name,omitempty"`
	Parent string `json:"parent,omitempty"` // of a subagent
	// Label tells the session from its neighbours: its name, or else its folder's, made unique. It is safe to draw.
	Label   string `json:"label"`
	Project string `json:"project,omitempty"`
	// Task is the start of the user's first message, safe to draw.
	Task     string    `json:"task,omitempty"`
	Activity string    `json:"activity"`
	Since    time.Time `json:"since,omitzero"`  // when that activity, or the call under way, began
	Doing    string    `json:"doing,omitempty"` // the call that runs or waits, safe to draw
	// Rules holds the session's own patterns, by list.
	Rules map[string][]string `json:"rules,omitempty"`
	// Briefing is for the agent's system prompt: the sandbox's rules, in contained mode.
	Briefing string `json:"briefing,omitempty"`
	// Masks asks the client to send Result.Texts, and to withhold a result that it cannot have masked.
	Masks bool `json:"masks,omitempty"`
	State
	Guard *Guard `json:"guard,omitempty"` // under the guard profile
	// Banner is the widget's line for a mode other than enforcing, without the time left. It is safe to draw.
	Banner string `json:"banner,omitempty"`
	// Footer is the text for pi's status line, safe to draw.
	Footer string `json:"footer,omitempty"`
	// Records is gate.records.
	Records string `json:"records"`
	// WantsResults asks the client to send SessionResult.
	WantsResults bool `json:"wantsResults,omitempty"`
	// DeadlineMs is the longest that a judgment takes, holds aside.
	DeadlineMs int `json:"deadlineMs"`
}

// Guard is a session's state under the guard profile.
type Guard struct {
	Checked   int       `json:"checked"`
	Unchecked int       `json:"unchecked"`
	Blocked   int       `json:"blocked"`
	Rules     []string  `json:"rules"` // every id of the battery
	Allowed   []string  `json:"allowed,omitempty"`
	Requests  []Request `json:"requests,omitempty"`
}

// The values of Refusal.State.
const (
	StateRefused = "refused"
	StateHeld    = "held"    // waits for the user until Until
	StateGranted = "granted" // waits for the retry until Until
	StateUsed    = "used"
	StateExpired = "expired"
	StateRevoked = "revoked"
)

// A Refusal is an entry of the picker. Its text is redacted and safe to draw.
type Refusal struct {
	ID      string    `json:"id"` // the decision's, in the log too
	Session string    `json:"session"`
	Cwd     string    `json:"cwd"`
	At      time.Time `json:"at"`
	Tool    string    `json:"tool"`
	Summary string    `json:"summary"`
	Layer   string    `json:"layer"`
	Class   string    `json:"class,omitempty"`
	Reason  string    `json:"reason"`
	Flagged []string  `json:"flagged,omitempty"` // the guard's rules
	State   string    `json:"state"`
	Until   time.Time `json:"until,omitzero"`
	// Untold says that the agent has yet to read of the grant, so its minute has not started.
	Untold bool `json:"untold,omitempty"`
	// PauseOnly marks the credential class, which no grant covers.
	PauseOnly bool `json:"pauseOnly,omitempty"`
	// Rules are the patterns that an answer beyond once would add. Without any, it can be answered only once.
	Rules   []string `json:"rules,omitempty"`
	Project string   `json:"project,omitempty"`
}

// Open reports whether the refusal still waits for an answer. Every count of refusals counts these.
func (r Refusal) Open() bool { return r.State == StateRefused || r.State == StateHeld }

// Grantable reports whether Grant would succeed.
func (r Refusal) Grantable() bool {
	return !r.PauseOnly && r.State != StateGranted && r.State != StateUsed
}
