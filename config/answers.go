package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// answersVersion rises only when an older program would misread the file.
const answersVersion = 1

// The lists that AddRule and RemoveRule take, spelled as their keys under "gate".
const (
	ListAllow         = "allow"
	ListAsk           = "ask"
	ListDeny          = "deny"
	ListAskExceptions = "askExceptions"
)

// The lists that AllowInSandbox takes, spelled as their keys under "contain".
const (
	SandboxHosts   = "hosts"
	SandboxPorts   = "ports"
	SandboxWrite   = "write"
	SandboxRead    = "read"
	SandboxSecrets = "secrets"
)

type answersFile struct {
	Version  int                       `json:"version"`
	Projects map[string]projectAnswers `json:"projects"` // by the project's folder, with its links resolved
}

// projectAnswers holds a project's lists by their keys, as in "gate.allow" or "contain.ports".
type projectAnswers map[string][]string

func (a projectAnswers) rules() SessionRules {
	rules := SessionRules{
		Allow: a["gate.allow"], Ask: a["gate.ask"], Deny: a["gate.deny"], AskExceptions: a["gate.askExceptions"],
		Contain: Contain{
			Hosts: a["contain.hosts"], Write: a["contain.write"], Read: a["contain.read"], Secrets: a["contain.secrets"],
		},
	}
	for _, written := range a["contain.ports"] {
		if port, err := strconv.Atoi(written); err == nil {
			rules.Contain.Ports = append(rules.Contain.Ports, port)
		}
	}
	return rules
}

func readAnswers(d *document) {
	const fix = "mend it, or remove it to forget the answers given for whole projects"
	file := answersFile{Version: answersVersion}
	err := json.Unmarshal([]byte(d.content), &file)
	switch {
	case file.Version > answersVersion:
		d.fail(0, fmt.Sprintf("has format version %d, from a newer program", file.Version), "upgrade jevpermit-tui")
	case err != nil:
		d.fail(0, "does not parse: "+err.Error(), fix)
	default:
		d.answers = file.Projects
	}
}

// resolved follows the links in a path, whose end need not exist.
func resolved(path string) string {
	path = filepath.Clean(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}

// answersFor finds the project around a folder that the file of answers has something for. It returns no version if
// there is none, unless the file has a fault.
func answersFor(file *version, cwd string) (bearing *version, project string) {
	if file == nil {
		return nil, ""
	}
	for folder := resolved(cwd); file.good != nil && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if file.good.answers[folder] != nil {
			return file, folder
		}
		if stampOf(filepath.Join(folder, ".git")).err == nil {
			break
		}
	}
	if file.now.fault != nil {
		return file, ""
	}
	return nil, ""
}

func loadAnswers(paths Paths) (map[string]projectAnswers, error) {
	v := (&source{path: paths.Answers(), format: readAnswers}).read()
	if v != nil && v.now.fault != nil {
		return nil, errors.New(v.now.fault.String())
	}
	if v == nil || v.now.answers == nil {
		return map[string]projectAnswers{}, nil
	}
	return v.now.answers, nil
}

// ReadAnswers returns what the user has stored for the project in that folder.
func ReadAnswers(paths Paths, project string) (SessionRules, error) {
	projects, err := loadAnswers(paths)
	return projects[resolved(project)].rules(), err
}

// AddRule adds a pattern to a project's stored answers, or without a project to the global config file.
func AddRule(paths Paths, project, list, pattern string) error {
	if project == "" {
		_, err := Edit(paths, Add("gate."+list, pattern))
		return err
	}
	return addAnswer(paths, project, "gate."+list, singleSpaced(pattern))
}

// RemoveRule takes back an AddRule. It is an error if that list does not have the pattern.
func RemoveRule(paths Paths, project, list, pattern string) error {
	if project == "" {
		_, err := Edit(paths, Remove("gate."+list, pattern))
		return err
	}
	return changeAnswers(paths, project, "gate."+list, func(items []string) ([]string, error) {
		i := slices.Index(items, singleSpaced(pattern))
		if i < 0 {
			return nil, fmt.Errorf("this project's %s rules do not have %q", list, pattern)
		}
		return slices.Delete(items, i, i+1), nil
	})
}

// AllowInSandbox adds a host, port, path or secret to what a project's contained commands may use.
func AllowInSandbox(paths Paths, project, list, value string) error {
	return addAnswer(paths, project, "contain."+list, value)
}

func addAnswer(paths Paths, project, key, item string) error {
	if strings.TrimSpace(item) == "" {
		return errors.New("nothing was saved: the entry is empty")
	}
	return changeAnswers(paths, project, key, func(items []string) ([]string, error) {
		add(&items, []string{item})
		return items, nil
	})
}

func changeAnswers(paths Paths, project, key string, change func([]string) ([]string, error)) error {
	unlock, err := lock(paths)
	if err != nil {
		return err
	}
	defer unlock()
	projects, err := loadAnswers(paths)
	if err != nil {
		return err
	}
	project = resolved(project)
	if projects[project] == nil {
		projects[project] = projectAnswers{}
	}
	if projects[project][key], err = change(projects[project][key]); err != nil {
		return err
	}
	data, err := json.MarshalIndent(answersFile{answersVersion, projects}, "", "  ")
	if err != nil {
		return err
	}
	return Replace(paths.Answers(), append(data, '\n'))
}
