package contain

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"jevpermit/internal/sandbox"
	"jevpermit/internal/sandbox/layout"
	"jevpermit/internal/textfile"
)

// maxExcludeFile bounds what is read of a repository's info/exclude.
const maxExcludeFile = 1 << 20

var asExcludePattern = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?")

// excludeHiddenFromGit has git ignore the project's hidden files. Else `git add -A` would commit one as empty: the next
// checkout would wipe it, and the next session would take it for tracked and show it.
func (d *draft) excludeHiddenFromGit() {
	if d.project.CommonDir == "" || sandbox.Experimental { // on macOS, git cannot open such a file
		return
	}
	var patterns strings.Builder
	for _, rule := range d.rules {
		name, inProject := strings.CutPrefix(rule.Path, d.project.Root)
		if inProject && strings.HasPrefix(name, "/") && rule.Access == layout.Hide {
			patterns.WriteString("\n" + asExcludePattern.Replace(name))
		}
	}
	if patterns.Len() == 0 {
		return
	}
	exclude := d.project.CommonDir + "/info/exclude"
	if own, err := textfile.Read(exclude, maxExcludeFile); err == nil { // a missing file cannot be stood in for
		d.rules = append(d.rules, layout.Rule{Path: exclude, Access: layout.Hide, Content: own + patterns.String() + "\n"})
	}
}

// guardGit keeps a command from changing what git runs, in a git folder and in those of its worktrees and submodules.
func (d *draft) guardGit(folder string) {
	if folder == "" {
		return
	}
	d.addUnder(layout.Read, folder, "config", "config.worktree", "hooks", "commondir")
	worktrees, _ := os.ReadDir(folder + "/worktrees")
	for _, worktree := range worktrees {
		d.addUnder(layout.Read, folder+"/worktrees/"+worktree.Name(), "commondir", "gitdir", "config.worktree")
	}
	_ = filepath.WalkDir(folder+"/modules", func(path string, entry fs.DirEntry, err error) error {
		if _, noHead := os.Lstat(path + "/HEAD"); err != nil || !entry.IsDir() || noHead != nil {
			return nil //nolint:nilerr // most repositories have no submodules
		}
		d.guardGit(path)
		return fs.SkipDir
	})
}
