package summary_test

import (
	"fmt"
	"testing"
	"time"

	"jevpermit/config"
	"jevpermit/internal/lab"
	"jevpermit/internal/store"
	"jevpermit/internal/summary"
)

// BenchmarkLastHour sums up the same 500 calls at the end of logs of two sizes.
func BenchmarkLastHour(b *testing.B) {
	const recent = 500
	for _, records := range []int{1000, 1_000_000} {
		b.Run(fmt.Sprint(records), func(b *testing.B) {
			path, now := b.TempDir()+"/log.jsonl", time.Now()
			log := store.NewWriter(path, config.Default().Log)
			for n := range records {
				at := now.Add(-24 * time.Hour)
				if n >= records-recent {
					at = now
				}
				lab.Must(b, log.Append(lab.Decision(n, at)))
			}
			lab.Must(b, log.Close())
			for b.Loop() {
				found, err := summary.Read(b.Context(), path, summary.Query{Since: now.Add(-time.Hour)})
				lab.Must(b, err)
				lab.Same(b, len(found.Sessions) > 0, true)
			}
		})
	}
}
