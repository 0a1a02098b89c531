package protocol

// How far an answer or a rule reaches.
const (
	ScopeOnce    = "once" // the default for an answer
	ScopeSession = "session"
	ScopeProject = "project"
	ScopeAlways  = "always"
	ScopeNever   = "never" // with Refuse: deny such calls in this project from now on
)

// The channels through which the user pulls a lever, as the log names them. The engine works out the others.
const (
	ViaDashboard = "dashboard"
	ViaCommand   = "command line"
	ViaPhone     = "phone"
)

// CredentialWord is what the user types in the dashboard to pass one call of the credential class.
const CredentialWord = "reveal"

// Target names a judgment, and with Grant or Refuse says how it is answered.
type Target struct {
	ID    string `json:"id"`
	Note  string `json:"note,omitempty"`  // with Refuse, for the agent
	Scope string `json:"scope,omitempty"` // beyond once, the answer adds Refusal.Rules
	// Confirm is CredentialWord, as the user typed it. It counts only from a watching dashboard.
	Confirm string `json:"confirm,omitempty"`
}

// Window opens or ends a pause or a shadow window. Without Seconds it lasts 30 minutes.
// Session is ignored on a bound connection; elsewhere an empty one means all.
type Window struct {
	Seconds *float64 `json:"seconds,omitempty"`
	Session string   `json:"session,omitempty"`
}

// Switch turns holds on or off, for one session or all.
type Switch struct {
	On      bool   `json:"on"`
	Session string `json:"session,omitempty"`
}

// Containing turns contained mode on or off, for one running session or all.
type Containing struct {
	On       bool   `json:"on"`
	HideHome bool   `json:"hideHome,omitempty"`
	Session  string `json:"session,omitempty"`
}

// Rule names a rule of the guard profile.
type Rule struct {
	Rule    string `json:"rule"`
	Reason  string `json:"reason,omitempty"` // the agent's, with GuardRequest
	Session string `json:"session,omitempty"`
}

// The lists that a RuleEdit can name.
const (
	ListAllow = "allow"
	ListAsk   = "ask"
	ListDeny  = "deny"
)

// RuleEdit adds a pattern to a session's own rules, or removes one. Rules of wider scopes are in files.
type RuleEdit struct {
	List    string `json:"list"`
	Pattern string `json:"pattern"`
	Session string `json:"session,omitempty"`
}

// DenialAnswer allows what the sandbox refused a call, from the next call on.
type DenialAnswer struct {
	ID     string `json:"id"`     // the judgment's
	Kind   string `json:"kind"`   // as the log's denial has it
	Target string `json:"target"` // the same
	Scope  string `json:"scope"`  // ScopeSession or ScopeProject
}

// Folder names a folder, whose config or project counts in place of the global one.
type Folder struct {
	Cwd string `json:"cwd,omitempty"`
}

// Done says what a lever did, in a sentence that is safe to draw.
type Done struct {
	Message string `json:"message"`
}

// Preview is a refused call in full, a write's content included, with what the user needs to answer it.
// It is redacted, but not yet safe to draw.
type Preview struct {
	Text     string   `json:"text"`
	Task     string   `json:"task,omitempty"`
	Latest   string   `json:"latest,omitempty"` // the user's latest message, clipped
	Branch   string   `json:"branch,omitempty"`
	Hazards  []string `json:"hazards,omitempty"`
	Findings []string `json:"findings,omitempty"`
	Before   []string `json:"before,omitempty"` // summaries of the session's calls before it, oldest first
}
