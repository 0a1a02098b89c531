package redact

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxParsed bounds the parser's depth, and so its memory. A longer command is treated as one that does not
// parse: its secrets are hidden all the same, but for the part of a value that has the form of code.
const maxParsed = 16 << 10

// A literal is a stretch of a command that the shell takes as data.
type literal struct {
	start, end int
	quoted     bool // it ends at a closing quote
	assigned   bool // it is in the value of a variable
}

// literals are in order, and do not overlap.
type literals []literal

func parseLiterals(command string) (found literals, ok bool) {
	if len(command) > maxParsed {
		return nil, false
	}
	// An earlier pass's marks would parse as redirects.
	command = strings.ReplaceAll(command, mark, strings.Repeat("_", len(mark)))
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(command), "")
	if err != nil {
		return nil, false
	}
	assigned, skipped := map[*syntax.Word]bool{}, map[*syntax.Word]bool{}
	delimiters := map[*syntax.Word]string{}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Assign:
			assigned[node.Value] = true
		case *syntax.CallExpr:
			// A line of a config file that was given as a command, such as db.password=x, has no program to protect.
			if len(node.Args) > 0 && !strings.ContainsAny(command[offset(node.Args[0].Pos(),
				command):offset(node.Args[0].End(), command)], "=:") {
				skipped[node.Args[0]] = true
			}
		case *syntax.Redirect:
			if node.Hdoc != nil {
				delimiters[node.Hdoc] = strings.Trim(command[offset(node.Word.Pos(), command):offset(node.Word.End(),
					command)], `'"\`)
			}
			skipped[node.Word] = node.Op != syntax.WordHdoc
		case *syntax.Comment:
			found = append(found, literal{start: offset(node.Pos(), command), end: offset(node.End(), command)})
		case *syntax.Word:
			if skipped[node] {
				continue
			}
			found = found.add(command, node.Parts, literal{assigned: assigned[node]})
			if delimiter := delimiters[node]; delimiter != "" && len(found) > 0 {
				body := &found[len(found)-1]
				body.end = body.start + len(strings.TrimRight(strings.TrimSuffix(command[body.start:body.end], delimiter), "\t\n"))
			}
		}
	}
	slices.SortFunc(found, func(a, b literal) int { return cmp.Compare(a.start, b.start) })
	return found, true
}

func offset(position syntax.Pos, command string) int {
	return min(int(position.Offset()), len(command))
}

func (l literals) add(command string, parts []syntax.WordPart, kind literal) literals {
	for _, part := range parts {
		next := kind
		next.start, next.end = offset(part.Pos(), command), offset(part.End(), command)
		switch part := part.(type) {
		case *syntax.DblQuoted:
			l = l.add(command, part.Parts, literal{quoted: true, assigned: kind.assigned})
			continue
		case *syntax.SglQuoted:
			next.start, next.end, next.quoted = next.start+1, offset(part.Right, command), true
		case *syntax.Lit:
		default:
			continue
		}
		if next.start < next.end {
			l = append(l, next)
		}
	}
	return l
}

// from returns the literals that end after a place.
func (l literals) from(at int) literals {
	return l[sort.Search(len(l), func(i int) bool { return l[i].end > at }):]
}

// around returns the literal that holds the whole span.
func (l literals) around(s span) (literal, bool) {
	l = l.from(s.start)
	if len(l) > 0 && l[0].start <= s.start && s.end <= l[0].end {
		return l[0], true
	}
	return literal{}, false
}

// clip returns the parts of a span that are in literals.
func (l literals) clip(s span) []span {
	var parts []span
	for _, next := range l.from(s.start) {
		if next.start >= s.end {
			break
		}
		parts = append(parts, span{start: max(s.start, next.start), end: min(s.end, next.end)})
	}
	return parts
}
