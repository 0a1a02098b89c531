package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"jevpermit/config"
	"jevpermit/internal/report"
	"jevpermit/internal/text"
	"jevpermit/internal/tune/eval"
)

func newEvalCommand(paths config.Paths) *cobra.Command {
	command := &cobra.Command{
		Use:     "eval [CASES.jsonl]",
		Short:   "Measure the configured model on labelled cases; they are judged, never run",
		GroupID: groupTune,
		Args:    cobra.MaximumNArgs(1),
	}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	profile := command.Flags().String("profile", "", "measure `permit or guard`, whichever the config chooses")
	dryRun := command.Flags().Bool("dry-run", false, "say the likely cost, and send nothing")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		snapshot := config.NewLoader(paths).For(workingDir())
		settings := snapshot.Settings
		switch chosen := config.Profile(*profile); {
		case snapshot.Broken != nil:
			return fmt.Errorf("the config is broken: %s", snapshot.Broken)
		case chosen == config.ProfilePermit || chosen == config.ProfileGuard:
			settings.Profile = chosen
		case chosen != "":
			return fmt.Errorf("%q is no profile; use permit or guard", chosen)
		}
		printWarnings(cmd, snapshot.Warnings)
		run, err := prepareEval(settings, args)
		if err != nil {
			return err
		}
		requests, usd := run.Cost()
		cmd.PrintErrf("%s to %s under the %s profile, in %d passes: about $%.4f.\n",
			text.Count(requests, "request"), text.Line(settings.Providers[0].Preset), settings.Profile, eval.Passes, usd)
		if *dryRun {
			return nil
		}
		bar := newProgress("Judging")
		result, err := run.Judge(cmd.Context(), newModel(paths), func(done int) { bar.show(int64(done), int64(requests)) })
		bar.clear()
		switch {
		case err != nil:
			return err
		case *asJSON:
			err = printJSON(cmd, result)
		default:
			err = report.Eval(cmd.OutOrStdout(), result)
		}
		if !result.Passed {
			return errors.New("the model is below the bar, or left some cases unanswered")
		}
		return err
	}
	return command
}

func prepareEval(settings config.Settings, files []string) (*eval.Run, error) {
	name, input := "the testbench", io.Reader(bytes.NewReader(eval.Testbench))
	if len(files) > 0 {
		file, err := os.Open(files[0])
		if err != nil {
			return nil, err
		}
		defer file.Close()
		name, input = files[0], file
	}
	cases, err := eval.ReadCases(input, settings.Profile)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return eval.Prepare(settings, cases)
}
