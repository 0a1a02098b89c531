// Package offer describes a rule or a pack that could be added. It is apart from tune so that the dashboard can show
// one without importing the engine.
package offer

import (
	"jevpermit/config"
	"jevpermit/internal/store"
)

// A Survey is what the log says of rules and packs.
type Survey interface {
	// HitCounts says how often each rule and pack has decided a call.
	HitCounts() map[string]int
	Suggest() []Suggestion
	Preview(Suggestion) Suggestion
	OfferOn(*store.Record) (Suggestion, error)
}

// A Suggestion is an allow rule or a pack, with what it would have done to past calls. Its text is not yet safe to draw.
type Suggestion struct {
	Rule  string `json:"rule,omitempty"`
	Pack  string `json:"pack,omitempty"`
	Saves int    `json:"saves"` // calls that the model allowed, the user granted, or no model was there for
	// Calls lists the newest of the commands that it would have passed, and Refused those among them that stayed refused.
	Calls   []string `json:"calls,omitempty"`
	Refused []string `json:"-"`
	// Changes counts every call that it would have passed, and Reaches the refused ones that it matches even in part.
	Changes, Reaches int `json:"-"`
}

// Change is the edit of the config that follows the suggestion.
func (s Suggestion) Change() config.Change {
	if s.Pack != "" {
		return config.Add("gate.packs", s.Pack)
	}
	return config.Add("gate.allow", s.Rule)
}
