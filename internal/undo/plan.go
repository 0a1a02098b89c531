package undo

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Mode says how much an undo puts back.
type Mode string

// The modes.
const (
	One   Mode = ""      // what one change did; later work is merged
	Since Mode = "since" // that, and what the same session's later calls did
	Exact Mode = "exact" // the whole project as it was before the change
)

// A Preview says what an undo would do.
type Preview struct {
	Files      []File // as the undo would change them
	Git        []string
	CannotUndo []string
	Conflicts  []string // with any, it would write nothing
	Diff       string
}

// A plan is an undo that has been worked out and not yet applied.
type plan struct {
	store      *Store
	taken      []*record
	current    map[string]entry // what each key that it has looked at holds now
	wanted     map[string]entry
	conflicts  map[string]bool
	cannotUndo []string
	leftOut    []string
}

// Preview works out an undo, and writes nothing in the project. secret is as for Diff.
func (s *Store) Preview(id string, mode Mode, secret func(path string) bool) (preview Preview, err error) {
	err = s.use(func() error {
		p, err := s.planLocked(id, mode)
		if err != nil {
			return err
		}
		var change Change
		var diff strings.Builder
		steps := p.steps()
		err = errors.Join(s.describe(&change, steps), s.writeDiffs(&diff, steps, s.secretContents(steps, secret)))
		preview = Preview{change.Files, change.Git, p.warnings(), slices.Sorted(maps.Keys(p.conflicts)), diff.String()}
		return err
	})
	return preview, err
}

func (s *Store) planLocked(id string, mode Mode) (*plan, error) {
	if mode != One && mode != Since && mode != Exact {
		return nil, refuse("%q is no mode of undo; leave it out, or use since or exact", mode)
	}
	first, err := s.recordOf(id)
	if err != nil {
		return nil, err
	}
	if err := s.syncLocked(); err != nil {
		return nil, err
	}
	p := &plan{
		store:     s,
		taken:     []*record{first},
		current:   map[string]entry{},
		wanted:    map[string]entry{},
		conflicts: map[string]bool{},
	}
	if mode != One {
		if err := p.takeLater(first, mode); err != nil {
			return nil, err
		}
	}
	deltas, err := p.deltas(mode)
	if err != nil {
		return nil, err
	}
	if mode == Exact {
		deltas = collapse(deltas)
	}
	for _, d := range slices.Backward(deltas) {
		if err := p.takeBack(d, mode == Exact); err != nil {
			return nil, err
		}
	}
	p.checkFolders(mode == Exact)
	if mode != Exact {
		p.checkDatabases()
	}
	return p, nil
}

// takeLater adds the later changes that a mode takes back.
func (p *plan) takeLater(first *record, mode Mode) error {
	s := p.store
	dropped, err := s.db.counter("dropped")
	if err != nil {
		return err
	}
	if dropped > first.step {
		return refuse("changes after %s have been dropped to keep the store small, so only that one change can be undone",
			first.ID)
	}
	later, err := s.records("seq > ? OR seq IN (SELECT change FROM deltas WHERE step > ?)", first.seq, first.step)
	for _, r := range later {
		sameSession := r.By == ByCall && r.Session == first.Session && r.seq > first.seq
		if r.seq != first.seq && (mode == Exact || sameSession) {
			p.taken = append(p.taken, r)
		}
	}
	return err
}

