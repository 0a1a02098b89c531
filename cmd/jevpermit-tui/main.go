// Jevpermit-tui gates a coding agent's tool calls, and shows them in a dashboard.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"jevpermit/config"
	"jevpermit/internal/text"
)

// version is set by the Makefile.
var version = "dev"

// The groups of the help text.
const (
	groupRun     = "run"
	groupSetup   = "setup"
	groupLevers  = "levers"
	groupReports = "reports"
	groupTune    = "tune"
)

// commands build the subcommands.
var commands = []func(config.Paths) *cobra.Command{
	newPiCommand, newDemoCommand, newServeCommand, newRunCommand, newHookCommand,
	newInstallCommand, newUninstallCommand, newContainCommand, newPhoneCommand, newLoginCommand, newTrustCommand,
	newReloadCommand, newDoctorCommand, newConfigCommand,
	newAllowCommand, newRevokeCommand, newRefuseCommand, newUndoCommand, newForgetCommand, newPauseCommand,
	newResumeCommand, newShadowCommand, newEnforceCommand, newHoldCommand, newGuardCommand,
	newStatusCommand, newSummaryCommand, newChangesCommand, newStatsCommand, newExplainCommand,
	newCheckCommand, newReplayCommand, newSuggestCommand, newEvalCommand,
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "jevpermit-tui:", text.Block(err.Error()))
		os.Exit(1)
	}
}

func run() error {
	paths, err := config.Locate()
	// A hook runs before every tool call, so it skips building the commands, and it must answer even if err is not nil.
	if len(os.Args) == 3 && os.Args[1] == "hook" && answerHook(os.Args[2], paths, err) {
		return nil
	}
	if err != nil {
		return err
	}
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:           "jevpermit-tui",
		Short:         "A permission gate for coding agents. Without a command, it opens the dashboard.",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          func(cmd *cobra.Command, _ []string) error { return runDashboard(cmd, paths) },
	}
	root.AddGroup(
		&cobra.Group{ID: groupRun, Title: "Run:"},
		&cobra.Group{ID: groupSetup, Title: "Set up:"},
		&cobra.Group{ID: groupLevers, Title: "Levers:"},
		&cobra.Group{ID: groupReports, Title: "Reports:"},
		&cobra.Group{ID: groupTune, Title: "Tune:"},
	)
	for _, command := range commands {
		root.AddCommand(command(paths))
	}
	explainMisuse(root)
	return root.Execute()
}

// explainMisuse has every subcommand answer wrong arguments with its usage, and fail.
func explainMisuse(parent *cobra.Command) {
	for _, command := range parent.Commands() {
		explainMisuse(command)
		if !command.Runnable() {
			command.Args = cobra.NoArgs
			command.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
		if check := command.Args; check != nil {
			command.Args = func(cmd *cobra.Command, args []string) error {
				if err := check(cmd, args); err != nil {
					return fmt.Errorf("%w\n\n%s", err, strings.TrimSpace(cmd.UsageString()))
				}
				return nil
			}
		}
	}
}

// untilSignal is for a command that has cleaning up to do: its context ends on Ctrl+C, SIGTERM or SIGHUP.
func untilSignal(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
