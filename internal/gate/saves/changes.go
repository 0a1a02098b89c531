package saves

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"jevpermit/internal/gate/redact"
	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
	"jevpermit/internal/undo"
)

// filesTold is how many files the notice of an undo names.
const filesTold = 30

// with runs a request of the user's on a project's store.
func (k *Keeper) with(project Project, request func(*undo.Store) error) error {
	found, err := k.acquire(project)
	if err != nil {
		return err
	}
	defer k.release(found)
	return request(found.store)
}

func (p Project) describe(root string, change undo.Change) protocol.Change {
	described := protocol.Change{
		ID: change.ID, At: change.At, By: change.By, Session: change.Session, Tool: change.Tool, Summary: change.Summary,
		Lost: change.Lost, UndoneBy: change.UndoneBy, Files: describeFiles(change.Files), Git: change.Git,
		Commits: change.Commits,
	}
	protected := func(file undo.File) bool {
		path := file.Path
		if !filepath.IsAbs(path) {
			path = filepath.Join(root, path)
		}
		return !file.LeftOut &&
			(p.Policy.IsProtected(path) || p.Policy.IsCredential(path) || p.Policy.IsUserProtected(root, path))
	}
	described.Protected = change.By == undo.ByCall &&
		(len(change.GitFiles) > 0 || slices.ContainsFunc(change.Files, protected))
	return described
}

func describeFiles(files []undo.File) []protocol.ChangedFile {
	described := make([]protocol.ChangedFile, len(files))
	for i, file := range files {
		described[i] = protocol.ChangedFile(file)
	}
	return described
}

// Changes lists a project's changes, oldest first.
func (k *Keeper) Changes(project Project) (protocol.Changes, error) {
	listed := protocol.Changes{Project: project.Root(), Changes: []protocol.Change{}}
	if _, err := os.Lstat(folderOf(k.paths, listed.Project)); errors.Is(err, fs.ErrNotExist) && listed.Project != "" {
		return listed, nil
	}
	err := k.with(project, func(store *undo.Store) error {
		changes, err := store.Changes()
		for _, change := range changes {
			listed.Changes = append(listed.Changes, project.describe(listed.Project, change))
		}
		return err
	})
	return listed, err
}

// secrecy returns the test of whether a diff must leave a file's content out.
func (p Project) secrecy() func(path string) bool {
	root := p.Root()
	return func(path string) bool {
		return p.Policy.IsCredential(path) || p.ForAgent && p.Policy.IsUserProtected(root, path)
	}
}

// Diff shows one change.
func (k *Keeper) Diff(project Project, id string) (diff protocol.Diff, err error) {
	err = k.with(project, func(store *undo.Store) (err error) {
		diff.Text, err = store.Diff(id, project.secrecy())
		return err
	})
	diff.Text = redact.Text(diff.Text)
	return diff, err
}

// Preview says what Undo would do.
func (k *Keeper) Preview(project Project, id, mode string) (protocol.UndoPreview, error) {
	var preview undo.Preview
	err := k.with(project, func(store *undo.Store) (err error) {
		preview, err = store.Preview(id, undo.Mode(mode), project.secrecy())
		return err
	})
	return protocol.UndoPreview{
		Files: describeFiles(preview.Files), Git: preview.Git, CannotUndo: preview.CannotUndo, Conflicts: preview.Conflicts,
		Diff: redact.Text(preview.Diff),
	}, err
}

// Undone is the outcome of an undo.
type Undone struct {
	protocol.Undone
	Notice string // tells an agent in the project which files went back
	// Calls says, of each call that it took back or brought back, whether that is now undone.
	Calls map[string]bool
}

// Undo takes a change back.
func (k *Keeper) Undo(project Project, id, mode string) (Undone, error) {
	var change undo.Change
	err := k.with(project, func(store *undo.Store) (err error) {
		change, err = store.Undo(id, undo.Mode(mode))
		return err
	})
	if err != nil {
		return Undone{}, err
	}
	var restored []string
	for _, file := range change.Files {
		restored = append(restored, file.Path)
	}
	if len(change.Git) > 0 {
		restored = append(restored, "git's own state")
	}
	message := fmt.Sprintf("Put back %s. Undoing %s reverses this.", text.Few(restored, 3), change.ID)
	if len(restored) == 0 {
		message, restored = "There was nothing to put back.", []string{"nothing"}
	}
	if len(change.CannotUndo) > 0 {
		message += " Not taken back: " + text.Few(change.CannotUndo, 3) + "."
	}
	return Undone{
		Calls:  change.CallsUndone,
		Undone: protocol.Undone{ID: change.ID, Message: text.Line(message)},
		Notice: text.Line("jev-permit: the user has undone earlier changes. This put back: " + text.Few(restored, filesTold) +
			". Read those files again before you change them, and do not redo that work unless the user asks."),
	}, nil
}

// Forget erases a project's store, and says so in a sentence.
func (k *Keeper) Forget(project Project) (string, error) {
	size := Size(k.paths, project)
	err := k.with(project, (*undo.Store).Forget)
	k.mu.Lock()
	if found := k.stores[project.Root()]; found != nil && err == nil {
		found.fault = nil
	}
	k.mu.Unlock()
	return text.Line(fmt.Sprintf("Erased the %s saved of %s.", text.Bytes(size), project.Root())), err
}
