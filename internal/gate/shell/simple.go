package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// eachDir starts a command in every folder that the shell may be in, and merges what becomes of it.
func (r *reader) eachDir(text string, in state, read func(*Command) (ok, failed state)) (ok, failed state) {
	piped := r.piped
	for i, dir := range in.dirs {
		if i > 0 && !r.spend(roundFuel) {
			break
		}
		c := &Command{Source: text, Dir: dir, Fallback: i > 0, Input: piped, Captured: r.captured, reader: r, state: in}
		c.state.dirs = in.dirs[i : i+1]
		r.command, r.piped = c, nil
		printed := r.printed
		nextOK, nextFailed := read(c)
		if i == 0 {
			ok, failed = nextOK, nextFailed
			continue
		}
		ok, failed = merge(ok, nextOK), merge(failed, nextFailed)
		if r.printed != printed {
			r.printed = Anything()
		}
	}
	return ok, failed
}

// head reads the words of a compound command, and shows the Host whatever effects they have.
func (r *reader) head(text string, in state, expand func()) state {
	out, _ := r.eachDir(text, in, func(c *Command) (ok, failed state) {
		expand()
		if c.Fault != "" || len(c.Variables)+len(c.Redirects)+len(c.Inherited) > 0 {
			r.host.Run(c)
		}
		return c.state, c.state
	})
	return out
}

func (r *reader) simple(s *syntax.Stmt, in state) (ok, failed state) {
	text := r.redirectsSource(s.Redirs)
	if s.Cmd != nil {
		text = strings.TrimSuffix(r.source.of(s.Cmd)+" "+r.redirectsSource(redirectsOutside(s)), " ")
	}
	return r.eachDir(text, in, func(c *Command) (ok, failed state) {
		var assigned state
		var prefix []*syntax.Assign
		switch command := s.Cmd.(type) {
		case *syntax.CallExpr:
			c.Args = make([]Word, 0, len(command.Args))
			for _, word := range command.Args {
				c.Args = r.fields(word, c.Args)
			}
			prefix = command.Assigns
			assigned = r.assignments(prefix, len(c.Args) > 0)
		case *syntax.DeclClause:
			assigned = r.declare(command)
		default:
			assigned = c.state
		}
		// Shells differ on whether redirects see a command's assignments, and on whether those outlast a builtin.
		before := c.state
		c.state = merge(before, assigned)
		plainOutput := r.redirects(s.Redirs)
		if len(c.Args) == 0 && len(s.Redirs) == 0 {
			c.state = assigned
		}
		if len(prefix) > 0 && dropsPrefix(c) {
			for _, assign := range prefix {
				c.state = c.state.restored(assign.Name.Value, before)
			}
		}
		ok, failed = r.run(c)
		// A redirect that fails keeps the command from printing anything.
		mayFail := slices.ContainsFunc(c.Redirects, func(r Redirect) bool { return r.File.Text != "/dev/null" })
		if !plainOutput || c.Fault != "" || mayFail && r.printed.Text != Hole {
			r.printed = Anything()
		}
		return ok, failed
	})
}

// redirectsOutside leaves out those that stand among the command's words.
func redirectsOutside(s *syntax.Stmt) []*syntax.Redirect {
	var outside []*syntax.Redirect
	for _, redirect := range s.Redirs {
		if s.Cmd.Pos().After(redirect.OpPos) || !s.Cmd.End().After(redirect.OpPos) {
			outside = append(outside, redirect)
		}
	}
	return outside
}

func (r *reader) redirectsSource(redirects []*syntax.Redirect) string {
	if len(redirects) == 1 {
		return r.source.between(redirects[0].Pos(), redirects[0].Word.End())
	}
	parts := make([]string, len(redirects))
	for i := range redirects {
		parts[i] = r.redirectsSource(redirects[i : i+1])
	}
	return strings.Join(parts, " ")
}
