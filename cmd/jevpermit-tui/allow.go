package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"jevpermit/config"
	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
)

func newAllowCommand(paths config.Paths) *cobra.Command {
	var scope string
	command := &cobra.Command{
		Use:               "allow [ID]",
		Short:             "List the refused calls, or allow one retry of one",
		GroupID:           groupLevers,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRefusals(paths, protocol.Refusal.Grantable),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withEngine(cmd, paths, func(ctx context.Context, client *protocol.Client) error {
				if len(args) == 0 {
					status, err := client.Status(ctx, "")
					if err != nil {
						return err
					}
					return listRefusals(cmd.OutOrStdout(), status.Refusals)
				}
				target := protocol.Target{ID: args[0], Scope: scope}
				var preview protocol.Preview
				if err := client.Call(ctx, protocol.GetPreview, target, &preview); err != nil {
					return err
				}
				fmt.Fprintf(cmd.OutOrStdout(), "%s\n\n", text.Block(preview.Text))
				return pull(ctx, cmd, client, protocol.Grant, target)
			})
		},
	}
	command.Flags().
		StringVar(&scope, "for", protocol.ScopeOnce, "once, or with a rule for the session, the project or always")
	return command
}

func newRevokeCommand(paths config.Paths) *cobra.Command {
	command := &cobra.Command{Use: "revoke ID", Short: "Take back a grant that has not been used", Args: cobra.ExactArgs(1)}
	return refusalCommand(command, paths, protocol.Revoke, protocol.StateGranted)
}

func newRefuseCommand(paths config.Paths) *cobra.Command {
	command := &cobra.Command{
		Use:   "refuse ID [NOTE]",
		Short: "Refuse a held call, with a note for the agent",
		Args:  cobra.RangeArgs(1, 2),
	}
	command.Flags().Bool("never", false, "also deny such calls in this project from now on")
	return refusalCommand(command, paths, protocol.Refuse, protocol.StateHeld)
}

// refusalCommand makes command pull a lever on a refusal in that state.
func refusalCommand(command *cobra.Command, paths config.Paths, lever, state string) *cobra.Command {
	command.GroupID = groupLevers
	command.ValidArgsFunction = completeRefusals(paths, func(r protocol.Refusal) bool { return r.State == state })
	command.RunE = func(cmd *cobra.Command, args []string) error {
		target := protocol.Target{ID: args[0]}
		if never, _ := cmd.Flags().GetBool("never"); never { // only refuse has the flag
			target.Scope = protocol.ScopeNever
		}
		if len(args) > 1 {
			target.Note = args[1]
		}
		return withEngine(cmd, paths, func(ctx context.Context, client *protocol.Client) error {
			return pull(ctx, cmd, client, lever, target)
		})
	}
	return command
}

func listRefusals(out io.Writer, refusals []protocol.Refusal) error {
	if len(refusals) == 0 {
		_, err := fmt.Fprintln(out, "No connected session has a refusal.")
		return err
	}
	open := 0
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, r := range refusals {
		state := r.State
		if r.PauseOnly {
			state = "pause only"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s · %s\n",
			r.ID, r.At.Local().Format("15:04:05"), filepath.Base(cmp.Or(r.Project, r.Cwd)), state, r.Tool, r.Summary)
		fmt.Fprintf(table, "\t\t\t\t%s\n", r.Reason)
		if r.Open() {
			open++
		}
	}
	fmt.Fprintf(
		table,
		"\n%d open. `jevpermit-tui explain ID` shows one in full, and `jevpermit-tui allow ID` allows it once.\n",
		open,
	)
	return table.Flush()
}

func completeRefusals(paths config.Paths, offer func(protocol.Refusal) bool) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
		_ = withEngine(cmd, paths, func(ctx context.Context, client *protocol.Client) error {
			status, err := client.Status(ctx, "")
			for _, r := range status.Refusals {
				if offer(r) {
					ids = append(ids, cobra.CompletionWithDesc(r.ID, r.Summary))
				}
			}
			return err
		})
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
}
