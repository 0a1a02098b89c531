package config

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"jevpermit/config/commands"
	"jevpermit/internal/sandbox/hosts"
)

// containKeys is the part of the table for contained mode. A bad entry is dropped, and so widens nothing.
func containKeys() keys {
	shared := listOf(sharedPath)
	return keys{
		"contain.enabled": set(boolean, func(s *draft, v bool) { s.Contain.Enabled = v }),
		"contain.home":    set(choice("readable", "hidden"), func(s *draft, v string) { s.Contain.HideHome = v == "hidden" }),
		"contain.hosts":   set(listOf(host), func(s *draft, v []string) { add(&s.Contain.Hosts, v) }),
		"contain.write":   set(shared, func(s *draft, v []string) { add(&s.Contain.Write, v) }),
		"contain.read":    set(shared, func(s *draft, v []string) { add(&s.Contain.Read, v) }),
		"contain.secrets": set(listOf(secretName), func(s *draft, v []string) { add(&s.Contain.Secrets, v) }),
		"contain.ports":   set(listOf(whole(1, 65535)), func(s *draft, v []int) { add(&s.Contain.Ports, v) }),
	}
}

func (d *document) drop(n *node, why string) {
	d.warn(n.Line, fmt.Sprintf("%s cannot have %s, which is ignored", n.Path, describe(n)), why)
}

func host(d *document, n *node) (string, bool) {
	written, ok := anyText(d, n)
	if !ok {
		return "", false
	}
	entry, err := hosts.Parse(written)
	if err != nil {
		d.drop(n, err.Error())
	}
	return entry.String(), err == nil
}

func sharedPath(d *document, n *node) (string, bool) {
	path, ok := anyText(d, n)
	if !ok {
		return "", false
	}
	path = d.paths.Expand(path)
	if d.project && !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(filepath.Dir(d.file)), path)
	}
	why := d.paths.WhyNotShared(path)
	if why != "" {
		d.drop(n, why)
	}
	return filepath.Clean(path), why == ""
}

func secretName(d *document, n *node) (string, bool) {
	name, ok := anyText(d, n)
	if ok && (!filepath.IsLocal(name) || strings.HasPrefix(name, "~")) {
		d.drop(n, "name a variable, or a file by its path inside the project")
		return "", false
	}
	return filepath.Clean(name), ok
}

// Expand spells out a ~ or $HOME at the start of a path.
func (p Paths) Expand(path string) string {
	for _, home := range []string{"~", "$HOME", "${HOME}"} {
		if rest, found := strings.CutPrefix(path, home); found && (rest == "" || rest[0] == '/') {
			return p.Home + rest
		}
	}
	return path
}

// WhyNotShared says why a sandbox may not be given a path, or returns "".
func (p Paths) WhyNotShared(path string) string {
	if !filepath.IsAbs(path) || strings.ContainsAny(path, "*?\x00") {
		return "write a whole path with no wildcard, as in ~/data"
	}
	holds := func(outer, inner string) bool {
		rest, found := strings.CutPrefix(resolved(inner), resolved(outer))
		return found && (rest == "" || rest[0] == '/' || resolved(outer) == "/")
	}
	overlaps := func(other string) bool { return holds(path, other) || holds(other, path) }
	isCredential := func(pattern string) bool {
		if strings.HasPrefix(pattern, ".") {
			pattern = "~/" + pattern
		}
		fixed, _, _ := strings.Cut(p.Expand(pattern), "*")
		return filepath.IsAbs(fixed) && overlaps(fixed)
	}
	switch {
	case holds(path, p.Home):
		return "it covers the home folder; name a folder inside it"
	case overlaps(p.Agent):
		return "it covers the gate's own files"
	case slices.ContainsFunc(commands.Builtin().Paths.Credentials, isCredential):
		return "it covers a credential; name a narrower path"
	}
	return ""
}
