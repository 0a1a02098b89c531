package undo

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // git's checksum
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
)

// The layout of git's index, from gitformat-index(5).
const (
	indexHeader   = 12
	statFields    = 40 // ten numbers of four bytes
	modeOffset    = 24
	extendedFlag  = 0x4000
	stageFlagBits = 0x3000
)

// A gitIndex is git's list of staged files.
type gitIndex struct {
	idSize int
	// entries holds each entry's fields before its name, by that name, a zero byte and its stage.
	entries map[string][]byte
}

// readIndex calls visit for each entry, and reports whether the index is one whose entries say all that it holds.
func readIndex(content []byte, idSize int, visit func(name, fields []byte)) bool {
	if len(content) < indexHeader+idSize || string(content[:4]) != "DIRC" {
		return false
	}
	version := binary.BigEndian.Uint32(content[4:])
	count := binary.BigEndian.Uint32(content[8:])
	rest := content[indexHeader : len(content)-idSize]
	var name []byte
	for range count {
		size := statFields + idSize + 2
		if len(rest) >= size && binary.BigEndian.Uint16(rest[size-2:])&extendedFlag != 0 {
			size += 2
		}
		if len(rest) <= size {
			return false
		}
		start, dropped := size, len(name)
		if version == 4 {
			dropped, start = readOffset(rest, size)
		}
		length := bytes.IndexByte(rest[start:], 0)
		if length < 0 || dropped < 0 || dropped > len(name) {
			return false
		}
		name = append(name[:len(name)-dropped], rest[start:start+length]...)
		if int(binary.BigEndian.Uint16(rest[statFields+idSize:])&0xfff) != min(len(name), 0xfff) {
			return false
		}
		visit(name, rest[:size])
		end := start + length + 1
		if version != 4 {
			end = (end + 7) &^ 7
		}
		rest = rest[min(end, len(rest)):]
	}
	// An extension in capitals is a cache. Any other, such as a split index's, holds more entries.
	for len(rest) >= 8 && rest[0] >= 'A' && rest[0] <= 'Z' {
		rest = rest[min(8+int(binary.BigEndian.Uint32(rest[4:])), len(rest)):]
	}
	return len(rest) == 0
}

// readOffset reads git's variable-width number.
func readOffset(b []byte, at int) (value, end int) {
	for value = -1; at < len(b) && value < 1<<20; {
		value, at = (value+1)<<7|int(b[at]&0x7f), at+1
		if b[at-1]&0x80 == 0 {
			return value, at
		}
	}
	return -1, at
}

// staged is what an entry says without the working file's stamp: its mode, object and flags.
func staged(fields []byte) string {
	if fields == nil {
		return ""
	}
	return string(fields[modeOffset:modeOffset+4]) + string(fields[statFields:])
}

// indexHash names an index by what is staged, so that a refresh by `git status` is no change.
func indexHash(content []byte) hash {
	for _, idSize := range []int{sha1.Size, sha256.Size} {
		sum := sha256.New()
		sum.Write([]byte("index\x00"))
		readable := readIndex(content, idSize, func(name, fields []byte) {
			sum.Write(fields[modeOffset : modeOffset+4])
			sum.Write(fields[statFields:])
			sum.Write(name)
		})
		if readable {
			return hash(sum.Sum(nil))
		}
	}
	return hashOf(content)
}

func parseIndex(content []byte) (gitIndex, bool) {
	for _, idSize := range []int{sha1.Size, sha256.Size} {
		index := gitIndex{idSize: idSize, entries: map[string][]byte{}}
		readable := readIndex(content, idSize, func(name, fields []byte) {
			stage := binary.BigEndian.Uint16(fields[statFields+idSize:]) & stageFlagBits >> 12
			index.entries[string(name)+"\x00"+string(byte(stage))] = fields
		})
		if readable {
			return index, true
		}
	}
	return gitIndex{}, false
}

// mergeIndex takes back, entry by entry, what turned before into after.
func mergeIndex(before, after, now []byte) (merged []byte, clean bool) {
	old, okBefore := parseIndex(before)
	base, okAfter := parseIndex(after)
	current, okNow := parseIndex(now)
	if !okBefore || !okAfter || !okNow {
		return nil, false
	}
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(old.entries)), maps.Keys(base.entries)) {
		wanted := staged(old.entries[name])
		was := staged(base.entries[name])
		is := staged(current.entries[name])
		switch {
		case wanted == was || wanted == is:
		case is != was:
			return nil, false
		case wanted == "":
			delete(current.entries, name)
		default:
			current.entries[name] = old.entries[name]
		}
	}
	return current.encode(), true
}

// encode writes version 3, without the caches, which git makes again.
func (x gitIndex) encode() []byte {
	b := binary.BigEndian.AppendUint32([]byte("DIRC\x00\x00\x00\x03"), uint32(len(x.entries)))
	for _, name := range slices.Sorted(maps.Keys(x.entries)) {
		line := append(slices.Clone(x.entries[name]), name[:len(name)-2]...)
		b = append(append(b, line...), make([]byte, 8-len(line)%8)...)
	}
	if x.idSize == sha1.Size {
		sum := sha1.Sum(b) //nolint:gosec // git's checksum
		return append(b, sum[:]...)
	}
	sum := sha256.Sum256(b)
	return append(b, sum[:]...)
}
