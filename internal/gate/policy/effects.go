package policy

import (
	"path"
	"slices"
	"strings"

	"jevpermit/config/commands"
	"jevpermit/internal/gate/policy/match"
	"jevpermit/internal/gate/shell"
)

// apply finds the effects of a program whose arguments have their roles, and returns what it prints.
func (s *segment) apply(name, named string, m *match.Match, args []shell.Word) shell.Word {
	form := m.Form
	for _, u := range m.Uses {
		if u.Role == commands.Dir {
			s.use(m, u)
		}
	}
	for _, u := range m.Uses {
		if u.Role != commands.Dir {
			s.use(m, u)
		}
	}
	s.copies(m)
	s.scripts(m)
	s.traits(name, m, args)
	switch {
	case form.Is == commands.Credential:
		s.credential(named+" prints a credential", s.command.Source)
	case form.Is == commands.Self:
		s.self(named + " could change or drive the gate")
	case form.Hazard != "":
		s.danger(form.Hazard)
		s.noteHazardsEffects(m)
	case form.Is == "" && (!form.Has(commands.Scripts) || !s.readsOneLine(name, args)):
		s.doubtUnlessOwn(s.runsOwnFile && form.Has(commands.Interpreter), named+" is not known to be safe")
	}
	printed := s.prints(name, m, args)
	if m.Rest != nil {
		// A wrapper may fail before its command prints anything.
		printed = s.wraps(name, m)
		if printed.Text != shell.Hole {
			printed = shell.Anything()
		}
	}
	if pack := string(form.Is); form.IsLocal() && form.Is != commands.ReadOnly {
		s.needs(pack)
		if pack != commands.Edits && pack != commands.Forge && !s.reading.inProject(s.reading.realDir(s.dir)) {
			s.doubt("it may run outside the project")
		}
	}
	return printed
}

func (s *segment) use(m *match.Match, u match.Use) {
	word := u.Word
	// Some programs take -o=file for -o file.
	if len(u.Flag) == 2 && u.Role != commands.Sed && u.Role != commands.Awk {
		word.Text = strings.TrimPrefix(word.Text, "=")
	}
	switch u.Role {
	case commands.Mention, commands.Other:
		s.mention(word, !m.Form.IsLocal())
		if m.Form.IsLocal() {
			s.doubt(quoted(word.Text) + " is not known to be safe")
		}
	case commands.List:
		s.list(word)
	case commands.Read:
		word.AnyName = word.AnyName && !m.Form.Has(commands.Counts)
		s.read(word, m.Form.Has(commands.Tree))
	case commands.Address:
		s.mention(word, true)
		s.noteAddress(word, true)
	case commands.Filter:
		s.filter(word)
	case commands.Revision:
		s.revision(word)
	case commands.Key:
		s.key(word, m.Form.Hazard == commands.HazardDiscards)
	case commands.Here, commands.Formatted:
		s.here(word, u.Role == commands.Formatted)
	case commands.Write, commands.Folder:
		if m.Form.Has(commands.Tree) {
			s.holder(s.locate(word), word)
		}
		if s.writeAs(word, u.Role, m.Form.Has(commands.Attributes)) && m.Form.Is == commands.ReadOnly {
			s.needs(commands.Edits)
		}
	case commands.Delete:
		s.remove(word, m.Form.Has(commands.Wipes))
	case commands.Disk:
		if file := word.Text; s.locate(word).either(s.reading.policy.places.disks.covers) ||
			!path.IsAbs(file) && strings.HasPrefix(file, "disk") && !strings.Contains(file, ".") {
			s.hardDeny("it erases the disk " + file)
		}
		s.mention(word, true)
	case commands.Dir:
		s.dir = s.locate(word).real
		if word.Glob != "" {
			s.dir = ""
		}
	case commands.Variable:
		s.printsVariable(word.Text)
	case commands.File:
		s.runsFile(word)
	case commands.Code:
		s.code(word)
	case commands.Shell:
		s.shellScript(word, m.Form.Has(commands.Posix))
	}
}

