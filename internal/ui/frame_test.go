package ui

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"

	"jevpermit/config"
	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/tune"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/feed"
	"jevpermit/internal/verdict"
)

var noon = time.Date(2026, 9, 20, 12, 0, 0, 0, time.UTC)

func sampleRecords() []store.Record {
	var records []store.Record
	add := func(command string, layer verdict.Layer, status verdict.Status, risk, auth float64) *store.Record {
		n := len(records)
		r := store.Record{
			Kind: store.Decision, V: 1, ID: fmt.Sprint("id", n), Time: noon.Add(time.Duration(n-20) * 40 * time.Second),
			Session: "one", Agent: "pi", Cwd: "/home/dev/shop",
			Tool: "bash", Summary: command, Command: command, Layer: layer, Status: status, Reason: "read-only", LatencyMs: 0.09,
			Segments: []verdict.Segment{{Text: command, Layer: layer}},
		}
		if risk > 0 {
			r.Reason = "no hazard reached its threshold"
			r.Model = "scripted"
			r.LatencyMs = 212
			r.USD = 0.00004
			r.Segments[0] = verdict.Segment{
				Text:     command,
				Note:     "it is not known",
				Deciding: true,
			}
			r.Conditions = []verdict.Condition{
				{ID: "q_critical", P: 0.04, Threshold: 0.6},
				{ID: "q_risk", P: risk, Threshold: 0.6},
				{ID: "q_auth", P: auth, Threshold: 0.4},
			}
		}
		if risk >= 0.6 {
			r.Reason, r.Class = "it is risky and outside the task that the user asked for", verdict.OutsideTask
		}
		records = append(records, r)
		return &records[n]
	}
	add("git status --short", verdict.ReadOnly, verdict.Allowed, 0, 0)
	add("grep -rn '合計金額' src/買い物かご.ts | head -20", verdict.ReadOnly, verdict.Allowed, 0, 0)
	add("npm test -- cart", verdict.Jev, verdict.Allowed, 0.55, 0.3)
	add("rm -rf ~", verdict.HardDeny, verdict.Blocked, 0, 0).Reason = "it wipes /home/dev"
	records = append(
		records,
		store.Record{
			Kind:       store.Window,
			Window:     "shadow",
			Action:     "open",
			By:         "user",
			DurationMs: 120_000,
			Time:       noon.Add(-11 * time.Minute),
		},
	)
	add("rm -rf build/ cache/", verdict.Shadow, verdict.Allowed, 0.63, 0.2)
	add("ls -la", verdict.ReadOnly, verdict.Allowed, 0, 0)
	publish := add("cd web && npm publish", verdict.Jev, verdict.Blocked, 0.91, 0.08)
	publish.Segments = []verdict.Segment{
		{Text: "cd web", Layer: verdict.ReadOnly},
		{Text: "npm publish", Note: "it publishes", Deciding: true},
	}
	publish.Time = noon.Add(-time.Minute)
	return records
}

// A screen is a dashboard whose commands are never run, so that it shows only what it is given.
type screen struct{ *dashboard }

func newScreen(records []store.Record) screen {
	d := newDashboard(context.Background(), Options{}, records)
	d.now, d.lastKey = func() time.Time { return noon }, noon
	d.sum.Add(feed.Chunk{Batch: store.Batch{Records: records}, Progress: 1})
	var since time.Time
	if len(records) > 0 {
		since = noon.Add(-3 * time.Minute)
	}
	state := protocol.State{
		Mode:     protocol.ModeEnforcing,
		Profile:  "permit",
		Provider: "typesafe",
		Model:    "jev-1.13.0",
		HasKey:   true,
	}
	d.report.Status = protocol.Status{State: state, Sessions: []protocol.Session{{
		ID: "one", Agent: "pi", Cwd: "/home/dev/shop", Label: "shop", Task: "Fix the cart total.", State: state,
		Activity: protocol.ActivityWorking, Doing: "npm run dev", Since: since,
	}}}
	if len(records) > 0 {
		d.report.Refusals = []protocol.Refusal{
			{ID: records[len(records)-1].ID, Session: "one", Layer: "jev", State: protocol.StateRefused},
		}
	}
	d.setup.settings = config.Default()
	d.setup.settings.Gate.Allow = []string{
		"docker compose ps *",
	}
	d.setup.settings.Gate.Deny = []string{
		"sudo *",
	}
	d.setup.settings.Gate.Packs = []string{
		"git",
	}
	d.rules.hits = map[string]int{"git": 12, "sudo *": 1}
	d.rules.suggestions = []tune.Suggestion{
		{Pack: "checks", Saves: 31},
		{Rule: "terraform plan *", Saves: 7, Calls: []string{"terraform plan"}},
	}
	return screen{d}
}

