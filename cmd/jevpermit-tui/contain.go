package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"jevpermit/config"
	"jevpermit/internal/disk"
	"jevpermit/internal/gate/contain"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/sandbox"
	"jevpermit/internal/text"
)

func newContainCommand(paths config.Paths) *cobra.Command {
	return &cobra.Command{
		Use: "contain on|off|status", Short: "Run pi's commands in a sandbox, so that unknown code needs no model",
		GroupID: groupSetup, ValidArgs: []string{"on", "off", "status"}, Args: cobra.MatchAll(cobra.ExactArgs(1),
			cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "status" {
				enabled := config.NewLoader(paths).For(workingDir()).Contain.Enabled
				tellUser(cmd, "Contained mode is %s here.", map[bool]string{true: "on", false: "off"}[enabled])
				return probeSandbox(cmd, paths)
			}
			return setContained(cmd, paths, args[0] == "on")
		},
	}
}

func setContained(cmd *cobra.Command, paths config.Paths, on bool) error {
	if on {
		if err := probeSandbox(cmd, paths); err != nil {
			return fmt.Errorf("contained mode was left as it is: %w", err)
		}
	}
	if _, err := config.Edit(paths, config.Set("contain.enabled", on)); err != nil {
		return err
	}
	if on {
		tellUser(cmd, "Contained mode is on. From pi's next call, commands can write only the project and the temp folder, "+
			"and reach only your package registries.")
	} else {
		tellUser(cmd, "Contained mode is off. Unknown code goes to the model again.")
	}
	return nil
}

func probeSandbox(cmd *cobra.Command, paths config.Paths) error {
	if sandbox.Experimental {
		tellUser(cmd, "On macOS the sandbox is experimental, and has not been run by its makers.")
	}
	notes, err := contain.Probe(paths)
	if err != nil {
		return withFix(err)
	}
	tellUser(cmd, "%s.", strings.Join(append([]string{"The sandbox starts, and passes its own test"}, notes...), "; "))
	return nil
}

func withFix(err error) error {
	if failure, failed := errors.AsType[*contain.UnavailableError](err); failed {
		return fmt.Errorf("the sandbox does not work: %s\nTo mend that:\n%s", failure.Reason, failure.Fix)
	}
	return err
}

func newRunCommand(paths config.Paths) *cobra.Command {
	command := &cobra.Command{
		Use: "run -- COMMAND", Short: "Run one command of your own in the sandbox", GroupID: groupRun,
		Args:    cobra.MinimumNArgs(1),
		Example: "  jevpermit-tui run -- npm test\n  jevpermit-tui run -- 'make && ./app'",
		RunE: func(cmd *cobra.Command, args []string) error {
			code, err := runContained(cmd, paths, scriptOf(args))
			if code != 0 {
				os.Exit(code)
			}
			return err
		},
	}
	command.Flags().SetInterspersed(false)
	return command
}

// scriptOf takes one word for a script, and several for a program with its arguments.
func scriptOf(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	words := make([]string, len(args))
	for i, word := range args {
		words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(words, " ")
}

func runContained(cmd *cobra.Command, paths config.Paths, script string) (exitCode int, err error) {
	const id = "run"
	settings := config.NewLoader(paths).For(workingDir())
	printWarnings(cmd, settings.Warnings)
	if settings.Broken != nil {
		return 0, errors.New("nothing was run, since the config is broken")
	}
	rules := policy.New(settings, paths, disk.OS{})
	session := contain.NewSession(paths, contain.Options{Cwd: workingDir(), Policy: rules})
	defer session.Close()
	if err := session.Ready(cmd.Context()); err != nil {
		return 0, withFix(err)
	}
	inside, err := session.Prepare(contain.Call{ID: id, Command: script, Settings: settings, Policy: rules})
	if err != nil {
		return 0, err
	}
	// The terminal signals the command too. This process stays, to clean up after it.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGQUIT)
	var complaints lastBytes
	shell := exec.Command("bash", "-c", inside)
	shell.Stdin = os.Stdin
	shell.Stdout = os.Stdout
	shell.Stderr = io.MultiWriter(os.Stderr, &complaints)
	shell.WaitDelay = outputPatience
	if err := shell.Run(); shell.ProcessState == nil {
		return 0, err
	}
	for _, denial := range session.Finish(id, string(complaints), !shell.ProcessState.Success()).Denials {
		cmd.PrintErrf("jevpermit-tui: the sandbox refused the %s %s\n",
			strings.Replace(denial.Kind, "hidden", "hidden file", 1), text.Line(denial.Target))
	}
	if status := shell.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return shell.ProcessState.ExitCode(), nil
}

// outputPatience is how long run waits for the output of a job that its command has left behind.
const outputPatience = 100 * time.Millisecond

// lastBytes keeps the end of what is written to it.
type lastBytes []byte

func (b *lastBytes) Write(more []byte) (int, error) {
	*b = append(*b, more...)
	*b = (*b)[max(0, len(*b)-64<<10):]
	return len(more), nil
}
