package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"jevpermit/config"
	"jevpermit/internal/report"
	"jevpermit/internal/tune"
)

func newSuggestCommand(paths config.Paths) *cobra.Command {
	command := &cobra.Command{
		Use:     "suggest",
		Short:   "Propose packs and narrow allow rules from the log",
		GroupID: groupTune,
		Args:    cobra.NoArgs,
	}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		local, bar := tune.NewLocal(paths), newProgress("Reading the log")
		settings := local.Config("")
		printWarnings(cmd, settings.Warnings)
		if settings.Broken != nil {
			return fmt.Errorf("no rule can be tried until %s is mended", settings.Broken.File)
		}
		survey, err := local.Survey(cmd.Context(), bar.show)
		bar.clear()
		switch {
		case err != nil:
			return fmt.Errorf("cannot read the log: %w", err)
		case *asJSON:
			return printJSON(cmd, survey.Suggest())
		}
		return report.Suggestions(cmd.OutOrStdout(), survey.Suggest())
	}
	return command
}
