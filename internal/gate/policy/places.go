package policy

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"jevpermit/internal/gate/shell"
)

// places are the paths that matter on this machine, each as named and through its links.
type places struct {
	credentials, protected, tools, gate, system, disks pathSet

	homes, temps []string
	patterns     Patterns
	users        []string // gate.protectedPaths, as globs
	usersText    []string // the same, as plain text
}

// fold gives one spelling to the names that macOS takes for the same file.
func fold(file string) string { return norm.NFC.String(strings.ToLower(file)) }

func (p *Policy) findPlaces() places {
	var found places
	spellings := func(pattern string) []string {
		if pattern == "~" || strings.HasPrefix(pattern, "~/") {
			pattern = p.paths.Home + pattern[1:]
		}
		if !path.IsAbs(pattern) {
			return []string{pattern}
		}
		return slices.DeleteFunc(slices.Compact([]string{path.Clean(pattern), p.Resolve(pattern)}),
			func(s string) bool { return s == "" })
	}
	fill := func(set *pathSet, patterns []string, more ...string) {
		for _, pattern := range slices.Concat(patterns, more) {
			for _, spelling := range spellings(pattern) {
				set.add(spelling)
			}
			// A dotfile is often a link into a repository, where it has another name.
			if file := p.paths.Home + "/" + pattern; strings.HasPrefix(pattern, ".") && p.exists(file) {
				set.add(spellings(file)[len(spellings(file))-1])
			}
		}
	}
	data, agent := p.catalog.Paths, p.paths.Agent+"/"
	found.patterns.Templates = data.Templates
	found.patterns.Credentials = slices.Concat(data.Credentials, []string{
		agent + "auth.json", agent + "models.json", agent + "mcp-auth.json", agent + "secrets",
		p.paths.UndoStore(), p.paths.State(), p.paths.SandboxStore(),
	})
	fill(&found.credentials, found.patterns.Credentials)
	fill(&found.protected, data.Protected, p.paths.Agent)
	own := []string{
		p.paths.Config(), p.paths.Approvals(), p.paths.Log(), p.paths.Extension(), p.paths.Socket, p.paths.Binary,
		agent + "pi-jev-permit*",
		agent + "secrets/pi-jev-permit*", agent + "guard.yaml", agent + "guard-battery.yaml", agent + "settings.json",
	}
	found.patterns.Own = slices.Concat(data.Gate, slices.DeleteFunc(own, func(file string) bool { return file == "" }))
	found.patterns.Protected = slices.Concat(data.Protected, []string{p.paths.Agent})
	found.patterns.UserProtected = p.config.Gate.ProtectedPaths
	fill(&found.tools, data.Tools)
	fill(&found.gate, found.patterns.Own)
	fill(&found.system, data.System, p.paths.Home)
	fill(&found.disks, data.Disks)
	found.homes = spellings(p.paths.Home)
	found.temps = slices.Concat(spellings(p.paths.Temp), spellings("/tmp"))
	for _, pattern := range p.config.Gate.ProtectedPaths {
		found.usersText = append(found.usersText, fold(pattern))
		for _, spelling := range spellings(strings.Replace(pattern, "$HOME/", "~/", 1)) {
			spelling = fold(path.Clean(spelling))
			if !path.IsAbs(spelling) {
				spelling = "/**/" + strings.TrimPrefix(strings.TrimPrefix(spelling, "../"), "**/")
			}
			found.users = append(found.users, spelling)
		}
	}
	return found
}

func (p *Policy) isCredential(file string) bool {
	name := strings.ToLower(path.Base(file))
	if p.places.credentials.covers(file) {
		return !anyMatches(p.catalog.Paths.Templates, name)
	}
	if backup := backupMarks.ReplaceAllString(name, ""); backup != name && backup != "" {
		return p.isCredential(path.Dir(file) + "/" + backup)
	}
	return p.inSecretsFolder(file, name)
}

// backupMarks are what editors and people put around a file's name to keep a copy of it.
var backupMarks = regexp.MustCompile(`^#|[#~]$|\.(bak|backup|old|orig|save|sw[a-p]|copy|tmp|\d+)$| copy( \d+)?$`)

