// Package shell reduces bash text to the simple commands that could run, each with its words expanded and the
// folder that it would run in. It knows bash's grammar and builtins; what a program does is the Host's to say.
package shell

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
)

// The limits of what is read.
const (
	MaxLength = 1 << 20
	MaxDepth  = 500
)

// The errors of Read. Text that only fails to parse is no error: it reaches the Host as a Command with a Fault.
var (
	ErrTooLong = errors.New("the command is over the limit of 1 MiB")
	ErrTooDeep = errors.New("the command is nested over the limit of 500 levels")
	ErrTooMuch = errors.New("the command is over the limit of steps that the gate follows: split it into smaller ones")
)

// A Host is shown each command, and lends the reader its disk.
type Host interface {
	// Run returns what the command prints. It is called again for each other folder or value that the command may meet.
	Run(*Command) Word
	// Resolve follows the links of an absolute path.
	Resolve(path string) string
	ReadDir(path string) ([]fs.DirEntry, error)
}

// Kind says how much is known of a word.
type Kind uint8

// The kinds, from the best known to the least.
const (
	Known   Kind = iota
	Number       // each Hole is digits
	Name         // each Hole is some name that is no flag and no secret
	Listed       // files that the Host has found fit to read
	Unknown      // a Hole may be anything
)

// Hole stands in a word's text for what is not known. No real word can hold it.
const Hole = "\x00"

// A Word is an argument or a value, after expansion.
type Word struct {
	Text    string
	Kind    Kind
	Many    bool   // it may turn out to be no word or several; of a value, if it is used unquoted
	AnyName bool   // of Listed files: one of them may be a credential, so they are fit only to be listed or counted
	Glob    string // the pattern that it came from; Text is that pattern if nothing matched
	Source  string // as written
	At      int    // of Source in the text given to Read; negative if it is not there
}

// Anything is the word of which nothing is known.
func Anything() Word { return Word{Text: Hole, Kind: Unknown, Many: true, At: -1} }

// Literal is the word that is exactly text.
func Literal(text string) Word { return Word{Text: text, Source: text, At: -1} }

// Exact reports whether Text is the word, whatever the disk holds.
func (w Word) Exact() bool { return w.Kind == Known && w.Glob == "" }

// MayBeFlag reports whether a part that is not known could make the word a flag.
func (w Word) MayBeFlag() bool {
	if w.Kind == Unknown && (w.Many || strings.HasPrefix(w.Text, `\`)) {
		return true
	}
	return strings.HasPrefix(w.Text, Hole) && (w.Kind == Unknown || strings.HasPrefix(strings.TrimLeft(w.Text, Hole), "-"))
}

// Emptied is text as it reads if what stands in its holes fails, and prints nothing.
func Emptied(text string) string { return strings.ReplaceAll(text, Hole, "") }

// MayCollapse reports whether a name in a path could turn out to be nothing, or dots.
func MayCollapse(file string) bool {
	return strings.Contains(file, Hole) && slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool {
		return strings.Contains(name, Hole) && strings.Trim(name, Hole+".") == ""
	})
}

// A Variable is one that a command sets.
type Variable struct {
	Name     string
	Value    Word
	Exported bool // it reaches a program's environment
}

// A Redirect opens a file.
type Redirect struct {
	File   Word
	Writes bool
	Stdout bool
}

// A Span is a stretch of the text given to Read.
type Span struct{ Start, End int }

// A Command is a simple command, or the part of a compound one that has effects of its own. It may have no Args.
type Command struct {
	Source    string // as written, without heredoc bodies
	Dir       string // empty if it is not known
	Fallback  bool   // it runs in Dir only if a cd fails or is skipped
	Variables []Variable
	Args      []Word
	Redirects []Redirect
	Inherited []string // the variables of the environment that it expands
	Input     *Word    // from a pipe, a heredoc or a here-string
	Heredoc   []Span   // the plain text of its heredoc
	Captured  bool     // a pipe or a substitution takes its output
	Fault     string   // what was not understood; the command may then do anything
	ForkBomb  bool

	reader *reader
	state  state
}

func (c *Command) fault(why string) {
	if c.Fault == "" {
		c.Fault = why
	}
}

// Dialect is the grammar that a script is read in.
type Dialect int

// The dialects.
const (
	Bash Dialect = iota
	POSIX
)

// Script reads text that the command hands to a new shell in dir, with env added to the environment.
func (c *Command) Script(script Word, dialect Dialect, dir string, env []Variable) {
	r := c.reader
	fresh := c.state.inChild(dir)
	for _, v := range env {
		fresh = fresh.with(variable{name: v.Name, value: v.Value, exported: true})
	}
	r.inSubshell(func() { r.nested(script, dialect, fresh) })
}

// Read shows host every command that source could run.
func Read(source string, start Start, host Host) error {
	if len(source) > MaxLength {
		return ErrTooLong
	}
	r := &reader{host: host, home: start.Home, shells: start.shells(), fuel: baseFuel + fuelPerByte*len(source)}
	r.script(source, 0, Bash, r.start(start.Dir))
	if r.shells.sh && strings.ContainsAny(source, "[($&{<") {
		r.script(source, 0, POSIX, r.start(start.Dir))
	}
	return r.err
}
