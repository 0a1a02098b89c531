package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"jevpermit/config"
	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
)

func newPauseCommand(paths config.Paths) *cobra.Command {
	return windowCommand(paths, protocol.Pause, "Pass everything but hard denies and changes to the gate, for a while")
}

func newShadowCommand(paths config.Paths) *cobra.Command {
	return windowCommand(paths, protocol.Shadow, "Log the model's refusals instead of enforcing them, for a while")
}

func newResumeCommand(paths config.Paths) *cobra.Command {
	return switchCommand(paths, "resume", protocol.Resume, "End a pause")
}

func newEnforceCommand(paths config.Paths) *cobra.Command {
	return switchCommand(paths, "enforce", protocol.Enforce, "End a shadow window")
}

func newHoldCommand(paths config.Paths) *cobra.Command {
	command := &cobra.Command{
		Use: "hold on|off", Short: "Make refusals wait for your answer, or not",
		ValidArgs: []string{"on", "off"}, Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
	}
	return leverCommand(command, paths, protocol.Hold, func(args []string, session string) (any, error) {
		return protocol.Switch{On: args[0] == "on", Session: session}, nil
	})
}

func newGuardCommand(paths config.Paths) *cobra.Command {
	guard := &cobra.Command{
		Use:     "guard",
		Short:   "Switch the guard profile's rules, as /guard does in pi",
		GroupID: groupLevers,
	}
	guard.AddGroup(&cobra.Group{ID: groupLevers, Title: "Levers:"})
	rule := func(args []string, session string) (any, error) {
		return protocol.Rule{Rule: args[0], Session: session}, nil
	}
	guard.AddCommand(
		switchCommand(paths, "on", protocol.GuardOn, "End the pause, and put back every rule"),
		switchCommand(paths, "off", protocol.GuardOff, "Pause for 24 hours"),
		leverCommand(
			&cobra.Command{
				Use:   "allow RULE",
				Short: "Stop asking one rule for the rest of the session",
				Args:  cobra.ExactArgs(1),
			},
			paths,
			protocol.GuardAllow,
			rule,
		),
		leverCommand(
			&cobra.Command{Use: "deny RULE", Short: "Turn down the agent's request for a rule", Args: cobra.ExactArgs(1)},
			paths,
			protocol.GuardDeny,
			rule,
		),
	)
	return guard
}

func windowCommand(paths config.Paths, lever, short string) *cobra.Command {
	command := &cobra.Command{
		Use:       lever + " [30m]",
		Short:     short,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: []string{"10m", "30m", "2h"},
	}
	return leverCommand(command, paths, lever, func(args []string, session string) (any, error) {
		window := protocol.Window{Session: session}
		if len(args) > 0 {
			length, err := parseDuration(args[0])
			if err != nil {
				return nil, fmt.Errorf("%q is not a duration; write it like 45, 90s, 1h30m or 1d", args[0])
			}
			window.Seconds = new(length.Seconds())
		}
		return window, nil
	})
}

// parseDuration also takes a bare number for minutes, and days.
func parseDuration(written string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(written, 64); err == nil {
		written += "m"
	}
	days, rest, hasDays := strings.Cut(written, "d")
	if !hasDays {
		return time.ParseDuration(written)
	}
	hours, err := time.ParseDuration(days + "h")
	more, restErr := time.ParseDuration(cmp.Or(rest, "0"))
	return 24*min(hours, 10_000*time.Hour) + more, errors.Join(err, restErr)
}

func switchCommand(paths config.Paths, name, lever, short string) *cobra.Command {
	return leverCommand(&cobra.Command{Use: name, Short: short, Args: cobra.NoArgs}, paths, lever,
		func(_ []string, session string) (any, error) { return protocol.Window{Session: session}, nil })
}

// leverCommand makes command pull a lever on all sessions, or on the one that --session names.
func leverCommand(
	command *cobra.Command,
	paths config.Paths,
	lever string,
	params func(args []string, session string) (any, error),
) *cobra.Command {
	command.GroupID = groupLevers
	session := command.Flags().String("session", "", "act on one session: its `id`, or the end of it that status shows")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		if _, err := params(args, ""); err != nil {
			return err
		}
		return withEngine(cmd, paths, func(ctx context.Context, client *protocol.Client) error {
			id, err := sessionID(ctx, client, *session)
			if err != nil {
				return err
			}
			request, _ := params(args, id)
			return pull(ctx, cmd, client, lever, request)
		})
	}
	return command
}

// sessionID completes the end of a session's id. What matches none, or several, is left for the engine to refuse.
func sessionID(ctx context.Context, client *protocol.Client, end string) (string, error) {
	if end == "" {
		return "", nil
	}
	status, err := client.Status(ctx, "")
	var matches []string
	for _, session := range status.Sessions {
		if strings.HasSuffix(session.ID, strings.TrimPrefix(end, "…")) {
			matches = append(matches, session.ID)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	return end, err
}

func withEngine(cmd *cobra.Command, paths config.Paths, use func(context.Context, *protocol.Client) error) error {
	client, err := connect(paths)
	if err != nil {
		return err
	}
	defer client.Close()
	ctx, cancel := context.WithTimeout(cmd.Context(), protocol.Patience)
	defer cancel()
	return use(ctx, client)
}

func pull(ctx context.Context, cmd *cobra.Command, client *protocol.Client, lever string, params any) error {
	message, err := client.Pull(ctx, lever, params)
	if err == nil {
		fmt.Fprintln(cmd.OutOrStdout(), text.Line(message))
	}
	return err
}
