package tune

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"jevpermit/config"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	offers "jevpermit/internal/tune/offer"
	"jevpermit/internal/verdict"
)

// MinSaves is how many past calls a suggestion must have saved.
const MinSaves = 5

// A Suggestion is an allow rule or a pack, with what it would have done to past calls.
type Suggestion = offers.Suggestion

// Preview works out what a rule or a pack would have changed.
func (s *Survey) Preview(offer Suggestion) Suggestion {
	offer = Suggestion{Rule: offer.Rule, Pack: offer.Pack}
	trial := s.trial(offer)
	head, _, _ := strings.Cut(offer.Rule, "*")
	program, _, _ := strings.Cut(head, " ")
	for _, call := range slices.Backward(s.sorted()) {
		if !strings.Contains(call.Command, program) {
			continue
		}
		p, after := s.calls[call], trial.Assess(call)
		passes := after.Outcome == policy.Allow && s.local.Assess(call).Outcome != policy.Allow
		if p.refused > 0 &&
			(passes || offer.Rule != "" && slices.ContainsFunc(after.Segments, func(segment verdict.Segment) bool {
				return segment.Rule == offer.Rule || strings.Contains(segment.Text+" ", head)
			})) {
			offer.Reaches += p.refused
		}
		if !passes {
			continue
		}
		offer.Saves, offer.Changes = offer.Saves+p.allowed, offer.Changes+p.allowed+p.refused+p.other
		list := &offer.Calls
		if p.refused > 0 {
			list = &offer.Refused
		}
		if shown := text.Clip(call.Command, callLength); len(*list) < listed && !slices.Contains(*list, shown) {
			*list = append(*list, shown)
		}
	}
	return offer
}

// Suggest lists the packs and rules worth adding, those that save most first. None reaches a call that stayed refused.
func (s *Survey) Suggest() []Suggestion {
	type key struct{ rule, pack string }
	likely := map[key]int{}
	for call, p := range s.calls {
		if p.allowed == 0 {
			continue
		}
		if offer, ok := OfferFor(s.local.Assess(call)); ok {
			likely[key{offer.Rule, offer.Pack}] += p.allowed
		}
	}
	suggestions := []Suggestion{}
	for k, saves := range likely {
		if saves < MinSaves {
			continue
		}
		if offer := s.Preview(Suggestion{Rule: k.rule, Pack: k.pack}); offer.Saves >= MinSaves && offer.Reaches == 0 {
			suggestions = append(suggestions, offer)
		}
	}
	slices.SortFunc(suggestions,
		func(a, b Suggestion) int { return cmp.Or(b.Saves-a.Saves, cmp.Compare(a.Pack+a.Rule, b.Pack+b.Rule)) })
	return suggestions
}

// OfferFor returns the one pack, or else the one narrow rule, that would make a call local.
func OfferFor(a policy.Assessment) (Suggestion, bool) {
	switch {
	case len(a.Packs) == 1:
		return Suggestion{Pack: a.Packs[0]}, true
	case len(a.Packs) == 0 && len(a.Rules) == 1:
		return Suggestion{Rule: a.Rules[0]}, true
	}
	return Suggestion{}, false
}

// OfferOn returns what would always allow the call of a decision: OfferFor's, or else a rule for that exact command.
func (s *Survey) OfferOn(r *store.Record) (Suggestion, error) {
	call, whole := CallOf(r)
	if !whole {
		return Suggestion{}, errors.New("rules cover commands, and this record holds none")
	}
	a := s.local.Assess(call)
	switch offer, ok := OfferFor(a); {
	case a.Outcome == policy.Allow:
		return Suggestion{}, errors.New("this call already passes locally")
	case a.Outcome == policy.Block || a.Sensitive || r.Class == verdict.Credential:
		return Suggestion{}, errors.New("no rule is offered for a sensitive call, or for one that the local layers block")
	case ok:
		return offer, nil
	}
	// A wildcard or a hidden secret in the command would make the rule wider than it looks.
	for _, segment := range a.Segments {
		offer := Suggestion{Rule: segment.Text}
		if segment.Deciding && !strings.ContainsAny(offer.Rule, "*\n") && call.Command == cmp.Or(r.Command, r.Summary) &&
			s.trial(offer).Assess(call).Outcome == policy.Allow {
			return offer, nil
		}
	}
	return Suggestion{}, errors.New("no single rule would make this call local; `jevpermit-tui check` shows why")
}

func (s *Survey) trial(offer Suggestion) *Local {
	return s.local.With(func(gate *config.Gate) {
		if offer.Pack != "" {
			gate.Packs = append(slices.Clip(gate.Packs), offer.Pack)
		} else {
			gate.Allow = append([]string{offer.Rule}, gate.Allow...)
		}
	})
}
