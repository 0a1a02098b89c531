package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"jevpermit/config"
	"jevpermit/internal/gate/server"
	"jevpermit/internal/protocol"
)

// forDashboardFlag is how a dashboard starts an engine that can outlive it.
const forDashboardFlag = "for-dashboard"

func newServeCommand(paths config.Paths) *cobra.Command {
	var untilIdle, forDashboard, printSocket bool
	command := &cobra.Command{
		Use:     "serve",
		Short:   "Run the engine without a screen",
		GroupID: groupRun,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if printSocket {
				fmt.Fprintln(cmd.OutOrStdout(), paths.Socket)
				return nil
			}
			ctx, stop := untilSignal(cmd)
			defer stop()
			options := server.Options{Paths: paths, Version: version, Getenv: os.Getenv}
			options.UntilIdle, options.StaysForDashboards = untilIdle || forDashboard, forDashboard
			if untilIdle {
				// This environment is one session's, and that session's keys are for itself alone.
				options.Getenv = func(string) string { return "" }
			}
			engine, err := server.Start(ctx, options)
			if errors.Is(err, server.ErrRunning) && options.UntilIdle {
				return nil
			}
			if err != nil {
				return err
			}
			if !options.UntilIdle {
				fmt.Fprintln(cmd.ErrOrStderr(), "Listening on", paths.Socket)
			}
			engine.Wait()
			return nil
		},
	}
	command.Flags().BoolVar(&untilIdle, "until-idle", false,
		"end once no session is connected, and use only the keys that are stored or that sessions bring")
	command.Flags().BoolVar(&forDashboard, forDashboardFlag, false, "end once neither a session nor a dashboard is connected")
	command.Flags().BoolVar(&printSocket, "print-socket", false, "print the socket's path and exit")
	return command
}

// connect dials the running engine.
func connect(paths config.Paths) (*protocol.Client, error) {
	client, err := protocol.Dial(paths.Socket, nil)
	if errors.Is(err, protocol.ErrNoEngine) {
		return nil, fmt.Errorf("%w; start pi, the dashboard or `jevpermit-tui serve`", protocol.ErrNoEngine)
	}
	return client, err
}
