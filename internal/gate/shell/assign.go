package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// noteVariable tells the Host of a variable that the command in hand sets. One that was exported before still is.
func (r *reader) noteVariable(v Variable) {
	c := r.command
	if old, isSet := c.state.lookup(v.Name); isSet && old.exported && v.Name != "HOME" {
		v.Exported = true
	}
	if r.shells.zsh && slices.Contains(zshVariables, v.Name) {
		c.fault("in zsh, " + v.Name + " changes how commands run")
	}
	c.Variables = append(c.Variables, v)
}

// assignments returns the state with the variables set, and leaves the command's own as it was.
func (r *reader) assignments(assigns []*syntax.Assign, exported bool) state {
	c := r.command
	before := c.state
	for _, assign := range assigns {
		name, value := assign.Name.Value, r.assignedValue(assign)
		r.noteVariable(Variable{Name: name, Value: value, Exported: exported})
		if assign.Naked {
			continue
		}
		old, wasSet := c.state.lookup(name)
		keepsPart := assign.Append || assign.Index != nil
		c.state = c.state.with(variable{name: name, value: value, inherited: keepsPart && (!wasSet || old.inherited)})
	}
	after := c.state
	c.state = before
	return after
}

func (r *reader) assignedValue(assign *syntax.Assign) Word {
	value := Word{}
	if assign.Value != nil {
		value = r.single(assign.Value, true)
	}
	r.index(assign.Index)
	if assign.Array != nil {
		for _, element := range assign.Array.Elems {
			r.index(element.Index)
			if element.Value != nil {
				r.value(element.Value)
			}
		}
	}
	if assign.Append || assign.Naked || assign.Index != nil || assign.Array != nil {
		return Anything()
	}
	return value
}

// declare reads export, local and their like. Flags and readonly change what later assignments do.
func (r *reader) declare(clause *syntax.DeclClause) state {
	c, builtin := r.command, clause.Variant.Value
	var assigns []*syntax.Assign
	var words []Word
	for _, arg := range clause.Args {
		if arg.Name != nil {
			assigns = append(assigns, arg)
		} else {
			words = r.fields(arg.Value, words)
		}
	}
	if len(words) > 0 || len(assigns) == 0 || builtin == "readonly" || builtin == "nameref" {
		c.Args = append([]Word{Literal(builtin)}, words...)
		for _, assign := range assigns {
			c.Args = append(c.Args, Literal(assign.Name.Value))
		}
	}
	exports := builtin == "export"
	// Every value is expanded before any is assigned.
	assigned := c.state
	for i, assign := range assigns {
		v, isSet := r.assignments(assigns[i:i+1], exports).lookup(assign.Name.Value)
		if assign.Naked && exports {
			v, isSet = assigned.lookup(assign.Name.Value)
		}
		switch {
		case isSet && (exports || !assign.Naked):
			v.exported = exports && len(words) == 0
			assigned = assigned.with(v)
		case !exports:
			assigned = assigned.with(variable{name: assign.Name.Value, value: Anything(), inherited: true})
		}
	}
	if builtin == "local" && len(r.calls) == 0 { // it fails outside a function
		return merge(assigned, c.state)
	}
	return assigned
}

// keepers are the builtins that may see, change or keep the variables that are set in front of them.
var keepers = strings.Fields(": . source eval exec exit break continue return set shift times trap unset export readonly " +
	"local declare typeset let command builtin cd pushd popd read mapfile readarray getopts printf")

// dropsPrefix reports whether the variables that are set in front of a command are sure to end with it.
func dropsPrefix(c *Command) bool {
	if len(c.Args) == 0 || !c.Args[0].Exact() {
		return false
	}
	_, mayBeFunction := c.state.lookup(c.Args[0].Text + "()")
	return !mayBeFunction && !slices.Contains(keepers, c.Args[0].Text)
}

// forget takes every word of read or unset that is a name for a variable whose value is lost.
func (r *reader) forget(c *Command, builtin string, args []Word) state {
	out := c.state.with(variable{name: "REPLY", value: Anything()})
	isOption := func(arg Word) bool { return !arg.Exact() || strings.HasPrefix(arg.Text, "-") && arg.Text != "-v" }
	// Inside a function, unset can uncover the caller's value.
	surelyUnsets := builtin == "unset" && len(r.calls) == 0 && !slices.ContainsFunc(args, isOption)
	for _, arg := range args {
		name := arg.Text
		if !arg.Exact() || !syntax.ValidName(name) {
			continue
		}
		r.noteVariable(Variable{Name: name, Value: Anything()})
		if surelyUnsets && name != "HOME" {
			out = out.with(variable{name: name, unset: true})
		} else {
			// A name that turns out to be a flag's value is not set, and keeps what the environment gave it.
			mayBeInherited := len(args) > 1 && name != strings.ToLower(name)
			out = out.with(variable{name: name, value: Anything(), inherited: mayBeInherited})
		}
		if _, isFunction := out.lookup(name + "()"); isFunction && builtin == "unset" {
			out = out.with(variable{name: name + "()"})
		}
	}
	return out
}
