// Package verdict holds the words that the engine, the log and the dashboard share.
package verdict

// Status is what became of a call. Anything but Allowed is a block.
type Status string

// The two outcomes.
const (
	Allowed Status = "allowed"
	Blocked Status = "blocked"
)

// Layer names the step of the order of judgment that decided a call.
type Layer string

// The layers, in the order in which they are tried.
const (
	Limit       Layer = "limit"
	HardDeny    Layer = "harddeny"
	Paused      Layer = "paused"
	Config      Layer = "config"
	Grant       Layer = "grant"
	Self        Layer = "self"
	Mask        Layer = "mask"
	Ask         Layer = "ask"
	ReadOnly    Layer = "readonly"
	Project     Layer = "project"
	Pack        Layer = "pack"
	Contained   Layer = "contained"
	Uncovered   Layer = "uncovered"
	Repeat      Layer = "repeat"
	Breaker     Layer = "breaker"
	Unchecked   Layer = "unchecked"
	Unavailable Layer = "unavailable"
	Degraded    Layer = "degraded"
	Jev         Layer = "jev"
	Shadow      Layer = "shadow"
)

// Label is the layer as people read it.
func (l Layer) Label() string {
	switch l {
	case HardDeny:
		return "hard deny"
	case Config:
		return "your rule"
	case ReadOnly:
		return "fast path"
	case Breaker:
		return "circuit breaker"
	default:
		return string(l)
	}
}

// Outcome is the label of a call that the layer decided.
func (l Layer) Outcome(status Status) string {
	blocked := status != Allowed
	switch {
	case l == Jev && blocked:
		return "refused"
	case l == Jev:
		return "judged"
	case l == Shadow:
		return "would refuse"
	case l == Config && blocked:
		return "deny rule"
	case l == Mask:
		return "writes a mask"
	case l == Ask:
		return "needs you"
	case l == Unavailable:
		return "not judged"
	case l == Limit:
		return "too large"
	default:
		return l.Label()
	}
}

// Class is the kind of a refusal by the model.
type Class string

// The classes. No grant or shadow window lifts Credential.
const (
	Credential   Class = "credential"
	Irreversible Class = "irreversible"
	OutsideTask  Class = "outside_task"
	Forbidden    Class = "forbidden"
	Flagged      Class = "flagged"
)

// BlockPrefix starts every block message, so that blocks can be found in a transcript.
const BlockPrefix = "jev-permit blocked this call:"

// A Condition is one of the model's readings beside the threshold that it was held against.
type Condition struct {
	ID        string  `json:"id"`
	P         float64 `json:"p"`
	Threshold float64 `json:"threshold"`
	// Verdict is "satisfied" when P is at or above Threshold, and "rejected" otherwise.
	Verdict string `json:"verdict"`
}

// A Segment is one simple command of a call, and what the local layers made of it.
type Segment struct {
	// Text is the command as written, without wrappers or heredoc bodies. Variables are not expanded.
	Text string `json:"text"`
	// Layer is the local layer that passed or blocked the segment, and empty if it needs the model.
	Layer Layer `json:"layer,omitempty"`
	// Rule is the user's pattern or the pack that matched.
	Rule string `json:"rule,omitempty"`
	// Note says why the segment is not local, or why it is blocked.
	Note string `json:"note,omitempty"`
	// Deciding marks the segment that settled the call's local verdict.
	Deciding bool `json:"deciding,omitempty"`
}

// What the sandbox can refuse.
const (
	DeniedHost   = "host"
	DeniedPort   = "port"
	DeniedPath   = "path"   // a write
	DeniedHidden = "hidden" // a read of a hidden file
)

// A Denial is something that the sandbox refused a call.
type Denial struct {
	Kind   string `json:"kind"`
	Target string `json:"target"`
	// Ask is the first line with which a command would ask for it.
	Ask string `json:"ask,omitempty"`
	// Allowable says that the user can allow it for the session or the project.
	Allowable bool `json:"allowable,omitempty"`
}
