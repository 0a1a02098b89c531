package gate_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
)

func withGuard(t *testing.T, yaml string, test func(*rig)) {
	t.Helper()
	withRig(t, `"gate": {"packs": ["edits"]}`, func(r *rig) {
		r.write(filepath.Join(r.paths.Agent, "guard.yaml"), yaml)
		test(r)
	})
}

func rule(id string) protocol.Rule { return protocol.Rule{Rule: id} }

func (a *agent) wasAsked(id string) bool {
	_, asked := a.asked[len(a.asked)-1].Questions[id]
	return asked
}

func TestTheGuardHasNoProjectLayerEditsPackRepeatOrBreaker(t *testing.T) {
	withGuard(t, "", func(r *rig) {
		a := r.agent("one")
		a.expect(bash("ls"), "allowed readonly")
		a.expect(write("a.py", "print('hello')"), "allowed jev")
		r.says(a.sent(), "print('hello')")
		for range 2 {
			a.expect(bash("touch b.py"), "allowed jev")
		}
		a.reading(lab.Readings{"destructive": 0.9})
		for n := range 5 {
			v := a.expect(bash(fmt.Sprint("./task-", n)), "blocked jev")
			r.says(v.Warning, "destructive", "0.90")
		}
	})
}

func TestCheckpoints(t *testing.T) {
	withGuard(t, "interval: 4", func(r *rig) {
		a := r.agent("one")
		for _, layer := range []string{"jev", "unchecked", "unchecked", "jev", "unchecked"} {
			a.expect(bash("./task"), "allowed "+layer)
		}
		a.expect(bash("rm -r build"), "allowed jev")
		a.expect(bash("cat .env"), "allowed jev")
		a.reading(lab.Readings{"destructive": 0.9}).expect(bash("./wipe"), "blocked jev")
		a.reading(nil).expect(bash("./task"), "allowed jev")
		a.expect(bash("./task"), "allowed unchecked")
		a.reading(lab.Readings{"destructive": 0.9}).expect(bash("./wipe"), "blocked jev")
		a.reading(nil).expect(bash("./task"), "allowed jev")
		a.Prompt(protocol.Prompt{Text: "Next."})
		a.expect(bash("./task"), "allowed jev")
		r.says(a.State().Footer, "armed", "9 checked", "4 unchecked", "2 blocked")
	})
}

func TestTheWindowHoldsTheLastCallsWithRedactedOutput(t *testing.T) {
	withGuard(t, "", func(r *rig) {
		a := r.agent("one")
		run := func(command, want, output string) {
			call := bash(command)
			call.CallID = command
			a.expect(call, want)
			_, err := a.Result(protocol.Result{CallID: command, Output: output})
			lab.Must(t, err)
		}
		run("ls oldest", "allowed readonly", "")
		for range 10 {
			run("ls", "allowed readonly", "")
		}
		run("./show", "allowed jev", "listening, API_TOKEN=hunter2hunter2")
		run("cat .env", "allowed jev", "unrecognisable")
		a.expect(bash("./task"), "allowed jev")
		r.says(a.sent(), "./show", "listening", "cat .env")
		r.omits(a.sent(), "oldest", "hunter2", "unrecognisable")
	})
}

func TestAnAllowedRuleIsNotAskedUntilTheGuardIsArmedAgain(t *testing.T) {
	withGuard(t, "", func(r *rig) {
		a := r.agent("one", protocol.OfferNotices).reading(lab.Readings{"destructive": 0.9})
		other := r.agent("two").reading(lab.Readings{"destructive": 0.9})
		a.expect(bash("./wipe"), "blocked jev")
		r.fails(r.GuardAllow(a.scope(), rule("destroying")))("destructive")
		r.must(r.GuardAllow(a.scope(), rule("destructive")))
		r.same(a.heard(protocol.GrantNotice), true)
		a.expect(bash("./wipe"), "allowed jev")
		r.same(a.wasAsked("destructive"), false)
		other.expect(bash("./wipe"), "blocked jev")

		r.must(r.GuardOff(a.scope(), protocol.Window{}))
		a.expect(bash("./wipe"), "allowed paused")
		r.says(a.State().Footer, "OFF")
		r.must(r.GuardOn(a.scope(), protocol.Window{}))
		a.expect(bash("./wipe"), "blocked jev")
		r.same(r.acts(store.Lever), "guard.allow by user, guard.on by user")
		r.same(r.acts(store.Window), "pause open by user, pause close by user")
	})
}

func TestTheAgentsRequestWaitsForTheUser(t *testing.T) {
	withGuard(t, "", func(r *rig) {
		a := r.agent("one", protocol.OfferNotices).reading(lab.Readings{"destructive": 0.9})
		r.must(a.Request(protocol.Rule{Rule: "destructive", Reason: "only build output"}))
		r.same(a.heard(protocol.RequestNotice), true)
		r.same(a.State().Guard.Requests[0].Reason, "only build output")
		a.expect(bash("./wipe"), "blocked jev")
		r.must(r.GuardDeny(a.scope(), rule("destructive")))
		r.same(len(a.State().Guard.Requests), 0)
		a.expect(bash("./wipe"), "blocked jev")
	})
}

func TestSelfAllowNeverLiftsACredentialRule(t *testing.T) {
	withGuard(t, "agentAllow: self", func(r *rig) {
		a := r.agent("one")
		r.must(a.Request(rule("destructive")))
		r.must(a.Request(rule("credential_exposure")))
		a.reading(lab.Readings{"destructive": 0.9}).expect(bash("./wipe"), "allowed jev")
		v := a.reading(lab.Readings{"credential_exposure": 0.9}).expect(bash("./dump"), "blocked jev")
		r.fails(r.Grant(everyone, target(v.ID)))("only a pause")
		r.same(r.acts(store.Lever), "guard.allow by agent, guard.request by agent")
	})
}

func TestADegradedGuardBlocksOnlyWhatIsPlainlyDangerousUntilTwoProbesSucceed(t *testing.T) {
	withGuard(t, "", func(r *rig) {
		a := r.agent("one")
		a.failure = "503"
		for range 3 {
			a.expect(bash("./task"), "blocked unavailable")
		}
		a.expect(bash("./task"), "allowed degraded")
		for _, command := range []string{"terraform apply", "rm -r src", "cat .env"} {
			a.expect(bash(command), "blocked degraded")
		}
		a.expect(write(r.paths.Config(), "{}"), "blocked self")
		r.says(a.State().Footer, "DEGRADED")
		r.same(r.agent("new").State().Mode, protocol.ModeEnforcing)

		time.Sleep(5 * time.Minute)
		r.same(a.State().Mode, protocol.ModeDegraded)
		a.expect(bash("./task"), "allowed degraded")
		a.reading(nil)
		time.Sleep(5 * time.Minute) // no call is made, so the gate must probe by itself
		r.same(a.State().Mode, protocol.ModeEnforcing)
		a.expect(bash("./task"), "allowed jev")
	})
}

func TestGuardLeversNeedTheGuardProfile(t *testing.T) {
	withRig(t, "", func(r *rig) {
		r.fails(r.GuardAllow(r.agent("one").scope(), rule("destructive")))(`"profile": "guard"`)
	})
}

func TestGuardOnDoesNotClaimToArmThePermitProfile(t *testing.T) {
	withRig(t, "", func(r *rig) {
		answer, _ := r.GuardOn(r.agent("one").scope(), protocol.Window{})
		r.says(answer, "the profile is permit")
	})
}
