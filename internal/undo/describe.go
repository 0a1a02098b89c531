package undo

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

const (
	// Lines are counted and compared in text files up to this size, and counted in this many files of one change.
	maxTextSize     = 2 << 20
	maxCountedFiles = 1000
	maxDiffBytes    = 4 << 20
	maxGitPhrases   = 20
)

// describe fills in what a change did, from its deltas.
func (s *Store) describe(c *Change, deltas []delta) error {
	c.Files, c.Git, c.GitFiles, c.Commits = nil, nil, nil, 0
	var ofFiles, ofGit []delta
	for _, d := range deltas {
		if _, _, inGit := s.splitGit(d.key); inGit {
			ofGit = append(ofGit, d)
		} else {
			ofFiles = append(ofFiles, d)
		}
	}
	var lost map[string]bool
	if c.By == ByCall && !c.LosesNothing {
		var err error
		if lost, err = s.lostIn(ofFiles, ofGit); err != nil {
			return err
		}
	}
	parents := map[string]bool{}
	for _, d := range deltas {
		parents[parentOf(d.key)] = true
	}
	for _, d := range ofFiles {
		cameOrWent := d.before.kind == absent || d.after.kind == absent
		if cameOrWent && parents[d.key] {
			continue // a folder, whose files speak for it
		}
		described, err := s.describeFile(d, len(c.Files) < maxCountedFiles)
		if err != nil {
			return err
		}
		described.Lost = lost[d.key]
		c.Files, c.Lost = append(c.Files, described), c.Lost || described.Lost
	}
	return s.describeGit(c, ofGit)
}

func (s *Store) describeFile(d delta, countLines bool) (File, error) {
	described := File{Path: d.key, Change: Changed, LeftOut: d.before.kind.leftOut() || d.after.kind.leftOut()}
	switch {
	case d.before.kind == absent:
		described.Change = Added
	case d.after.kind == absent:
		described.Change = Removed
	}
	if !countLines || described.LeftOut || d.before.sameContent(d.after) {
		return described, nil
	}
	before, after, isText, err := s.texts(d)
	if !isText {
		return described, err
	}
	surplus := map[string]int{}
	for line := range strings.Lines(after) {
		surplus[line]++
	}
	for line := range strings.Lines(before) {
		surplus[line]--
	}
	for _, count := range surplus {
		described.Added = described.Added + max(0, count)
		described.Removed = described.Removed + max(0, -count)
	}
	return described, nil
}

// text returns an entry as text: a file's content, a link's target, or nothing.
func (s *Store) text(e entry) (text string, isText bool, err error) {
	switch {
	case e.kind == link:
		return "-> " + e.target + "\n", true, nil
	case e.kind != file:
		return "", !e.kind.leftOut(), nil
	case e.size > maxTextSize:
		return "", false, nil
	}
	content, err := s.db.content(e.hash)
	return string(content), err == nil && isPlainText(content), err
}

func isPlainText(content []byte) bool { return bytes.IndexByte(content, 0) < 0 }

func (s *Store) texts(d delta) (before, after string, isText bool, err error) {
	before, isText, err = s.text(d.before)
	if isText {
		after, isText, err = s.text(d.after)
	}
	return before, after, isText, err
}

// describeGit puts into words what a change did to refs, the index and the stash.
func (s *Store) describeGit(c *Change, deltas []delta) error {
	repacked := slices.ContainsFunc(deltas, func(d delta) bool { return d.before.kind == absent && d.after.kind == gitObject })
	whole := "\x00" // the git folder that came or went, whose parts need no words
	for _, d := range deltas {
		gitFolder, name, _ := s.splitGit(d.key)
		if under(d.key, whole) {
			continue
		}
		phrase := gitPhrase(name, d)
		switch {
		case name == "" && phrase != "":
			whole, c.Lost = d.key, c.Lost || d.after.kind == absent && d.before.kind == folder && c.By == ByCall
		case d.before.kind == folder || d.after.kind == folder:
			continue
		case d.before.kind == gitObject && d.after.kind == gitObject && !d.before.sameContent(d.after):
			phrase = "rewrote git's objects"
		case d.before.kind == gitObject && d.after.kind == absent && !repacked:
			phrase = "removed some of git's objects"
		case name == "config" || strings.HasPrefix(name, "hooks/"):
			c.GitFiles = append(c.GitFiles, d.key)
		case name == stashLog:
			dropped := d.after.size < d.before.size
			c.Lost = c.Lost || dropped && len(c.Files) == 0 && c.By == ByCall // a pop puts it into the files
		case name == "logs/HEAD" && d.after.size > d.before.size:
			before, after, _, err := s.texts(d)
			if err != nil {
				return err
			}
			c.Commits += strings.Count(strings.TrimPrefix(after, before), "\tcommit")
		}
		if phrase != "" && gitFolder != ".git" && gitFolder != s.options.GitFolder {
			phrase += " (" + strings.TrimSuffix(gitFolder, "/.git") + ")"
		}
		if phrase != "" && len(c.Git) < maxGitPhrases && !slices.Contains(c.Git, phrase) {
			c.Git = append(c.Git, phrase)
		}
	}
	return nil
}

