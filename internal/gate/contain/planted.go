package contain

import (
	"crypto/rand"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"jevpermit/internal/gate/policy"
	"jevpermit/internal/gitread"
)

// planted keeps track of what contained code could leave behind for an outside program to run.
type planted struct {
	// repositories has each work tree in the project, and says whether contained code may have made it.
	repositories map[string]bool
	forbidden    map[string]bool // the names that did not exist, and so could not be guarded
	movedAside   []string        // that the agent has not been told of
}

// trust takes the repositories that are there as a call starts, and returns those that contained code did not make.
func (p *planted) trust(found []string, hasJobs bool) (trusted []string) {
	p.note(found, hasJobs)
	if hasJobs {
		p.setAside()
	} else {
		p.forbidden = nil
	}
	for _, tree := range found {
		if !p.repositories[tree] {
			trusted = append(trusted, tree)
		}
	}
	return trusted
}

func (p *planted) note(found []string, suspect bool) {
	if p.repositories == nil {
		p.repositories = map[string]bool{}
	}
	for _, tree := range found {
		if _, known := p.repositories[tree]; !known {
			p.repositories[tree] = suspect
		}
	}
}

// setAside renames each forbidden name that has come to exist. Nothing is deleted, since a checkout may have made it.
func (p *planted) setAside() {
	for path := range p.forbidden {
		if _, err := os.Lstat(path); err != nil {
			continue
		}
		aside := path + ".set-aside-" + strings.ToLower(rand.Text()[:6])
		if os.Rename(path, aside) != nil {
			// The command may have made the folder read-only to keep its file there.
			_ = os.Chmod(filepath.Dir(path), 0o755)
			if os.Rename(path, aside) != nil {
				continue
			}
		}
		p.movedAside = append(p.movedAside, path)
	}
}

// sweep follows a call: it sets forbidden names aside, and notes the repositories that the call made.
func (s *Session) sweep(rules *policy.Policy, forbidden []string) (movedAside []string) {
	s.looking.Lock()
	defer s.looking.Unlock()
	p := &s.planted
	if p.forbidden == nil {
		p.forbidden = map[string]bool{}
	}
	for _, path := range forbidden {
		p.forbidden[path] = true
	}
	p.setAside()
	found, _ := s.finder.search(rules, s.project.Root, "") // Planted searches again, and reports a failure
	p.note(found.repositories, true)
	movedAside, p.movedAside = p.movedAside, nil
	return movedAside
}

// Planted is asked before a call passes that will run outside. It describes what contained code has left for such
// a call to run, or returns "". After an error, the call must not pass unasked.
func (s *Session) Planted(rules *policy.Policy) (string, error) {
	hasJobs := s.HasJobs()
	s.looking.Lock()
	defer s.looking.Unlock()
	p := &s.planted
	if p.repositories == nil { // nothing has run inside
		return "", nil
	}
	if hasJobs {
		p.setAside()
	}
	found, err := s.finder.search(rules, s.project.Root, "")
	if err != nil {
		return "", err
	}
	p.note(found.repositories, hasJobs)
	linked, err := s.gitlinks()
	if err != nil {
		return "", err
	}
	p.note(linked, true)
	for _, tree := range slices.Sorted(maps.Keys(p.repositories)) {
		if !p.repositories[tree] {
			continue
		}
		if how := rules.RunsPrograms(tree); how != "" {
			return "contained code has left a repository in " + tree + " that would have git run a program, through " + how, nil
		}
	}
	return "", nil
}

// gitlinks lists the repositories that the project's index names. git enters those even where the search does not.
func (s *Session) gitlinks() (trees []string, err error) {
	if s.project.GitDir == "" {
		return nil, nil
	}
	staged, err := gitread.Run(s.project.Root, nil, "ls-files", "-z", "--stage")
	for _, record := range gitread.Records(staged) {
		_, name, _ := strings.Cut(record, "\t")
		tree := filepath.Join(s.project.Root, name)
		if !strings.HasPrefix(record, "160000") {
			continue
		}
		if _, err := os.Lstat(tree + "/.git"); err == nil {
			trees = append(trees, tree)
		}
	}
	return trees, err
}
