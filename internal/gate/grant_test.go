package gate_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
)

func TestAGrantCoversOneRetryOfTheExactCall(t *testing.T) {
	withRig(t, "", func(r *rig) {
		a := r.agent("one").reading(lab.Risky())
		id := a.expect(write("../notes.txt", "shown"), "blocked jev").ID
		preview, err := r.Preview(everyone, id)
		lab.Must(t, err)
		r.says(preview.Text, "notes.txt", "shown")
		r.must(r.Grant(everyone, target(id)))
		r.fails(r.Grant(everyone, target(id)))("already")
		a.expect(write("../notes.txt", "swapped"), "blocked jev")
		r.agent("two").reading(lab.Risky()).expect(write("../notes.txt", "shown"), "blocked jev")
		a.expect(protocol.Call{Tool: "write", Input: []byte(`{"path": "..\/notes.txt", "content": "shown"}`)}, "allowed grant")
		a.expect(write("../notes.txt", "shown"), "blocked jev")
		r.same(r.refusals()[0].State, protocol.StateUsed)
		r.same(r.acts(store.Lever), "grant by user")
	})
}

func TestAGrantLastsAMinuteFromWhenTheAgentIsTold(t *testing.T) {
	for _, c := range []struct {
		name           string
		offers         []string
		untilTold, lag time.Duration
		want           string
	}{
		{"cannot be told, in time", nil, 0, 59 * time.Second, "allowed grant"},
		{"cannot be told, late", nil, 0, 61 * time.Second, "blocked jev"},
		{"busy, then in time", []string{protocol.OfferNotices}, 5 * time.Minute, 59 * time.Second, "allowed grant"},
		{"busy, then late", []string{protocol.OfferNotices}, 5 * time.Minute, 61 * time.Second, "blocked jev"},
		{"told too late", []string{protocol.OfferNotices}, 11 * time.Minute, 0, "blocked jev"},
	} {
		t.Run(c.name, func(t *testing.T) {
			withRig(t, "", func(r *rig) {
				a := r.agent("one", c.offers...).reading(lab.Risky())
				id := a.expect(bash("./task"), "blocked jev").ID
				r.must(r.Grant(everyone, target(id)))
				r.same(a.heard(protocol.GrantNotice), c.offers != nil)
				time.Sleep(c.untilTold)
				a.Told(id)
				time.Sleep(c.lag)
				r.same(r.newest().State == protocol.StateExpired, c.want == "blocked jev")
				a.expect(bash("./task"), c.want)
			})
		})
	}
}

func TestARevokedGrantCoversNothing(t *testing.T) {
	withRig(t, "", func(r *rig) {
		a := r.agent("one").reading(lab.Risky())
		id := a.expect(bash("./task"), "blocked jev").ID
		r.fails(r.Revoke(everyone, target(id)))("no grant")
		r.must(r.Grant(everyone, target(id)))
		r.must(r.Revoke(everyone, target(id)))
		a.expect(bash("./task"), "blocked jev")
	})
}

func TestWhatAGrantCannotCover(t *testing.T) {
	withRig(t, `"gate": {"deny": ["helm *"]}`, func(r *rig) {
		a := r.agent("one")
		r.fails(r.Grant(everyone, target(a.expect(bash("rm -rf ~"), "blocked harddeny").ID)))("hard denies")
		r.fails(r.Grant(everyone, target(a.expect(bash("helm list"), "blocked config").ID)))("deny rules")
		r.fails(r.Grant(everyone, target(a.reading(lab.Leaky()).expect(bash("./dump"), "blocked jev").ID)))("only a pause")
		r.fails(r.Grant(everyone, target(a.reading(lab.Risky()).expect(bash("cat .env"), "blocked jev").ID)))("only a pause")
		r.same(r.newest().PauseOnly, true)

		id := a.expect(bash("./task"), "blocked jev").ID
		r.fails(r.Grant(r.agent("two").scope(), target(id)))("no refusal")
		r.must(r.Grant(everyone, target(id)))
		r.write(r.paths.Config(), `{"gate": {"deny": ["./task"]}}`)
		a.expect(bash("./task"), "blocked config")
	})
}

