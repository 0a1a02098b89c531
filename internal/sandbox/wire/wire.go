// Package wire moves open files and bytes between sockets.
package wire

import (
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"time"
)

// maxFiles is the most files that one message carries.
const maxFiles = 4

// Send writes a message of at least one byte, together with open files.
func Send(connection *net.UnixConn, message []byte, files ...*os.File) error {
	descriptors := make([]int, len(files))
	for i, file := range files {
		descriptors[i] = Descriptor(file)
	}
	var rights []byte
	if len(files) > 0 {
		rights = syscall.UnixRights(descriptors...)
	}
	_, _, err := connection.WriteMsgUnix(message, rights, nil)
	return err
}

// Descriptor returns a file's number, or -1. Unlike File.Fd it leaves the blocking mode, which others may share, alone.
func Descriptor(file syscall.Conn) int {
	descriptor := -1
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { descriptor = int(fd) })
	}
	return descriptor
}

// Receive fills message, and returns the files that were sent with it.
func Receive(connection *net.UnixConn, message []byte) ([]*os.File, error) {
	control := make([]byte, syscall.CmsgSpace(4*maxFiles))
	size, controlSize, _, _, err := connection.ReadMsgUnix(message, control)
	if err != nil {
		return nil, err
	}
	headers, err := syscall.ParseSocketControlMessage(control[:controlSize])
	var files []*os.File
	for _, header := range headers {
		descriptors, rightsErr := syscall.ParseUnixRights(&header)
		err = errors.Join(err, rightsErr)
		for _, descriptor := range descriptors {
			files = append(files, os.NewFile(uintptr(descriptor), "received"))
		}
	}
	if err == nil {
		_, err = io.ReadFull(connection, message[size:])
	}
	if err != nil {
		CloseAll(files)
		return nil, err
	}
	return files, nil
}

// CloseAll closes each of a list.
func CloseAll[C io.Closer](list []C) {
	for _, item := range list {
		item.Close()
	}
}

// Connection turns a socket's file into a connection, and closes the file.
func Connection(file *os.File) (*net.UnixConn, error) {
	defer file.Close()
	connection, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	local, ok := connection.(*net.UnixConn)
	if !ok {
		connection.Close()
		return nil, errors.New("not a Unix socket")
	}
	return local, nil
}

// Join copies between two connections until both directions have ended, and closes them.
func Join(a, b net.Conn) {
	defer a.Close()
	defer b.Close()
	done := make(chan struct{})
	go func() {
		defer close(done)
		pour(a, b)
	}()
	pour(b, a)
	<-done
}

// pour passes the end of a stream on, so that a peer that has finished sending still gets its answer.
func pour(to, from net.Conn) {
	_, err := io.Copy(to, from)
	if half, ok := to.(interface{ CloseWrite() error }); ok && err == nil {
		_ = half.CloseWrite()
		return
	}
	to.Close()
}

// Serve hands each connection to a goroutine of its own, until the listener is closed.
func Serve(listener net.Listener, handle func(net.Conn)) {
	for {
		connection, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(acceptPause)
			continue
		}
		go handle(connection)
	}
}

// acceptPause gives a process that is out of file descriptors time to close some.
const acceptPause = 50 * time.Millisecond
