package contain

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"jevpermit/config/rebuilt"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/sandbox/layout"
)

const (
	// Outside the project, credentials are looked for this deep in the home folder, and in this many folders.
	homeDepth   = 3
	homeFolders = 300
	// maxFollowed is how many hidden files are followed when their folder moves. The folders of any more cannot move.
	maxFollowed = 128
	// settleTime is how long after a change a folder's time is not trusted to show the next.
	settleTime = 2 * time.Second
)

// A finder finds what a sandbox must hide or guard. It lists again only the folders that have changed.
type finder struct {
	policy   *policy.Policy // by which the listings were sorted
	listings map[string]*listing
	followed map[uint64]*os.File // the hidden files, by inode; an open file knows where it has been moved to
}

// A listing is what matters in one folder.
type listing struct {
	stamp       stamp // zero until the folder has settled
	folders     []string
	credentials []string
	protected   []string // under gate.protectedPaths
	isRepo      bool
}

type stamp struct {
	inode   uint64
	changed int64
}

// findings are what one search has found.
type findings struct {
	credentials, protected, repositories []string
}

func (f *finder) list(folder, project string) (*listing, error) {
	var info unix.Stat_t
	err := unix.Lstat(folder, &info)
	now := stamp{info.Ino, info.Ctim.Nano()}
	if known := f.listings[folder]; err == nil && known != nil && known.stamp == now {
		return known, nil
	}
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return &listing{}, nil
	}
	found := &listing{}
	if errors.Is(err, fs.ErrPermission) {
		found.protected = []string{folder} // its owner could open it up again, and what it holds is not known
		return found, nil
	}
	for _, entry := range entries {
		path := folder + "/" + entry.Name()
		switch {
		case entry.Name() == ".git":
			found.isRepo = true
		case f.policy.IsUserProtected(project, path):
			found.protected = append(found.protected, path)
		case f.policy.IsCredential(path) && !isVirtualEnvironment(path, entry):
			found.credentials = append(found.credentials, path)
		case entry.IsDir() && !rebuilt.CertainFolder(entry.Name()) && !isVirtualEnvironment(path, entry):
			found.folders = append(found.folders, path)
		}
	}
	if err == nil && time.Since(time.Unix(0, now.changed)) > settleTime {
		found.stamp = now
	}
	f.listings[folder] = found
	return found, err
}

// isVirtualEnvironment tells Python's folder, which some name .env, from a dotenv file. It holds the public
// certificates that pip needs, under a credential's name.
func isVirtualEnvironment(path string, entry fs.DirEntry) bool {
	if !entry.IsDir() || !strings.Contains(entry.Name(), "env") {
		return false
	}
	_, err := os.Lstat(path + "/pyvenv.cfg")
	return err == nil
}

// search looks through the whole project, and through the top of the home folder.
func (f *finder) search(rules *policy.Policy, project, home string) (found findings, err error) {
	if f.policy != rules {
		f.policy, f.listings = rules, map[string]*listing{}
	}
	var pending []string
	if project != "" {
		pending = []string{project}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		listed, err := f.list(pending[0], project)
		if err != nil {
			return found, err
		}
		found.add(listed)
		if listed.isRepo {
			found.repositories = append(found.repositories, pending[0])
		}
		pending = append(pending, listed.folders...)
	}
	if home == "" {
		return found, nil
	}
	pending = []string{home}
	for i := 0; i < min(len(pending), homeFolders); i++ {
		listed, err := f.list(pending[i], project)
		if err != nil {
			return found, err
		}
		found.add(listed)
		for _, folder := range listed.folders {
			isToolchain := strings.HasPrefix(filepath.Base(folder), ".") || filepath.Base(folder) == "Library"
			if folder != project && !isToolchain && strings.Count(folder[len(home):], "/") <= homeDepth {
				pending = append(pending, folder)
			}
		}
	}
	return found, nil
}

func (found *findings) add(listed *listing) {
	found.credentials = append(found.credentials, listed.credentials...)
	found.protected = append(found.protected, listed.protected...)
}

// hide returns the rule for a credential in the project. If the system can say where the file goes, its folder may move.
func (f *finder) hide(path string) layout.Rule {
	rule := layout.Rule{Path: path, Access: layout.Hide}
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return rule
	}
	inode := info.Sys().(*syscall.Stat_t).Ino
	if f.followed[inode] == nil && len(f.followed) < maxFollowed {
		opened, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
		if err != nil {
			return rule
		}
		if now, _ := placeOf(opened); now != path {
			_ = opened.Close()
			return rule
		}
		if f.followed == nil {
			f.followed = map[uint64]*os.File{}
		}
		f.followed[inode] = opened
	}
	rule.Movable, rule.Inode = f.followed[inode] != nil, inode
	return rule
}

// followedPlaces lists where the hidden files are now.
func (f *finder) followedPlaces() (paths []string) {
	for inode, opened := range f.followed {
		if path, exists := placeOf(opened); exists {
			paths = append(paths, path)
		} else {
			_ = opened.Close()
			delete(f.followed, inode)
		}
	}
	return paths
}

func placeOf(opened *os.File) (path string, exists bool) {
	path, err := os.Readlink(fmt.Sprint("/proc/self/fd/", opened.Fd()))
	if err != nil {
		return "", false
	}
	_, err = os.Lstat(path)
	return path, err == nil
}

func (f *finder) close() {
	for _, opened := range f.followed {
		_ = opened.Close()
	}
	f.followed = nil
}
