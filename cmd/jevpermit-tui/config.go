package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"jevpermit/config"
	"jevpermit/internal/text"
)

func newTrustCommand(paths config.Paths) *cobra.Command {
	command := &cobra.Command{
		Use: "trust [DIR]", Short: "Show a project's config files, and approve that exact content", GroupID: groupSetup,
		Args: cobra.MaximumNArgs(1),
	}
	revoke := command.Flags().Bool("revoke", false, "take the approval back")
	yes := command.Flags().BoolP("yes", "y", false, "do not ask first; without a terminal it never does")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		dir, err := filepath.Abs(append(args, ".")[0])
		if err != nil {
			return err
		}
		settings := config.NewLoader(paths).For(dir)
		files := settings.Project
		faults := slices.DeleteFunc(slices.Clone(settings.IfApproved().Warnings),
			func(w config.Warning) bool { return !strings.HasPrefix(w.File, dir+"/.pi/") })
		printWarnings(cmd, faults)
		switch {
		case len(files) == 0 && len(faults) > 0:
			return errors.New("a file that does not parse cannot be approved")
		case len(files) == 0:
			return fmt.Errorf("%s has no config file of the gate's to approve", filepath.Join(dir, ".pi"))
		case *revoke:
			return settle(cmd, paths, config.Revoke, files, "Took back the approval of")
		}
		for _, file := range files {
			fmt.Fprintf(cmd.OutOrStdout(), "%s\n│ %s\n\n", text.Line(file.Path),
				strings.ReplaceAll(text.Block(strings.TrimSpace(file.Content)), "\n", "\n│ "))
		}
		if !*yes && term.IsTerminal(int(os.Stdin.Fd())) {
			cmd.PrintErr("These can loosen the gate in this project, and choose where its calls are sent. Approve? [y/N] ")
			if answer, _ := bufio.NewReader(os.Stdin).ReadString('\n'); !strings.HasPrefix(strings.ToLower(answer), "y") {
				return errors.New("nothing was approved")
			}
		}
		return settle(cmd, paths, config.Approve, files, "Approved")
	}
	return command
}

func settle(
	cmd *cobra.Command,
	paths config.Paths,
	record func(config.Paths, []config.ProjectFile) error,
	files []config.ProjectFile,
	done string,
) error {
	if err := record(paths, files); err != nil {
		return err
	}
	for _, file := range files {
		tellUser(cmd, "%s %s.", done, file.Path)
	}
	refreshEngine(cmd, paths)
	return nil
}

func printWarnings(cmd *cobra.Command, warnings []config.Warning) {
	for _, warning := range warnings {
		cmd.PrintErrln("warning:", text.Line(warning.String()))
	}
}

func newReloadCommand(paths config.Paths) *cobra.Command {
	return &cobra.Command{
		Use: "reload", Short: "Read the config again, and report its warnings", GroupID: groupSetup, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			refreshEngine(cmd, paths)
			settings := config.NewLoader(paths).For(workingDir())
			printWarnings(cmd, settings.Warnings)
			for _, file := range settings.Project {
				if !file.Approved {
					tellUser(cmd, "%s is not approved; `jevpermit-tui trust` approves it.", file.Path)
				}
			}
			if settings.Broken != nil {
				return fmt.Errorf("%s does not parse; a running engine keeps its last good version", settings.Broken.File)
			}
			tellUser(cmd, "Read the config again: profile %s, %s.", settings.Profile,
				text.Count(len(settings.Warnings), "warning"))
			return nil
		},
	}
}

func newConfigCommand(config.Paths) *cobra.Command {
	command := &cobra.Command{
		Use:     "config",
		Short:   "Print the config's JSON Schema, or a commented example",
		GroupID: groupSetup,
	}
	command.AddCommand(&cobra.Command{
		Use: "schema", Short: "Print the JSON Schema of pi-jev-permit.json", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { fmt.Fprint(cmd.OutOrStdout(), config.Schema) },
	}, &cobra.Command{
		Use: "example permit|guard|battery", Short: "Print pi-jev-permit.json, guard.yaml or guard-battery.yaml with its " +
			"defaults",
		ValidArgs: []string{"permit", "guard", "battery"}, Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		Run: func(cmd *cobra.Command, args []string) { fmt.Fprint(cmd.OutOrStdout(), config.Example(args[0])) },
	})
	return command
}
