// Package protocol defines the socket's messages, JSON-RPC 2.0 one to a line, and its client.
package protocol

// Version rises only when a client of the version before could no longer work.
const Version = 1

// MaxMessage is the longest line that the engine reads, in bytes.
const MaxMessage = 16 << 20

// Methods that need a connection bound by SessionOpen.
const (
	SessionOpen    = "session.open"    // Open -> Opened
	SessionPrompt  = "session.prompt"  // Prompt
	SessionResult  = "session.result"  // Result -> Finished, once the call's change is noted
	SessionWorking = "session.working" // the agent has started a run
	SessionIdle    = "session.idle"    // Idle: the agent has stopped
	SessionReset   = "session.reset"   // Reset
	SessionClose   = "session.close"   // ends the session at once
	Judge          = "judge"           // Call -> Verdict
	JudgeCancel    = "judge.cancel"    // Target, with a Call's CallID
	GrantTold      = "grant.told"      // Target: the agent has read the notice, so the grant's minute starts
	GuardRequest   = "guard.request"   // Rule -> Done: the agent asks that a rule be allowed
)

// Levers. Each returns Done, unless it says otherwise.
const (
	Grant       = "grant"        // Target; allows a held call too
	Revoke      = "revoke"       // Target
	Refuse      = "refuse"       // Target: answers a held call, or with ScopeNever any refusal
	Pause       = "pause"        // Window
	Resume      = "resume"       // Window
	Shadow      = "shadow"       // Window
	Enforce     = "enforce"      // Window
	Hold        = "hold"         // Switch
	GuardOff    = "guard.off"    // Window
	GuardOn     = "guard.on"     // Window
	GuardAllow  = "guard.allow"  // Rule
	GuardDeny   = "guard.deny"   // Rule: turns down the agent's request
	RuleAdd     = "rule.add"     // RuleEdit
	RuleRemove  = "rule.remove"  // RuleEdit
	Contain     = "contain"      // Containing: contained mode for running sessions, whatever the config says
	AllowDenial = "denial.allow" // DenialAnswer
	Undo        = "undo"         // UndoRequest -> Undone
	Forget      = "forget"       // Folder: erases the undo store of that folder's project
)

// Reports.
const (
	GetStatus      = "status"       // Folder -> Status; on a bound connection, of that session alone
	GetPreview     = "preview"      // Target -> Preview
	GetChanges     = "changes"      // Folder -> Changes; on a bound connection, of that session's project
	GetDiff        = "change.diff"  // UndoRequest -> Diff
	GetUndoPreview = "undo.preview" // UndoRequest -> UndoPreview
	Reload         = "reload"       // Folder -> Status, after reading the config again
	Watch          = "watch"        // asks for Changed notices, and counts the caller as able to answer holds
)

// What the engine sends to a client that offered or asked for it.
const (
	Changed       = "changed"         // notice to watchers: Status is out of date
	StateNotice   = "state"           // notice, Session: the session's state has changed
	GrantNotice   = "grant.notice"    // notice, Notice: a message for the agent, such as to retry
	HoldNotice    = "hold.notice"     // notice, Held: the reply to Judge waits for the user
	RequestNotice = "guard.requested" // notice, Request: the agent's request waits for the user
	Classify      = "classify"        // call, Classification -> Classified
)

// What a client may offer in Open.
const (
	OfferNotices  = "notices"  // takes notices, and sends GrantTold
	OfferAnswers  = "answers"  // has a user who can answer holds and requests
	OfferClassify = "classify" // answers Classify
	OfferChat     = "chat"     // answers a Classify that is meant for the session's own chat model
	OfferContain  = "contain"  // runs Verdict.Command in place of the call's own
)
