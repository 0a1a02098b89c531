// Package keeper is the first process of a Linux sandbox. It holds the session's namespaces, gives each command mounts
// of its own, and starts it without privileges. When it ends, the kernel ends every process in the sandbox.
//
// Importing the package is enough: on Linux its init takes over a process that was started with Argument.
package keeper

import (
	"syscall"

	"jevpermit/internal/sandbox/layout"
)

// Argument starts a keeper. Its control socket is file descriptor 3.
const Argument = "sandbox-keeper"

// Setup is the first request.
type Setup struct {
	Store string // a folder for the private layers
	// NoLandlock and NoOverlay have the keeper behave as on a kernel that lacks them.
	NoLandlock, NoOverlay bool
}

// Features are what the kernel offers beyond what every sandbox needs.
type Features struct {
	Landlock bool // it can refuse connections to the user's socket files
	Overlay  bool // a private layer can start with what the user's folder holds
}

// A Command is a program to start. Its three standard streams are sent with the request.
type Command struct {
	ID     int
	Path   string
	Args   []string
	Env    []string
	Folder string
	Umask  int
	Layout *layout.Layout
	// Apart keeps the session's other processes from tracing this command, since it may do more than they.
	Apart bool
}

// An Exit is how a command ended, and what it was refused.
type Exit struct {
	Status  syscall.WaitStatus
	Hidden  []string // the hidden files and folders that were opened while it ran
	Refused []int    // the loopback ports that refused a connection while it ran
	Alone   bool     // no process is left in the sandbox
}

// A Survey is the state of the sandbox.
type Survey struct {
	Alive []int // the IDs of the commands that still have processes
	Ports []int // that have a listener
	// Exposed lists the files that were replaced from outside under a running process, since the last survey.
	// Each was in that process's reach until the keeper covered it again.
	Exposed []string
}

// Operation says what a request is for.
type Operation int

// The operations.
const (
	opSetup  Operation = iota
	opRun              // is answered when the command has started and when it has ended; signals may be sent in between
	opListen           // on a loopback port of the sandbox, or on any if Port is 0; the listeners come with the answer
	opBridge           // join the connection that is sent along to a loopback port of the sandbox
	opSurvey
)

type request struct {
	Operation Operation
	Setup     Setup
	Command   Command
	Port      int
}

type answer struct {
	Failure  *Failure
	Features Features
	Exit     Exit
	Survey   Survey
}

// A Failure is an error that has crossed from the keeper.
type Failure struct {
	Text  string
	Errno syscall.Errno // 0 if the kernel gave none
	// Stale says that a file moved while the command's mounts were made. A new layout may work.
	Stale bool
}

func (f *Failure) Error() string { return f.Text }

func (f *Failure) Unwrap() error { return f.Errno }
