package policy

import (
	"path"
	"slices"
	"strings"

	"jevpermit/config/commands"
	"jevpermit/internal/gate/policy/match"
	"jevpermit/internal/gate/shell"
)

// maxWrappers bounds how many programs may run one another in a segment.
const maxWrappers = 32

const gateProgram = "jevpermit-tui"

var (
	systemBins  = []string{"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin"}
	projectBins = []string{".venv/bin", "venv/bin", "node_modules/.bin"}
)

// run reads a program and its arguments, and returns what it prints.
func (s *segment) run(args []shell.Word) shell.Word {
	printed, _ := s.runForm(args)
	return printed
}

// runForm also returns the form that the arguments fit, if there is one.
func (s *segment) runForm(args []shell.Word) (shell.Word, *commands.Form) {
	s.wrapped++
	if s.wrapped > maxWrappers {
		s.noRuleReason = "it runs too many programs through one another"
		s.danger(commands.HazardUnread)
		return shell.Anything(), nil
	}
	if s.notLocalReason == "" && len(s.packs) == 0 {
		s.program = args
		if s.wrapped > 1 && len(s.command.Redirects) == 0 && args[0].At >= 0 {
			s.text = written(args)
		}
	}
	s.matchRules(args)
	name, projectTool := s.identify(args[0])
	if slices.Contains(s.reading.policy.config.Gate.TransparentWrappers, name) && len(args) > 1 {
		return s.transparent(args[1:]), nil
	}
	if read := specialPrograms()[name].readArguments; read != nil {
		return read(s, name, args[1:]), nil
	}
	program := s.reading.policy.catalog.Programs[name]
	if program == nil {
		s.unknown(args[0].Text+" is not a program that the gate knows", args)
		return shell.Anything(), nil
	}
	call := match.Command(program, name, args[1:])
	s.readOptions(name, call)
	s.noteReach(call, args)
	if afterMatch := specialPrograms()[name].afterMatch; afterMatch != nil {
		afterMatch(s, call)
	}
	m := &call.Match
	if m.Form == nil {
		s.unknown(call.Name+" is not known to be safe", args)
		return shell.Anything(), nil
	}
	s.noteTasks(name, call)
	if m.Misfits > 0 {
		s.misfit(call, args)
	} else if !m.Form.IsLocal() {
		s.noteHarm(m.Words(commands.Mention, commands.File), false)
		s.noteAddresses(m.Words(commands.Mention))
	}
	if projectTool && m.Form.Is != commands.Checks {
		s.doubt("it runs a file of the project")
	}
	return s.apply(name, call.Name, m, call.Args), m.Form
}

// readOptions checks the flags that come before each subcommand.
func (s *segment) readOptions(name string, call match.Call) {
	if s.reading.policy.hasRules() {
		s.matchDenials(call.Unflagged...)
	}
	for _, options := range call.Options {
		for _, u := range options.Uses {
			if match.Unfit(options.Form, u) != "" {
				s.mentionsGate(u.Word.Text)
			}
			s.use(&options, u)
		}
		if options.Misfits > 0 {
			s.doubt(name + ": " + options.Why)
		}
	}
}

// misfit checks a call whose arguments differ from the nearest form.
func (s *segment) misfit(call match.Call, args []shell.Word) {
	m, why := &call.Match, call.Name+": "+call.Match.Why
	s.doubtUnlessOwn(s.runsOwnTasks(call), why)
	s.guess(m, call.Args)
	if m.Form.Is != commands.ReadOnly && m.Rest == nil {
		s.noteHarm(args[1:], len(m.Tasks()) > 0)
		s.noteAddresses(m.Words(commands.Mention, commands.Here))
	}
}

// identify returns the catalog's name for a program. A look-alike gets it too, with a doubt, so that its dangers are seen.
func (s *segment) identify(word shell.Word) (name string, projectTool bool) {
	if !word.Exact() && word.Text != "[" {
		s.doubt(match.UnknownWord(word))
		s.danger(commands.HazardUnread)
	}
	dir, name := path.Split(word.Text)
	dir = strings.TrimSuffix(dir, "/")
	switch {
	case word.Text == name || slices.Contains(systemBins, dir):
	case slices.ContainsFunc(projectBins, func(bin string) bool { return strings.HasSuffix("/"+dir, "/"+bin) }) &&
		s.reading.inProject(s.locate(shell.Literal(dir)).real):
		projectTool, s.runsWritableCode = true, true
	default:
		s.runsFile(word)
	}
	if word.Text != name && s.reading.policy.paths.Binary != "" && s.locate(word).real == s.reading.policy.paths.Binary {
		return gateProgram, false
	}
	if s.reading.policy.catalog.Programs[name] != nil {
		return name, projectTool
	}
	if strings.HasPrefix(name, "python3.") && strings.Trim(name[len("python3."):], "0123456789") == "" {
		return "python3", projectTool
	}
	alike, _, _ := strings.Cut(strings.ToLower(name), "@")
	if i := strings.IndexAny(alike, "._"); i > 0 && s.reading.policy.catalog.Programs[alike] == nil {
		alike = alike[:i+1] + "*"
	}
	if s.reading.policy.catalog.Programs[alike] == nil {
		return name, false
	}
	if !strings.HasSuffix(alike, "*") {
		s.doubt(name + " is not a program that the gate knows")
	}
	return alike, false
}

// transparent reads what follows one of gate.transparentWrappers. Some of rtk's verbs are not the programs of those names.
func (s *segment) transparent(args []shell.Word) shell.Word {
	for ; len(args) > 1 && match.IsFlag(args[0]); args = args[1:] {
		s.doubt("the flag " + args[0].Text + " is not known to be safe")
	}
	switch verb := args[0].Text; {
	case verb == "read":
		args = append([]shell.Word{shell.Literal("cat")}, args[1:]...)
	case slices.Contains([]string{"test", "err", "summary", "proxy", "run"}, verb) && len(args) > 1:
		s.doubt("its " + verb + " hands the rest to a shell")
		s.command.Script(shell.Join(args[1:]), shell.Bash, s.dir, s.env)
		args = args[1:]
	}
	s.run(args)
	return shell.Anything()
}

// unknown looks for what matters among the words of a program that could do anything with them.
func (s *segment) unknown(why string, args []shell.Word) {
	s.doubtUnlessOwn(s.runsOwnFile, why)
	for _, word := range args[1:] {
		s.mention(word, true)
	}
	s.mentionsGate(shell.Join(args).Text)
	s.noteHarm(args, false)
	s.noteAddresses(args[1:])
	// Many runners take their command after --.
	i := slices.IndexFunc(args, func(word shell.Word) bool { return word.Text == "--" })
	if i > 0 && i+1 < len(args) && s.reading.policy.catalog.Programs[args[i+1].Text] != nil {
		s.run(args[i+1:])
	}
}

// guess covers a form that does not fit, whose words may have other roles than they seem to.
func (s *segment) guess(m *match.Match, args []shell.Word) {
	for _, word := range args[:len(args)-len(m.Rest)] {
		s.mention(word, false)
	}
	// A flag that is not known may have taken what looks like the command.
	for i := 1; i < min(len(m.Rest), 4) && s.wrapped < maxWrappers/2 && m.Form.Is == commands.ReadOnly; i++ {
		if s.reading.policy.catalog.Programs[m.Rest[0].Text] == nil &&
			s.reading.policy.catalog.Programs[path.Base(m.Rest[i].Text)] != nil {
			s.run(m.Rest[i:])
		}
	}
}
