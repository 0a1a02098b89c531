package policy

import (
	"slices"
	"strings"

	"jevpermit/config/commands"
	"jevpermit/internal/gate/shell"
)

var (
	unaryTests  = strings.Fields("-z -n -e -f -d -s -r -w -x -L -h -p -S -t -b -c -g -k -u -O -G -N")
	binaryTests = strings.Fields("= == != -eq -ne -lt -le -gt -ge -nt -ot -ef < >")
)

// test wants every operator known, since -v evaluates the subscript of the name that follows it.
func (s *segment) test(name string, args []shell.Word) shell.Word {
	if name == "[" && len(args) > 0 {
		args = args[:len(args)-1]
	}
	for len(args) > 1 && args[0].Text == "!" {
		args = args[1:]
	}
	shaped := len(args) == 1 || len(args) == 2 && slices.Contains(unaryTests, args[0].Text) ||
		len(args) == 3 && slices.Contains(binaryTests, args[1].Text)
	for _, word := range args {
		if word.Many && word.Kind > shell.Name || !shaped && (word.MayBeFlag() || word.Text == "-v" || word.Text == "-R") {
			s.doubt("test could be given a variable whose name runs code")
		}
	}
	return shell.Anything()
}

func (s *segment) printf(_ string, args []shell.Word) shell.Word {
	if len(args) > 1 && args[0].Text == "--" {
		args = args[1:]
	} else if len(args) > 0 && strings.HasPrefix(args[0].Text, "-v") {
		s.doubt("printf -v sets a variable")
	}
	if len(args) == 0 {
		return shell.Anything()
	}
	format := args[0]
	if format.Kind > shell.Number || format.Many || format.Glob != "" ||
		!s.reading.policy.catalog.Shapes["format"].Fits(format.Text) {
		s.doubt("printf's format could set a variable")
	}
	if text := strings.TrimSuffix(format.Text, `\n`); format.Exact() && !strings.ContainsAny(text, `%\`) {
		return shell.Word{Text: text, At: -1}
	}
	return shell.Anything()
}

func (s *segment) dd(_ string, args []shell.Word) shell.Word {
	s.doubt("dd is not known to be safe")
	for _, word := range args {
		key, value, _ := strings.Cut(word.Text, "=")
		word.Text = value
		switch key {
		case "if":
			s.read(word, false)
		case "of":
			s.write(word)
			if !slices.Contains(sinks, value) {
				s.danger(commands.HazardDeletes)
				s.reading.noteDelete(s.locate(word))
			}
		}
	}
	return shell.Anything()
}
