package policy

import (
	"path"
	"slices"
	"strings"

	"jevpermit/config/commands"
	"jevpermit/config/rebuilt"
	"jevpermit/internal/gate/policy/match"
	"jevpermit/internal/gate/shell"
)

// The primaries of GNU's and BSD's find that neither write nor run, by whether they take a value.
var (
	findSwitches = strings.Fields(
		"-a -and -depth -d -xdev -mount -follow -noleaf -daystart -nowarn -true -false -empty -readable " +
			"-writable -executable -nouser -nogroup -prune -quit -print -print0 -ls",
	)
	findValued = strings.Fields(
		"-name -iname -path -ipath -wholename -iwholename -regex -iregex -regextype -lname -type -xtype -size " +
			"-maxdepth -mindepth -mtime -mmin -atime -amin -ctime -cmin -Btime -Bmin -newer -anewer -cnewer -newermt -newerct " +
			"-perm -user -group -uid -gid -links -inum -samefile -fstype -printf",
	)
	// findWide are those that leave nearly every file selected.
	findWide = strings.Fields("-depth -d -xdev -mount -mindepth -type -print -true -delete -exec -execdir")
)

// A findGroup is the expression inside one pair of parentheses.
type findGroup struct {
	negated bool
	named   bool // the present alternative selects by a name that is no credential's
	loose   bool // an earlier one does not
}

type findReader struct {
	segment    *segment
	roots      []shell.Word
	searchable bool // every root may be read whole
	groups     []findGroup
	names      []shell.Word
	filtered   bool
	spares     bool // a test that every file must pass leaves out the gate's files
	prints     bool // it has an action
	printsAll  bool // some action prints more than the names of chosen files
}

// findCommand returns the files that find lists, if they are fit to read.
func (s *segment) findCommand(_ string, args []shell.Word) shell.Word {
	if len(args) == 1 && (args[0].Text == "--version" || args[0].Text == "--help") {
		return shell.Anything()
	}
	f := findReader{segment: s, groups: make([]findGroup, 1, 4), searchable: true}
	for len(args) > 0 && slices.Contains([]string{"-H", "-L", "-P", "-E", "-x", "-s"}, args[0].Text) {
		f.searchable, args = f.searchable && args[0].Text != "-L", args[1:]
	}
	for ; len(args) > 0 && !match.IsFlag(args[0]) && args[0].Text != "(" && args[0].Text != "!"; args = args[1:] {
		f.roots = append(f.roots, args[0])
		if args[0].MayBeFlag() {
			s.doubt(match.UnknownWord(args[0]))
		}
	}
	if len(f.roots) == 0 {
		f.roots = []shell.Word{shell.Literal(".")}
	}
	for _, root := range f.roots {
		s.list(root)
		at := s.locate(root)
		f.searchable = f.searchable && at.real != "" && root.Glob == "" && !strings.ContainsAny(root.Text, " \t\n'\"\\") &&
			len(s.reading.policy.places.users) == 0 &&
			!at.either(s.reading.policy.holdsCredentials) && !at.either(s.reading.policy.isCredential)
	}
	alternatives := slices.ContainsFunc(args,
		func(w shell.Word) bool { return w.Text == "-o" || w.Text == "-or" || w.Text == "," })
	for negated := false; len(args) > 0; {
		word := args[0]
		f.spares = f.spares || !alternatives && !negated && len(f.groups) == 1 && f.sparesGate(args)
		if word.Text == "!" || word.Text == "-not" {
			negated, args = !negated, args[1:]
			continue
		}
		args, negated = f.primary(word, negated, args[1:]), false
	}
	if f.printsAll {
		f.searchable = false
	}
	top := f.groups[0]
	return f.files(!f.printsAll && (f.prints || !top.loose && top.named))
}

// files is the word for the files that are selected. One that may be a credential keeps its name.
func (f *findReader) files(named bool) shell.Word {
	word := shell.Anything()
	word.Source = "{}"
	switch {
	case (!named || !f.searchable) &&
		slices.ContainsFunc(f.names,
			func(name shell.Word) bool { return f.segment.reading.policy.picksCredential(name.Text, true) }):
		word.Text += "/.env"
	case f.searchable:
		word.Kind, word.AnyName = shell.Listed, !named
	}
	return word
}

func (f *findReader) named() bool {
	return slices.ContainsFunc(f.groups, func(g findGroup) bool { return g.named })
}

