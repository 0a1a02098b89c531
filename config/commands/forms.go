package commands

import (
	"cmp"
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
	Outside  []Need // what it cannot get inside the sandbox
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
	Discards    Trait = "discards"    // given no Discard operand, it drops uncommitted changes in the whole work tree
	Hooks       Trait = "hooks"       // it runs the repository's hooks
	Client      Trait = "client"      // it talks to a service, and runs no code or hook from its folder
)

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
	Discard   Role = "discard" // a pathspec whose uncommitted changes are dropped, or a revision
	Task      Role = "task"    // the name of one of the project's own tasks
)

var roles = []Role{
	Text, Mention, Other, List, Read, Filter, Revision, Key, Here, Formatted, Write, Folder, Delete, Copy, Move, Target, Disk, Dir,
	Variable, Sed, Awk, Jq, Shell, Code, File, Command, Tool, Process, Address, Discard, Task,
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
}

// A Form is an Entry, ready for matching.
type Form struct {
	Is             Class
	Hazard, Prints string
	Traits         []Trait
	Flags          map[string]Flag
	AnyFlag        bool // a flag that is not listed is a switch
	Numbers        bool // -5 is a flag
	Whole          bool // -ab is one flag, not two
	Needs, Instead []string
	Operands       []Operand
	Outside        []Need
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
	form := &Form{
		Is: entry.Is, Hazard: entry.Hazard, Prints: entry.Prints, Traits: entry.Traits, Flags: map[string]Flag{},
		Outside: entry.Outside, Shapes: c.Shapes,
		Whole: slices.Contains(entry.Traits, Whole),
		Needs: strings.Fields(entry.Needs), Instead: strings.Fields(entry.Instead),
	}
	var used []Role
	for pending := strings.Fields(entry.Flags); len(pending) > 0; {
		word := pending[0]
		switch pending = pending[1:]; {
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
		form.Operands, used = append(form.Operands, Operand{Role(word), optional, repeat}), append(used, Role(word))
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
	if values, flag.Optional = strings.CutPrefix(values, "?"); valued {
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

func register(programs map[string]*Program, run string, form *Form) {
	names, rest, _ := strings.Cut(run, " ")
	for name := range strings.SplitSeq(names, "|") {
		if programs[name] == nil {
			programs[name] = &Program{Subs: map[string]*Program{}}
		}
		switch program := programs[name]; {
		case rest != "":
			register(program.Subs, rest, form)
		case form.Is == Options:
			program.Options = form
		default:
			program.Forms = append(program.Forms, form)
		}
	}
}
