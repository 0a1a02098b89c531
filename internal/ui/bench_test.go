package ui

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"jevpermit/config"
	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
)

func BenchmarkFirstFrame(b *testing.B) {
	var small float64
	for _, size := range []struct {
		name    string
		records int
	}{{"thousand", 1000}, {"million", 1_000_000}} {
		l := lab.New(b)
		lab.FillLog(b, l.Paths.Log(), size.records)
		b.Run(size.name, func(b *testing.B) {
			for b.Loop() {
				ctx, stop := context.WithCancel(context.Background())
				d, err := open(ctx,
					Options{Paths: l.Paths, StartEngine: func(context.Context) error { return protocol.ErrNoEngine }})
				lab.Must(b, err)
				d.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
				b.StopTimer()
				lab.Says(b, d.frame, "grep -rn")
				stop()
				for range d.tail.Batches { //nolint:revive // it only waits for the channel to close
				}
				b.StartTimer()
			}
			if each := float64(b.Elapsed()) / float64(b.N); small == 0 {
				small = each
			} else {
				b.ReportMetric(each/small, "×thousand")
			}
		})
	}
}

// BenchmarkMillionRecords times the stats filling in, and reports all the memory that Go has taken from the system.
func BenchmarkMillionRecords(b *testing.B) {
	l := lab.New(b)
	lab.FillLog(b, l.Paths.Log(), 1_000_000)
	for b.Loop() {
		p := openPane(b, l).press("4").
			shows("Reading the log", "1,000,000 calls").
			press("5").
			shows("A rule or a pack is suggested")
		p.close()
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func BenchmarkIdle(b *testing.B) {
	l := lab.New(b)
	lab.FillLog(b, l.Paths.Log(), 1000)
	openPane(b, l).shows("enforcing")
	time.Sleep(2 * time.Second)
	before := cpuTime()
	for b.Loop() {
		time.Sleep(5 * time.Second)
	}
	b.ReportMetric(100*float64(cpuTime()-before)/float64(b.Elapsed()), "%cpu")
}

// BenchmarkKeyInAFlood times a key until its frame is ready, while a thousand decisions a second arrive.
func BenchmarkKeyInAFlood(b *testing.B) {
	l := lab.New(b)
	p := openPane(b, l).shows("enforcing")
	ctx, stop := context.WithCancel(context.Background())
	flooded := make(chan struct{})
	go func() {
		defer close(flooded)
		log, start := store.NewWriter(l.Paths.Log(), config.Default().Log), time.Now()
		defer log.Close()
		for n := 0; ctx.Err() == nil; n++ {
			time.Sleep(time.Until(start.Add(time.Duration(n) * time.Millisecond)))
			_ = log.Append(lab.Decision(n, time.Now()))
		}
	}()
	time.Sleep(6 * time.Second) // until the lists are full
	var waits []time.Duration
	for b.Loop() {
		time.Sleep(20 * time.Millisecond)
		pressed, helping := time.Now(), strings.Contains(*p.shown.Load(), "Keys of")
		p.program.Send(keyPress("?"))
		for strings.Contains(*p.shown.Load(), "Keys of") == helping {
			runtime.Gosched()
		}
		waits = append(waits, time.Since(pressed))
	}
	stop()
	<-flooded
	slices.Sort(waits)
	b.ReportMetric(float64(waits[len(waits)/2].Microseconds())/1000, "median-ms")
	b.ReportMetric(float64(waits[len(waits)-1].Microseconds())/1000, "worst-ms")
}
