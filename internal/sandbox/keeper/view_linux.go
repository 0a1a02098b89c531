package keeper

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"jevpermit/internal/sandbox/layout"
)

// A view is one command's mount namespace while it is being built. Its methods run on the thread that is in it.
type view struct {
	*layout.Layout
	trees   map[string]int // by a rule's path: the detached mounts that go there
	scratch []int          // the file systems of Empty and Frozen folders, which stay writable until the end
}

// buildView returns a new mount namespace that follows a layout.
func (k *keeper) buildView(wanted *layout.Layout) (namespace *os.File, err error) {
	sources := make([]string, len(wanted.Rules))
	for i, rule := range wanted.Rules {
		if sources[i], err = k.sourceOf(rule); err != nil {
			return nil, fmt.Errorf("preparing %s: %w", rule.Path, err)
		}
	}
	err = onOwnThread(func() (err error) {
		if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
			return err
		}
		if namespace, err = os.Open("/proc/thread-self/ns/mnt"); err != nil {
			return err
		}
		v := &view{Layout: wanted, trees: map[string]int{}}
		defer v.release()
		return v.build(sources)
	})
	if err != nil && namespace != nil {
		namespace.Close()
	}
	return namespace, err
}

// sourceOf returns the path whose content a rule shows, or "" for an Empty folder.
func (k *keeper) sourceOf(rule layout.Rule) (string, error) {
	switch {
	case rule.Access == layout.Empty:
		return "", nil
	case rule.Access == layout.Layer:
		return k.layers.over(rule.Path)
	case rule.Access.Secret():
		return k.standIns.of(rule)
	}
	return rule.Path, nil
}

func (v *view) build(sources []string) error {
	if err := v.copySources(sources); err != nil {
		return err
	}
	// The kernel refuses to rename what is a mount point anywhere in the namespace. The pins end up beneath the copies
	// made above, so they put no boundary between folders, across which a rename or a hard link would fail.
	for _, pin := range v.Pins {
		if err := bind(pin, pin, 0); err != nil {
			return fmt.Errorf("pinning %s: %w", pin, err)
		}
	}
	if err := lockEverything(); err != nil {
		return fmt.Errorf("making the machine read-only: %w", err)
	}
	for _, rule := range v.Rules {
		if err := v.apply(rule); err != nil {
			return fmt.Errorf("mounting %s: %w", rule.Path, err)
		}
	}
	for _, link := range v.Links {
		if err := errors.Join(os.MkdirAll(filepath.Dir(link.Path), 0o755), os.Symlink(link.Target, link.Path)); err != nil {
			return err
		}
	}
	for _, tree := range v.scratch {
		if err := unix.MountSetattr(tree, "", unix.AT_EMPTY_PATH, &unix.MountAttr{Attr_set: readOnly}); err != nil {
			return err
		}
	}
	return unix.Mount("tmpfs", workshop, "tmpfs", unix.MS_RDONLY, "")
}

// copySources copies what each rule shows, while nothing is covered or read-only yet.
func (v *view) copySources(sources []string) error {
	for i, rule := range v.Rules {
		if sources[i] == "" {
			continue
		}
		attributes := uint64(readOnly)
		if rule.Access.Writable() {
			attributes = writable
		}
		tree, err := copyOf(sources[i], attributes)
		if err != nil {
			return fmt.Errorf("opening %s: %w", rule.Path, err)
		}
		v.trees[rule.Path] = tree
	}
	return nil
}

func lockEverything() error {
	err := unix.MountSetattr(unix.AT_FDCWD, "/", unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: readOnly})
	if err != nil {
		return err
	}
	for _, name := range append([]string{"pts"}, devices...) {
		err := unix.MountSetattr(unix.AT_FDCWD, "/dev/"+name, 0, &unix.MountAttr{Attr_clr: unix.MOUNT_ATTR_NODEV})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return unix.MountSetattr(unix.AT_FDCWD, "/dev/shm", 0, &unix.MountAttr{Attr_clr: unix.MOUNT_ATTR_RDONLY})
}

func (v *view) apply(rule layout.Rule) error {
	around := v.Around(rule.Path).Access
	if _, err := os.Lstat(rule.Path); errors.Is(err, fs.ErrNotExist) {
		switch around {
		case layout.Layer:
			return nil // the layer lacks it, so there is nothing to guard
		case layout.Empty, layout.Frozen:
			if err := errors.Join(os.MkdirAll(filepath.Dir(rule.Path), 0o755), makeMountPoint(rule.Path,
				rule.IsDir)); err != nil {
				return fmt.Errorf("%w: %w", errStale, err)
			}
		}
	}
	if around != layout.Write {
		rule.Inode = 0 // no command can have swapped it
	}
	if tree, found := v.trees[rule.Path]; found {
		if err := attach(tree, rule.Path, rule.Inode); err != nil {
			return err
		}
	}
	switch rule.Access {
	case layout.Empty:
		return v.empty(rule.Path)
	case layout.Frozen:
		return v.freeze(rule.Path)
	}
	return nil
}

func (v *view) empty(folder string) error {
	tree, err := newTmpfs()
	if err != nil {
		return err
	}
	v.scratch = append(v.scratch, tree)
	return attach(tree, folder, 0)
}

// freeze replaces a folder by one that holds its present entries, but for those that have a rule of their own.
func (v *view) freeze(folder string) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	if err := v.empty(folder); err != nil {
		return err
	}
	covered := v.trees[folder]
	for _, entry := range entries {
		path := folder + "/" + entry.Name()
		if v.RuleFor(path).Path == path {
			continue
		}
		if entry.Type() == fs.ModeSymlink {
			err = copyLink(covered, folder, entry.Name())
		} else {
			err = bindEntry(covered, folder, entry.Name(), entry.IsDir())
		}
		// An entry that has gone, or is a mount that does not answer, is left out, which shows less and never more.
		if errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.ENOMEM) || errors.Is(err, unix.EMFILE) {
			return err
		}
	}
	return nil
}

func copyLink(covered int, folder, name string) error {
	target := make([]byte, unix.PathMax)
	size, err := unix.Readlinkat(covered, name, target)
	if err != nil {
		return err
	}
	return os.Symlink(string(target[:size]), folder+"/"+name)
}

func (v *view) release() {
	for _, tree := range v.trees {
		unix.Close(tree)
	}
	for _, tree := range v.scratch {
		unix.Close(tree)
	}
}
