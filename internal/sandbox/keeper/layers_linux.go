package keeper

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// layers are the private, writable versions of the user's folders. Each lasts as long as the keeper.
type layers struct {
	store   string
	overlay bool // overlayfs works here

	mu    sync.Mutex
	made  map[string]string // by the user's folder
	count int
}

func newLayers(store string, tryOverlay bool) *layers {
	l := &layers{store: store, made: map[string]string{}}
	if trial := filepath.Join(store, "trial"); tryOverlay && os.Mkdir(trial, 0o700) == nil {
		merged, err := l.mountOverlay(trial)
		l.overlay = err == nil && unix.Unmount(merged, unix.MNT_DETACH) == nil
	}
	return l
}

// over returns the private version of a folder. It starts with the folder's content where overlayfs can show that,
// and otherwise empty.
func (l *layers) over(folder string) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if private, found := l.made[folder]; found {
		return private, nil
	}
	private, err := "", errors.ErrUnsupported
	if l.overlay {
		private, err = l.mountOverlay(folder)
	}
	if err != nil {
		private, err = l.newFolder()
	}
	if err == nil {
		l.made[folder] = private
	}
	return private, err
}

func (l *layers) newFolder() (string, error) {
	l.count++
	folder := filepath.Join(l.store, "layer-"+strconv.Itoa(l.count))
	return folder, os.Mkdir(folder, 0o700)
}

func (l *layers) mountOverlay(folder string) (string, error) {
	// Folders are named by descriptor, since overlayfs reads commas and colons in a path as its own syntax.
	lower, err := os.OpenFile(folder, unix.O_PATH|unix.O_DIRECTORY, 0)
	if err != nil {
		return "", err
	}
	defer lower.Close()
	path, err := l.newFolder()
	if err != nil {
		return "", err
	}
	private, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer private.Close()
	merged := filepath.Join(workshop, filepath.Base(path))
	if err := errors.Join(os.Mkdir(path+"/upper", 0o700), os.Mkdir(path+"/work", 0o700), os.Mkdir(merged,
		0o700)); err != nil {
		return "", err
	}
	// Without "volatile", unmounting would sync the whole disk for files that are about to be deleted.
	const options = "userxattr,volatile,lowerdir=/proc/self/fd/%d," +
		"upperdir=/proc/self/fd/%[2]d/upper,workdir=/proc/self/fd/%[2]d/work"
	return merged, unix.Mount("overlay", merged, "overlay", 0, fmt.Sprintf(options, lower.Fd(), private.Fd()))
}
