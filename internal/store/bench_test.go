package store

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"jevpermit/config"
)

// sampleLog repeats the sample's first records: a local decision, an ask and a refusal by the model.
func sampleLog(b *testing.B, records int) string {
	lines := strings.SplitAfter(contents(b, "testdata/v1.jsonl"), "\n")
	thousand := strings.Repeat(lines[0]+lines[0]+lines[1]+lines[2], 250)
	path := logIn(b)
	for range records / 1000 {
		appendText(b, path, thousand)
	}
	return path
}

func BenchmarkAppend(b *testing.B) {
	records, _ := readAll(b, "testdata/v1.jsonl")
	w := newWriter(b, logIn(b), config.Log{MaxMegabytes: 20, Keep: 1})
	b.ReportAllocs()
	for b.Loop() {
		must(b, w.Append(records[0]))
	}
}

func BenchmarkStats(b *testing.B) {
	for _, records := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(records), func(b *testing.B) {
			path := sampleLog(b, records)
			var peak uint64
			var memory runtime.MemStats
			chunks := 0
			for b.Loop() {
				s, err := ReadStats(b.Context(), path, nil, func(_, _ int64) {
					chunks++
					if chunks%50 == 0 {
						runtime.ReadMemStats(&memory)
						peak = max(peak, memory.HeapInuse)
					}
				})
				must(b, err)
				same(b, s.Decisions+s.Asks, records)
			}
			b.ReportMetric(float64(peak)/(1<<20), "peak-heap-MiB")
		})
	}
}

func BenchmarkFollowStart(b *testing.B) {
	for _, records := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(records), func(b *testing.B) {
			path := sampleLog(b, records)
			for b.Loop() {
				ctx, stop := context.WithCancel(b.Context())
				tail, err := Follow(ctx, path, 500)
				must(b, err)
				stop()
				<-tail.Batches
			}
		})
	}
}
