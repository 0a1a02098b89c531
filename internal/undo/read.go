package undo

import (
	"encoding/binary"
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

func stampOnly(info *unix.Stat_t) entry {
	e := entry{kind: leftOutFile, size: info.Size}
	binary.BigEndian.PutUint64(e.hash[:], uint64(contentStamp(info)))
	return e
}

// read saves a file or a link. It brings info up to date if the file changes meanwhile.
func (sc *scan) read(at spot, old *node, info *unix.Stat_t) (entry, error) {
	s := sc.store
	if info.Mode&unix.S_IFMT == unix.S_IFLNK {
		target, err := os.Readlink(s.pathOf(at.key))
		return entry{kind: link, target: target}, err
	}
	_, inGit, _ := s.splitGit(at.key)
	if isObject(inGit) {
		name, err := s.db.keepObject(inGit, s.pathOf(at.key), info.Size)
		return entry{kind: gitObject, mode: uint16(info.Mode & 0o7777), size: info.Size, hash: name}, err
	}
	wasSaved := old != nil && old.kind == file
	if info.Size > maxFileSize && inGit != "index" || !wasSaved && !at.inGit && sc.ignored.isCrowded(parentOf(at.key)) {
		return stampOnly(info), nil
	}
	if info.Size >= largeFile {
		sc.large.Lock()
		defer sc.large.Unlock()
	}
	content, err := readSteady(at, info)
	if err != nil {
		return entry{}, err
	}
	now := entry{kind: file, mode: uint16(info.Mode & 0o7777), size: int64(len(content))}
	if inGit == "index" {
		now.hash = indexHash(content)
	} else {
		now.hash = hashOf(content)
	}
	if wasSaved && old.hash == now.hash {
		return now, nil
	}
	return now, sc.keep(now.hash, compress(content))
}

// readSteady reads a file again if it changed while it was read.
func readSteady(at spot, info *unix.Stat_t) (content []byte, err error) {
	fd, err := unix.Openat(at.folder, at.name, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	opened := os.NewFile(uintptr(fd), at.key)
	defer opened.Close()
	for range rereads {
		before := stampOf(info)
		content = make([]byte, info.Size)
		count, err := opened.ReadAt(content, 0)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		content = content[:count]
		if err := unix.Fstat(fd, info); err != nil {
			return nil, err
		}
		if stampOf(info) == before || info.Size > maxFileSize {
			break
		}
	}
	return content, nil
}

func (sc *scan) keep(name hash, compressed []byte) error {
	sc.mu.Lock()
	defer sc.mu.Unlock()
	s := sc.store
	if s.db.pending == 0 {
		if err := s.db.checkFreeSpace(int64(len(compressed))); err != nil {
			return err
		}
	}
	if err := s.db.put(name, compressed); err != nil || s.db.pending < commitBytes {
		return err
	}
	if err := s.db.commit(); err != nil {
		return err
	}
	return s.checkRoomForScan()
}

// outsideFile saves one file that lies in no saved folder.
func (sc *scan) outsideFile(key string) (entry, error) {
	var info unix.Stat_t
	err := unix.Lstat(key, &info)
	format := info.Mode & unix.S_IFMT
	switch {
	case vanished(err):
		return entry{}, nil
	case err != nil:
		return entry{}, sc.failed(key, err)
	case format != unix.S_IFREG && format != unix.S_IFLNK:
		return entry{kind: leftOutFile}, nil
	}
	found, err := sc.read(spot{folder: unix.AT_FDCWD, key: key, name: key, inGit: true}, nil, &info)
	if err != nil {
		return entry{}, sc.failed(key, err)
	}
	return found, nil
}
