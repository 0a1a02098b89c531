package tune

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"jevpermit/config"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/store"
	"jevpermit/internal/verdict"
)

const (
	// maxBytes bounds the different commands that a survey keeps. Past it, the older half of those allowed goes.
	maxBytes = 8 << 20
	// unknownProject stands in for the folder of a call whose record has none.
	unknownProject = "/project"
)

// A Survey is the log's commands that were not decided locally, and how often each rule and pack decided one.
type Survey struct {
	Hits  map[string]int // by rule or pack
	local *Local
	calls map[Call]*past
	bytes int
	seen  int
}

type past struct {
	allowed int // by the model or the user, or blocked only for lack of a model
	refused int // by the model, and not granted since
	other   int // neither judged nor granted
	last    int
}

// Survey reads the whole log.
func (l *Local) Survey(ctx context.Context, progress func(done, total int64)) (*Survey, error) {
	s := &Survey{Hits: map[string]int{}, local: l, calls: map[Call]*past{}}
	_, err := store.Scan(ctx, l.paths.Log(), s.add, progress)
	return s, err
}

// CallOf returns the command of a decision, if its record holds it whole.
func CallOf(r *store.Record) (Call, bool) {
	command := r.Command
	if r.V == 0 && policy.SurfaceOf(r.Tool, config.Gate{}) == policy.SurfaceCommand && !strings.HasSuffix(r.Summary, "…") {
		command = r.Summary
	}
	// As it stands, the mark would read as two redirects.
	return Call{
		Tool:    r.Tool,
		Command: strings.ReplaceAll(command, "<redacted>", "redacted"),
		Cwd:     cmp.Or(r.Cwd, unknownProject),
	}, command != ""
}

func (s *Survey) add(r store.Record) {
	if r.Kind != store.Decision {
		return
	}
	s.countHits(&r)
	call, whole := CallOf(&r)
	localLayers := []verdict.Layer{verdict.ReadOnly, verdict.Pack, verdict.Config, verdict.HardDeny, verdict.Uncovered}
	if !whole || slices.Contains(localLayers, r.Layer) {
		return
	}
	p := s.calls[call]
	if p == nil {
		p, s.bytes = &past{}, s.bytes+call.size()
		s.calls[call] = p
	}
	s.seen++
	p.last = s.seen
	switch {
	case r.Layer == verdict.Grant:
		p.allowed, p.refused = p.allowed+1, 0
	case r.Layer == verdict.Shadow, r.Layer == verdict.Jev && r.Status != verdict.Allowed:
		p.refused++
	case r.Layer == verdict.Jev, r.Layer == verdict.Repeat, r.NoModel:
		p.allowed++
	default:
		p.other++
	}
	if s.bytes > maxBytes {
		s.forget()
	}
}

func (c Call) size() int { return len(c.Command) + len(c.Cwd) + 128 }

func (s *Survey) countHits(r *store.Record) {
	rules := make([]string, 0, 4)
	if r.Layer == verdict.Config || r.Layer == verdict.Pack {
		rules = append(rules, r.Rule)
	}
	for _, segment := range r.Segments {
		if !slices.Contains(rules, segment.Rule) {
			rules = append(rules, segment.Rule)
		}
	}
	for _, rule := range rules {
		if rule != "" && (len(s.Hits) < maxCounted || s.Hits[rule] > 0) {
			s.Hits[rule]++
		}
	}
}

// forget drops the calls seen longest ago, and refused ones last of all.
func (s *Survey) forget() {
	for _, call := range s.sorted() {
		if s.bytes <= maxBytes/2 {
			return
		}
		s.bytes -= call.size()
		delete(s.calls, call)
	}
}

// sorted lists the calls oldest first, and then the refused ones likewise.
func (s *Survey) sorted() []Call {
	return slices.SortedFunc(maps.Keys(s.calls), func(a, b Call) int {
		x, y := s.calls[a], s.calls[b]
		return cmp.Or(min(1, x.refused)-min(1, y.refused), x.last-y.last)
	})
}

// HitCounts returns Hits.
func (s *Survey) HitCounts() map[string]int { return s.Hits }
