// Package saves is the gate's face of undo: it saves a project around each call, and lists and undoes what changed.
package saves

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"jevpermit/config"
	"jevpermit/config/commands"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
	"jevpermit/internal/undo"
)

const (
	// maxStores is how many projects' stores stay in memory while no call runs in them.
	maxStores = 8
	// retryFactor is how many times its own length a failed save waits before it is tried again.
	retryFactor = 5
)

// A Project is named by any folder in it.
type Project struct {
	Folder   string
	Settings *config.Snapshot
	Policy   *policy.Policy
	ForAgent bool // a program of an agent's is asking, so the paths that the user protects are not shown
}

// Root is the project's own folder. It is empty in the home folder and above, which are never saved.
func (p Project) Root() string { return p.Policy.ProjectOf(p.Folder).Root }

// A Call is a tool call that has passed and may change the project.
type Call struct {
	ID      string // the judgment's
	Session string
	Tool    string
	Summary string // redacted
	Effects policy.Effects
	Hazards []string
	HasJobs bool // a background job of the session's lives, and may have made the changes since the last call
}

// A Keeper holds the stores of all projects. It is safe for concurrent use.
type Keeper struct {
	paths      config.Paths
	onChange   func()
	background sync.WaitGroup

	mu     sync.Mutex
	stores map[string]*kept // by the project's root
	calls  map[string]openCall
	closed bool
}

// kept is one project's store. Keeper.mu guards its fields but store.
type kept struct {
	store   *undo.Store
	users   int // requests under way, and open calls
	used    time.Time
	fault   error // of the latest save
	retryAt time.Time
	unread  []string
}

type openCall struct {
	kept    *kept
	project Project
	session string
}

// New does no I/O. onChange is called when a project's problems have changed.
func New(paths config.Paths, onChange func()) *Keeper {
	return &Keeper{paths: paths, onChange: onChange, stores: map[string]*kept{}, calls: map[string]openCall{}}
}

// Close stops the saves under way.
func (k *Keeper) Close() {
	k.mu.Lock()
	stores := k.stores
	k.stores, k.closed = map[string]*kept{}, true
	k.mu.Unlock()
	for _, project := range stores {
		project.store.Close()
	}
	k.background.Wait()
}

func folderOf(paths config.Paths, root string) string {
	sum := sha256.Sum256([]byte(root))
	return filepath.Join(paths.UndoStore(), fmt.Sprintf("%x", sum[:12]))
}

// Size is the room that a project's store takes, in bytes.
func Size(paths config.Paths, project Project) int64 {
	return undo.Size(folderOf(paths, project.Root()))
}

// TotalSize is the room that all stores take.
func TotalSize(paths config.Paths) (total int64) {
	stores, _ := os.ReadDir(paths.UndoStore())
	for _, store := range stores {
		total += undo.Size(filepath.Join(paths.UndoStore(), store.Name()))
	}
	return total
}

var errNoProject = errors.New("this folder is no project, so nothing in it is saved; the home folder never is")

// acquire returns a project's store, which stays open until release.
func (k *Keeper) acquire(project Project) (*kept, error) {
	root := project.Root()
	if root == "" {
		return nil, errNoProject
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.closed {
		return nil, errors.New("the engine is ending")
	}
	if k.stores[root] == nil {
		k.makeRoomLocked()
		k.stores[root] = &kept{store: undo.New(folderOf(k.paths, root), root, k.optionsFor(project, nil))}
	}
	found := k.stores[root]
	found.users++
	found.used = time.Now()
	return found, nil
}

func (k *Keeper) release(project *kept) {
	k.mu.Lock()
	defer k.mu.Unlock()
	project.users--
}

func (k *Keeper) makeRoomLocked() {
	oldest := ""
	for root, project := range k.stores {
		if project.users == 0 && (oldest == "" || project.used.Before(k.stores[oldest].used)) {
			oldest = root
		}
	}
	if len(k.stores) >= maxStores && oldest != "" {
		k.background.Go(k.stores[oldest].store.Close)
		delete(k.stores, oldest)
	}
}

// optionsFor also has the store save each linked worktree in which one of the named paths lies.
func (k *Keeper) optionsFor(project Project, named []string) undo.Options {
	found, bounds := project.Policy.ProjectOf(project.Folder), project.Settings.Undo
	options := undo.Options{
		GitFolder: found.CommonDir, Skip: project.Policy.Resolve(k.paths.Agent), Untouchable: project.Policy.IsOwn,
		IgnoreFile: filepath.Join(k.paths.Home, ".config", "git", "ignore"),
		MaxBytes:   int64(bounds.MaxMegabytes) << 20, MaxAge: time.Duration(bounds.Days) * 24 * time.Hour,
	}
	if found.CommonDir == "" {
		return options
	}
	options.Beside = []string{found.CommonDir}
	for _, path := range named[:min(len(named), 64)] {
		if other := project.Policy.ProjectOf(path); other.CommonDir == found.CommonDir && other.Root != found.Root {
			options.Beside = append(options.Beside, other.Root)
		}
	}
	return options
}

// attempt does work that saves, unless a save has just failed, and keeps the outcome for Problems.
func (k *Keeper) attempt(project *kept, work func() error) error {
	k.mu.Lock()
	fault, retryAt := project.fault, project.retryAt
	k.mu.Unlock()
	if fault != nil && time.Now().Before(retryAt) {
		return fault
	}
	started := time.Now()
	err := work()
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return err
	}
	unread := project.store.Unread()
	k.mu.Lock()
	changed := (err == nil) != (project.fault == nil) || !slices.Equal(unread, project.unread)
	project.fault = err
	project.unread = unread
	project.retryAt = time.Now().Add(retryFactor * time.Since(started))
	k.mu.Unlock()
	if changed {
		k.onChange()
	}
	return err
}

