package undo

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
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

	mu     sync.Mutex // guards the database and what follows
	deltas []delta
	nodes  map[string]*node // whose row is out of date; nil for one that is gone
	unread map[string]bool
}

// A spot is a name in a folder that is being scanned.
type spot struct {
	parent    *node
	folder    int // the descriptor
	key, name string
	inGit     bool
	isNewRoot bool // what is found is a starting point, and no change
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
		s.roots[key], sc.nodes[key] = n, n
	}
	inGit := path.Base(key) == ".git" || key != "" && key == s.options.GitFolder
	err := sc.folder(n, spot{key: key, inGit: inGit, isNewRoot: !known}, true)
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
	inner := spot{parent: n, folder: fd, inGit: at.inGit, isNewRoot: at.isNewRoot}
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
	if err == nil && old != nil && old.kind != folder && old.stamp == stampOf(&info) {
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
	case format == unix.S_IFDIR:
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
	switch {
	case old != nil && (old.kind == folder || old.kind == leftOutFolder || old.kind == rebuiltFolder):
		// A folder keeps its kind. Else a change to .gitignore would look like one to all that the folder holds.
		now.kind = old.kind
	case !at.inGit:
		now.kind = sc.ignored.kindOfNewFolder(at.key)
	}
	n := sc.update(at, old, now)
	if now.kind != folder {
		return nil
	}
	relist := n.stamp != stampOf(info)
	n.stamp = sc.settled(info)
	work := func() error { return sc.folder(n, at, relist) }
	if sc.workers.TryGo(work) {
		return nil
	}
	return work()
}

func (sc *scan) visitFile(at spot, old *node, info *unix.Stat_t) error {
	if old != nil && old.kind == gitObject {
		return nil
	}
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
		sc.mu.Lock()
		defer sc.mu.Unlock()
		sc.nodes[at.key] = n
	}
	return nil
}

func stampOnly(info *unix.Stat_t) entry {
	e := entry{kind: leftOutFile, size: info.Size}
	binary.BigEndian.PutUint64(e.hash[:], uint64(contentStamp(info)))
	return e
}

// read saves a file or a link. It brings info up to date if the file changes meanwhile.
func (sc *scan) read(at spot, old *node, info *unix.Stat_t) (entry, error) {
	s := sc.store
	if info.Mode&unix.S_IFMT == unix.S_IFLNK {
		target, err := os.Readlink(s.pathOf(at.key))
		return entry{kind: link, target: target}, err
	}
	_, inGit, _ := s.splitGit(at.key)
	if isObject(inGit) {
		object := entry{kind: gitObject, mode: uint16(info.Mode & 0o7777), size: info.Size, hash: hashOf([]byte(inGit))}
		return object, s.db.keepObject(object.hash, s.pathOf(at.key), info.Size)
	}
	wasSaved := old != nil && old.kind == file
	if info.Size > maxFileSize && inGit != "index" || !wasSaved && !at.inGit && sc.ignored.isCrowded(parentOf(at.key)) {
		return stampOnly(info), nil
	}
	if info.Size >= largeFile {
		sc.large.Lock()
		defer sc.large.Unlock()
	}
	content, err := readSteady(at, info)
	if err != nil {
		return entry{}, err
	}
	now := entry{kind: file, mode: uint16(info.Mode & 0o7777), size: int64(len(content))}
	if inGit == "index" {
		now.hash = indexHash(content)
	} else {
		now.hash = hashOf(content)
	}
	if wasSaved && old.hash == now.hash {
		return now, nil
	}
	return now, sc.keep(now.hash, compress(content))
}

