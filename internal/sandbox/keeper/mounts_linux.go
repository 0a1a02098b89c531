package keeper

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// onOwnThread runs work on a thread that has its own root, folder and mount namespace pointer, and that ends with it.
func onOwnThread(work func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread() // never unlocked, so Go discards the thread
		if err := unix.Unshare(unix.CLONE_FS); err != nil {
			done <- err
			return
		}
		done <- work()
	}()
	return <-done
}

// openPlace opens a path, which may itself be a link. A link on the way to it means that a folder was swapped.
func openPlace(path string) (int, error) {
	place, err := unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{
		Flags: unix.O_PATH | unix.O_NOFOLLOW | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS,
	})
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ELOOP) || errors.Is(err, unix.ENOTDIR) {
		return -1, fmt.Errorf("%w: %w", errStale, err)
	}
	return place, err
}

// copyAt returns a detached copy of the mounts at and under a name in a folder, or at the folder if name is empty.
func copyAt(folder int, name string) (int, error) {
	const flags = unix.OPEN_TREE_CLONE | unix.OPEN_TREE_CLOEXEC | unix.AT_RECURSIVE |
		unix.AT_EMPTY_PATH | unix.AT_SYMLINK_NOFOLLOW
	return unix.OpenTree(folder, name, flags)
}

// copyOf is copyAt for a path. The copy gets the given mount attributes.
func copyOf(path string, attributes uint64) (int, error) {
	place, err := openPlace(path)
	if err != nil {
		return -1, err
	}
	defer unix.Close(place)
	tree, err := copyAt(place, "")
	if err != nil || attributes == 0 {
		return tree, err
	}
	err = unix.MountSetattr(tree, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: attributes})
	if err != nil {
		unix.Close(tree)
		return -1, err
	}
	return tree, nil
}

// attach mounts a detached tree on a path. Unless inode is 0, that must be the file there.
func attach(tree int, path string, inode uint64) error {
	place, err := openPlace(path)
	if err != nil {
		return err
	}
	defer unix.Close(place)
	var stat unix.Stat_t
	if inode != 0 && (unix.Fstat(place, &stat) != nil || stat.Ino != inode) {
		return errStale
	}
	err = unix.MoveMount(tree, "", place, "", unix.MOVE_MOUNT_F_EMPTY_PATH|unix.MOVE_MOUNT_T_EMPTY_PATH)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w: %w", errStale, err)
	}
	return err
}

// bind mounts a copy of source on target.
func bind(source, target string, attributes uint64) error {
	tree, err := copyOf(source, attributes)
	if err != nil {
		return err
	}
	defer unix.Close(tree)
	return attach(tree, target, 0)
}

// makeMountPoint creates an empty file or folder.
func makeMountPoint(path string, isDir bool) error {
	if isDir {
		return os.Mkdir(path, 0o755)
	}
	return unix.Mknod(path, unix.S_IFREG|0o644, 0)
}

// bindEntry brings one entry of a covered folder into the new folder that covers it.
func bindEntry(covered int, folder, name string, isDir bool) error {
	tree, err := copyAt(covered, name)
	if err != nil {
		return err
	}
	defer unix.Close(tree)
	if err := makeMountPoint(folder+"/"+name, isDir); err != nil {
		return err
	}
	return unix.MoveMount(tree, "", unix.AT_FDCWD, folder+"/"+name, unix.MOVE_MOUNT_F_EMPTY_PATH)
}

// newTmpfs returns a detached, empty file system.
func newTmpfs() (int, error) {
	context, err := unix.Fsopen("tmpfs", unix.FSOPEN_CLOEXEC)
	if err != nil {
		return -1, err
	}
	defer unix.Close(context)
	if err := errors.Join(unix.FsconfigSetString(context, "mode", "755"), unix.FsconfigCreate(context)); err != nil {
		return -1, err
	}
	return unix.Fsmount(context, unix.FSMOUNT_CLOEXEC, writable)
}

// The attributes of the sandbox's mounts.
const (
	writable = unix.MOUNT_ATTR_NOSUID | unix.MOUNT_ATTR_NODEV
	readOnly = writable | unix.MOUNT_ATTR_RDONLY
)
