//go:build e2e

package e2e

import (
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"jevpermit/internal/lab"
	"jevpermit/internal/store"
)

func TestPiIsRefusedTheUserPicksTheCallAndPiRetries(t *testing.T) {
	r := newRig(t)
	r.Jev.Answer(lab.Risky())
	dashboard := r.openDashboard()
	pi := r.openPi().say("Look around: bash«ls»").shows("finished-1", "jev-permit allow bash · ls", "fast path")
	pi.say("bash«touch ../made»").shows("finished-2", "jev-permit deny bash · touch ../made", "risk 0.91", "outside the task")
	lab.Same(t, r.made("../made"), false)
	dashboard.shows("touch ../made", "outside the task").
		press("2", "a").
		shows("│ touch ../made").
		press("Enter").
		shows("grant used")
	pi.shows("finished-3")
	lab.Same(t, r.made("../made"), true)
	r.layers("allowed readonly", "blocked jev", "allowed grant")

	// Closing the dashboard stops no work, and the words outlive its engine. The notice of the grant is not among them.
	dashboard.press("q")
	pi.say("bash«touch ../more»").shows("finished-4")
	lab.Says(t, r.lastRequest(), "Look around")
	lab.Omits(t, r.lastRequest(), "has allowed")
}

func TestTheLeversInPi(t *testing.T) {
	r := newRig(t)
	r.Jev.Answer(lab.Risky())
	pi := r.openPi().say("bash«touch ../a»").shows("finished-1")
	pi.say("/jev-permit allow").
		shows("Pick a refused call").
		press("Enter").
		shows("Allow one retry").
		press("Down", "Enter").
		shows("finished-2")

	pi.say("/jev-permit shadow 10m").
		shows("jev-permit SHADOW 10m").
		say("bash«touch ../b»").
		shows("finished-3", "would refuse")
	pi.say("/jev-permit enforce").hides("jev-permit SHADOW")

	pi.say("/jev-permit hold on").
		shows("Hold is on").
		say("bash«touch ../c»").
		shows("holds this bash call").
		press("Down", "Down", "Enter").
		shows("finished-4")
	pi.say("bash«touch ../d»").
		shows("holds this bash call").
		press("Down", "Enter").
		shows("A note for the agent").
		say("not there").
		shows("finished-5", "saying: not there")
	pi.say("bash«touch ../e»").shows("holds this bash call").press("Escape").shows("finished-6")

	pi.say("/jev-permit pause soon").
		shows("write it like 45, 90s").
		say("/jev-permit pause").
		shows("jev-permit PAUSED 30m").
		say("bash«touch ../f»").
		shows("finished-7")
	pi.say("/jev-permit resume").hides("jev-permit PAUSED")
	pi.say("/jev-permit stats").
		shows("7 decisions").
		say("/jev-permit explain").
		shows("✗ deny bash · touch ../e").
		say("/jev-permit reload").
		shows("Read the config again")
	r.layers("blocked jev", "allowed grant", "allowed shadow", "allowed grant", "blocked jev", "blocked jev",
		"allowed paused")
	lab.Same(t, []bool{r.made("../a"), r.made("../b"), r.made("../c"), r.made("../d"), r.made("../e")},
		[]bool{true, true, true, false, false})
	pi.tmux("send-keys", "-l", "/jev-permit sh")
	pi.shows("judge calls, but pass")
}

func TestAHoldIsAnsweredInTheDashboard(t *testing.T) {
	r := newRig(t)
	r.Configure(`"gate": {"holdSeconds": 120, "records": "full"}`)
	r.Jev.Answer(lab.Risky())
	dashboard := r.openDashboard()
	pi := r.openPi().say("bash«touch ../made»").shows("holds this bash call")
	dashboard.shows("Held for", "│ touch ../made").waitFor("the grant", func(string) bool {
		time.Sleep(time.Second) // keys are ignored until the user has paused
		dashboard.press("a", "Enter")
		return r.made("../made")
	})
	pi.shows("finished-1").hides("holds this bash call")
	lab.Same(t, strings.Count(pi.screen(), "jev-permit allow bash"), 2) // the widget, and the transcript's entry
}

func TestAHeldCallStaysRefusedWhenItsEngineEnds(t *testing.T) {
	r := newRig(t)
	r.Configure(`"gate": {"holdSeconds": 120}`)
	r.Jev.Answer(lab.Risky())
	dashboard := r.openDashboard()
	pi := r.openPi().say("bash«touch ../made»").shows("holds this bash call")
	r.Jev.Answer(nil)
	dashboard.shows("Held for").press("C-c")
	pi.shows("finished-1", "the engine ended")
	lab.Same(t, r.made("../made"), false)
	lab.Same(t, len(r.Jev.Requests()), 1)
}

