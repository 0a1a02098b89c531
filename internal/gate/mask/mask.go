// Package mask keeps the secret values that the gate knows out of tools' results.
package mask

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"jevpermit/config"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
)

const (
	// quickSearch is the longest search for credential files that every result waits for.
	quickSearch = 2 * time.Millisecond
	// searchPause is how many times its own length a slower search waits before it runs again, in the background.
	searchPause = 20
)

// A Session masks the results of one agent's session. It is safe for concurrent use.
type Session struct {
	finder finder
	ready  chan struct{} // closed once the templates are read and the first search has ended

	mu        sync.Mutex
	public    map[string]bool   // values that stood in a committed template
	variables map[string]bool   // already learnt
	secrets   map[string]string // names by value; one that has left its file stays, since logs may still hold it
	index     *index            // of secrets; nil after a change
	files     map[string]*credentialFile
	searched  time.Time
	took      time.Duration // by the latest search
	searching bool

	// shown has a lock of its own, so that a verdict never waits for the disk.
	shown struct {
		sync.Mutex
		names    map[string]bool
		problems []protocol.Problem
	}
}

// NewSession returns at once, and looks for the secrets of the project around folder in the background.
func NewSession(paths config.Paths, folder string, rules *policy.Policy) *Session {
	s := &Session{
		finder: finder{paths: paths, policy: rules, project: rules.ProjectOf(folder).Root}, ready: make(chan struct{}),
		variables: map[string]bool{}, secrets: map[string]string{}, files: map[string]*credentialFile{},
	}
	s.shown.names = map[string]bool{}
	go func() {
		defer close(s.ready)
		public := s.finder.templateValues()
		s.mu.Lock()
		s.public = public
		s.mu.Unlock()
		s.search()
	}()
	own := map[string]string{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		own[name] = value
	}
	s.AddVariables(own)
	return s
}

// AddVariables learns the secrets in an environment.
func (s *Session) AddVariables(environment map[string]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, value := range environment {
		if !s.variables[name+"="+value] {
			s.variables[name+"="+value] = true
			s.learnLocked(secretsOfVariable(name, value))
		}
	}
}

func (s *Session) learnLocked(secrets []redact.Secret) {
	s.shown.Lock()
	defer s.shown.Unlock()
	for _, secret := range secrets {
		if s.secrets[secret.Value] == "" && maskable(secret.Value) {
			name := plainName(secret.Name)
			s.secrets[secret.Value], s.shown.names[name], s.index = name, true, nil
		}
	}
}

// search looks for credential files, and reads the new ones.
func (s *Session) search() {
	started := time.Now()
	found := s.finder.credentialFiles()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.searched, s.took, s.searching = time.Now(), time.Since(started), false
	_ = s.readLocked(found) // the next Mask reads them again, and reports what fails then
}

// readLocked learns the secrets of the known files and of these, where a file has changed.
func (s *Session) readLocked(paths []string) (err error) {
	for _, path := range paths {
		if s.files[path] == nil {
			s.files[path] = &credentialFile{path: path}
		}
	}
	var problems []protocol.Problem
	for _, path := range slices.Sorted(maps.Keys(s.files)) {
		file := s.files[path]
		secrets, fault := file.readIfChanged()
		if fault != nil {
			err = fault
		}
		s.learnLocked(secrets)
		if file.problem != "" {
			message := fmt.Sprintf("%s %s, so some of its secrets may not be masked", path, file.problem)
			problems = append(problems, protocol.Problem{Kind: protocol.ProblemMask, File: path, Text: text.Line(message)})
		}
	}
	s.shown.Lock()
	defer s.shown.Unlock()
	s.shown.problems = problems
	return err
}

// currentIndex brings the known secrets up to date with the disk.
func (s *Session) currentIndex() (*index, error) {
	<-s.ready
	s.mu.Lock()
	defer s.mu.Unlock()
	var found []string
	if s.took <= quickSearch {
		started := time.Now()
		found = s.finder.credentialFiles()
		s.searched, s.took = time.Now(), time.Since(started)
	} else {
		found = s.finder.atTop()
		if !s.searching && time.Since(s.searched) > searchPause*s.took {
			s.searching = true
			go s.search()
		}
	}
	if err := s.readLocked(found); err != nil {
		return nil, fmt.Errorf("the result cannot be checked for secrets: %w", err)
	}
	if s.index == nil {
		s.index = newIndex(s.secrets, s.public)
	}
	return s.index, nil
}

// Mask returns the texts with each secret replaced by <redacted:NAME>, or nil if none holds one.
// It reads the disk, so call it with no lock held. After an error the result must be withheld.
func (s *Session) Mask(texts []string) (masked []string, count int, err error) {
	known, err := s.currentIndex()
	if err != nil {
		return nil, 0, err
	}
	masked = make([]string, len(texts))
	for i, whole := range texts {
		withoutKeys, keys := maskPrivateKeys(whole)
		var values int
		masked[i], values = known.mask(withoutKeys)
		count += keys + values
		if keys > 0 {
			s.shown.Lock()
			s.shown.names[privateKey] = true
			s.shown.Unlock()
		}
	}
	if count == 0 {
		return nil, 0, nil
	}
	return masked, count, nil
}

var anyMask = regexp.MustCompile(`<redacted:([\w.-]+)>`)

// FindMask returns the first of the session's masks in a text, or "". It does not touch the disk.
func (s *Session) FindMask(written string) string {
	s.shown.Lock()
	defer s.shown.Unlock()
	for _, match := range anyMask.FindAllStringSubmatch(written, -1) {
		if s.shown.names[match[1]] {
			return match[0]
		}
	}
	return ""
}

// Problems names the credential files whose secrets are not all known. It does not touch the disk.
func (s *Session) Problems() []protocol.Problem {
	s.shown.Lock()
	defer s.shown.Unlock()
	return s.shown.problems
}
