//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"jevpermit/internal/disk"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/lab"
)

// Each command only prints under bash, and makes a scratch file under another shell.
func TestWhatAnotherShellWouldRunIsNotReadOnly(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ shell, program, command string }{
		{"zsh", "zsh", `x='$(touch made)'; echo ${(e)x}`},
		{"zsh", "zsh", `echo =(touch made)`},
		{"zsh", "zsh", `echo *(e:'touch made':)`},
		{"sh", "dash", `echo a &>/dev/null touch made`},
		{"sh", "dash", `[[ a > made ]]`},
		{"sh", "dash", `echo $'\' ; touch made ; #'`},
	} {
		l := lab.New(t)
		l.Write(l.Project+"/file", "")
		input, _ := json.Marshal(map[string]string{"command": c.command})
		call := policy.Call{Tool: "bash", Input: input, Cwd: l.Project, Shells: []string{c.shell}}
		if found := policy.New(l.Settings(), l.Paths, disk.OS{}).Assess(call); found.Outcome == policy.Allow {
			t.Errorf("under %s, %s passes", c.shell, c.command)
		}
		run := exec.Command(c.program, "-c", c.command+"\nwait")
		run.Dir, run.Env = l.Project, l.Environ()
		output, err := run.CombinedOutput()
		if _, missing := os.Stat(l.Project + "/made"); missing != nil {
			t.Errorf("%s did not act on %s: %v %s", c.program, c.command, err, output)
		}
	}
}
