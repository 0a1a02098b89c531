package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"jevpermit/config"
	"jevpermit/internal/demo"
	"jevpermit/internal/gate/contain"
	"jevpermit/internal/protocol"
	"jevpermit/internal/sandbox"
	"jevpermit/internal/text"
	"jevpermit/internal/tune"
	"jevpermit/internal/tune/offer"
	"jevpermit/internal/ui"
)

var errNoTerminal = errors.New(
	"the dashboard needs a terminal; `jevpermit-tui status` and `stats` print text, and `serve` runs the engine alone",
)

func runDashboard(cmd *cobra.Command, paths config.Paths) error {
	if !term.IsTerminal(int(os.Stdout.Fd())) {
		return errNoTerminal
	}
	ctx, stop := untilSignal(cmd)
	defer stop()
	host := &engineHost{lifetime: ctx, paths: paths}
	defer host.stopEmbedded()
	options := ui.Options{
		Paths: paths, Cwd: workingDir(),
		Login:  func() (ui.Login, error) { return newLogin(paths, "") },
		Survey: surveyOf(paths), Contain: host.turnContainedOn, StartEngine: host.start,
	}
	for {
		if err := ui.Run(ctx, options); !errors.Is(err, ui.ErrWantsDemo) {
			return err
		}
		if err := playDemo(ctx); err != nil || ctx.Err() != nil {
			return err
		}
	}
}

func newDemoCommand(config.Paths) *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Open the dashboard on sample traffic with scripted readings; it needs no key, and touches no real file",
		GroupID: groupRun,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !term.IsTerminal(int(os.Stdout.Fd())) {
				return errNoTerminal
			}
			ctx, stop := untilSignal(cmd)
			defer stop()
			return playDemo(ctx)
		},
	}
}

func playDemo(ctx context.Context) error {
	binary, _ := os.Executable() // without it, the demo shows no sandbox
	return demo.Run(ctx, version, binary, func(paths config.Paths) error {
		return ui.Run(ctx, ui.Options{
			Paths: paths, Demo: true, Survey: surveyOf(paths),
			StartEngine: func(context.Context) error { return protocol.ErrNoEngine },
		})
	})
}

func surveyOf(paths config.Paths) func(context.Context) offer.Survey {
	return func(ctx context.Context) offer.Survey {
		survey, _ := tune.NewLocal(paths).Survey(ctx, nil) // the dashboard's own read of the log reports the same fault
		return survey
	}
}

func turnContainedOn(paths config.Paths) (string, error) {
	if _, err := contain.Probe(paths); err != nil {
		return "", withFix(err)
	}
	_, err := config.Edit(paths, config.Set("contain.enabled", true))
	return "Contained mode is on." + text.When(sandbox.Experimental, " On macOS it is experimental, and has not "+
		"been run."), err
}
