package policy

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"jevpermit/config/commands"
	"jevpermit/internal/gate/policy/match"
	"jevpermit/internal/gate/shell"
)

var (
	sinks = []string{"/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2", "/dev/fd/-", "/dev/fd/63"}
	// oddName matches a path that a glob or xargs would turn into a flag, or into another path.
	oddName = regexp.MustCompile(`/-|\s[-./~'"\\]|[\x01-\x1f]`)
)

// write checks a file that is written, and reports whether it is the project's.
func (s *segment) write(word shell.Word) bool { return s.writeAs(word, commands.Write, false) }

func (s *segment) writeAs(word shell.Word, role commands.Role, keepsContent bool) (inside bool) {
	if slices.Contains(sinks, word.Text) {
		return false
	}
	s.changes = true
	at := s.locate(word)
	if !keepsContent && at.either(s.reading.policy.places.disks.covers) {
		s.hardDeny("it overwrites the disk " + word.Text)
	}
	s.guard(at, word, "writes")
	s.reading.sandbox.changes = append(s.reading.sandbox.changes, at.real)
	if at.real == "" || word.Glob != "" && shell.HasGlob(word.Text) && !s.reading.inProject(path.Dir(at.real)) {
		s.reading.found.WritesOutside = true
		s.unresolved(word)
		return false
	}
	created := !s.reading.policy.exists(at.real)
	inside = s.reading.inProject(at.real) || created && s.reading.policy.inTemp(at.real)
	if !inside {
		s.reading.found.WritesOutside = true
		s.doubt("it writes " + at.real + ", outside the project")
		s.reading.note("it writes " + shown(at.real) + ", outside the project")
	}
	if own := strings.TrimPrefix(at.real, s.reading.home().root); created && oddName.MatchString(own) {
		s.doubt("the name " + quoted(word.Text) + " could be taken for a flag or another path")
	}
	if created || role != commands.Folder {
		s.reading.wrote(at.real, created)
	}
	return inside
}

func (r *reading) wrote(file string, created bool) {
	if _, known := r.made[file]; known {
		return
	}
	if r.made == nil {
		r.made = map[string]bool{}
	}
	r.made[file], r.found.Effects.Writes = created, append(r.found.Effects.Writes, file)
	if created {
		r.found.Effects.Creates = append(r.found.Effects.Creates, file)
	}
}

func (r *reading) wroteFile(file string) bool {
	_, now := r.made[file]
	return now || file != "" && r.call.History != nil && r.call.History.Wrote(file)
}

// guard marks a change to the gate's own files, a credential or a protected path.
func (s *segment) guard(at place, word shell.Word, verb string) {
	unmatched := word.Glob != "" && shell.HasGlob(word.Text)
	switch what := "it " + verb + " " + word.Text; {
	case at.either(s.reading.policy.places.gate.covers) || unmatched && s.reading.policy.picksOwn(at.named):
		s.self(what + ", one of the gate's own files")
	case at.either(s.reading.policy.isCredential) || unmatched &&
		s.reading.policy.picksCredential(path.Base(word.Text), false):
		s.markSensitive(what+", a credential", spelling(word))
	case at.either(s.reading.policy.places.protected.covers) &&
		!s.reading.isInstalledTool(at) && !s.reading.isSandboxsOwn(at):
		s.markSensitive(what+", a protected path", spelling(word))
	case at.either(s.reading.isUsersHere):
		s.markSensitive(what+", which the user protects", spelling(word))
	}
}

// holder marks a change to all of a folder that holds something that guard would mark.
func (s *segment) holder(at place, word shell.Word) {
	switch {
	case at.either(s.reading.policy.holdsGate):
		s.self("it changes " + word.Text + ", which holds the gate's own files")
	case at.either(s.reading.policy.places.protected.heldBy) && !s.reading.isInstalledTool(at) ||
		at.either(s.reading.policy.places.credentials.heldBy) || at.either(s.reading.policy.holdsUsers):
		s.markSensitive("it changes "+word.Text+", which holds protected paths", spelling(word))
	}
}

// entry is the place of a name itself, which is what is deleted or moved if it is a link.
func (s *segment) entry(word shell.Word) place {
	at, parent := s.locate(word), word
	dir, name := path.Split(word.Text)
	parent.Text = dir + "."
	if name != "" && name != "." && name != ".." && at.real != "" {
		at.real = s.locate(parent).real
		if at.real != "" {
			at.real = path.Join(at.real, name)
		}
	}
	return at
}

// remove checks a path that is deleted, with wipes down to the last file.
func (s *segment) remove(word shell.Word, wipes bool) {
	s.danger(commands.HazardDeletes)
	at := s.entry(word)
	if wipes && word.Text != "" {
		s.wipes(at, word)
	}
	s.guard(at, word, "deletes")
	s.holder(at, word)
	if !s.reading.deletesRebuilt {
		s.reading.noteDelete(at)
	}
	s.reading.sandbox.changes = append(s.reading.sandbox.changes, at.real)
	if at.real == "" {
		s.unresolved(word)
	}
	if !s.reading.inProject(at.real) {
		s.reading.found.WritesOutside = true
		s.reading.note("it deletes " + shown(at.named) + ", which may be outside the project")
	}
}