// readSteady reads a file again if it changed while it was read.
func readSteady(at spot, info *unix.Stat_t) (content []byte, err error) {
	fd, err := unix.Openat(at.folder, at.name, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	opened := os.NewFile(uintptr(fd), at.key)
	defer opened.Close()
	for range rereads {
		before := stampOf(info)
		content = make([]byte, info.Size)
		count, err := opened.ReadAt(content, 0)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		content = content[:count]
		if err := unix.Fstat(fd, info); err != nil {
			return nil, err
		}
		if stampOf(info) == before || info.Size > maxFileSize {
			break
		}
	}
	return content, nil
}

func (sc *scan) keep(name hash, compressed []byte) error {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	s := sc.store
	if s.db.pending == 0 {
		if err := s.db.checkFreeSpace(int64(len(compressed))); err != nil {
			return err
		}
	}
	if err := s.db.put(name, compressed); err != nil || s.db.pending < commitBytes {
		return err
	}
	if err := s.db.commit(); err != nil {
		return err
	}
	return s.checkRoomForScan()
}

// update gives a name its entry, and notes a delta if that differs from the old one.
func (sc *scan) update(at spot, old *node, now entry) *node {
	if old != nil && old.same(now) {
		return old
	}
	n, before := old, entry{}
	if old != nil {
		before = old.entry
	}
	if old == nil || old.kind != now.kind {
		sc.removeChildren(at.key, old)
		n = &node{}
		if now.kind == folder {
			n.children = map[string]*node{}
		}
		at.parent.children[at.name] = n
	}
	// Until the change turns out to be a call's, it is the user's.
	now.users = now.hash
	if before.sameContent(now) {
		now.users = before.users
	}
	n.entry = now
	sc.mu.Lock()
	defer sc.mu.Unlock()
	sc.nodes[at.key] = n
	if !at.isNewRoot {
		sc.deltas = append(sc.deltas, delta{key: at.key, before: before, after: now})
	}
	return n
}

func (sc *scan) remove(at spot) {
	if old := at.parent.children[at.name]; old != nil {
		delete(at.parent.children, at.name)
		sc.noteGone(at.key, old)
	}
}

func (sc *scan) removeChildren(key string, n *node) {
	if n == nil {
		return
	}
	for name, child := range n.children {
		sc.noteGone(join(key, name), child)
	}
}

func (sc *scan) noteGone(top string, n *node) {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	n.walk(top, func(key string, gone *node) {
		sc.nodes[key] = nil
		sc.deltas = append(sc.deltas, delta{key: key, before: gone.entry})
	})
}

func (sc *scan) noteUnread(key string) {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	sc.unread[key] = true
}

// writeRows brings the table of files up to date.
func (sc *scan) writeRows() (err error) {
	for key, n := range sc.nodes {
		if n == nil {
			err = sc.store.db.write("DELETE FROM files WHERE key = ?", storedKey(key))
		} else {
			err = sc.store.db.write("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", storedKey(key), n.encode(), int64(n.stamp))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// collapse joins the deltas of each key, given oldest first, into one. It sorts them by key.
func collapse(deltas []delta) []delta {
	deltas = slices.Clone(deltas)
	slices.SortStableFunc(deltas, func(a, b delta) int { return strings.Compare(a.key, b.key) })
	var joined []delta
	for _, d := range deltas {
		if last := len(joined) - 1; last >= 0 && joined[last].key == d.key {
			joined[last].after = d.after
		} else {
			joined = append(joined, d)
		}
	}
	return slices.DeleteFunc(joined, func(d delta) bool { return d.before.same(d.after) })
}

// outsideFile saves one file that lies in no saved folder.
func (sc *scan) outsideFile(key string) (entry, error) {
	var info unix.Stat_t
	err := unix.Lstat(key, &info)
	format := info.Mode & unix.S_IFMT
	switch {
	case vanished(err):
		return entry{}, nil
	case err != nil:
		return entry{}, sc.failed(key, err)
	case format != unix.S_IFREG && format != unix.S_IFLNK:
		return entry{kind: leftOutFile}, nil
	}
	found, err := sc.read(spot{folder: unix.AT_FDCWD, key: key, name: key, inGit: true}, nil, &info)
	if err != nil {
		return entry{}, sc.failed(key, err)
	}
	return found, nil
}
