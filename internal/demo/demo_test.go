package demo

import (
	"os"
	"slices"
	"testing"

	"jevpermit/config"
	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/verdict"
)

func TestTheDemoFillsTheLogRetriesAGrantAndLeavesNothing(t *testing.T) {
	realHome := t.TempDir()
	t.Setenv("HOME", realHome)
	var scratch string
	lab.Must(t, Run(t.Context(), "test", "", func(paths config.Paths) error {
		scratch = paths.Home
		layers := map[verdict.Layer]bool{}
		_, err := store.Scan(t.Context(), paths.Log(), func(r store.Record) {
			layers[r.Layer] = true
			if r.Judged() && r.Model != modelName {
				t.Errorf("the readings of %q are put down to %q", r.Summary, r.Model)
			}
		}, nil)
		lab.Must(t, err)
		for _, layer := range []verdict.Layer{verdict.ReadOnly, verdict.Project, verdict.Jev, verdict.Shadow} {
			if !layers[layer] {
				t.Errorf("the history has no %s decision", layer)
			}
		}

		user, err := protocol.Dial(paths.Socket, nil)
		lab.Must(t, err)
		defer user.Close()
		var refusal protocol.Refusal
		publishIs := func(state string) func() bool {
			return func() bool {
				status, err := user.Status(t.Context(), "")
				lab.Must(t, err)
				return slices.ContainsFunc(status.Refusals, func(r protocol.Refusal) bool {
					refusal = r
					return r.Summary == "npm publish" && r.State == state
				})
			}
		}
		lab.WaitFor(t, "a refusal", publishIs(protocol.StateRefused))
		_, err = user.Pull(t.Context(), protocol.Grant, protocol.Target{ID: refusal.ID})
		lab.Must(t, err)
		lab.WaitFor(t, "the retry", publishIs(protocol.StateUsed))
		return nil
	}))
	if _, err := os.Stat(scratch); !os.IsNotExist(err) {
		t.Errorf("the scratch home is still there: %v", err)
	}
	if entries, _ := os.ReadDir(realHome); len(entries) > 0 {
		t.Errorf("the demo wrote %v in the real home", entries)
	}
}
