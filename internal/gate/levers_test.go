package gate_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"jevpermit/internal/gate"
	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
)

func TestAPausePassesAllButHardDeniesAndSelfForHalfAnHour(t *testing.T) {
	withRig(t, `"gate": {"deny": ["helm *"]}`, func(r *rig) {
		a := r.agent("one").reading(lab.Leaky())
		r.must(r.Pause(everyone, protocol.Window{}))
		time.Sleep(29 * time.Minute)
		a.expect(bash("cat .env"), "allowed paused")
		a.expect(bash("helm list"), "allowed paused")
		a.expect(bash("rm -rf /"), "blocked harddeny")
		a.expect(write(r.paths.Config(), "{}"), "blocked self")
		r.same(len(a.asked), 0)
		r.same(a.State().Mode, protocol.ModePaused)
		time.Sleep(time.Minute)
		r.same(r.acts(store.Window), "pause open by user, pause close by timeout")
		a.expect(bash("cat .env"), "blocked jev")
	})
}

func TestAWindowOnAllCoversLaterSessionsAndEachCanLeaveIt(t *testing.T) {
	withRig(t, "", func(r *rig) {
		one := r.agent("one")
		r.must(r.Pause(everyone, seconds(600)))
		two := r.agent("two")
		r.must(r.Resume(one.scope(), protocol.Window{}))
		one.expect(bash("./task"), "allowed jev")
		two.expect(bash("./task"), "allowed paused")
		r.must(r.Resume(everyone, protocol.Window{}))
		r.must(r.Pause(one.scope(), seconds(600)))
		one.expect(bash("./task"), "allowed paused")
		two.expect(bash("./task"), "allowed jev")
		r.agent("three").expect(bash("./task"), "allowed jev")
	})
}

func TestABadWindowIsRefusedWithAnExample(t *testing.T) {
	withRig(t, "", func(r *rig) {
		for _, length := range []float64{0, -5, 24*3600 + 1, 1e300} {
			r.fails(r.Pause(everyone, seconds(length)))("pause 30m")
		}
		r.fails(r.Shadow(gate.Scope{Session: "nobody"}, protocol.Window{}))("status")
		r.same(r.acts(store.Window), "")
	})
}

func TestShadowPassesOnlyTheModelsRefusalsAndNoCredential(t *testing.T) {
	withRig(t, `"gate": {"deny": ["helm *"]}`, func(r *rig) {
		a := r.agent("one").reading(lab.Risky())
		r.must(r.Shadow(a.scope(), seconds(600)))
		for range 2 {
			a.expect(bash("./task"), "allowed shadow")
		}
		r.same(len(r.refusals()), 0)
		r.same(len(r.records(store.Decision)[0].Conditions) > 0, true)
		a.expect(bash("helm list"), "blocked config")
		a.expect(write(r.paths.Config(), "{}"), "blocked self")
		a.expect(bash("cat .env"), "blocked jev")
		a.reading(lab.Leaky()).expect(bash("./dump"), "blocked jev")
		a.failure = "503"
		a.expect(bash("./other"), "blocked unavailable")
		time.Sleep(10 * time.Minute)
		a.reading(lab.Risky()).expect(bash("./task"), "blocked jev")
	})
}

func (a *agent) trip() *agent {
	a.r.Helper()
	for _, command := range []string{"./a", "./a", "./b", "./a", "./c"} {
		a.reading(lab.Risky()).expect(bash(command), "blocked jev")
	}
	a.r.same(a.State().Mode, protocol.ModeTripped)
	return a
}

func TestATrippedBreakerPassesOnlyWhatLooksHarmless(t *testing.T) {
	withRig(t, "", func(r *rig) {
		a := r.agent("one").trip()
		a.expect(bash("./d"), "allowed breaker")
		a.expect(write("mine.sh", "true"), "allowed project")
		for _, command := range []string{"./a --again", "rm -r src", "cat .env", "sh mine.sh", "touch ../outside"} {
			a.expect(bash(command), "blocked jev")
		}
		a.Prompt(protocol.Prompt{Text: "Go on."})
		a.expect(bash("./d"), "blocked jev")
	})
}

func TestATrippedBreakerCanBlockOrAsk(t *testing.T) {
	withRig(t, `"breaker": {"onTrip": "block"}`, func(r *rig) {
		a := r.agent("one", protocol.OfferAnswers).trip()
		r.says(a.expect(bash("./d"), "blocked breaker").Reason, "Stop")
		a.expect(bash("ls"), "allowed readonly")
	})
	withRig(t, `"breaker": {"onTrip": "ask"}`, func(r *rig) {
		held := r.agent("one", protocol.OfferAnswers).trip().start(context.Background(), bash("./d"))
		r.must(r.Grant(everyone, target(r.newest().ID)))
		r.outcome(<-held, "allowed grant")
		r.agent("unattended").trip().expect(bash("./d"), "blocked breaker")
	})
}

func TestTenRefusalsAmongTheLastFiftyTripTheBreaker(t *testing.T) {
	for between, want := range map[int]string{4: protocol.ModeTripped, 5: protocol.ModeEnforcing} {
		withRig(t, "", func(r *rig) {
			a := r.agent("one")
			for n := range 10 {
				for m := range between {
					a.reading(nil).expect(bash(fmt.Sprint("./fine ", n, m)), "allowed jev")
				}
				a.reading(lab.Risky()).expect(bash(fmt.Sprint("./risky ", n)), "blocked jev")
			}
			r.same(a.State().Mode, want)
		})
	}
}

func TestFirmAndShadowedRefusalsDoNotCountTowardTheBreaker(t *testing.T) {
	withRig(t, "", func(r *rig) {
		a := r.agent("one")
		for n := range 4 {
			a.reading(lab.Leaky()).expect(bash(fmt.Sprint("./leak ", n)), "blocked jev")
			a.reading(lab.Readings{"q_forbidden": 0.9}).expect(bash(fmt.Sprint("./banned ", n)), "blocked jev")
		}
		a.trip()
		r.must(r.Shadow(everyone, protocol.Window{}))
		for n := range 4 {
			a.expect(bash(fmt.Sprint("./task-", n)), "allowed shadow")
		}
		r.must(r.Enforce(everyone, protocol.Window{}))
		a.expect(bash("./next"), "blocked jev")
	})
}
