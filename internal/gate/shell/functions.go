package shell

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// maxFunctions is how many functions one command may define.
const maxFunctions = maxVariables / 2

// define reads a function's body where it stands, since bash calls some functions by itself.
func (r *reader) define(declaration *syntax.FuncDecl, in state) state {
	r.inSubshell(func() { r.statement(declaration.Body, in) })
	if declaration.Name == nil || declaration.Name.Value == "command_not_found_handle" {
		r.report("a function", in, "it defines a function whose calls cannot be followed")
		return in
	}
	name := declaration.Name.Value + "()"
	if !slices.Contains(r.functions, name) {
		r.functions = append(r.functions, name)
	}
	if len(r.functions) > maxFunctions {
		r.stop(ErrTooMuch)
	}
	return in.with(variable{name: name, function: &function{declaration.Body, r.source}})
}

// call reads a function's body again, with the arguments and in the folder of one call.
func (r *reader) call(c *Command, f *function) state {
	c.ForkBomb = forksItself(f.body, c.Args[0].Text)
	if c.ForkBomb || slices.Contains(r.calls, f) {
		c.fault("its function calls itself")
		return c.state
	}
	if !r.spend(roundFuel) || !r.enter() {
		return c.state
	}
	defer r.leave()
	callerText := r.source
	r.source, r.calls = f.text, append(r.calls, f)
	out := r.round(withArguments(c.state, c.Args), func(in state) state { return merge(r.statement(f.body, in)) })
	r.source, r.calls, r.command = callerText, r.calls[:len(r.calls)-1], c
	// What was local goes back to its old value, and the rest stays.
	return merge(out, c.state)
}

// withArguments sets $1 to $9. From a word that may be none or several onward, they are not known.
func withArguments(in state, args []Word) state {
	known := true
	for i := 1; i <= 9; i++ {
		name := strconv.Itoa(i)
		known = known && i < len(args) && !args[i].Many
		if known {
			in = in.with(variable{name: name, value: args[i]})
		} else if _, isSet := in.lookup(name); isSet {
			in = in.with(variable{name: name, value: Anything()})
		}
	}
	return in
}

// forksItself reports whether a function starts two copies of itself at once, whatever happens.
func forksItself(body *syntax.Stmt, name string) bool {
	calls, parallel := 0, false
	for pending := []*syntax.Stmt{body}; len(pending) > 0; {
		statement := pending[len(pending)-1]
		pending, parallel = pending[:len(pending)-1], parallel || statement.Background
		switch c := statement.Cmd.(type) {
		case *syntax.Block:
			pending = append(pending, c.Stmts...)
		case *syntax.Subshell:
			pending = append(pending, c.Stmts...)
		case *syntax.BinaryCmd:
			if c.Op == syntax.AndStmt || c.Op == syntax.OrStmt {
				return false
			}
			pending, parallel = append(pending, c.X, c.Y), true
		case *syntax.CallExpr:
			if len(c.Args) > 0 && c.Args[0].Lit() == name {
				calls++
			}
		default:
			return false
		}
	}
	return calls >= 2 && parallel
}
