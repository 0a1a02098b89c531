package feed

import (
	"slices"

	"jevpermit/config"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

// A Sum adds up a Stream in bounded memory.
type Sum struct {
	Stats    *store.Stats
	Shadow   Shadow
	Skipped  int
	Progress float64
	Err      error

	judged []store.Record // a ring of the newest decisions with readings, cut down to what Flips needs
	next   int
	asks   asks
}

// NewSum returns the sum of nothing.
func NewSum() *Sum { return &Sum{Stats: store.NewStats()} }

// Add counts a chunk in.
func (s *Sum) Add(chunk Chunk) {
	if chunk.Reset {
		*s = *NewSum()
	}
	s.Skipped += chunk.Skipped
	s.Progress = chunk.Progress
	if chunk.Err != nil {
		s.Err = chunk.Err
	}
	for i := range chunk.Records {
		r := &chunk.Records[i]
		s.Stats.Add(*r)
		if r.Kind == store.Ask {
			s.asks.note(*r)
			continue
		}
		s.asks.settle(r)
		s.Shadow.add(r)
		if IsJudged(r) && len(r.Conditions) > 0 {
			s.keep(*r)
		}
	}
}

func (s *Sum) keep(r store.Record) {
	r.Summary = text.Clip(r.Summary, 200)
	r.Command = ""
	r.Segments = nil
	r.Reason = ""
	r.Advice = ""
	if len(s.judged) < mostRows {
		s.judged = append(s.judged, r)
		return
	}
	s.judged[s.next], s.next = r, (s.next+1)%mostRows
}

// Flips is what other thresholds would have changed. Its lists are newest first.
type Flips struct {
	Judged  int // decisions that could be worked out again
	Passed  []store.Record
	Refused []store.Record
}

// Flips holds the newest stored readings against other thresholds. It sends nothing.
func (s *Sum) Flips(thresholds config.Thresholds, filter Filter) Flips {
	var flips Flips
	for i := range slices.Backward(s.judged) {
		r := &s.judged[(s.next+i)%len(s.judged)]
		allow, ok := r.WouldAllow(thresholds.Allow, thresholds.Authorization)
		if !ok || !filter.Keeps(r) {
			continue
		}
		flips.Judged++
		switch allowed := r.Layer == verdict.Jev && r.Status == verdict.Allowed; {
		case allow && !allowed:
			flips.Passed = append(flips.Passed, *r)
		case !allow && allowed:
			flips.Refused = append(flips.Refused, *r)
		}
	}
	return flips
}
