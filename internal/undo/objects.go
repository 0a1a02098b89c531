package undo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"jevpermit/internal/textfile"
)

func (db *database) objectPath(name hash) string {
	return filepath.Join(db.folder, objectsName, fmt.Sprintf("%x", name))
}

// keepObject saves one of git's objects, and returns the name that it is kept under. That follows from its name in
// git, unless the file differs from the one kept before: a careless `sed -i` over a whole project rewrites objects too.
// It may be called from several goroutines.
func (db *database) keepObject(nameInGit, path string, size int64) (hash, error) {
	name := hashOf([]byte(nameInGit))
	kept, err := os.Lstat(db.objectPath(name))
	if errors.Is(err, fs.ErrNotExist) {
		return name, db.linkObject(name, path, size)
	}
	if err != nil {
		return name, err
	}
	found, err := os.Lstat(path)
	if err != nil || os.SameFile(found, kept) {
		return name, err
	}
	content, err := digestOf(path)
	if err != nil {
		return name, err
	}
	keptContent, err := digestOf(db.objectPath(name))
	if err != nil || content == keptContent {
		return name, err
	}
	name = hashOf([]byte(nameInGit + content))
	return name, db.linkObject(name, path, size)
}

func digestOf(path string) (string, error) {
	opened, err := textfile.Open(path)
	if err != nil {
		return "", err
	}
	defer opened.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, opened)
	return string(sum.Sum(nil)), err
}

// linkObject links an object into the store, or copies it if it is on another disk.
func (db *database) linkObject(name hash, path string, size int64) error {
	kept := db.objectPath(name)
	err := os.Link(path, kept)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err := db.checkFreeSpace(size); err != nil {
		return err
	}
	source, err := textfile.Open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	draft, err := os.CreateTemp(filepath.Dir(kept), "draft")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name()) // it is gone once it has been renamed
	_, err = io.Copy(draft, source)
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), kept)
}
