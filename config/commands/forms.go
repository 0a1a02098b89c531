package commands

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An Entry is one way to call a program, as the data files write it.
type Entry struct {
	Run      string // "git stash list|show"
	Is       Class
	Hazard   string
	Flags    string
	Needs    string // one of these flags must be given
	Instead  string // these flags stand in for the first operand
	Operands string
	Prints   string
	Traits   []Trait
	// Examples, run as tests: calls that the entry passes or marks, and near ones that go to the model.
	Matches, Judges []string
}

// Class says what a call that fits an entry is. Besides these, it may be a pack's name, or empty for the model.
type Class string

// The classes.
const (
	ReadOnly   Class = "read"
	Options    Class = "options"    // the flags that come before a subcommand
	Credential Class = "credential" // it prints one
	Self       Class = "self"       // it changes or drives the gate
)

// A Trait is a fact about a program that its flags do not show.
type Trait string

// The traits.
const (
	Batch       Trait = "batch"       // it may be given the files that find lists
	Repository  Trait = "repository"  // it runs what a repository's config names
	Remotes     Trait = "remotes"     // it prints or calls a repository's remotes
	Shim        Trait = "shim"        // the folder that it runs in can name the program that answers
	Attributes  Trait = "attributes"  // it changes a file's mode, owner or times, and not its content
	Wipes       Trait = "wipes"       // it deletes all that is under a folder
	Tree        Trait = "tree"        // it acts on all that is under a folder
	Interpreter Trait = "interpreter" // it runs whatever it is given; implies First
	First       Trait = "first"       // its flags end at its first operand
	Whole       Trait = "whole"       // it does not run flags together, as in -ab
	Node        Trait = "node"        // a JavaScript tool, or a runner of those alone
	Python      Trait = "python"      // the same for Python
	Scripts     Trait = "scripts"     // it reads a shell script from its input
	Posix       Trait = "posix"       // its scripts may be read as POSIX sh
	Assigns     Trait = "assigns"     // it takes NAME=value words before its command
	Hooks       Trait = "hooks"       // it runs the repository's hooks
	Counts      Trait = "counts"      // it prints only figures about the files that it reads
)

var traits = []Trait{
	Batch, Repository, Remotes, Shim, Attributes, Wipes, Tree, Interpreter, First, Whole, Node, Python, Scripts, Posix,
	Assigns, Hooks, Counts,
}

// A Role says what a program does with a word. Besides these, it may be a Shape's name, or choices such as {a,b}.
type Role string

// The roles.
const (
	Text      Role = "text"      // nothing
	Mention   Role = "mention"   // not known; it may be a path
	Other     Role = "other"     // something that keeps the call from being local
	List      Role = "list"      // a path whose name or size is shown
	Read      Role = "read"      // a path whose content is read
	Filter    Role = "filter"    // a glob that picks the files to read
	Revision  Role = "revision"  // a git revision or pathspec
	Key       Role = "key"       // a credential that is used and not shown
	Here      Role = "here"      // a path or name that must not lead out of the project
	Formatted Role = "formatted" // the same, and it may be rewritten in place
	Write     Role = "write"
	Folder    Role = "folder" // made if it is missing
	Delete    Role = "delete"
	Copy      Role = "copy"   // a source, of the Target that follows
	Move      Role = "move"   // the same, and it goes away
	Target    Role = "target" // a file, or the folder that sources go into
	Disk      Role = "disk"   // a device that is erased
	Dir       Role = "dir"    // the folder to run in
	Variable  Role = "variable"
	Sed       Role = "sed"
	Awk       Role = "awk"
	Jq        Role = "jq"
	Shell     Role = "shell"   // a script
	Code      Role = "code"    // in another language
	File      Role = "file"    // a file of code that is run
	Command   Role = "command" // with the words after it, a command that is run
	Tool      Role = "tool"    // the same, but it must be one of the checks pack
	Process   Role = "process" // a process that is signalled
	Address   Role = "address" // a URL, host or user@host:path that it connects to
	Task      Role = "task"    // the name of one of the project's own tasks
)

var roles = []Role{
	Text, Mention, Other, List, Read, Filter, Revision, Key, Here, Formatted, Write, Folder, Delete, Copy, Move, Target,
	Disk, Dir,
	Variable, Sed, Awk, Jq, Shell, Code, File, Command, Tool, Process, Address, Task,
}

// Choices returns the words of a role such as {a,b}, or nil.
func (r Role) Choices() []string {
	if inside, ok := strings.CutPrefix(string(r), "{"); ok {
		return strings.Split(strings.TrimSuffix(inside, "}"), ",")
	}
	return nil
}

// A Program is a command or a subcommand.
type Program struct {
	Options *Form
	Forms   []*Form // in the order tried
	Subs    map[string]*Program
	Reaches []*Reach
}

