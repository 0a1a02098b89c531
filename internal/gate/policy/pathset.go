package policy

import (
	"slices"
	"strings"

	"jevpermit/internal/gate/shell"
)

// A pathSet holds patterns as config/commands/paths.yaml explains them, each split into names.
// One that names a single place starts with the empty name, as an absolute path does.
type pathSet struct {
	byFirst map[string][][]string
	wild    []string // for a file's own name
}

func (s *pathSet) add(pattern string) {
	names := strings.Split(strings.TrimSuffix(fold(pattern), "/"), "/")
	if strings.Contains(names[0], "*") {
		s.wild = append(s.wild, names[0])
		return
	}
	if s.byFirst == nil {
		s.byFirst = map[string][][]string{}
	}
	known := s.byFirst[names[0]]
	if !slices.ContainsFunc(known, func(old []string) bool { return slices.Equal(old, names) }) {
		s.byFirst[names[0]] = append(known, names)
	}
}

// compare calls accept for each pattern that agrees with the path, from some name on, for as far as both go.
// beyond is how many names the path has past the pattern's end; it is negative if the pattern is the longer.
func (s *pathSet) compare(file string, accept func(beyond int) bool) bool {
	var buffer [16]string
	names := slices.AppendSeq(buffer[:0], strings.SplitSeq(strings.TrimSuffix(fold(file), "/"), "/"))
	for i, name := range names {
		for _, pattern := range s.byFirst[name] {
			if agree(pattern, names[i:]) && accept(len(names)-i-len(pattern)) {
				return true
			}
		}
	}
	return anyMatches(s.wild, names[len(names)-1]) && accept(0)
}

func agree(pattern, names []string) bool {
	for i := 1; i < min(len(pattern), len(names)); i++ {
		if !nameMatches(pattern[i], names[i]) {
			return false
		}
	}
	return true
}

func nameMatches(pattern, name string) bool {
	if pattern == "" || name == "" {
		return pattern == name || pattern == "*"
	}
	first, last := pattern[0], pattern[len(pattern)-1]
	return (first == name[0] || first == '*') && (last == name[len(name)-1] || last == '*') && shell.Wildcard(pattern, name)
}

func anyMatches(patterns []string, name string) bool {
	for _, pattern := range patterns {
		if nameMatches(pattern, name) {
			return true
		}
	}
	return false
}

// covers reports whether the file is one of the set, or under one.
func (s *pathSet) covers(file string) bool {
	return file != "" && s.compare(file, func(beyond int) bool { return beyond >= 0 })
}

// names reports whether the file is itself one of the set.
func (s *pathSet) names(file string) bool {
	return file != "" && s.compare(file, func(beyond int) bool { return beyond == 0 })
}

// heldBy reports whether a pattern of the set leads through the folder.
func (s *pathSet) heldBy(dir string) bool {
	return dir != "" && s.compare(dir, func(beyond int) bool { return beyond < 0 })
}

// either reports whether test holds for a place, as named or as resolved.
func (at place) either(test func(string) bool) bool {
	return test(at.named) || at.real != at.named && test(at.real)
}
