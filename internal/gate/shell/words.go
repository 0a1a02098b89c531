package shell

import (
	"path"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Past these, a word with braces is not expanded.
const (
	maxBraceWords  = 1024
	maxBraceSource = 1024
)

// fields appends the words that one word of a command expands to.
func (r *reader) fields(word *syntax.Word, out []Word) []Word {
	first, written := len(out), r.source.of(word)
	if text, ok := plain(word); ok {
		out = append(out, Word{Text: text})
	} else {
		for _, each := range r.braces(word, written) {
			e := expansion{reader: r, splits: true, out: out}
			e.unquoted(each.Parts)
			e.endField()
			out = e.out
		}
	}
	for i := first; i < len(out); i++ {
		out[i].Source, out[i].At = written, r.source.at(word.Pos())
		r.spend(wordFuel + len(out[i].Text))
	}
	return out
}

// plain returns the text of a word that needs no expansion, as most do not.
func plain(word *syntax.Word) (string, bool) {
	if len(word.Parts) != 1 {
		return "", false
	}
	switch part := word.Parts[0].(type) {
	case *syntax.Lit:
		return part.Value, !strings.ContainsAny(part.Value, `\*?[{~(`)
	case *syntax.SglQuoted:
		return part.Value, !part.Dollar
	case *syntax.DblQuoted:
		if len(part.Parts) == 1 {
			if literal, ok := part.Parts[0].(*syntax.Lit); ok {
				return literal.Value, !strings.Contains(literal.Value, `\`)
			}
		}
	}
	return "", false
}

// value expands a word that is neither split nor matched against files.
func (r *reader) value(word *syntax.Word) Word { return r.single(word, false) }

// single is value, for a word that may be assigned to a variable.
func (r *reader) single(word *syntax.Word, assigned bool) Word {
	e := expansion{reader: r, assigned: assigned}
	e.unquoted(word.Parts)
	value := e.word()
	value.Source, value.At = r.source.of(word), r.source.at(word.Pos())
	r.spend(wordFuel + len(value.Text))
	return value
}

// Bash expands braces as text, so they can put together a variable's name, or count through the backquote.
var bracesMakeCode = regexp.MustCompile(`\$\w*[,}]|\$\w+\{|[A-Z]\.\.[a-z]|[a-z]\.\.[A-Z]`)

func (r *reader) braces(word *syntax.Word, written string) []*syntax.Word {
	whole := []*syntax.Word{word}
	if !strings.Contains(written, "{") || !strings.Contains(written, ",") && !strings.Contains(written, "..") ||
		!hasOpenBrace(word) {
		return whole
	}
	if len(written) > maxBraceSource {
		r.command.fault("its braces are too long to expand")
		return whole
	}
	split := *word
	if !syntax.SplitBraces(&split) {
		return whole
	}
	if bracesMakeCode.MatchString(written) || strings.Contains(written, "{}") {
		r.command.fault("its braces are of a kind that the gate does not expand")
	}
	var words []*syntax.Word
	for each, err := range expand.BracesSeq(nil, &split) {
		if err != nil || len(words) == maxBraceWords || !r.spend(len(written)) {
			r.command.fault("its braces expand to too many words")
			return whole
		}
		words = append(words, &syntax.Word{Parts: joinLiterals(each.Parts)})
	}
	return words
}

func hasOpenBrace(word *syntax.Word) bool {
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok && strings.Contains(literal.Value, "{") {
			return true
		}
	}
	return false
}

func joinLiterals(parts []syntax.WordPart) []syntax.WordPart {
	var joined []syntax.WordPart
	var last *syntax.Lit
	for _, part := range parts {
		switch literal, ok := part.(*syntax.Lit); {
		case !ok:
			joined, last = append(joined, part), nil
		case last != nil:
			last.Value += literal.Value
		case literal.Value != "":
			last = &syntax.Lit{Value: literal.Value}
			joined = append(joined, last)
		}
	}
	return joined
}

// tilde returns the folder that ~name stands for. Another user's home is a guess.
func (r *reader) tilde(name string) Word {
	switch {
	case name == "":
		return r.variable("HOME")
	case name == "+":
		return r.workingDir()
	case name == "root":
		return Word{Text: "/root", Kind: Unknown}
	case !syntax.ValidName(name):
		return Anything()
	}
	return Word{Text: path.Join(path.Dir(r.home), name), Kind: Unknown}
}

// substitution reads the commands of $(…), and returns what they print.
func (r *reader) substitution(statements []*syntax.Stmt) Word {
	if !r.enter() {
		return Anything()
	}
	defer r.leave()
	in := r.command.state
	r.inSubshell(func() {
		r.captured = true
		r.list(statements, in)
	})
	printed := r.printed
	if printed.AnyName {
		return Anything()
	}
	printed.Text = strings.TrimRight(printed.Text, "\n")
	return printed
}
