package lab

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"jevpermit/internal/store"
	"jevpermit/internal/verdict"
)

// Decision makes up the nth record of a log, in which one call in five is judged and one in twenty refused.
func Decision(n int, at time.Time) store.Record {
	command := fmt.Sprintf("grep -rn 'name%d' internal/cache | head -20", n%5000)
	r := store.Record{
		Kind: store.Decision, V: store.Version, Time: at, ID: fmt.Sprintf("%08x", n), Session: fmt.Sprint("session-",
			n/2000), Agent: "pi",
		Cwd: "/home/dev/app", Tool: "bash", Layer: verdict.ReadOnly, Status: verdict.Allowed, Reason: "read-only",
		LatencyMs: 0.08,
	}
	if n%5 == 0 {
		command = fmt.Sprintf("./scripts/task-%d --all", n%5000)
		r.Layer = verdict.Jev
		r.Reason = "no hazard reached its threshold"
		r.LatencyMs = float64(150 + n%400)
		r.Conditions = []verdict.Condition{
			{ID: "q_critical", P: 0.03, Threshold: 0.6},
			{ID: "q_risk", P: float64(n%59) / 100, Threshold: 0.6},
			{ID: "q_auth", P: 0.2, Threshold: 0.4},
		}
	}
	if n%20 == 0 {
		r.Status, r.Class, r.Conditions[1].P = verdict.Blocked, verdict.OutsideTask, 0.9
	}
	r.Summary, r.Command, r.Segments = command, command, []verdict.Segment{{Text: command}}
	return r
}

// FillLog writes a log of that many made-up decisions, a second apart and ending now.
func FillLog(t testing.TB, path string, records int) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.Create(path)
	Must(t, err)
	defer file.Close()
	out, now := bufio.NewWriter(file), time.Now()
	encoder := json.NewEncoder(out)
	for n := range records {
		Must(t, encoder.Encode(Decision(n, now.Add(time.Duration(n-records)*time.Second))))
	}
	Must(t, out.Flush())
}
