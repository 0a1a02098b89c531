package undo

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

// lockPatience is how long a store waits for another process to let go of it.
const lockPatience = 10 * time.Second

// Options say what a Store saves, and within which bounds.
type Options struct {
	// Beside lists more folders to save, such as a linked worktree's git folder. One that is added stays.
	Beside []string
	// GitFolder is the project's git folder, if it is not named .git.
	GitFolder string
	// Skip is a folder that is never looked at, such as the one that holds the store.
	Skip string
	// IgnoreFile holds the user's own patterns for git to ignore.
	IgnoreFile string
	// Untouchable reports whether an undo must leave a file alone. It may be nil.
	Untouchable func(path string) bool
	MaxBytes    int64
	MaxAge      time.Duration
}

// A Store keeps the saved states of one project. It is safe for concurrent use, and only one process has it open.
type Store struct {
	folder, project string
	closing         atomic.Bool

	mu      sync.Mutex
	options Options
	lock    *flock.Flock
	db      *database        // nil until it is needed, and after a failure
	roots   map[string]*node // by key: the project's is ""
	step    int64            // the number of scans that have found something
	open    []*record        // the calls that have not ended
	hasJobs bool             // a background job may be writing between calls
	unread  map[string]bool  // the keys that the latest scan could not read
	trimmed time.Time
	// usedBefore is the store's size when the scan under way began.
	usedBefore int64
	// objectsOrphaned says that git has removed objects since the latest trim, so that they now take room here.
	objectsOrphaned bool
	// settleTime and now are the rule and the clock by which stamps are trusted.
	settleTime time.Duration
	now        func() time.Time
}

// New returns the store in folder for the project at the absolute path project. It touches no file.
func New(folder, project string, options Options) *Store {
	return &Store{folder: folder, project: project, options: options, settleTime: settleTime, now: time.Now}
}

// Configure replaces the options. It waits for the work under way.
func (s *Store) Configure(options Options) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.options = options
}

// Close stops a save that is under way, and lets go of the store for good.
func (s *Store) Close() {
	s.closing.Store(true)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unloadLocked()
	if s.lock != nil {
		_ = s.lock.Close()
	}
}

// Forget erases all that is saved. The next save starts afresh.
func (s *Store) Forget() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.takeLockLocked(); err != nil {
		return err
	}
	s.unloadLocked()
	s.open = nil
	return os.RemoveAll(s.folder)
}

var errClosed = errors.New("the store is closing")

// A RefusalError says that a request cannot be met, although the store is sound.
type RefusalError struct{ Reason string }

func (e *RefusalError) Error() string { return e.Reason }

func refuse(format string, args ...any) error { return &RefusalError{fmt.Sprintf(format, args...)} }

// use runs work on the loaded store, and commits it. After a failure the memory may be ahead of the database, so
// it is dropped and loaded again.
func (s *Store) use(work func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.loadLocked()
	if err == nil {
		err = work()
	}
	if _, refused := errors.AsType[*RefusalError](err); err == nil || refused {
		commitErr := s.db.commit()
		if commitErr == nil {
			return err
		}
		err = commitErr
	}
	s.unloadLocked()
	return err
}

func (s *Store) takeLockLocked() error {
	if s.closing.Load() {
		return errClosed
	}
	if s.lock != nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(s.folder), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	lock := flock.New(s.folder+".lock", flock.SetPermissions(0o600), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return fmt.Errorf("another process is using the store %s: %w", s.folder, err)
	}
	s.lock = lock
	return nil
}

func (s *Store) unloadLocked() {
	if s.db != nil {
		s.db.close()
	}
	s.db, s.roots = nil, nil
}

func (s *Store) loadLocked() (err error) {
	if s.db != nil {
		// A store whose file was deleted would go on taking saves that nobody can read.
		if _, err := os.Lstat(filepath.Join(s.folder, databaseName)); err == nil {
			return nil
		}
		s.unloadLocked()
		s.open = nil
	}
	if err := s.takeLockLocked(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(s.folder, objectsName), 0o700); err != nil {
		return err
	}
	s.db, err = openDatabase(s.folder)
	if err == nil {
		err = s.loadTreeLocked()
	}
	if err != nil {
		return fmt.Errorf("the store %s cannot be opened: %w", s.folder, err)
	}
	return s.recoverLocked()
}

func (s *Store) loadTreeLocked() (err error) {
	s.step, err = s.db.counter("step")
	if err != nil {
		return err
	}
	s.roots = map[string]*node{}
	return s.db.each("SELECT key, entry, stamp FROM files ORDER BY key", nil, func(row *sql.Rows) error {
		var key []byte
		var stored int64
		n := &node{}
		if err := row.Scan(&key, &n.entry, &stored); err != nil {
			return err
		}
		if n.kind == folder {
			n.children = map[string]*node{}
		} else {
			n.stamp = stamp(stored)
		}
		name := strings.TrimPrefix(string(key), ".")
		if parent := s.find(parentOf(name)); name != "" && parent != nil && parent.children != nil {
			parent.children[strings.Clone(path.Base(name))] = n
		} else {
			s.roots[name] = n
		}
		return nil
	})
}

// storedKey is a key as the table of files holds it, where none may be empty.
func storedKey(key string) []byte { return []byte("." + key) }

func parentOf(key string) string { return key[:max(0, strings.LastIndexByte(key, '/'))] }

func under(key, folder string) bool {
	if folder == "" {
		return !path.IsAbs(key)
	}
	rest, ok := strings.CutPrefix(key, folder)
	return ok && (rest == "" || rest[0] == '/')
}

// rootOf returns the key of the saved folder that a key lies in.
func (s *Store) rootOf(key string) (root string, found bool) {
	for root := range s.roots {
		if under(key, root) {
			return root, true
		}
	}
	return "", false
}

// find returns the node of a key, or nil.
func (s *Store) find(key string) *node {
	n, exact := s.nearest(key)
	if !exact {
		return nil
	}
	return n
}

// nearest returns the node of a key, or else of the deepest path above it. It is nil outside the saved folders.
func (s *Store) nearest(key string) (n *node, exact bool) {
	root, found := s.rootOf(key)
	if !found {
		return nil, false
	}
	n = s.roots[root]
	for name := range strings.SplitSeq(key[len(root):], "/") {
		if name == "" {
			continue
		}
		if n.children[name] == nil {
			return n, false
		}
		n = n.children[name]
	}
	return n, true
}

func (s *Store) pathOf(key string) string {
	if path.IsAbs(key) {
		return key
	}
	return filepath.Join(s.project, key)
}

func (s *Store) keyOf(absolute string) string {
	if under(absolute, s.project) {
		return strings.TrimPrefix(absolute[len(s.project):], "/")
	}
	return absolute
}

// rootKeys lists the folders to scan, of which none lies in another.
func (s *Store) rootKeys() []string {
	keys := []string{""}
	for key := range s.roots {
		if key != "" {
			keys = append(keys, key)
		}
	}
	for _, beside := range s.options.Beside {
		overlaps := func(key string) bool { return under(beside, s.pathOf(key)) || under(s.pathOf(key), beside) }
		if !slices.ContainsFunc(keys, overlaps) {
			keys = append(keys, beside)
		}
	}
	return keys
}
