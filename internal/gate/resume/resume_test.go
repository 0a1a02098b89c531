package resume_test

import (
	"fmt"
	"os"
	"testing"

	"jevpermit/internal/gate/resume"
	"jevpermit/internal/lab"
)

func TestStateOfFormat1StillOpens(t *testing.T) {
	stored := resume.NewStore("testdata/v1")
	defaults, err := stored.Defaults()
	lab.Must(t, err)
	lab.Same(t, defaults.Hold, new(true))
	hosts, err := stored.Hosts()
	lab.Must(t, err)
	lab.Same(t, hosts, []resume.Host{{PID: 4242, Started: 9000, Session: "first", Agent: "claude", Cwd: "/home/dev/app"}})

	session, err := stored.Session("first")
	lab.Must(t, err)
	lab.Same(t, [][]string{session.Words, session.Deny}, [][]string{{"Fix the flaky cache test."}, {"terraform *"}})
	refusal := session.Refusals[0]
	lab.Same(t, []any{refusal.Open(), refusal.Preview.Text, len(refusal.Key)}, []any{true, "npm publish", 32})
}

func TestAFileThatCannotBeReadIsAnErrorAndNotAFreshStart(t *testing.T) {
	for content, want := range map[string]string{"": "is damaged", `{"version": 2, "value": {}}`: "has format 2"} {
		folder := t.TempDir()
		lab.Must(t, os.WriteFile(folder+"/defaults.json", []byte(content), 0o600))
		_, err := resume.NewStore(folder).Defaults()
		lab.Says(t, fmt.Sprint(err), want)
	}
}
