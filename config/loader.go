package config

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
)

// maxProjects bounds the projects whose files are remembered. The one used longest ago makes room.
const maxProjects = 128

// The files of one folder, in the order in which they are applied.
const (
	permitFile = iota
	guardFile
	batteryFile
	fileCount
)

// A Loader reads the config files, and reads them again when they change. It is safe for concurrent use.
type Loader struct {
	global    *folder
	approvals *source
	answers   *source
	paths     Paths

	mu       sync.Mutex
	projects []*folder // the last used first
}

// A folder is the agent folder, or a project's .pi.
type folder struct {
	dir     string
	sources [fileCount]*source

	mu       sync.Mutex
	inputs   inputs
	snapshot *Snapshot // made from inputs
}

func newFolder(paths Paths, dir string, project bool) *folder {
	file := func(name string, format format) *source {
		return &source{path: filepath.Join(dir, name), paths: paths, project: project, format: format}
	}
	return &folder{dir: dir, sources: [fileCount]*source{
		permitFile:  file(permitName, readPermit),
		guardFile:   file("guard.yaml", readGuard),
		batteryFile: file("guard-battery.yaml", readBattery),
	}}
}

func (f *folder) read() (versions [fileCount]*version) {
	for i, source := range f.sources {
		versions[i] = source.read()
	}
	return versions
}

// NewLoader returns a Loader that has read nothing yet.
func NewLoader(paths Paths) *Loader {
	return &Loader{
		paths: paths, global: newFolder(paths, paths.Agent, false),
		approvals: &source{path: paths.Approvals(), format: readApprovals},
		answers:   &source{path: paths.Answers(), format: readAnswers},
	}
}

// For returns the config in force in the folder cwd, or the global one if cwd is empty.
// While no file changes it returns the same pointer, which folders without files of their own share.
func (l *Loader) For(cwd string) *Snapshot {
	owner, in := l.global, inputs{global: l.global.read()}
	if cwd != "" {
		in.answers, in.answered = answersFor(l.answers.read(), cwd)
	}
	if project := l.project(cwd, in.answers != nil); project != nil {
		in.project = project.read()
		if in.project != [fileCount]*version{} || in.answers != nil {
			owner, in.approvals = project, l.approvals.read()
		}
	}
	owner.mu.Lock()
	defer owner.mu.Unlock()
	if owner.snapshot == nil || owner.inputs != in {
		owner.inputs, owner.snapshot = in, in.merge()
	}
	return owner.snapshot
}

// project returns the .pi folder of cwd. Unless it is needed, that is nil if there is none to read.
func (l *Loader) project(cwd string, needed bool) *folder {
	if cwd == "" {
		return nil
	}
	dir := filepath.Join(cwd, ".pi")
	if dir == l.global.dir {
		return nil
	}
	// No session runs in a folder that cannot be entered, but another user's history may name one.
	err := stampOf(dir).err
	missing := absent(err) || errors.Is(err, fs.ErrPermission)
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.IndexFunc(l.projects, func(f *folder) bool { return f.dir == dir })
	if i < 0 && missing && !needed {
		return nil
	}
	if i < 0 {
		i = min(len(l.projects), maxProjects-1)
		l.projects = append(l.projects[:i], newFolder(l.paths, dir, true))
	}
	found := l.projects[i]
	copy(l.projects[1:], l.projects[:i])
	l.projects[0] = found
	return found
}

// Forget makes the next For read every file again, whatever its timestamps say. Last good versions stay.
func (l *Loader) Forget() {
	l.mu.Lock()
	folders := append(slices.Clone(l.projects), l.global)
	l.mu.Unlock()
	l.approvals.forget()
	l.answers.forget()
	for _, f := range folders {
		for _, source := range f.sources {
			source.forget()
		}
	}
}