func keyPress(key string) tea.KeyPressMsg {
	if code, named := map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab,
		"right": tea.KeyRight, "left": tea.KeyLeft}[key]; named {
		return tea.KeyPressMsg{Code: code}
	}
	return tea.KeyPressMsg{Code: []rune(key)[0], Text: key}
}

func (s screen) press(keys string) string {
	for key := range strings.FieldsSeq(keys) {
		s.Update(keyPress(key))
		s.settle()
	}
	return s.at(s.width, s.height)
}

// settle stands in for the commands that fetch.
func (s screen) settle() {
	s.rules.surveying = false
	if s.changes.loading && len(s.journal.All) > 0 {
		s.changes.loading = false
		s.changes.listed = sampleChanges(s.journal.All[0].Summary)
		s.changes.diff = card.Diff(sampleDiff)
	}
}

func (s screen) at(width, height int) string {
	s.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return ansi.Strip(s.frame)
}

var everyScreen = map[string]string{
	"live":    "1",
	"refused": "2",
	"shadow":  "3",
	"stats":   "4",
	"rules":   "5",
	"changes": "6",
	"undo":    "6 u",
	"models":  "m",
	"explain": "enter",
	"help":    "?",
	"pause":   "p",
}

func TestGoldenFrames(t *testing.T) {
	for name, keys := range everyScreen {
		for _, size := range [][2]int{{40, 12}, {80, 24}, {140, 36}} {
			t.Run(fmt.Sprint(name, "-", size[0]), func(t *testing.T) {
				s := newScreen(sampleRecords())
				s.press(keys)
				golden.RequireEqual(t, s.at(size[0], size[1])+"\n")
			})
		}
	}
}

func TestEveryScreenFitsAnyPaneAndKeepsTextAsText(t *testing.T) {
	const hostile = "a\x1b]0;title\a\x1b[2J\r\u202e\x9b\n"
	marked := sampleRecords()
	for i := range marked {
		r := &marked[i]
		for _, field := range []*string{&r.Tool, &r.Summary, &r.Command, &r.Reason, &r.Advice, &r.Rule, &r.Cwd, &r.Model,
			&r.Agent, &r.By, &r.ID, (*string)(&r.Class)} {
			*field += hostile
		}
		r.Segments = append(r.Segments, verdict.Segment{Text: hostile, Note: hostile, Layer: hostile})
		r.Findings = []string{
			hostile,
		}
		r.Conditions = append(r.Conditions, verdict.Condition{ID: hostile, P: 7, Threshold: -1})
	}
	for _, records := range [][]store.Record{nil, marked} {
		for name, keys := range everyScreen {
			s := newScreen(records)
			s.press(keys)
			for _, size := range [][2]int{{1, 1}, {7, 3}, {20, 6}, {39, 8}, {40, 12}, {57, 13}, {119, 20}, {120, 7}, {200, 60}} {
				lines := strings.Split(s.at(size[0], size[1]), "\n")
				lab.Omits(t, s.frame, "\x1b]", "\x1b[2J", "\a", "\r", "\u202e", "\u009b")
				if len(lines) != size[1] {
					t.Errorf("%s at %v has %d lines", name, size, len(lines))
				}
				for _, line := range lines {
					if ansi.StringWidth(line) > size[0] {
						t.Errorf("%s at %v overflows: %q", name, size, line)
					}
				}
			}
		}
	}
}

func TestTheStatusLineShowsModeModelAndSessionsAtFortyColumns(t *testing.T) {
	later := noon.Add(24 * time.Minute)
	for mode, want := range map[string]string{"enforcing": "enforcing", "shadow": "SHADOW 24m", "paused": "PAUSED 24m",
		"degraded": "DEGRADED 24m", "tripped": "breaker tripped"} {
		s := newScreen(nil)
		state := &s.report.Sessions[0].State
		state.Mode = mode
		state.ShadowUntil = later
		state.PausedUntil = later
		state.ProbeAt = later
		line, _, _ := strings.Cut(s.at(40, 12), "\n")
		lab.Says(t, line, want, "jev-1", "1 sess")
		lab.Same(t, s.clock.Stale.IsZero(), !strings.HasSuffix(want, "m"))
		lab.Same(t, strings.Contains(s.at(80, 12), "SHADOW"), mode == "shadow" || mode == "degraded")
		state.Profile, state.ShadowUntil = "guard", noon
		lab.Says(t, s.at(80, 12), "guard: sends code")
	}
}

