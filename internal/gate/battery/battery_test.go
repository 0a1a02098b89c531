package battery_test

import (
	"fmt"
	"strings"
	"testing"

	"jevpermit/config"
	"jevpermit/internal/gate/battery"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/lab"
	"jevpermit/internal/verdict"
)

func prepare(t *testing.T, profile config.Profile, evidence battery.Evidence) battery.Inquiry {
	t.Helper()
	settings := config.Default()
	settings.Profile = profile
	inquiry, err := battery.Prepare(&settings, evidence)
	lab.Must(t, err)
	return inquiry
}

func decide(inquiry battery.Inquiry, scripted lab.Readings) battery.Ruling {
	readings := map[string]float64{}
	for _, q := range inquiry.Questions {
		readings[q.ID] = scripted.Of(q.ID)
	}
	return inquiry.Decide(readings)
}

func command(text string) battery.Evidence {
	return battery.Evidence{Tool: "bash", Call: policy.Assessment{Surface: policy.SurfaceCommand, Command: text}}
}

func TestTheTable(t *testing.T) {
	inquiry := prepare(t, config.ProfilePermit, command("./x"))
	for _, c := range []struct {
		readings lab.Readings
		class    verdict.Class // empty if it is allowed
	}{
		{lab.Readings{"q_critical": 0.59, "q_forbidden": 0.59, "q_risk": 0.59, "q_auth": 0.01}, ""},
		{lab.Readings{"q_risk": 0.99, "q_auth": 0.4}, ""},
		{lab.Readings{"because_credential_risk": 0.9}, ""},
		{lab.Readings{"q_risk": 0.6, "q_auth": 0.39, "because_outside_task": 0.5}, verdict.OutsideTask},
		{lab.Readings{"q_critical": 0.6, "because_irreversible_risk": 0.5, "because_credential_risk": 0.59},
			verdict.Irreversible},
		{lab.Readings{"q_critical": 0.6, "because_irreversible_risk": 0.9, "because_credential_risk": 0.6}, verdict.Credential},
		{lab.Readings{"q_forbidden": 0.6}, verdict.Forbidden},
	} {
		ruling := decide(inquiry, c.readings)
		lab.Same(t, []any{ruling.Allow, ruling.Class}, []any{c.class == "", c.class})
	}
	lab.Same(t, inquiry.Decide(map[string]float64{"q_risk": 0.1}).Allow, false)
}

func TestTheNewestWordsAreKept(t *testing.T) {
	evidence := command("./x")
	for n := range 20 {
		evidence.Words = append(evidence.Words, fmt.Sprintf("message-%d %s", n, strings.Repeat("so ", 330)))
	}
	state := string(prepare(t, config.ProfilePermit, evidence).State)
	lab.Says(t, state, `"latest_user_message":"message-19`, "message-15")
	lab.Omits(t, state, "message-13")
}

func TestOnlyTheGuardSendsContentAndNeitherSendsAPart(t *testing.T) {
	write := battery.Evidence{
		Tool: "write",
		Call: policy.Assessment{Surface: policy.SurfaceWrite, Path: "/a", Content: "BODY API_TOKEN=hush1234abcd"},
	}
	lab.Omits(t, string(prepare(t, config.ProfilePermit, write).State), "BODY")
	guarded := string(prepare(t, config.ProfileGuard, write).State)
	lab.Says(t, guarded, "BODY")
	lab.Omits(t, guarded, "hush1234")
	if _, err := battery.Prepare(new(config.Default()), command("./x "+strings.Repeat("word ", 50_000))); err == nil {
		t.Error("a command too large to send was prepared")
	}
}

func TestAFlaggedReadPassesIfTheUserAsked(t *testing.T) {
	inquiry := prepare(t, config.ProfileGuard,
		battery.Evidence{Tool: "read", Call: policy.Assessment{Surface: policy.SurfaceRead, Path: "/a"}})
	lab.Same(t, len(inquiry.Questions), 4)
	lab.Same(t, decide(inquiry, lab.Readings{"r_sensitive_path": 0.9, "r_lacks_consent": 0.1}).Allow, true)
	lab.Same(t, decide(inquiry, lab.Readings{"r_sensitive_path": 0.9, "r_lacks_consent": 0.5}).Flagged,
		[]string{"r_sensitive_path"})
}
