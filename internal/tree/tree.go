// Package tree reads a user's JSON or YAML file into values that know their lines, within bounds.
package tree

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v4"

	"jevpermit/internal/jsonedit"
	"jevpermit/internal/text"
)

// Bounds on what the parsers are given. A cloned repository chooses its config's bytes.
const (
	maxNodes = 20_000
	maxDepth = 20
	maxBytes = 512 << 10
)

// A budget bounds a tree. It counts what a YAML alias stands for each time, and an alias can name its own parent.
type budget struct {
	nodes, bytes int
	excess       *Fault
	keepEmpty    bool // a YAML key with no value stays in its object
}

// spend counts a node that holds size bytes of text, and reports whether the tree is still within bounds.
func (b *budget) spend(n *Node, depth, size int) bool {
	b.nodes, b.bytes = b.nodes+1, b.bytes+len(n.Key)+size
	switch {
	case b.excess != nil:
	case depth > maxDepth:
		b.excess = &Fault{n.Line, fmt.Sprintf("it is nested over %d deep", maxDepth)}
	case b.nodes > maxNodes:
		b.excess = &Fault{n.Line, fmt.Sprintf("it holds over %d values", maxNodes)}
	case b.bytes > maxBytes:
		b.excess = &Fault{n.Line, "it is too large once its aliases are followed"}
	}
	return b.excess == nil
}

// A Node is a value of a JSON or YAML file.
type Node struct {
	Key   string // in its object
	Path  string // of keys from the top, as in "gate.deny"
	Line  int
	Value any // Object, List, string, float64, bool or nil
}

// An Object holds its members in the file's order, repeated keys included.
type Object []*Node

// A List holds its items.
type List []*Node

func (n *Node) child(key string, line int) *Node {
	return &Node{Key: key, Path: strings.TrimPrefix(n.Path+"."+text.Clip(key, 60), "."), Line: line}
}

// A Fault says why a file's text has no tree.
type Fault struct {
	Line    int
	Problem string
}

// ParseJSON reads JSON with comments and trailing commas.
func ParseJSON(source string) (*Node, *Fault) {
	value, err := jsonedit.Parse(source)
	if fault, ok := errors.AsType[*jsonedit.SyntaxError](err); ok {
		return nil, &Fault{fault.Line, fault.Problem}
	}
	line, counted := 1, 0
	lineOf := func(v hujson.Value) int {
		start := min(v.StartOffset, len(source))
		line, counted = line+strings.Count(source[counted:start], "\n"), start
		return line
	}
	var bounds budget
	var fill func(*Node, hujson.Value, int) *Node
	fill = func(n *Node, v hujson.Value, depth int) *Node {
		if !bounds.spend(n, depth, 0) {
			return n
		}
		switch v := v.Value.(type) {
		case *hujson.Object:
			members := Object{}
			for _, m := range v.Members {
				members = append(members, fill(n.child(m.Name.Value.(hujson.Literal).String(), lineOf(m.Name)), m.Value, depth+1))
			}
			n.Value = members
		case *hujson.Array:
			items := List{}
			for _, item := range v.Elements {
				items = append(items, fill(&Node{Path: n.Path, Line: lineOf(item)}, item, depth+1))
			}
			n.Value = items
		case hujson.Literal:
			switch v.Kind() {
			case '"':
				n.Value = v.String()
			case '0':
				n.Value, _ = strconv.ParseFloat(string(v), 64) // out of range gives an infinity, which no key takes
			case 't', 'f':
				n.Value = v.Bool()
			}
		}
		return n
	}
	root := fill(&Node{Line: lineOf(value)}, value, 0)
	return root, bounds.excess
}

// ParseYAML reads one YAML document. A key with no value is left out, as when all that it held is commented out.
func ParseYAML(source string) (*Node, *Fault) { return parseYAML(source, budget{}) }

// ParseYAMLWithEmpties is ParseYAML, except that a key with no value stays, with a nil Value.
func ParseYAMLWithEmpties(source string) (*Node, *Fault) {
	return parseYAML(source, budget{keepEmpty: true})
}

func parseYAML(source string, bounds budget) (*Node, *Fault) {
	root := &Node{Line: 1, Value: Object{}}
	for decoder, found := yaml.NewDecoder(strings.NewReader(source)), false; ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return root, nil
		}
		if fault, ok := errors.AsType[*yaml.LoadError](err); ok {
			return nil, &Fault{fault.Mark.Line, fault.Message}
		}
		if err != nil {
			return nil, &Fault{Problem: err.Error()}
		}
		if len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null" {
			continue
		}
		if found {
			return nil, &Fault{document.Line, "a second document starts here, after ---"}
		}
		found = true
		bounds.fillYAML(root, document.Content[0], 0)
		if bounds.excess != nil {
			return nil, bounds.excess
		}
	}
}

func (b *budget) fillYAML(n *Node, y *yaml.Node, depth int) *Node {
	if !b.spend(n, depth, len(y.Value)) {
		return n
	}
	switch y.Kind {
	case yaml.AliasNode:
		return b.fillYAML(n, y.Alias, depth+1)
	case yaml.MappingNode:
		members := Object{}
		for i := 0; i+1 < len(y.Content) && b.excess == nil; i += 2 {
			if m := b.fillYAML(n.child(y.Content[i].Value, y.Content[i].Line), y.Content[i+1], depth+1); m.Value != nil ||
				b.keepEmpty {
				members = append(members, m)
			}
		}
		n.Value = members
	case yaml.SequenceNode:
		items := List{}
		for i := 0; i < len(y.Content) && b.excess == nil; i++ {
			items = append(items, b.fillYAML(&Node{Path: n.Path, Line: y.Content[i].Line}, y.Content[i], depth+1))
		}
		n.Value = items
	default:
		n.Value = yamlScalar(y)
	}
	return n
}

func yamlScalar(y *yaml.Node) any {
	var number float64
	var flag bool
	switch tag := y.ShortTag(); {
	case tag == "!!null":
		return nil
	case (tag == "!!int" || tag == "!!float") && y.Decode(&number) == nil:
		return number
	case tag == "!!bool" && y.Decode(&flag) == nil:
		return flag
	}
	return y.Value
}
