package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxEdited bounds a value that a pattern is matched against.
const maxEdited = 1024

func (r *reader) variable(name string) Word {
	c := r.command
	v, isSet := c.state.lookup(name)
	if isSet && !v.inherited {
		return v.value
	}
	switch name {
	case "PWD":
		return r.workingDir()
	case "?", "$", "#", "RANDOM", "SECONDS", "LINENO", "UID", "EUID", "PPID", "BASHPID", "EPOCHSECONDS":
		return Word{Text: Hole, Kind: Number}
	case "!", "PIPESTATUS":
		return Word{Text: Hole, Kind: Number, Many: true}
	}
	if syntax.ValidName(name) {
		c.Inherited = append(c.Inherited, name)
	}
	return Anything()
}

// isList reports whether a part makes several words even in quotes.
func isList(part syntax.WordPart) bool {
	p, isParameter := part.(*syntax.ParamExp)
	if !isParameter {
		return false
	}
	mayHoldList := p.Exp != nil && p.Exp.Word != nil && p.Exp.Word.Lit() == ""
	return p.Param == nil || p.Param.Value == "@" || p.Index != nil || p.Excl || mayHoldList
}

// parameter returns the value of $name or ${…}.
func (r *reader) parameter(p *syntax.ParamExp, quoted bool) Word {
	if !r.enter() {
		return Anything()
	}
	defer r.leave()
	if p.Param == nil || p.Excl || p.Exp != nil && p.Exp.Op == syntax.OtherParamOps {
		r.command.fault("it expands a variable that is named or run by another")
		return Anything()
	}
	value := r.variable(p.Param.Value)
	r.index(p.Index)
	var written []*syntax.Word
	switch {
	case p.Slice != nil:
		r.arithmetic(p.Slice.Offset, false)
		r.arithmetic(p.Slice.Length, false)
	case p.Repl != nil:
		written = []*syntax.Word{p.Repl.Orig, p.Repl.With}
	case p.Exp != nil:
		written = []*syntax.Word{p.Exp.Word}
	case p.Length:
		return Word{Text: Hole, Kind: Number}
	case p.Index == nil || p.Param.Value == "PIPESTATUS":
		return value
	}
	lastOperand, literal := r.operands(written)
	if p.Exp != nil && (p.Exp.Op == syntax.AssignUnset || p.Exp.Op == syntax.AssignUnsetOrNull) {
		r.command.fault("it assigns a variable while expanding it")
	}
	switch {
	case value.Kind != Known || p.Index != nil || p.Slice != nil:
		return Anything()
	case literal:
		return r.edited(p, value)
	case p.Exp != nil && (p.Exp.Op == syntax.DefaultUnset || p.Exp.Op == syntax.DefaultUnsetOrNull):
		return r.withDefault(p, value, lastOperand, quoted)
	}
	return Anything()
}

func (r *reader) isUnset(name string) bool {
	v, _ := r.command.state.lookup(name)
	return v.unset
}

// edited returns what the likes of ${name%.go} make of a known value.
func (r *reader) edited(p *syntax.ParamExp, value Word) Word {
	if len(value.Text) > maxEdited || !r.spend(maxEdited) {
		return Anything()
	}
	config := &expand.Config{Env: expand.ListEnviron(p.Param.Value + "=" + value.Text)}
	if r.isUnset(p.Param.Value) {
		config.Env = expand.ListEnviron()
	}
	text, err := expand.Literal(config, &syntax.Word{Parts: []syntax.WordPart{p}})
	if err != nil {
		return Anything()
	}
	return Word{Text: text, Glob: value.Glob}
}

// withDefault returns ${name:-fallback} or ${name-fallback} for a known value, and a fallback that is itself expanded.
func (r *reader) withDefault(p *syntax.ParamExp, value, fallback Word, quoted bool) Word {
	if !r.isUnset(p.Param.Value) && (value.Text != "" || p.Exp.Op == syntax.DefaultUnset) {
		return value
	}
	// Quotes within the fallback decide how it is split, and quotes around it what a tilde or a backslash means.
	written := r.source.of(p.Exp.Word)
	dependsOnQuotes := strings.ContainsAny(written, `'\`) || quoted && strings.Contains(written, "~") ||
		!quoted && (fallback.Text == "" || strings.ContainsAny(fallback.Text, blanks+"*?["))
	if !fallback.Exact() || dependsOnQuotes {
		return Anything()
	}
	return Word{Text: fallback.Text}
}

// operands reads the words inside ${…}. It returns the value of the last, and whether all are text that means the same
// in quotes and out.
func (r *reader) operands(words []*syntax.Word) (last Word, literal bool) {
	literal = true
	for _, word := range words {
		if word == nil || len(word.Parts) == 0 {
			continue
		}
		before := r.command.state
		last = r.value(word)
		r.command.state = merge(before, r.command.state)
		written := r.source.of(word)
		literal = literal && word.Lit() != "" && !strings.ContainsAny(written, `\~&#%`)
		// Inside double quotes, bash takes these single quotes for letters.
		if strings.Contains(written, "'") && strings.ContainsAny(written, "$`\"}") {
			r.command.fault("its quotes inside ${…} can be read two ways")
		}
	}
	return last, literal
}
