package policy

import (
	"sync"

	"jevpermit/internal/gate/policy/match"
	"jevpermit/internal/gate/shell"
)

// A specialProgram is one that the knowledge base's data cannot describe whole. Each field may be left out.
type specialProgram struct {
	// readArguments takes the place of the program's entries, for arguments that are a language of their own.
	// It returns what the program prints.
	readArguments func(s *segment, name string, args []shell.Word) shell.Word
	// afterMatch looks at a call once its arguments have their roles.
	afterMatch func(s *segment, call match.Call)
	// beforeCommand comes before the command that a wrapper runs is read. It reports whether it has read that itself.
	beforeCommand func(s *segment, m *match.Match, command []shell.Word) (done bool)
	// makesFile notes a file that the program makes under a name of its own choosing, and returns that name.
	makesFile func(s *segment) shell.Word
	// downloadsTools says that the program fetches a tool that is not installed.
	downloadsTools bool
}

// specialPrograms returns the table of every program that has code of its own. What the plain filters print is in
// prints.go.
var specialPrograms func() map[string]specialProgram

// The table's functions look programs up in it, so it cannot be a plain initial value.
func init() {
	specialPrograms = sync.OnceValue(func() map[string]specialProgram {
		return map[string]specialProgram{
			"find":   {readArguments: (*segment).findCommand},
			"test":   {readArguments: (*segment).test},
			"[":      {readArguments: (*segment).test},
			"printf": {readArguments: (*segment).printf},
			"dd":     {readArguments: (*segment).dd},
			"tmux":   {readArguments: (*segment).tmux},

			"git":             {afterMatch: (*segment).gitCommand},
			"pi":              {afterMatch: (*segment).startsPi},
			"pi-coding-agent": {afterMatch: (*segment).startsPi},

			"env":    {beforeCommand: (*segment).envCommand},
			"xargs":  {beforeCommand: (*segment).xargsCommand},
			"watch":  {beforeCommand: (*segment).watchCommand},
			"npx":    {downloadsTools: true},
			"bunx":   {downloadsTools: true},
			"mktemp": {makesFile: (*segment).temporaryFile},
		}
	})
}

// envCommand forgets the home folder where env has flags that may clear it.
func (s *segment) envCommand(m *match.Match, _ []shell.Word) bool {
	if m.Form.Is == "" {
		s.env = append(s.env, shell.Variable{Name: "HOME", Value: shell.Anything()})
	}
	return false
}

func (s *segment) xargsCommand(m *match.Match, _ []shell.Word) bool {
	s.xargs(m)
	return true
}

// watchCommand also reads the words as one script, which is how watch runs them without -x.
func (s *segment) watchCommand(_ *match.Match, command []shell.Word) bool {
	s.command.Script(shell.Join(command), shell.Bash, s.dir, s.env)
	return false
}

func (s *segment) temporaryFile() shell.Word {
	file := s.reading.policy.places.temps[0] + "/tmp." + shell.Hole
	s.reading.wrote(s.reading.policy.Resolve(file), true)
	return shell.Word{Text: file, Kind: shell.Number, At: -1}
}
