package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"jevpermit/config"
	"jevpermit/internal/notify"
	"jevpermit/internal/textfile"
)

// phoneHoldSeconds is the hold that phone offers: time enough to take a phone out and read a command.
const phoneHoldSeconds = 600

func newPhoneCommand(paths config.Paths) *cobra.Command {
	return &cobra.Command{
		Use: "phone URL|off", Short: "Get notices on your phone through an ntfy server, and answer from there",
		Long: "Give the address of an ntfy server, with a topic after it or not. If the server wants an access token, " +
			"it is asked for, or read from standard input.",
		Example: "  jevpermit-tui phone https://ntfy.example.com", GroupID: groupSetup, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] != "off" {
				return setUpPhone(cmd, paths, args[0])
			}
			if err := notify.RemovePhone(paths); err != nil {
				return err
			}
			tellUser(cmd, "No more notices go to a phone.")
			return nil
		},
	}
}

func setUpPhone(cmd *cobra.Command, paths config.Paths, address string) error {
	phone, err := notify.ParsePhone(address, "")
	if err != nil {
		return err
	}
	err = phone.Test(cmd.Context())
	if errors.Is(err, notify.ErrNeedsToken) && phone.Token == "" {
		if phone, err = notify.ParsePhone(phone.Address(), readToken(cmd)); err == nil {
			err = phone.Test(cmd.Context())
		}
	}
	if err == nil {
		err = phone.Store(paths)
	}
	if err != nil {
		return fmt.Errorf("%w; nothing was stored", err)
	}
	tellUser(cmd, "A test notice has gone out. To see it, install the ntfy app and subscribe to:")
	tellUser(cmd, "  %s", phone.Address())
	tellUser(cmd,
		"The server sees each notice, with its redacted command. Whoever can read that topic can answer a held call.")
	if phone.Token != "" {
		tellUser(cmd, "The buttons carry no access token, so let everyone write, and only write, to %s.", phone.ReplyAddress())
	}
	if config.NewLoader(paths).For("").Gate.Hold > 0 {
		return nil
	}
	if !agrees(cmd, "Have refused calls wait ten minutes for your answer?") {
		tellUser(cmd,
			"Only calls that an ask rule matches will wait for you. gate.holdSeconds in the config holds every refusal.")
		return nil
	}
	_, err = config.Edit(paths, config.Set("gate.holdSeconds", phoneHoldSeconds))
	return err
}

// readToken returns "" if none is given, which the server then refuses.
func readToken(cmd *cobra.Command) string {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		token, _ := io.ReadAll(io.LimitReader(cmd.InOrStdin(), 4096))
		return textfile.Decode(token)
	}
	cmd.PrintErr("The server wants an access token: ")
	token, _ := term.ReadPassword(int(os.Stdin.Fd()))
	cmd.PrintErrln()
	return string(token)
}
