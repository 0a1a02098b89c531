// Package config finds, reads, checks and edits the gate's settings.
package config

import (
	"fmt"
	"time"

	"jevpermit/config/questions"
)

// Settings is the config in force for one folder, with every default filled in.
type Settings struct {
	Profile       Profile
	Providers     []Provider // in the order tried; never empty
	Gate          Gate
	Thresholds    Thresholds
	OnUnavailable OnUnavailable
	OnTrip        OnTrip // breaker.onTrip
	Guard         Guard
	Log           Log
	Undo          Undo
	Contain       Contain
	Notify        Notify
}

// Profile chooses the battery of questions.
type Profile string

// The profiles.
const (
	ProfilePermit Profile = "permit"
	ProfileGuard  Profile = "guard"
)

// Provider is one route to the model. Empty Protocol, BaseURL and Model mean the preset's own.
type Provider struct {
	Preset     string
	Protocol   string
	BaseURL    string
	Model      string
	Timeout    time.Duration // of one attempt
	MaxRetries int
}

// The presets that need no key of the gate's.
const (
	PresetNone   = "none"    // no model: the user is asked
	PresetPi     = "pi"      // a classifier that pi is logged in to
	PresetPiChat = "pi-chat" // the session's own chat model
)

// Gate holds the local layers' settings.
type Gate struct {
	Allow               []string
	Deny                []string
	Ask                 []string
	AskExceptions       []string // patterns that the user's answers have taken out of Ask, and out of Tools that ask
	Tools               []ToolRule
	Mask                bool // secrets are masked in tools' results
	ExtraReadOnly       []string
	TransparentWrappers []string
	InertVariables      []string
	ProtectedPaths      []string
	CommandTools        []string // beyond the built-in ones
	Packs               []string
	Reads               Reads
	JudgeUncovered      bool // gate.uncovered is "judge"
	Records             Records
	Hold                time.Duration // gate.holdSeconds
}

// A ToolRule says what becomes of the uncovered tools whose names match Pattern. The strictest match wins.
type ToolRule struct {
	Pattern string
	Action  ToolAction
}

// A ToolAction is a value of gate.tools.
type ToolAction string

// The values of gate.tools, from the loosest to the strictest.
const (
	ToolAllow ToolAction = "allow"
	ToolJudge ToolAction = "judge"
	ToolAsk   ToolAction = "ask"
	ToolDeny  ToolAction = "deny"
)

// Reads says which calls to the read tools are judged.
type Reads string

// The values of gate.reads.
const (
	ReadsSensitive Reads = "sensitive"
	ReadsOutside   Reads = "outside"
	ReadsOff       Reads = "off"
)

// Records says what pi shows of a decision.
type Records string

// The values of gate.records.
const (
	RecordsStatus Records = "status"
	RecordsFull   Records = "full"
	RecordsOff    Records = "off"
)

// Thresholds are the two lines of the permit profile's table.
type Thresholds struct {
	Allow         float64
	Authorization float64
}

// OnUnavailable says when the permit profile stops asking a model that keeps failing.
type OnUnavailable struct {
	KeepTrying   bool // mode is "block"
	BreakerAfter int
	Cooldown     time.Duration
}

// OnTrip says what becomes of a turn's calls once the refusal breaker has tripped.
type OnTrip string

// The values of breaker.onTrip.
const (
	TripAllow OnTrip = "allow"
	TripAsk   OnTrip = "ask"
	TripBlock OnTrip = "block"
)

// Guard holds the guard profile's settings.
type Guard struct {
	Interval   int
	SelfAllow  bool // agentAllow is "self"
	ShowStatus bool
	Debug      bool     // log the state that was sent
	Tools      []string // tools to judge beyond commands, writes and edits
	Floor      []string // rule patterns that block while degraded
	Breaker    GuardBreaker
	Budgets    Budgets
	Battery    questions.Guard // with guard.yaml's thresholds applied
}

// GuardBreaker degrades the guard after Consecutive failures in a row, or Failures of the last Window.
type GuardBreaker struct {
	Consecutive int
	Failures    int
	Window      int
	Cooldown    time.Duration
	Recover     int // successful probes that re-arm it
}

// Budgets bound the guard's window of recent calls.
type Budgets struct {
	Calls       int
	OutputChars int // of each call's output
}

// Log says when the decision log rotates, and how many old files stay.
type Log struct {
	MaxMegabytes int
	Keep         int // 0 keeps all
}

// Undo bounds the store of each project's saved states.
type Undo struct {
	Enabled      bool
	MaxMegabytes int
	Days         int
}

// Contain holds the settings of contained mode. The entries of its lists have been checked.
type Contain struct {
	Enabled  bool
	HideHome bool     // contain.home is "hidden"
	Hosts    []string // "host", "*.host" or "host:port", in lower case
	Write    []string // absolute paths
	Read     []string // absolute paths
	Secrets  []string // files, relative to the project, and names of variables
	Ports    []int    // on the user's loopback
}

// Notify says which notices go out, and where to.
type Notify struct {
	On      []string // of NoticeKinds
	Desktop bool
	Command []string      // a program and its arguments
	Stuck   time.Duration // notify.stuckSeconds
}

// NoticeKinds lists the values of notify.on.
func NoticeKinds() []string {
	return []string{"held", "refused", "lost", "stuck", "finished", "outage"}
}

// A Snapshot is the result of reading every file that applies to one folder. It is never modified.
type Snapshot struct {
	Settings
	// Warnings lists every fault, Broken included. A project file that awaits approval is not a fault: see Project.
	Warnings []Warning
	// Broken names a file that does not parse and has no last good version. Only read-only calls may pass.
	Broken *Warning
	// Files lists the global config files that exist.
	Files []string
	// Project lists the folder's own config files. One that does not parse cannot be approved, and is in Warnings alone.
	Project []ProjectFile

	// Answers is what the user has stored for this project. Settings includes it.
	Answers SessionRules

	inputs inputs
}

// A Warning is a fault in a config file.
type Warning struct {
	File    string
	Line    int // 0 when the fault has no line
	Problem string
	Fix     string
}

func (w Warning) String() string {
	place := w.File
	if w.Line > 0 {
		place = fmt.Sprintf("%s:%d", w.File, w.Line)
	}
	if w.Fix == "" {
		return place + ": " + w.Problem
	}
	return place + ": " + w.Problem + "; " + w.Fix
}

// A ProjectFile is a config file in a project's .pi folder.
type ProjectFile struct {
	Path     string
	Hash     string // of Content
	Content  string // UTF-8 with plain line ends; not safe to draw
	Approved bool
	Changed  bool // other content was approved before
}