// start runs work on a project's store in the background, and returns where its outcome will arrive.
func (k *Keeper) start(project Project, named []string, work func(*kept) error) <-chan error {
	done := make(chan error, 1)
	found, err := k.acquire(project)
	if err != nil {
		done <- err
		return done
	}
	k.background.Go(func() {
		defer k.release(found)
		found.store.Configure(k.optionsFor(project, named))
		done <- k.attempt(found, func() error { return work(found) })
	})
	return done
}

// Open starts the project's first save, and returns at once.
func (k *Keeper) Open(project Project) {
	k.mu.Lock()
	known := k.stores[project.Root()] != nil
	k.mu.Unlock()
	if project.Settings.Undo.Enabled && !known {
		k.start(project, nil, func(found *kept) error { return found.store.Save() })
	}
}

func namedBy(effects policy.Effects) []string {
	return slices.Concat(effects.Writes, effects.Deletes, effects.Discards, effects.Cleans)
}

// Before saves the project for a call, and reports whether After must follow. It waits until ctx ends at most.
// With undo off, or outside any project, there is nothing to save and no error.
func (k *Keeper) Before(ctx context.Context, project Project, call Call) (tracked bool, err error) {
	if !project.Settings.Undo.Enabled || project.Root() == "" {
		return false, nil
	}
	begun := undo.Call{
		ID: call.ID, Session: call.Session, Tool: call.Tool, Summary: call.Summary, CannotUndo: cannotUndo(call),
		Names: namedBy(call.Effects), OnlyNames: call.Tool == "write" || call.Tool == "edit", LosesNothing: call.Tool == "edit",
		HasJobs: call.HasJobs,
	}
	begun.OnlyNames = begun.OnlyNames && len(begun.Names) > 0
	done := k.start(project, begun.Names, func(found *kept) error {
		if err := found.store.Begin(ctx, begun); err != nil {
			return err
		}
		k.mu.Lock()
		defer k.mu.Unlock()
		found.users++
		k.calls[call.ID] = openCall{found, project, call.Session}
		return nil
	})
	select {
	case err := <-done:
		return err == nil, err
	case <-ctx.Done():
		k.background.Go(func() {
			if <-done == nil { // it was saved in the same moment
				_, _ = k.After(call.ID)
			}
		})
		return false, ctx.Err()
	}
}

func cannotUndo(call Call) []string {
	var found []string
	lasting := []string{commands.HazardPublishes, commands.HazardSends, commands.HazardStops, commands.HazardSetup}
	for _, hazard := range call.Hazards {
		if slices.Contains(lasting, hazard) {
			found = append(found, fmt.Sprintf("`%s`, which %s", text.Clip(call.Summary, 80), hazard))
		}
	}
	return found
}

// After notes what the call changed. For an id that is not tracked, it returns the zero Change.
func (k *Keeper) After(id string) (protocol.Change, error) {
	k.mu.Lock()
	call, tracked := k.calls[id]
	delete(k.calls, id)
	if tracked {
		call.kept.retryAt = time.Time{}
	}
	k.mu.Unlock()
	if !tracked {
		return protocol.Change{}, nil
	}
	defer k.release(call.kept)
	var change undo.Change
	err := k.attempt(call.kept, func() (err error) {
		change, err = call.kept.store.End(id)
		return err
	})
	return call.project.describe(call.project.Root(), change), err
}

// Restart saves again for a session's calls that have passed but not yet started.
func (k *Keeper) Restart(session string) {
	var found *kept
	k.mu.Lock()
	for _, call := range k.calls {
		if call.session == session {
			found = call.kept
		}
	}
	k.mu.Unlock()
	if found != nil {
		_ = k.attempt(found, func() error { return found.store.Restart(session) }) // Problems reports it
	}
}

// Problems says why a project, or a part of it, is not being saved.
func (k *Keeper) Problems(project Project) []protocol.Problem {
	root := project.Root()
	k.mu.Lock()
	defer k.mu.Unlock()
	found, message := k.stores[root], ""
	switch {
	case found == nil || !project.Settings.Undo.Enabled:
		return nil
	case found.fault != nil:
		message = fmt.Sprintf("the project is not being saved, so calls cannot be undone: %v; make room or raise "+
			"undo.maxMegabytes, or erase a damaged store with `jevpermit-tui forget`", found.fault)
	case len(found.unread) > 0:
		message = "undo cannot read, and so does not save, " + text.Few(found.unread, 3)
	default:
		return nil
	}
	return []protocol.Problem{{Kind: protocol.ProblemUndo, Text: text.Line(message)}}
}
