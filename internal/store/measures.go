package store

import (
	"encoding/json"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"jevpermit/internal/verdict"
)

// Bins is the number of equal parts into which a Histogram divides 0..1.
const Bins = 20

// A Histogram is the spread of one question's readings.
type Histogram struct {
	Count     int       `json:"count"`
	Threshold float64   `json:"threshold"` // of the newest reading
	Reached   int       `json:"reached"`   // readings at or above the threshold of their time
	Bins      [Bins]int `json:"bins"`
	newest    time.Time
}

// Bin is the index of the bin that holds a reading.
func Bin(p float64) int {
	return int(max(0, min(Bins-1, p*Bins+1e-9))) // the nudge keeps a round reading out of the bin below
}

func (h *Histogram) add(c verdict.Condition, at time.Time) {
	h.Count++
	h.Bins[Bin(c.P)]++
	if c.P >= c.Threshold {
		h.Reached++
	}
	if !at.Before(h.newest) {
		h.Threshold, h.newest = c.Threshold, at
	}
}

// Latency is the spread of the times that decisions took, to three figures.
type Latency struct{ micros *hdrhistogram.Histogram }

const longestMicros = int64(time.Hour / time.Microsecond)

func newLatency() *Latency { return &Latency{hdrhistogram.New(1, longestMicros, 3)} }

func (l *Latency) add(ms float64) {
	_ = l.micros.RecordValue(int64(max(0, min(ms*1000+0.5, float64(longestMicros))))) // in range, so it cannot fail
}

// Count is the number of decisions.
func (l *Latency) Count() int { return int(l.micros.TotalCount()) }

// Quantile is the time within which the share q of them came: 0.5 gives the median, 1 the slowest.
func (l *Latency) Quantile(q float64) time.Duration {
	return time.Duration(l.micros.ValueAtPercentile(100*q)) * time.Microsecond
}

// MarshalJSON writes the count and the usual quantiles.
func (l *Latency) MarshalJSON() ([]byte, error) {
	ms := func(q float64) float64 { return float64(l.Quantile(q).Microseconds()) / 1000 }
	return json.Marshal(
		map[string]any{"count": l.Count(), "p50Ms": ms(0.5), "p95Ms": ms(0.95), "p99Ms": ms(0.99), "maxMs": ms(1)},
	)
}

// A timeline is a ring of tallies, one for each unit of time. A newer unit takes the place of an older one.
type timeline struct {
	seconds int64
	slots   []slot
}

type slot struct {
	unit int64
	Tally
}

func newTimeline(unit time.Duration, length int) timeline {
	return timeline{int64(unit.Seconds()), make([]slot, length)}
}

func (t timeline) slot(unit int64) *slot { return &t.slots[uint64(unit)%uint64(len(t.slots))] }

func (t timeline) add(at time.Time, one Tally) {
	unit := at.Unix() / t.seconds
	if s := t.slot(unit); s.unit < unit {
		*s = slot{unit, one}
	} else if s.unit == unit {
		s.Tally = s.plus(one)
	}
}

func (t timeline) steps(end time.Time, step time.Duration, n int) []Tally {
	tallies := make([]Tally, max(0, n))
	width, last := max(1, int64(step.Seconds())/t.seconds), end.Unix()/t.seconds
	for _, s := range t.slots {
		if back := (last - s.unit) / width; s.unit <= last && back < int64(n) {
			i := n - 1 - int(back)
			tallies[i] = tallies[i].plus(s.Tally)
		}
	}
	return tallies
}
