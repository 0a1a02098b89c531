// Package rebuilt holds the names of the folders and files that tools make again, as data.
package rebuilt

import (
	_ "embed"
	"path"
	"slices"
	"sync"

	"go.yaml.in/yaml/v4"
)

//go:embed rebuilt.yaml
var namesFile []byte

// names is the content of rebuilt.yaml, which explains each list.
type names struct {
	Certain, Ambiguous, Files []string
}

var builtin = sync.OnceValue(func() (lists names) {
	if err := yaml.Load(namesFile, &lists, yaml.WithKnownFields()); err != nil {
		panic(err)
	}
	return lists
})

// Folder reports whether a tool rebuilds a folder with this base name, provided that git ignores it.
func Folder(name string) bool { return CertainFolder(name) || matches(builtin().Ambiguous, name) }

// CertainFolder reports whether only tools give a folder this base name, as with node_modules but not build.
func CertainFolder(name string) bool { return matches(builtin().Certain, name) }

// File reports whether a tool rebuilds a file with this base name.
func File(name string) bool { return matches(builtin().Files, name) }

func matches(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, err := path.Match(pattern, name)
		return matched && err == nil
	})
}
