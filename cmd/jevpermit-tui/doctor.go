package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"jevpermit/config"
	"jevpermit/internal/doctor"
	"jevpermit/internal/report"
	"jevpermit/internal/text"
)

func newDoctorCommand(paths config.Paths) *cobra.Command {
	command := &cobra.Command{
		Use:     "doctor",
		Short:   "Find what is wrong with the set-up, and name the fix",
		GroupID: groupSetup,
		Args:    cobra.NoArgs,
	}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		findings := doctor.Examine(cmd.Context(), paths, workingDir(), version, newModel(paths))
		if *asJSON {
			err = printJSON(cmd, findings)
		} else {
			err = report.Findings(cmd.OutOrStdout(), findings)
		}
		if faults := slices.DeleteFunc(findings, func(f doctor.Finding) bool { return f.OK }); len(faults) > 0 {
			return errors.New("found " + text.Count(len(faults), "problem"))
		}
		return err
	}
	return command
}
