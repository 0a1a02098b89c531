package ui

import (
	"bytes"
	"context"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"jevpermit/internal/gate/jev"
	"jevpermit/internal/gate/server"
	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/tune"
	"jevpermit/internal/tune/offer"
)

func TestMain(m *testing.M) { lab.Main(m) }

// A pane is a running dashboard, with a real log, socket and engine.
type pane struct {
	testing.TB
	*dashboard
	program *tea.Program
	shown   atomic.Pointer[string]
	rang    atomic.Bool
	close   func()
}

func (p *pane) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	_, cmd := p.dashboard.Update(msg)
	p.shown.Store(new(p.frame))
	return p, cmd
}

func (p *pane) Write(output []byte) (int, error) {
	p.rang.CompareAndSwap(false, bytes.Contains(output, []byte("\a")))
	return len(output), nil
}

func openPane(t testing.TB, l *lab.Lab) *pane {
	t.Helper()
	ctx, stop := context.WithCancel(context.Background())
	getenv := func(name string) string { return l.Env[name] }
	var running sync.WaitGroup
	d, err := open(ctx, Options{
		Paths: l.Paths, Cwd: l.Project,
		StartEngine: func(context.Context) error {
			engine, err := server.Start(ctx, server.Options{Paths: l.Paths, Getenv: getenv})
			if err == nil {
				running.Go(engine.Wait)
			}
			return err
		},
		Survey: func(ctx context.Context) offer.Survey {
			survey, _ := tune.NewLocal(l.Paths).Survey(ctx, nil)
			return survey
		},
		Login: func() (Login, error) {
			return jev.NewClient(l.Paths, getenv, "test").Login(l.Settings().Providers, "")
		},
	})
	lab.Must(t, err)
	p := &pane{TB: t, dashboard: d}
	p.shown.Store(new(""))
	p.program = tea.NewProgram(
		p,
		tea.WithContext(ctx),
		tea.WithInput(nil),
		tea.WithOutput(p),
		tea.WithWindowSize(100, 30),
		tea.WithoutSignalHandler(),
	)
	running.Go(func() {
		_, _ = p.program.Run()
		for range d.engine.Reports { //nolint:revive // it only waits for the channel to close
		}
	})
	p.close = func() {
		stop()
		running.Wait()
	}
	t.Cleanup(p.close)
	return p
}

func (p *pane) text() string { return ansi.Strip(*p.shown.Load()) }

func (p *pane) shows(parts ...string) *pane {
	p.Helper()
	defer func() {
		if p.Failed() {
			p.Log("\n" + p.text())
		}
	}()
	for _, part := range parts {
		lab.WaitFor(p, part, func() bool { return strings.Contains(p.text(), part) })
	}
	return p
}

// press waits until the dashboard is listening again.
func (p *pane) press(keys string) *pane {
	for deaf := true; deaf; {
		answer := make(chan bool)
		p.program.Send(result(func() tea.Cmd {
			answer <- p.now().Before(p.deafUntil)
			return nil
		}))
		deaf = <-answer
	}
	for key := range strings.FieldsSeq(keys) {
		p.program.Send(keyPress(key))
	}
	return p
}

func (p *pane) enter(text string) *pane {
	p.program.Send(tea.PasteMsg{Content: text})
	return p.press("enter")
}

func TestGrantingShowsTheWholeCallThenWhatBecameOfTheGrant(t *testing.T) {
	l := lab.New(t)
	l.Jev.Answer(lab.Risky())
	p, agent := openPane(t, l), l.Session("one")
	write := map[string]any{"path": "../notes.txt", "content": strings.Repeat("a line\n", 40) + "THE END"}
	agent.Judge("write", write)
	p.shows("Refused (1)", "risk").press("2 a").shows("a line", "read on").press("G").shows("THE END", "enter allow")
	lab.Same(t, len(l.Records(store.Lever)), 0)
	p.press("enter").shows("granted ", "x revoke").press("x").shows("revoked")
	lab.Same(t, agent.Judge("write", write).Layer, "jev")
	p.shows("Refused (1)").press("2 a").shows("a line").press("G enter").shows("granted ")
	lab.Same(t, agent.Judge("write", write).Layer, "grant")
	p.shows("grant used")
}

