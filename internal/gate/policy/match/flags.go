package match

import (
	"strings"
	"unicode"

	"jevpermit/config/commands"
	"jevpermit/internal/gate/shell"
)

// maxMisfits ends the reading of a run of short flags that is plainly not the form's.
const maxMisfits = 32

// readFlag reads args[0], and returns how many words that took.
func (m *Match) readFlag(args []shell.Word) int {
	form, word := m.Form, args[0]
	if form.Numbers && word.Kind <= shell.Number && strings.Trim(word.Text[1:], "0123456789"+shell.Hole) == "" {
		return 1
	}
	name, value, hasValue := strings.Cut(word.Text, "=")
	isLong := word.Text[1] == '-' || form.Whole && (!form.AnyFlag || len(name) > 2)
	if !isLong {
		return m.readShortFlags(args)
	}
	name = m.spelledOut(name)
	flag, known := form.Flags[name]
	switch {
	case !known:
		m.unknownFlag(name, partOf(word, value))
		return 1
	case hasValue:
		return m.readValues(name, flag, partOf(word, value), args[1:])
	}
	return m.readValues(name, flag, nil, args[1:])
}

// readShortFlags reads one or more flags that are run together, as in -la or -n5.
func (m *Match) readShortFlags(args []shell.Word) int {
	word := args[0]
	for i := 1; i < len(word.Text) && m.Misfits <= maxMisfits; i++ {
		name, after := "-"+word.Text[i:i+1], word.Text[i+1:]
		flag, known := m.Form.Flags[name]
		switch {
		case !known && m.Form.AnyFlag:
			if i == 1 && after != "" {
				m.unknownFlag(name, partOf(word, after))
			}
		case !known:
			m.unknownFlag(name, partOf(word, after))
		case flag.Values != nil && after != "":
			return m.readValues(name, flag, partOf(word, after), args[1:])
		case flag.Values != nil:
			return m.readValues(name, flag, nil, args[1:])
		default:
			m.Flags = append(m.Flags, name)
		}
	}
	return 1
}

// partOf returns the value that is attached to a flag, as a word of its own.
func partOf(flag shell.Word, text string) *shell.Word {
	flag.Text = text
	if !shell.HasGlob(text) {
		flag.Glob = ""
	}
	return &flag
}

// spelledOut completes an abbreviated flag of a form that takes any, since most programs accept --recur for --recursive.
func (m *Match) spelledOut(name string) string {
	if _, known := m.Form.Flags[name]; known || !m.Form.AnyFlag || !strings.HasPrefix(name, "--") {
		return name
	}
	for _, needed := range m.Form.Needs {
		if strings.HasPrefix(needed, name) && (len(name) > 6 || needed == "--recursive") {
			return needed
		}
	}
	return name
}

func (m *Match) unknownFlag(name string, value *shell.Word) {
	if !m.Form.AnyFlag {
		m.misfit("the flag " + name + " is not known to be safe")
	}
	if value.Text != "" && m.Form.Is != commands.ReadOnly {
		m.Uses = append(m.Uses, Use{Role: commands.Mention, Word: *value, Flag: name})
	}
}

// readValues gives a known flag its values: the attached one, if any, and then the words that follow.
// It returns how many words the flag took, itself included.
func (m *Match) readValues(name string, flag commands.Flag, attached *shell.Word, next []shell.Word) int {
	m.Flags = append(m.Flags, name)
	roles := flag.Values
	switch {
	case attached != nil && roles == nil:
		m.misfit("the flag " + name + " takes no value")
	case attached != nil:
		m.Uses = append(m.Uses, Use{Role: roles[0], Word: *attached, Flag: name})
		roles = roles[1:]
	case flag.Optional:
		return 1
	}
	if len(next) < len(roles) {
		m.misfit("the flag " + name + " lacks its value")
		return 1
	}
	for i, role := range roles {
		value := next[i]
		// If a value turned out to be no word, or two, all that follows would shift.
		if !m.Form.AnyFlag && value.Many && (i+1 < len(next) || value.Kind > shell.Name) {
			m.misfit(UnknownWord(value))
		}
		// Another version of the program may take no value here, and read this as a flag. A pattern is meant so.
		if !m.Form.AnyFlag && name != "-e" && name != "--regexp" && looksLikeFlag(value.Text) {
			m.misfit("the value " + quoted(value.Text) + " looks like a flag")
		}
		m.Uses = append(m.Uses, Use{Role: role, Word: value, Flag: name})
	}
	return 1 + len(roles)
}

// looksLikeFlag reports whether a text starts with one or two dashes and a letter, unlike -5 or ---.
func looksLikeFlag(text string) bool {
	name, dashed := strings.CutPrefix(text, "-")
	name = strings.TrimPrefix(name, "-")
	return dashed && name != "" && name[0] <= unicode.MaxASCII && unicode.IsLetter(rune(name[0]))
}
