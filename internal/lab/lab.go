// Package lab gives tests the real binary, a scratch home and a scripted Jev on loopback.
package lab

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"jevpermit/config"
	"jevpermit/internal/store"
)

// BinaryVariable names a program that is already built, for tests that run as a user who cannot build it.
const BinaryVariable = "JEVPERMIT_TEST_BINARY"

var binaryDir string

var build = sync.OnceValues(func() (path string, err error) {
	if built := os.Getenv(BinaryVariable); built != "" {
		return built, nil
	}
	if binaryDir, err = os.MkdirTemp("", "jevpermit-bin"); err != nil {
		return "", err
	}
	path = filepath.Join(binaryDir, "jevpermit-tui")
	command := exec.Command("go", "build", "-o", path, "jevpermit/cmd/jevpermit-tui")
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, nil
})

// Main runs a package's tests, then removes the binary that they built.
func Main(m *testing.M) {
	m.Run()
	_ = os.RemoveAll(binaryDir)
}

// Binary builds the program once and returns its path. The package's TestMain must call Main.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	Must(t, err)
	return path
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WaitFor polls until ready, and ends the test if that takes too long.
func WaitFor(t testing.TB, what string, ready func() bool) {
	t.Helper()
	for deadline := time.Now().Add(60 * time.Second); !ready(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting for %s", what)
		}
	}
}

// A Lab is one scratch home whose config points at a scripted Jev.
type Lab struct {
	t       testing.TB
	Root    string
	Project string
	Paths   config.Paths
	Jev     *Jev
	Env     map[string]string // the whole environment of the programs run
}

// New makes a Lab that is removed when the test ends.
func New(t testing.TB) *Lab {
	t.Helper()
	// A test's own temp folder is too long a path for a socket.
	root, err := os.MkdirTemp("/tmp", "jp")
	Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	root, err = filepath.EvalSymlinks(root)
	Must(t, err)
	home := filepath.Join(root, "home")
	l := &Lab{t: t, Root: root, Project: filepath.Join(home, "app"), Jev: NewJev(t)}
	l.Paths = config.Paths{
		Home:   home,
		Agent:  filepath.Join(home, ".pi/agent"),
		Temp:   "/tmp",
		Socket: filepath.Join(root, "gate.sock"),
	}
	l.Env = map[string]string{
		"HOME": home, "PATH": os.Getenv("PATH"), "LANG": "C.UTF-8", "PI_CODING_AGENT_DIR": l.Paths.Agent,
		"JEVPERMIT_SOCKET": l.Paths.Socket, "PI_JEV_PERMIT_API_KEY": "scripted-key",
	}
	Must(t, os.MkdirAll(l.Project, 0o700))
	l.Configure("")
	return l
}

// Write makes a file and its folders.
func (l *Lab) Write(path, content string) {
	l.t.Helper()
	Must(l.t, os.MkdirAll(filepath.Dir(path), 0o700))
	Must(l.t, os.WriteFile(path, []byte(content), 0o600))
}

// Configure writes the global config: the scripted provider, then members such as `"profile": "guard"`.
func (l *Lab) Configure(members string) {
	l.t.Helper()
	if !strings.Contains(members, `"notify"`) { // no test may reach the desktop of whoever runs it
		members = `"notify": {"desktop": false}, ` + members
	}
	l.Write(l.Paths.Config(), fmt.Sprintf(`{"provider": %s, %s}`, l.Jev.Provider(), members))
}

// Environ is Env in the form that os/exec takes.
func (l *Lab) Environ() []string {
	var environ []string
	for name, value := range l.Env {
		environ = append(environ, name+"="+value)
	}
	return environ
}

// Command prepares the program to run in the project.
func (l *Lab) Command(args ...string) *exec.Cmd {
	l.t.Helper()
	command := exec.Command(Binary(l.t), args...)
	command.Dir, command.Env = l.Project, l.Environ()
	return command
}

// Run runs the program with that standard input, and returns all that it printed and whether it succeeded.
func (l *Lab) Run(stdin string, args ...string) (output string, ok bool) {
	l.t.Helper()
	command := l.Command(args...)
	command.Stdin = strings.NewReader(stdin)
	out, err := command.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		Must(l.t, err)
	}
	return string(out), err == nil
}

// Records returns the log's whole records of one kind.
func (l *Lab) Records(kind store.Kind) []store.Record {
	l.t.Helper()
	data, err := os.ReadFile(l.Paths.Log())
	if !errors.Is(err, os.ErrNotExist) {
		Must(l.t, err)
	}
	var records []store.Record
	for line := range bytes.Lines(data) {
		var record store.Record
		if json.Unmarshal(line, &record) == nil && record.Kind == kind {
			records = append(records, record)
		}
	}
	return records
}

// Says ends the test unless text holds every part.
func Says(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

// Omits ends the test if text holds any part.
func Omits(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q is in:\n%s", part, text)
		}
	}
}

// Same ends the test unless the two are deeply equal.
func Same[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

// Read returns a file's content, or nothing if it is missing.
func Read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

// Settings is the config in force in the project.
func (l *Lab) Settings() *config.Snapshot { return config.NewLoader(l.Paths).For(l.Project) }
