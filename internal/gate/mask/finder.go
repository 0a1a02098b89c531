package mask

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"jevpermit/config"
	"jevpermit/config/rebuilt"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/gitread"
	"jevpermit/internal/textfile"
)

// maxLoginFiles bounds what is read of one folder of logins, which may also hold logs and caches.
const maxLoginFiles = 64

// A finder finds the files that hold a session's secrets. A folder that it cannot list is one that the session's
// commands cannot print from either.
type finder struct {
	paths   config.Paths
	policy  *policy.Policy
	project string // empty if the session has none
}

// credentialFiles lists those of the project, and the user's login files.
func (f finder) credentialFiles() []string {
	found := f.loginFiles()
	if f.project == "" {
		return found
	}
	_ = filepath.WalkDir(f.project, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && (entry.Name() == ".git" || rebuilt.CertainFolder(entry.Name())):
			return fs.SkipDir
		case !entry.IsDir() && f.policy.IsCredential(file):
			found = append(found, file)
		}
		return nil
	})
	return found
}

// atTop lists the credential files in the project's own folder, where most new ones appear.
func (f finder) atTop() []string {
	entries, _ := os.ReadDir(f.project)
	var found []string
	for _, entry := range entries {
		if file := filepath.Join(f.project, entry.Name()); !entry.IsDir() && f.policy.IsCredential(file) {
			found = append(found, file)
		}
	}
	return found
}

// notLogins are the credentials that hold no list of secrets: histories, browsers' profiles and encrypted stores.
var notLogins = []string{
	"history", "chrom", "mozilla", "keychain", "keyrings", ".gnupg", ".password-store", "pi-jev-permit-undo",
	"pi-jev-permit-state",
	"pi-jev-permit-sandbox",
}

func (f finder) loginFiles() []string {
	var found []string
	for _, pattern := range f.policy.Patterns().Credentials {
		isLogin := !slices.ContainsFunc(notLogins,
			func(part string) bool { return strings.Contains(strings.ToLower(pattern), part) })
		switch {
		case !isLogin, !strings.HasPrefix(pattern, f.paths.Agent) && !strings.ContainsAny(pattern[:1], "~."):
			continue
		case !path.IsAbs(pattern):
			pattern = filepath.Join(f.paths.Home, strings.TrimPrefix(pattern, "~"))
		}
		found = append(found, f.filesUnder(strings.TrimSuffix(pattern, "*"))...)
	}
	return found
}

func (f finder) filesUnder(top string) []string {
	var found []string
	_ = filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case len(found) == maxLoginFiles:
			return fs.SkipAll
		case entry.IsDir() && file != top && (entry.Name() == "logs" || entry.Name() == "cache"):
			return fs.SkipDir
		case !entry.IsDir() && f.policy.IsCredential(file) && !strings.HasPrefix(entry.Name(), "known_hosts"):
			found = append(found, file)
		}
		return nil
	})
	return found
}

// templateValues finds the values in the committed templates, such as .env.example. If git cannot say, there are none,
// and so more is masked.
func (f finder) templateValues() map[string]bool {
	values := map[string]bool{}
	if f.project == "" {
		return values
	}
	tracked, _ := gitread.Tracked(f.project)
	for _, file := range tracked {
		if !f.policy.IsTemplate(filepath.Join(f.project, file)) {
			continue
		}
		committed, err := gitread.Run(f.project, nil, "cat-file", "blob", "HEAD:./"+file)
		if err != nil {
			continue
		}
		secrets, _ := secretsOfFile(path.Base(file), textfile.Decode(committed))
		for _, secret := range secrets {
			values[secret.Value] = true
		}
	}
	return values
}
