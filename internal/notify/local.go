package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gen2brain/beeep"
)

func sendToDesktop(ctx context.Context, n notice) error {
	if !n.settings.Desktop {
		return nil
	}
	body := n.body()
	if runtime.GOOS == "linux" {
		body = " " + html.EscapeString(body) // servers read markup, and notify-send would take a dash for a flag
	}
	done := make(chan error, 1)
	go func() { done <- beeep.Notify(n.title(), body, "") }()
	select {
	case err := <-done:
		if runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
			return nil // the default channel, on a machine with no desktop
		}
		return err
	case <-ctx.Done():
		return errors.New("the desktop does not answer")
	}
}

// A programChannel runs notify.command.
type programChannel struct {
	home     string
	projects []string // of the sessions that have had a notice
}

// programInput is the JSON object that the program reads.
type programInput struct {
	Event   string `json:"event"`
	Session string `json:"session"`
	Label   string `json:"label"`
	Cwd     string `json:"cwd"`
	Summary string `json:"summary"`
	Detail  string `json:"detail,omitempty"`
	Task    string `json:"task,omitempty"`
	ID      string `json:"id,omitempty"`
	Count   int    `json:"count"`
}

func (c *programChannel) send(ctx context.Context, n notice) error {
	words := n.settings.Command
	if len(words) == 0 {
		return nil
	}
	if strings.HasPrefix(words[0], "~/") {
		words = slices.Concat([]string{c.home + words[0][1:]}, words[1:])
	}
	program, err := exec.LookPath(words[0])
	if err != nil {
		return err
	}
	if err := c.checkOutsideProjects(n.Cwd, program, words[1:]); err != nil {
		return err
	}
	input, err := json.Marshal(
		programInput{string(n.Kind), n.Session, n.Label, n.Cwd, n.summary(), n.Detail, n.Task, n.ID, n.count},
	)
	if err != nil {
		return err
	}
	command := exec.CommandContext(ctx, program, words[1:]...)
	command.Dir = "/"
	command.Stdin = bytes.NewReader(append(input, '\n'))
	command.WaitDelay = time.Second
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	if err := command.Run(); err != nil {
		return fmt.Errorf("%s: %w", words[0], errors.Join(ctx.Err(), err))
	}
	return nil
}

// checkOutsideProjects refuses a program, or a script that it is given, which an agent could rewrite.
func (c *programChannel) checkOutsideProjects(cwd, program string, args []string) error {
	if project := c.projectOf(cwd); project != "" && !slices.Contains(c.projects, project) {
		c.projects = append(c.projects, project)
	}
	if !filepath.IsAbs(program) {
		return fmt.Errorf("%s is a relative path; write the program's whole path", program)
	}
	for _, word := range append([]string{program}, args...) {
		resolved, err := filepath.EvalSymlinks(word)
		if err != nil || !filepath.IsAbs(word) {
			continue
		}
		for _, project := range c.projects {
			if strings.HasPrefix(resolved, project+"/") || strings.HasPrefix(filepath.Clean(word), project+"/") {
				return fmt.Errorf("%s lies in a project, where an agent could change it, so it is not run", word)
			}
		}
	}
	return nil
}

// projectOf is the git work tree around a folder, or else the folder, unless that is the home folder or above.
func (c *programChannel) projectOf(cwd string) string {
	if resolved, err := filepath.EvalSymlinks(cwd); err == nil {
		cwd = resolved
	}
	holdsHome := func(folder string) bool { return folder == "/" || strings.HasPrefix(c.home+"/", folder+"/") }
	for folder := cwd; !holdsHome(folder) && filepath.IsAbs(folder); folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return folder
		}
	}
	if holdsHome(cwd) {
		return ""
	}
	return cwd
}
