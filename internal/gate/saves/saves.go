// Package saves is the gate's face of undo: it saves a project around each call, and lists and undoes what changed.
package saves

import (
	"context"
	"errors"

	"jevpermit/config"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/protocol"
)

// A Project is named by any folder in it.
type Project struct {
	Folder   string
	Settings *config.Snapshot
	Policy   *policy.Policy
}

// A Call is a tool call that has passed and may change the project.
type Call struct {
	ID         string // the judgment's
	Session    string
	Tool       string
	Summary    string // redacted
	Effects    policy.Effects
	CannotUndo []string // what it does that no undo takes back, such as "the push to origin"
	MustWait   bool     // wait for the save however long it takes
	Unreported bool     // After will not come, so the session's next call ends it
	HasJobs    bool     // a background job of the session's lives, and may have made the changes since the last call
}

// A Loss is what a call would destroy.
type Loss struct {
	Files []string // those that would be marked lost, relative to the project, or absolute if outside it
	Known bool     // false if the gate cannot tell
	Saved bool     // an undo could bring back all that the call destroys
}

// A Keeper holds the stores of all projects. It is safe for concurrent use.
type Keeper struct{}

var errNotBuilt = errors.New("undo is not available")

// New does no I/O. onChange, which may be nil, is called when a project's changes or problems have changed.
func New(config.Paths, func()) *Keeper { return &Keeper{} }

// Open starts the project's first save, and returns at once.
func (k *Keeper) Open(Project) {}

// Before saves the project for a call. It waits two seconds at most, unless the call must wait.
func (k *Keeper) Before(context.Context, Project, Call) (saved bool) { return false }

// After notes what the call changed. For an id that Before has not seen, it returns the zero Change.
func (k *Keeper) After(context.Context, string) (protocol.Change, error) {
	return protocol.Change{}, nil
}

// Settle ends a session's calls whose end was never reported, and returns their changes.
func (k *Keeper) Settle(context.Context, string) ([]protocol.Change, error) { return nil, nil }

// Restart saves again for a session's calls that have passed but not yet started.
func (k *Keeper) Restart(context.Context, string) {}

// WouldLose says what a call's deletes and discards would destroy. It waits for the save.
func (k *Keeper) WouldLose(context.Context, Project, policy.Effects) Loss { return Loss{} }

// Changes lists a project's changes, oldest first.
func (k *Keeper) Changes(context.Context, Project) (protocol.Changes, error) {
	return protocol.Changes{}, errNotBuilt
}

// Diff shows one change.
func (k *Keeper) Diff(context.Context, Project, string) (protocol.Diff, error) {
	return protocol.Diff{}, errNotBuilt
}

// Preview says what Undo would do.
func (k *Keeper) Preview(ctx context.Context, project Project, id, mode string) (protocol.UndoPreview, error) {
	return protocol.UndoPreview{}, errNotBuilt
}

// Undone is the outcome of an undo.
type Undone struct {
	protocol.Undone
	Change protocol.Change // the undo's own
	Notice string          // tells an agent in the project which files went back
}

// Undo takes a change back.
func (k *Keeper) Undo(ctx context.Context, project Project, id, mode string) (Undone, error) {
	return Undone{}, errNotBuilt
}

// Forget erases a project's store, and says so in a sentence.
func (k *Keeper) Forget(context.Context, Project) (string, error) { return "", errNotBuilt }

// Size is the size of a project's store in bytes.
func (k *Keeper) Size(Project) (int64, error) { return 0, nil }

// Problems says why a project is not being saved. It does no I/O but finding the project.
func (k *Keeper) Problems(Project) []protocol.Problem { return nil }

// Close stops the saves under way.
func (k *Keeper) Close() {}
