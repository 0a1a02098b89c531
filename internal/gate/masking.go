package gate

import (
	"sync"

	"jevpermit/internal/gate/mask"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/verdict"
)

// A maskHolder keeps the known secrets that a session shares with its subagents.
type maskHolder struct {
	mu      sync.Mutex
	session *mask.Session
}

// current is nil until a client that masks has opened the session.
func (h *maskHolder) current() *mask.Session {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.session
}

// masks returns the session's known secrets. The first use starts the search for them.
func (l *Link) masks(rules ruleSet) *mask.Session {
	h := l.session.conversation.masks
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.session == nil {
		h.session = mask.NewSession(l.engine.paths, l.root, rules.policy)
	}
	h.session.AddVariables(l.env)
	return h.session
}

// showsSecrets reports whether the call was let through for the very secret that it prints, or by a pause.
func (j *judgment) showsSecrets(d decision) bool {
	byUserOrModel := d.layer == verdict.Grant || d.layer == verdict.Jev || d.layer == verdict.Config
	return d.layer == verdict.Paused || j.revealed || j.local.Sensitive && byUserOrModel
}

// maskWritten returns one of the session's masks if the call would put it into a file.
func (j *judgment) maskWritten() string {
	masks := j.session.conversation.masks.current()
	switch {
	case masks == nil || !j.local.MayChange:
		return ""
	case j.local.Surface == policy.SurfaceWrite:
		return masks.FindMask(j.local.NewText)
	case len(j.local.Effects.Writes) > 0 || !j.local.Effects.Complete:
		return masks.FindMask(j.local.Command)
	}
	return ""
}

func blockMask(written string) decision {
	return decision{
		layer: verdict.Mask, reason: "it would write " + written + ", which stands for a secret that you were not shown",
		advice: "Leave that line as it is, or have the code read the value from its variable or file.",
	}
}
