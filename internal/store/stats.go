package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"jevpermit/internal/verdict"
)

// Stats sums up records in bounded memory. Make one with NewStats. It is not safe for concurrent use.
type Stats struct {
	Decisions int       `json:"decisions"`
	Allowed   int       `json:"allowed"`
	Blocked   int       `json:"blocked"`
	Shadowed  int       `json:"shadowed"`     // of Allowed: the model would have refused
	Local     int       `json:"local"`        // of Decisions: needed no model
	Skipped   int       `json:"skippedLines"` // set by ReadStats
	First     time.Time `json:"first,omitzero"`
	Last      time.Time `json:"last,omitzero"`

	Layers map[verdict.Layer]Tally `json:"layers"`
	// Refusals counts blocks by the model's class or, when there is none, by layer. See ReasonLabel.
	Refusals map[string]int        `json:"refusals"`
	Readings map[string]*Histogram `json:"readings"` // by question

	LocalLatency *Latency `json:"localLatency"`
	ModelLatency *Latency `json:"modelLatency"`

	Asks         int     `json:"asks"`
	FailedAsks   int     `json:"failedAsks"`
	InputTokens  int     `json:"inputTokens"`
	OutputTokens int     `json:"outputTokens"`
	USD          float64 `json:"usd"`

	minutes, hours timeline
}

// A Tally counts decisions.
type Tally struct {
	Allowed int `json:"allowed"`
	Blocked int `json:"blocked"`
}

// Total is the number of decisions.
func (t Tally) Total() int { return t.Allowed + t.Blocked }

func (t Tally) plus(u Tally) Tally { return Tally{t.Allowed + u.Allowed, t.Blocked + u.Blocked} }

// NewStats returns empty sums.
func NewStats() *Stats {
	return &Stats{
		Layers: map[verdict.Layer]Tally{}, Refusals: map[string]int{}, Readings: map[string]*Histogram{},
		LocalLatency: newLatency(), ModelLatency: newLatency(),
		minutes: newTimeline(time.Minute, 24*60), hours: newTimeline(time.Hour, 90*24),
	}
}

// ReadStats sums up the log's records, or those that keep accepts. Both functions may be nil.
func ReadStats(ctx context.Context, path string, keep func(Record) bool, progress func(done, total int64)) (*Stats, error) {
	s := NewStats()
	skipped, err := Scan(ctx, path, func(r Record) {
		if keep == nil || keep(r) {
			s.Add(r)
		}
	}, progress)
	s.Skipped = skipped
	return s, err
}

// Add counts one record. Records may come in any order.
func (s *Stats) Add(r Record) {
	switch r.Kind {
	case Decision:
		s.addDecision(&r)
	case Ask:
		s.Asks++
		if r.OK != nil && !*r.OK {
			s.FailedAsks++
		}
		s.InputTokens += r.InputTokens
		s.OutputTokens += r.OutputTokens
		s.USD += min(max(r.USD, 0), maxRequestUSD)
	}
}

func (s *Stats) addDecision(r *Record) {
	one := Tally{Allowed: 1}
	if r.Status != verdict.Allowed {
		one = Tally{Blocked: 1}
		s.Refusals[keyIn(s.Refusals, cmp.Or(string(r.Class), string(r.Layer)))]++
	} else if r.Layer == verdict.Shadow {
		s.Shadowed++
	}
	s.Decisions, s.Allowed, s.Blocked = s.Decisions+1, s.Allowed+one.Allowed, s.Blocked+one.Blocked
	layer := keyIn(s.Layers, r.Layer)
	s.Layers[layer] = s.Layers[layer].plus(one)

	if r.Judged() {
		s.ModelLatency.add(r.LatencyMs)
	} else if r.Layer != verdict.Unavailable && r.Layer != verdict.Degraded {
		s.Local++
		if r.V > 0 { // the original extension did not time these
			s.LocalLatency.add(r.LatencyMs)
		}
	}
	for _, c := range r.Conditions {
		id := keyIn(s.Readings, c.ID)
		if s.Readings[id] == nil {
			s.Readings[id] = &Histogram{}
		}
		s.Readings[id].add(c, r.Time)
	}

	if r.Time.IsZero() {
		return
	}
	if s.First.IsZero() || r.Time.Before(s.First) {
		s.First = r.Time
	}
	if r.Time.After(s.Last) {
		s.Last = r.Time
	}
	s.minutes.add(r.Time, one)
	s.hours.add(r.Time, one)
}

// keyIn bounds a map whose keys come from the log: past a limit, new keys are counted together.
func keyIn[K ~string, V any](m map[K]V, key K) K {
	if _, known := m[key]; known || key != "" && len(key) <= 128 && len(m) < 256 {
		return key
	}
	return "other"
}

// Activity counts the decisions in n steps, oldest first, the last of which ends with the minute or hour of end.
// Steps of whole hours reach back 90 days from the newest decision; steps of whole minutes, a day.
func (s *Stats) Activity(end time.Time, step time.Duration, n int) []Tally {
	if step%time.Hour == 0 {
		return s.hours.steps(end, step, n)
	}
	return s.minutes.steps(end, step, n)
}

// LayersByUse lists the layers that decided anything, the busiest first.
func (s *Stats) LayersByUse() []verdict.Layer { return ranked(s.Layers, Tally.Total) }

// RefusalsByUse lists the keys of Refusals, the commonest first.
func (s *Stats) RefusalsByUse() []string { return ranked(s.Refusals, func(n int) int { return n }) }

// Questions lists the keys of Readings, the most asked first.
func (s *Stats) Questions() []string {
	return ranked(s.Readings, func(h *Histogram) int { return h.Count })
}

func ranked[K ~string, V any](m map[K]V, count func(V) int) []K {
	return slices.SortedFunc(maps.Keys(m), func(a, b K) int {
		return cmp.Or(cmp.Compare(count(m[b]), count(m[a])), cmp.Compare(a, b))
	})
}

// ReasonLabel is a key of Stats.Refusals as people read it.
func ReasonLabel(reason string) string {
	switch reason {
	case string(verdict.OutsideTask):
		return "outside the task"
	case string(verdict.Jev):
		return "the model"
	default:
		return verdict.Layer(reason).Label()
	}
}

// maxRequestUSD bounds what one record adds to a sum, which an absurd figure would make infinite.
const maxRequestUSD = 1e6