func TestLoggingInFromPiHidesTheKey(t *testing.T) {
	r := newRig(t)
	delete(r.Env, "PI_JEV_PERMIT_API_KEY")
	pi := r.openPi().
		say("bash«touch ../made»").
		shows("finished-1", "no key").
		say("/jev-permit login").
		shows("Paste the API key")
	pi.say("a-secret-key").shows("The key works").say("bash«touch ../made»").shows("finished-2")
	lab.Omits(t, pi.screen(), "a-secret-key")
	r.layers("blocked unavailable", "allowed jev")
}

func TestNewAndReload(t *testing.T) {
	r := newRig(t)
	pi := r.openPi().say("FIRST bash«ls»").shows("finished-1").say("/jev-permit pause").shows("PAUSED")
	pi.say("/reload").
		shows("Reloaded", "PAUSED").
		say("/jev-permit resume").
		hides("jev-permit PAUSED").
		say("bash«touch ../a»").
		shows("finished-2")
	lab.Says(t, r.lastRequest(), "FIRST")
	pi.say("/jev-permit pause").
		shows("jev-permit PAUSED").
		say("/new").
		shows("New session").
		say("bash«touch ../b»").
		shows("finished-1")
	lab.Omits(t, r.lastRequest(), "FIRST")
	r.layers("allowed readonly", "allowed jev", "allowed jev")
}

// hold has the model keep its requests, and signals each.
func (r rig) hold() <-chan struct{} {
	arrived := make(chan struct{}, 8)
	r.Jev.Handle(func(_ http.ResponseWriter, request *http.Request) {
		arrived <- struct{}{}
		<-request.Context().Done()
	})
	return arrived
}

func TestPiAsksAgainWhenTheEngineDiesMidCallAndEscEndsAWait(t *testing.T) {
	r := newRig(t)
	arrived := r.hold()
	pi := r.openPi().say("bash«touch ../made»")
	<-arrived
	r.Jev.Answer(lab.Risky())
	r.signalEngine(syscall.SIGKILL)
	pi.shows("finished-1", "outside the task")
	r.layers("blocked jev")

	arrived = r.hold()
	pi.say("bash«touch ../made again»")
	<-arrived
	pi.press("Escape").shows("aborted").say("bash«ls»").shows("jev-permit allow bash · ls")
	lab.Same(t, r.made("../made"), false)
}

func TestAGuardedWriteIsBlockedItsRuleAllowedAndTheWriteRetried(t *testing.T) {
	r := newRig(t)
	r.Write(r.Paths.Agent+"/guard.yaml", "")
	r.Jev.Answer(lab.Readings{"logic_error": 0.93, "destructive": 0.9})
	pi := r.openPi().
		shows("jev-guard: armed").
		say("write«a.py»").
		shows("finished-1", "jev-guard blocked write", "logic_error (0.93")
	lab.Same(t, r.made("a.py"), false)
	pi.say("/guard allow nothing").shows("has no rule").say("/guard allow logic_error").shows("finished-2", "1 rule allowed")
	lab.Same(t, r.made("a.py"), true)

	pi.say("bash«touch b»").
		shows("finished-3").
		say("guard«destructive»").
		shows("asks to skip a rule", "a false flag", "finished-4")
	lab.Says(t, r.lastRequest(), "Successfully wrote")
	pi.press("Down", "Down", "Enter").
		shows("finished-5").
		say("/guard status").
		shows("allowed rules: logic_error, destructive")
	lab.Same(t, r.made("b"), true)
	pi.say("/guard off").shows("jev-guard: OFF").say("/guard on").shows("jev-guard: armed").hides("rules allowed")
	lab.Same(t, len(r.Records(store.Window)), 2)
}

func TestPiOpensBesideTheDashboard(t *testing.T) {
	for name, prefix := range map[string][]string{"inside tmux": nil, "outside tmux": {"-u", "TMUX"}} {
		t.Run(name, func(t *testing.T) {
			r := bareRig(t)
			both := r.open("outer", 180, append(prefix, lab.Binary(t), "pi", "It's; bash«ls»")...).shows("finished-1")
			both.waitFor("the dashboard", func(screen string) bool {
				return strings.Contains(screen+both.tmux("capture-pane", "-p", "-t", "{right}"), "1 session")
			})
			both.press("C-d").waitFor("both to close", func(screen string) bool { return screen == "" })
		})
	}
}

func TestTheDemoWithoutColour(t *testing.T) {
	r := bareRig(t)
	demo := r.open("demo", 80, "NO_COLOR=yes", lab.Binary(t), "demo").
		shows("scripted readings", "Refused (1)").
		press("2", "y").
		shows("Copied")
	lab.Omits(t, demo.tmux("capture-pane", "-p", "-e"), "\x1b[31m", "\x1b[32m", "\x1b[33m", "\x1b[34m")
	lab.Same(t, demo.tmux("show-buffer") != "" && lab.Read(r.Paths.Log()) == "", true)
	demo.press("q").waitFor("it to close", func(screen string) bool { return screen == "" })
}
