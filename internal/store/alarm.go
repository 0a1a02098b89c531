package store

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// pollGap is how often the log is looked at where the system cannot watch it.
const pollGap = 250 * time.Millisecond

// An alarm says when a file may have changed.
type alarm struct {
	path    string
	watcher *fsnotify.Watcher // nil if the user's inotify instances or watches are used up
}

func newAlarm(path string) *alarm {
	a := &alarm{path: path}
	if watcher, err := fsnotify.NewWatcher(); err == nil {
		a.watcher = watcher
		a.watch()
	}
	return a
}

// watch watches the file's folder or, while that is missing, the nearest one above it.
func (a *alarm) watch() {
	for _, old := range a.watcher.WatchList() {
		_ = a.watcher.Remove(old)
	}
	if a.watchFolder(filepath.Dir(a.path)) != nil {
		a.close()
	}
}

func (a *alarm) watchFolder(dir string) error {
	err := a.watcher.Add(dir)
	if !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := a.watchFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	_ = a.watcher.Add(dir) // it may have been made before its parent was watched
	return nil
}

// wait returns true once the file may have changed, and false when ctx ends.
func (a *alarm) wait(ctx context.Context) bool {
	for a.watcher != nil {
		select {
		case <-ctx.Done():
			return false
		case <-a.watcher.Errors: // events were dropped
			a.watch()
			return true
		case event := <-a.watcher.Events:
			if strings.HasPrefix(a.path, filepath.Clean(event.Name)+"/") {
				a.watch()
				return true
			}
			if event.Name == a.path {
				return true
			}
		}
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pollGap):
		return true
	}
}

func (a *alarm) close() {
	if a.watcher != nil {
		_ = a.watcher.Close()
		a.watcher = nil
	}
}