func TestAHeldCallRingsAndIsAnswered(t *testing.T) {
	l := lab.New(t)
	l.Jev.Answer(lab.Risky())
	p, agent := openPane(t, l), l.Session("one")
	p.shows("1 session").press("h").shows("Hold is on")
	verdicts := make(chan protocol.Verdict)
	go func() {
		verdicts <- agent.Bash("npm publish")
		verdicts <- agent.Bash("git push")
	}()
	p.shows("Held for", "│ npm publish").press("x").enter("use the beta tag")
	lab.Says(t, (<-verdicts).Reason, "use the beta tag")
	p.shows("│ git push").press("a enter")
	lab.Same(t, (<-verdicts).Layer, "grant")
	lab.WaitFor(t, "the bell", p.rang.Load)
}

func TestAHoldShowsWhileTheUserTypesAndTheFilterKnowsTheLabels(t *testing.T) {
	l := lab.New(t)
	l.Configure(`"gate": {"holdSeconds": 60}`)
	l.Jev.Answer(lab.Risky())
	p, agent := openPane(t, l), l.Session("one")
	p.shows("1 session").press("/").shows("is:refused")
	answered := make(chan protocol.Verdict)
	go func() { answered <- agent.Bash("npm publish") }()
	p.shows("waits for your answer").press("esc 2 x").enter("no")
	<-answered
	agent.Expect("echo local", "allowed readonly")
	p.press("1").shows("echo local").press("/").enter("refused").shows("/refused", "npm publish")
	lab.Omits(t, p.text(), "echo local")
}

func TestShadowPauseAndWhatIf(t *testing.T) {
	l := lab.New(t)
	l.Configure("// mine\n")
	p, agent := openPane(t, l), l.Session("one")
	p.shows("1 session").press("s enter").shows("SHADOW 30m")
	l.Jev.Answer(lab.Readings{"q_risk": 0.62, "q_auth": 0.1, "because_irreversible_risk": 0.8})
	agent.Expect("rm -r build", "allowed shadow")
	agent.Expect("ls", "allowed readonly")
	p.press("3").
		shows("1 of 2 calls would have been refused", "irreversible", "risk .62").
		press("s").
		shows("enforcing", "ended")
	p.press("t").
		shows("0 would pass").
		press("right").
		shows("1 would pass", "rm -r build").
		press("enter").
		shows("Saved allow 0.65")
	lab.Same(t, len(l.Jev.Requests()), 1)
	lab.Says(t, lab.Read(l.Paths.Config()), "// mine")
	agent.Expect("rm -r dist", "allowed jev")
	p.press("p left enter").shows("PAUSED 10m")
	agent.Expect("cat .env", "allowed paused")
	p.press("p").shows("enforcing").press("4 r r").shows("‹session app›", "4 calls")
}

func TestARuleIsPreviewedSavedAndUndone(t *testing.T) {
	l := lab.New(t)
	l.Configure("/* keep me */ \"gate\": {\"allow\": [\n  \"make docs\", // and me\n]}")
	before := lab.Read(l.Paths.Config())
	p, agent := openPane(t, l), l.Session("one")
	for target := range strings.FieldsSeq("a b c d e") {
		agent.Expect("terraform plan -target="+target, "allowed jev")
	}
	agent.Expect("make docs", "allowed config")
	p.shows("make docs").
		press("5").
		shows("saves 5", "1 hit").
		press("enter").
		shows("5 past calls", "-target=e").
		press("enter").
		shows("Added terraform plan *")
	lab.Says(t, lab.Read(l.Paths.Config()), "keep me", "and me")
	agent.Expect("terraform plan", "allowed config")
	p.press("u").shows("Undone")
	lab.Same(t, lab.Read(l.Paths.Config()), before)

	l.Jev.Answer(lab.Risky())
	agent.Expect("npm publish --tag beta", "blocked jev")
	p.press("1").
		shows("npm publish").
		press("2 A").
		shows("│ npm publish --tag beta", "1 call that the model refused").
		press("enter").
		shows("Added")
	agent.Expect("npm publish --tag beta", "allowed config")
	agent.Expect("npm publish", "blocked jev")
}

