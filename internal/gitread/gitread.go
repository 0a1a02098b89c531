// Package gitread asks git about a repository without letting the repository run anything or changing it.
package gitread

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const patience = 20 * time.Second

// ErrNoRepository says that a folder is in no repository, or that git is not installed.
var ErrNoRepository = errors.New("there is no git repository here")

// Run returns what one of git's plumbing commands prints in a folder. input may be nil.
// Give it only commands that read objects, refs or the index: those that look at working files run filters.
func Run(folder string, input io.Reader, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	guards := []string{
		"--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "protocol.allow=never",
	}
	git := exec.CommandContext(ctx, "git", append(guards, args...)...)
	git.Dir, git.Stdin = folder, input
	git.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
	git.Env = append(git.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "LC_ALL=C")
	var complaint bytes.Buffer
	git.Stderr = &complaint
	printed, err := git.Output()
	switch {
	case err == nil:
		return printed, nil
	case errors.Is(err, exec.ErrNotFound), strings.Contains(complaint.String(), "not a git repository"):
		return nil, ErrNoRepository
	}
	return nil, fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(complaint.String()))
}

// Tracked lists the files in the index, relative to the folder. Without a repository there are none.
func Tracked(folder string) ([]string, error) {
	printed, err := Run(folder, nil, "ls-files", "-z")
	if errors.Is(err, ErrNoRepository) {
		return nil, nil
	}
	return Records(printed), err
}

// Records splits the output of a command that was given -z.
func Records(printed []byte) []string {
	return strings.FieldsFunc(string(printed), func(c rune) bool { return c == 0 })
}