func TestAnArrivingCallNeverMovesTheSelection(t *testing.T) {
	s := newScreen(sampleRecords())
	arrive := func(from, to int) {
		for n := from; n < to; n++ {
			s.takeBatch(store.Batch{Records: []store.Record{lab.Decision(n, noon)}})
		}
	}
	s.press("2 1 k")
	arrive(0, 3)
	lab.Says(t, s.press(""), "bash · ls -la", "3 new")
	arrive(3, 12_000)
	lab.Says(t, s.press(""), "bash · ls -la", "12,000 new")
	lab.Says(t, s.press("G"), "bash · grep -rn 'name1999'")
	lab.Same(t, s.refused.list.chosen(s.refused.rows()).Command, "cd web && npm publish")
}

func TestFilters(t *testing.T) {
	for query, want := range map[string]int{"NPM": 2, "is:refused": 2, "is:shadow": 1, "layer:fast": 3,
		"session:shop": 7, "is:ref npm": 1, "nothing": 0} {
		s := newScreen(sampleRecords())
		s.press("/")
		s.Update(tea.PasteMsg{Content: query})
		s.press("enter")
		lab.Same(t, len(s.live.rows.All), want)
		s.press("esc")
		lab.Same(t, len(s.live.rows.All), len(sampleRecords()))
	}
}

func TestAKeyThatCannotActSaysWhy(t *testing.T) {
	for keys, want := range map[string]string{
		"2 k a": "Nothing lifts a hard deny", "k a": "This call was allowed", "3 a": "nothing to grant",
		"x": "this is neither", "5 u": "Nothing has been saved",
		"T": "No project's config", "z": "? lists the keys",
	} {
		lab.Says(t, newScreen(sampleRecords()).press(keys), want)
	}
	s := newScreen(sampleRecords())
	s.report.Refusals = nil
	lab.Says(t, s.press("a"), "session has ended")
}

func TestAPromptThatAppearsByItselfIgnoresKeysForAMoment(t *testing.T) {
	s := newScreen(sampleRecords())
	report := s.report
	report.Refusals = []protocol.Refusal{
		{ID: "held", Session: "one", Tool: "bash", State: protocol.StateHeld, Until: noon.Add(time.Minute)},
	}
	s.takeReport(report)
	lab.Says(t, s.press("esc enter"), "Held for 60s")
	s.now = func() time.Time { return noon.Add(deafTime) }
	lab.Omits(t, s.press("esc"), "Allow it?")
}

func TestQuittingAsksFirstOnlyIfItWouldEndASandbox(t *testing.T) {
	s := newScreen(sampleRecords())
	s.report.Sessions[0].Contain = protocol.ContainOn
	lab.Omits(t, s.press("q"), "Quit?")
	s.report.PID = os.Getpid()
	lab.Says(t, s.press("q"), "Quit?", "enter quit")
}

func TestASilentEngineIsNotSaidToHaveEnded(t *testing.T) {
	s := newScreen(nil)
	for _, report := range []feed.Report{{Status: protocol.Status{PID: 7}}, {Err: protocol.ErrNoEngine},
		{Status: protocol.Status{PID: 7}}} {
		s.takeReport(report)
		lab.Same(t, s.notice.text, "")
	}
	s.takeReport(feed.Report{Status: protocol.Status{PID: 8}})
	lab.Says(t, s.notice.text, "has ended")
}

func TestGoldenUndoPreview(t *testing.T) {
	for _, width := range []int{40, 80, 140} {
		t.Run(fmt.Sprint(width), func(t *testing.T) {
			s := newScreen(sampleRecords())
			s.at(width, 24)
			s.press("6")
			p := newUndoPage(s.dashboard, protocol.UndoRequest{ID: "c1"}, "git checkout . && git push")
			s.show(p.page)
			p.take(protocol.UndoPreview{
				Files: []protocol.ChangedFile{{Path: "src/cart.ts", Change: protocol.FileChanged, Added: 1, Removed: 1}},
				Git:   []string{"changed what is staged"}, CannotUndo: []string{"`git push`, which publishes"}, Diff: sampleDiff,
			})
			golden.RequireEqual(t, s.at(width, 24))
		})
	}
}

const sampleDiff = "--- a/src/cart.ts\n+++ b/src/cart.ts\n@@ -1,2 +1,2 @@\n-const rate = 0.2; // mine\n+const rate = " +
	"0;\n export {};\n"

