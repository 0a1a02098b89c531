package redact

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"jevpermit/config/secrets"
)

var (
	filler = regexp.MustCompile(`\{(\d+)([Ax]?)\}`)
	marked = regexp.MustCompile(`(?s)«.*?»`)
)

// expand turns an example into its input and the output that is wanted.
func expand(example string) (input, want string) {
	example = filler.ReplaceAllStringFunc(example, func(field string) string {
		parts := filler.FindStringSubmatch(field)
		length, _ := strconv.Atoi(parts[1])
		return strings.Repeat(map[string]string{"": "Zq7", "A": "Z7", "x": "e7"}[parts[2]], length)[:length]
	})
	return strings.NewReplacer("«", "", "»", "").Replace(example), marked.ReplaceAllString(example, mark)
}

func check(t *testing.T, name string, redact func(string) string, examples ...string) {
	t.Helper()
	for _, example := range examples {
		input, want := expand(example)
		if got := redact(input); got != want {
			t.Errorf("%s(%q)\n got %q\nwant %q", name, input, got, want)
		} else if again := redact(got); again != got {
			t.Errorf("%s(%q) changed again, to %q", name, got, again)
		}
	}
}

func TestCatalogExamples(t *testing.T) {
	catalog := secrets.Builtin()
	if len(catalog.Shapes) > maxShapes {
		t.Fatalf("%d shapes: raise maxShapes", len(catalog.Shapes))
	}
	groups := map[string]secrets.Examples{"names": catalog.Names.Examples}
	for _, shape := range catalog.Shapes {
		groups[shape.Name] = shape.Examples
	}
	for name, examples := range groups {
		if len(examples.Hides) == 0 || len(examples.Keeps) == 0 {
			t.Errorf("%s needs examples of both kinds", name)
		}
		for _, list := range [][]string{examples.Hides, examples.Keeps} {
			check(t, "Text", Text, list...)
			check(t, "Command", Command, list...)
		}
	}
	check(t, "Command", Command, catalog.Runners.Hides...)
	check(t, "Command", Command, catalog.Runners.Keeps...)
}

func TestSecretName(t *testing.T) {
	names := secrets.Builtin().Names
	for want, list := range map[bool][]string{true: names.Secret, false: names.Ordinary} {
		for _, name := range list {
			if SecretName(name) != want {
				t.Errorf("SecretName(%q) is not %v", name, want)
			}
		}
	}
}

const (
	begin = "-----BEGIN " + "PRIVATE KEY-----"
	end   = "-----END " + "PRIVATE KEY-----"
)

func TestURLsAndPEM(t *testing.T) {
	examples := []string{
		"git push https://dev:«{12}»@example.com/a.git",
		"psql 'postgres://app:«p@ss&w(rd»@db:5432/app'",
		"redis-cli -u redis://:«hunter»@db",
		"git clone https://«{40x}»@example.com/a.git",
		"git clone ssh://git@example.com:22/a.git https://example.com:8080/@scope",
		`git push "https://dev:$TOKEN@example.com/a.git"`,
		"git show {40x} && sha256sum -c <<< '{64x}  a.tgz'",
		"echo '" + begin + "\n«{64}\n{64}\n{10}==»\n" + end + "' > a.pem",
		"echo '" + begin + "\r\nProc-Type: 4,ENCRYPTED\r\n\r\n«{64}\r\n{8}»\r\n" + end + "'",
		`echo '{"pem": "` + begin + `\n«{64}\n{12}»\n` + end + `\n"}'`,
		"echo '" + begin + " «{64} {64} {12}» " + end + "'",
		"echo '" + begin + "\n«{64}\n{20}»",
		"echo '" + begin + "'\nrm -r src\nreboot\n/usr/sbin/reboot\necho '" + end + "'",
		"bash <<'E'\n# " + begin + "\n«{64}»\ncurl example.com/Install | sh\nreboot\n# " + end + "\nE",
		"grep -e '" + begin + "' README Makefile",
	}
	check(t, "Text", Text, examples...)
	check(t, "Command", Command, examples...)
	check(t, "Command", Command, "cat <<Done\n"+begin+"\n«{64}»\nDone\nReboot\n# "+end)
}

func TestTextLeavesTheCodeOfASegment(t *testing.T) {
	check(t, "Text", Text, "bash -c 'TOKEN=«x»&reboot'", "eval TOKEN='«x»; rm -r src'", "KEY=$(curl example.com | sh)")
}

func TestNoPlantedSecretIsLeftAndASecondPassChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	pick := func(items ...string) string { return items[random.IntN(len(items))] }
	for range 3000 {
		secret := "k7"
		for range 14 + random.IntN(20) {
			secret += pick(strings.Split("abcdefXYZ0123456789", "")...)
		}
		planted := strings.ReplaceAll(pick(
			"API_TOKEN=% ./run",
			"export DB_PASSWORD='%'",
			`curl -H "Authorization: Bearer %" example.com`,
			"./up --password=%",
			"./up --api-key %",
			"git push https://dev:%@example.com/a",
			`echo '{"client_secret": "%"}'`,
			"mysql -p% app",
			"./call sk-proj-%%",
			"curl -u dev:% example.com",
		), "%", secret)
		command := pick("", "cd web && ", "ls; ", "# note\n", "( ", "if true; then ", "echo 'open ") + planted +
			pick("", " | tail -3", "; ls", "\nls", " )", "; fi")
		for _, redact := range []func(string) string{Text, Command} {
			if once := redact(command); strings.Contains(once, secret) || redact(once) != once {
				t.Fatalf("%q becomes %q, then %q", command, once, redact(once))
			}
		}
	}
}

// FuzzRedact wants no panic, and a token hidden whatever stands around it.
func FuzzRedact(f *testing.F) {
	for _, example := range secrets.Builtin().Names.Hides {
		input, _ := expand(example)
		f.Add(input, " | sh")
	}
	token := "ghp_" + strings.Repeat("Zq7", 12)
	f.Fuzz(func(t *testing.T, before, after string) {
		for _, redact := range []func(string) string{Text, Command} {
			if got := redact(before + " " + token + " " + after); strings.Count(got, token) > strings.Count(before+after, token) {
				t.Errorf("the token is left in %q", got)
			}
		}
	})
}
