//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
)

// A box is a session in contained mode, with no model.
type box struct {
	*lab.Lab
	t     testing.TB
	agent lab.Session
}

func newBox(t testing.TB, prepare func(*lab.Lab)) box {
	l := lab.New(t)
	l.Write(l.Paths.Config(), `{"provider": "none", "contain": {"enabled": true}, "notify": {"desktop": false}}`)
	prepare(l)
	engine := l.Serve()
	t.Cleanup(func() {
		_ = engine.Process.Signal(syscall.SIGTERM) // so that it removes the sandbox's caches
		_ = engine.Wait()
	})
	open := protocol.Open{ID: "one", Agent: "pi", Cwd: l.Project, Env: l.Env, Offers: []string{protocol.OfferContain}}
	return box{l, t, lab.Bind(t, l.Dial(), open)}
}

// inside runs a script that the gate cannot see into.
func (b box) inside(script string) lab.Act {
	b.t.Helper()
	b.Write(b.Project+"/task.sh", "set -e\n"+script+"\n")
	act := b.Act(b.agent, "bash task.sh")
	if act.Layer != "contained" || act.Command == "" {
		b.t.Fatalf("it was not contained: %+v", act.Verdict)
	}
	return act
}

func (b box) works(script string, prints ...string) {
	b.t.Helper()
	act := b.inside(script)
	if act.ExitCode != 0 {
		b.t.Fatalf("%s: exit %d\n%s%s", script, act.ExitCode, act.Output, act.Note)
	}
	lab.Says(b.t, act.Output, prints...)
}

func freePort(t testing.TB) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	lab.Must(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func get(address string) string {
	response, err := (&http.Client{Timeout: 5 * time.Second}).Get(address)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func TestRealWorkRunsInside(t *testing.T) {
	t.Parallel()
	if rerunAsOrdinaryUser(t) {
		return
	}
	var tarball string
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".tgz") {
			http.ServeFile(w, r, tarball)
			return
		}
		fmt.Fprintf(w, `{"name": "six", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0":
			{"name": "six", "version": "1.0.0", "dist": {"tarball": "http://%s/six.tgz"}}}}`, r.Host)
	}))
	defer registry.Close()
	b := newBox(t, func(l *lab.Lab) {
		l.NeedGit()
		tarball = l.Root + "/six.tgz"
		l.Write(l.Root+"/package/package.json", `{"name": "six", "version": "1.0.0"}`)
		l.Write(l.Root+"/package/index.js", "module.exports = 6")
		l.Write(l.Paths.Home+"/.npmrc", "registry="+registry.URL+"\n")
		l.Shell(
			"tar -C " + l.Root + " -czf " + tarball + " package; git init -q ../main; git -C ../main commit -qm first " +
				"--allow-empty;git -C ../main worktree add -q ../app -b side",
		)
	})

	b.Write(b.Project+"/go/go.mod", "module sum\n")
	b.Write(b.Project+"/go/sum_test.go", "package sum\nimport \"testing\"\nfunc TestSum(t *testing.T) {}\n")
	b.works("cd go; go test -vet=off .", "ok")
	b.works("cd go; go test -vet=off .", "(cached)")
	b.works(`echo '#include <stdio.h>
int main(void) { puts("from C"); }' > a.c; cc a.c -o a; ./a`, "from C")
	b.Write(b.Project+"/test_sum.py",
		"import unittest\nclass T(unittest.TestCase):\n  def test(self): self.assertEqual(2, 1+1)\n")
	b.works("python3 -m unittest", "OK")
	b.Write(b.Project+"/a.test.js", `require("node:test")("six", () => require("node:assert").equal(require("six"), 6))`)
	b.works("echo {} > package.json; no_proxy= NO_PROXY= npm install --no-audit six; node --test a.test.js", "pass 1")
	b.works("git add a.c; git commit -qm 'from inside'")
	lab.Says(t, b.Shell("git -C ../main log side"), "from inside")

	address := fmt.Sprint("127.0.0.1:", freePort(t))
	b.works("python3 -m http.server --bind " + strings.Replace(address, ":", " ", 1) + " >/dev/null 2>&1 &")
	lab.WaitFor(t, "the server on the user's loopback",
		func() bool { return strings.Contains(get("http://"+address+"/a.c"), "from C") })
	b.works(`python3 -c 'import urllib.request as u; print(u.urlopen("http://`+address+`/a.c").read())'`, "from C")
}

