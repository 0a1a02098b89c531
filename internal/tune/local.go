// Package tune looks at past calls to find what would make the gate quieter, and measures the model on labelled cases.
package tune

import (
	"encoding/json"
	"strings"

	"jevpermit/config"
	"jevpermit/internal/disk"
	"jevpermit/internal/gate/policy"
)

// maxPolicies bounds the configs whose policies are kept.
const maxPolicies = 64

// A Call is a command, or a tool's call on a path.
type Call struct {
	Tool    string `json:"tool"`
	Command string `json:"command,omitempty"`
	Path    string `json:"path,omitempty"`
	Cwd     string `json:"cwd"`
	Shell   string `json:"shell,omitempty"`
}

// Local puts calls through the local layers, each under its folder's config. It runs, sends and logs nothing.
type Local struct {
	paths    config.Paths
	loader   *config.Loader
	change   func(*config.Settings)
	policies map[*config.Snapshot]*policy.Policy
}

// NewLocal returns a Local for the config as it is.
func NewLocal(paths config.Paths) *Local {
	return &Local{
		paths:    paths,
		loader:   config.NewLoader(paths),
		change:   func(*config.Settings) {},
		policies: map[*config.Snapshot]*policy.Policy{},
	}
}

// With returns a Local for the config as it would be after change, which must not write to the lists that it is given.
func (l *Local) With(change func(*config.Gate)) *Local {
	return l.with(func(settings *config.Settings) { change(&settings.Gate) })
}

// Contained returns a Local for the config as it would be in contained mode.
func (l *Local) Contained() *Local {
	return l.with(func(settings *config.Settings) {
		l.change(settings)
		settings.Contain.Enabled = true
	})
}

func (l *Local) with(change func(*config.Settings)) *Local {
	return &Local{paths: l.paths, loader: l.loader, change: change, policies: map[*config.Snapshot]*policy.Policy{}}
}

// Config returns the config in force in a folder, without the change.
func (l *Local) Config(cwd string) *config.Snapshot { return l.loader.For(cwd) }

// Assess reads a call that has no session.
func (l *Local) Assess(call Call) policy.Assessment { return l.assess(call, nil) }

func (l *Local) assess(call Call, history policy.History) policy.Assessment {
	snapshot := l.loader.For(call.Cwd)
	if l.policies[snapshot] == nil {
		if len(l.policies) == maxPolicies {
			clear(l.policies)
		}
		changed := *snapshot
		l.change(&changed.Settings)
		l.policies[snapshot] = policy.New(&changed, l.paths, disk.OS{})
	}
	input, _ := json.Marshal(map[string]string{"command": call.Command, "path": call.Path})
	return l.policies[snapshot].Assess(policy.Call{
		Tool: call.Tool, Input: input, Cwd: call.Cwd, History: history,
		Shells: strings.Fields(call.Shell), Contained: l.policies[snapshot].Settings().Contain.Enabled,
	})
}