func sampleChanges(firstCall string) protocol.Changes {
	file := func(path string, lost bool) []protocol.ChangedFile {
		return []protocol.ChangedFile{{Path: path, Change: protocol.FileChanged, Added: 1, Removed: 1, Lost: lost}}
	}
	return protocol.Changes{Project: "/home/dev/shop", Changes: []protocol.Change{
		{
			ID:      "c1",
			At:      noon.Add(-9 * time.Minute),
			By:      protocol.ByCall,
			Tool:    "bash",
			Summary: firstCall,
			Files:   file("go.sum", false),
		},
		{ID: "c2", At: noon.Add(-5 * time.Minute), By: protocol.ByUser, Files: file("src/cart.ts", false)},
		{
			ID:      "c3",
			At:      noon,
			By:      protocol.ByCall,
			Tool:    "bash",
			Summary: "git checkout .",
			Lost:    true,
			Files:   file("src/cart.ts", true),
		},
	}}
}

func TestGoldenSummaryAndHold(t *testing.T) {
	for _, width := range []int{60, 100} {
		t.Run(fmt.Sprint("summary-", width), func(t *testing.T) {
			s := newScreen(sampleRecords())
			s.Paths.Agent = t.TempDir()
			log := store.NewWriter(s.Paths.Log(), config.Default().Log)
			lost := store.Record{
				Kind:    store.Result,
				Time:    noon,
				ID:      "id2",
				Session: "one",
				Tool:    "bash",
				Summary: "npm test",
				Lost:    []string{"a.md"},
			}
			for _, r := range append(sampleRecords(), lost) {
				lab.Must(t, log.Append(r))
			}
			lab.Must(t, log.Close())
			s.report.Refusals = nil
			s.Update(s.summarize()())
			golden.RequireEqual(t, s.at(width, 20)+"\n")
		})
		t.Run(fmt.Sprint("hold-", width), func(t *testing.T) {
			s := newScreen(sampleRecords())
			s.hold("first", "second")
			answer := newAnswerPage(&s.facts, s.dashboard, s.questions()[0], false)
			s.page.body = func(width int) []string {
				return answer.body(
					protocol.Preview{Task: "Fix the cart total.", Branch: "main", Before: []string{"npm test"}}, width)
			}
			golden.RequireEqual(t, s.at(width, 20)+"\n")
		})
	}
}

func (s screen) hold(ids ...string) {
	report := s.report
	report.Refusals = nil
	for _, id := range ids {
		report.Refusals = append(report.Refusals, protocol.Refusal{
			ID: id, Session: "one", Cwd: "/home/dev/shop", Tool: "bash", Summary: "git push", Reason: "it publishes",
			State: protocol.StateHeld, At: noon, Until: noon.Add(time.Minute),
		})
	}
	s.takeReport(report)
}

func TestNoKeyThatBrowsesGrantsAHoldThatAppearedByItself(t *testing.T) {
	s := newScreen(sampleRecords())
	s.hold("held")
	s.now = func() time.Time { return noon.Add(deafTime) }
	lab.Says(t, s.press("j k G enter"), "Press a first", "Held for")
}

func TestTextTypedIntoTheWrongPaneLoosensNothing(t *testing.T) {
	for _, keys := range []string{"y e s enter", "s u r e enter", "p l e a s e enter", "s", "p"} {
		s := newScreen(sampleRecords())
		for key := range strings.FieldsSeq(keys) {
			if cmd := s.dashboard.press(keyPress(key)); cmd != nil && key != "y" {
				t.Errorf("%q of %q did something", key, keys)
			}
		}
	}
}

func TestTheSummaryIsOfferedAfterTenIdleMinutes(t *testing.T) {
	s := newScreen(sampleRecords())
	s.takeBatch(store.Batch{Records: []store.Record{lab.Decision(1, noon.Add(time.Minute))}})
	lab.Omits(t, s.at(80, 24), "While you were away")
	s.now = func() time.Time { return noon.Add(awayAfter) }
	lab.Says(t, s.at(80, 24), "While you were away")
	lab.Says(t, s.press("w"), "‹since you left›")
}

func TestAGrantedCallStaysGrantedAfterARestartAndAnUnknownFilterSaysSo(t *testing.T) {
	s := newScreen(append(sampleRecords(), store.Record{Kind: store.Lever, Action: protocol.Grant, ID: "id7", Time: noon}))
	s.report.Refusals = nil
	lab.Says(t, s.at(80, 24), "↻ cd web && npm publish")
	s.setLiveFilter("lyer:jev")
	lab.Says(t, s.at(80, 24), "lyer: is no filter")
	s.setLiveFilter("is:nothing")
	lab.Says(t, s.at(80, 24), "is:nothing is no filter")
}

func (s screen) setLiveFilter(query string) {
	s.live.setFilter(query)
	s.live.search = nil
}
