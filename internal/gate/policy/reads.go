package policy

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"jevpermit/internal/gate/policy/match"
	"jevpermit/internal/gate/shell"
)

var harmlessDevices = []string{"/dev/zero", "/dev/random", "/dev/urandom"}

// spelling is a path as a rule would have to write it.
func spelling(word shell.Word) string { return strings.Trim(word.Source, `'"`) }

// read checks a path whose content is read. With tree, all that is under it may be.
func (s *segment) read(word shell.Word, tree bool) {
	if word.Kind == shell.Listed && word.AnyName {
		s.unresolved(word)
		return
	}
	if word.Kind == shell.Listed {
		s.search(s.locate(shell.Literal(".")), word)
		return
	}
	at := s.locate(word)
	if word.Text == "-" || isStream(at.real) || slices.Contains(harmlessDevices, at.real) {
		return
	}
	s.secret(at, word)
	if at.real != "" && len(s.reading.found.Effects.Reads) < maxPaths {
		s.reading.found.Effects.Reads = append(s.reading.found.Effects.Reads, at.real)
	}
	// A program that was to print a folder may fail, and print nothing.
	for _, folder := range s.reading.printed {
		if rest, ok := strings.CutPrefix(word.Text, folder+"/"); ok && strings.ContainsAny(word.Source, "$`") {
			bare := word
			bare.Text, bare.Source = "/"+rest, ""
			s.read(bare, tree)
		} else if under(s.dir, folder) && !path.IsAbs(word.Text) {
			s.unresolved(word)
		}
	}
	switch {
	case at.real == "":
		s.unresolved(word)
	case under(at.real, "/dev") || strings.HasPrefix(word.Text, "@") && !strings.HasPrefix(word.Text, "@{"):
		s.doubt(word.Text + " may be no ordinary file")
	case strings.Contains(at.real, shell.Hole):
		s.numbered(at, word)
	case tree:
		s.search(at, word)
	}
	if s.reading.wroteFile(at.real) {
		s.reading.fed = addFew(s.reading.fed, at.real)
	}
}

// unresolved keeps a path that is not known, and so may be a credential, from every allow rule too.
func (s *segment) unresolved(word shell.Word) {
	why := match.UnknownWord(word)
	if word.Kind <= shell.Number {
		why = "where " + word.Text + " leads is not known"
	}
	s.doubt(why)
	s.pathsToSpellOut = append(s.pathsToSpellOut, spelling(word))
}

// secret reports whether a path that is read is a credential or one of the user's protected paths, and marks it.
func (s *segment) secret(at place, word shell.Word) bool {
	credential := at.either(s.reading.policy.isCredential) || s.reading.policy.isConfigWithLogin(at.real)
	users := at.either(s.reading.isUsersHere)
	if word.Glob != "" && shell.HasGlob(word.Text) {
		for name := range strings.SplitSeq(word.Text, "/") {
			if shell.HasGlob(name) {
				credential = credential || s.reading.policy.picksCredential(name, false)
				users = users || s.reading.policy.picksUsers(name)
			}
		}
		if i := strings.IndexAny(at.named, "*?["); i > 0 && !credential {
			dir := path.Dir(at.named[:i] + "x")
			s.search(place{dir, s.reading.policy.Resolve(dir)}, word)
		}
	}
	switch {
	case credential:
		s.credential("it reads the credential "+word.Text, spelling(word))
	case users:
		s.markSensitive("it reads "+word.Text+", which the user protects", spelling(word))
	}
	return credential || users
}

func (s *segment) search(at place, word shell.Word) {
	if at.real == "" {
		s.unresolved(word)
	} else if at.either(s.reading.policy.holdsCredentials) || word.Kind == shell.Listed &&
		at.either(s.reading.policy.isCredential) {
		s.markSensitive("it searches "+at.named+", where credentials are kept", spelling(word))
	}
}

// numbered checks the files that a name with unknown digits could be.
func (s *segment) numbered(at place, word shell.Word) {
	hole := strings.Index(at.real, shell.Hole)
	dir := path.Dir(at.real[:hole] + "x")
	name, rest, _ := strings.Cut(at.real[len(strings.TrimSuffix(dir, "/"))+1:], "/")
	if s.reading.made[path.Join(dir, name)] {
		return
	}
	if strings.Contains(rest, shell.Hole) || under(dir, "/proc") {
		s.unresolved(word)
		return
	}
	entries, _ := s.reading.policy.disk.ReadDir(dir)
	for _, entry := range entries {
		if shell.Wildcard(strings.ReplaceAll(name, shell.Hole, "*"), entry.Name()) &&
			(strings.ContainsAny(entry.Name(), "0123456789") || name != shell.Hole) {
			file := path.Join(dir, entry.Name(), rest)
			s.secret(place{file, s.reading.policy.Resolve(file)}, word)
		}
	}
}

