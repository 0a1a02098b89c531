package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"jevpermit/config"
	"jevpermit/internal/report"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

func newExplainCommand(paths config.Paths) *cobra.Command {
	command := &cobra.Command{
		Use:               "explain [ID]",
		Short:             "Say why the last calls were decided as they were, or show one in full",
		GroupID:           groupReports,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeDecisions(paths),
	}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	last := command.Flags().IntP("last", "n", 5, "list this `many` decisions")
	refused := command.Flags().Bool("refused", false, "list only blocks, and what a shadow window let through")
	session := command.Flags().String("session", "", "list only one session: its `id`, or the end of it")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 {
			return explainOne(cmd, paths, args[0], *asJSON)
		}
		if *last < 1 {
			return fmt.Errorf("--last takes a number from 1 up, as in `jevpermit-tui explain --last 20`, not %d", *last)
		}
		decisions, err := lastDecisions(cmd.Context(), paths, *last, func(r store.Record) bool {
			return inSession(r, *session) && (!*refused || r.Status == verdict.Blocked || r.Layer == verdict.Shadow)
		})
		if err != nil {
			return fmt.Errorf("cannot read the log: %w", err)
		}
		if *asJSON {
			return printJSON(cmd, decisions)
		}
		return report.Decisions(cmd.OutOrStdout(), decisions)
	}
	return command
}

func explainOne(cmd *cobra.Command, paths config.Paths, id string, asJSON bool) error {
	story, err := store.Find(cmd.Context(), paths.Log(), strings.ToLower(strings.TrimSpace(id)))
	switch {
	case err != nil:
		return fmt.Errorf("cannot read the log: %w", err)
	case story == nil:
		return fmt.Errorf(
			"the log has no decision %q; an id looks like k3f7a2xq, and `jevpermit-tui explain` lists the last ones", id)
	case asJSON:
		return printJSON(cmd, story)
	default:
		return report.Story(cmd.OutOrStdout(), story)
	}
}

// lastDecisions returns the newest n that keep accepts, oldest first.
func lastDecisions(ctx context.Context, paths config.Paths, n int, keep func(store.Record) bool) ([]store.Record, error) {
	decisions := []store.Record{}
	err := store.Backward(ctx, paths.Log(), func(r store.Record) bool {
		if r.Kind == store.Decision && keep(r) {
			decisions = append(decisions, r)
		}
		return len(decisions) < n
	})
	slices.Reverse(decisions)
	return decisions, err
}

func completeDecisions(paths config.Paths) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
		decisions, _ := lastDecisions(cmd.Context(), paths, 20, func(store.Record) bool { return true })
		for _, r := range slices.Backward(decisions) {
			if r.ID != "" {
				ids = append(ids, cobra.CompletionWithDesc(text.Line(r.ID), text.Line(r.Summary)))
			}
		}
		return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}
