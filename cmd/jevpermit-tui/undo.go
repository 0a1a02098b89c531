package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"jevpermit/config"
	"jevpermit/internal/gate"
	"jevpermit/internal/gate/jev"
	"jevpermit/internal/gate/server"
	"jevpermit/internal/protocol"
	"jevpermit/internal/report"
	"jevpermit/internal/text"
)

// A projectStore answers requests about the project in the working folder: through the engine, which knows who is
// asking and tells the agents, or by itself if none is running.
type projectStore struct {
	ctx    context.Context
	client *protocol.Client
	own    *gate.Engine
}

func withProjectStore(cmd *cobra.Command, paths config.Paths, use func(projectStore) error) error {
	client, err := protocol.Dial(paths.Socket, nil)
	if err == nil {
		defer client.Close()
		return use(projectStore{ctx: cmd.Context(), client: client})
	}
	if !errors.Is(err, protocol.ErrNoEngine) {
		return err
	}
	own := gate.New(paths, jev.NewClient(paths, os.Getenv, server.UserAgent(version)))
	err = use(projectStore{own: own})
	return errors.Join(err, own.Close())
}

// ask makes one request of a projectStore. direct is the engine's function for the method.
func ask[P, R any](
	s projectStore,
	method string,
	direct func(*gate.Engine, gate.Scope, P) (R, error),
	params P,
) (result R, err error) {
	if s.own != nil {
		return direct(s.own, gate.Scope{Via: protocol.ViaCommand}, params)
	}
	err = s.client.Call(s.ctx, method, params, &result)
	return result, err
}

func newChangesCommand(paths config.Paths) *cobra.Command {
	command := &cobra.Command{
		Use: "changes [ID]", Short: "List what has changed in this project, or show one change as a diff",
		GroupID: groupReports, Args: cobra.MaximumNArgs(1),
	}
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		return withProjectStore(cmd, paths, func(store projectStore) error {
			request := protocol.UndoRequest{Cwd: workingDir()}
			if len(args) == 0 {
				changes, err := ask(store, protocol.GetChanges, (*gate.Engine).Changes, request)
				if err != nil || *asJSON {
					return printJSONUnless(err, cmd, changes)
				}
				return report.Changes(cmd.OutOrStdout(), changes)
			}
			request.ID = args[0]
			diff, err := ask(store, protocol.GetDiff, (*gate.Engine).Diff, request)
			if err != nil || *asJSON {
				return printJSONUnless(err, cmd, diff)
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), text.Block(diff.Text))
			return err
		})
	}
	return command
}

func printJSONUnless(err error, cmd *cobra.Command, value any) error {
	if err != nil {
		return err
	}
	return printJSON(cmd, value)
}

func newUndoCommand(paths config.Paths) *cobra.Command {
	command := &cobra.Command{
		Use: "undo [--since | --exact] ID", Short: "Take back what a call changed", GroupID: groupLevers,
		Args: cobra.ExactArgs(1),
	}
	since := command.Flags().Bool("since", false, "also take back the session's later calls")
	exact := command.Flags().Bool("exact", false, "put the whole project back as it was before the call")
	yes := command.Flags().BoolP("yes", "y", false, "do not ask")
	command.MarkFlagsMutuallyExclusive("since", "exact")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		mode := text.When(*since, protocol.UndoSince) + text.When(*exact, protocol.UndoExact)
		request := protocol.UndoRequest{ID: args[0], Mode: mode, Cwd: workingDir()}
		return withProjectStore(cmd, paths, func(store projectStore) error {
			preview, err := ask(store, protocol.GetUndoPreview, (*gate.Engine).PreviewUndo, request)
			if err != nil {
				return err
			}
			report.UndoPreview(cmd.OutOrStdout(), preview)
			if len(preview.Conflicts) > 0 {
				return fmt.Errorf("nothing can be undone, since later work conflicts in %s; --exact saves that work and then "+
					"replaces it", text.Few(preview.Conflicts, 10))
			}
			if !*yes && !agrees(cmd, "Undo this?") {
				tellUser(cmd, "Nothing was changed. With --yes, it is done without asking.")
				return nil
			}
			undone, err := ask(store, protocol.Undo, (*gate.Engine).Undo, request)
			if err == nil {
				tellUser(cmd, "%s", undone.Message)
			}
			return err
		})
	}
	return command
}

func newForgetCommand(paths config.Paths) *cobra.Command {
	command := &cobra.Command{
		Use:     "forget",
		Short:   "Erase all that is saved of this project",
		GroupID: groupLevers,
		Args:    cobra.NoArgs,
	}
	yes := command.Flags().BoolP("yes", "y", false, "do not ask")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*yes && !agrees(cmd, "Erase this project's saved changes? None of them can be undone afterwards.") {
			return errors.New("nothing was erased; with --yes, it is done without asking")
		}
		forget := func(e *gate.Engine, scope gate.Scope, folder protocol.Folder) (protocol.Done, error) {
			message, err := e.Forget(scope, folder)
			return protocol.Done{Message: message}, err
		}
		return withProjectStore(cmd, paths, func(store projectStore) error {
			done, err := ask(store, protocol.Forget, forget, protocol.Folder{Cwd: workingDir()})
			if err == nil {
				tellUser(cmd, "%s", done.Message)
			}
			return err
		})
	}
	return command
}
