package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"jevpermit/internal/lab"
)

func TestMain(m *testing.M) { lab.Main(m) }

// TestScripts runs the real binary with $HOME at $WORK/home and $AGENT at $HOME/.pi/agent.
func TestScripts(t *testing.T) {
	binary := lab.Binary(t)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			agent := filepath.Join(env.WorkDir, "home", ".pi", "agent")
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("AGENT", agent)
			env.Setenv("PI_CODING_AGENT_DIR", agent)
			env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
			return os.MkdirAll(agent, 0o700)
		},
	})
}
