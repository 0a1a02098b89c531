//go:build e2e

package e2e

import (
	"testing"

	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
)

func TestAnUnreadableFileIsNamedAndNeverTakenForGone(t *testing.T) {
	t.Parallel()
	if rerunAsOrdinaryUser(t) {
		return
	}
	l := lab.New(t)
	l.Shell("mkdir closed; echo mine > closed/a; echo mine > sealed; echo mine > plain")
	l.Serve()
	agent := l.Session("one")
	l.Act(agent, "touch first")
	l.Shell("chmod 0 closed sealed")
	change := l.Act(agent, "echo gone > plain")
	status, _ := l.Run("", "status")
	lab.Says(t, status, "cannot read", "closed", "sealed")

	agent.Do(protocol.Undo, protocol.UndoRequest{ID: change.ID, Mode: "exact"})
	lab.Same(t, l.Shell("chmod 700 closed sealed; cat closed/a sealed plain"), "mine\nmine\nmine\n")
}
