// Package textfile reads and writes the text files that users edit. It is the one place that knows of
// byte order marks and line ends, and it never waits on a FIFO or opens a device.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bom = "\ufeff"

// ErrNotRegular says that a path names a folder, a FIFO, a device or a socket.
var ErrNotRegular = errors.New("it is not a regular file")

// A TooLargeError says that a file is over its limit.
type TooLargeError struct{ Limit int }

func (e TooLargeError) Error() string { return fmt.Sprintf("it is over %d KiB", e.Limit>>10) }

// Open opens a regular file for reading. Its errors are of type *fs.PathError.
func Open(path string) (*os.File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: ErrNotRegular}
	}
	// The flags cover a file that is swapped for a FIFO or a terminal just now.
	return os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
}

// ReadRaw returns the bytes of a regular file of at most limit bytes. Its errors are of type *fs.PathError.
func ReadRaw(path string, limit int) ([]byte, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() == 0 { // the endless files under /proc claim to be empty
		return nil, err
	}
	tooLarge := &fs.PathError{Op: "read", Path: path, Err: TooLargeError{limit}}
	if info.Size() > int64(limit) {
		return nil, tooLarge
	}
	raw, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(raw) > limit {
		return nil, tooLarge
	}
	return raw, err
}

// Read is ReadRaw and then Decode.
func Read(path string, limit int) (string, error) {
	raw, err := ReadRaw(path, limit)
	return Decode(raw), err
}

// Decode returns UTF-8 with LF line ends and no byte order mark. It takes UTF-16 that has a mark too.
// A byte that is not UTF-8 becomes U+FFFD.
func Decode(raw []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw) // these decoders never fail
	return strings.ReplaceAll(strings.ReplaceAll(string(decoded), "\r\n", "\n"), "\r", "\n")
}

// CutBOM splits the UTF-8 byte order mark, if there is one, from the text after it.
func CutBOM(raw []byte) (mark, rest []byte) {
	rest = bytes.TrimPrefix(raw, []byte(bom))
	return raw[:len(raw)-len(rest)], rest
}

// TrimBOM drops a UTF-8 byte order mark from the start of a text or a line.
func TrimBOM[T string | []byte](text T) T {
	if len(text) >= len(bom) && string(text[:len(bom)]) == bom {
		return text[len(bom):]
	}
	return text
}

// Lines returns a scanner over a stream's lines, each of at most limit bytes and with no line end or byte order mark.
func Lines(r io.Reader, limit int) *bufio.Scanner {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(nil, limit)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line, err := bufio.ScanLines(data, atEOF)
		return advance, TrimBOM(line), err
	})
	return scanner
}
