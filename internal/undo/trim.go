package undo

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"jevpermit/internal/textfile"
)

// trimEvery is how often a store that is within its size looks for changes that are too old.
const trimEvery = time.Hour

// Size is the room that the store in a folder takes. A git object that the project still has takes none.
func Size(folder string) int64 {
	total := objectsSize(folder)
	for _, suffix := range []string{"", "-wal"} {
		if info, err := os.Stat(filepath.Join(folder, databaseName+suffix)); err == nil {
			total += info.Size()
		}
	}
	return total
}

// objectsSizeName is the file that notes the room that the objects took at the latest trim, since counting is slow.
const objectsSizeName = "objects.size"

// objectsSize is 0 before the first trim.
func objectsSize(folder string) int64 {
	written, _ := textfile.Read(filepath.Join(folder, objectsSizeName), 32)
	size, _ := strconv.ParseInt(written, 10, 64)
	return size
}

func (s *Store) usedBytes() (int64, error) {
	used, err := s.db.number(
		"SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
	)
	return used + objectsSize(s.folder), err
}

// checkRoomForScan stops a scan that would take the store far past its bound. Old changes can make room only afterwards.
func (s *Store) checkRoomForScan() error {
	used, err := s.usedBytes()
	if err == nil && used > s.options.MaxBytes+min(s.usedBefore, s.options.MaxBytes) {
		return s.errTooLarge()
	}
	return err
}

func (s *Store) errTooLarge() error {
	return fmt.Errorf("the project does not fit in the store's %d MB", s.options.MaxBytes>>20)
}

// trimLocked drops the changes that are too old, and then as many as it takes to fit: the oldest first, but lost
// work last.
func (s *Store) trimLocked() error {
	used, err := s.usedBytes()
	if err != nil || used <= s.options.MaxBytes && s.now().Sub(s.trimmed) < trimEvery && !s.objectsOrphaned {
		return err
	}
	s.trimmed, s.objectsOrphaned = s.now(), false
	if err := s.drop("at < ?", s.now().Add(-s.options.MaxAge).UnixMilli()); err != nil {
		return err
	}
	for batch := int64(1); ; batch += batch/2 + 1 {
		if err := s.collectGarbage(); err != nil {
			return err
		}
		used, err := s.usedBytes()
		if err != nil || used <= s.options.MaxBytes {
			return err
		}
		ordinary, err := s.db.number("SELECT count(*) FROM changes WHERE ended = 1 AND lost = 0")
		if err != nil {
			return err
		}
		left, err := s.db.number("SELECT count(*) FROM changes WHERE ended = 1")
		if err != nil || left == 0 {
			return errors.Join(err, s.errTooLarge())
		}
		err = s.drop("seq IN (SELECT seq FROM changes WHERE ended = 1 ORDER BY lost, seq LIMIT ?)",
			max(1, min(batch, ordinary)))
		if err != nil {
			return err
		}
	}
}

// drop removes the ended changes that meet an SQL condition, and notes how far the history now has gaps.
func (s *Store) drop(condition string, argument int64) error {
	chosen := "SELECT seq FROM changes WHERE ended = 1 AND " + condition
	newest, err := s.db.number(
		"SELECT max(coalesce(max(step), 0), coalesce((SELECT value FROM counters WHERE name = 'dropped'), 0)) "+
			"FROM deltas WHERE change IN ("+chosen+")",
		argument,
	)
	if err != nil {
		return err
	}
	return errors.Join(
		s.db.setCounter("dropped", newest),
		s.db.write("DELETE FROM deltas WHERE change IN ("+chosen+")", argument),
		s.db.write("DELETE FROM changes WHERE seq IN ("+chosen+")", argument),
	)
}