// A Form is an Entry, ready for matching.
type Form struct {
	Entry          int // its place in Catalog.Entries
	Is             Class
	Hazard, Prints string
	Traits         []Trait
	Flags          map[string]Flag
	AnyFlag        bool // a flag that is not listed is a switch
	Numbers        bool // -5 is a flag
	Whole          bool // -ab is one flag, not two
	Needs, Instead []string
	Operands       []Operand
	Shapes         map[string]Shape // those that its roles name
}

// IsLocal reports whether a call that fits the form can pass without the model.
func (f *Form) IsLocal() bool { return f.Is != "" && f.Is != Credential && f.Is != Self }

// Has reports whether the form has the trait.
func (f *Form) Has(trait Trait) bool { return slices.Contains(f.Traits, trait) }

// A Flag takes one word for each of its Values.
type Flag struct {
	Values   []Role
	Optional bool // its value, if it has one, is attached
}

// An Operand is one place among a form's operands.
type Operand struct {
	Role             Role
	Optional, Repeat bool
}

func (c *Catalog) compile(entry Entry, sets map[string]string) (*Form, error) {
	if err := entry.check(); err != nil {
		return nil, err
	}
	form := &Form{
		Is: entry.Is, Hazard: entry.Hazard, Prints: entry.Prints, Traits: entry.Traits, Flags: map[string]Flag{},
		Shapes: c.Shapes,
		Whole:  slices.Contains(entry.Traits, Whole),
		Needs:  strings.Fields(entry.Needs), Instead: strings.Fields(entry.Instead),
	}
	var used []Role
	for pending := strings.Fields(entry.Flags); len(pending) > 0; {
		word := pending[0]
		pending = pending[1:]
		switch {
		case word == "any":
			form.AnyFlag = true
		case word == "-#":
			form.Numbers = true
		case sets[word] != "":
			pending = append(strings.Fields(sets[word]), pending...)
		case !strings.HasPrefix(word, "-"):
			return nil, fmt.Errorf("%q is neither a flag nor a set", word)
		default:
			used = append(used, form.addFlag(word)...)
		}
	}
	for _, name := range form.Needs {
		if _, listed := form.Flags[name]; !listed {
			form.addFlag(name)
		}
	}
	for word := range strings.FieldsSeq(entry.Operands) {
		word, repeat := strings.CutSuffix(word, "...")
		word, optional := strings.CutSuffix(word, "?")
		form.Operands = append(form.Operands, Operand{Role(word), optional, repeat})
		used = append(used, Role(word))
	}
	for _, role := range used {
		if _, shape := c.Shapes[string(role)]; !shape && !slices.Contains(roles, role) && role.Choices() == nil {
			return nil, fmt.Errorf("%q is not a role", role)
		}
	}
	return form, nil
}

// addFlag takes the likes of -v, -n=, -o|--output=write, --color=? and --arg=text+text.
func (f *Form) addFlag(word string) []Role {
	names, values, valued := strings.Cut(word, "=")
	var flag Flag
	values, flag.Optional = strings.CutPrefix(values, "?")
	if valued {
		for value := range strings.SplitSeq(values, "+") {
			flag.Values = append(flag.Values, cmp.Or(Role(value), Text))
		}
	}
	for name := range strings.SplitSeq(names, "|") {
		f.Flags[name] = flag
		f.Whole = f.Whole || len(name) > 2 && name[1] != '-'
	}
	return flag.Values
}

// check rejects a word that is not known, which would otherwise count for nothing or for a pack.
func (e Entry) check() error {
	isPack := slices.ContainsFunc(Packs(), func(pack Pack) bool { return pack.Name == string(e.Is) })
	isFolder := strings.HasPrefix(e.Prints, "/") || strings.HasPrefix(e.Prints, "~/")
	switch {
	case strings.TrimSpace(e.Run) == "":
		return errors.New("an entry needs run")
	case !isPack && !slices.Contains([]Class{"", ReadOnly, Options, Credential, Self}, e.Is):
		return fmt.Errorf("%q is not a class or a pack", e.Is)
	case e.Hazard != "" && (e.Is != "" || !slices.Contains(hazards, e.Hazard)):
		return fmt.Errorf("%q is not a hazard, or stands beside is", e.Hazard)
	case !isFolder && !slices.Contains([]string{"", PrintsName, PrintsNumber, PrintsProject, PrintsFiles}, e.Prints):
		return fmt.Errorf("%q is nothing that a program prints", e.Prints)
	}
	for _, trait := range e.Traits {
		if !slices.Contains(traits, trait) {
			return fmt.Errorf("%q is not a trait", trait)
		}
	}
	return nil
}

// each calls visit for every program or subcommand that run names, and adds those that are new.
func each(programs map[string]*Program, run string, visit func(*Program)) {
	names, rest, _ := strings.Cut(strings.ReplaceAll(run, "| ", "|"), " ") // a long list may be folded after a bar
	for name := range strings.SplitSeq(names, "|") {
		if programs[name] == nil {
			programs[name] = &Program{Subs: map[string]*Program{}}
		}
		if rest == "" {
			visit(programs[name])
		} else {
			each(programs[name].Subs, rest, visit)
		}
	}
}
