// Package summary says what each session did while the user was away. It reads the log, and needs no engine.
package summary

import (
	"time"

	"jevpermit/internal/protocol"
)

// A Query says what to sum up.
type Query struct {
	Since   time.Time
	Session string // an id, or the end of one; empty for all
	// Status is the running engine's, or nil. It tells which refusals are open, and what each session is doing now.
	Status *protocol.Status
}

// A Summary lists sessions, those that need the user first. Its text is redacted, but not yet safe to draw.
type Summary struct {
	Since    time.Time `json:"since"`
	Sessions []Session `json:"sessions"`
}

// A Session is what one session did.
type Session struct {
	ID       string    `json:"id"`
	Label    string    `json:"label"`
	Agent    string    `json:"agent,omitempty"`
	Cwd      string    `json:"cwd,omitempty"`
	Task     string    `json:"task,omitempty"`
	Activity string    `json:"activity,omitempty"` // empty unless it is connected
	Last     time.Time `json:"last,omitzero"`      // of its newest record
	Calls    int       `json:"calls"`
	// Items are in the order of their kinds, and newest first within a kind.
	Items   []Item   `json:"items"`
	Masks   int      `json:"masks"`
	Files   []string `json:"files"` // those that the log names, which are the first few of each call
	Changed int      `json:"changed"`
	Commits int      `json:"commits"`
}

// Kind says why a call is in the summary.
type Kind string

// The kinds of item, the most urgent first. The first three need the user.
const (
	Held      Kind = "held"
	Stuck     Kind = "stuck"
	Open      Kind = "open" // a refusal that can still be answered
	Lost      Kind = "lost"
	Protected Kind = "protected" // it changed a protected path
	Hazard    Kind = "hazard"    // it passed, and is marked as a hazard
	Refused   Kind = "refused"
	Denied    Kind = "denied" // by the sandbox
	Masked    Kind = "masked"
)

// NeedsUser reports whether an item of this kind waits for the user.
func (k Kind) NeedsUser() bool { return k == Held || k == Stuck || k == Open }

// An Item is a call that the user should know of.
type Item struct {
	Kind   Kind      `json:"kind"`
	ID     string    `json:"id,omitempty"` // the decision's, which `explain`, `allow` and `undo` take
	At     time.Time `json:"at"`
	Call   string    `json:"call"`
	Detail string    `json:"detail,omitempty"` // the lost files, the hazards, the reason or what was denied
	Count  int       `json:"count"`            // of calls alike; ID and At are the newest one's
}
