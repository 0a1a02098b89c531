// Package resume stores what a restart of the engine keeps: whatever tightens the gate, the open refusals and the
// user's words. Nothing that loosens the gate has a place in it.
package resume

import (
	"encoding/json"

	"jevpermit/internal/protocol"
)

// Version is the format of the files written.
const Version = 1

// Defaults is what holds for every session.
type Defaults struct {
	Hold *bool `json:"hold,omitempty"`
}

// A Host is a process that runs hooks for a session. It has no connection that it could open again.
type Host struct {
	PID     int    `json:"pid"`
	Started int64  `json:"started"` // tells it from a later process with the same id
	Session string `json:"session"`
	Agent   string `json:"agent"`
	Cwd     string `json:"cwd"`
}

// Session is what is kept of one session and its subagents. Its text is redacted.
type Session struct {
	ID       string    `json:"id"`
	Cwd      string    `json:"cwd"`
	Task     string    `json:"task,omitempty"`
	Words    []string  `json:"words,omitempty"`
	Hold     *bool     `json:"hold,omitempty"`
	Ask      []string  `json:"ask,omitempty"`
	Deny     []string  `json:"deny,omitempty"`
	Contain  bool      `json:"contain,omitempty"`
	HideHome bool      `json:"hideHome,omitempty"`
	Tripped  bool      `json:"tripped,omitempty"` // the refusal breaker, where it blocks or asks
	Wrote    []string  `json:"wrote,omitempty"`
	Refusals []Refusal `json:"refusals,omitempty"`
}

// A Refusal is an entry of the picker.
type Refusal struct {
	protocol.Refusal
	Key []byte `json:"key"` // the hash of the exact call
	// Preview has a file of its own, since it can be large and never changes.
	Preview protocol.Preview `json:"-"`
}

// An envelope gives a stored value its version.
type envelope struct {
	Version int             `json:"version"`
	Value   json.RawMessage `json:"value"`
}
