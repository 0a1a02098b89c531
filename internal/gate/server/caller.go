package server

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// maxAncestors bounds the walk up the process tree.
const maxAncestors = 256

// A process is told from a later one with the same pid by its start time.
type process struct {
	pid     int
	started int64
}

// alive says no only if the process is known to have ended.
func (p process) alive() bool {
	current, _, err := lookUp(p.pid)
	return err == nil && current == p || err != nil && !gone(err)
}

// gone reports whether an error from lookUp says that there is no such process, and not that it could not be looked at.
func gone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, os.ErrProcessDone) || errors.Is(err, syscall.ESRCH) ||
		errors.Is(err, syscall.EIO) // as macOS answers
}

// A caller is a process and its ancestors, nearest first, as they were when it connected.
type caller struct {
	lineage []process
	// session is the pi session whose command started the caller. A command that detaches itself loses
	// its ancestors, but keeps this mark in its environment.
	session string
	unknown bool // the process could not be looked up, so it might descend from any agent
}

func identify(pid int) caller {
	var c caller
	for next := pid; next > 0 && len(c.lineage) < maxAncestors; {
		p, parent, err := lookUp(next)
		if err != nil {
			// An ancestor that this user may not look at is no agent of theirs.
			c.unknown = !gone(err) && !errors.Is(err, fs.ErrPermission)
			break
		}
		c.lineage, next = append(c.lineage, p), parent
	}
	if len(c.lineage) == 0 {
		c.lineage = []process{{pid: pid}}
		c.unknown = true
	}
	variables, err := environment(pid)
	c.unknown = c.unknown || errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)
	for _, variable := range variables {
		if id, ok := strings.CutPrefix(variable, "PI_SESSION_ID="); ok {
			c.session = id
		}
	}
	return c
}

func (c caller) process() process { return c.lineage[0] }

func (c caller) descendsFrom(agent process, session string) bool {
	return c.unknown || c.session == session || slices.Contains(c.lineage[1:], agent)
}

// host returns the process that ran the caller as a hook, looking past the shell that it used for that.
func (c caller) host() caller {
	for len(c.lineage) > 1 {
		c.lineage = c.lineage[1:]
		if !runsOneCommand(arguments(c.process().pid)) {
			break
		}
	}
	return c
}

// runsOneCommand reports whether the arguments are those of `sh -c`, `bash -lc` or the like.
func runsOneCommand(arguments []string) bool {
	if len(arguments) == 0 ||
		!slices.Contains([]string{"sh", "bash", "zsh", "dash", "ksh", "fish"}, filepath.Base(arguments[0])) {
		return false
	}
	return slices.ContainsFunc(arguments[1:], func(argument string) bool {
		return strings.HasPrefix(argument, "-") && !strings.HasPrefix(argument, "--") && strings.Contains(argument, "c")
	})
}
