package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"jevpermit/config"
	"jevpermit/internal/protocol"
	"jevpermit/internal/report"
)

func newStatusCommand(paths config.Paths) *cobra.Command {
	command := &cobra.Command{
		Use:     "status",
		Short:   "Show the engine's mode, model and sessions",
		GroupID: groupReports,
		Args:    cobra.NoArgs,
	}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		return withEngine(cmd, paths, func(ctx context.Context, client *protocol.Client) error {
			status, err := client.Status(ctx, workingDir())
			switch {
			case err != nil:
				return err
			case *asJSON:
				return printJSON(cmd, status)
			}
			return report.Status(cmd.OutOrStdout(), status, time.Now())
		})
	}
	return command
}
