// Package undo saves a project, lists what changed in it, and puts changes back. It knows nothing of the gate.
//
// A Store holds the project as it was last seen, and a history of deltas: one for each path that a scan found changed,
// with what the path held before and after. Every earlier state is the present one with deltas taken back.
//
// A path is named by its key: relative to the project's folder, or absolute if it lies outside.
package undo

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io/fs"
	"time"

	"golang.org/x/sys/unix"
)

// A kind says what a path is, and how much of it is saved. The store holds these numbers.
type kind uint8

const (
	absent        kind = 0
	file          kind = 1
	folder        kind = 2
	link          kind = 3
	gitObject     kind = 4 // kept as a hard link, since git never writes into one
	gitRef        kind = 5 // only in deltas; its value is the same whether git keeps it loose or packed
	leftOutFile   kind = 6 // too large, unreadable, or one of many ignored files; only its stamp is known
	leftOutFolder kind = 7 // ignored, and too large even to list
	rebuiltFolder kind = 8 // ignored, and a tool makes it again
)

func (k kind) leftOut() bool { return k >= leftOutFile }

// A hash names a content. The zero hash names none.
type hash [20]byte

func hashOf(content []byte) hash {
	sum := sha256.Sum256(content)
	return hash(sum[:len(hash{})])
}

// An entry is what one path holds.
type entry struct {
	kind kind
	mode uint16 // permission bits
	size int64
	hash hash
	// users is the content that the user last left here. It is zero if only an agent has written the file.
	users  hash
	target string // of a link or a ref
}

// same reports whether two entries would look the same on the disk.
func (e entry) same(other entry) bool { return e.sameContent(other) && e.mode == other.mode }

func (e entry) sameContent(other entry) bool {
	return e.kind == other.kind && e.hash == other.hash && e.target == other.target
}

func (e entry) permissions() fs.FileMode {
	mode := fs.FileMode(e.mode & 0o777)
	for bit, flag := range map[uint16]fs.FileMode{0o4000: fs.ModeSetuid, 0o2000: fs.ModeSetgid, 0o1000: fs.ModeSticky} {
		if e.mode&bit != 0 {
			mode |= flag
		}
	}
	return mode
}

// An entry is stored as its hash, its users, its kind, mode and size, and then its target.
const entryHead = 2*len(hash{}) + 1 + 2 + 8

var errDamagedEntry = errors.New("an entry is cut short")

func (e entry) encode() []byte {
	b := append(append(append(make([]byte, 0, entryHead+len(e.target)), e.hash[:]...), e.users[:]...), byte(e.kind))
	b = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint16(b, e.mode), uint64(e.size))
	return append(b, e.target...)
}

// Scan reads an entry from the database.
func (e *entry) Scan(column any) error {
	b, _ := column.([]byte)
	if len(b) < entryHead {
		return errDamagedEntry
	}
	*e = entry{
		hash: hash(b[:20]), users: hash(b[20:40]), kind: kind(b[40]), mode: binary.BigEndian.Uint16(b[41:]),
		size: int64(binary.BigEndian.Uint64(b[43:])), target: string(b[entryHead:]),
	}
	return nil
}

// A stamp changes whenever its file does. The zero stamp matches no file.
type stamp uint64

// settleTime is how old a file must be for its stamp to be trusted: within one tick of a coarse clock, a second write
// leaves the stamp as it was.
const settleTime = 2 * time.Second

func stampOf(info *unix.Stat_t) stamp {
	return mix(uint64(info.Size), uint64(info.Mtim.Nano()), uint64(info.Ctim.Nano()), info.Ino, uint64(info.Mode))
}

// contentStamp leaves out what a rename or a change of mode alters.
func contentStamp(info *unix.Stat_t) stamp {
	return mix(uint64(info.Size), uint64(info.Mtim.Nano()), info.Ino)
}

func mix(values ...uint64) stamp {
	var mixed uint64
	for _, value := range values {
		mixed = (mixed ^ value) * 0x9e3779b97f4a7c15
		mixed ^= mixed >> 29
	}
	return stamp(mixed | 1)
}

// A node is a path of the project as it was last seen.
type node struct {
	entry
	stamp    stamp
	children map[string]*node // of a folder
}

// walk visits a node and all that is under it, parents first.
func (n *node) walk(key string, visit func(key string, n *node)) {
	visit(key, n)
	for name, child := range n.children {
		child.walk(join(key, name), visit)
	}
}

func join(key, name string) string {
	if key == "" {
		return name
	}
	return key + "/" + name
}

// A delta is what became of one path between two scans.
type delta struct {
	step          int64 // the scan that found it
	key           string
	before, after entry
}
