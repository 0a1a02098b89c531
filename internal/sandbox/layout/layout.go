// Package layout says what a contained command may do with each file. A caller lists rules in any order and under any
// spelling; Settle turns them into what a sandbox applies.
package layout

import (
	"path/filepath"
	"slices"
	"strings"
)

// Access is what a rule does to a path and to everything under it, until a deeper rule says otherwise.
// Of two rules for one path, the later constant wins. A path under no rule can be read and not written.
type Access int

// The kinds of access.
const (
	Show   Access = iota // can be read, though it lies in an Empty folder
	Layer                // can be written, but the writes are the sandbox's own; the folder need not exist
	Write                // can be written
	Read                 // cannot be written, though it lies in a folder that can
	Frozen               // is Read, and names that appear in the folder later stay unseen
	Empty                // holds nothing but what deeper rules put there
	Seal                 // a file that keeps its size and time and cannot be opened, so git sees no change in it
	Hide                 // an empty file or folder stands in for it, whatever deeper rules say
)

// Writable reports whether a command can write under this access.
func (a Access) Writable() bool { return a == Write || a == Layer }

// Secret reports whether this access keeps a file's content from a command.
func (a Access) Secret() bool { return a == Seal || a == Hide }

// A Rule gives one path its access.
type Rule struct {
	Path   string // absolute
	Access Access
	// Content is what the stand-in of a hidden file holds. Reading one that has content does not count as refused.
	Content string
	// Movable lets a command rename the folders above the path. The caller then has to find the file again.
	Movable bool
	// Inode, unless 0, is the file that the caller means. The command does not start if another is in its place.
	Inode uint64

	IsDir bool // set by Settle
}

// A Link is a symbolic link.
type Link struct{ Path, Target string }

// A Layout is a set of rules whose paths hold no links. Each rule changes something.
type Layout struct {
	Rules []Rule // a folder comes before what is in it
	// Pins are folders and links that must be neither renamed nor removed, since a rule's path leads through them.
	Pins []string
	// Links lead to a rule's path from within an Empty folder.
	Links []Link
	// Absent are the paths of Read and Hide rules that name nothing yet, in places that can be written.
	Absent []string
}

// Within reports whether path is folder or lies under it.
func Within(path, folder string) bool {
	rest, found := strings.CutPrefix(path, folder)
	return found && folder != "" && (rest == "" || rest[0] == '/' || folder == "/")
}

// RuleFor returns the rule that decides a path without links. For a path under no rule, that is Read on the root.
func (l *Layout) RuleFor(path string) Rule {
	for _, rule := range slices.Backward(l.Rules) {
		if Within(path, rule.Path) {
			return rule
		}
	}
	return Rule{Path: "/", Access: Read, IsDir: true}
}

// Around returns the rule that decides the folder in which path lies.
func (l *Layout) Around(path string) Rule { return l.RuleFor(filepath.Dir(path)) }
