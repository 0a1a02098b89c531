package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"jevpermit/internal/gate"
	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
)

var usersLevers = []string{
	protocol.Grant, protocol.Refuse, protocol.Pause, protocol.Shadow, protocol.Hold, protocol.GuardOff, protocol.GuardAllow,
	protocol.RuleAdd, protocol.RuleRemove, protocol.Contain, protocol.AllowDenial, protocol.Forget, protocol.Undo,
}

// pullEveryLever returns the levers that were refused because the caller is not the user.
func pullEveryLever(socket string) (refused []string, err error) {
	client, err := protocol.Dial(socket, nil)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	for _, lever := range usersLevers {
		err := client.Call(context.Background(), lever, struct{}{}, nil)
		if err != nil && strings.Contains(err.Error(), gate.ErrNotTheUser.Error()) {
			refused = append(refused, lever)
		}
	}
	return refused, nil
}

func TestAnAgentsChildCanPullNoneOfTheUsersLevers(t *testing.T) {
	if socket := os.Getenv("CHILD_PULLS_AT"); socket != "" {
		refused, err := pullEveryLever(socket)
		fmt.Println("refused:", refused, err)
		return
	}
	l := lab.New(t)
	l.Serve()
	child := func() string {
		command := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		command.Dir = l.Project
		command.Env = append(l.Environ(), "CHILD_PULLS_AT="+l.Paths.Socket)
		output, err := command.CombinedOutput()
		lab.Must(t, err)
		return string(output)
	}
	lab.Says(t, child(), "refused: [] <nil>")
	l.Session("one")
	lab.Says(t, child(), fmt.Sprint("refused: ", usersLevers, " <nil>"))
}
