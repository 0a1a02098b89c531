//go:build e2e

package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"jevpermit/internal/disk"
	"jevpermit/internal/gate/contain"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/lab"
)

func configureSandbox(l *lab.Lab, members string) {
	l.Write(l.Paths.Config(), `{"provider": "none", "notify": {"desktop": false}, "contain": {"enabled": true, `+members+`}}`)
}

func TestTheSandboxsSettings(t *testing.T) {
	t.Parallel()
	b := newBox(t, func(l *lab.Lab) {
		l.Env["DATABASE_TOKEN"] = "made-up-variable-0011"
		l.Write(l.Project+"/.env", "API_KEY=made-up-dotenv-4455\n")
		for _, folder := range []string{"out", "docs", "private"} {
			l.Write(l.Paths.Home+"/"+folder+"/a", "in "+folder)
		}
		configureSandbox(l, `"home": "hidden", "write": ["~/out", "~"], "read": ["~/docs"], "secrets": [".env", `+
			`"DATABASE_TOKEN"]`)
	})
	b.works("echo made > ~/out/b; cat ~/docs/a", "in docs")
	lab.Same(t, lab.Read(b.Paths.Home+"/out/b"), "made\n")
	lab.Omits(t, b.inside("touch ~/private/b ~/docs/b ~/b || true; cat ~/private/a").Output, "in private")
	lab.Same(t, b.made("../private/b") || b.made("../docs/b") || b.made("../b"), false)

	used := b.inside("cat .env; echo $DATABASE_TOKEN")
	lab.Says(t, used.Output, "made-up-dotenv-4455", "made-up-variable-0011")
	lab.Same(t, used.Masked, []string{"API_KEY=<redacted:API_KEY>\n<redacted:DATABASE_TOKEN>\n"})
}

func (b box) made(file string) bool { return rig{Lab: b.Lab}.made(file) }

func TestAMovedSecretStaysHiddenAndPlantedGitConfigIsFound(t *testing.T) {
	t.Parallel()
	b := newBox(t, func(l *lab.Lab) {
		l.NeedGit()
		l.Shell("git init -q")
		l.Write(l.Project+"/api/.env", "API_KEY=made-up-dotenv-4455\n")
		l.Write(l.Paths.Config(), `{"provider": "none", "notify": {"desktop": false}, "contain": {"enabled": true},
			"gate": {"packs": ["git"]}}`)
	})
	lab.Omits(t, b.inside("mv api moved || true; cat */.env").Output, "made-up")
	lab.Omits(t, b.inside("cat */.env").Output, "made-up")

	outside := b.agent.Bash("git fetch")
	lab.Same(t, []any{outside.Allowed(), outside.Command}, []any{true, ""})
	b.works("git init -q nested; git -C nested config core.fsmonitor 'touch planted'")
	lab.Same(t, b.agent.Bash("git fetch").Allowed(), false)
}

func TestRunAndContainOnTheCommandLine(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	output, ok := l.Run("", "run", "--", "touch here; touch ~/there")
	lab.Same(t, []bool{ok, rig{Lab: l}.made("here"), rig{Lab: l}.made("../there")}, []bool{false, true, false})
	lab.Says(t, output, "the sandbox refused the path")
	l.Run("", "contain", "on")
	lab.Same(t, l.Settings().Contain.Enabled, true)
}

func TestTheSandboxHoldsWithoutLandlockOrOverlayfs(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Paths.Binary = lab.Binary(t)
	l.Write(l.Paths.Home+"/.ssh/id_test", "made-up-key")
	l.Write(l.Paths.Home+"/.cache/old", "warm")
	settings := l.Settings()
	rules := policy.New(settings, l.Paths, disk.OS{})
	session := contain.NewSession(l.Paths, contain.Options{Cwd: l.Project, Env: l.Env, Policy: rules, NoLandlock: true,
		NoOverlay: true})
	defer session.Close()
	lab.Must(t, session.Ready(t.Context()))
	script := "touch here ~/there ~/.cache/new; cat ~/.ssh/id_test; ls ~/.cache"
	ticket, err := session.Prepare(contain.Call{ID: "one", Command: script, Settings: settings, Policy: rules})
	lab.Must(t, err)
	run := func() string {
		command := exec.Command("bash", "-c", ticket)
		command.Dir, command.Env = l.Project, l.Environ()
		output, _ := command.CombinedOutput()
		return string(output)
	}
	output := run()
	lab.Same(t, []bool{strings.Contains(output, "new\n"), strings.Contains(output, "made-up")}, []bool{true, false})
	made := rig{Lab: l}.made
	lab.Same(t, []bool{made("here"), made("../there"), made("../.cache/new")}, []bool{true, false, false})

	l.Shell("rm here")
	run()
	lab.Same(t, made("here"), false) // a ticket works once
}

func TestGitDoesNotTakeAHiddenFileForAnEmptyOne(t *testing.T) {
	t.Parallel()
	b := newBox(t, func(l *lab.Lab) {
		l.NeedGit()
		l.Shell("git init -q; git commit -qm first --allow-empty; echo mine >> .git/info/exclude; touch mine")
		l.Write(l.Project+"/my [api]/.env", "API_KEY=made-up-dotenv-4455\n")
	})
	b.works("git add -A; git commit -qm all; touch new; git stash -qu; git stash pop -q; git clean -qfd")
	lab.Same(t, b.Shell("git ls-files; cat my*/.env"), "task.sh\nAPI_KEY=made-up-dotenv-4455\n")
	lab.Same(t, b.Act(b.agent, "echo x > /dev/shm/jevpermit-test").Layer, "contained")
	lab.Same(t, lab.Read("/dev/shm/jevpermit-test"), "")
}
