package main

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"jevpermit/config"
	"jevpermit/internal/agent/pi"
)

func newPiCommand(paths config.Paths) *cobra.Command {
	return &cobra.Command{
		Use:   "pi [pi's arguments]",
		Short: "Open pi and the dashboard side by side in tmux",
		Long: "Open pi and the dashboard side by side, from inside or outside tmux. The arguments go to pi as they are.\n" +
			"The extension is installed first if it is missing or out of date. The dashboard closes with pi.",
		Example:            `  jevpermit-tui pi --continue "Carry on with the parser."`,
		GroupID:            groupRun,
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && (args[0] == "--help" || args[0] == "-h") {
				return cmd.Help()
			}
			if err := pi.CheckTools(); err != nil {
				return err
			}
			if !term.IsTerminal(int(os.Stdout.Fd())) {
				return errors.New("this needs a terminal; in a script, run `jevpermit-tui install pi` once and then pi itself")
			}
			if state := pi.Inspect(paths).State; state == pi.Missing || state == pi.Stale {
				if err := writeExtension(cmd, paths); err != nil {
					return err
				}
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			err := pi.Beside(ctx, paths, args)
			if exit, ok := errors.AsType[*exec.ExitError](err); ok {
				os.Exit(max(1, exit.ExitCode())) // the program has said why
			}
			return err
		},
	}
}

func installPi(cmd *cobra.Command, paths config.Paths) error {
	err := writeExtension(cmd, paths)
	if err == nil {
		tellUser(cmd, "Start pi, or type /reload in one that runs. `jevpermit-tui pi` opens it beside the dashboard.")
	}
	return err
}

func writeExtension(cmd *cobra.Command, paths config.Paths) error {
	if err := pi.Install(paths); err != nil {
		return err
	}
	tellUser(cmd, "Installed %s.", paths.Extension())
	for _, rival := range pi.Inspect(paths).Rivals {
		tellUser(
			cmd,
			"pi also loads the gate %s, so calls would be judged twice. Take it out with `pi remove` or `pi config`.",
			rival,
		)
	}
	return nil
}

func uninstallPi(cmd *cobra.Command, paths config.Paths) error {
	removed, err := pi.Uninstall(paths)
	switch {
	case err != nil:
		return err
	case removed:
		tellUser(cmd, "Removed %s. The log, config and keys stay in %s.", paths.Extension(), paths.Agent)
	default:
		tellUser(cmd, "There is no %s to remove.", paths.Extension())
	}
	if pi.Inspect(paths).State == pi.Packaged {
		tellUser(cmd, "pi still loads the gate as a package: `pi list` names it, and `pi remove` takes it out.")
	}
	return nil
}
