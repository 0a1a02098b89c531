package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"jevpermit/internal/sandbox/keeper"
)

// Each stand-in for a sandbox lets one of the proof's attempts through. They touch only the proof's own files and server.
func TestASandboxThatLeaksFailsItsProof(t *testing.T) {
	attempts := strings.Split(proofScript, "\n")[1:]
	for i, want := range []string{"could write outside", "could read a hidden", "could connect", "could not write"} {
		script := attempts[i] + "\n" + attempts[len(attempts)-1]
		if i == len(attempts)-1 {
			script = "true"
		}
		err := proveWith(t.TempDir()+"/proof", func(command keeper.Command, _ Plan, output *os.File) error {
			leaky := exec.Command("bash", "-c", script)
			leaky.Dir, leaky.Env, leaky.Stdout = command.Folder, command.Env, output
			return errors.Join(leaky.Run(), output.Close())
		})
		if !errors.Is(err, ErrProof) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
