package shell

import (
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"mvdan.cc/sh/v3/pattern"
)

// Past these, what a glob matches is not known.
const (
	maxMatches  = 16 << 10
	maxPathSize = 4096
	maxNameGlob = 512
)

// HasGlob reports whether text holds a wildcard.
func HasGlob(text string) bool { return strings.ContainsAny(text, "*?[") }

// appendMatches appends the files that word.Glob matches, or the word itself if there are none.
func (r *reader) appendMatches(out []Word, word Word) []Word {
	if word.Kind != Known {
		word.Many = true
		if word.Kind != Number || !strings.Contains(word.Text, "/") {
			word.Kind = Unknown
		}
		return append(out, word)
	}
	matches, complete := r.matches(word.Glob)
	if !complete {
		word.Kind, word.Many = Unknown, true
	}
	if !complete || len(matches) == 0 {
		return append(out, word)
	}
	slices.Sort(matches)
	for _, match := range matches {
		word.Text = match
		out = append(out, word)
	}
	return out
}

// matches returns the paths that a glob stands for, and whether all of them could be found.
func (r *reader) matches(glob string) (found []string, complete bool) {
	search := fileSearch{reader: r, fuelAtStart: r.fuel}
	if !path.IsAbs(glob) {
		search.base = r.command.Dir + "/"
	}
	if len(glob) > maxPathSize || r.command.Dir == "" && !path.IsAbs(glob) {
		return nil, false
	}
	found, afterWildcard := []string{""}, false
	for rest, more := glob, true; more; {
		var name string
		name, rest, more = strings.Cut(rest, "/")
		slash := ""
		if more {
			slash = "/"
		}
		// A plain name is looked for only at the end, where no later step would miss it.
		isPlain := !pattern.HasMeta(name, 0)
		if isPlain && (more || !afterWildcard) || name == "." || name == ".." {
			for i := range found {
				found[i] += unescape(name) + slash
			}
			r.spend(len(found))
			continue
		}
		afterWildcard = true
		found, complete = search.children(found, name, slash)
		if !complete {
			return nil, false
		}
	}
	return found, true
}

// A fileSearch is the expansion of one glob.
type fileSearch struct {
	reader      *reader
	base        string // what relative paths start from
	fuelAtStart int
}

// children returns the entries of the parents that match one name of the glob, each followed by slash.
func (s fileSearch) children(parents []string, name, slash string) (found []string, complete bool) {
	r, matches := s.reader, Matcher(name)
	if matches("..") { // which bash before 5.2 includes
		return nil, false
	}
	for _, parent := range parents {
		listed := r.listFolder(s.base + parent)
		if listed.unknown || s.fuelAtStart-r.fuel > globAllowance || !r.spend(roundFuel+len(listed.entries)) {
			return nil, false
		}
		if name == "" && listed.exists {
			found = append(found, parent)
		}
		for _, entry := range listed.entries {
			if (slash == "" || !entry.Type().IsRegular()) && matches(entry.Name()) {
				found = append(found, parent+entry.Name()+slash)
			}
		}
		if len(found) > maxMatches {
			return nil, false
		}
	}
	return found, true
}

// A listing is what a folder holds.
type listing struct {
	entries []fs.DirEntry
	exists  bool
	unknown bool // it is too large or could not be read, which is not the same as empty
}

// listFolder asks the Host about each folder once.
func (r *reader) listFolder(dir string) listing {
	if listed, seen := r.listings[dir]; seen {
		return listed
	}
	entries, err := r.host.ReadDir(dir)
	cost := entryFuel * len(entries)
	r.spend(min(cost, globAllowance))
	var listed listing
	switch {
	case err == nil && cost < globAllowance:
		listed = listing{entries: entries, exists: true}
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
	default:
		listed.unknown = true
	}
	if r.listings == nil {
		r.listings = map[string]listing{}
	}
	r.listings[dir] = listed
	return listed
}

var escaped = regexp.MustCompile(`(?s)\\(.)`)

func unescape(name string) string {
	if !strings.Contains(name, `\`) {
		return name
	}
	return escaped.ReplaceAllString(name, "$1")
}

// Matcher returns a test of one file name against a glob, where only a dot matches a leading dot.
// A glob that cannot be read, or is too long to, matches everything.
func Matcher(glob string) func(name string) bool {
	everything := func(string) bool { return true }
	if len(glob) > maxNameGlob {
		return everything
	}
	matches := func(name string) bool { return Wildcard(glob, name) }
	if strings.ContainsAny(glob, `?[\`) {
		expression, err := pattern.Regexp(glob, pattern.EntireString)
		if err != nil {
			return everything
		}
		compiled, err := regexp.Compile(expression)
		if err != nil {
			return everything
		}
		matches = compiled.MatchString
	}
	dotted := strings.HasPrefix(strings.TrimPrefix(glob, `\`), ".")
	return func(name string) bool { return (dotted || !strings.HasPrefix(name, ".")) && matches(name) }
}

// Wildcard reports whether the whole of text matches a pattern in which * stands for any text.
func Wildcard(pattern, text string) bool {
	head, pattern, hasStar := strings.Cut(pattern, "*")
	text, found := strings.CutPrefix(text, head)
	if !found || !hasStar {
		return found && text == ""
	}
	for {
		piece, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(text, piece)
		}
		_, text, found = strings.Cut(text, piece)
		if !found {
			return false
		}
		pattern = rest
	}
}
