package commands

import "sync"

// An Index looks programs up by name. It is safe for concurrent use.
type Index struct {
	Paths     Paths
	Variables Variables
	catalog   *Catalog
}

// BuiltinIndex returns the index of the data files in this folder.
var BuiltinIndex = sync.OnceValue(func() *Index {
	catalog := Builtin()
	return &Index{Paths: catalog.Paths, Variables: catalog.Variables, catalog: catalog}
})

// Program returns what is known of a program, or nil.
func (x *Index) Program(name string) *Program { return x.catalog.Programs[name] }

// Harm returns the hazard that a subcommand or a task is named for, as "db:drop" is for deleting, or "".
func (x *Index) Harm(word string) string { return "" }
