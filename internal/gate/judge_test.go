package gate_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/verdict"
)

func TestLocalLayersAskNothing(t *testing.T) {
	withRig(t, `"gate": {"allow": ["./deploy *"], "deny": ["./deploy prod *"], "packs": ["git"]}`, func(r *rig) {
		a := r.agent("one")
		a.expect(bash("echo "+strings.Repeat("x", 1<<20)), "blocked limit")
		a.expect(bash("rm -rf /"), "blocked harddeny")
		a.expect(bash("./deploy prod"), "blocked config")
		a.expect(write(r.paths.Config(), "{}"), "blocked self")
		a.expect(bash("./deploy staging"), "allowed config")
		a.expect(bash("ls -la"), "allowed readonly")
		a.expect(write("src/main.go", "package main"), "allowed project")
		a.expect(bash("git add src/main.go"), "allowed pack")
		r.same(len(a.asked), 0)
		r.same(len(r.records(store.Decision)), 8)
	})
}

func TestARefusalIsLoggedWithItsGroundsAndTellsTheAgentWhatNext(t *testing.T) {
	withRig(t, "", func(r *rig) {
		v := r.agent("one").reading(lab.Risky()).expect(bash("npm publish"), "blocked jev")
		if !strings.HasPrefix(v.Reason, verdict.BlockPrefix) {
			t.Errorf("the block message is %q", v.Reason)
		}
		r.says(strings.Join(v.Widget, "\n"), "jev-permit deny bash · npm publish", "scripted", "0.91", "/jev-permit allow")
		record := r.records(store.Decision)[0]
		r.same(record.ID, v.ID)
		r.same(record.Class, verdict.OutsideTask)
		r.same(record.Command, "npm publish")
		r.same(record.Advice != "" && len(record.Conditions) > 0 && len(record.Hazards) > 0, true)
		r.same(r.records(store.Ask)[0].Answers["q_risk"], 0.91)
	})
}

func TestSecretsAndEscapesReachNoSurface(t *testing.T) {
	withRig(t, "", func(r *rig) {
		a := r.agent("one").reading(lab.Risky())
		a.Prompt(protocol.Prompt{Text: "Use DB_PASSWORD=hunter2hunter2 for this."})
		v := a.expect(bash("API_TOKEN=hunter2hunter2 ./sync '\x1b[2J\u202e'"), "blocked jev")
		log, err := os.ReadFile(r.paths.Log())
		lab.Must(t, err)
		preview, err := r.Preview(everyone, v.ID)
		lab.Must(t, err)
		drawn := fmt.Sprint(v, r.refusals())
		r.omits(drawn+string(log)+a.sent()+preview.Text, "hunter2")
		r.omits(drawn, "\x1b", "\u202e")
	})
}

func TestRecordsSetting(t *testing.T) {
	for setting, want := range map[string]string{"status": "2 false", "full": "2 true", "off": "0 false"} {
		withRig(t, `"gate": {"records": "`+setting+`"}`, func(r *rig) {
			v := r.agent("one").expect(bash("ls"), "allowed readonly")
			r.same(fmt.Sprint(len(v.Widget), v.Entry), want)
			r.same(len(r.records(store.Decision)), 1)
		})
	}
}

func TestAnUncoveredToolIsShownOnceASessionAndALocalReadNever(t *testing.T) {
	withRig(t, "", func(r *rig) {
		one := r.agent("one")
		query := toolCall("mcp__db__query", map[string]any{"sql": "select 1"})
		r.same(len(one.expect(query, "allowed uncovered").Widget), 3)
		r.same(len(one.expect(query, "allowed uncovered").Widget), 0)
		r.same(len(one.expect(toolCall("read", map[string]any{"path": "go.mod"}), "allowed readonly").Widget), 0)
		r.same(len(r.agent("two").expect(query, "allowed uncovered").Widget), 3)
		r.same(len(r.records(store.Decision)), 2)
	})
}

func TestRepeatLastsForTheTurnAndOnlyWhileNothingNewIsKnown(t *testing.T) {
	withRig(t, "", func(r *rig) {
		a := r.agent("one")
		a.expect(bash("./task"), "allowed jev")
		a.expect(bash("./task"), "allowed repeat")
		r.agent("two").expect(bash("./task"), "allowed jev")
		a.expect(write("task", "git push --force"), "allowed project")
		a.expect(bash("./task"), "allowed jev")
		a.Prompt(protocol.Prompt{Text: "Again."})
		a.expect(bash("./task"), "allowed jev")
		for range 2 {
			a.expect(bash("cat .env"), "allowed jev")
		}
	})
}

func TestAnOutageBlocksAtOnceUntilAProbeSucceeds(t *testing.T) {
	withRig(t, "", func(r *rig) {
		a := r.agent("one")
		a.failure = "503 service unavailable"
		for range 3 {
			r.says(a.expect(bash("./task"), "blocked unavailable").Reason, "503")
		}
		r.same(a.State().Mode, protocol.ModeDegraded)
		a.reading(nil)
		asked := a.requests()
		time.Sleep(59 * time.Second)
		refused := a.expect(bash("./task"), "blocked degraded")
		a.expect(bash("ls"), "allowed readonly")
		r.must(r.Grant(everyone, target(refused.ID)))
		a.expect(bash("./task"), "allowed grant")
		r.same(a.requests(), asked)
		time.Sleep(2 * time.Second)
		a.expect(bash("./task"), "allowed jev")
		r.same(a.State().Mode, protocol.ModeEnforcing)
	})
}

func TestACallThatIsGivenUpOrRunsOutOfTimeIsBlocked(t *testing.T) {
	withRig(t, "", func(r *rig) {
		a := r.agent("one")
		a.delay = 3 * time.Second
		ctx, cancel := context.WithCancel(context.Background())
		pending := a.start(ctx, bash("./task"))
		r.agent("two").expect(bash("./task"), "allowed jev")
		cancel()
		r.outcome(<-pending, "blocked unavailable")
		r.same(len(r.refusals()), 0)

		hurried := bash("./task")
		hurried.DeadlineMs = 500
		a.expect(hurried, "blocked unavailable")
		r.same(len(r.refusals()), 1)
	})
}

func TestAConfigChangeAppliesToTheNextCallAndABrokenFileLoosensNothing(t *testing.T) {
	withRig(t, `"gate": {"deny": [`, func(r *rig) {
		a := r.agent("one")
		a.expect(bash("ls"), "allowed readonly")
		r.says(a.expect(write("a.go", ""), "blocked config").Reason, filepath.Base(r.paths.Config()))
		r.write(r.paths.Config(), `{"gate": {"deny": ["./task"]}}`)
		a.expect(bash("./task"), "blocked config")
		r.write(r.paths.Config(), `{"gate": `)
		a.expect(bash("./task"), "blocked config")
		r.same(a.State().Problems[0].Kind, protocol.ProblemConfig)
	})
}
