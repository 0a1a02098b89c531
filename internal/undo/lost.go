package undo

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"

	"jevpermit/config/rebuilt"
	"jevpermit/internal/gitread"
)

// committedBatch is how many files' committed contents are held in memory at once.
const committedBatch = 500

// A Threat is a way in which a call is about to destroy what lies under a path.
type Threat int

// The threats.
const (
	Deletes         Threat = iota
	DropsChanges           // of the files that git tracks
	DropsUntracked         // that git does not ignore
	DropsAllUnknown        // that git does not track, ignored or not
)

// A Loss is what a call would destroy.
type Loss struct {
	Files []string // the keys that would be marked lost
	Saved bool     // an undo could bring back all that is destroyed, or a tool could
}

// WouldLose saves the project, and says what threats to absolute paths would destroy.
func (s *Store) WouldLose(threats map[string]Threat) (loss Loss, err error) {
	loss.Saved = true
	err = s.use(func() error {
		if err := s.syncLocked(); err != nil {
			return err
		}
		var doomed []delta
		for absolute, threat := range threats {
			found, err := s.threatened(s.keyOf(absolute), threat, &loss)
			if err != nil {
				return err
			}
			doomed = append(doomed, found...)
		}
		lost, err := s.lostIn(doomed, nil)
		for key := range lost {
			loss.Files = append(loss.Files, key)
		}
		return err
	})
	slices.Sort(loss.Files)
	return loss, err
}

// threatened lists the deltas that a threat would make. What it cannot list goes straight into loss.
func (s *Store) threatened(top string, threat Threat, loss *Loss) (doomed []delta, err error) {
	n, exact := s.nearest(top)
	switch {
	case n == nil || !exact && n.kind == leftOutFolder:
		if exists(s.pathOf(top)) {
			loss.Files, loss.Saved = append(loss.Files, top), false
		}
		return nil, nil
	case !exact:
		return nil, nil
	}
	tracked, ignored := map[string]bool{}, newIgnoreRules(s)
	if threat != Deletes {
		repository := s.repositoryOf(join(top, "x"))
		files, err := gitread.Tracked(s.pathOf(repository))
		if err != nil {
			return nil, err
		}
		for _, name := range files {
			tracked[join(repository, name)] = true
		}
	}
	n.walk(top, func(key string, n *node) {
		_, name, inGit := s.splitGit(key)
		switch {
		case inGit:
			if threat == Deletes && (key == top || name == "") && !strings.HasSuffix(key, ".lock") {
				loss.Files = append(loss.Files, key)
			}
		case threat != Deletes && tracked[key] != (threat == DropsChanges):
		case threat == DropsUntracked && ignored.ignoresFile(key):
		default:
			doomed = append(doomed, delta{key: key, before: n.entry})
			loss.Saved = loss.Saved && !s.unread[key] && (!n.kind.leftOut() || !holdsUsersWork(key, n.entry))
		}
	})
	return doomed, nil
}

// holdsUsersWork reports whether an entry may hold something that neither the agent nor a tool has made.
func holdsUsersWork(key string, e entry) bool {
	if slices.ContainsFunc(strings.Split(parentOf(key), "/"), rebuilt.CertainFolder) || rebuilt.File(path.Base(key)) {
		return false
	}
	return e.kind == leftOutFolder || e.kind == leftOutFile || e.kind == file && e.users != (hash{}) && e.size > 0
}

// lostIn finds the files whose deltas remove or overwrite uncommitted content that the agent did not write.
// The deltas of git's own files tell which commits to look in.
func (s *Store) lostIn(deltas, ofGit []delta) (map[string]bool, error) {
	moved := map[hash]bool{}
	for _, d := range deltas {
		moved[d.after.hash] = d.after.hash != hash{}
	}
	lost, byRepository := map[string]bool{}, map[string][]delta{}
	for _, d := range deltas {
		switch {
		case !holdsUsersWork(d.key, d.before) || d.before.sameContent(d.after) || moved[d.before.hash]:
		case d.before.kind.leftOut():
			appended := d.after.kind == leftOutFile && d.after.size > d.before.size
			if !appended {
				lost[d.key] = true
			}
		default:
			repository := s.repositoryOf(d.key)
			byRepository[repository] = append(byRepository[repository], d)
		}
	}
	revisions := s.revisionsIn(ofGit)
	for repository, all := range byRepository {
		for batch := range slices.Chunk(all, committedBatch) {
			committed := s.committedContents(repository, revisions, batch)
			for _, d := range batch {
				loses, err := s.losesContent(d, committed[d.key])
				if err != nil {
					return nil, err
				}
				if loses {
					lost[d.key] = true
				}
			}
		}
	}
	return lost, nil
}

