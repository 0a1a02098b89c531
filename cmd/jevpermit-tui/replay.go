package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"jevpermit/config"
	"jevpermit/internal/agent/pi"
	"jevpermit/internal/report"
	"jevpermit/internal/tune"
)

func newReplayCommand(paths config.Paths) *cobra.Command {
	command := &cobra.Command{
		Use:     "replay [PATH…]",
		Short:   "Show what the gate would have done with past pi transcripts; nothing is run, sent or logged",
		GroupID: groupTune,
	}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		roots := args
		if len(args) == 0 {
			roots = []string{pi.SessionsFolder(paths)}
		}
		var files []string
		var total int64
		for _, root := range roots {
			found, size, err := pi.Transcripts(root)
			if err != nil && (len(args) > 0 || !errors.Is(err, fs.ErrNotExist)) {
				return fmt.Errorf("cannot read the transcripts: %w", err)
			}
			files, total = append(files, found...), total+size
		}
		slices.Sort(files)
		local, bar := tune.NewLocal(paths), newProgress("Replaying")
		printWarnings(cmd, local.Config("").Warnings)
		replay, err := local.Replay(cmd.Context(), slices.Compact(files), func(done int64) { bar.show(done, total) })
		bar.clear()
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(cmd, replay)
		}
		return report.Replay(cmd.OutOrStdout(), replay, roots)
	}
	return command
}
