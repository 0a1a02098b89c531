package shell_test

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jevpermit/internal/gate/shell"
)

// recorder is a Host on the real disk that keeps the commands it is shown.
type recorder struct{ commands []shell.Command }

func (r *recorder) Run(c *shell.Command) shell.Word {
	r.commands = append(r.commands, *c)
	return shell.Anything()
}

func (*recorder) Resolve(path string) string { return filepath.Clean(path) }

func (*recorder) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }

// pieces make harmless words: none can run anything, in any order.
var pieces = []string{
	"a", "b", "src", "/", "/", ".go", "-", "=", ":", ",", "x=", "é", "%", "*", "*", "?", "[ab]", "[!a]", "]", "~", "~/",
	`\ `, `\*`, `\\`, `\"`, `\$`, `\{`, `\,`, `\~`,
	"''", `""`, "'a b'", "'*'", `'\n'`, `"a  b"`, `"*"`, `"\a\$\\"`, `"~"`, `$'\t'`, `$'\x41\''`, `$'%s\101'`, "{a,b}",
	"{,s}", "{1..3}", "{a..c}", "{08..10}", "{a}", "{a,{b,c}}",
	"${one}", "${two}", `"$two"`, "${empty}", `"$empty"`, "${star}", `"${star}"`, "${padded}", "${one%.go}",
	"${one/a/b}", "${empty:-d}", `"${two#a}"`, "${HOME}", "${PWD}", "\\\n",
}

const variables = "one=a.go; two='a b'; empty=; star='*.go'; padded=' p '\n"

func TestWordsExpandAsInRealBash(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{"a.go", "b.go", "a b", ".a.go", "src/a.go", "src/b/a", "é"} {
		file = filepath.Join(dir, file)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil || os.WriteFile(file, nil, 0o600) != nil {
			t.Fatal("cannot make", file)
		}
	}
	random := rand.New(rand.NewPCG(4, 4))
	var words []string
	var ours [][]string
	script := variables
	const generated = 4000
	for range generated {
		word := "./"[:2*random.IntN(2)]
		for range 1 + random.IntN(4) {
			word += pieces[random.IntN(len(pieces))]
		}
		line := `printf '%s\0' first ` + word + " last\n"
		host := &recorder{}
		if err := shell.Read(variables+line, shell.Start{Dir: dir, Home: dir + "/src"}, host); err != nil {
			t.Fatal(err)
		}
		c := host.commands[len(host.commands)-1]
		var fields []string
		for _, arg := range c.Args {
			fields = append(fields, arg.Text)
			if arg.Kind != shell.Known || strings.HasPrefix(arg.Glob, "/") && !strings.HasPrefix(arg.Glob, dir) {
				c.Fault = "not known, or outside the scratch folder"
			}
		}
		if c.Fault == "" {
			words = append(words, word)
			ours = append(ours, fields[3:len(fields)-1])
			script += line
		}
	}
	if len(words) < generated*3/4 {
		t.Errorf("only %d of %d words were understood", len(words), generated)
	}
	bash := exec.Command("bash")
	bash.Dir = dir
	bash.Stdin = strings.NewReader(script)
	bash.Env = []string{"HOME=" + dir + "/src", "LC_ALL=C.UTF-8"}
	output, err := bash.Output()
	lines := strings.Split(string(output), "first\x00")[1:]
	if err != nil || len(lines) != len(words) {
		t.Fatalf("bash answered %d of %d words: %v", len(lines), len(words), err)
	}
	for i, line := range lines {
		if fields := strings.Split(line, "\x00"); !slices.Equal(fields[:len(fields)-2], ours[i]) {
			t.Errorf("%s: bash makes %q, we make %q", words[i], fields[:len(fields)-2], ours[i])
		}
	}
}

func TestACommandIsShownInEachFolderThatItMayRunIn(t *testing.T) {
	for script, want := range map[string]string{
		"cd a && x": "/p/a", "cd a; x": "/p/a /p", "cd a || x": "/p", "cd a || exit; x": "/p/a", "! cd a || x": "/p/a",
		"(cd a); x": "/p", "cd a & x": "/p",
		"if cd a; then y; else x; fi": "/p", "cd a && cd .. && x": "/p", "cd && x": "/h", `cd "$(y)" && x`: "",
	} {
		host := &recorder{}
		_ = shell.Read(script, shell.Start{Dir: "/p", Home: "/h"}, host)
		var dirs []string
		for _, c := range host.commands {
			if c.Source == "x" {
				dirs = append(dirs, c.Dir)
			}
		}
		if len(dirs) == 0 || strings.Join(dirs, " ") != want {
			t.Errorf("%q: x runs in %q, want %q", script, dirs, want)
		}
	}
}
