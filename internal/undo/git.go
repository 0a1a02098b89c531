package undo

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// gitNames are what a git folder holds. They show where the name of a submodule, which may have slashes, ends.
var gitNames = []string{
	"objects", "refs", "logs", "index", "HEAD", "packed-refs", "config", "hooks", "info", "modules", "worktrees", "ORIG_HEAD",
	"FETCH_HEAD", "COMMIT_EDITMSG", "description", "branches",
}

// splitGit splits a key inside a git folder into that folder and the rest. A submodule's and a linked worktree's
// folders count as git folders of their own.
func (s *Store) splitGit(key string) (gitFolder, rest string, inGit bool) {
	own := s.options.GitFolder
	switch i := strings.Index("/"+key+"/", "/.git/"); {
	case i >= 0:
		gitFolder = key[:i+len(".git")]
	case own != "" && under(key, s.keyOf(own)):
		gitFolder = s.keyOf(own)
	default:
		return "", "", false
	}
	names := strings.Split(strings.TrimPrefix(key[len(gitFolder):], "/"), "/")
	for len(names) > 2 && (names[0] == "modules" || names[0] == "worktrees") {
		end := 2 + slices.IndexFunc(names[2:], func(name string) bool { return slices.Contains(gitNames, name) })
		if end < 2 {
			break
		}
		gitFolder, names = gitFolder+"/"+path.Join(names[:end]...), names[end:]
	}
	return gitFolder, path.Join(names...), true
}

var (
	objectName   = regexp.MustCompile(`^objects/([0-9a-f]{2}/[0-9a-f]{38,}|pack/pack-[0-9a-f]+\.\w+)$`)
	objectFolder = regexp.MustCompile(`/objects/[0-9a-f]{2}$`)
)

func isObject(inGit string) bool {
	return strings.HasPrefix(inGit, "objects/") && objectName.MatchString(inGit)
}

func holdsOnlyObjects(key string) bool { return objectFolder.MatchString(key) }

// isTransient reports whether a path in a git folder is a lock, a draft, or a cache that git does without.
func isTransient(key string) bool {
	name := path.Base(key)
	if strings.HasSuffix(name, ".lock") || strings.HasPrefix(name, "tmp_") && strings.Contains(key, "objects/") {
		return true
	}
	return strings.Contains(key, "objects/") && (strings.HasPrefix(name, "commit-graph") || name == "packs" ||
		strings.HasPrefix(name, "multi-pack-index") || strings.HasPrefix(name, ".tmp-")) || name == "gc.pid"
}

// isBookkeeping reports whether a file of a git folder only notes what happened. One that has changed again since is
// left as it is, and is no conflict.
func isBookkeeping(inGit string) bool {
	return strings.HasPrefix(inGit, "logs/") && inGit != stashLog ||
		slices.Contains([]string{"ORIG_HEAD", "FETCH_HEAD", "COMMIT_EDITMSG", "AUTO_MERGE", "gc.log", "info/refs"}, inGit)
}

const stashLog = "logs/refs/stash"

func (s *Store) entryAt(key string) entry {
	if n := s.find(key); n != nil {
		return n.entry
	}
	return entry{}
}

// foreignKeys lists what the project's git folder holds for worktrees that this store does not save: their index,
// their HEAD and the branch that they are on.
func (s *Store) foreignKeys() (keys []string) {
	if s.options.GitFolder == "" {
		return nil
	}
	common := s.keyOf(s.options.GitFolder)
	text := func(key string) string {
		content, _ := s.db.content(s.entryAt(key).hash) // without it, the worktree is taken for one of ours
		return strings.TrimSpace(string(content))
	}
	addIfForeign := func(gitFolder, tree string, own ...string) {
		if _, saved := s.rootOf(s.keyOf(tree)); saved || !path.IsAbs(tree) {
			return
		}
		keys = append(keys, own...)
		if branch, onBranch := strings.CutPrefix(text(gitFolder+"/HEAD"), "ref: "); onBranch {
			keys = append(keys, common+"/"+branch, common+"/logs/"+branch)
		}
	}
	addIfForeign(common, path.Dir(s.options.GitFolder), common+"/HEAD", common+"/index", common+"/logs/HEAD")
	if worktrees := s.find(common + "/worktrees"); worktrees != nil {
		for name := range worktrees.children {
			gitFolder := common + "/worktrees/" + name
			addIfForeign(gitFolder, path.Dir(text(gitFolder+"/gitdir")), gitFolder)
		}
	}
	return keys
}
