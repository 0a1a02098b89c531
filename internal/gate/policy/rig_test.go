package policy_test

import (
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"jevpermit/config"
	"jevpermit/internal/gate/policy"
)

var (
	paths = config.Paths{
		Home: "/home/dev", Agent: "/home/dev/.pi/agent", Temp: "/tmp", Socket: "/home/dev/.pi/agent/pi-jev-permit.sock",
		Binary: "/home/dev/go/bin/jevpermit-tui",
	}
	everyPack = []string{"checks", "git", "edits", "forge"}
)

// memory is a disk. A file's content is a link's target if it starts with "->".
type memory map[string]string

const folder = "\x00folder"

func disk(files map[string]string) memory {
	m := memory{"/": folder}
	for file, content := range files {
		m[file] = content
		for dir := path.Dir(file); dir != "/"; dir = path.Dir(dir) {
			m[dir] = folder
		}
	}
	return m
}

type entry struct{ name, content string }

func (e entry) Name() string       { return e.name }
func (e entry) Size() int64        { return int64(len(e.content)) }
func (e entry) ModTime() time.Time { return time.Time{} }
func (e entry) IsDir() bool        { return e.content == folder }
func (e entry) Sys() any           { return nil }

func (e entry) Mode() fs.FileMode {
	if strings.HasPrefix(e.content, "->") {
		return fs.ModeSymlink
	} else if e.IsDir() {
		return fs.ModeDir
	}
	return 0
}

func (m memory) Lstat(file string) (fs.FileInfo, error) {
	if content, ok := m[file]; ok {
		return entry{path.Base(file), content}, nil
	}
	return nil, fs.ErrNotExist
}

func (m memory) Readlink(file string) (string, error) { return strings.TrimPrefix(m[file], "->"), nil }

func (m memory) ReadFile(file string) ([]byte, error) {
	if content, ok := m[file]; ok && content != folder {
		return []byte(content), nil
	}
	return nil, fs.ErrNotExist
}

func (m memory) ReadDir(dir string) (entries []fs.DirEntry, err error) {
	dir = path.Clean(dir)
	if m[dir] != folder {
		return nil, fs.ErrNotExist
	}
	for file, content := range m {
		if file != "/" && path.Dir(file) == dir {
			entries = append(entries, fs.FileInfoToDirEntry(entry{path.Base(file), content}))
		}
	}
	return entries, nil
}

// history is a session that made these files.
type history []string

func (h history) Wrote(file string) bool   { return slices.Contains(h, file) }
func (h history) Created(file string) bool { return slices.Contains(h, file) }

type rig struct {
	*policy.Policy
	cwd       string
	history   history
	shells    []string
	contained bool
}

func newRig(files map[string]string, change func(*config.Snapshot)) rig {
	snapshot := &config.Snapshot{Settings: config.Default()}
	if change != nil {
		change(snapshot)
	}
	return rig{Policy: policy.New(snapshot, paths, disk(files)), cwd: "/srv/app"}
}

func withPacks(s *config.Snapshot) { s.Gate.Packs = everyPack }

func (r rig) call(tool string, input any) policy.Assessment {
	raw, _ := json.Marshal(input)
	return r.Assess(
		policy.Call{
			Tool:      tool,
			Input:     raw,
			Cwd:       r.cwd,
			History:   r.history,
			Engine:    4242,
			Shells:    r.shells,
			Contained: r.contained,
		},
	)
}

// assess takes a command, or the likes of "write: a.go".
func (r rig) assess(call string) policy.Assessment {
	if tool, file, ok := strings.Cut(call, ": "); ok &&
		slices.Contains([]string{"write", "edit", "read", "grep", "ls", "mcp__save"}, tool) {
		return r.call(tool, map[string]string{"path": file})
	}
	return r.call("bash", map[string]string{"command": call})
}

// outcome is a local layer's name, or for a call that needs the model the worst that is known of it.
func outcome(a policy.Assessment) string {
	switch {
	case a.Outcome == policy.Block && a.Layer == "config":
		return "denied"
	case a.Outcome != policy.Judge:
		return string(a.Layer)
	case a.Credential:
		return "credential"
	case a.Sensitive:
		return "sensitive"
	case len(a.Hazards) > 0:
		return "hazard"
	}
	return "judge"
}

// expect takes calls by their outcome. "model" stands for any that needs the model.
func (r rig) expect(t *testing.T, calls map[string][]string) {
	t.Helper()
	for want, list := range calls {
		for _, call := range list {
			if a := r.assess(call); outcome(a) != want && (want != "model" || a.Outcome != policy.Judge) {
				t.Errorf("%q: got %s (%s), want %s", call, outcome(a), a.Reason, want)
			}
		}
	}
}
