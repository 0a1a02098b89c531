//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"jevpermit/internal/lab"
)

// rerunAsOrdinaryUser runs the test again as nobody if it runs as root, and reports whether it did.
func rerunAsOrdinaryUser(t *testing.T) bool {
	if os.Geteuid() != 0 {
		return false
	}
	const nobody = 65534
	folder, err := os.MkdirTemp("/tmp", "jp-bin")
	lab.Must(t, err)
	defer os.RemoveAll(folder)
	lab.Must(t, os.Chmod(folder, 0o755))
	for name, from := range map[string]string{"test": os.Args[0], "jevpermit-tui": lab.Binary(t)} {
		lab.Must(t, exec.Command("install", "-m", "755", from, filepath.Join(folder, name)).Run())
	}
	rerun := exec.Command(folder+"/test", "-test.run=^"+t.Name()+"$")
	rerun.Dir = folder
	rerun.Env = []string{"PATH=" + os.Getenv("PATH"), lab.BinaryVariable + "=" + folder + "/jevpermit-tui"}
	rerun.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	tools := exec.Command("sh", "-c", "go version && node -v && npm -v")
	tools.Dir, tools.Env, tools.SysProcAttr = folder, rerun.Env, rerun.SysProcAttr
	if tools.Run() != nil {
		// The tools lie where only root can enter. In a user namespace, nobody has no privilege but owns root's files.
		asRoot := []syscall.SysProcIDMap{{ContainerID: nobody, HostID: 0, Size: 1}}
		rerun.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER, UidMappings: asRoot, GidMappings: asRoot}
	}
	if output, err := rerun.CombinedOutput(); err != nil {
		t.Fatalf("as an ordinary user: %v\n%s", err, output)
	}
	return true
}
