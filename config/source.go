package config

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"jevpermit/internal/textfile"
)

const (
	maxFileSize = 256 << 10
	// A write within one tick of the file system's clock after the last can leave the stamp as it was.
	fineTick, coarseTick = 50 * time.Millisecond, 2 * time.Second
	// saveGap is how long an editor may leave a file empty or missing in the course of saving it.
	saveGap = 25 * time.Millisecond
)

// A version is the state of a file that exists. It is never modified.
type version struct {
	now *document
	// good is the document in force: now, or after a fault the last one without. It may be nil.
	good *document
}

// A source watches one file.
type source struct {
	path    string
	paths   Paths
	project bool
	format  format

	mu      sync.Mutex
	stamp   stamp
	since   time.Time // when stamp was first seen
	settled bool      // the file was read over a tick after that, so any later write changes the stamp
	raw     []byte
	current *version
}

// A stamp changes when a file does.
type stamp struct {
	device, inode     uint64
	size              int64
	modified, changed unix.Timespec
	err               error
}

var (
	errDangling = errors.New("it is a link to a file that is not there")
	errTooLarge = textfile.TooLargeError{Limit: maxFileSize}
)

func stampOf(path string) stamp {
	var info unix.Stat_t
	err := unix.Lstat(path, &info)
	if err == nil && info.Mode&unix.S_IFMT == unix.S_IFLNK {
		err = unix.Stat(path, &info)
		if absent(err) {
			err = errDangling
		}
	}
	if err != nil {
		return stamp{err: err}
	}
	device := uint64(info.Dev) //nolint:unconvert // it is narrower on macOS
	return stamp{device, info.Ino, info.Size, info.Mtim, info.Ctim, nil}
}

func absent(err error) bool { return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) }

func (s stamp) tick() time.Duration {
	if s.changed.Nsec == 0 {
		return coarseTick
	}
	return fineTick
}

// read returns the file's version, the same pointer for as long as its bytes are the same, or nil if it is not there.
func (s *source) read() *version {
	s.mu.Lock()
	defer s.mu.Unlock()
	stamp := stampOf(s.path)
	if stamp == s.stamp && s.settled || absent(stamp.err) && s.current == nil {
		return s.current
	}
	raw, err := s.fetch(stamp)
	if len(raw) == 0 && len(s.raw) > 0 {
		time.Sleep(saveGap)
		raw, err = s.fetch(stampOf(s.path))
	}
	if absent(err) {
		s.raw, s.current = nil, nil
		return nil
	}
	if err == nil && s.current != nil && s.current.now.hash != "" && bytes.Equal(raw, s.raw) {
		return s.current
	}
	next := &version{now: s.parse(raw, err)}
	if err == nil && isBlank(next.now) && s.current != nil && s.current.good != nil && !isBlank(s.current.good) {
		next.now.fail(0, "has turned empty", "write it again, or remove it if you want the defaults")
	}
	switch {
	case next.now.fault == nil:
		next.good = next.now
	case s.current == nil:
	case err != nil && s.current.now.hash == "" && *s.current.now.fault == *next.now.fault:
		return s.current
	case s.current.good != nil && s.current.good.content != "":
		// An empty file is no version to fall back on: it may have been the first half of this very save.
		next.good = s.current.good
	}
	s.raw, s.current = raw, next
	return next
}

// fetch reads the bytes that belong to a stamp just taken. A failure is tried again on the next read.
func (s *source) fetch(stamp stamp) (raw []byte, err error) {
	if stamp != s.stamp {
		s.stamp, s.since = stamp, time.Now()
	}
	settled := time.Since(s.since) > stamp.tick()
	if err = stamp.err; err == nil {
		raw, err = readFile(s.path)
	}
	s.settled = settled && err == nil
	return raw, err
}

func (s *source) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settled = false
}

// parse makes a document of the file's bytes, or of the error in reading them.
func (s *source) parse(raw []byte, err error) *document {
	d := &document{file: s.path, project: s.project, paths: s.paths}
	if err != nil {
		d.fail(0, "cannot be read: "+err.Error(), "mend or remove it")
		return d
	}
	d.content = textfile.Decode(raw)
	d.hash = fmt.Sprintf("%x", sha256.Sum256([]byte(d.content)))
	s.format(d)
	return d
}

// readFile reads a regular file of a bounded size. It opens nothing else: a FIFO would block, and a device may act.
func isBlank(d *document) bool { return strings.TrimSpace(d.content) == "" }

// readFile leaves the path out of its error, since a warning gives it.
func readFile(path string) ([]byte, error) {
	raw, err := textfile.ReadRaw(path, maxFileSize)
	if wrapped, ok := errors.AsType[*fs.PathError](err); ok {
		err = wrapped.Err
	}
	return raw, err
}
