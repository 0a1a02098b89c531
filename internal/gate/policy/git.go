package policy

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"jevpermit/internal/gate/shell"
)

var (
	// programKeys name a program for git to run, or, as path does, more config to include.
	programKeys = []string{"fsmonitor", "external", "command", "textconv", "clean", "smudge", "process", "program", "path"}
	fetchKeys   = []string{"sshcommand", "uploadpack", "helper", "askpass", "gitproxy", "vcs", "alternaterefscommand"}
	// partialKeys mark a partial clone, in which any command may fetch.
	partialKeys = []string{"promisor", "partialclone"}
	gitKeys     = slices.Concat(programKeys, fetchKeys, partialKeys)
	noProgram   = regexp.MustCompile(
		`(?i)^(true|false|yes|no|on|off|0|1|git[- ]lfs (clean|smudge|filter-process)( --skip)?( --)?( %f)?)?$`,
	)
	urlLogin = regexp.MustCompile(`^(https?://[^/]*@|\w+://[^/]*:[^/]*@)`)
)

// repositoryConfig doubts a git command that its repository's config could turn into another program.
func (s *segment) repositoryConfig(fetches bool) {
	dir := s.reading.realDir(s.dir)
	if dir == "" || slices.ContainsFunc(s.reading.filled, func(filled string) bool { return under(dir, filled) }) {
		s.doubt("the repository that it runs in is not known")
		return
	}
	settings, readable := s.reading.policy.settings(s.reading.policy.repositoryOf(dir), gitKeys...)
	if !readable {
		s.doubt("the repository's config cannot be read")
	}
	fetches = fetches || slices.ContainsFunc(settings, func(s setting) bool { return slices.Contains(partialKeys, s.key) })
	for _, setting := range settings {
		runs := slices.Contains(programKeys, setting.key) || fetches && slices.Contains(fetchKeys, setting.key)
		if runs && !noProgram.MatchString(setting.value) {
			s.doubt("the repository's config has git run a program, through " + setting.key)
			s.reading.note(s.notLocalReason)
		}
	}
}

func (s *segment) printsRemotes() {
	if s.dir == "" {
		s.doubt("the repository that it runs in is not known")
	}
	if s.reading.policy.holdsLogin(s.reading.policy.repositoryOf(s.reading.realDir(s.dir)), "url", "pushurl") {
		s.credential("it prints a remote's address, which holds a login", s.command.Source)
	}
}

func (p *Policy) holdsLogin(repo repository, keys ...string) bool {
	settings, readable := p.settings(repo, keys...)
	return !readable ||
		slices.ContainsFunc(settings, func(s setting) bool { return s.key == "extraheader" || urlLogin.MatchString(s.value) })
}

// isConfigWithLogin reports whether a file is a repository's config that holds a login.
func (p *Policy) isConfigWithLogin(file string) bool {
	dir, named := strings.CutSuffix(file, "/config")
	return named && strings.Contains(dir, ".git") &&
		p.holdsLogin(repository{gitDir: dir, common: dir}, "url", "pushurl", "extraheader")
}

// revision checks each path that a word can name: itself, what follows a colon, or the files that it matches.
func (s *segment) revision(word shell.Word) {
	text := word.Text
	// A name is safe as a revision, and not as part of a path.
	_, file, _ := strings.Cut(text, ":")
	if word.Kind > shell.Name || word.Kind == shell.Name && strings.Contains(file, shell.Hole) {
		s.read(word, false)
		return
	}
	if left := word; strings.Contains(text, shell.Hole) {
		left.Text, left.Kind = shell.Emptied(text), shell.Known
		s.revision(left)
	}
	if strings.HasPrefix(text, ":!") || strings.HasPrefix(text, ":^") || strings.HasPrefix(text, ":(exclude") {
		return
	}
	if strings.HasPrefix(text, ":(") {
		_, text, _ = strings.Cut(text, ")")
	}
	for colons, more := 0, true; more && colons < 8; colons++ {
		named := word
		named.Text = strings.ReplaceAll(text, shell.Hole, "0")
		named.Kind = shell.Known
		named.Glob = ""
		if shell.HasGlob(text) || strings.Contains(text, `\`) {
			s.filter(named)
		}
		// Given a path outside the repository, git diff compares whole folders.
		s.read(named, path.IsAbs(text) && colons == 0 || strings.HasPrefix(text, ".."))
		_, text, more = strings.Cut(text, ":")
		text = strings.TrimPrefix(text, "/")
	}
}

func (p *Policy) branchOf(repo repository) string {
	if repo.gitDir == "" {
		return ""
	}
	head, err := p.disk.ReadFile(repo.gitDir + "/HEAD")
	branch, onBranch := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	// A repository that keeps its refs in tables has this placeholder in HEAD.
	if err != nil || !onBranch || branch == ".invalid" {
		return ""
	}
	return branch
}

// mayRunHooks reports whether the repository around a folder has a hook, or is not known to have none.
func (p *Policy) mayRunHooks(dir string) bool {
	repo := p.repositoryOf(dir)
	if repo.gitDir == "" || p.HooksFolder(dir) != "" {
		return true
	}
	hooks, err := p.disk.ReadDir(repo.common + "/hooks")
	isHook := func(entry fs.DirEntry) bool { return !strings.HasSuffix(entry.Name(), ".sample") }
	return err != nil && p.exists(repo.common+"/hooks") || slices.ContainsFunc(hooks, isHook)
}
