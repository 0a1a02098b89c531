// Package notify turns the engine's events into notices on the desktop, for a program and on a phone.
package notify

import (
	"jevpermit/config"
	"jevpermit/internal/event"
	"jevpermit/internal/protocol"
)

// Options connects a Notifier to the engine. Its functions are called on the Notifier's own goroutines.
type Options struct {
	Settings func() config.Notify
	// Answer passes on the phone's answer to a held call. It must fail if the call is no longer held.
	Answer func(id string, allow bool) error
	// OnChange says that Problems or HasPhone has a new answer.
	OnChange func()
}

// A Notifier sends notices. It is safe for concurrent use.
type Notifier struct{}

// New starts a Notifier.
func New(config.Paths, Options) *Notifier { return &Notifier{} }

// Hear takes an event, and returns at once.
func (n *Notifier) Hear(event.Event) {}

// HasPhone reports whether a held call can be answered from a phone. It returns at once.
func (n *Notifier) HasPhone() bool { return false }

// Problems names each channel whose last notice failed. It returns at once.
func (n *Notifier) Problems() []protocol.Problem { return nil }

// Reload reads the phone's address and the settings again.
func (n *Notifier) Reload() {}

// Close gives the notices under way a moment to go out, and stops.
func (n *Notifier) Close() {}
