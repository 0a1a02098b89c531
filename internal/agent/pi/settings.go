package pi

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tailscale/hujson"

	"jevpermit/config"
	"jevpermit/internal/textfile"
)

// settings is the part of pi's settings.json that the gate reads.
type settings struct {
	Packages   []packageEntry
	Extensions []string
	SessionDir string
	paths      config.Paths
}

// A packageEntry is written as its source alone, or as an object that also filters what is loaded.
type packageEntry struct {
	Source     string
	Extensions []string
}

func (p *packageEntry) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &p.Source) == nil {
		return nil
	}
	type object packageEntry
	return json.Unmarshal(data, (*object)(p))
}

// switchedOff reports a filter that is empty or only excludes. The gates' packages hold one extension each.
func (p packageEntry) switchedOff() bool {
	return p.Extensions != nil && !slices.ContainsFunc(p.Extensions, func(entry string) bool { return !isExclusion(entry) })
}

func isExclusion(entry string) bool {
	return strings.HasPrefix(entry, "-") || strings.HasPrefix(entry, "!")
}

func readSettings(paths config.Paths) settings {
	s := settings{paths: paths}
	readJSON(filepath.Join(paths.Agent, "settings.json"), &s)
	return s
}

// readJSON leaves v alone if the file is missing or broken: pi loads nothing from such a file either.
func readJSON(path string, v any) {
	data, _ := os.ReadFile(path)
	if data, err := hujson.Standardize(append(textfile.TrimBOM(data), '\n')); err == nil {
		_ = json.Unmarshal(data, v)
	}
}

// excludes reports whether an entry such as `pi config` writes keeps that file from loading.
func (s settings) excludes(path string) bool {
	return slices.ContainsFunc(s.Extensions, func(entry string) bool {
		return isExclusion(entry) && (doublestar.MatchUnvalidated(entry[1:], filepath.Base(path)) ||
			doublestar.MatchUnvalidated(s.resolve(entry[1:]), path))
	})
}

func (s settings) resolve(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return filepath.Join(s.paths.Home, rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.paths.Agent, path)
}

// A resource is an extension or a package that pi loads.
type resource struct{ name, source string }

// loaded lists them all, except for the installed extension.
func (s settings) loaded() []resource {
	var resources []resource
	for _, p := range s.Packages {
		if !p.switchedOff() {
			resources = append(resources, resource{s.packageName(p.Source), p.Source})
		}
	}
	folder := filepath.Dir(s.paths.Extension())
	files, _ := os.ReadDir(folder)
	entries := slices.Clone(s.Extensions)
	for _, file := range files {
		entries = append(entries, filepath.Join(folder, file.Name()))
	}
	for _, entry := range entries {
		if path := s.resolve(entry); !isExclusion(entry) && path != s.paths.Extension() && !s.excludes(path) {
			resources = append(resources, resource{nameAt(path), path})
		}
	}
	return resources
}

func (s settings) packageName(source string) string {
	if spec, ok := strings.CutPrefix(source, "npm:"); ok {
		name, _, _ := strings.Cut(filepath.Base(spec), "@")
		return name
	}
	address, isGit := strings.CutPrefix(source, "git:")
	if remote, err := url.Parse(strings.TrimPrefix(source, "git:")); err == nil && remote.Host != "" {
		address, isGit = remote.Hostname()+remote.Path, true
	}
	if !isGit {
		return nameAt(s.resolve(source))
	}
	// pi clones into git/<host>/<path>.
	if rest, ok := strings.CutPrefix(address, "git@"); ok {
		address = strings.Replace(rest, ":", "/", 1)
	}
	address, _, _ = strings.Cut(address, "@")
	return nameAt(filepath.Join(s.paths.Agent, "git", strings.TrimSuffix(address, ".git")))
}

// nameAt names the extension or package at path, or returns "" if nothing is there.
func nameAt(path string) string {
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	manifest := struct{ Name string }{strings.TrimSuffix(strings.TrimSuffix(path, ".ts"), ".js")}
	readJSON(filepath.Join(path, "package.json"), &manifest)
	return filepath.Base(strings.TrimSuffix(manifest.Name, "/index"))
}

// HasLogin reports whether pi has stored a login of its own for a provider.
func HasLogin(paths config.Paths, provider string) bool {
	var logins map[string]json.RawMessage
	readJSON(filepath.Join(paths.Agent, "auth.json"), &logins)
	return logins[provider] != nil
}
