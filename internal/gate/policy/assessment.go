// Package policy decides what can be decided about a call without the model.
// It has no clock, network or global state, and sees the disk only through Disk.
package policy

import (
	"encoding/json"
	"io/fs"

	"jevpermit/config/commands"
	"jevpermit/internal/verdict"
)

// Disk is the file system as the policy sees it. Paths are absolute.
type Disk interface {
	Lstat(path string) (fs.FileInfo, error)
	Readlink(path string) (string, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	// ReadFile reads a small regular file, such as a repository's config.
	ReadFile(path string) ([]byte, error)
}

// A Call is a tool call in pi's terms, with what is known of its session.
type Call struct {
	Tool    string
	Input   json.RawMessage
	Cwd     string
	Root    string  // the folder whose project counts, if not Cwd: a subagent has its parent's
	History History // may be nil
	Engine  int     // the id of the gate's process, if one is running

	// Prefix is the start of the command that the agent did not write. The agent's shell runs it outside any sandbox.
	Prefix string
	// Shells are those that may run a command: "bash", "bash3", "zsh" or "sh". None means bash.
	Shells []string
	// ReadOnlyHint says that an MCP tool declares itself read-only.
	ReadOnlyHint bool
	// Contained says that contained mode is on, so that what is allowed can run inside the sandbox.
	Contained bool
	// SandboxFailed says that contained mode is wanted and not available. Nothing then passes on its account.
	SandboxFailed bool
	// Registries are the hosts that the sandbox may reach besides contain.hosts.
	Registries []string
}

// History is what a session's allowed calls did to files, by resolved path.
type History interface {
	// Wrote reports whether the session wrote the file.
	Wrote(path string) bool
	// Created reports whether the session made the file or folder.
	Created(path string) bool
}

// Surface is the way in which a tool's calls are read.
type Surface string

// The surfaces.
const (
	SurfaceCommand   Surface = "command"
	SurfaceWrite     Surface = "write"
	SurfaceRead      Surface = "read"
	SurfaceUncovered Surface = "uncovered"
)

// Outcome is the local layers' answer. The zero Outcome is a block.
type Outcome int

// The outcomes, from the strictest.
const (
	Block Outcome = iota
	Ask           // the user decides
	Judge         // the model decides
	Allow
)

// String calls Ask a block, which it is until the user answers.
func (o Outcome) String() string { return [...]string{"block", "block", "judge", "allow"}[o] }

// An Assessment is all that the local layers know of a call. Its text is not yet redacted.
type Assessment struct {
	// Outcome and Layer come from the first that applies of: limit, hard deny, a deny rule, self, a broken
	// config, an ask rule, a local pass, a contained pass. Otherwise Outcome is Judge and Layer is verdict.Jev.
	Outcome Outcome
	Layer   verdict.Layer
	Rule    string // the deciding pattern or pack
	Reason  string // one short sentence
	Advice  string // of a block, the agent's next move; otherwise what would make the call local, if anything

	Surface  Surface
	Command  string // as given
	Path     string // of a write or read, resolved
	Content  string // what a write or edit puts in the file, or an uncovered tool's arguments
	NewText  string // of Content, the part that ends up in the file
	Outbound string // Command, with the size in place of each heredoc that only goes into a file
	Segments []verdict.Segment

	Project string   // the project's folder; empty if the session has none, or a command passes
	Remotes []string // its git remotes, given only with Judge

	Self          bool     // it would change or drive the gate, whichever layer decided
	Sensitive     bool     // it touches a credential or a protected path
	Credential    bool     // it reads or prints a credential
	WritesOutside bool     // it writes outside the project, or to an unknown place
	RunsOwnFile   bool     // it runs a file that this session, or this call, wrote
	Floor         string   // the guard's floor pattern that it matches
	Hazards       []string // such as "deletes" or "publishes"
	Findings      []string // short facts for the model and the user
	Programs      []string // of the segments that are not local
	Packs         []string // those that are off, and would make the call local
	Rules         []string // narrow allow rules that would; none for an interpreter, a hazard or a sensitive call
	Terminals     []string // the tmux sessions that it opens, under the names by which History is asked for them

	Effects Effects
	// MayChange says that the call is not known to be read-only, so the project should be saved before it runs.
	MayChange bool
	// Understood says that a tripped breaker may pass the call: it holds only read-only segments, work that a pack would
	// pass, and the project's own scripts and tasks with no word that names harm.
	Understood bool

	// Inside says that the call, if it is allowed, runs in the sandbox.
	Inside bool
	// Asked is what a first line "# needs:" wants added to the sandbox for this call.
	Asked Asked
	// ContainedUnlessLost comes with Judge. The call passes as contained if Effects.Deletes and Effects.Discards hold
	// nothing that would be lost.
	ContainedUnlessLost bool

	// Publishes, Privileged and Destroys mark what only the user's request can justify. Destroys says that the call deletes
	// or discards; Effects tells what, as far as it is known.
	Publishes, Privileged, Destroys bool
	// Facts are what the model cannot tell from the text, such as the branch and remote of a push.
	Facts []string
	// AnswerRules are the patterns that an answer beyond "once" adds to the user's rules. It is empty if no pattern
	// could cover the call.
	AnswerRules []string
}

// Effects is what a call does, as far as its text and the disk tell. Paths are absolute, with their links resolved.
type Effects struct {
	Reads    []string
	Writes   []string
	Creates  []string // those of Writes that do not exist yet
	Deletes  []string // files, or folders with all that they hold
	Discards []string // files or folders whose uncommitted changes git would drop
	Cleans   []string // folders whose untracked files git would delete
	// CleansIgnored says that git would delete the ignored files in Cleans too.
	CleansIgnored bool
	Hosts         []string // as "host" or "host:port"
	Needs         []commands.Need
	// Complete says that the lists leave nothing out: the call runs no unknown code and names no unknown place.
	Complete bool
	// LossUnknown says that the call is seen to delete or discard something that Deletes and Discards do not name.
	LossUnknown bool
}

// Asked holds the entries of a first line such as "# needs: example.com, ~/data". Paths are resolved.
type Asked struct {
	Hosts, Paths []string
}