// deltas returns those to take back, oldest first. One that calls share comes once.
func (p *plan) deltas(mode Mode) ([]delta, error) {
	s, foreign := p.store, p.store.foreignKeys()
	var all []delta
	for _, r := range p.taken {
		p.cannotUndo = append(p.cannotUndo, r.CannotUndo...)
		deltas, err := s.deltasOf("change = ? AND step > ?", r.seq, p.taken[0].step)
		if err != nil {
			return nil, err
		}
		for _, d := range deltas {
			isForeign := slices.ContainsFunc(foreign, func(key string) bool { return under(d.key, key) })
			if !d.before.same(d.after) && (mode != Exact || r.By == ByCall || r.By == ByUndo || !isForeign) {
				all = append(all, d)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b delta) int {
		if a.step != b.step {
			return int(a.step - b.step)
		}
		return strings.Compare(a.key, b.key)
	})
	if mode == Exact {
		// An outside file may have changed since without the store seeing it, so its last delta proves nothing.
		for _, d := range slices.Clone(all) {
			if _, inRoot := s.rootOf(d.key); !inRoot {
				all = append(all, delta{key: d.key, after: entry{kind: link}})
			}
		}
	}
	return slices.CompactFunc(all, func(a, b delta) bool { return a.step == b.step && a.key == b.key }), nil
}

// now returns what a delta's key will hold, as the plan stands.
func (p *plan) now(d delta) (is entry, err error) {
	if is, planned := p.wanted[d.key]; planned {
		return is, nil
	}
	is, err = p.store.currentEntry(d)
	p.current[d.key], p.wanted[d.key] = is, is
	return is, err
}

func (s *Store) currentEntry(d delta) (entry, error) {
	n, exact := s.nearest(d.key)
	switch {
	case d.before.kind == gitRef || d.after.kind == gitRef:
		return s.currentRef(d.key)
	case n == nil:
		return s.newScan().outsideFile(d.key)
	case exact, n.kind.leftOut() && n.kind != leftOutFile:
		return n.entry, nil
	}
	return entry{}, nil
}

func (p *plan) takeBack(d delta, exactly bool) error {
	s := p.store
	is, err := p.now(d)
	if err != nil {
		return err
	}
	_, inGit, _ := s.splitGit(d.key)
	untouchable := s.options.Untouchable != nil && s.options.Untouchable(s.pathOf(d.key))
	switch {
	case is.same(d.before):
	case untouchable:
		p.cannotUndo = append(p.cannotUndo, d.key+", which only the user changes")
	case d.before.kind.leftOut() || d.after.kind.leftOut() || is.kind.leftOut():
		p.leftOut = append(p.leftOut, d.key)
	case s.unread[d.key] || s.unread[parentOf(d.key)] && is.kind == absent:
		p.conflicts[d.key] = true
	case d.before.kind == absent && strings.HasPrefix(inGit, "objects/"):
		// Later commits may use the object. It goes only with its repository.
	case exactly || is.same(d.after):
		p.wanted[d.key] = d.before
	case isBookkeeping(inGit) || strings.HasSuffix(d.key, "-shm"):
	default:
		merged, clean, err := s.merge(d, is, inGit == "index")
		if clean {
			p.wanted[d.key] = merged
		} else {
			p.conflicts[d.key] = true
		}
		return err
	}
	return nil
}

func (p *plan) willHold(key string) entry {
	if wanted, planned := p.wanted[key]; planned {
		return wanted
	}
	return p.store.entryAt(key)
}

// checkFolders keeps a folder that will still hold something, and gives each restored path a folder to be in.
func (p *plan) checkFolders(exactly bool) {
	s, keys := p.store, slices.Sorted(maps.Keys(p.wanted))
	for _, key := range slices.Backward(keys) {
		_, name, inGit := s.splitGit(key)
		if p.current[key].kind != folder || p.wanted[key].kind == folder {
			continue
		}
		if !p.staysOccupied(key, inGit && p.repositoryGoes(key)) {
			continue
		}
		if p.wanted[key].kind != absent || inGit && name == "" && !exactly {
			p.conflicts[key] = true
		}
		p.wanted[key] = p.current[key]
	}
	for _, key := range keys {
		root, inRoot := s.rootOf(key)
		if !inRoot || p.wanted[key].kind == absent || p.wanted[key].same(p.current[key]) {
			continue
		}
		for above := parentOf(key); len(above) > len(root) && p.willHold(above).kind != folder; above = parentOf(above) {
			if p.willHold(above).kind != absent {
				p.conflicts[key] = true
			} else if p.wanted[key].kind != gitRef {
				p.current[above], p.wanted[above] = s.entryAt(above), entry{kind: folder, mode: 0o755}
			}
		}
	}
}

// repositoryGoes reports whether the git folder around a key is to be removed.
func (p *plan) repositoryGoes(key string) bool {
	gitFolder, _, _ := p.store.splitGit(key)
	wanted, planned := p.wanted[gitFolder]
	return planned && wanted.kind == absent
}

// staysOccupied reports whether a folder will still hold something. A repository that goes takes its objects, its
// logs and the files of its refs with it.
func (p *plan) staysOccupied(top string, repositoryGoes bool) (occupied bool) {
	s := p.store
	for name, child := range s.find(top).children {
		if !repositoryGoes {
			occupied = occupied || p.willHold(join(top, name)).kind != absent
			continue
		}
		child.walk(join(top, name), func(key string, n *node) {
			_, inGit, _ := s.splitGit(key)
			goes := n.kind == folder || n.kind == gitObject || isBookkeeping(inGit) || inGit == "packed-refs"
			occupied = occupied || !goes && p.willHold(key).kind != absent
		})
	}
	return occupied
}

// checkDatabases refuses to put a database back under a write-ahead log that belongs to a later state of it.
func (p *plan) checkDatabases() {
	for key, wanted := range p.wanted {
		_, logPlanned := p.wanted[key+"-wal"]
		if !wanted.same(p.current[key]) && !logPlanned && p.store.entryAt(key+"-wal").size > 0 {
			p.conflicts[key] = true
		}
	}
}

// steps lists what the plan changes, by key.
func (p *plan) steps() []delta {
	var steps []delta
	for key, wanted := range p.wanted {
		steps = append(steps, delta{key: key, before: p.current[key], after: wanted})
	}
	return collapse(steps)
}

// maxNamed bounds the files that one message names.
const maxNamed = 10

func (p *plan) warnings() []string {
	warnings := slices.Clone(p.cannotUndo)
	slices.Sort(p.leftOut)
	leftOut := slices.Compact(p.leftOut)
	for _, key := range leftOut[:min(len(leftOut), maxNamed)] {
		warnings = append(warnings, key+", which is not saved")
	}
	if len(leftOut) > maxNamed {
		warnings = append(warnings, fmt.Sprintf("%d more files that are not saved", len(leftOut)-maxNamed))
	}
	for _, step := range p.steps() {
		if database, isLog := strings.CutSuffix(step.key, "-wal"); isLog {
			warnings = append(warnings,
				"what a running program holds of "+database+": stop it first, and check the database afterwards")
		}
	}
	return slices.Compact(warnings)
}
