package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Past these, a folder or a value is not known.
const (
	maxDirs      = 8
	maxVariables = 128 // functions included
	maxValue     = 16 << 10
)

// A state is all that may hold at one point of a script. It is never modified.
type state struct {
	dirs  []string   // first the one that is reached if every cd works
	vars  []variable // HOME, and then the others from the oldest to the newest
	ended bool       // no run gets here
}

// A variable is one that the script has set. A function is kept as one, under its name and "()".
type variable struct {
	name      string
	value     Word
	inherited bool // it may still have the environment's value
	exported  bool
	unset     bool
	function  *function
}

func (v variable) isFunction() bool { return strings.HasSuffix(v.name, "()") }

type function struct {
	body *syntax.Stmt
	text source
}

func (r *reader) start(dir string) state {
	return state{dirs: []string{dir}, vars: []variable{{name: "HOME", value: Word{Text: r.home}, exported: true}}}
}

func (s state) lookup(name string) (variable, bool) {
	for _, v := range s.vars {
		if v.name == name {
			return v, true
		}
	}
	return variable{}, false
}

// with sets a variable. If there are too many, the oldest is forgotten, so that early ones cannot crowd out a later one.
func (s state) with(v variable) state {
	if v.name == "_" { // every command sets it
		return s
	}
	if len(v.value.Text) > maxValue {
		v.value = Anything()
	}
	v.value.Source, v.value.At = "", 0
	if i := slices.IndexFunc(s.vars, func(old variable) bool { return old.name == v.name }); i >= 0 {
		v.exported = v.exported || s.vars[i].exported && !v.unset
		s.vars = slices.Clone(s.vars)
		s.vars[i] = v
		return s
	}
	if len(s.vars) >= maxVariables {
		if oldest := slices.IndexFunc(s.vars[1:], func(old variable) bool { return !old.isFunction() }); oldest >= 0 {
			s = s.without(s.vars[1+oldest].name)
		}
	}
	s.vars = append(slices.Clip(s.vars), v)
	return s
}

// without forgets a variable, which must not be HOME.
func (s state) without(name string) state {
	s.vars = slices.DeleteFunc(slices.Clone(s.vars), func(v variable) bool { return v.name == name })
	return s
}

// restored gives a variable back what it had in an earlier state.
func (s state) restored(name string, earlier state) state {
	if old, wasSet := earlier.lookup(name); wasSet {
		return s.with(old)
	}
	return s.without(name)
}

// inChild is the state in which a new shell starts. Of what is not seen to be exported, it may or may not have the value.
func (s state) inChild(dir string) state {
	child := state{dirs: []string{dir}, vars: slices.Clone(s.vars)}
	for i, v := range child.vars {
		if !v.exported {
			child.vars[i] = either(v, variable{}, false)
		}
	}
	return child
}

func (s state) end() state {
	s.ended = true
	return s
}

func (s state) equal(other state) bool {
	return s.ended == other.ended && slices.Equal(s.dirs, other.dirs) && slices.Equal(s.vars, other.vars)
}

// merge returns the state that covers both.
func merge(a, b state) state {
	switch {
	case b.ended && !a.ended:
		return a
	case a.ended && !b.ended:
		return b
	}
	for _, dir := range b.dirs {
		if len(a.dirs) >= maxDirs && !slices.Contains(a.dirs, dir) {
			dir = ""
		}
		if !slices.Contains(a.dirs, dir) {
			a.dirs = append(slices.Clip(a.dirs), dir)
		}
	}
	if len(a.vars) == len(b.vars) && (&a.vars[0] == &b.vars[0] || slices.Equal(a.vars, b.vars)) {
		return a
	}
	vars := make([]variable, 0, len(a.vars)+1)
	for _, v := range a.vars {
		other, inBoth := b.lookup(v.name)
		vars = append(vars, either(v, other, inBoth))
	}
	for _, v := range b.vars {
		if _, inBoth := a.lookup(v.name); !inBoth && (len(vars) < maxVariables || v.isFunction()) {
			vars = append(vars, either(v, variable{}, false))
		}
	}
	a.vars = vars
	return a
}

// either returns the variable that covers both. Unless bothSet, b stands for one that the script has not set.
func either(a, b variable, bothSet bool) variable {
	if bothSet && a == b {
		return a
	}
	v := variable{name: a.name, value: Anything(), inherited: !bothSet || a.inherited || b.inherited}
	v.exported = bothSet && a.exported && b.exported
	if bothSet && numeric(a.value) && numeric(b.value) {
		v.value = Word{Text: Hole, Kind: Number, Many: a.value.Many || b.value.Many}
	}
	v.value.At = 0
	return v
}

func numeric(w Word) bool {
	return w.Kind <= Number && w.Text != "" && strings.Trim(w.Text, Hole+"0123456789") == ""
}