func TestAGrantDoesNotFollowALinkToACredential(t *testing.T) {
	withRig(t, `"gate": {"reads": "outside"}`, func(r *rig) {
		a := r.agent("one").reading(lab.Risky())
		read := toolCall("read", map[string]any{"path": "../notes"})
		r.must(r.Grant(everyone, target(a.expect(read, "blocked jev").ID)))
		r.write(filepath.Join(r.paths.Home, ".ssh/id_ed25519"), "key")
		lab.Must(t, os.Symlink(".ssh/id_ed25519", filepath.Join(r.paths.Home, "notes")))
		a.expect(read, "blocked jev")
	})
}

func TestTheUserCanGrantACallThatChangesTheGate(t *testing.T) {
	withRig(t, "", func(r *rig) {
		a := r.agent("one")
		r.must(r.Grant(everyone, target(a.expect(write(r.paths.Config(), "{}"), "blocked self").ID)))
		a.expect(write(r.paths.Config(), "{}"), "allowed grant")
	})
}

func TestThePickerDropsItsOldestRefusalsButNoGrant(t *testing.T) {
	withRig(t, `"breaker": {"onTrip": "block"}`, func(r *rig) {
		a := r.agent("one").reading(lab.Risky())
		r.must(r.Grant(everyone, target(a.expect(bash("./first"), "blocked jev").ID)))
		for n := range 80 {
			a.Judge(context.Background(), bash(fmt.Sprint("./task ", n)))
		}
		r.same(len(r.refusals()), 50)
		r.same(r.newest().Summary, "./task 79")
		a.expect(bash("./first"), "allowed grant")
	})
}

func TestAHeldCallTakesTheFirstAnswer(t *testing.T) {
	withRig(t, `"gate": {"holdSeconds": 30}`, func(r *rig) {
		a := r.agent("one", protocol.OfferAnswers, protocol.OfferNotices).reading(lab.Risky())
		held := a.start(context.Background(), bash("./task"))
		r.same(r.newest().State, protocol.StateHeld)
		r.same(a.heard(protocol.HoldNotice), true)
		time.Sleep(10 * time.Second)
		id := r.newest().ID
		r.must(r.Grant(everyone, target(id)))
		r.fails(r.Refuse(everyone, target(id)))("not held")
		r.outcome(<-held, "allowed grant")
		record := r.records(store.Decision)[0]
		r.same(fmt.Sprint(record.HeldMs, record.LatencyMs), "10000 0")

		held = a.start(context.Background(), bash("./task"))
		r.must(r.Refuse(everyone, protocol.Target{ID: r.newest().ID, Note: "use the staging bucket"}))
		r.says(r.outcome(<-held, "blocked jev").Reason, "use the staging bucket")
	})
}

func TestAHoldWithoutAnAnswerRefuses(t *testing.T) {
	withRig(t, `"gate": {"holdSeconds": 30}`, func(r *rig) {
		a := r.agent("one", protocol.OfferAnswers).reading(lab.Risky())
		since := time.Now()
		r.says(a.expect(bash("./task"), "blocked jev").Reason, "no answer")
		r.same(time.Since(since), 30*time.Second)

		hurried := bash("./task")
		hurried.DeadlineMs, since = 10_000, time.Now()
		a.expect(hurried, "blocked jev")
		r.same(time.Since(since), 9*time.Second)

		ctx, escape := context.WithCancel(context.Background())
		held := a.start(ctx, bash("./task"))
		escape()
		r.outcome(<-held, "blocked jev")

		held = a.start(context.Background(), bash("./task"))
		a.End()
		r.outcome(<-held, "blocked jev")
		r.same(time.Since(since), 9*time.Second)
	})
}

func TestNothingIsHeldForNobodyNorWhatCannotBeGranted(t *testing.T) {
	withRig(t, "", func(r *rig) {
		a, since := r.agent("one").reading(lab.Risky()), time.Now()
		r.must(r.Hold(everyone, protocol.Switch{On: true}))
		a.expect(bash("./task"), "blocked jev")
		leave := r.Attend()
		a.expect(bash("cat .env"), "blocked jev")
		a.expect(bash("rm -rf /"), "blocked harddeny")
		r.same(time.Since(since), time.Duration(0))

		held := a.start(context.Background(), bash("./task"))
		r.same(r.newest().State, protocol.StateHeld)
		leave()
		r.outcome(<-held, "blocked jev")
		r.same(time.Since(since), time.Duration(0))
	})
}
