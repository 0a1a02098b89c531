package keeper

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"jevpermit/internal/sandbox/layout"
)

// standIns are the files and folders that are mounted over hidden ones. Each hidden path has its own, so inotify can
// tell which one a command opened.
type standIns struct {
	inotify int // -1 if there is none; then reads go unexplained

	mu      sync.Mutex
	made    map[standIn]string
	watched map[int32]string // hidden paths, by watch descriptor
}

// A standIn is all that tells one from another.
type standIn struct {
	path, content string
	isDir, sealed bool
	// These are those of a sealed file.
	size, modified int64
	executable     bool
}

func newStandIns() *standIns {
	inotify, _ := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	return &standIns{inotify: inotify, made: map[standIn]string{}, watched: map[int32]string{}}
}

// of returns the path of a rule's stand-in.
func (s *standIns) of(rule layout.Rule) (string, error) {
	wanted := standIn{path: rule.Path, content: rule.Content, isDir: rule.IsDir}
	if rule.Access == layout.Seal && !rule.IsDir {
		info, err := os.Lstat(rule.Path)
		if err != nil {
			return "", fmt.Errorf("%w: %w", errStale, err)
		}
		wanted.sealed, wanted.size, wanted.modified = true, info.Size(), info.ModTime().UnixNano()
		wanted.executable = info.Mode()&0o100 != 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if path, found := s.made[wanted]; found {
		return path, nil
	}
	path := workshop + "/stand-in-" + strconv.Itoa(len(s.made))
	if err := wanted.create(path); err != nil {
		return "", errors.Join(err, os.Remove(path))
	}
	s.made[wanted] = path
	if rule.Content == "" {
		if watch, err := unix.InotifyAddWatch(s.inotify, path, unix.IN_OPEN); err == nil {
			s.watched[int32(watch)] = rule.Path
		}
	}
	return path, nil
}

func (s standIn) create(path string) error {
	if s.isDir {
		return os.Mkdir(path, 0o700)
	}
	if err := os.WriteFile(path, []byte(s.content), 0o600); err != nil || !s.sealed {
		return err
	}
	var mode os.FileMode
	if s.executable {
		mode = 0o100
	}
	return errors.Join(
		os.Truncate(path, s.size), os.Chtimes(path, time.Time{}, time.Unix(0, s.modified)), os.Chmod(path, mode))
}

// opened returns the hidden paths whose stand-ins were opened since it was last asked.
func (s *standIns) opened() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var paths []string
	var buffer [4096]byte
	for {
		size, err := unix.Read(s.inotify, buffer[:])
		if err != nil || size == 0 {
			return paths
		}
		// A stand-in holds no names, so every event has the same size.
		for at := 0; at+unix.SizeofInotifyEvent <= size; at += unix.SizeofInotifyEvent {
			if path, found := s.watched[int32(binary.NativeEndian.Uint32(buffer[at:]))]; found {
				paths = append(paths, path)
			}
		}
	}
}
