package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

const blanks = " \t\n"

// An expansion puts together the fields of one word.
type expansion struct {
	*reader
	splits   bool // into fields, which are matched against files
	assigned bool // so ~ counts after a colon too
	out      []Word
	field
}

type field struct {
	text, pattern []byte
	kind          Kind
	started       bool // even if it is empty
	many          bool
	globs         bool // pattern has an unquoted wildcard
	fromGlob      bool
}

func (e *expansion) add(text string, quoted bool) {
	e.started, e.text = true, append(e.text, text...)
	switch {
	case !e.splits:
	case quoted:
		e.pattern = append(e.pattern, pattern.QuoteMeta(text, 0)...)
	default:
		e.pattern, e.globs = append(e.pattern, text...), e.globs || HasGlob(text)
	}
}

func (e *expansion) word() Word {
	word := Word{Text: string(e.text), Kind: e.kind, Many: e.many}
	if e.kind == Listed && word.Text != Hole {
		word.Kind = Unknown
	}
	if e.fromGlob {
		word.Glob = word.Text
	}
	return word
}

func (e *expansion) endField() {
	switch word := e.word(); {
	case e.globs && pattern.HasMeta(string(e.pattern), 0):
		word.Glob = string(e.pattern)
		e.out = e.appendMatches(e.out, word)
	case e.started:
		e.out = append(e.out, word)
	}
	e.field = field{}
}

func (e *expansion) unquoted(parts []syntax.WordPart) {
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			e.literal(part.Value, i == 0, i == len(parts)-1)
		case *syntax.SglQuoted:
			e.singleQuoted(part)
		case *syntax.DblQuoted:
			e.started = true
			e.quoted(part.Parts, "$`\\\"")
		default:
			e.insert(e.computed(part, false), false)
		}
	}
}

// literal takes unquoted text, which may open and may end its word.
func (e *expansion) literal(text string, opens, ends bool) {
	if strings.Contains(text, "<(") || strings.Contains(text, ">(") {
		e.command.fault("it may hide a process substitution")
	}
	tildeAt := -1
	if opens {
		tildeAt = 0
		if name, _, ok := strings.Cut(text, "="); ok && e.splits && syntax.ValidName(name) {
			tildeAt, e.assigned = len(name)+1, true
		}
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
			if text[i] != '\n' {
				e.add(text[i:i+1], true)
			}
		case c == '~' && i == tildeAt:
			i += e.home(text[i+1:], ends)
		default:
			e.add(text[i:i+1], c == '\\')
			if c == ':' && e.assigned {
				tildeAt = i + 1
			}
		}
	}
}

// home expands a tilde, and returns how much of the text after it that took.
func (e *expansion) home(after string, ends bool) int {
	end := strings.IndexAny(after, "/:")
	if end < 0 && ends {
		end = len(after)
	}
	if end < 0 || strings.Contains(after[:end], `\`) {
		e.add("~", true)
		return 0
	}
	e.insert(e.tilde(after[:end]), true)
	return end
}

func (e *expansion) singleQuoted(part *syntax.SglQuoted) {
	if !part.Dollar {
		e.add(part.Value, true)
		return
	}
	text, _, err := expand.Format(nil, part.Value, nil)
	if err != nil || strings.Contains(text, Hole) || strings.Contains(part.Value, `\c`) {
		e.insert(Anything(), true)
		return
	}
	e.add(text, true)
}

// quoted takes the inside of double quotes or of a heredoc, where a backslash escapes only some characters.
func (e *expansion) quoted(parts []syntax.WordPart, escapable string) {
	for _, part := range parts {
		literal, ok := part.(*syntax.Lit)
		if !ok {
			value := e.computed(part, true)
			e.insert(value, true)
			e.many = e.many || value.Many && isList(part)
			continue
		}
		for text := literal.Value; text != ""; {
			before, after, escaped := strings.Cut(text, `\`)
			e.add(before, true)
			text = after
			switch {
			case !escaped:
			case strings.HasPrefix(after, "\n"):
				text = after[1:]
			case after != "" && strings.Contains(escapable, after[:1]):
				e.add(after[:1], true)
				text = after[1:]
			default:
				e.add(`\`, true)
			}
		}
	}
}

// computed returns the value of a part that is no plain text.
func (e *expansion) computed(part syntax.WordPart, quoted bool) Word {
	switch part := part.(type) {
	case *syntax.ParamExp:
		return e.parameter(part, quoted)
	case *syntax.ArithmExp:
		e.arithmetic(part.X, false)
		return Word{Text: Hole, Kind: Number}
	case *syntax.CmdSubst:
		if part.TempFile || part.ReplyVar || part.Backquotes && strings.ContainsAny(e.source.of(part), `\#`) {
			e.command.fault("its substitution is of a kind that the gate does not follow")
		}
		return e.substitution(part.Stmts)
	case *syntax.ProcSubst:
		e.substitution(part.Stmts)
		return Word{Text: "/dev/fd/63"}
	}
	e.command.fault("it uses an extended pattern")
	return Anything()
}

// insert takes the value of a variable or a substitution.
func (e *expansion) insert(value Word, quoted bool) {
	if !e.spend(len(value.Text)) {
		value = Anything()
	}
	e.fromGlob = e.fromGlob || value.Glob != ""
	if quoted || !e.splits {
		e.kind, e.many = max(e.kind, value.Kind), e.many || value.Many && !e.splits
		e.add(value.Text, true)
		return
	}
	if value.Kind != Known || strings.Contains(value.Text, `\`) && HasGlob(value.Text) {
		if strings.ContainsAny(value.Text, blanks+"*?[") {
			value.Kind = Unknown
		}
		e.kind, e.many = max(e.kind, value.Kind), e.many || value.Many || value.Kind >= Listed
		e.add(value.Text, true)
		return
	}
	if e.shells.zsh && strings.ContainsAny(value.Text, blanks) && value.Glob == "" {
		e.command.fault("zsh does not split a value into words")
	}
	for text := value.Text; text != ""; {
		end := strings.IndexAny(text, blanks)
		if end < 0 {
			e.add(text, false)
			break
		}
		if end > 0 {
			e.add(text[:end], false)
		}
		e.endField()
		text = text[end+1:]
	}
}
