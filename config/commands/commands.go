// Package commands holds what the gate knows of programs, variables and paths, as data.
// docs/programs.md explains the format.
package commands

import (
	"embed"
	"regexp"
	"sync"
)

//go:embed *.yaml
var files embed.FS

// A Catalog is every data file of this folder, ready for look-ups.
type Catalog struct {
	Programs map[string]*Program
	Entries  []Entry
	// Shapes are the roles that are defined by a pattern, which a word must match and must not.
	Shapes    map[string]Shape
	Paths     Paths
	Variables Variables
	Reaches   []ReachEntry
	// Harms gives the hazard that a word in a name stands for. Unroutine words name no hazard, and no routine work either.
	Harms     map[string]string
	Unroutine []string
}

// A Shape is a role for words that are safe when they match Is and not Unless.
type Shape struct {
	Is, Unless *regexp.Regexp
}

// Fits reports whether a word has the shape.
func (s Shape) Fits(word string) bool {
	return s.Is.MatchString(word) && (s.Unless == nil || !s.Unless.MatchString(word))
}

// Paths lists the places that matter; paths.yaml explains each.
type Paths struct {
	Credentials, Templates, Samples, Protected, Gate, System, Disks []string
	Tools, SecretFolders, Code                                      []string
}

// Variables lists names of variables, with * for any text; variables.yaml explains each.
type Variables struct {
	Inert, Checks, Scratch, Printable, Secret, Reserved []string
}

// Builtin returns the catalog, which it reads on first use.
var Builtin = sync.OnceValue(func() *Catalog {
	catalog, err := load(files)
	if err != nil {
		panic(err)
	}
	return catalog
})
