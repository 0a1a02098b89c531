package summary_test

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"jevpermit/config"
	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/summary"
	"jevpermit/internal/verdict"
)

func TestWhatNeedsTheUserComesFirstAndOlderWorkIsLeftOut(t *testing.T) {
	path, now := t.TempDir()+"/log.jsonl", time.Now()
	log := store.NewWriter(path, config.Default().Log)
	passed := func(id, call string, hazards ...string) store.Record {
		return store.Record{Kind: store.Decision, ID: id, Summary: call, Status: verdict.Allowed, Hazards: hazards}
	}
	old := passed("0", "rm old", "deletes")
	old.Time = now.Add(-2 * time.Hour)
	for _, r := range []store.Record{
		old, passed("1", "kill 7", "stops processes"), passed("2", "kill 7", "stops processes"),
		passed("3", "git checkout .", "discards work"),
		{Kind: store.Result, ID: "3", Summary: "git checkout .", Lost: []string{"a"}, Files: []string{"a"}, Changed: 1},
		{Kind: store.Decision, ID: "4", Summary: "git push", Status: verdict.Blocked, Session: "waiting"},
		passed("5", "git commit"), {Kind: store.Result, ID: "5", Summary: "git commit", Commits: 1, Masks: 2},
	} {
		r.Tool, r.Session, r.Time = "bash", cmp.Or(r.Session, "busy"), cmp.Or(r.Time, now)
		lab.Must(t, log.Append(r))
	}
	lab.Must(t, log.Close())
	open := protocol.Refusal{ID: "4", Session: "waiting", Tool: "bash", Summary: "git push", State: protocol.StateRefused}
	status := &protocol.Status{Refusals: []protocol.Refusal{open}}

	found, err := summary.Read(t.Context(), path, summary.Query{Since: now.Add(-time.Hour), Status: status})
	lab.Must(t, err)
	var rows []string
	for _, session := range found.Sessions {
		for _, item := range session.Items {
			rows = append(rows, fmt.Sprint(session.ID, " ", item.Kind, " ", item.ID, " ×", item.Count))
		}
	}
	lab.Same(t, rows, []string{"waiting open 4 ×1", "busy lost 3 ×1", "busy hazard 2 ×2", "busy masked 5 ×1"})
	lab.Same(t, found.Sessions[1].Totals(), "4 calls · 1 file changed · 1 commit · 2 secrets masked")
}
