package notify_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"jevpermit/config"
	"jevpermit/internal/event"
	"jevpermit/internal/lab"
	"jevpermit/internal/notify"
)

// heard has a program take the notices for some events, and returns each as "event session count".
func heard(t *testing.T, on []string, events ...event.Event) (notices []string) {
	l := lab.New(t)
	settings := config.Notify{On: on, Command: []string{"sh", "-c", `cat >> "$0"`, l.Root + "/heard"}}
	n := notify.New(l.Paths, notify.Options{Settings: func() config.Notify { return settings }, OnChange: func() {}})
	defer n.Close()
	// Notices of bursts go out in the order in which they began, so this one's is the last.
	for _, happened := range append(events, event.Event{Kind: event.Finished, Session: "last"}) {
		happened.Cwd = l.Project
		n.Hear(happened)
	}
	lab.WaitFor(t, "the last notice", func() bool { return strings.Contains(lab.Read(l.Root+"/heard"), "last") })
	for line := range strings.Lines(lab.Read(l.Root + "/heard")) {
		var input struct {
			Event, Session string
			Count          int
		}
		lab.Must(t, json.Unmarshal([]byte(line), &input))
		notices = append(notices, fmt.Sprint(input.Event, " ", input.Session, " ", input.Count))
	}
	return notices[:len(notices)-1]
}

func TestBurstsAreMergedBySessionAndHeldCallsNever(t *testing.T) {
	t.Parallel()
	lost, held := event.Event{Kind: event.Lost, Session: "a"}, event.Event{Kind: event.Held, Session: "a"}
	got := heard(t, config.NoticeKinds(), lost, held, lost, held, event.Event{Kind: event.Lost, Session: "b"}, lost)
	lab.Same(t, got, []string{"held a 1", "held a 1", "lost a 3", "lost b 1"})
}

func TestOnlyTheChosenKindsAreSent(t *testing.T) {
	t.Parallel()
	got := heard(t, []string{"stuck", "finished"},
		event.Event{Kind: event.Lost, Session: "a"}, event.Event{Kind: event.Stuck, Session: "a"})
	lab.Same(t, got, []string{"stuck a 1"})
}
