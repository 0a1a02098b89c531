package undo

import (
	"database/sql"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// objectBatch is how many of the kept objects are listed at once.
const objectBatch = 1000

// A hashSet holds only the start of each hash, to stay small. A false match keeps some garbage, and loses nothing.
type hashSet map[[8]byte]bool

func (set hashSet) add(name hash) { set[[8]byte(name[:])] = true }

func (set hashSet) has(name []byte) bool { return len(name) == len(hash{}) && set[[8]byte(name)] }

// hashesInUse finds every hash that a file or a delta names.
func (s *Store) hashesInUse() (hashSet, error) {
	used := hashSet{}
	const entries = "SELECT entry FROM files UNION ALL SELECT before FROM deltas UNION ALL SELECT after FROM deltas"
	return used, s.db.each(entries, nil, func(row *sql.Rows) error {
		var e entry
		err := row.Scan(&e)
		used.add(e.hash)
		used.add(e.users)
		return err
	})
}

// collectGarbage removes the contents and objects that nothing names, and gives their room back to the disk.
func (s *Store) collectGarbage() error {
	used, err := s.hashesInUse()
	if err != nil {
		return err
	}
	if err := s.collectContents(used); err != nil {
		return err
	}
	for _, pragma := range []string{"PRAGMA incremental_vacuum", "PRAGMA wal_checkpoint(TRUNCATE)"} {
		if err := s.db.each(pragma, nil, func(*sql.Rows) error { return nil }); err != nil {
			return err
		}
	}
	return s.collectObjects(used)
}

func (s *Store) collectContents(used hashSet) error {
	var unused [][]byte
	err := s.db.each("SELECT hash FROM blobs", nil, func(row *sql.Rows) error {
		var name []byte
		err := row.Scan(&name)
		if !used.has(name) {
			unused = append(unused, name)
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, name := range unused {
		if err := s.db.write("DELETE FROM blobs WHERE hash = ?", name); err != nil {
			return err
		}
	}
	return s.db.commit()
}

// collectObjects also notes the room taken by the objects that the project no longer has.
func (s *Store) collectObjects(used hashSet) error {
	objects, err := os.Open(filepath.Join(s.folder, objectsName))
	if err != nil {
		return err
	}
	defer objects.Close()
	var onlyOurs int64
	for {
		batch, err := objects.Readdir(objectBatch)
		if errors.Is(err, io.EOF) {
			return os.WriteFile(filepath.Join(s.folder, objectsSizeName), strconv.AppendInt(nil, onlyOurs, 10), 0o600)
		}
		for _, object := range batch {
			name, _ := hex.DecodeString(object.Name()) // an abandoned draft has no such name, and goes
			if !used.has(name) {
				err = errors.Join(err, os.Remove(filepath.Join(objects.Name(), object.Name())))
			} else if object.Sys().(*syscall.Stat_t).Nlink == 1 {
				onlyOurs += object.Size()
			}
		}
		if err != nil {
			return err
		}
	}
}
