package server_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"go.uber.org/goleak"

	"jevpermit/internal/gate/server"
	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
)

func start(t testing.TB, l *lab.Lab, untilIdle bool) *server.Server {
	engine, err := server.Start(t.Context(),
		server.Options{Paths: l.Paths, Getenv: func(name string) string { return l.Env[name] }, UntilIdle: untilIdle})
	lab.Must(t, err)
	t.Cleanup(engine.Close)
	return engine
}

// visit is a whole session, which ends with a word or by hanging up.
func visit(t testing.TB, l *lab.Lab, n, calls int) {
	client, err := protocol.Dial(l.Paths.Socket, nil)
	lab.Must(t, err)
	defer client.Close()
	s := lab.Bind(t, client,
		protocol.Open{ID: fmt.Sprint("session-", n), Agent: "pi", Cwd: l.Project, Offers: []string{protocol.OfferNotices}})
	s.Expect("jevpermit-tui pause", "blocked self")
	for call := range calls - 1 {
		s.Expect(fmt.Sprint("ls ", n, "/", call), "allowed readonly")
	}
	if n%2 == 0 {
		s.Do(protocol.SessionClose, nil)
	}
}

func TestEndedSessionsLeaveNoGoroutine(t *testing.T) {
	l := lab.New(t)
	start(t, l, false)
	visit(t, l, 0, 2)
	baseline := goleak.IgnoreCurrent()
	for n := range 1000 {
		visit(t, l, n, 2)
	}
	lab.WaitFor(t, "the goroutines to end", func() bool { return goleak.Find(baseline) == nil })
}

func TestAnEngineStartedForASessionEndsAfterTheLast(t *testing.T) {
	l := lab.New(t)
	engine := start(t, l, true)
	visit(t, l, 0, 2)
	engine.Wait()
	if _, err := protocol.Dial(l.Paths.Socket, nil); err == nil {
		t.Error("the socket still answers")
	}
}

// BenchmarkGrowth compares the process after the first tenth of a million calls in a thousand sessions, and after all.
func BenchmarkGrowth(b *testing.B) {
	l := lab.New(b)
	l.Configure(`"log": {"keep": 1}`)
	start(b, l, false)
	measure := func() (heapKB, goroutines float64) {
		var memory runtime.MemStats
		time.Sleep(time.Second)
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return float64(memory.HeapAlloc) / 1000, float64(runtime.NumGoroutine())
	}
	var heap, goroutines float64
	for b.Loop() {
		for n := range 1000 {
			visit(b, l, n, 1000)
			if n == 99 {
				heap, goroutines = measure()
			}
		}
	}
	heapAfter, goroutinesAfter := measure()
	b.ReportMetric(heapAfter-heap, "heap-growth-KB")
	b.ReportMetric(goroutinesAfter-goroutines, "goroutine-growth")
}
