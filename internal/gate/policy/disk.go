package policy

import (
	"errors"
	"io/fs"
	"slices"
	"syscall"
)

// A watchedDisk notes the first look that failed for a reason other than what is, or is not, on the disk.
type watchedDisk struct {
	Disk
	failure error
}

// answers are the errors that say something about a path. The command would get the same.
var answers = []error{
	fs.ErrNotExist,
	fs.ErrPermission,
	syscall.ENOTDIR,
	syscall.ENAMETOOLONG,
	syscall.ELOOP,
	syscall.EINVAL,
}

func (d *watchedDisk) watch(err error) error {
	_, fromSystem := errors.AsType[syscall.Errno](err)
	if fromSystem && d.failure == nil &&
		!slices.ContainsFunc(answers, func(answer error) bool { return errors.Is(err, answer) }) {
		d.failure = err
	}
	return err
}

func (d *watchedDisk) Lstat(path string) (fs.FileInfo, error) {
	info, err := d.Disk.Lstat(path)
	return info, d.watch(err)
}

func (d *watchedDisk) Readlink(path string) (string, error) {
	target, err := d.Disk.Readlink(path)
	return target, d.watch(err)
}

func (d *watchedDisk) ReadDir(path string) ([]fs.DirEntry, error) {
	entries, err := d.Disk.ReadDir(path)
	return entries, d.watch(err)
}

func (d *watchedDisk) ReadFile(path string) ([]byte, error) {
	content, err := d.Disk.ReadFile(path)
	return content, d.watch(err)
}