// repositoryOf is the key of the nearest folder above a key that has a .git, or else the key's own folder.
func (s *Store) repositoryOf(key string) string {
	for above := parentOf(key); ; above = parentOf(above) {
		if s.find(join(above, ".git")) != nil {
			return above
		}
		if above == "" {
			root, inRoot := s.rootOf(key)
			if !inRoot {
				return parentOf(key)
			}
			return root
		}
	}
}

// revisionsIn lists where a file's content counts as committed: HEAD, where HEAD was before, and a new stash.
func (s *Store) revisionsIn(ofGit []delta) []string {
	revisions := []string{"HEAD"}
	for _, d := range ofGit {
		_, name, _ := s.splitGit(d.key)
		switch {
		case len(revisions) > 6:
		case name == "refs/stash" && d.after.kind == gitRef:
			revisions = append(revisions, d.after.target, d.after.target+"^3")
		case strings.HasPrefix(name, "refs/heads/") && d.before.kind == gitRef:
			revisions = append(revisions, d.before.target)
		case name == "HEAD":
			was, _, _ := s.text(d.before) // without it, less counts as committed
			revisions = append(revisions, strings.TrimPrefix(strings.TrimSpace(was), "ref: "))
		}
	}
	return slices.DeleteFunc(revisions,
		func(revision string) bool { return revision == "" || strings.ContainsAny(revision, "\n:") })
}

// committedContents returns each file's content in the revisions that have it. Where git cannot say, nothing counts as
// committed.
func (s *Store) committedContents(repository string, revisions []string, deltas []delta) map[string][][]byte {
	var asked []string
	var request strings.Builder
	for _, d := range deltas {
		for _, revision := range revisions {
			if !strings.ContainsAny(d.key, "\r\n") {
				asked = append(asked, d.key)
				request.WriteString(revision + ":./" + strings.TrimPrefix(d.key[len(repository):], "/") + "\n")
			}
		}
	}
	reply, _ := gitread.Run(s.pathOf(repository), strings.NewReader(request.String()), "cat-file", "--batch=%(objectsize)")
	contents := map[string][][]byte{}
	for _, key := range asked {
		var head []byte
		head, reply, _ = bytes.Cut(reply, []byte("\n"))
		if size, err := strconv.Atoi(string(head)); err == nil && size < len(reply) {
			contents[key], reply = append(contents[key], reply[:size]), reply[size+1:]
		}
	}
	return contents
}

// losesContent reports whether a line that the user wrote, and that was still there, is now neither there nor committed.
// A file that is not text is lost unless it was committed as it was.
func (s *Store) losesContent(d delta, committed [][]byte) (bool, error) {
	before, err := s.db.content(d.before.hash)
	if err != nil || slices.ContainsFunc(committed, func(content []byte) bool { return bytes.Equal(content, before) }) {
		return false, err
	}
	if len(before) > maxTextSize || !isPlainText(before) {
		return true, nil
	}
	users, err := s.db.content(d.before.users)
	if err != nil {
		users = before // the user's version was one that is left out
	}
	after, _, err := s.text(d.after)
	present, kept := linesOf(before), linesOf(append(committed, []byte(after))...)
	for line := range linesOf(users) {
		if present[line] && !kept[line] {
			return true, err
		}
	}
	return false, err
}

// linesOf ignores white space, so that a formatter loses nothing.
func linesOf(contents ...[]byte) map[string]bool {
	lines := map[string]bool{}
	for _, content := range contents {
		for line := range bytes.Lines(content) {
			lines[string(bytes.Join(bytes.Fields(line), nil))] = true
		}
	}
	delete(lines, "")
	return lines
}