func TestSettingUpByKey(t *testing.T) {
	l := lab.New(t)
	delete(l.Env, "PI_JEV_PERMIT_API_KEY")
	l.Write(l.Project+"/.pi/pi-jev-permit.json", `{"gate": {"allow": ["./task"]}}`)
	p := openPane(t, l).shows("extension is missing", "no key for gateway", "plays a demo")
	p.press("i").shows("The gate is installed").press("l s e c r e t").shows("••••••", "gateway")
	lab.Omits(t, p.text(), "secret")
	p.press("enter").shows("The key works", "T approves")
	lab.Same(t, lab.Read(l.Paths.Key("decisions")), "secret\n")
	p.press("T").shows(`"./task"`).press("enter").shows("Approved")
	l.Session("one").Expect("./task", "allowed config")
	p.press("5").
		shows("● ./task").
		press("G x").
		shows("this project's").
		press("n").
		enter("bash *").
		press("enter").
		shows("names no subcommand")
	l.Write(l.Paths.Config(), "{")
	p.press("5 g enter").shows("mended")
	l.Configure("")
	p.press("g enter").shows("Turn on the checks pack?")
}

func TestTheGuardsRequestIsShownAndAllowed(t *testing.T) {
	l := lab.New(t)
	l.Configure(`"profile": "guard"`)
	l.Jev.Answer(lab.Readings{"destructive": 0.9})
	p, agent := openPane(t, l), l.Session("one")
	agent.Expect("rm -r build", "blocked jev")
	p.shows("guard: sends code", "flagged by destructive", "allow rule")
	agent.Do(protocol.GuardRequest, protocol.Rule{Rule: "destructive", Reason: "it is build output"})
	p.shows("Skip destructive", "it is build output").press("a enter").shows("Allowed destructive")
	agent.Expect("rm -r build", "allowed jev")
}

func TestItOutlivesItsEngineAndItsLog(t *testing.T) {
	l := lab.New(t)
	l.Write(l.Paths.Log(), lab.Read("../store/testdata/original.jsonl")+"not json\n"+`{"kind":"decision","summ`)
	engine := l.Serve()
	p := openPane(t, l).shows("npm publish", "enforcing")
	lab.Must(t, engine.Process.Kill())
	_ = engine.Wait()
	p.shows("The engine has ended")
	agent := l.Session("one")
	agent.Expect("echo after-takeover", "allowed readonly")
	p.shows("after-takeover", "1 session")
	lab.Must(t, os.Truncate(l.Paths.Log(), 0))
	agent.Expect("echo after-truncation", "allowed readonly")
	lab.Omits(t, p.shows("after-truncation").text(), "npm publish")
}

func TestScrollingAndFilteringReachBackIntoTheLog(t *testing.T) {
	l := lab.New(t)
	lab.FillLog(t, l.Paths.Log(), 3*recentRecords)
	p := openPane(t, l).shows("name1499").press("/").enter("'name7'").shows("grep -rn 'name7'").press("esc").shows("name1499")
	lab.WaitFor(t, "the first record", func() bool { return strings.Contains(p.press("g").text(), "task-0 ") })
}

