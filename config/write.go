package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

// lock keeps two of our processes from changing a file at once. It locks the agent folder, which it creates.
func lock(paths Paths) (unlock func(), err error) {
	if err := os.MkdirAll(paths.Agent, 0o700); err != nil {
		return nil, err
	}
	dir, err := os.Open(paths.Agent)
	if err != nil {
		return nil, err
	}
	// Some network file systems lock no folder. Writes are still whole there.
	_ = unix.Flock(int(dir.Fd()), unix.LOCK_EX)
	return func() { _ = dir.Close() }, nil
}

// Replace writes a file in one step. A link stays a link, and an old file keeps its mode.
func Replace(path string, data []byte) error {
	mode := fs.FileMode(0o600)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
		if mode&0o200 == 0 {
			return errors.New("it is read-only")
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	return renameio.WriteFile(path, data, mode, renameio.WithTempDir(filepath.Dir(path)), renameio.IgnoreUmask())
}

// WritePrivate writes a file and its folders in one step, for the user alone whatever mode an old one had.
func WritePrivate(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(
		path, renameio.WithStaticPermissions(0o600), renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // it only removes a file that was not put in place
	if _, err := file.WriteString(content); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
