package contain

import (
	"slices"
	"strings"

	"jevpermit/internal/gate/redact"
	"jevpermit/internal/sandbox"
	"jevpermit/internal/sandbox/layout"
)

// outsideOnly are the variables that lead to the user's agents, desktop and terminal.
var outsideOnly = []string{
	"SSH_AUTH_SOCK", "GPG_AGENT_INFO", "DBUS_SESSION_BUS_ADDRESS", "TMUX", "TMUX_PANE", "XDG_RUNTIME_DIR",
}

// environment takes the secrets out of a command's variables, and adds what it needs in their absence.
func (d *draft) environment(variables []string) []string {
	added := slices.Clone(d.registries().variables)
	if !sandbox.Experimental {
		added = append(added, "TMUX_TMPDIR=/dev/shm")
	}
	if slices.ContainsFunc(d.rules, func(rule layout.Rule) bool { return rule.Access == layout.Seal }) {
		// A sealed file keeps only its size and time, so git must look at no more.
		added = append(added, "GIT_CONFIG_PARAMETERS='core.checkStat=minimal' 'core.trustCtime=false'")
	}
	kept := slices.DeleteFunc(variables, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		replaced := slices.ContainsFunc(added, func(ours string) bool { return strings.HasPrefix(ours, name+"=") })
		secret := redact.SecretName(name) && !strings.HasPrefix(name, "GIT_CONFIG_KEY_")
		return replaced || slices.Contains(outsideOnly, name) ||
			secret && !slices.Contains(d.call.Settings.Contain.Secrets, name)
	})
	return append(kept, added...)
}
