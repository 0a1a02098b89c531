package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"
)

// A draft is a Snapshot while the files are being laid over each other. Its own fields hold the values whose
// meaning depends on other keys, until finish.
type draft struct {
	Snapshot
	from *document // the one being applied

	profile                               *at[Profile] // as last given by the key "profile"
	guardFile                             string       // the last guard.yaml applied
	reads                                 Reads
	allow                                 *at[float64]
	authorization                         *float64
	provider, gateProvider, guardProvider []providerChoice
	guardModel                            string
	guardTimeout                          time.Duration
	ruleThresholds                        []ruleThreshold
	rolling                               *at[int] // breaker.failures or breaker.window, whichever came last
	lostBattery                           *Warning // matters only if the profile turns out to be guard
}

// at is a value with its place, for a warning that must wait for the other files.
type at[T any] struct {
	value T
	place Warning
}

func placed[T any](parse parser[T]) parser[at[T]] {
	return func(d *document, n *node) (at[T], bool) {
		value, ok := parse(d, n)
		return at[T]{value, d.warning(n.Line, "", "")}, ok
	}
}

func (s *draft) warn(place Warning, problem, fix string) {
	place.Problem, place.Fix = problem, fix
	s.Warnings = append(s.Warnings, place)
}

// protect applies the part of a document that needs no approval.
func (s *draft) protect(d *document) {
	add(&s.Gate.Deny, d.deny)
	add(&s.Gate.Ask, d.ask)
	add(&s.Gate.Tools, d.tools)
	add(&s.Gate.ProtectedPaths, d.protectedPaths)
}

func (s *draft) apply(d *document) {
	s.from = d
	for _, step := range d.steps {
		step(s)
	}
}

func (s *draft) finish() *Snapshot {
	if s.Profile == ProfileGuard {
		s.Gate.Reads, s.Broken = ReadsOutside, cmp.Or(s.Broken, s.lostBattery)
		if p := s.profile; p != nil && p.value == ProfilePermit && filepath.Dir(p.place.File) == filepath.Dir(s.guardFile) {
			s.warn(p.place, `profile is "permit", but the guard.yaml beside it chooses "guard"`,
				"remove this key, or write `enabled: false` in guard.yaml")
		}
	}
	s.Gate.Reads = cmp.Or(s.reads, s.Gate.Reads)
	s.finishThresholds()
	s.finishProviders()
	s.finishGuard()
	return new(s.Snapshot)
}

func (s *draft) finishThresholds() {
	if s.allow != nil {
		s.Thresholds = Thresholds{Allow: s.allow.value, Authorization: AuthorizationFor(s.allow.value)}
	}
	if s.authorization != nil {
		s.Thresholds.Authorization = *s.authorization
	} else if s.Thresholds.Authorization <= lowestReading {
		s.warn(s.allow.place, fmt.Sprintf("thresholds.authorization follows allow down to %v, where risk alone can never "+
			"refuse a call", s.Thresholds.Authorization),
			`set "authorization" too, as in 0.4`)
	}
}

func (s *draft) finishProviders() {
	choices := slices.Concat(s.provider, s.gateProvider)
	if s.Profile == ProfileGuard {
		choices = append(choices, s.guardProvider...)
	}
	chosen := []providerPatch{{Provider: s.Providers[0]}}
	for _, choice := range choices {
		chosen = choice.over(chosen)
	}
	s.Providers = nil
	for _, p := range chosen {
		if s.Profile == ProfileGuard {
			p.Model, p.Timeout = cmp.Or(s.guardModel, p.Model), cmp.Or(s.guardTimeout, p.Timeout)
		}
		if p.BaseURL == "" && needsAddress(p.Preset) {
			s.warn(p.place, fmt.Sprintf("the preset %q has no address of its own, so it is not asked", p.Preset),
				`add "baseUrl" beside it`)
		}
		s.Providers = append(s.Providers, p.Provider)
	}
}

func (s *draft) finishGuard() {
	if b := s.Guard.Breaker; b.Failures > b.Window {
		s.warn(s.rolling.place, fmt.Sprintf("%d failures can never be among the last %d calls", b.Failures, b.Window),
			"keep breaker.failures at or below breaker.window")
	}
	s.applyRuleThresholds()
}
