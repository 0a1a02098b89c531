// Package jev asks the model: providers, keys, retries, failover and health.
package jev

import (
	"context"
	"encoding/json"
	"time"

	"jevpermit/config"
	"jevpermit/config/questions"
	"jevpermit/internal/protocol"
)

// A Request is one judgment's state and questions.
type Request struct {
	State     json.RawMessage
	Questions []questions.Question
}

// An Answer has a reading within 0..1 for every question asked.
type Answer struct {
	Readings     map[string]float64
	Unsure       []string // the questions that a chat model could not answer; each has the reading 0.5
	Provider     string
	Model        string // the one that answered
	InputTokens  int
	OutputTokens int
	USD          float64
}

// Access is how one session may reach the model.
type Access struct {
	Providers []config.Provider
	// Env holds the session's own key variables.
	Env map[string]string
	// Classify runs questions through the agent's own login, for a provider with no key. It may be nil.
	Classify func(context.Context, protocol.Classification) (protocol.Classified, error)
	// Chat puts a Classification to the session's own chat model. It may be nil.
	Chat   func(context.Context, protocol.Classification) (protocol.Classified, error)
	Outage Outage
	// Session names the session. What is learnt through its agent's login holds for it alone.
	Session string
	// Apart keeps the session's outages its own, even where it shares a key with others.
	Apart bool
}

// Outage says when to stop asking: after Consecutive failures in a row, or Failures of the last Window.
// After Cooldown real calls probe, and Recover successes end the outage. The zero Outage never stops.
type Outage struct {
	Consecutive int
	Failures    int
	Window      int
	Cooldown    time.Duration
	Recover     int
}

// Standing is what is known of an Access without asking.
type Standing struct {
	Provider string // the first that has a key, or else the first
	Model    string
	HasKey   bool // a key is at hand or none is needed, or the agent's login has answered
	NoModel  bool // the user has chosen a way that needs no key, so nothing asks for a login
	Degraded bool
	ProbeAt  time.Time
	Last     *Failure // a provider's bad set-up, or else the latest judgment's failure if that counted toward an outage
}

// Cause sorts failures by what the gate does about them.
type Cause int

// The causes. Only Failed counts toward an outage.
const (
	Failed   Cause = iota // a refused key, an error, a time-out or a bad reply
	NoKey                 // no provider can be asked: none has both a usable address and a key or login
	Rejected              // this call's content: a firewall's refusal, or an oversized state
	Degraded              // not asked, because of an outage
	Canceled
	NoModel // the provider "none" was reached: the user decides, as for an ask rule
)

// A Failure says why there is no Answer. Its text holds no key.
type Failure struct {
	Cause    Cause
	Provider string
	Model    string
	Problem  string // the true cause, in one sentence
	Fix      string // what the user can do

	passing bool          // another attempt may succeed
	wait    time.Duration // that the provider asked for before one
}

func (f *Failure) Error() string { return f.Problem }
