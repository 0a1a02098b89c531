package main

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"jevpermit/config"
	"jevpermit/internal/protocol"
	"jevpermit/internal/report"
	"jevpermit/internal/summary"
)

func newSummaryCommand(paths config.Paths) *cobra.Command {
	command := &cobra.Command{
		Use:     "summary",
		Short:   "Say what each session did while you were away",
		GroupID: groupReports,
		Args:    cobra.NoArgs,
	}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	since := command.Flags().String("since", "1h", "how far back to look, as in 45m, 2h or 1d")
	session := command.Flags().String("session", "", "only this session: its `id`, or the end of it")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		back, err := parseDuration(*since)
		if err != nil || back <= 0 {
			return fmt.Errorf("--since takes a time to look back, as in 45m, 2h or 1d, and not %q", *since)
		}
		query := summary.Query{Since: time.Now().Add(-back), Session: *session}
		// Without an engine, no session is running and no refusal is open.
		_ = withEngine(cmd, paths, func(ctx context.Context, client *protocol.Client) error {
			status, err := client.Status(ctx, "")
			if err == nil {
				query.Status = &status
			}
			return err
		})
		found, err := summary.Read(cmd.Context(), paths.Log(), query)
		if err != nil || *asJSON {
			return printJSONUnless(err, cmd, found)
		}
		return report.Summary(cmd.OutOrStdout(), found)
	}
	return command
}
