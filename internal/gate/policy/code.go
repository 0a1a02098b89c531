package policy

import (
	"strings"

	"jevpermit/config/commands"
	"jevpermit/internal/gate/policy/match"
	"jevpermit/internal/gate/policy/sublang"
	"jevpermit/internal/gate/shell"
)

// runsFile checks a file of code that is run.
func (s *segment) runsFile(word shell.Word) {
	at := s.locate(word)
	s.runsWritableCode, s.runsOwnFile = true, word.Exact() && under(at.real, s.reading.home().root)
	s.doubtUnlessOwn(s.runsOwnFile, "it runs the file "+word.Text)
	s.secret(at, word)
	if s.reading.wroteFile(at.real) {
		s.runsOwn(at.real)
	}
	if isStream(at.real) || word.Text == "-" {
		s.runsInput()
	}
}

func (s *segment) runsOwn(file string) {
	if s.reading.ran == nil {
		s.reading.ran = map[string]bool{}
	}
	s.reading.found.RunsOwnFile, s.reading.ran[file] = true, true
	s.reading.note("it runs " + shown(file) + ", which this session wrote")
}

// runsInput marks code that comes from the call's other commands, and so from any file that they read.
func (s *segment) runsInput() {
	s.danger(commands.HazardInline)
	for _, file := range s.reading.fed {
		s.runsOwn(file)
	}
	s.reading.fed, s.runsOutput = nil, true
}

func (s *segment) code(word shell.Word) {
	s.danger(commands.HazardInline)
	s.mentionsGate(word.Text)
	if word.Kind != shell.Known {
		s.runsInput()
	}
	if len(word.Text) > maxPath {
		word.Text = word.Text[:maxPath]
	}
	// A path is most often a string of its own.
	for i, piece := range strings.Split(strings.ReplaceAll(word.Text, `"`, "'"), "'") {
		if i%2 == 1 && strings.ContainsAny(piece, "/.") {
			s.mention(shell.Literal(piece), false)
		}
	}
}

func (s *segment) shellScript(script shell.Word, posix bool) {
	if !script.Exact() {
		s.doubt(match.UnknownWord(script))
		s.runsInput()
	}
	s.command.Script(script, shell.Bash, s.dir, s.env)
	if posix && strings.ContainsAny(script.Text, "[($&{<") {
		s.command.Script(script, shell.POSIX, s.dir, s.env)
	}
}

// interprets checks what an interpreter takes from its input and its environment.
func (s *segment) interprets(name string, m *match.Match) {
	files := m.Words(commands.File)
	fromInput := len(files)+len(m.Words(commands.Code, commands.Shell)) == 0 && len(m.Form.Operands) > 0 &&
		m.Form.Operands[0].Role == commands.File || len(files) > 0 && (files[0].Text == "-" || files[0].Text == "/dev/stdin")
	switch {
	case !fromInput || s.input == nil:
	case !m.Form.Has(commands.Scripts):
		s.code(*s.input)
	case s.input.Text == shell.Hole:
		s.runsInput()
	default:
		s.shellScript(*s.input, name != "bash")
		if !s.readsOneLine(name, nil) {
			s.danger(commands.HazardInline)
		}
	}
}

// readsOneLine reports whether a shell's input is a single known line. In a longer script, a command that reads
// its own input would change where the next one starts.
func (s *segment) readsOneLine(name string, args []shell.Word) bool {
	return (name == "bash" || name == "sh") && len(args) == 0 && s.input != nil && s.input.Exact() &&
		!strings.Contains(strings.TrimSpace(s.input.Text), "\n")
}

// scripts reads the programs that sed, awk and jq are given.
func (s *segment) scripts(m *match.Match) {
	var role commands.Role
	var parts []string
	for _, u := range m.Uses {
		if u.Role != commands.Sed && u.Role != commands.Awk && u.Role != commands.Jq {
			continue
		}
		if u.Word.Kind > shell.Number || u.Word.Glob != "" && u.Role != commands.Jq {
			s.doubt(match.UnknownWord(u.Word))
			s.pathsToSpellOut = append(s.pathsToSpellOut, spelling(u.Word))
		}
		role, parts = u.Role, append(parts, u.Word.Text)
	}
	read := sublang.Sed
	switch role {
	case "":
		return
	case commands.Awk:
		read = sublang.Awk
	case commands.Jq:
		read = sublang.Jq
	}
	script := strings.Join(parts, "\n")
	if !strings.Contains(script, shell.Hole) {
		s.scriptEffects(role, read(script), m.Form)
		return
	}
	for _, digits := range []string{"7", "12"} {
		if !read(strings.ReplaceAll(script, shell.Hole, digits)).Harmless() {
			s.doubt("its " + string(role) + " script is put together as it runs")
		}
	}
	if effects := read(shell.Emptied(script)); effects.Unknown == "" {
		s.scriptEffects(role, effects, m.Form)
	}
}

func (s *segment) scriptEffects(language commands.Role, effects sublang.Effects, form *commands.Form) {
	if effects.Unknown != "" {
		s.doubt("its " + string(language) + " script has " + effects.Unknown)
		s.danger(commands.HazardUnread)
	}
	for _, file := range effects.Reads {
		s.read(shell.Literal(file), false)
	}
	for _, file := range effects.Writes {
		if s.write(shell.Literal(file)) && form.Is == commands.ReadOnly {
			s.needs(commands.Edits)
		}
	}
	for _, command := range effects.Runs {
		s.danger(commands.HazardInline)
		s.command.Script(shell.Literal(command), shell.Bash, s.dir, s.env)
	}
	for _, name := range effects.Env {
		s.printsVariable(name)
	}
	if effects.AllEnv {
		s.credential("it reads the whole environment", s.command.Source)
	}
}
