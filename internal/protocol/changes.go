package protocol

import "time"

// Changes lists what has happened to a project's files, oldest first. Its text is not yet safe to draw.
type Changes struct {
	Project string   `json:"project"`
	Changes []Change `json:"changes"`
}

// Who made a change.
const (
	ByCall = "call"
	ByUser = "user"
	ByJob  = "job" // between calls, so by the user or by a background job of the session's
	ByUndo = "undo"
)

// A Change is what one call, one undo, or the user between calls did to the project.
type Change struct {
	ID      string    `json:"id"` // a call's change has its judgment's
	At      time.Time `json:"at"`
	By      string    `json:"by"`
	Session string    `json:"session,omitempty"`
	Tool    string    `json:"tool,omitempty"`
	Summary string    `json:"summary,omitempty"`
	// Lost says that it removed or overwrote uncommitted content that the agent did not write.
	Lost      bool          `json:"lost"`
	Protected bool          `json:"protected,omitempty"` // it altered a protected path
	UndoneBy  string        `json:"undoneBy,omitempty"`  // the id of the undo that took it back
	Files     []ChangedFile `json:"files"`
	Git       []string      `json:"git,omitempty"` // what it did to git's own state, in words
	Commits   int           `json:"commits,omitempty"`
}

// What became of a file.
const (
	FileAdded   = "added"
	FileChanged = "changed"
	FileRemoved = "removed"
)

// A ChangedFile is one file of a Change.
type ChangedFile struct {
	Path    string `json:"path"` // relative to the project, or absolute if outside it
	Change  string `json:"change"`
	Added   int    `json:"added,omitempty"` // lines
	Removed int    `json:"removed,omitempty"`
	Lost    bool   `json:"lost,omitempty"`
	LeftOut bool   `json:"leftOut,omitempty"` // it was not saved, so no undo touches it
}

// The modes of an undo.
const (
	UndoOne   = ""
	UndoSince = "since"
	UndoExact = "exact"
)

// UndoRequest names a change. Cwd names its project, except on a bound connection.
type UndoRequest struct {
	ID   string `json:"id"`
	Mode string `json:"mode,omitempty"`
	Cwd  string `json:"cwd,omitempty"`
}

// Diff is a change as a unified diff. A credential's content is never in it.
type Diff struct {
	Text string `json:"text"`
}

// UndoPreview says what an undo would do.
type UndoPreview struct {
	Files      []ChangedFile `json:"files"` // as the undo would change them
	Git        []string      `json:"git,omitempty"`
	CannotUndo []string      `json:"cannotUndo,omitempty"` // such as a push, or a file left out
	Conflicts  []string      `json:"conflicts,omitempty"`  // with any, the undo would write nothing
	Diff       string        `json:"diff,omitempty"`       // unified and redacted, from now to after the undo
}

// Undone answers Undo.
type Undone struct {
	ID      string `json:"id"`      // of the undo's own change
	Message string `json:"message"` // safe to draw
}
