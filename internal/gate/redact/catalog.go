package redact

import (
	"regexp"
	"strings"
	"sync"

	"jevpermit/config/secrets"
)

const maxShapes = 64

// arguments is what ARGS stands for in a shape.
const arguments = `(?:[ \t]+(?:\\\r?\n|[^\s;|&]+))*?[ \t]+`

// A catalog is config/secrets, indexed so that text without a secret meets no regular expression.
type catalog struct {
	strong       []string
	roles        map[string]role
	placeholders map[string]bool

	pairs  [1 << 10]bool // the first two bytes of every start, hashed
	starts map[int][]start

	runner, commandPosition func() *regexp.Regexp
}

type start struct {
	text  string
	shape *shape
}

type shape struct {
	secrets.Shape
	index   int
	pattern func() *regexp.Regexp
}

var loadCatalog = sync.OnceValue(func() *catalog {
	data := secrets.Builtin()
	c := &catalog{
		strong: data.Names.Strong, roles: map[string]role{}, placeholders: map[string]bool{}, starts: map[int][]start{},
		runner: lazily(data.Runners.Anywhere), commandPosition: lazily(data.Runners.Before),
	}
	for role, words := range map[role][]string{
		weakWord: data.Names.Weak, prefixWord: data.Names.Prefixes, switchWord: data.Names.Switches,
		aboutWord: data.Names.About,
	} {
		for _, word := range words {
			c.roles[word] |= role
		}
	}
	for _, word := range data.Names.Placeholders {
		c.placeholders[word] = true
	}
	for i, entry := range data.Shapes {
		s := &shape{entry, i, lazily(strings.ReplaceAll(entry.Token+entry.Value+entry.Before, "ARGS", arguments))}
		for _, text := range entry.Starts {
			key := pair(text, 0)
			c.pairs[key] = true
			c.starts[key] = append(c.starts[key], start{text, s})
		}
	}
	return c
})

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// pair hashes two bytes, whatever their case.
func pair(text string, at int) int { return int(text[at]&31)<<5 | int(text[at+1]&31) }

func (c *catalog) mayStart(text string, at int) bool {
	return at+1 < len(text) && c.pairs[pair(text, at)]
}

// shapesAt matches each shape that starts here against the rest of the line, once.
func (f *finder) shapesAt(at int) {
	rest := f.text[at:]
	for _, s := range f.starts[pair(rest, 0)] {
		if len(rest) < len(s.text) || !strings.EqualFold(rest[:len(s.text)], s.text) || at < int(f.tried[s.shape.index]) {
			continue
		}
		line := continuedLine(rest)
		f.tried[s.shape.index] = int32(at + len(line))
		read := 0
		for _, match := range s.shape.pattern().FindAllStringSubmatchIndex(line, -1) {
			found := span{start: at + match[0], end: at + match[1], token: s.shape.Token != ""}
			for group := 2; group < len(match); group += 2 {
				if match[group] >= 0 {
					found.start, found.end = at+match[group], at+match[group+1]
				}
			}
			if s.shape.Before != "" {
				if found.end < read {
					continue
				}
				found, _ = f.value(found.end)
				read = found.end
			}
			if value := f.text[found.start:found.end]; !s.shape.Mixed || mixed(value) && (found.token || !fileLike(value)) {
				f.add(found)
			}
		}
	}
}

// continuedLine returns the first line, with those that a backslash joins to it.
func continuedLine(text string) string {
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		if !strings.HasSuffix(strings.TrimRight(line, "\r\n"), `\`) {
			break
		}
	}
	return text[:end]
}
