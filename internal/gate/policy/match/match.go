// Package match reads a program's arguments by the forms that the knowledge base has for it, and so gives each word
// its role. It is pure: it sees no disk, config or session, and leaves the meaning of a role to its caller.
package match

import (
	"cmp"
	"slices"
	"strings"

	"jevpermit/config/commands"
	"jevpermit/internal/gate/shell"
)

// A Use is a word and what the program does with it.
type Use struct {
	Role commands.Role
	Word shell.Word
	Flag string // the flag whose value it is; empty for an operand
}

// A Match is a program's arguments, read by one of its forms.
type Match struct {
	Form  *commands.Form
	Flags []string // the listed flags that were given
	Uses  []Use
	Rest  []shell.Word // the command that the program runs, if the form has one
	// Misfits counts the ways in which the arguments differ from the form, and Why explains the first.
	Misfits int
	Why     string
}

// Has reports whether one of the flags was given.
func (m *Match) Has(flags ...string) bool {
	return slices.ContainsFunc(m.Flags, func(flag string) bool { return slices.Contains(flags, flag) })
}

// HasOnly reports whether no listed flag was given but these.
func (m *Match) HasOnly(flags ...string) bool {
	return !slices.ContainsFunc(m.Flags, func(flag string) bool { return !slices.Contains(flags, flag) })
}

// Words returns the words that have one of the roles.
func (m *Match) Words(roles ...commands.Role) (words []shell.Word) {
	for _, use := range m.Uses {
		if slices.Contains(roles, use.Role) {
			words = append(words, use.Word)
		}
	}
	return words
}

// Tasks returns the names of the project's own tasks that the program is asked to run.
func (m *Match) Tasks() []shell.Word { return m.Words(commands.Task) }

func (m *Match) misfit(why string) { m.Misfits, m.Why = m.Misfits+1, cmp.Or(m.Why, why) }

// IsFlag reports whether a word is written as a flag.
func IsFlag(word shell.Word) bool { return len(word.Text) > 1 && word.Text[0] == '-' }

// UnknownWord is the reason to give for a word whose value matters and is not known.
func UnknownWord(word shell.Word) string {
	return "what " + cmp.Or(word.Source, "its input") + " stands for is not known"
}

func quoted(text string) string { return `"` + text + `"` }

func runsCommand(operand commands.Operand) bool {
	return operand.Role == commands.Command || operand.Role == commands.Tool
}

// Arguments reads a program's arguments by one form, whether they fit it or not.
func Arguments(form *commands.Form, args []shell.Word) Match {
	m := Match{Form: form, Uses: make([]Use, 0, len(args))}
	commandAt := slices.IndexFunc(form.Operands, runsCommand)
	stopsAtOperand := commandAt >= 0 || form.Has(commands.First) || form.Has(commands.Interpreter)
	var buffer [8]shell.Word
	operands, flagsEnded := buffer[:0], false
	for i := 0; i < len(args) && m.Rest == nil; i++ {
		word := args[i]
		if !flagsEnded && !form.AnyFlag && word.MayBeFlag() {
			m.misfit(UnknownWord(word))
		}
		switch {
		case !flagsEnded && word.Text == "--":
			m.Flags = append(m.Flags, "--")
			// A task runner hands the rest to a tool, which reads flags again.
			flagsEnded = form.Is != commands.Checks || commandAt >= 0
		case !flagsEnded && IsFlag(word):
			taken := m.readFlag(args[i:])
			// BSD's tools take whatever follows an operand for more operands, so `head a -n .env` reads .env.
			if taken == 2 && len(operands) > 0 && len(word.Text) == 2 && endsInFiles(form) {
				m.Uses = append(m.Uses, Use{Role: commands.Key, Word: args[i+1], Flag: word.Text})
			}
			i += taken - 1
		case len(operands) == commandAt:
			m.Rest = args[i:]
		default:
			operands, flagsEnded = append(operands, word), flagsEnded || stopsAtOperand
		}
	}
	m.placeOperands(operands)
	m.checkRoles()
	return m
}

func endsInFiles(form *commands.Form) bool {
	return len(form.Operands) > 0 && form.Operands[len(form.Operands)-1].Role == commands.Read
}

// placeOperands shares the operands out among the form's places for them.
func (m *Match) placeOperands(words []shell.Word) {
	places := m.Form.Operands
	if len(places) > 0 && m.Has(m.Form.Instead...) {
		places = places[1:]
	}
	for i, place := range places {
		count := min(1, len(words))
		switch {
		case place.Repeat:
			count = max(0, len(words)-len(places[i+1:]))
		case runsCommand(place):
			count = 0
			if m.Rest == nil && !place.Optional {
				m.misfit("it is given no command")
			}
		case count == 0 && !place.Optional:
			m.misfit("an operand is missing")
		}
		next := places[min(i+1, len(places)-1)]
		for _, word := range words[:count] {
			if !m.Form.AnyFlag && mayShiftRoles(word, place, next) {
				m.misfit(UnknownWord(word))
			}
			m.Uses = append(m.Uses, Use{Role: place.Role, Word: word})
		}
		words = words[count:]
	}
	for _, word := range words {
		m.misfit("the operand " + quoted(word.Text) + " is not known to be safe")
		m.Uses = append(m.Uses, Use{Role: commands.Mention, Word: word})
	}
}

// mayShiftRoles reports whether a word could expand to none or several, and so move words into another role's place.
func mayShiftRoles(word shell.Word, place, next commands.Operand) bool {
	expands := word.Many || word.Glob != "" && place.Role == commands.Read && next.Role == commands.Write
	return expands && !place.Repeat && (next.Role != place.Role || !next.Repeat)
}

func (m *Match) checkRoles() {
	for _, use := range m.Uses {
		if why := Unfit(m.Form, use); why != "" {
			m.misfit(why)
		}
	}
}

// Unfit says why a word cannot have its role, or returns "".
func Unfit(form *commands.Form, use Use) string {
	word, isOperand := use.Word, use.Flag == ""
	switch {
	case word.Kind == shell.Listed && !form.Has(commands.Batch) && !form.AnyFlag:
		return "it is given files whose names are not known"
	case form.Is == commands.Checks && strings.HasPrefix(word.Text, "@") &&
		(form.Has(commands.Python) || isOperand && use.Role != "workspace"):
		return word.Text + " may name a file of more arguments"
	case !hasShape(form, use), use.Role == commands.Other,
		// A shell takes +n as the opposite of -n.
		isOperand && form.Has(commands.Interpreter) && !form.AnyFlag && strings.HasPrefix(word.Text, "+"):
		return quoted(strings.TrimSpace(use.Flag+" "+word.Text)) + " is not known to be safe"
	}
	return ""
}

// hasShape reports whether a word is one of its role's choices, or matches its pattern. Other roles take any word.
func hasShape(form *commands.Form, use Use) bool {
	word := use.Word
	if choices := use.Role.Choices(); choices != nil {
		return slices.Contains(choices, word.Text)
	}
	shape, isShape := form.Shapes[string(use.Role)]
	if !isShape {
		return true
	}
	// A hole in the word stands for some digits, or for nothing.
	return word.Kind <= shell.Number && shape.Fits(strings.ReplaceAll(word.Text, shell.Hole, "0")) &&
		(shape.Unless == nil || !shape.Unless.MatchString(shell.Emptied(word.Text)))
}