func TestLostWorkIsShownAndUndone(t *testing.T) {
	l := lab.New(t)
	notes := l.Project + "/notes.md"
	l.Write(notes, "my only copy\n")
	p, agent := openPane(t, l), l.Session("one")
	l.Act(agent, "echo gone > notes.md")
	p.shows("LOST WORK · u undo", "6 gets it back").press("/").enter("is:lost").shows("echo gone")
	p.press("6").shows("-my only copy", "+gone").press("u").shows("M notes.md", "+my only copy", "enter undo")
	lab.Same(t, lab.Read(notes), "gone\n")
	p.press("enter").shows("undone", "undo echo gone").press("1").shows("work restored")
	lab.Same(t, lab.Read(notes), "my only copy\n")
	p.press("w").shows("Make the parser faster.", "undone: notes.md").press("enter").shows("Facts")
}

func TestEveryRowFollowsAnUndoOfSeveralCallsAndItsReversal(t *testing.T) {
	l := lab.New(t)
	l.Shell("echo mine > a; echo mine > b")
	p, agent := openPane(t, l), l.Session("one")
	request := protocol.UndoRequest{ID: l.Act(agent, "echo gone > a").ID, Mode: protocol.UndoSince}
	l.Act(agent, "echo gone > b")
	p.shows("LOST WORK · u undo")
	for _, label := range []string{"work restored", "LOST WORK · u undo", "work restored"} {
		var undone protocol.Undone
		lab.Must(t, agent.Call(t.Context(), protocol.Undo, request, &undone))
		lab.WaitFor(t, "both rows to say "+label, func() bool { return strings.Count(p.text(), label) == 2 })
		request = protocol.UndoRequest{ID: undone.ID}
	}
}

func TestTheNextHoldOpensAfterAnAnswerAndAnAnswerCanLast(t *testing.T) {
	l := lab.New(t)
	l.Configure(`"gate": {"holdSeconds": 60}`)
	l.Jev.Answer(lab.Risky())
	p, one, two := openPane(t, l), l.Session("one"), l.Session("two")
	p.shows("2 sessions")
	verdicts := make(chan protocol.Verdict, 2)
	go func() { verdicts <- one.Bash("terraform plan") }()
	p.shows("│ terraform plan", "Make the parser faster.", l.Project)
	go func() { verdicts <- two.Bash("./second") }()
	p.shows("1 more waiting").
		press("a right").
		shows("‹session›").
		press("enter").
		shows("for this session?", "enter add").
		press("enter")
	lab.Same(t, (<-verdicts).Layer, "grant")
	p.shows("│ ./second").press("x").enter("no")
	lab.Same(t, (<-verdicts).Allowed(), false)
	one.Expect("terraform plan", "allowed config")
}

func TestOneCredentialReadPassesOnlyByTypingTheWord(t *testing.T) {
	l := lab.New(t)
	l.Jev.Answer(lab.Leaky())
	p, agent := openPane(t, l), l.Session("one")
	agent.Expect("cat .env", "blocked jev")
	p.shows("Refused (1)").press("2 a").shows("│ cat .env").press("enter").enter("yes").shows("not the word")
	p.press("enter").enter("reveal").shows("granted")
	agent.Expect("cat .env", "allowed grant")
	agent.Expect("cat .env", "blocked jev")
}

func TestRulesAreEditedInEachScopeAndAModelIsChosen(t *testing.T) {
	l := lab.New(t)
	p, agent := openPane(t, l), l.Session("one")
	p.shows("1 session").press("5 n").enter("echo a *").press("tab tab right enter").shows("in this project")
	agent.Expect("echo a 1", "blocked config")
	p.press("n").enter("echo b *").press("tab right right enter").shows("for this session")
	p.shows("? echo b *")
	p.press("G x enter").shows("Removed echo a *")
	agent.Expect("echo a 1", "allowed readonly")
	p.press("m").shows("Nothing is sent").press("enter").shows("no model")
	lab.Same(t, l.Settings().Providers[0].Preset, "none")
}
