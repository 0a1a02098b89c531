package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// A reader follows a script. Its methods take the state before a node, and return those after it works and fails.
type reader struct {
	host   Host
	home   string
	shells shells
	source source
	fuel   int
	depth  int
	err    error

	command   *Command    // whose words are being expanded
	printed   Word        // what the last statement printed
	piped     *Word       // the input of the next simple command
	captured  bool        // a pipe or a substitution takes the output
	jumps     *state      // merged from each break, continue and return of the innermost loop or function
	calls     []*function // those being read
	functions []string    // the names defined so far
	listings  map[string]listing
}

// inSubshell runs read as a subshell of the command in hand.
func (r *reader) inSubshell(read func()) {
	command := r.command
	piped := r.piped
	captured := r.captured
	jumps := r.jumps
	r.piped, r.jumps = nil, nil
	read()
	r.command = command
	r.piped = piped
	r.captured = captured
	r.jumps = jumps
}

func (r *reader) report(text string, in state, fault string) {
	r.host.Run(&Command{Source: text, Dir: in.dirs[0], Fault: fault})
}

func (r *reader) list(statements []*syntax.Stmt, in state) (ok, failed state) {
	ok, failed, r.printed = in, in.end(), Word{}
	for _, statement := range statements {
		ok, failed = r.statement(statement, merge(ok, failed))
	}
	if len(statements) > 1 {
		r.printed = Anything()
	}
	return ok, failed
}

func (r *reader) statement(s *syntax.Stmt, in state) (ok, failed state) {
	if !r.spend(wordFuel) {
		return in, in
	}
	switch s.Cmd.(type) {
	case nil, *syntax.CallExpr, *syntax.DeclClause:
		ok, failed = r.simple(s, in)
	default:
		r.piped = nil
		if len(s.Redirs) > 0 {
			in = r.head(r.redirectsSource(s.Redirs), in, func() { r.redirects(s.Redirs) })
		}
		ok, failed = r.compound(s.Cmd, in)
		if _, chain := s.Cmd.(*syntax.BinaryCmd); !chain {
			r.printed = Anything()
		}
	}
	if len(s.Redirs) > 0 {
		failed = merge(failed, in)
	}
	switch {
	case s.Background:
		return in, in
	case s.Negated:
		return failed, ok
	}
	return ok, failed
}

func (r *reader) compound(command syntax.Command, in state) (ok, failed state) {
	if chain, ok := command.(*syntax.BinaryCmd); ok {
		return r.chain(chain, in)
	}
	if !r.enter() {
		return in, in
	}
	defer r.leave()
	out := in
	switch c := command.(type) {
	case *syntax.Block:
		return r.list(c.Stmts, in)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return r.statement(c.Stmt, in)
		}
	case *syntax.Subshell:
		r.inSubshell(func() { r.list(c.Stmts, in) })
	case *syntax.IfClause:
		out = r.branches(c, in)
	case *syntax.CaseClause:
		out = r.cases(c, in)
	case *syntax.WhileClause:
		out = r.repeat(in, func(in state) state { return merge(r.list(c.Do, merge(r.list(c.Cond, in)))) })
	case *syntax.ForClause:
		out = r.loop(c, in)
	case *syntax.FuncDecl:
		out = r.define(c, in)
	case *syntax.TestClause:
		out = r.head(r.source.of(c), in, func() { r.test(c.X) })
	case *syntax.ArithmCmd:
		out = r.head(r.source.of(c), in, func() { r.arithmetic(c.X, true) })
	case *syntax.LetClause:
		out = r.head(r.source.of(c), in, func() {
			for _, expression := range c.Exprs {
				r.arithmetic(expression, true)
			}
		})
	case *syntax.CoprocClause:
		r.report("coproc", in, "it starts a coprocess")
		r.inSubshell(func() { r.statement(c.Stmt, in) })
	default:
		r.report(r.source.of(c), in, "it uses syntax that the gate does not follow")
	}
	return out, out
}

// chain reads a run of && and ||, or of pipes, without recursing along it.
func (r *reader) chain(last *syntax.BinaryCmd, in state) (ok, failed state) {
	isPipe := func(c *syntax.BinaryCmd) bool { return c.Op == syntax.Pipe || c.Op == syntax.PipeAll }
	links := append(make([]*syntax.BinaryCmd, 0, 4), last)
	first := last.X
	for !first.Negated && len(first.Redirs) == 0 {
		link, ok := first.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(link) != isPipe(last) {
			break
		}
		links, first = append(links, link), link.X
	}
	if isPipe(last) {
		captured := r.captured
		r.captured = true
		r.statement(first, in)
		out := in
		for i, link := range slices.Backward(links) {
			input := r.printed
			if link.Op == syntax.PipeAll {
				input = Anything()
			}
			r.piped, r.captured = &input, captured || i > 0
			linkOK, linkFailed := r.statement(link.Y, in)
			if i == 0 && r.shells.zsh { // which runs a pipeline's last command in the shell itself
				out = merge(in, merge(linkOK, linkFailed))
			}
		}
		return out, out
	}
	ok, failed = r.statement(first, in)
	for _, link := range slices.Backward(links) {
		if link.Op == syntax.AndStmt {
			nextOK, nextFailed := r.statement(link.Y, ok)
			ok, failed = nextOK, merge(nextFailed, failed)
		} else {
			nextOK, nextFailed := r.statement(link.Y, failed)
			ok, failed = merge(ok, nextOK), nextFailed
		}
	}
	r.printed = Anything()
	return ok, failed
}

func (r *reader) branches(clause *syntax.IfClause, in state) state {
	out := in.end()
	for ; clause != nil; clause = clause.Else {
		var taken state
		taken, in = r.list(clause.Cond, in)
		out = merge(out, merge(r.list(clause.Then, taken)))
	}
	return merge(out, in)
}

// cases lets any item follow any earlier one, which covers those that fall through.
func (r *reader) cases(clause *syntax.CaseClause, in state) state {
	in = r.head("case "+r.source.of(clause.Word), in, func() {
		r.value(clause.Word)
		for _, item := range clause.Items {
			for _, pattern := range item.Patterns {
				r.value(pattern)
			}
		}
	})
	for _, item := range clause.Items {
		in = merge(in, merge(r.list(item.Stmts, in)))
	}
	return in
}