// primary reads one word of the expression, and returns the words after it and its values.
func (f *findReader) primary(word shell.Word, negated bool, rest []shell.Word) []shell.Word {
	name, group := word.Text, &f.groups[len(f.groups)-1]
	f.filtered = f.filtered || !slices.Contains(findWide, name) || name == "-type" && len(rest) > 0 && rest[0].Text == "l"
	switch {
	case name == "(" && len(f.groups) < maxFew:
		f.groups = append(f.groups, findGroup{negated: negated})
	case name == ")" && len(f.groups) > 1:
		f.groups = f.groups[:len(f.groups)-1]
		parent := &f.groups[len(f.groups)-1]
		parent.named = parent.named || group.named && !group.loose && !group.negated
	case name == "-o" || name == "-or":
		group.loose, group.named = group.loose || !group.named, false
	case name == "-delete":
		f.delete()
	case slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, name):
		return f.exec(name, rest)
	case strings.HasPrefix(name, "-fprint") || name == "-fls":
		f.segment.doubt("find " + name + " writes a file")
		if len(rest) > 0 {
			f.segment.write(rest[0])
			return rest[1:]
		}
	case slices.Contains(findSwitches, name):
		if action := strings.HasPrefix(name, "-print") || name == "-ls"; action {
			f.prints, f.printsAll = true, f.printsAll || name == "-ls" || !f.named()
		}
	case slices.Contains(findValued, name) && len(rest) > 0:
		value := rest[0]
		f.printsAll = f.printsAll || name == "-printf"
		if value.Many {
			f.segment.doubt(match.UnknownWord(value))
		}
		if (name == "-name" || name == "-iname") && !negated {
			f.names = append(f.names, value)
			group.named = group.named || value.Kind == shell.Known && f.segment.reading.policy.harmlessName(value.Text)
		}
		return rest[1:]
	default:
		f.segment.doubt("find's " + quoted(name) + " is not known to be safe")
	}
	return rest
}

// harmlessName accepts a whole name or an extension that no credential has.
func (p *Policy) harmlessName(glob string) bool {
	extension := path.Ext(glob)
	return len(extension) > 1 && !shell.HasGlob(extension) && !strings.Contains(glob, `\`) &&
		!p.picksCredential(glob, true) || !shell.HasGlob(glob) && !p.picksCredential(glob, true)
}

// sparesGate reports whether the test that args start with asks for an empty file, or for a folder that is none of the
// gate's.
func (f *findReader) sparesGate(args []shell.Word) bool {
	if args[0].Text != "-path" || len(args) < 2 || args[1].Kind != shell.Known {
		return args[0].Text == "-empty"
	}
	own := strings.Join(f.segment.reading.policy.catalog.Paths.Gate, " ") + f.segment.reading.policy.paths.Agent +
		"/secrets" + f.segment.reading.policy.paths.Binary + shell.Join(f.roots).Text
	return slices.ContainsFunc(strings.Split(path.Dir(args[1].Text), "/"), func(name string) bool {
		return !strings.ContainsAny(name, `*?[]\`) && !strings.Contains(own, name)
	})
}

func (f *findReader) delete() {
	f.segment.danger(commands.HazardDeletes)
	f.segment.reading.found.Destroys = true
	for _, root := range f.roots {
		if !f.filtered {
			f.segment.remove(root, true)
			continue
		}
		at := f.segment.locate(root)
		f.segment.guard(at, root, "deletes from")
		if !f.selectsRebuilt() {
			f.segment.reading.noteDelete(at)
		}
		f.segment.reading.sandbox.changes = append(f.segment.reading.sandbox.changes, at.real)
		if f.spares {
			continue
		}
		if len(f.names) == 0 || slices.ContainsFunc(f.names, func(name shell.Word) bool {
			return f.segment.reading.policy.picksOwn(f.segment.reading.policy.paths.Agent + "/" + name.Text)
		}) {
			f.segment.holder(at, root)
		}
	}
}

func (f *findReader) exec(action string, rest []shell.Word) []shell.Word {
	end := 0
	for end < len(rest) && rest[end].Text != ";" && (rest[end].Text != "+" || end == 0 || rest[end-1].Text != "{}") {
		// A word that is not known could end the command, and start another action.
		if rest[end].Kind > shell.Name {
			f.segment.doubt(match.UnknownWord(rest[end]))
		}
		end++
	}
	f.prints, f.printsAll = true, true
	if end == 0 || end == len(rest) || action != "-exec" {
		f.segment.doubt("find " + action + " is not known to be safe")
	}
	if end > 0 {
		if program := f.segment.reading.policy.catalog.Programs[path.Base(rest[0].Text)]; program != nil &&
			slices.ContainsFunc(program.Forms, func(form *commands.Form) bool { return form.Has(commands.Wipes) }) {
			f.delete()
		}
		command := substitute(rest[:end], "{}", f.files(f.named()))
		// The command is a segment of its own, which a rule for find does not cover.
		inner := *f.segment.command
		inner.Source = written(command)
		inner.Args = command
		inner.Dir = f.segment.dir
		inner.Input = nil
		inner.Variables = f.segment.env
		inner.Redirects = nil
		inner.Inherited = nil
		inner.Heredoc = nil
		f.segment.reading.nesting++
		if f.segment.reading.nesting < maxWrappers {
			f.segment.reading.deletesRebuilt = f.selectsRebuilt()
			f.segment.reading.Run(&inner)
			f.segment.reading.deletesRebuilt = false
		} else {
			f.segment.noRuleReason = "it runs too many programs through one another"
		}
		f.segment.reading.nesting--
	}
	return rest[min(end+1, len(rest)):]
}

// selectsRebuilt reports whether the expression so far picks only files and folders that tools make again.
func (f *findReader) selectsRebuilt() bool {
	isOther := func(name shell.Word) bool { return !rebuilt.File(name.Text) && !rebuilt.CertainFolder(name.Text) }
	return f.named() && !slices.ContainsFunc(f.names, isOther)
}
