package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"jevpermit/config"
)

// A Writer appends to the log. It is safe for concurrent use.
type Writer struct {
	path     string
	mu       sync.Mutex
	rotation config.Log
	file     *os.File // nil until the first record, and after a failure
	info     fs.FileInfo
	size     int64 // after our last whole line; any other size means that the file may end in a torn one
	closed   bool
}

// NewWriter touches no file until the first Append. A MaxMegabytes of zero never rotates.
func NewWriter(path string, rotation config.Log) *Writer {
	return &Writer{path: path, rotation: rotation}
}

// Configure changes the rotation from the next record on.
func (w *Writer) Configure(rotation config.Log) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.rotation = rotation
}

// Append sets V, and Time if it is zero. The record is in the file when it returns nil.
// After an error the next Append starts afresh.
func (w *Writer) Append(r Record) error {
	if r.Time.IsZero() {
		r.Time = time.Now()
	}
	line := bytes.NewBufferString("\n") // written only after a torn line
	if err := encode(line, &r); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.closed {
		return fs.ErrClosed
	}
	err := w.write(line.Bytes())
	if err != nil {
		_ = w.release()
	}
	return err
}

func (w *Writer) write(line []byte) error {
	size, err := w.open()
	if err != nil {
		return err
	}
	// A log that cannot be rotated grows, rather than lose the record.
	limit := int64(w.rotation.MaxMegabytes) << 20
	if limit > 0 && size > 0 && size+int64(len(line)) > limit && rotate(w.path, w.rotation.Keep) == nil {
		if size, err = w.open(); err != nil {
			return err
		}
	}
	if size == w.size || w.endsLine(size) {
		line = line[1:]
	}
	w.size = size + int64(len(line))
	_, err = w.file.Write(line)
	return err
}

// open makes w.file the file that is at the path now, which may have been deleted or moved, and gives its size.
func (w *Writer) open() (size int64, err error) {
	if w.file != nil {
		if info, err := os.Stat(w.path); err == nil && os.SameFile(info, w.info) {
			return info.Size(), nil
		}
		_ = w.release()
	}
	if w.file, err = openLog(w.path); err != nil {
		return 0, err
	}
	if w.info, err = w.file.Stat(); err != nil {
		return 0, err
	}
	if mode := w.info.Mode(); mode.IsRegular() && mode&0o077 != 0 {
		_ = w.file.Chmod(0o600) // the original extension left its log readable by all, and ours says more
	}
	w.size = 0
	return w.info.Size(), nil
}

func openLog(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// A pipe would take a few records, and then keep the engine waiting for ever.
	if info, err := os.Stat(path); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		return nil, &fs.PathError{Op: "open", Path: path, Err: errors.New("it is a pipe, and not a file")}
	}
	return os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
}

func (w *Writer) endsLine(size int64) bool {
	last := []byte{'\n'}
	_, _ = w.file.ReadAt(last, size-1) // an empty file leaves the newline there
	return last[0] == '\n'
}

func (w *Writer) release() error {
	file := w.file
	w.file = nil
	if file == nil {
		return nil
	}
	return file.Close()
}

// Close closes the log. Later appends fail.
func (w *Writer) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	return w.release()
}
