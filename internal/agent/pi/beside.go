package pi

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"jevpermit/config"
)

// argsVariable carries pi's arguments into a new tmux server, whose command line would parse and limit them.
const argsVariable = "JEVPERMIT_PI_ARGS"

// CheckTools says what to do if pi or tmux is missing.
func CheckTools() error {
	if _, err := exec.LookPath("pi"); err != nil {
		return errors.New("pi is not on PATH; install it with `npm install -g @earendil-works/pi-coding-agent`")
	}
	if _, err := exec.LookPath("tmux"); err != nil {
		return errors.New("tmux is not on PATH; install it, or run `pi` in one terminal and `jevpermit-tui` in another")
	}
	return nil
}

// Beside runs pi in this terminal with the dashboard to its right, until pi ends or ctx does.
// If pi fails, the error is its *exec.ExitError.
func Beside(ctx context.Context, paths config.Paths, args []string) error {
	if os.Getenv("TMUX") == "" {
		return inNewServer(paths, args)
	}
	carried, ownServer := os.LookupEnv(argsVariable)
	if !ownServer {
		return inThisPane(ctx, paths, args)
	}
	// Later panes of this server, and pi's children, must not inherit the arguments.
	_, err := tmux("set-environment", "-gu", argsVariable)
	if err = errors.Join(err, os.Unsetenv(argsVariable), json.Unmarshal([]byte(carried), &args)); err == nil {
		// With these pi tells Shift+Enter from Enter. An older tmux lacks them, and pi then says so.
		_, _ = tmux("set-option", "-s", "extended-keys", "on", ";", "set-option", "-s", "extended-keys-format", "csi-u")
		err = inThisPane(ctx, paths, args)
	}
	if err != nil && ctx.Err() == nil { // the pane closes with this process, and would take pi's last words with it
		fmt.Fprintf(os.Stderr, "\npi: %v. Press Enter to close.", err)
		_, _ = bufio.NewReader(os.Stdin).ReadString('\n')
	}
	return err
}

// inNewServer runs this command again in a tmux server of its own: a running one would give pi its own, older
// environment, and a key passed to it would show in the process list.
func inNewServer(paths config.Paths, args []string) error {
	folder, err := os.MkdirTemp("/tmp", "jevpermit-tmux-") // $TMPDIR can be too long for a socket
	if err != nil {
		return err
	}
	socket := filepath.Join(folder, "socket")
	carried, _ := json.Marshal(args) // strings always encode
	client := onTerminal(exec.Command("tmux", "-S", socket, "new-session", "-n", "pi", literal(paths.Binary), "pi"))
	client.Env = append(os.Environ(), argsVariable+"="+string(carried))
	err = client.Run()
	if _, gone := tmux("-S", socket, "has-session"); gone == nil {
		fmt.Printf("pi goes on. To get back to it: tmux -S %s attach\n", socket)
		return nil
	}
	return errors.Join(err, os.RemoveAll(folder))
}

func inThisPane(ctx context.Context, paths config.Paths, args []string) error {
	// A new pane starts in this folder, but with the tmux server's environment.
	split := []string{"split-window", "-h", "-d", "-l", "40%", "-P", "-F", "#{pane_id}"}
	for _, variable := range []string{
		"HOME=" + paths.Home, "PI_CODING_AGENT_DIR=" + paths.Agent, "JEVPERMIT_SOCKET=" + paths.Socket,
		"NO_COLOR=" + os.Getenv("NO_COLOR"),
	} {
		split = append(split, "-e", literal(variable))
	}
	// tmux would hand a lone word to the shell to parse.
	pane, err := tmux(append(split, "/bin/sh", "-c", `exec "$0"`, literal(paths.Binary))...)
	if err != nil {
		return err
	}
	defer tmux("kill-pane", "-t", pane) //nolint:errcheck // the user may have closed it

	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl+C is pi's to handle
	agent := onTerminal(exec.CommandContext(ctx, "pi", args...))
	agent.Cancel = func() error { return agent.Process.Signal(syscall.SIGTERM) }
	return agent.Run()
}

func onTerminal(command *exec.Cmd) *exec.Cmd {
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command
}

func tmux(args ...string) (string, error) {
	out, err := exec.Command("tmux", args...).CombinedOutput()
	printed := strings.TrimSpace(string(out))
	if err != nil {
		return "", fmt.Errorf("tmux %s: %s", args[0], printed)
	}
	return printed, nil
}

// literal keeps tmux from reading a word's last semicolon as the end of a command.
func literal(word string) string {
	if rest, ok := strings.CutSuffix(word, ";"); ok {
		return rest + `\;`
	}
	return word
}
