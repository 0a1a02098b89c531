package match

import (
	"jevpermit/config/commands"
	"jevpermit/internal/gate/shell"
)

// A Call is a program's whole argument list, read down to its subcommand.
type Call struct {
	// Match is the reading of Args. Its Form is nil if the knowledge base has none that comes near.
	Match Match
	Name  string       // the program with its subcommands, as in "git stash list"
	Args  []shell.Word // what follows the last subcommand
	// Options are the flags before each subcommand, as -C is in "git -C src status". Their Rest is nil.
	Options []Match
	// Unflagged spells the call without such flags ("git status"), for deny rules. It is empty if there are none.
	Unflagged []string
	// Reaches are what the program and each of its subcommands may need from outside a sandbox.
	Reaches []*commands.Reach
}

var noOptions = &commands.Form{}

// Command follows a program's subcommands for as long as they are known, and picks the form that its arguments fit.
// Where a subcommand has no such form, the catch-all form of the nearest command above it applies, if there is one.
func Command(program *commands.Program, name string, args []shell.Word) Call {
	call := Call{Name: name, Args: args}
	call.descend(program)
	return call
}

func (c *Call) descend(program *commands.Program) {
	c.Reaches = append(c.Reaches, program.Reaches...)
	if len(program.Subs) > 0 {
		options, at := readOptions(program, c.Args)
		if at > 0 && at < len(c.Args) {
			c.Unflagged = append(c.Unflagged, c.Name+" "+shell.Join(c.Args[at:]).Text)
		}
		if at < len(c.Args) && program.Subs[c.Args[at].Text] != nil {
			c.enter(program, options, at)
			return
		}
	}
	c.Match = Best(program.Forms, c.Args)
}

// enter goes on with the subcommand that stands at c.Args[at].
func (c *Call) enter(parent *commands.Program, options Match, at int) {
	name, args, optionsBefore := c.Name, c.Args, len(c.Options)
	if at > 0 {
		options.checkRoles()
		c.Options = append(c.Options, options)
	}
	c.Name, c.Args = name+" "+args[at].Text, args[at+1:]
	c.descend(parent.Subs[args[at].Text])
	if c.Match.Form != nil {
		return
	}
	if catchAll, found := firstMarked(parent.Forms, args); found {
		c.Match, c.Args, c.Options = catchAll, args, c.Options[:optionsBefore]
	}
}

// readOptions reads the flags that come before a subcommand, and returns the index of the first word after them.
func readOptions(program *commands.Program, args []shell.Word) (options Match, next int) {
	options.Form = noOptions
	if program.Options != nil {
		options.Form = program.Options
	}
	isSubcommand := func(word shell.Word) bool { return program.Subs[word.Text] != nil }
	for next < len(args) && IsFlag(args[next]) && !isSubcommand(args[next]) {
		misfitsBefore := options.Misfits
		if args[next].MayBeFlag() {
			options.misfit(UnknownWord(args[next]))
		}
		next += options.readFlag(args[next:])
		// An unknown flag may take the next word.
		if options.Misfits > misfitsBefore && next < len(args) && !IsFlag(args[next]) && !isSubcommand(args[next]) {
			options.Uses = append(options.Uses, Use{Role: commands.Mention, Word: args[next]})
			next++
		}
	}
	return options, next
}

// Best returns the first local form that fits, or else the first other one that does, or else the nearest local one.
func Best(forms []*commands.Form, args []shell.Word) Match {
	var nearest Match
	for _, form := range forms {
		if !form.IsLocal() {
			continue
		}
		m := Arguments(form, args)
		switch {
		case !m.hasNeededFlag():
		case m.Misfits == 0:
			return m
		case nearest.Form == nil || m.Misfits < nearest.Misfits:
			nearest = m
		}
	}
	if marked, found := firstMarked(forms, args); found {
		return marked
	}
	return nearest
}

// firstMarked returns the first form that fits and is not local.
func firstMarked(forms []*commands.Form, args []shell.Word) (Match, bool) {
	for _, form := range forms {
		if form.IsLocal() {
			continue
		}
		if m := Arguments(form, args); m.Misfits == 0 && m.hasNeededFlag() {
			return m, true
		}
	}
	return Match{}, false
}

func (m *Match) hasNeededFlag() bool { return len(m.Form.Needs) == 0 || m.Has(m.Form.Needs...) }
