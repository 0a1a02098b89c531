package undo

import (
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sys/unix"
	_ "modernc.org/sqlite" // the driver
)

// FormatVersion is the format of the stores that this program writes.
const FormatVersion = 1

const (
	databaseName = "store.db"
	objectsName  = "objects"
	// commitBytes bounds a transaction, since a huge one takes twice its size on the disk.
	commitBytes = 8 << 20
	// The store leaves this much of its disk free, or a twentieth of a small disk.
	reservedBytes = 512 << 20
)

const schema = `
CREATE TABLE blobs (hash BLOB NOT NULL UNIQUE, zstd BLOB NOT NULL);
CREATE TABLE files (key BLOB PRIMARY KEY, entry BLOB NOT NULL, stamp INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE changes (seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, step INTEGER NOT NULL,
	at INTEGER NOT NULL, ended INTEGER NOT NULL, lost INTEGER NOT NULL, about TEXT NOT NULL);
CREATE TABLE deltas (change INTEGER NOT NULL, step INTEGER NOT NULL, key BLOB NOT NULL, before BLOB NOT NULL,
	after BLOB NOT NULL);
CREATE INDEX deltas_by_change ON deltas (change);
CREATE TABLE journal (key BLOB NOT NULL, before BLOB NOT NULL, after BLOB NOT NULL);
CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL);`

var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(2),
			zstd.WithWindowSize(1<<20), zstd.WithLowerEncoderMem(true), zstd.WithZeroFrames(true)) // these options are valid
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
		return decoder
	})
)

// A database is a store's files. Its writes join one transaction, until commit.
type database struct {
	folder     string
	sql        *sql.DB
	statements map[string]*sql.Stmt
	writing    bool
	pending    int // bytes of content since the last commit
}

func openDatabase(folder string) (*database, error) {
	path := filepath.Join(folder, databaseName)
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	// SQLite gives its side files the mode of this one.
	created, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	_ = created.Close()
	address := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=synchronous(NORMAL)&_pragma=secure_delete(FAST)" +
		"&_pragma=journal_size_limit(4194304)&_pragma=temp_store(MEMORY)"}
	handle, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	handle.SetMaxOpenConns(1)
	db := &database{folder: folder, sql: handle, statements: map[string]*sql.Stmt{}}
	if err := db.checkFormat(); err != nil {
		db.close()
		return nil, err
	}
	return db, nil
}

func (db *database) checkFormat() error {
	version, err := db.number("PRAGMA user_version")
	switch {
	case err != nil:
		return err
	case version > FormatVersion:
		return fmt.Errorf("it has format %d, from a newer program, and this one reads %d", version, FormatVersion)
	case version == 0:
		_, err = db.sql.Exec("PRAGMA auto_vacuum=2; PRAGMA journal_mode=WAL; BEGIN;" + schema +
			fmt.Sprintf("PRAGMA user_version=%d; COMMIT", FormatVersion))
	}
	return err
}

// close drops what was not committed.
func (db *database) close() { _ = db.sql.Close() }

func (db *database) prepared(query string) (statement *sql.Stmt, err error) {
	statement = db.statements[query]
	if statement == nil {
		statement, err = db.sql.Prepare(query)
		db.statements[query] = statement
	}
	return statement, err
}

func (db *database) write(query string, args ...any) error {
	if !db.writing {
		if _, err := db.sql.Exec("BEGIN IMMEDIATE"); err != nil {
			return err
		}
		db.writing = true
	}
	statement, err := db.prepared(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return err
}

func (db *database) commit() error {
	if !db.writing {
		return nil
	}
	db.writing, db.pending = false, 0
	_, err := db.sql.Exec("COMMIT")
	return err
}

// each calls read for every row of a query. read must not use the database.
func (db *database) each(query string, args []any, read func(*sql.Rows) error) error {
	statement, err := db.prepared(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := read(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// number is the result of a query for one number, or 0 if it finds no row.
func (db *database) number(query string, args ...any) (n int64, err error) {
	err = db.each(query, args, func(row *sql.Rows) error { return row.Scan(&n) })
	return n, err
}

func (db *database) counter(name string) (int64, error) {
	return db.number("SELECT value FROM counters WHERE name = ?", name)
}

func (db *database) setCounter(name string, value int64) error {
	return db.write("INSERT OR REPLACE INTO counters VALUES (?, ?)", name, value)
}

// put keeps a content that has been through compress.
func (db *database) put(name hash, compressed []byte) error {
	db.pending += len(compressed) + len(name)
	return db.write("INSERT OR IGNORE INTO blobs VALUES (?, ?)", name[:], compressed)
}

func compress(content []byte) []byte { return compressor().EncodeAll(content, nil) }

func (db *database) content(name hash) ([]byte, error) {
	var compressed []byte
	err := db.each("SELECT zstd FROM blobs WHERE hash = ?", []any{name[:]}, func(row *sql.Rows) error {
		return row.Scan(&compressed)
	})
	if err != nil {
		return nil, err
	}
	content, err := decompressor().DecodeAll(compressed, nil) // which checks the frame's checksum
	if err != nil || len(compressed) == 0 {
		return nil, fmt.Errorf("the store is damaged: the content %x is missing or cannot be read", name[:6])
	}
	return content, nil
}

func (db *database) checkFreeSpace(wanted int64) error {
	var disk unix.Statfs_t
	if err := unix.Statfs(db.folder, &disk); err != nil {
		return err
	}
	block := int64(disk.Bsize) //nolint:unconvert // it is narrower on macOS
	free, total := int64(disk.Bavail)*block, int64(disk.Blocks)*block
	if free-wanted < min(reservedBytes, total/20) {
		return fmt.Errorf("the disk that holds %s is nearly full", db.folder)
	}
	return nil
}
