package undo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

const (
	// maxFileSize is the largest file whose content is saved.
	maxFileSize = 32 << 20
	// largeFile is the size from which only one file is held in memory at a time.
	largeFile = 1 << 20
	// rereads is how often a file, or a database with its log, is read again if it changed meanwhile.
	rereads = 3
)

// A scan compares the disk with the store's tree, and brings the tree up to date. Each folder's node is changed only
// by the goroutine that scans that folder.
type scan struct {
	store   *Store
	ignored *ignoreRules
	trusted int64 // a file that last changed before this time has a stamp that can be trusted
	workers errgroup.Group
	large   sync.Mutex
	// newRoots are scanned for the first time. All their rows are written, so they are not listed one by one in nodes.
	newRoots  []string
	inNewRoot bool

	mu     sync.Mutex // guards the database and what follows
	deltas []delta
	nodes  map[string]*node // whose row is out of date; nil for one that is gone
	unread map[string]bool
}

// A spot is a name in a folder that is being scanned.
type spot struct {
	parent          *node
	folder          int // the descriptor
	key, name       string
	inGit           bool
	isStartingPoint bool // it has not been looked at before, so what is found is no change
}

func (s *Store) newScan() *scan {
	sc := &scan{
		store: s, ignored: newIgnoreRules(s), trusted: s.now().Add(-s.settleTime).UnixNano(),
		nodes: map[string]*node{}, unread: map[string]bool{},
	}
	sc.workers.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	return sc
}

// run scans every saved folder. A database and its write-ahead log only make sense together, so if one of them has
// changed, it scans again until they hold still.
func (sc *scan) run() error {
	for range rereads {
		before := len(sc.deltas)
		for _, key := range sc.store.rootKeys() {
			if err := sc.root(key); err != nil {
				return err
			}
		}
		inUse := func(d delta) bool { return sc.store.find(strings.TrimSuffix(d.key, "-wal")+"-wal") != nil }
		if !slices.ContainsFunc(sc.deltas[before:], inUse) {
			break
		}
	}
	sc.deltas = collapse(sc.deltas)
	return nil
}

func (sc *scan) root(key string) error {
	s := sc.store
	n, known := s.roots[key]
	if !known {
		n = &node{entry: entry{kind: folder}, children: map[string]*node{}}
		s.roots[key], sc.newRoots = n, append(sc.newRoots, key)
	}
	sc.inNewRoot = !known
	inGit := path.Base(key) == ".git" || key != "" && key == s.options.GitFolder
	err := sc.folder(n, spot{key: key, inGit: inGit, isStartingPoint: !known}, true)
	return errors.Join(err, sc.workers.Wait())
}

// folder scans what a folder holds. Without relist, its names are known to be as they were.
func (sc *scan) folder(n *node, at spot, relist bool) error {
	if sc.store.closing.Load() {
		return errClosed
	}
	if !relist && at.inGit && holdsOnlyObjects(at.key) {
		return nil
	}
	fd, err := unix.Open(sc.store.pathOf(at.key), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	inner := spot{parent: n, folder: fd, inGit: at.inGit, isStartingPoint: at.isStartingPoint}
	switch {
	case vanished(err):
		n.stamp = 0
		for name := range n.children {
			sc.remove(inner.named(at.key, name))
		}
		return nil
	case errors.Is(err, fs.ErrPermission):
		n.stamp = 0
		sc.noteUnread(at.key) // what it held is kept, since nothing says that it is gone
		return nil
	case err != nil:
		return sc.failed(at.key, err)
	}
	opened := os.NewFile(uintptr(fd), at.key)
	defer opened.Close()
	var names []string
	if relist {
		names, err = opened.Readdirnames(-1)
		if err != nil && !vanished(err) {
			return sc.failed(at.key, err)
		}
	}
	for name, child := range n.children {
		if err := sc.visit(inner, at.key, name, child); err != nil {
			return err
		}
	}
	for _, name := range names {
		if n.children[name] != nil {
			continue
		}
		if err := sc.visit(inner, at.key, name, nil); err != nil {
			return err
		}
	}
	return nil
}

func (at spot) named(folder, name string) spot {
	at.key, at.name = join(folder, name), name
	return at
}

func vanished(err error) bool {
	return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP)
}

