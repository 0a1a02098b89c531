package layout

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// maxLinks is the kernel's bound on the links in one path.
const maxLinks = 40

// A place is where a path leads.
type place struct {
	path     string // without links
	existing string // the longest start of path that exists
	isDir    bool   // of existing
	links    []Link // followed on the way
}

func (p place) exists() bool { return p.path == p.existing }

func (p place) canBeMade() bool { return p.isDir && p.existing != "/" }

// A finder follows paths, and remembers the folders that it has been through.
type finder struct{ known map[string]place }

func newFinder() *finder {
	return &finder{known: map[string]place{"/": {path: "/", existing: "/", isDir: true}}}
}

// Resolve follows the links in an absolute path, whose end need not exist.
func Resolve(path string) (string, error) {
	found, err := newFinder().find(path)
	return found.path, err
}

func (f *finder) find(path string) (place, error) {
	if !filepath.IsAbs(path) {
		return place{}, fmt.Errorf("%q is not an absolute path", path)
	}
	return f.follow(filepath.Clean(path), maxLinks)
}

func (f *finder) follow(path string, linksLeft int) (place, error) {
	if found, known := f.known[path]; known {
		return found, nil
	}
	folder, err := f.follow(filepath.Dir(path), linksLeft)
	if err != nil {
		return place{}, err
	}
	found, err := f.enter(folder, filepath.Base(path), linksLeft)
	if err == nil {
		f.known[path] = found
	}
	return found, err
}

// enter goes from a folder to one name in it.
func (f *finder) enter(folder place, name string, linksLeft int) (place, error) {
	next := folder
	next.path = filepath.Join(folder.path, name)
	if !folder.exists() || !folder.isDir {
		return next, nil
	}
	info, err := os.Lstat(next.path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENAMETOOLONG):
		return next, nil
	case errors.Is(err, fs.ErrPermission) && !mayUnlock(folder.path):
		next.isDir = false // out of a command's reach too
		return next, nil
	case err != nil:
		return place{}, err
	case info.Mode()&fs.ModeSymlink == 0:
		next.existing, next.isDir = next.path, info.IsDir()
		return next, nil
	}
	target, err := os.Readlink(next.path)
	if err != nil {
		return place{}, err
	}
	next.links = append(slices.Clone(folder.links), Link{next.path, target})
	if linksLeft == 0 {
		next.isDir = false // a loop of links leads nowhere
		return next, nil
	}
	return f.followLink(folder.path, next.links, linksLeft-1)
}

// followLink follows the last of links, which lies in folder. It goes name by name, since ".." after a link leads to
// the parent of the link's target.
func (f *finder) followLink(folder string, links []Link, linksLeft int) (place, error) {
	target := links[len(links)-1].Target
	if filepath.IsAbs(target) {
		folder = "/"
	}
	at, err := f.follow(folder, linksLeft)
	for name := range strings.SplitSeq(target, "/") {
		if err != nil {
			break
		}
		at, err = f.follow(filepath.Join(at.path, name), linksLeft)
		for _, link := range at.links {
			if !slices.Contains(links, link) {
				links = append(links, link)
			}
		}
	}
	at.links = links
	return at, err
}

// mayUnlock reports whether a command might change the mode of a folder that cannot be entered now.
func mayUnlock(folder string) bool {
	var stat syscall.Stat_t
	return syscall.Stat(folder, &stat) != nil || int(stat.Uid) == os.Getuid()
}
