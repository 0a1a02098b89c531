package config

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"jevpermit/internal/jsonedit"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v4"
)

// Bounds on what the parsers are given. A cloned repository chooses its config's bytes.
const (
	maxNodes = 20_000
	maxDepth = 20
)

// A budget bounds a tree. It counts what a YAML alias stands for each time, and an alias can name its own parent.
type budget struct {
	nodes, bytes int
	excess       *syntaxError
}

// spend counts a node that holds size bytes of text, and reports whether the tree is still within bounds.
func (b *budget) spend(n *node, depth, size int) bool {
	b.nodes, b.bytes = b.nodes+1, b.bytes+len(n.key)+size
	switch {
	case b.excess != nil:
	case depth > maxDepth:
		b.excess = &syntaxError{n.line, fmt.Sprintf("it is nested over %d deep", maxDepth)}
	case b.nodes > maxNodes:
		b.excess = &syntaxError{n.line, fmt.Sprintf("it holds over %d values", maxNodes)}
	case b.bytes > 2*maxFileSize:
		b.excess = &syntaxError{n.line, "it is too large once its aliases are followed"}
	}
	return b.excess == nil
}

// A node is a value of a JSON or YAML file.
type node struct {
	key   string // in its object
	path  string // of keys from the top, as in "gate.deny"
	line  int
	value any // object, list, string, float64, bool or nil
}

type (
	object []*node // in the file's order, repeated keys included
	list   []*node
)

func (n *node) child(key string, line int) *node {
	return &node{key: key, path: strings.TrimPrefix(n.path+"."+clip(key), "."), line: line}
}

// A syntaxError says why a file's text has no tree.
type syntaxError struct {
	line    int
	problem string
}

// parseHuJSON is jsonedit.Parse, with this package's kind of error.
func parseHuJSON(source string) (hujson.Value, *syntaxError) {
	value, err := jsonedit.Parse(source)
	if fault, ok := errors.AsType[*jsonedit.SyntaxError](err); ok {
		return value, &syntaxError{fault.Line, fault.Problem}
	}
	return value, nil
}

func parseJSON(source string) (*node, *syntaxError) {
	value, err := parseHuJSON(source)
	if err != nil {
		return nil, err
	}
	line, counted := 1, 0
	lineOf := func(v hujson.Value) int {
		start := min(v.StartOffset, len(source))
		line, counted = line+strings.Count(source[counted:start], "\n"), start
		return line
	}
	var bounds budget
	var fill func(*node, hujson.Value, int) *node
	fill = func(n *node, v hujson.Value, depth int) *node {
		if !bounds.spend(n, depth, 0) {
			return n
		}
		switch v := v.Value.(type) {
		case *hujson.Object:
			members := object{}
			for _, m := range v.Members {
				members = append(members, fill(n.child(m.Name.Value.(hujson.Literal).String(), lineOf(m.Name)), m.Value, depth+1))
			}
			n.value = members
		case *hujson.Array:
			items := list{}
			for _, item := range v.Elements {
				items = append(items, fill(&node{path: n.path, line: lineOf(item)}, item, depth+1))
			}
			n.value = items
		case hujson.Literal:
			switch v.Kind() {
			case '"':
				n.value = v.String()
			case '0':
				n.value, _ = strconv.ParseFloat(string(v), 64) // out of range gives an infinity, which no key takes
			case 't', 'f':
				n.value = v.Bool()
			}
		}
		return n
	}
	root := fill(&node{line: lineOf(value)}, value, 0)
	return root, bounds.excess
}

// parseYAML reads one YAML document. A key with no value is left out, as when all that it held is commented out.
func parseYAML(source string) (*node, *syntaxError) {
	root := &node{line: 1, value: object{}}
	var bounds budget
	for decoder, found := yaml.NewDecoder(strings.NewReader(source)), false; ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return root, nil
		}
		if fault, ok := errors.AsType[*yaml.LoadError](err); ok {
			return nil, &syntaxError{fault.Mark.Line, fault.Message}
		}
		if err != nil {
			return nil, &syntaxError{problem: err.Error()}
		}
		if len(document.Content) == 0 || document.Content[0].ShortTag() == "!!null" {
			continue
		}
		if found {
			return nil, &syntaxError{document.Line, "a second document starts here, after ---"}
		}
		found = true
		bounds.fillYAML(root, document.Content[0], 0)
		if bounds.excess != nil {
			return nil, bounds.excess
		}
	}
}

func (b *budget) fillYAML(n *node, y *yaml.Node, depth int) *node {
	if !b.spend(n, depth, len(y.Value)) {
		return n
	}
	switch y.Kind {
	case yaml.AliasNode:
		return b.fillYAML(n, y.Alias, depth+1)
	case yaml.MappingNode:
		members := object{}
		for i := 0; i+1 < len(y.Content) && b.excess == nil; i += 2 {
			if m := b.fillYAML(n.child(y.Content[i].Value, y.Content[i].Line), y.Content[i+1], depth+1); m.value != nil {
				members = append(members, m)
			}
		}
		n.value = members
	case yaml.SequenceNode:
		items := list{}
		for i := 0; i < len(y.Content) && b.excess == nil; i++ {
			items = append(items, b.fillYAML(&node{path: n.path, line: y.Content[i].Line}, y.Content[i], depth+1))
		}
		n.value = items
	default:
		n.value = yamlScalar(y)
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