// inSecretsFolder reports whether a file lies in a folder that is named for secrets, and is no source code or manual.
func (p *Policy) inSecretsFolder(file, name string) bool {
	data := p.catalog.Paths
	folders := strings.Split(fold(path.Dir(file)), "/")
	// Only the nearest folders count, since a whole project may lie under one of such a name.
	named := slices.ContainsFunc(folders[max(0, len(folders)-2):],
		func(folder string) bool { return slices.Contains(data.SecretFolders, folder) })
	return named && !anyMatches(data.Code, name) && !anyMatches(data.Templates, name) && !p.isDir(file)
}

// isUsersIn is isUsers, and also matches gate.protectedPaths as plain text in the part of a path below a project.
func (p *Policy) isUsersIn(project, file string) bool {
	if len(p.places.users) == 0 {
		return false
	}
	below := ""
	if under(file, project) {
		below = fold(file[len(project):]) + "/"
	}
	return p.isUsers(file) ||
		slices.ContainsFunc(p.places.usersText, func(text string) bool { return strings.Contains(below, text) })
}

func (r *reading) isUsersHere(file string) bool {
	return len(r.policy.places.users) > 0 && r.policy.isUsersIn(r.home().root, file)
}

func (p *Policy) isSecret(file string) bool { return p.isCredential(file) || p.isUsers(file) }

// isUsers reports whether the file is under one of gate.protectedPaths.
func (p *Policy) isUsers(file string) bool {
	if len(p.places.users) == 0 {
		return false
	}
	file = fold(file)
	for _, pattern := range p.places.users {
		// A name such as [id] may be meant as it is written.
		literal, anywhere := strings.CutPrefix(pattern, "/**")
		if doublestar.MatchUnvalidated(pattern+"/**", file) || under(file, literal) ||
			anywhere && strings.Contains(file+"/", literal+"/") {
			return true
		}
	}
	return false
}

// holdsUsers reports whether one of gate.protectedPaths leads through the folder.
func (p *Policy) holdsUsers(dir string) bool {
	dir = fold(dir)
	for _, pattern := range p.places.users {
		for parent := path.Dir(pattern); parent != "/" && parent != "/**"; parent = path.Dir(parent) {
			if !strings.HasSuffix(parent, "**") && doublestar.MatchUnvalidated(parent, dir) {
				return true
			}
		}
	}
	return false
}

// holdsCredentials reports whether searching all of a folder would meet a well-known credential.
func (p *Policy) holdsCredentials(dir string) bool {
	return p.places.credentials.heldBy(dir) || p.places.system.names(dir)
}

// narrow reports whether a glob says anything about a name.
func narrow(glob string) bool {
	return strings.ContainsFunc(glob, unicode.IsLetter) || strings.HasPrefix(glob, ".")
}

// picksCredential reports whether a glob for one name singles out a credential. In a filter, unlike in the shell,
// a wildcard matches a leading dot.
func (p *Policy) picksCredential(glob string, filter bool) bool {
	glob = strings.ToLower(glob)
	if !narrow(glob) {
		return false
	}
	if p.isCredential("/x/" + glob) {
		return true
	}
	match := func(name string) bool { return doublestar.MatchUnvalidated(glob, name) }
	if !filter {
		match = shell.Matcher(glob)
	}
	return slices.ContainsFunc(p.catalog.Paths.Samples, func(sample string) bool {
		// Few files of a common type are credentials.
		common := strings.HasPrefix(glob, "*.") && (strings.HasSuffix(sample, ".json") || strings.HasSuffix(sample, ".yaml"))
		return !common && match(sample)
	})
}

// picksUsers is picksCredential for gate.protectedPaths.
func (p *Policy) picksUsers(glob string) bool {
	return narrow(glob) && slices.ContainsFunc(p.places.users, func(pattern string) bool {
		name := path.Base(pattern)
		return narrow(name) && doublestar.MatchUnvalidated(fold(glob), name) && !strings.HasPrefix(glob, "*.")
	})
}
