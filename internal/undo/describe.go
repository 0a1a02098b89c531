package undo

import (
	"bytes"
	"path"
	"slices"
	"strings"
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
		described.Added += max(0, count)
		described.Removed += max(0, -count)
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
	addsObject := func(d delta) bool { return d.before.kind == absent && d.after.kind == gitObject }
	repacked := slices.ContainsFunc(deltas, addsObject)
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
