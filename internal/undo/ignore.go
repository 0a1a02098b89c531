package undo

import (
	"io/fs"
	"path"
	"path/filepath"
	"sync"

	"github.com/git-pkgs/gitignore"

	"jevpermit/config/rebuilt"
	"jevpermit/internal/gitread"
	"jevpermit/internal/textfile"
)

const (
	// maxIgnoredFiles is the most files that an ignored folder may hold for their content to be saved.
	maxIgnoredFiles = 200
	// maxWatchedFiles is the most that it may hold for changes to them to be noticed.
	maxWatchedFiles = 10_000
	maxIgnoreFile   = 1 << 20
)

// ignoreRules decide, for one scan, which new files and folders are left out. An ignore file that cannot be read
// ignores nothing, so more is saved.
type ignoreRules struct {
	store *Store

	mu       sync.Mutex
	matchers map[string]*gitignore.Matcher // by root
	loaded   map[string]bool               // the folders whose .gitignore has been read
	tops     map[string]string             // of each folder, the highest ignored one at or above it
	crowded  map[string]bool               // by top
}

func newIgnoreRules(s *Store) *ignoreRules {
	return &ignoreRules{
		store: s, matchers: map[string]*gitignore.Matcher{}, loaded: map[string]bool{}, tops: map[string]string{},
		crowded: map[string]bool{},
	}
}

func (r *ignoreRules) kindOfNewFolder(key string) kind {
	r.mu.Lock()
	defer r.mu.Unlock()
	name, ignored := path.Base(key), r.topLocked(key) != ""
	switch {
	case rebuilt.CertainFolder(name) && (ignored || r.store.options.GitFolder == ""):
		if name != "node_modules" || !r.holdsTracked(key) {
			return rebuiltFolder
		}
	case !ignored:
	case rebuilt.Folder(name) && !r.holdsTracked(key):
		return rebuiltFolder
	case r.isCrowdedLocked(key) && holdsMoreThan(r.store.pathOf(key), maxWatchedFiles):
		return leftOutFolder
	}
	return folder
}

// kindOfLeftOutFolder has a folder saved from now on if the reason to leave it out has gone: git no longer ignores it,
// or it has been emptied. A large one stays out, since a call that only removes .gitignore must not fill the store.
func (r *ignoreRules) kindOfLeftOutFolder(key string, was kind, changed bool) kind {
	name := path.Base(key)
	if was == rebuiltFolder && rebuilt.CertainFolder(name) {
		return rebuiltFolder
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case rebuilt.Folder(name) && r.topLocked(key) != "":
		return rebuiltFolder
	case (was == rebuiltFolder || changed) && !holdsMoreThan(r.store.pathOf(key), maxIgnoredFiles):
		return folder
	}
	return leftOutFolder
}

// isCrowded reports whether a folder lies in an ignored one with too many files to save.
func (r *ignoreRules) isCrowded(key string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.isCrowdedLocked(key)
}

func (r *ignoreRules) isCrowdedLocked(key string) bool {
	top := r.topLocked(key)
	crowded, known := r.crowded[top]
	if !known && top != "" {
		crowded = holdsMoreThan(r.store.pathOf(top), maxIgnoredFiles) && !r.holdsTracked(top)
		r.crowded[top] = crowded
	}
	return crowded
}

// ignoresFile reports whether git ignores a file.
func (r *ignoreRules) ignoresFile(key string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.topLocked(parentOf(key)) != "" || r.matchesLocked(key, "")
}

func (r *ignoreRules) topLocked(key string) string {
	top, known := r.tops[key]
	if root, inRoot := r.store.rootOf(key); known || !inRoot || key == root {
		return top
	}
	top = r.topLocked(parentOf(key))
	if top == "" && r.matchesLocked(key, "/") {
		top = key
	}
	r.tops[key] = top
	return top
}

// matchesLocked needs the ignore files above the key's folder to be loaded, as topLocked leaves them.
func (r *ignoreRules) matchesLocked(key, suffix string) bool {
	root, _ := r.store.rootOf(key)
	inRoot := func(key string) string { return path.Join("/", key[len(root):])[1:] }
	add := func(file, folder string) {
		patterns, _ := textfile.Read(file, maxIgnoreFile)
		r.matchers[root].AddPatterns([]byte(patterns), folder)
	}
	if r.matchers[root] == nil {
		r.matchers[root] = gitignore.New("")
		add(r.store.options.IgnoreFile, "")
		add(filepath.Join(r.store.options.GitFolder, "info", "exclude"), "")
	}
	if folder := parentOf(key); !r.loaded[folder] {
		r.loaded[folder] = true
		add(filepath.Join(r.store.pathOf(folder), ".gitignore"), inRoot(folder))
	}
	return r.matchers[root].Match(inRoot(key) + suffix)
}

// holdsTracked reports whether git tracks a file in an ignored folder. If it cannot tell, the folder is saved.
func (r *ignoreRules) holdsTracked(key string) bool {
	tracked, err := gitread.Tracked(r.store.pathOf(key))
	return len(tracked) > 0 || err != nil
}

func holdsMoreThan(top string, limit int) bool {
	count := 0
	_ = filepath.WalkDir(top, func(_ string, found fs.DirEntry, err error) error {
		if err == nil && !found.IsDir() {
			count++
		}
		if count > limit {
			return fs.SkipAll
		}
		return nil
	})
	return count > limit
}