func (s *segment) traits(name string, m *match.Match, args []shell.Word) {
	form := m.Form
	if form.Has(commands.Repository) {
		s.repositoryConfig(form.Has(commands.Remotes))
	} else if form.Has(commands.Remotes) {
		s.printsRemotes()
	}
	if form.Has(commands.Hooks) && s.reading.call.Contained && s.reading.policy.mayRunHooks(s.reading.realDir(s.dir)) {
		s.runsWritableCode = true
	}
	if form.Has(commands.Shim) && s.dir != s.reading.call.Root && !s.reading.inProject(s.reading.realDir(s.dir)) {
		s.doubt("it may run a program that a folder outside the project names")
	}
	if form.Has(commands.Interpreter) && !form.IsLocal() {
		s.mentionsGate(shell.Join(args).Text)
		s.interprets(name, m)
	}
	if len(form.Operands) == 0 {
		return
	}
	// With no path, these look at the folder that they run in. So does rg when -f has used up its input.
	role := form.Operands[len(form.Operands)-1].Role
	given := slices.ContainsFunc(m.Uses, func(u match.Use) bool { return u.Role == role && u.Flag == "" })
	switch {
	case role == commands.Process:
		s.signals(name, args)
	case given:
	case role == commands.List:
		s.list(shell.Literal("."))
	case role == commands.Read && form.Has(commands.Tree) && (!s.piped() || m.Has("-r", "-R", "--recursive", "-f", "--file")):
		s.read(shell.Literal("."), true)
	}
}

func (s *segment) piped() bool {
	return s.input != nil && !slices.ContainsFunc(s.command.Redirects, func(r shell.Redirect) bool { return !r.Writes })
}

// wraps reads the command that a program runs.
func (s *segment) wraps(name string, m *match.Match) shell.Word {
	args := m.Rest
	if m.Form.Has(commands.Assigns) {
		for len(args) > 0 && (strings.Contains(args[0].Text, "=") || args[0].Text == "-") {
			variable := shell.Variable{Value: args[0], Exported: true}
			variable.Name, variable.Value.Text, _ = strings.Cut(args[0].Text, "=")
			s.sets(variable)
			if args[0].Many {
				s.doubt(match.UnknownWord(args[0]))
			}
			args = args[1:]
		}
	}
	if len(args) == 0 {
		s.credential(name+" prints the environment", s.command.Source)
		return shell.Anything()
	}
	special := specialPrograms()[name]
	if special.beforeCommand != nil {
		done := special.beforeCommand(s, m, args)
		if done {
			return shell.Anything()
		}
	}
	if m.Form.Operands[len(m.Form.Operands)-1].Role == commands.Command {
		return s.run(args)
	}
	s.needs(commands.Checks)
	_, tool := s.runForm(args)
	sameKind := func(kind commands.Trait) bool {
		return !m.Form.Has(kind) || tool.Has(kind)
	}
	if tool == nil || tool.Is != commands.Checks && tool.Is != commands.ReadOnly || !sameKind(commands.Node) ||
		!sameKind(commands.Python) {
		s.doubtUnlessOwn(s.runsOwnFile, args[0].Text+" is not a tool of the checks pack")
		if special.downloadsTools {
			s.danger(commands.HazardDownloaded)
		}
	}
	return shell.Anything()
}

// xargs gives its command the words of its input.
func (s *segment) xargs(m *match.Match) {
	items := []shell.Word{shell.Anything()}
	if input := s.input; input != nil && !m.Has("-a", "--arg-file", "-d", "--delimiter") {
		items[0] = *input
		if input.Kind == shell.Known {
			// How the words are shared out among runs is not followed, so they only show dangers.
			s.doubt("xargs makes commands of its input")
			items = nil
			for item := range strings.FieldsSeq(input.Text) {
				items = append(items, shell.Literal(item))
			}
		} else if items[0].Many = true; input.Kind != shell.Listed {
			items[0].Kind = shell.Unknown
		}
	}
	args := slices.Concat(m.Rest, items)
	if i := slices.IndexFunc(m.Uses, func(u match.Use) bool { return u.Flag == "-I" }); i >= 0 && len(items) > 0 {
		if !m.Uses[i].Word.Exact() || len(m.Flags) > 1 && m.Has("-n", "--max-args", "-L") {
			s.doubt("what xargs adds to its command is not known")
		}
		args = substitute(m.Rest, m.Uses[i].Word.Text, items[0])
	}
	s.input = nil
	s.run(args)
}

// substitute puts an item in the place of each mark, as xargs -I and find -exec do.
func substitute(args []shell.Word, mark string, item shell.Word) []shell.Word {
	args = slices.Clone(args)
	for i, arg := range args {
		if mark == "" || !strings.Contains(arg.Text, mark) {
			continue
		}
		args[i].Text = strings.ReplaceAll(arg.Text, mark, item.Text)
		args[i].Kind = max(arg.Kind, item.Kind)
		args[i].AnyName = item.AnyName
		if item.Kind == shell.Listed && arg.Text != mark {
			args[i].Kind = shell.Unknown
		}
	}
	return args
}
