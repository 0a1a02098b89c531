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
	someNumber = shell.Word{Text: shell.Hole, Kind: shell.Number, Many: true, At: -1}
	someName   = shell.Word{Text: shell.Hole, Kind: shell.Name, Many: true, At: -1}

	dateDigits = regexp.MustCompile(`%[YymdHMSsjNFT]`)
)

// prints returns what is known of a program's output, for a substitution or a pipe that takes it.
func (s *segment) prints(name string, m *match.Match, args []shell.Word) shell.Word {
	special := specialPrograms()[name]
	if special.makesFile != nil && m.Misfits == 0 {
		return special.makesFile(s)
	}
	if !s.command.Captured || m.Misfits > 0 || len(s.env) > 0 && m.Form.Prints != commands.PrintsName {
		return shell.Anything()
	}
	switch prints := m.Form.Prints; {
	case prints == commands.PrintsName &&
		slices.ContainsFunc(args, func(word shell.Word) bool { return s.locate(word).either(s.reading.policy.isSecret) }):
		return shell.Anything() // it may print its operand back
	case prints == commands.PrintsName:
		return someName
	case prints == commands.PrintsNumber:
		return someNumber
	case prints == commands.PrintsFiles:
		return s.listedFiles(m.Words(commands.List))
	case prints == commands.PrintsProject:
		return s.workTree()
	case prints != "":
		folder := strings.Replace(prints, "~", s.reading.policy.paths.Home, 1)
		s.reading.printed = addFew(s.reading.printed, folder)
		return shell.Folder(folder)
	}
	if len(m.Words(commands.Read)) == 0 && s.input != nil {
		if output, known := filtered(name, m, *s.input); known {
			return output
		}
	}
	joined := shell.Join(args)
	plain := joined.Kind == shell.Known &&
		!slices.ContainsFunc(args, func(word shell.Word) bool { return match.IsFlag(word) || word.Glob != "" })
	switch {
	case name == "pwd" && len(args) == 0:
		return shell.Folder(s.dir)
	case name == "date":
		return date(m)
	case name == "echo" && plain:
		if strings.Contains(joined.Text, `\`) {
			joined.Kind, joined.Many = shell.Unknown, true // shells differ on escapes
		}
		return joined
	case name == "basename" && plain && len(args) == 1 && joined.Text != "":
		return shell.Word{Text: path.Base(joined.Text), At: -1}
	case name == "dirname" && plain && len(args) == 1 && joined.Text == path.Clean(joined.Text) &&
		!strings.Contains(joined.Text, ".."):
		return shell.Word{Text: path.Dir(joined.Text), At: -1}
	}
	return shell.Anything()
}

// filtered returns what a program makes of its input.
func filtered(name string, m *match.Match, input shell.Word) (output shell.Word, known bool) {
	switch name {
	case "cat":
		return input, m.HasOnly()
	case "wc":
		return someNumber, true
	case "tr":
		return input, input.Text == shell.Hole && input.Kind == shell.Number && m.Has("-d") && m.HasOnly("-d")
	case "head", "tail":
		return input, input.Kind == shell.Listed && m.HasOnly("-n")
	case "sort":
		return input, input.Kind == shell.Listed && m.HasOnly("-u")
	case "grep":
		if m.Has("-c") && m.HasOnly("-c", "-v", "-i", "-E", "-F") {
			return someNumber, true
		}
		return input, input.Kind == shell.Listed && m.HasOnly("-v", "-i", "-E", "-F")
	}
	return input, false
}

// date prints its format, so a format can spell any path or flag.
func date(m *match.Match) shell.Word {
	formats := m.Words("dateformat")
	if len(formats) == 0 {
		return someName
	}
	text := dateDigits.ReplaceAllString(formats[0].Text[1:], shell.Hole)
	// With other flags it may fail, and print none of the text.
	if strings.Contains(text, "%") || text != shell.Hole && !m.HasOnly("-u", "--utc") {
		return shell.Anything()
	}
	return shell.Word{Text: text, Kind: shell.Number, Many: len(m.Words(commands.Text)) > 0, At: -1}
}

// workTree is what git rev-parse --show-toplevel prints. A folder that is not on this disk is taken for the project's.
func (s *segment) workTree() shell.Word {
	dir := s.reading.realDir(s.dir)
	if s.dir != s.command.Dir && !s.reading.policy.isDir(dir) {
		return shell.Anything() // git -C fails
	}
	if tree := s.reading.policy.repositoryOf(dir).tree; tree != "" {
		return shell.Folder(tree)
	}
	if root := s.reading.home().root; !s.reading.policy.exists(dir) && under(dir, root) {
		return shell.Folder(root)
	}
	return shell.Anything()
}

// listedFiles is the word for the files of the project that pathspecs select.
func (s *segment) listedFiles(pathspecs []shell.Word) shell.Word {
	if s.dir != s.command.Dir || !s.reading.inProject(s.reading.realDir(s.dir)) || len(s.reading.policy.places.users) > 0 {
		return shell.Anything()
	}
	mayBeCredential := func(word shell.Word) bool {
		return word.Kind != shell.Known || path.Ext(word.Text) == "" || !s.reading.policy.harmlessName(path.Base(word.Text)) ||
			s.locate(word).either(s.reading.policy.isCredential) || strings.HasPrefix(word.Text, ":")
	}
	anyName := len(pathspecs) == 0 || slices.ContainsFunc(pathspecs, mayBeCredential)
	return shell.Word{Text: shell.Hole, Kind: shell.Listed, Many: true, AnyName: anyName, At: -1}
}