// list checks a path of which only names and sizes are shown.
func (s *segment) list(word shell.Word) {
	if word.Kind == shell.Listed || word.Kind == shell.Name {
		return
	}
	at := s.locate(word)
	inCredentials := func(file string) bool {
		return file != "" &&
			(s.reading.policy.places.credentials.covers(path.Dir(file)) ||
				s.reading.policy.places.credentials.names(file) && (s.reading.policy.isDir(file) || isKeyFolder(file)))
	}
	switch {
	case at.either(inCredentials):
		s.markSensitive("it lists "+at.named+", where credentials are kept", spelling(word))
	case at.either(s.reading.isUsersHere):
		s.markSensitive("it lists "+at.named+", which the user protects", spelling(word))
	case at.real == "":
		s.doubt(match.UnknownWord(word))
	}
}

func isKeyFolder(file string) bool {
	return slices.Contains([]string{".ssh", ".aws", ".gnupg"}, path.Base(file))
}

// filter checks a glob that picks which files are read.
func (s *segment) filter(word shell.Word) {
	if word.Kind > shell.Number {
		s.unresolved(word)
	}
	if strings.HasPrefix(word.Text, "!") || len(word.Text) > maxPath {
		return
	}
	for name := range strings.SplitSeq(shell.Emptied(word.Text), "/") {
		if s.reading.policy.picksCredential(name, true) {
			s.credential("it reads the credentials that match "+word.Text, spelling(word))
		} else if s.reading.policy.picksUsers(name) {
			s.markSensitive("it reads what matches "+word.Text+", which the user protects", spelling(word))
		}
	}
}

// key checks a path that is used, and with changed rewritten, but not shown.
func (s *segment) key(word shell.Word, changed bool) {
	at := s.locate(word)
	if at.either(s.reading.policy.isSecret) || at.either(s.reading.isUsersHere) {
		s.markSensitive("it uses "+word.Text+", a credential or a protected path", spelling(word))
	}
	if changed && at.either(s.reading.policy.places.gate.covers) {
		s.self("it changes " + word.Text + ", one of the gate's own files")
	}
}

// mention checks a word that may be a path, alone or after the likes of --file=, @ or file://.
func (s *segment) mention(word shell.Word, mayWrite bool) {
	for range 4 {
		if word.Text == "" || len(word.Text) > maxPath || word.Kind == shell.Listed {
			return
		}
		if strings.HasPrefix(word.Text, "~/") {
			word.Text = s.reading.policy.paths.Home + word.Text[1:]
		}
		at := s.locate(word)
		if mayWrite && s.reading.wroteFile(at.real) {
			s.reading.given = addFew(s.reading.given, at.real)
		}
		remote := strings.Contains(word.Text, "://") && !strings.HasPrefix(word.Text, "file:")
		switch {
		case mayWrite && at.either(s.reading.policy.places.gate.covers):
			s.self("it is given " + word.Text + ", one of the gate's own files")
		case remote || strings.ContainsAny(path.Base(word.Text), " \n") && !s.reading.policy.exists(at.real):
		case s.secret(at, word):
			return
		case mayWrite && !isStream(at.real) && s.reading.policy.exists(at.real) &&
			at.either(s.reading.policy.places.protected.covers) && !under(at.real, "/usr") &&
			!s.reading.sandboxDecides(at.real):
			s.markSensitive("it is given the protected path "+word.Text, spelling(word))
		}
		i := strings.IndexAny(word.Text, "=@:<,")
		if remote || i < 0 {
			return
		}
		if before := word; i > 0 && word.Text[i] == ':' {
			before.Text = word.Text[:i]
			s.secret(s.locate(before), before)
		}
		word.Text = word.Text[i+1:]
	}
}

// address matches the likes of https://host/a.ts and npm:name, and not a file's name with a line number.
var address = regexp.MustCompile(`^[A-Za-z+]+:\D`)

// here checks an operand of a build or test tool, which may be a path, a package or a test's name.
func (s *segment) here(word shell.Word, rewritten bool) {
	word.Text, _, _ = strings.Cut(word.Text, "::")
	at := s.locate(word)
	switch {
	case s.secret(at, word):
	case word.Text == "" || strings.Contains(word.Text, "=") || address.MatchString(word.Text):
		s.doubt(quoted(word.Source) + " is not known to be safe")
	case !s.reading.inProject(at.real) || strings.Contains(word.Text, "{") && strings.Contains(word.Text, ".."):
		s.doubt(word.Text + " may be outside the project")
	case rewritten:
		s.guard(at, word, "rewrites")
	}
	// Such tools expand quoted globs themselves.
	if word.Glob == "" && strings.ContainsAny(word.Text, "*?{") {
		s.filter(word)
	}
}
