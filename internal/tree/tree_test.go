package tree_test

import (
	"slices"
	"strings"
	"testing"

	"jevpermit/internal/tree"
)

// FuzzParse wants a tree or a fault from any text, and no line that the text lacks.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"{\"gate\": {\"deny\": [\"a\",]}, // note\r\n\"n\": 1e999}", "a: &x [1, *x]\n", "a:\n  - b: |\n      c\n---\nd", "",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		root, fault := tree.ParseJSON(source)
		if fault == nil && (root == nil || lastLine(root) > strings.Count(source, "\n")+1) {
			t.Errorf("as JSON, %q gives %+v", source, root)
		}
		if _, fault := tree.ParseYAML(source); fault != nil && fault.Problem == "" {
			t.Errorf("as YAML, %q has a fault with no words", source)
		}
	})
}

func lastLine(n *tree.Node) int {
	members, _ := n.Value.(tree.Object)
	items, _ := n.Value.(tree.List)
	last := n.Line
	for _, child := range slices.Concat([]*tree.Node(members), []*tree.Node(items)) {
		last = max(last, lastLine(child))
	}
	return last
}
