// Package launch prepares an engine that outlives the program that starts it.
package launch

import (
	"os"
	"os/exec"
	"syscall"

	"jevpermit/config"
)

// Engine returns `serve` with one flag, for the same files and socket as paths. It is not yet started.
func Engine(paths config.Paths, flag string) *exec.Cmd {
	engine := exec.Command(paths.Binary, "serve", flag)
	engine.Dir, engine.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	engine.Env = append(os.Environ(), "PI_CODING_AGENT_DIR="+paths.Agent, "JEVPERMIT_SOCKET="+paths.Socket)
	return engine
}
