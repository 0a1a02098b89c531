package keeper

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"jevpermit/internal/sandbox/layout"
	"jevpermit/internal/sandbox/wire"
)

// When a file is replaced from outside, as editors and `git config` do, the kernel drops every mount over it. The next
// command gets fresh mounts. This file puts them back for the processes that are running already.

// A guard is a rule that holds something back, and the file that it was applied to.
type guard struct {
	layout.Rule
	file os.FileInfo
}

func guardsOf(l *layout.Layout) map[string]guard {
	guards := map[string]guard{}
	for _, rule := range l.Rules {
		if rule.Access == layout.Read || rule.Access.Secret() {
			file, _ := os.Lstat(rule.Path) // nil counts as replaced
			guards[rule.Path] = guard{rule, file}
		}
	}
	return guards
}

// A replacementWatch says at once when a guarded file may have been replaced. Without it, the next survey finds out.
type replacementWatch struct{ inotify int }

func watchReplacements(onChange func()) *replacementWatch {
	inotify, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err == nil {
		go func() {
			events, buffer := os.NewFile(uintptr(inotify), "inotify"), make([]byte, 4096)
			for {
				if _, err := events.Read(buffer); err != nil {
					return
				}
				onChange()
			}
		}()
	}
	return &replacementWatch{inotify}
}

func (w *replacementWatch) add(l *layout.Layout) {
	for _, rule := range l.Rules {
		if rule.Access == layout.Read || rule.Access.Secret() {
			_, _ = unix.InotifyAddWatch(w.inotify, rule.Path, unix.IN_ATTRIB|unix.IN_MOVE_SELF|unix.IN_DELETE_SELF)
		}
	}
}

// coverAgain restores the mounts that replaced files have lost.
func (k *keeper) coverAgain() {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, c := range k.commands {
		for path, old := range c.guards {
			file, err := os.Lstat(path)
			if err != nil || old.file != nil && os.SameFile(file, old.file) {
				continue
			}
			old.IsDir = file.IsDir()
			k.cover(c, guard{old.Rule, file})
			k.replaced.add(&layout.Layout{Rules: []layout.Rule{old.Rule}})
			if around := c.layout.Around(path); around.Access != layout.Frozen && old.Content == "" {
				k.exposed = addNew(k.exposed, []string{path})
			}
		}
	}
}

// shareSecrets hides from earlier commands what has become a secret since they started. A new command could
// otherwise read it through one of them.
func (k *keeper) shareSecrets(latest *command) {
	for _, c := range k.commands {
		for path, secret := range latest.guards {
			if _, known := c.guards[path]; !known && secret.Access.Secret() {
				k.cover(c, secret)
			}
		}
	}
}

// cover applies a guard in a running command's namespace. If that fails, the command's processes are ended.
func (k *keeper) cover(c *command, g guard) {
	c.guards[g.Path] = g
	err := k.mountInto(c.namespace, g.Rule)
	if err == nil || errors.Is(err, errStale) { // stale: the command does not see that path
		return
	}
	inUse, err := namespacesInUse()
	if err != nil {
		os.Exit(1) // which ends every process
	}
	for _, pid := range c.processesAmong(inUse) {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}

func (k *keeper) mountInto(namespace *os.File, rule layout.Rule) error {
	source, err := k.sourceOf(rule)
	if err != nil {
		return err
	}
	var tree int
	if rule.Access.Secret() {
		if tree, err = copyOf(source, readOnly); err != nil {
			return err
		}
		defer unix.Close(tree)
	}
	return onOwnThread(func() error {
		if err := unix.Setns(wire.Descriptor(namespace), unix.CLONE_NEWNS); err != nil {
			return err
		}
		if rule.Access.Secret() {
			return attach(tree, rule.Path, 0)
		}
		return bind(rule.Path, rule.Path, readOnly) // as the command sees it, with what is hidden under it
	})
}
