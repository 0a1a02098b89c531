package commands

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestAMistakeInTheKnowledgeBaseIsRefused(t *testing.T) {
	const entry = "programs:\n  - run: tool\n    is: read\n    traits: [repository]\n    operands: word\n    matches: " +
		"[tool a]\n"
	const shape = "shapes:\n  word:\n    is: '^a$'\n"
	loadWith := func(first, second, order string) error {
		_, err := load(fstest.MapFS{
			orderFile: {Data: []byte(order)}, "a.yaml": {Data: []byte(first)}, "b.yaml": {Data: []byte(second)},
		})
		return err
	}
	const both = "[a.yaml, b.yaml]"
	if err := loadWith(shape, entry, both); err != nil {
		t.Fatal(err)
	}
	for want, err := range map[string]error{
		"repositry":     loadWith(shape, strings.Replace(entry, "repository", "repositry", 1), both),
		"raed":          loadWith(shape, strings.Replace(entry, "read", "raed", 1), both),
		"wrod":          loadWith(shape, strings.Replace(entry, "word", "wrod", 1), both),
		"trats":         loadWith(shape, strings.Replace(entry, "traits", "trats", 1), both),
		"defined twice": loadWith(shape, shape+entry, both),
		"must list":     loadWith(shape, entry, "[a.yaml]"),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error that says %q", err, want)
		}
	}
}