func (sc *scan) failed(key string, err error) error {
	return fmt.Errorf("cannot save %s: %w", sc.store.pathOf(key), err)
}

// visit looks at one name. old is nil if the name is new.
func (sc *scan) visit(at spot, folderKey, name string, old *node) error {
	var info unix.Stat_t
	err := unix.Fstatat(at.folder, name, &info, unix.AT_SYMLINK_NOFOLLOW)
	isFolder := info.Mode&unix.S_IFMT == unix.S_IFDIR
	if err == nil && old != nil && !isFolder && old.stamp == stampOf(&info) {
		return nil
	}
	at = at.named(folderKey, name)
	switch format := info.Mode & unix.S_IFMT; {
	case vanished(err):
		sc.remove(at)
	case errors.Is(err, fs.ErrPermission):
		at.parent.stamp = 0
		sc.noteUnread(at.key)
	case err != nil:
		return sc.failed(at.key, err)
	case at.inGit && isTransient(at.key), strings.HasPrefix(name, stagePrefix):
	case isFolder:
		return sc.visitFolder(at, old, &info)
	case format == unix.S_IFREG || format == unix.S_IFLNK:
		return sc.visitFile(at, old, &info)
	default: // a socket, a pipe or a device holds nothing to save
		sc.remove(at)
	}
	return nil
}

func (sc *scan) settled(info *unix.Stat_t) stamp {
	if info.Ctim.Nano() >= sc.trusted {
		return 0
	}
	return stampOf(info)
}

func (sc *scan) visitFolder(at spot, old *node, info *unix.Stat_t) error {
	if old == nil && sc.store.pathOf(at.key) == sc.store.options.Skip {
		return nil
	}
	now := entry{kind: folder, mode: uint16(info.Mode & 0o7777)}
	at.inGit = at.inGit || at.name == ".git"
	wasLeftOut := old != nil && (old.kind == leftOutFolder || old.kind == rebuiltFolder)
	switch {
	case at.inGit, old != nil && old.kind == folder:
		// What is saved stays saved. Else a new line in .gitignore would look like the loss of all that it names.
	case wasLeftOut:
		now.kind = sc.ignored.kindOfLeftOutFolder(at.key, old.kind, old.stamp != stampOf(info))
	default:
		now.kind = sc.ignored.kindOfNewFolder(at.key)
	}
	// Of a folder that was left out, the only change that can be known is that most of its files have gone.
	emptied := wasLeftOut && old.kind == leftOutFolder && now.kind == folder
	at.isStartingPoint = at.isStartingPoint || wasLeftOut && old.kind != now.kind && !emptied
	n := sc.update(at, old, now)
	at.isStartingPoint = at.isStartingPoint || emptied
	relist := n.stamp != stampOf(info)
	n.stamp = sc.settled(info)
	if now.kind != folder {
		return nil
	}
	work := func() error { return sc.folder(n, at, relist) }
	if sc.workers.TryGo(work) {
		return nil
	}
	return work()
}

func (sc *scan) visitFile(at spot, old *node, info *unix.Stat_t) error {
	now, err := sc.read(at, old, info)
	switch {
	case vanished(err):
		sc.remove(at)
		return nil
	case errors.Is(err, fs.ErrPermission):
		sc.noteUnread(at.key)
		sc.update(at, old, stampOnly(info)).stamp = 0
		return nil
	case err != nil:
		return sc.failed(at.key, err)
	}
	n, settled := sc.update(at, old, now), sc.settled(info)
	if n.stamp != settled {
		n.stamp = settled
		sc.noteOutdated(at.key, n)
	}
	return nil
}
