package store

import (
	"encoding/json"
	"math"
	"strconv"
	"testing"
	"time"

	"jevpermit/internal/verdict"
)

func TestStatsOfBothFormats(t *testing.T) {
	path := logIn(t)
	appendText(t, path, contents(t, "testdata/original.jsonl")+"torn\n"+contents(t, "testdata/v1.jsonl"))
	s, err := ReadStats(t.Context(), path, nil, nil)
	must(t, err)
	same(t, []int{s.Decisions, s.Allowed, s.Blocked, s.Shadowed, s.Local, s.Skipped}, "[7 4 3 1 3 1]")
	same(t, []any{s.Asks, s.FailedAsks, s.InputTokens, s.OutputTokens, math.Round(s.USD * 1e5)}, "[3 1 1700 16 7]")
	same(t, s.LayersByUse(), "[jev readonly allowance shadow unavailable]")
	same(t, s.Refusals, "map[jev:1 outside_task:1 unavailable:1]")
	same(t, []int{s.Readings["q_risk"].Bins[18], s.Readings["q_forbidden"].Bins[12], s.Readings["q_forbidden"].Reached},
		"[2 1 1]")
	same(t, s.ModelLatency.Quantile(0.5).Round(time.Millisecond), "305ms")
	same(t, s.LocalLatency.Quantile(0.5), "42µs")
	same(t, s.Activity(s.Last, time.Minute, 4), "[{0 0} {1 1} {0 0} {1 0}]")
	same(t, s.Activity(s.Last, 40*24*time.Hour, 2), "[{2 2} {2 1}]")

	s, err = ReadStats(t.Context(), path, func(r Record) bool { return r.Session == "s2" }, nil)
	must(t, err)
	same(t, []int{s.Decisions, s.Asks}, "[1 0]")
}

func TestStatsStayBoundedOnOddValues(t *testing.T) {
	s := NewStats()
	for n := range 5000 {
		name, odd := strconv.Itoa(n), float64(n-2500)*1e300
		s.Add(Record{
			Kind: Decision, Layer: verdict.Layer(name), Time: time.Unix(int64(n-2500)*1e6, 0), LatencyMs: odd,
			Conditions: []verdict.Condition{{ID: name, P: odd}},
		})
	}
	same(t, []int{len(s.Layers), len(s.Refusals), len(s.Readings), s.ModelLatency.Count()}, "[257 257 257 5000]")
	_, err := json.Marshal(s)
	must(t, err)
}
