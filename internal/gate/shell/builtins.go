package shell

import (
	"path"
	"slices"
	"strings"
)

// lastPushed is where the folder that popd returns to is kept. No script can name it.
const lastPushed = "pushd "

// run shows a command to the Host, and follows what it does to the shell itself.
func (r *reader) run(c *Command) (ok, failed state) {
	args := c.Args
	if len(args) > 0 && len(c.state.vars) > 1 {
		v, mayBeFunction := c.state.lookup(args[0].Text + "()")
		if v.function != nil {
			out := r.call(c, v.function)
			c.Args = nil
			r.host.Run(c)
			r.printed = Anything()
			return out, out
		}
		if mayBeFunction {
			c.fault("it may or may not be a function")
		}
	}
	for len(args) > 1 && (args[0].Text == "command" || args[0].Text == "builtin") {
		args = args[1:]
		for len(args) > 1 && (args[0].Text == "--" || strings.Trim(args[0].Text, "p") == "-") {
			args = args[1:]
		}
	}
	ok, failed = c.state, c.state
	if len(args) > 0 {
		ok, failed = r.builtin(c, args[0].Text, args[1:])
	}
	r.printed = r.host.Run(c)
	return ok, failed
}

func (r *reader) builtin(c *Command, name string, args []Word) (ok, failed state) {
	in := c.state
	switch name {
	case "cd", "pushd", "popd":
		return r.changeDir(c, name, args), in
	case "exit":
		if len(c.Redirects) == 0 && (len(args) == 0 || len(args) == 1 && numeric(args[0]) && !args[0].Many) {
			return in.end(), in.end()
		}
	case "break", "continue", "return":
		if r.jumps != nil {
			*r.jumps = merge(*r.jumps, in)
		}
	case "read", "unset":
		out := r.forget(c, name, args)
		return out, out
	case "eval":
		if script := Join(args); script.Kind == Known {
			ok, failed = r.nested(script, Bash, in)
			r.command = c
			return ok, failed
		}
	}
	return in, in
}

// Join makes one word of several, as eval does.
func Join(words []Word) Word {
	if len(words) == 1 {
		return words[0]
	}
	joined, texts := Word{At: -1}, make([]string, len(words))
	for i, word := range words {
		texts[i], joined.Kind = word.Text, max(joined.Kind, word.Kind)
	}
	joined.Text = strings.Join(texts, " ")
	return joined
}

// changeDir returns the state after a cd that works.
func (r *reader) changeDir(c *Command, builtin string, args []Word) state {
	out, here := c.state, r.workingDir()
	valueOf := func(name string) Word {
		if v, isSet := out.lookup(name); isSet {
			return v.value
		}
		return Anything()
	}
	if len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	target := Anything()
	switch {
	case len(args) == 0 && builtin == "cd":
		target = valueOf("HOME")
	case len(args) == 0 && builtin == "popd":
		target = valueOf(lastPushed)
	case len(args) != 1 || builtin == "popd":
	case args[0].Text == "-":
		target = valueOf("OLDPWD")
	case !strings.HasPrefix(args[0].Text, "-") && !strings.HasPrefix(args[0].Text, "+"):
		target = args[0]
	}
	pushed := Anything()
	if builtin == "pushd" {
		pushed = here
	}
	out = out.with(variable{name: "OLDPWD", value: here})
	if builtin != "cd" {
		out = out.with(variable{name: lastPushed, value: pushed})
	}
	out.dirs = r.destinations(c.Dir, target)
	return out
}

// destinations has two folders where .. follows a link: cd tries the name first, and then the disk.
func (r *reader) destinations(from string, target Word) []string {
	to := target.Text
	if target.Kind > Number || target.Glob != "" && HasGlob(to) || MayCollapse(to) || from == "" && !path.IsAbs(to) {
		return []string{""}
	}
	if !path.IsAbs(to) {
		to = from + "/" + to
	}
	if len(to) > maxPathSize {
		return []string{""}
	}
	dirs := []string{path.Clean(to)}
	if slices.Contains(strings.Split(target.Text, "/"), "..") {
		if physical := r.host.Resolve(to); physical != r.host.Resolve(dirs[0]) {
			dirs = append(dirs, physical)
		}
	}
	return dirs
}

func (r *reader) workingDir() Word { return Folder(r.command.Dir) }

// Folder is the word for a Command's Dir.
func Folder(dir string) Word {
	switch {
	case dir == "":
		return Anything()
	case strings.Contains(dir, Hole):
		return Word{Text: dir, Kind: Number}
	}
	return Word{Text: dir}
}
