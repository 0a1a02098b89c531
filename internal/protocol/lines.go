package protocol

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"
	"sync"
	"time"
)

// ErrTooLong reports a line over MaxMessage. The line has been skipped, and the next can be read.
var ErrTooLong = errors.New("the message is over the limit of 16 MiB")

// writeTimeout is how long a peer may leave a message unread before it loses its connection.
const writeTimeout = 5 * time.Second

// Lines frames a connection as one message a line. It is a jrpc2 channel.
type Lines struct {
	conn    net.Conn
	reader  *LineReader
	writing sync.Mutex
}

// NewLines frames conn, reading lines of at most limit bytes.
func NewLines(conn net.Conn, limit int) *Lines {
	return &Lines{conn: conn, reader: NewLineReader(conn, limit)}
}

// Send writes one message. A failure closes the connection, since half a line may have gone out.
func (l *Lines) Send(message []byte) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	err := l.conn.SetWriteDeadline(time.Now().Add(writeTimeout))
	if err == nil {
		_, err = l.conn.Write(append(message, '\n'))
	}
	if err != nil {
		_ = l.conn.Close()
	}
	return err
}

// Recv reads one message. With ErrTooLong it returns the start of the line.
func (l *Lines) Recv() ([]byte, error) { return l.reader.Next() }

// Close closes the connection.
func (l *Lines) Close() error { return l.conn.Close() }

// A LineReader reads lines of a bounded length, and goes on after one that is longer.
type LineReader struct {
	reader *bufio.Reader
	limit  int
}

// NewLineReader reads lines of at most limit bytes.
func NewLineReader(input io.Reader, limit int) *LineReader {
	return &LineReader{bufio.NewReaderSize(input, 16<<10), limit}
}

// Next returns a line without its newline, which the last may lack. With ErrTooLong it returns the start of the line.
func (l *LineReader) Next() ([]byte, error) {
	var line bytes.Buffer // it doubles, where append would copy a huge line dozens of times
	for size := 0; ; {
		part, err := l.reader.ReadSlice('\n')
		size += len(part)
		if size <= l.limit+1 {
			line.Write(part)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil && (size == 0 || !errors.Is(err, io.EOF)):
			return nil, err
		case size > l.limit+1:
			return line.Bytes(), ErrTooLong
		default:
			return bytes.TrimSuffix(line.Bytes(), []byte("\n")), nil
		}
	}
}

// Buffered reports whether more input has already arrived.
func (l *LineReader) Buffered() bool { return l.reader.Buffered() > 0 }
