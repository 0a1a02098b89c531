package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"jevpermit/internal/tree"
)

// maxWarnings keeps a file of nonsense from flooding every surface.
const maxWarnings = 20

// A document is what one version of a file says, checked but not yet laid over the other files.
type document struct {
	file     string
	project  bool   // the file is in a project's .pi folder
	content  string // UTF-8 with plain line ends
	hash     string // empty if the file could not be read
	warnings []Warning
	fault    *Warning // the file counts as one that does not parse

	paths Paths

	// These need no approval.
	deny, ask, protectedPaths []string
	tools                     []ToolRule

	steps    []func(*draft)
	approved map[string]string // of the approvals file: hashes by path
	answers  map[string]projectAnswers
}

// A format fills in a document from its content.
type format func(*document)

func (d *document) warning(line int, problem, fix string) Warning {
	return Warning{File: d.file, Line: line, Problem: problem, Fix: fix}
}

func (d *document) warn(line int, problem, fix string) {
	switch {
	case len(d.warnings) < maxWarnings:
		d.warnings = append(d.warnings, d.warning(line, problem, fix))
	case len(d.warnings) == maxWarnings:
		d.warnings = append(d.warnings, d.warning(line, "more faults follow", "mend those above to see them"))
	}
}

func (d *document) fail(line int, problem, fix string) {
	if d.fault == nil {
		d.fault = new(d.warning(line, problem, fix))
	}
}

// parsed parses the content, which must be an object. It returns nil after a fault.
func (d *document) parsed(parse func(string) (*node, *tree.Fault), example string) *node {
	root, err := parse(d.content)
	if err != nil {
		d.fail(err.Line, "does not parse: "+err.Problem, "mend the file and save it")
		return nil
	}
	if _, ok := root.Value.(object); !ok {
		d.fail(root.Line, "does not hold keys and values", "write them as in "+example)
		return nil
	}
	return root
}

// A field reads the value of one key into the document.
type field func(*document, *node)

// keys maps the keys of an object to their fields. Those of an inner object are spelled "outer.inner".
type keys map[string]field

// set makes a field that stores a valid value when the document is applied.
func set[T any](parse parser[T], store func(*draft, T)) field {
	return func(d *document, n *node) {
		if value, ok := parse(d, n); ok {
			d.steps = append(d.steps, func(s *draft) { store(s, value) })
		}
	}
}

// A walker reads an object by a table of keys.
type walker struct {
	keys keys
	// anyCase takes show_status and showStatus alike.
	anyCase bool
	// retired lists top-level keys that old files still hold.
	retired []string
	// stray, if set, sees each member that the table has no use for, and reports whether it dealt with it.
	stray func(*document, *node) bool
}

func (w walker) walk(d *document, n *node, prefix string) {
	members, ok := n.Value.(object)
	if !ok {
		if w.stray == nil || !w.stray(d, n) {
			d.reject(n, "keys and values", "its keys are "+oneOf(w.names(prefix)))
		}
		return
	}
	names, lines := w.names(prefix), map[string]int{}
	for _, m := range members {
		i := slices.IndexFunc(names, func(name string) bool { return name == m.Key || w.anyCase && fold(name) == fold(m.Key) })
		if i < 0 {
			if dealt := w.stray != nil && w.stray(d, m); !dealt && len(d.warnings) <= maxWarnings {
				d.warn(m.Line, fmt.Sprintf("unknown key %q is ignored", m.Path), w.hint(m.Key, prefix))
			}
			continue
		}
		name := names[i]
		if first, repeated := lines[name]; repeated {
			d.warn(
				m.Line,
				m.Path+" is given twice",
				fmt.Sprintf("join it with the one on line %d; until then lists add up, and otherwise the later value holds", first),
			)
		} else {
			lines[name] = m.Line
		}
		if read, ok := w.keys[prefix+name]; ok {
			read(d, m)
		} else {
			w.walk(d, m, prefix+name+".")
		}
	}
}

// names lists the keys of the object at prefix.
func (w walker) names(prefix string) []string {
	var names []string
	for path := range w.keys {
		if rest, ok := strings.CutPrefix(path, prefix); ok {
			name, _, _ := strings.Cut(rest, ".")
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// hint names the key that was probably meant, which may belong in another object.
func (w walker) hint(key, prefix string) string {
	if prefix == "" && slices.Contains(w.retired, key) {
		return "only early versions of pi-jev-permit read it, so remove it"
	}
	names := w.names(prefix)
	if near := nearest(key, names); near != "" && !strings.Contains(key, ".") {
		return fmt.Sprintf("did you mean %q?", near)
	}
	for _, path := range slices.Sorted(maps.Keys(w.keys)) {
		outer, inner, nested := strings.Cut(path, ".")
		if fold(key) == fold(cmp.Or(inner, outer)) || key == path {
			if nested {
				return fmt.Sprintf("put %q inside %q", inner, outer)
			}
			return "move it to the top level"
		}
	}
	if strings.HasSuffix(fold(key), "key") || strings.HasSuffix(fold(key), "token") {
		return "API keys do not go in this file: run `jevpermit-tui login`"
	}
	return "use " + oneOf(names)
}

type (
	node   = tree.Node
	object = tree.Object
	list   = tree.List
)