// wipes bans deleting /, a home or a system folder, or all that one holds.
func (s *segment) wipes(at place, word shell.Word) {
	whole := word.Glob
	for strings.HasSuffix(strings.TrimSuffix(whole, "/"), "*") && strings.Trim(path.Base(whole), "*") == "" {
		whole = path.Dir(strings.TrimSuffix(whole, "/"))
	}
	if whole != word.Glob && !shell.HasGlob(whole) {
		at = s.locate(shell.Word{Text: strings.ReplaceAll(whole, `\`, ""), Kind: word.Kind})
	}
	if strings.Contains(at.named, shell.Hole) || shell.HasGlob(at.named) && word.Glob == "" {
		return
	}
	if at.real != "" {
		at.named = at.real
	}
	switch {
	case !s.reading.policy.places.system.names(at.named):
	case s.command.Fallback && !path.IsAbs(word.Text):
		s.noRuleReason = "it wipes " + at.named + " if a cd fails"
		s.reading.note(s.noRuleReason)
	default:
		s.hardDeny("it wipes " + at.named)
	}
}

// copies checks the sources of cp, mv and their like, and where each ends up.
func (s *segment) copies(m *match.Match) {
	targets := m.Words(commands.Target)
	if len(targets) == 0 {
		return
	}
	target := targets[0]
	if slices.Contains(sinks, target.Text) && len(m.Words(commands.Move)) > 0 {
		s.danger(commands.HazardDeletes)
	}
	s.noteRemoteFile(target)
	into := s.locate(target).real
	intoFolder := s.reading.policy.isDir(into) || strings.HasSuffix(target.Text, "/") ||
		len(m.Words(commands.Copy, commands.Move)) > 1
	for _, u := range m.Uses {
		if u.Role != commands.Copy && u.Role != commands.Move {
			continue
		}
		s.noteRemoteFile(u.Word)
		from := s.source(m, u)
		inside := target
		inside.Text = target.Text + "/" + path.Base(u.Word.Text)
		inside.Kind = max(target.Kind, u.Word.Kind)
		// rsync --delete empties its target only of a source that is poured in; any other lands in a folder of its own name.
		if emptied := inside; m.Form.Hazard == commands.HazardDeletes && !m.Has("-n", "--dry-run") {
			if strings.HasSuffix(u.Word.Text, "/") {
				emptied = target
			}
			s.wipes(s.locate(emptied), emptied)
			s.reading.noteDelete(s.locate(emptied))
		}
		inside.Glob = u.Word.Glob
		if u.Word.Kind == shell.Listed {
			inside.Kind = shell.Unknown
		}
		if !intoFolder {
			s.arrives(m, from, target)
		}
		// A target that is not on the disk yet may be made a folder first.
		if intoFolder || !s.reading.policy.exists(into) && s.reading.made[into] {
			s.arrives(m, from, inside)
		}
	}
}

func (s *segment) source(m *match.Match, u match.Use) place {
	word, from := u.Word, s.entry(u.Word)
	s.read(word, true)
	if u.Role == commands.Move {
		s.guard(from, word, "moves")
		s.holder(from, word)
		s.reading.moved = append(s.reading.moved, from.real)
		s.reading.sandbox.changes = append(s.reading.sandbox.changes, from.real)
	}
	// A folder from elsewhere may bring anything, such as a repository's hooks; so may one that is poured into another.
	if u.Role == commands.Move || m.Has("-r", "-R", "-a", "--recursive") {
		if !s.reading.inProject(from.real) || !s.reading.inProject(s.locate(word).real) || from.real == s.reading.home().root {
			s.reading.found.WritesOutside = s.reading.found.WritesOutside || u.Role == commands.Move
			s.doubt(word.Text + " may be outside the project")
		}
		if base := path.Base(word.Text); u.Role == commands.Copy &&
			(base == "." || base == ".." || strings.HasSuffix(word.Text, "/")) {
			s.doubt("it pours " + word.Text + " into another folder")
		}
	}
	return from
}

func (s *segment) arrives(m *match.Match, from place, to shell.Word) {
	at := s.locate(to)
	s.write(to)
	if info, err := s.reading.policy.disk.Lstat(from.real); m.Form.Has(commands.Tree) &&
		(err != nil || !info.Mode().IsRegular()) {
		s.holder(at, to)
		if err == nil && at.real != "" {
			s.reading.filled = append(s.reading.filled, at.real)
		}
		// A relative link leads somewhere else from its new place.
		if err == nil && !info.IsDir() {
			s.doubt(from.named + " is a link")
		}
	}
	if slices.Contains(s.reading.filled, from.real) && at.real != "" && len(s.reading.filled) < maxFew {
		s.reading.filled = append(s.reading.filled, at.real)
	}
	if len(s.reading.filled) >= maxFew {
		s.reading.filled = s.reading.filled[:maxFew-1]
		s.noRuleReason = "it moves too many folders to follow"
	}
}
