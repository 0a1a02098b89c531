package undo

import (
	"slices"
	"strings"
)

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
	sc.noteOutdated(at.key, n)
	if !at.isStartingPoint {
		sc.mu.Lock()
		defer sc.mu.Unlock()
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

func (sc *scan) noteOutdated(key string, n *node) {
	if sc.inNewRoot {
		return
	}
	sc.mu.Lock()
	defer sc.mu.Unlock()
	sc.nodes[key] = n
}

// writeRows brings the table of files up to date.
func (sc *scan) writeRows() (err error) {
	db := sc.store.db
	write := func(key string, n *node) {
		switch {
		case err != nil:
		case n == nil:
			err = db.write("DELETE FROM files WHERE key = ?", storedKey(key))
		default:
			err = db.write("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", storedKey(key), n.encode(), int64(n.stamp))
		}
	}
	for _, key := range sc.newRoots {
		sc.store.roots[key].walk(key, write)
	}
	for key, n := range sc.nodes {
		write(key, n)
	}
	return err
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
