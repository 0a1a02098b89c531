package questions

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"jevpermit/internal/tree"
)

// A Problem is a fault in a battery file.
type Problem struct {
	Line    int // 0 when the fault has no line
	Problem string
	Fix     string
}

func (p Problem) Error() string {
	if p.Line == 0 {
		return p.Problem + "; " + p.Fix
	}
	return fmt.Sprintf("line %d: %s; %s", p.Line, p.Problem, p.Fix)
}

// A parser reads a battery's values and collects their faults. A nil node is an absent value.
type parser struct {
	problems []Problem
	fatal    error // the first fault that makes the file unusable
}

func problemAt(node *tree.Node, problem, fix string) Problem {
	if node == nil {
		return Problem{Problem: problem, Fix: fix}
	}
	return Problem{Line: node.Line, Problem: problem, Fix: fix}
}

func (p *parser) warn(node *tree.Node, problem, fix string) {
	p.problems = append(p.problems, problemAt(node, problem, fix))
}

func (p *parser) fail(node *tree.Node, problem, fix string) {
	if p.fatal == nil {
		p.fatal = problemAt(node, problem, fix)
	}
}

func (p *parser) mustBeClean() {
	if p.fatal != nil || len(p.problems) > 0 {
		panic(fmt.Sprint("built-in questions: ", p.fatal, p.problems))
	}
}

func (p *parser) document(file []byte) *tree.Node {
	root, fault := tree.ParseYAMLWithEmpties(string(file))
	if fault != nil {
		p.fatal = Problem{
			Line:    fault.Line,
			Problem: "this is not YAML: " + fault.Problem,
			Fix:     "check the indentation and quotes",
		}
		return nil
	}
	root.Line = 0 // a fault of the whole file has no line
	return root
}

// entries yields a mapping's members in the file's order.
func (p *parser) entries(node *tree.Node) iter.Seq[*tree.Node] {
	return func(yield func(*tree.Node) bool) {
		if node == nil || node.Value == nil {
			return
		}
		members, isMapping := node.Value.(tree.Object)
		if !isMapping {
			p.warn(node, "this is not a mapping, and is dropped", "write indented key: value lines")
		}
		seen := map[string]bool{}
		for _, member := range members {
			if seen[member.Key] {
				p.fail(member, fmt.Sprintf("the key %q appears twice", member.Key), "keep one")
			}
			seen[member.Key] = true
			if p.fatal != nil || !yield(member) {
				return
			}
		}
	}
}

// fields reads a mapping that may hold only the known keys.
func (p *parser) fields(node *tree.Node, known ...string) map[string]*tree.Node {
	fields := map[string]*tree.Node{}
	for member := range p.entries(node) {
		if name := fold(member.Key); slices.Contains(known, name) {
			if member.Value != nil {
				fields[name] = member
			}
		} else {
			p.warn(member, fmt.Sprintf("unknown key %q", member.Key), "the keys here are "+strings.Join(known, ", "))
		}
	}
	return fields
}

// text reads a scalar as one line.
func (p *parser) text(node *tree.Node) string {
	if node == nil {
		return ""
	}
	switch node.Value.(type) {
	case nil:
		return ""
	case tree.Object, tree.List:
		p.warn(node, "this is not text, and is dropped", "put it in quotes")
		return ""
	}
	return strings.Join(strings.Fields(fmt.Sprint(node.Value)), " ")
}

// texts reads a list, or one scalar as a list of one.
func (p *parser) texts(node *tree.Node) []string {
	if node == nil {
		return nil
	}
	items, isList := node.Value.(tree.List)
	if !isList {
		items = tree.List{node}
	}
	var texts []string
	for _, item := range items {
		if text := p.text(item); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// probability reads a threshold. Readings lie within 0.01 to 0.99, so one at either end would decide nothing.
func (p *parser) probability(node *tree.Node, fallback float64) float64 {
	if node == nil {
		return fallback
	}
	written := p.text(node)
	if value, err := strconv.ParseFloat(written, 64); err == nil && value > 0.01 && value < 0.99 {
		return value
	}
	p.warn(node, fmt.Sprintf("%q is not a number between 0.01 and 0.99, and is dropped", written), "write one such as 0.7")
	return fallback
}

// boolean reads a mark that only tightens, so a bad value counts as true.
func (p *parser) boolean(node *tree.Node) bool {
	written := strings.ToLower(p.text(node))
	if node == nil || slices.Contains([]string{"false", "no", "n", "off"}, written) {
		return false
	}
	if !slices.Contains([]string{"true", "yes", "y", "on"}, written) {
		p.warn(node, fmt.Sprintf("%q is neither true nor false, and counts as true", written), "write true or false")
	}
	return true
}
