package mask

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/joho/godotenv"

	"jevpermit/internal/gate/redact"
	"jevpermit/internal/textfile"
)

const (
	maxFile = 1 << 20
	// settleTime is how long after a change a file's stamp is not trusted to show the next.
	settleTime = 2 * time.Second
)

// A credentialFile is a file that may hold secrets.
type credentialFile struct {
	path    string
	read    fs.FileInfo // as it was when it was last read, once it had settled
	content string
	problem string
}

// readIfChanged returns the file's secrets, or none if it is as it was. Its error is one that may pass, such as a lack
// of descriptors; a lasting one is kept as the file's problem.
func (f *credentialFile) readIfChanged() ([]redact.Secret, error) {
	info, err := os.Stat(f.path)
	if err == nil && f.read != nil && os.SameFile(info, f.read) && info.ModTime().Equal(f.read.ModTime()) &&
		info.Size() == f.read.Size() {
		return nil, nil
	}
	content, err := textfile.Read(f.path, maxFile)
	switch {
	case errors.Is(err, syscall.EMFILE), errors.Is(err, syscall.ENFILE), errors.Is(err, syscall.ENOMEM):
		return nil, err
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, textfile.ErrNotRegular):
		f.problem = ""
		return nil, nil
	case err != nil:
		f.problem = "cannot be read (" + cmp.Or(errors.Unwrap(err), err).Error() + ")"
		return nil, nil
	}
	if info != nil && time.Since(info.ModTime()) > settleTime {
		f.read = info
	}
	if content == f.content {
		return nil, nil
	}
	secrets, parsed := secretsOfFile(filepath.Base(f.path), content)
	f.content, f.problem = content, ""
	if !parsed {
		f.problem = "does not parse as a dotenv file"
	}
	return secrets, nil
}

func isDotenv(name string) bool {
	name = strings.ToLower(name)
	return name != ".envrc" &&
		(strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env") || strings.Contains(name, ".env.") ||
			name == ".dev.vars" || name == ".flaskenv")
}

var (
	keyLine = regexp.MustCompile(`[A-Za-z0-9+/]{40,}=*`)
	// loginPair also takes the short names that login files use, as in "auth": "…" or "refresh": "…".
	loginPair = regexp.MustCompile(`(?i)([\w.-]*(?:auth|access|refresh|key|key-data))["']?\s*[:=]\s*["']?([\w+/=.~-]{16,})`)
)

// secretsOfFile finds the secrets in a credential file of any format.
func secretsOfFile(name, content string) (secrets []redact.Secret, parsed bool) {
	parsed = true
	if isDotenv(name) {
		variables, err := godotenv.Unmarshal(content)
		parsed = err == nil
		for _, variable := range slices.Sorted(maps.Keys(variables)) {
			secrets = append(secrets, secretsOfVariable(variable, variables[variable])...)
		}
	} else {
		for _, pair := range loginPair.FindAllStringSubmatch(content, -1) {
			if strings.ContainsAny(pair[2], "0123456789=") {
				secrets = append(secrets, redact.Secret{Name: pair[1], Value: pair[2]})
			}
		}
	}
	if strings.Contains(content, "PRIVATE KEY") {
		// A search prints single lines of a key, without the header that shows what they are.
		for _, line := range keyLine.FindAllString(strings.ReplaceAll(content, `\n`, "\n"), -1) {
			secrets = append(secrets, redact.Secret{Name: privateKey, Value: line})
		}
	}
	if word := strings.TrimSpace(content); !isDotenv(name) && !strings.ContainsAny(strings.TrimRight(word, "="), " \t\n=:{") {
		secrets = append(secrets, redact.Secret{Name: name, Value: word})
	}
	for line := range strings.Lines(content) {
		if fields := strings.SplitN(strings.TrimSpace(line), ":", 5); name == ".pgpass" && len(fields) == 5 {
			secrets = append(secrets, redact.Secret{Name: "PGPASSWORD", Value: fields[4]})
		}
	}
	// What the file spells differently from its value, or holds in a comment, is printed as it stands.
	for _, secret := range redact.Find(content) {
		if !strings.Contains(content, "CERTIFICATE-----") || secret.Name != "" {
			secrets = append(secrets, redact.Secret{Name: cmp.Or(secret.Name, name), Value: secret.Value})
		}
	}
	return secrets, parsed
}

// secretsOfVariable is the whole value if the name says so, and any part of it that has a secret's shape.
func secretsOfVariable(name, value string) []redact.Secret {
	var secrets []redact.Secret
	isPath := (strings.HasPrefix(value, "/") || strings.HasPrefix(value, "~/") || strings.HasPrefix(value, "./")) &&
		(strings.Contains(value, ".") || strings.ToLower(value) == value)
	if redact.SecretName(name) && !isPath {
		secrets = append(secrets, redact.Secret{Name: name, Value: strings.TrimSpace(value)})
	}
	for _, part := range redact.Find(value) {
		secrets = append(secrets, redact.Secret{Name: name, Value: part.Value})
	}
	return secrets
}

// plainWord matches the likes of postgres and Development, which ordinary text is full of.
var plainWord = regexp.MustCompile(`^(?:[A-Za-z][a-z]{0,15}|[A-Z]{1,12})$`)

func maskable(value string) bool {
	return len(value) >= minLength && !plainWord.MatchString(value) && !anyMask.MatchString(value)
}

var notInName = regexp.MustCompile(`[^\w.-]+`)

func plainName(name string) string {
	name = notInName.ReplaceAllString(name, "_")
	return cmp.Or(name[max(0, len(name)-64):], "SECRET")
}
