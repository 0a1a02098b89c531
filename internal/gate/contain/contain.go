// Package contain is the gate's side of contained mode. It turns the settings and the policy into a plan for
// package sandbox, and turns what the sandbox refused into advice for the agent.
package contain

import (
	"context"
	"errors"

	"jevpermit/config"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/verdict"
)

// Options describe the agent's session.
type Options struct {
	ID       string
	Cwd      string            // where it was opened
	Env      map[string]string // its environment, or a part of it
	Settings *config.Snapshot
	Policy   *policy.Policy
	// OnChange is called, from any goroutine, when the answer of Failure or HasJobs may have changed. It may be nil.
	OnChange func()
}

// A Call is a command that was allowed to run inside.
type Call struct {
	ID       string // unique in the session; Finish takes it
	Command  string // as the agent wrote it, first line included
	Prefix   string // pi's shellCommandPrefix, which is repeated inside
	Cwd      string
	Hosts    []string // from `# needs:`
	Paths    []string // from `# needs:`; absolute
	Settings *config.Snapshot
	Policy   *policy.Policy
}

// An Outcome is what the sandbox has to say about a call that has ended.
type Outcome struct {
	Denials []verdict.Denial
	// Note is for the agent, after the call's output. It is empty if there is nothing to say.
	Note string
}

// An UnavailableError says why no sandbox can be used, and what the user can do about it.
type UnavailableError struct {
	Reason string // one line
	Fix    string // may have several lines, with commands to copy
}

func (e *UnavailableError) Error() string { return e.Reason }

// A Session is one agent session's sandbox. It is safe for concurrent use.
type Session struct{}

var errNotBuilt = &UnavailableError{Reason: "this build has no sandbox"}

// NewSession notes what git tracks now. It starts nothing, and returns at once.
func NewSession(config.Paths, Options) *Session { return &Session{} }

// Ready starts the sandbox unless it runs, and has it prove itself. It is cheap once that has happened.
// Its error is an *UnavailableError, or the context's.
func (s *Session) Ready(context.Context, *config.Snapshot, *policy.Policy) error { return errNotBuilt }

// Failure returns the *UnavailableError of the last Ready, or nil. It does no I/O.
func (s *Session) Failure() error { return nil }

// Registries lists the hosts, as host or host:port, that the user's npm, Go and pip report.
// It waits for those programs the first time.
func (s *Session) Registries() []string { return nil }

// Prepare returns the text that the client runs with bash -c in the call's place. That text works once.
// After an error the call must not run at all.
func (s *Session) Prepare(Call) (string, error) { return "", errors.New("this build has no sandbox") }

// Finish ends a call, and withdraws its command if that was never run. An unknown id gives an empty Outcome.
func (s *Session) Finish(id, output string, failed bool) Outcome { return Outcome{} }

// Planted is asked before a call passes that will run outside. It describes what contained code has left for such
// a call to run, or returns "". After an error, the call must not pass locally.
func (s *Session) Planted() (string, error) { return "", nil }

// HasJobs reports whether a process that a call left behind still runs.
func (s *Session) HasJobs() bool { return false }

// Close ends the sandbox and everything that runs in it.
func (s *Session) Close() {}

// Briefing gives the sandbox's rules, for the agent's system prompt.
func Briefing(*config.Snapshot) string { return "" }

// Probe starts a sandbox, has it prove itself, and ends it. Its error is an *UnavailableError.
// The notes name what this machine's sandbox has to do without.
func Probe(config.Paths) (notes []string, err error) { return nil, errNotBuilt }