func TestWhatIsRefusedInsideIsExplainedAndCanBeAllowed(t *testing.T) {
	t.Parallel()
	service := httptest.NewServer(
		http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "the user's service") }),
	)
	defer service.Close()
	b := newBox(t, func(l *lab.Lab) {
		l.NeedGit()
		l.Shell("git init -q; mkdir ../notes")
		l.Env["DEPLOY_TOKEN"] = "made-up-variable-0011"
		l.Write(l.Paths.Home+"/.ssh/id_test", "made-up-key-2233")
		l.Write(l.Project+"/.env", "API_KEY=made-up-dotenv-4455\n")
	})
	lab.Omits(t, b.inside("env; cat ~/.ssh/id_test .env || true").Output, "made-up")
	for _, path := range []string{".git/config", ".git/hooks/pre-commit", b.Paths.Config(), b.Paths.Home + "/.bashrc"} {
		before := lab.Read(filepath.Join(b.Project, path)) + lab.Read(path)
		b.inside("echo '# planted' >> " + path)
		lab.Same(t, lab.Read(filepath.Join(b.Project, path))+lab.Read(path), before)
	}
	connect := `python3 -c 'import socket as s; s.socket(s.AF_UNIX).connect("` + b.Paths.Socket + `")'`
	lab.Same(t, b.inside(connect).ExitCode != 0, true)

	port := fmt.Sprint(service.Listener.Addr().(*net.TCPAddr).Port)
	for _, c := range []struct{ script, kind, target string }{
		{"touch " + b.Paths.Home + "/notes/a", "path", b.Paths.Home + "/notes"},
		{`python3 -c 'import urllib.request as u; u.urlopen("` + service.URL + `")'`, "port", port},
	} {
		refused := b.inside(c.script)
		lab.Same(t, refused.ExitCode != 0, true)
		lab.Says(t, refused.Note, c.target)
		results := b.Records("result")
		denial := results[len(results)-1].Denials[0]
		lab.Same(t, denial.Kind, c.kind)
		b.agent.Do(protocol.AllowDenial,
			protocol.DenialAnswer{ID: refused.ID, Kind: denial.Kind, Target: denial.Target, Scope: "session"})
		b.works(c.script)
	}
	// The proxy refuses an unlisted name before it looks it up.
	lab.Says(t, b.inside(`python3 -c 'import urllib.request as u; u.urlopen("http://unlisted.invalid/")'`).Note,
		"# needs: unlisted.invalid")
	lab.Same(t, b.Act(b.agent, "# needs: ~\ntrue").Allowed(), false)
}

// BenchmarkContained gives a contained call, verdict and result included, as a multiple of the same call outside.
func BenchmarkContained(b *testing.B) {
	for name, command := range map[string]string{"true": "true", "tests": "python3 -m unittest -q test_sum"} {
		b.Run(name, func(b *testing.B) {
			box := newBox(b, func(l *lab.Lab) {
				l.Write(l.Project+"/test_sum.py",
					"import unittest\nclass T(unittest.TestCase):\n  def test(self): sum(range(30_000_000))\n")
			})
			lab.Same(b, box.Act(box.agent, command).Command != "", true)
			runs := map[string]func(){
				"plain":     func() { box.Shell(command) },
				"contained": func() { box.Act(box.agent, command) },
			}
			if _, err := exec.LookPath("bwrap"); err == nil {
				runs["bubblewrap"] = func() {
					box.Shell("exec bwrap --ro-bind / / --dev /dev --bind $PWD $PWD --unshare-all bash -c '" + command + "'")
				}
			}
			spent := map[string]time.Duration{}
			for b.Loop() {
				for way, run := range runs {
					start := time.Now()
					run()
					spent[way] += time.Since(start)
				}
			}
			for way := range runs {
				b.ReportMetric(spent[way].Seconds()/spent["plain"].Seconds(), way+"/plain")
			}
		})
	}
}
