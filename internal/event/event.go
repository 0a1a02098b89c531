// Package event defines what the engine tells its listeners.
package event

import "time"

// Kind says what has happened. The kinds that can become a notice have the names that notify.on uses.
type Kind string

// The kinds of event.
const (
	Held     Kind = "held"     // a call waits for the user
	Refused  Kind = "refused"  // an agent has stopped after a refusal
	Lost     Kind = "lost"     // a call has destroyed uncommitted work
	Stuck    Kind = "stuck"    // a call has run for notify.stuckSeconds
	Finished Kind = "finished" // an agent has stopped, with nothing refused
	Outage   Kind = "outage"   // the model has stopped answering

	HoldEnded       Kind = "hold ended"       // a held call was answered, or its time ran out
	StateChanged    Kind = "state changed"    // what the status reports may be out of date
	ActivityChanged Kind = "activity changed" // only what a session is doing has changed
)

// An Event is one thing that happened. Its text is redacted, but not yet safe to draw.
type Event struct {
	Kind    Kind
	Session string // the id
	Label   string // the session's, for people
	Cwd     string
	Task    string
	ID      string // of the judgment that it is about, if any
	Summary string // that call, clipped; or else what happened
	Detail  string // why it was refused, or which files were lost

	// Of Held:
	Call  string    // the whole call, a write's content included
	Until time.Time // when the hold ends
	// Remote says that the call may be allowed from a phone: it is neither self nor of the credential class.
	Remote bool
}

// A Listener hears events. It is called with the engine's locks held, so it must return at once and must not call
// the engine.
type Listener func(Event)
