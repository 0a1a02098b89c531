package policy

import (
	"path"
	"slices"
	"strings"

	"jevpermit/config"
)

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
func (p *Policy) Patterns() Patterns { return p.places.patterns }

// IsCredential reports whether a file is a well-known credential or lies under one. Templates are not.
func (p *Policy) IsCredential(file string) bool { return p.isCredential(file) }

// HoldsCredentials reports whether a folder is a home or a system folder, or one that a credential's pattern leads through.
func (p *Policy) HoldsCredentials(dir string) bool { return p.holdsCredentials(dir) }

// IsUserProtected reports whether a file falls under gate.protectedPaths. Below project, which may be empty, an entry also
// matches as plain text.
func (p *Policy) IsUserProtected(project, file string) bool { return p.isUsersIn(project, file) }

// IsProtected reports whether writing a file changes what runs later, as with .git/ or a shell's start-up file.
// It leaves out gate.protectedPaths.
func (p *Policy) IsProtected(file string) bool { return p.places.protected.covers(file) }

// IsOwn reports whether a file is one of the gate's own, or lies under one.
func (p *Policy) IsOwn(file string) bool { return p.places.gate.covers(file) }

// HoldsOwn reports whether one of the gate's own files has its place under a folder.
func (p *Policy) HoldsOwn(dir string) bool { return p.places.gate.heldBy(dir) }

// A Project is the git work tree around a session's folder, or else that folder. Its paths are resolved.
type Project struct {
	Root      string // empty if the folder is /, a home folder or above one
	GitDir    string // empty without git
	CommonDir string // the git folder that linked worktrees share; otherwise GitDir
}

// ProjectOf finds the project of a session that runs in a folder.
func (p *Policy) ProjectOf(dir string) Project {
	found := (&reading{policy: p, call: Call{Root: dir}}).home()
	return Project{Root: found.root, GitDir: found.repo.gitDir, CommonDir: found.repo.common}
}

// BranchOf returns the branch that is checked out in the repository around a folder. It is empty if there is no
// repository, or no branch is checked out.
func (p *Policy) BranchOf(dir string) string { return p.branchOf(p.repositoryOf(p.Resolve(dir))) }

// IsTemplate reports whether a file has a credential's name and a template's, as .env.example does.
func (p *Policy) IsTemplate(file string) bool {
	extension := path.Ext(file)
	if !anyMatches(p.catalog.Paths.Templates, strings.ToLower(path.Base(file))) || extension == ".pub" {
		return false
	}
	return p.places.credentials.covers(file) || p.places.credentials.covers(strings.TrimSuffix(file, extension))
}

// IsScratch reports whether a file lies in the temp folder, and neither in a home folder nor in or above a project.
func (p *Policy) IsScratch(project, file string) bool {
	holdsHome := slices.ContainsFunc(p.places.homes, func(home string) bool { return under(home, file) })
	return p.inTemp(file) && !holdsHome && !under(file, project) && !under(project, file) && p.repositoryOf(file).tree == ""
}

// AgentSettings are the names in a project that tell pi and other agents what to load. The sandbox keeps them as they are.
var AgentSettings = []string{".pi", ".claude", ".codex", ".gemini", ".cursor", ".opencode", "opencode.json", ".mcp.json"}

// WhyNotShared says why a sandbox may not be given a path, or returns "".
func (p *Policy) WhyNotShared(file string) string {
	if why := p.paths.WhyNotShared(file); why != "" {
		return why
	}
	switch at := (place{file, p.Resolve(file)}); {
	case at.real == "":
		return "where it leads is not known"
	case at.either(p.places.gate.covers) || at.either(p.holdsGate):
		return "it covers the gate's own files"
	case at.either(p.isSecret) || at.either(p.holdsCredentials):
		return "it covers a credential or a protected path"
	}
	return ""
}

// HooksFolder returns the folder that the config of the repository around dir names for its hooks, or "".
func (p *Policy) HooksFolder(dir string) string {
	repo := p.repositoryOf(dir)
	settings, _ := p.settings(repo, "hookspath")
	if len(settings) == 0 {
		return ""
	}
	folder := p.paths.Expand(settings[len(settings)-1].value)
	if !path.IsAbs(folder) {
		folder = path.Join(repo.tree, folder)
	}
	return folder
}

// RunsPrograms says through what the repository in a work tree would have git run a program, or returns "".
func (p *Policy) RunsPrograms(tree string) string {
	repo := p.repositoryOf(tree)
	if repo.tree != tree {
		return ""
	}
	settings, readable := p.settings(
		repo,
		slices.Concat(programKeys, fetchKeys, []string{"hookspath", "pager", "editor", "driver"})...)
	if !readable {
		return "a config that cannot be read"
	}
	for _, setting := range settings {
		if !noProgram.MatchString(setting.value) {
			return setting.key + " in its config"
		}
	}
	if p.mayRunHooks(tree) {
		return "a hook"
	}
	return ""
}

// Settings returns the config that the policy follows.
func (p *Policy) Settings() *config.Snapshot { return p.config }