func gitPhrase(name string, d delta) string {
	verb := "changed"
	switch {
	case d.before.kind == absent:
		verb = "created"
	case d.after.kind == absent:
		verb = "deleted"
	case d.after.kind == gitRef:
		verb = "moved"
	}
	switch {
	case name == "" && verb != "changed":
		return verb + " the repository"
	case name == "index":
		return "changed what is staged"
	case name == "HEAD":
		return "moved HEAD"
	case name == stashLog || name == "refs/stash":
		return "changed the stash"
	case name == "packed-refs":
		return "rewrote git's list of refs"
	case name == "config":
		return "changed git's config"
	case strings.HasPrefix(name, "hooks/"):
		return verb + " the hook " + path.Base(name)
	case strings.HasPrefix(name, "refs/"):
		return verb + " " + strings.NewReplacer("refs/heads/", "branch ", "refs/tags/", "tag ", "refs/remotes/", "").
			Replace(name)
	}
	return ""
}

// Diff shows a change as a unified diff. It shows no content of a file whose absolute path secret accepts, nor of one
// that was moved from or to such a file.
func (s *Store) Diff(id string, secret func(path string) bool) (string, error) {
	var b strings.Builder
	err := s.use(func() error {
		r, err := s.recordOf(id)
		if err != nil {
			return err
		}
		deltas, err := s.deltasOf("change = ?", r.seq)
		if err != nil {
			return err
		}
		for _, phrase := range r.Git {
			fmt.Fprintf(&b, "git: %s\n", phrase)
		}
		return s.writeDiffs(&b, collapse(deltas), s.secretContents(deltas, secret))
	})
	return b.String(), err
}

func (s *Store) secretContents(deltas []delta, secret func(path string) bool) map[hash]bool {
	hidden := map[hash]bool{}
	for _, d := range deltas {
		if secret(s.pathOf(d.key)) {
			hidden[d.before.hash], hidden[d.after.hash] = true, true
		}
	}
	if top := s.roots[""]; top != nil {
		for name, n := range top.children {
			hidden[n.hash] = hidden[n.hash] || secret(s.pathOf(name))
		}
	}
	delete(hidden, hash{})
	delete(hidden, hashOf(nil))
	return hidden
}

func (s *Store) writeDiffs(b *strings.Builder, deltas []delta, hidden map[hash]bool) error {
	for _, d := range deltas {
		if _, _, inGit := s.splitGit(d.key); inGit {
			continue
		}
		if b.Len() > maxDiffBytes {
			b.WriteString("(the rest is too long to show)\n")
			return nil
		}
		before, after, isText, err := s.texts(d)
		if err != nil {
			return err
		}
		described, _ := s.describeFile(d, false)
		note := ""
		switch {
		case described.LeftOut:
			note = described.Change + "; it is not saved"
		case d.before.sameContent(d.after):
			note = fmt.Sprintf("mode %o became %o", d.before.mode, d.after.mode)
		case hidden[d.before.hash] || hidden[d.after.hash]:
			note = described.Change + "; a credential's content is not shown"
		case !isText:
			note = described.Change + "; it is large or not text"
		case before == after && d.before.kind != folder && d.after.kind != folder:
			note = described.Change + "; it is empty"
		default:
			b.WriteString(udiff.Unified("a/"+d.key, "b/"+d.key, before, after))
			continue
		}
		fmt.Fprintf(b, "--- a/%s\n+++ b/%[1]s\n(%s)\n", d.key, note)
	}
	return nil
}
