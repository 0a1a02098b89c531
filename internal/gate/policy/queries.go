package policy

// This file holds what other parts of the gate ask about paths. Paths are absolute; resolve them first with
// Policy.Resolve where links matter. None of the Is methods touches the disk.

// Patterns are the lists behind the Is methods. A pattern that starts with / or ~/ names one place, and any other
// matches at any depth. Each covers what is under it, * stands for any text within one name, and case does not count.
type Patterns struct {
	Credentials []string
	Templates   []string // file names that hold no secret, though Credentials covers them
	Protected   []string
	Own         []string // the gate's files, and the settings that hold its hooks
	// UserProtected is gate.protectedPaths, as the user wrote it.
	UserProtected []string
}

// Patterns returns the lists behind the Is methods. The caller must not change them.
func (p *Policy) Patterns() Patterns { return p.patterns }

// IsCredential reports whether a file is a well-known credential or lies under one. Templates are not.
func (p *Policy) IsCredential(file string) bool { return p.isCredential(file) }

// HoldsCredentials reports whether a folder is a home or a system folder, or one that a credential's pattern leads through.
func (p *Policy) HoldsCredentials(dir string) bool { return p.holdsCredentials(dir) }

// IsUserProtected reports whether a file falls under gate.protectedPaths. Below project, which may be empty, an entry also
// matches as plain text.
func (p *Policy) IsUserProtected(project, file string) bool { return p.isUsers(file) }

// IsProtected reports whether writing a file changes what runs later, as with .git/ or a shell's start-up file.
// It leaves out gate.protectedPaths.
func (p *Policy) IsProtected(file string) bool { return p.protected.covers(file) }

// IsOwn reports whether a file is one of the gate's own, or lies under one.
func (p *Policy) IsOwn(file string) bool { return p.gate.covers(file) }

// HoldsOwn reports whether one of the gate's own files has its place under a folder.
func (p *Policy) HoldsOwn(dir string) bool { return p.gate.heldBy(dir) }

// A Project is the git work tree around a session's folder, or else that folder. Its paths are resolved.
type Project struct {
	Root      string // empty if the folder is /, a home folder or above one
	GitDir    string // empty without git
	CommonDir string // the git folder that linked worktrees share; otherwise GitDir
}

// ProjectOf finds the project of a session that runs in a folder.
func (p *Policy) ProjectOf(dir string) Project {
	found := (&reading{Policy: p, Call: Call{Root: dir}}).home()
	return Project{Root: found.root, GitDir: found.repo.gitDir, CommonDir: found.repo.common}
}

// BranchOf returns the branch that is checked out in the repository around a folder. It is empty if there is no
// repository, or no branch is checked out.
func (p *Policy) BranchOf(dir string) string { return p.branchOf(p.repositoryOf(p.Resolve(dir))) }
