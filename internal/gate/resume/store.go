package resume

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"jevpermit/internal/protocol"
	"jevpermit/internal/textfile"
)

// What is kept of a session that never said goodbye is dropped after maxAge, or once maxSessions newer ones exist.
const (
	maxAge      = 14 * 24 * time.Hour
	maxSessions = 256
)

const (
	defaultsFile  = "defaults.json"
	hostsFile     = "hosts.json"
	sessionsDir   = "sessions"
	sessionFile   = "session.json"
	previewPrefix = "call-"
)

// A Store is a folder with the defaults, the hosts, and a folder for each session.
// Reads may overlap with anything. Two writes of the same thing must not overlap.
type Store struct{ dir string }

// NewStore touches no file.
func NewStore(dir string) *Store { return &Store{dir: dir} }

// Defaults returns the zero value if none were saved.
func (s *Store) Defaults() (defaults Defaults, err error) {
	_, err = read(filepath.Join(s.dir, defaultsFile), &defaults)
	return defaults, err
}

// SaveDefaults replaces the defaults.
func (s *Store) SaveDefaults(defaults Defaults) error {
	return write(filepath.Join(s.dir, defaultsFile), defaults)
}

// Hosts returns the hosts that were last saved. Some may have ended since.
func (s *Store) Hosts() (hosts []Host, err error) {
	_, err = read(filepath.Join(s.dir, hostsFile), &hosts)
	return hosts, err
}

// SaveHosts replaces the hosts.
func (s *Store) SaveHosts(hosts []Host) error { return write(filepath.Join(s.dir, hostsFile), hosts) }

// folderOf hashes the id, which is the client's own text.
func (s *Store) folderOf(id string) string {
	sum := sha256.Sum256([]byte(id))
	return filepath.Join(s.dir, sessionsDir, fmt.Sprintf("%x", sum[:16]))
}

func previewFile(refusalID string) string { return previewPrefix + filepath.Base(refusalID) + ".json" }

// Session returns nil if nothing is kept of that session. A refusal whose call cannot be read is left out, since
// nobody could see what they were allowing; the rest is returned with the error.
func (s *Store) Session(id string) (*Session, error) {
	folder, session := s.folderOf(id), &Session{}
	found, err := read(filepath.Join(folder, sessionFile), session)
	if !found {
		return nil, err
	}
	var whole []Refusal
	for _, refusal := range session.Refusals {
		var preview protocol.Preview
		found, fault := read(filepath.Join(folder, previewFile(refusal.ID)), &preview)
		err = errors.Join(err, fault)
		if found {
			refusal.Preview = preview
			whole = append(whole, refusal)
		}
	}
	session.Refusals = whole
	return session, err
}

// SaveSession replaces what is kept of a session.
func (s *Store) SaveSession(session Session) error {
	folder := s.folderOf(session.ID)
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	stale := map[string]bool{}
	for _, entry := range entries {
		stale[entry.Name()] = strings.HasPrefix(entry.Name(), previewPrefix)
	}
	// The user's words come first, so that a disk with no room for a large call still keeps them.
	err = write(filepath.Join(folder, sessionFile), session)
	for _, refusal := range session.Refusals {
		name := previewFile(refusal.ID)
		if !stale[name] {
			err = errors.Join(err, write(filepath.Join(folder, name), refusal.Preview))
		}
		delete(stale, name)
	}
	for name, isStale := range stale {
		if isStale {
			err = errors.Join(err, os.Remove(filepath.Join(folder, name)))
		}
	}
	return err
}

// Erase drops what is kept of a session.
func (s *Store) Erase(id string) error { return os.RemoveAll(s.folderOf(id)) }

// Prune drops the sessions that are too old, or too many.
func (s *Store) Prune() error {
	dir := filepath.Join(s.dir, sessionsDir)
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var folders []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			folders = append(folders, info)
		}
	}
	slices.SortFunc(folders, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, folder := range folders {
		if i >= maxSessions || time.Since(folder.ModTime()) > maxAge {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, folder.Name())))
		}
	}
	return err
}

// read decodes a file into value, and reports whether it did. A file that does not exist is no error.
func read(path string, value any) (found bool, err error) {
	content, err := textfile.Read(path, maxFile)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	var stored envelope
	if err := json.Unmarshal([]byte(content), &stored); err != nil {
		return false, fmt.Errorf("%s is damaged: %w", path, err)
	}
	if stored.Version != Version {
		return false, fmt.Errorf("%s has format %d, and this program reads %d", path, stored.Version, Version)
	}
	if err := json.Unmarshal(stored.Value, value); err != nil {
		return false, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return true, nil
}

// maxFile leaves room for the largest call, with every byte of it escaped.
const maxFile = 8 * protocol.MaxMessage

// write replaces a file in one step. It does not wait for the disk: the file has to outlive the engine, not the machine.
func write(path string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	content, err := json.Marshal(envelope{Version: Version, Value: encoded})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft")
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	err = errors.Join(err, draft.Close())
	if err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}
