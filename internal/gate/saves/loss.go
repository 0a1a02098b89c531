package saves

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"jevpermit/internal/gate/policy"
	"jevpermit/internal/undo"
)

// A Loss is what a call would destroy.
type Loss struct {
	Files []string // those that would be marked lost, relative to the project, or absolute if outside it
	Known bool     // false if the gate cannot tell
	Saved bool     // an undo could bring back all that the call destroys
}

// WouldLose says what a call's deletes and discards would destroy. It waits for the save, until ctx ends.
func (k *Keeper) WouldLose(ctx context.Context, project Project, effects policy.Effects) Loss {
	threats := threatsOf(project, effects)
	if len(threats) == 0 {
		return Loss{Known: !effects.LossUnknown, Saved: !effects.LossUnknown}
	}
	if !project.Settings.Undo.Enabled {
		return Loss{}
	}
	var found undo.Loss
	done := k.start(project, namedBy(effects), func(store *kept) (err error) {
		found, err = store.store.WouldLose(threats)
		return err
	})
	select {
	case err := <-done:
		if err == nil {
			return Loss{Files: found.Files, Known: !effects.LossUnknown, Saved: found.Saved && !effects.LossUnknown}
		}
	case <-ctx.Done():
	}
	return Loss{}
}

// threatsOf leaves out what is not there, and the temp folder, which holds no work.
func threatsOf(project Project, effects policy.Effects) map[string]undo.Threat {
	threats := map[string]undo.Threat{}
	add := func(paths []string, threat undo.Threat) {
		for _, path := range paths {
			if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) || project.Policy.IsScratch(project.Root(), path) {
				continue
			}
			if earlier, twice := threats[path]; twice && earlier != threat {
				threats[path] = undo.Deletes
			} else {
				threats[path] = threat
			}
		}
	}
	add(effects.Deletes, undo.Deletes)
	add(effects.Discards, undo.DropsChanges)
	if effects.CleansIgnored {
		add(effects.Cleans, undo.DropsAllUnknown)
	} else {
		add(effects.Cleans, undo.DropsUntracked)
	}
	return threats
}
