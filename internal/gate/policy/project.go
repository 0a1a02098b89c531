package policy

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"jevpermit/internal/textfile"
)

// A project is the git work tree around a session's folder, or else that folder. Its root is empty if there is none.
type project struct {
	root string
	repo repository
}

// A repository is found from a folder as git finds it. Its fields are empty if there is none.
type repository struct {
	tree   string
	gitDir string
	common string // the gitDir that its linked worktrees share
}

// home returns the session's project.
func (r *reading) home() *project {
	if r.project == nil {
		dir := r.realDir(r.call.Root)
		r.project = &project{root: dir, repo: r.policy.repositoryOf(dir)}
		if tree := r.project.repo.tree; tree != "" && r.policy.mayBeProject(tree) {
			r.project.root = tree
		} else {
			r.project.repo = repository{}
			if !r.policy.mayBeProject(dir) {
				r.project.root = ""
			}
		}
	}
	return r.project
}

func (p *Policy) mayBeProject(dir string) bool {
	return dir != "/" && !slices.ContainsFunc(p.places.homes, func(home string) bool { return under(home, dir) })
}

func (p *Policy) repositoryOf(dir string) repository {
	for ; dir != ""; dir = strings.TrimSuffix(dir[:strings.LastIndexByte(dir, '/')], "/") {
		repo := repository{tree: dir, gitDir: dir + "/.git"}
		switch info, err := p.disk.Lstat(repo.gitDir); {
		case err == nil && !info.IsDir():
			repo.gitDir = p.pointedTo(repo.gitDir, "gitdir: ", dir, p.Resolve(repo.gitDir))
		case err == nil:
		case p.exists(dir + "/HEAD"):
			repo = repository{gitDir: dir}
		default:
			continue
		}
		repo.common = p.pointedTo(repo.gitDir+"/commondir", "", repo.gitDir, repo.gitDir)
		return repo
	}
	return repository{}
}

// pointedTo reads one of git's files that hold a path, which may be relative to dir.
func (p *Policy) pointedTo(file, prefix, dir, otherwise string) string {
	content, err := p.disk.ReadFile(file)
	if err != nil {
		return otherwise
	}
	target := strings.TrimPrefix(strings.TrimSpace(string(content)), prefix)
	if !path.IsAbs(target) {
		target = dir + "/" + target
	}
	return p.Resolve(target)
}

// inProject takes a resolved path.
func (r *reading) inProject(file string) bool {
	home := r.home()
	switch {
	case file == "":
		return false
	case under(file, home.root):
		return true
	case r.policy.inTemp(file):
		for own := file; r.policy.inTemp(own); own = path.Dir(own) {
			if r.made[own] || r.call.History != nil && r.call.History.Created(own) {
				return true
			}
		}
	}
	if home.repo.common == "" {
		return false
	}
	other := r.policy.repositoryOf(file)
	return other.common == home.repo.common && other.tree != "" && r.policy.mayBeProject(other.tree)
}

func (p *Policy) inTemp(file string) bool {
	inside := func(dir string) bool { return under(file, dir) }
	return slices.ContainsFunc(p.places.temps, inside) && !slices.Contains(p.places.temps, file) &&
		!slices.ContainsFunc(p.places.homes, inside)
}

// A setting is one line of a git config. Sections are left out, since a continued line can fake one.
type setting struct{ key, value string }

var settingLine = regexp.MustCompile(`^(?:\s*\[(?:"(?:\\.|[^"\\])*"|[^]"])*\])*\s*([A-Za-z][\w-]*)\s*=\s*(.*?)\s*$`)

// settings returns those of a repository's own config whose key is one of keys.
func (p *Policy) settings(repo repository, keys ...string) (found []setting, readable bool) {
	if repo.gitDir == "" {
		return nil, true
	}
	for _, file := range []string{repo.common + "/config", repo.gitDir + "/config.worktree"} {
		content, err := p.disk.ReadFile(file)
		if err != nil && p.exists(file) {
			return nil, false
		}
		for line := range strings.Lines(textfile.TrimBOM(string(content))) {
			lower := strings.ToLower(line)
			if !slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(lower, key) }) {
				continue
			}
			if parts := settingLine.FindStringSubmatch(line); parts != nil && slices.Contains(keys, strings.ToLower(parts[1])) {
				found = append(found, setting{strings.ToLower(parts[1]), strings.Trim(parts[2], `"`)})
			}
		}
	}
	return found, true
}

func (p *project) remotes(r *reading) []string {
	var urls []string
	settings, _ := r.policy.settings(p.repo, "url", "pushurl")
	for _, s := range settings {
		urls = addFew(urls, s.value)
	}
	return urls
}
