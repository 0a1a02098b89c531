package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"jevpermit/config"
)

// ErrRunning reports that another engine answers on the socket.
var ErrRunning = errors.New("an engine is already running")

// handover is how long the holder of the lock gets to finish starting or ending.
const handover = 3 * time.Second

// socketCheck is how often the engine looks whether its socket is still there.
const socketCheck = time.Second

// A socket is the engine's hold on its address.
type socket struct {
	path     string
	lock     *flock.Flock
	listener *net.UnixListener
	file     fs.FileInfo // as it was bound
}

// listen locks the agent folder, then binds. Only the holder of the lock may remove a stale socket file.
func listen(ctx context.Context, paths config.Paths) (*socket, error) {
	if err := os.MkdirAll(paths.Agent, 0o700); err != nil {
		return nil, err
	}
	lock, err := takeLock(ctx, paths)
	if err != nil {
		return nil, err
	}
	s := &socket{path: paths.Socket, lock: lock}
	if err := s.bind(); err != nil {
		s.unlock()
		return nil, err
	}
	return s, nil
}

func (s *socket) unlock() { _ = s.lock.Unlock() }

// keep hands each listener to accept, and binds again if the socket's file is deleted. When ctx ends it removes the
// file, unless that has become another engine's.
func (s *socket) keep(ctx context.Context, accept func(net.Listener)) {
	accept(s.listener)
	checks := time.NewTicker(socketCheck)
	defer checks.Stop()
	for {
		select {
		case <-ctx.Done():
			if s.isOurs() {
				_ = os.Remove(s.path)
			}
			_ = s.listener.Close()
			return
		case <-checks.C:
		}
		if _, err := os.Lstat(s.path); !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		// If the whole folder has gone, so has the lock, and the address is free for a new engine.
		if _, err := os.Lstat(s.lock.Path()); err != nil {
			continue
		}
		old := s.listener
		if err := s.bind(); err == nil {
			_ = old.Close()
			accept(s.listener)
		}
	}
}

func (s *socket) isOurs() bool {
	info, err := os.Lstat(s.path)
	return err == nil && os.SameFile(info, s.file) && info.ModTime().Equal(s.file.ModTime())
}

func takeLock(ctx context.Context, paths config.Paths) (*flock.Flock, error) {
	if info, err := os.Stat(paths.Lock()); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file; remove it", paths.Lock())
	}
	lock := flock.New(paths.Lock(), flock.SetPermissions(0o600))
	for deadline := time.Now().Add(handover); time.Now().Before(deadline) &&
		ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		locked, err := lock.TryLock()
		switch {
		case err != nil:
			return nil, fmt.Errorf("cannot lock %s: %w", paths.Lock(), err)
		case answers(paths.Socket):
			_ = lock.Unlock()
			return nil, ErrRunning
		case locked:
			return lock, nil
		}
	}
	return nil, fmt.Errorf("another engine holds %s but does not answer on %s; "+
		"end it, or give both the same JEVPERMIT_SOCKET", paths.Lock(), paths.Socket)
}

func answers(socket string) bool {
	conn, err := net.Dial("unix", socket)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

func (s *socket) bind() error {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	if info, err := os.Lstat(s.path); err == nil {
		if info.Mode().Type() != fs.ModeSocket {
			return fmt.Errorf("%s is not a socket; move it away, or set JEVPERMIT_SOCKET to another path", s.path)
		}
		if err := os.Remove(s.path); err != nil {
			return err
		}
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: s.path, Net: "unix"})
	if err != nil {
		return fmt.Errorf("%w; JEVPERMIT_SOCKET can name another path, of at most 100 characters", err)
	}
	listener.SetUnlinkOnClose(false)
	chmodErr := os.Chmod(s.path, 0o600)
	file, err := os.Lstat(s.path)
	if err := errors.Join(chmodErr, err); err != nil {
		_ = listener.Close()
		return err
	}
	s.listener, s.file = listener, file
	return nil
}
