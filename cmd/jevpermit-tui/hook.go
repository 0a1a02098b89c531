package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"jevpermit/config"
	"jevpermit/internal/agent/hook"
)

func newHookCommand(paths config.Paths) *cobra.Command {
	return &cobra.Command{
		Use:       "hook claude|codex|gemini",
		Short:     "Answer one hook of another agent; `install` sets that up",
		GroupID:   groupRun,
		ValidArgs: []string{"claude", "codex", "gemini"},
		Run: func(cmd *cobra.Command, args []string) {
			if len(args) == 0 || !answerHook(args[0], paths, nil) {
				cmd.PrintErrln("jevpermit-tui: name the agent, as in `jevpermit-tui hook claude`")
				os.Exit(2) // which every host takes for a deny
			}
		},
	}
}

// answerHook reports whether name is a host's.
func answerHook(name string, paths config.Paths, pathsErr error) bool {
	hosts := hook.Hosts()
	i := slices.IndexFunc(hosts, func(host hook.Host) bool { return host.Name == name })
	switch {
	case i < 0:
	case pathsErr != nil:
		fmt.Print(hosts[i].Deny(pathsErr))
	default:
		fmt.Print(hosts[i].Answer(context.Background(), paths, os.Stdin))
	}
	return i >= 0
}

func hookInstaller(host hook.Host) installer {
	return installer{
		agent: host.Name,
		install: func(cmd *cobra.Command, paths config.Paths) error {
			err := host.Install(paths)
			if err == nil {
				tellUser(cmd, "Added the gate's hooks to %s. %s", host.Settings(paths), host.AfterInstall)
			}
			return err
		},
		uninstall: func(cmd *cobra.Command, paths config.Paths) error {
			removed, err := host.Uninstall(paths)
			if removed {
				tellUser(
					cmd, "Took the gate's hooks out of %s. The log, config and keys stay in %s.", host.Settings(paths), paths.Agent)
			} else if err == nil {
				tellUser(cmd, "%s has no hooks of the gate's.", host.Title)
			}
			return err
		},
	}
}
