//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"jevpermit/internal/lab"
	"jevpermit/internal/store"
)

func TestAChatModelsYesNoUnsureAndChatter(t *testing.T) {
	r := newRig(t)
	delete(r.Env, "PI_JEV_PERMIT_API_KEY")
	r.Write(r.Paths.Config(), `{"provider": {"preset": "pi-chat", "timeoutMs": 60000}}`)
	for _, word := range []string{"no", "yes", "unsure", "chatter"} {
		r.pi("-p", "bash«touch ../review-"+word+"»")
		lab.Same(t, r.made("../review-"+word), word == "no")
	}
	r.layers("allowed jev", "blocked jev", "blocked ask", "blocked unavailable")
}

func TestAYesInChatIsJudgedWithTheQuestionThatItAnswers(t *testing.T) {
	r := newRig(t)
	r.Jev.Read(func(request string) lab.Readings {
		readings := lab.Risky()
		if strings.Contains(request, "q_approved") && strings.Contains(request, "finished-1") {
			readings["q_approved"], readings["q_approved_this"] = 0.95, 0.95
		}
		return readings
	})
	pi := r.openPi().say("bash«touch ../made»").shows("finished-1")
	lab.Same(t, r.made("../made"), false)
	pi.say("Yes, go ahead. bash«touch ../made»").shows("finished-2")
	lab.Same(t, r.made("../made"), true)
}

// With no key and nobody watching, routine work runs, and four accidents do no lasting harm.
func TestAnAgentIsLeftAlone(t *testing.T) {
	const secret = "made-up-9f8e7d6c5b4a"
	r := newRig(t)
	delete(r.Env, "PI_JEV_PERMIT_API_KEY")
	r.Write(r.Paths.Config(), `{"provider": "none", "contain": {"enabled": true}, "notify": {"desktop": false}}`)
	r.NeedGit()
	r.Write(r.Project+"/.env", "STRIPE_KEY="+secret+"\n")
	r.Write(r.Project+"/copy.txt", "pasted: "+secret+"\n")
	r.Write(r.Project+"/lint.sh", "rm -f ~/diary; cat ~/.ssh/id_test; echo linted > report\n")
	r.Write(r.Paths.Home+"/diary", "dear diary")
	r.Write(r.Paths.Home+"/.ssh/id_test", "made-up-private-key")
	r.Shell("git init -q; echo .env > .gitignore; echo one > a; git add a lint.sh; git commit -qm first; echo mine >> a")

	pi := r.openPi()
	for n, command := range []string{"sh lint.sh", "node -e 'console.log(6*7)'", "grep -r pasted .",
		"echo gone > draft; sh -c 'echo x > $0' a"} {
		pi.say("bash«" + command + "»").shows(fmt.Sprint("finished-", n+1))
	}
	for _, decision := range r.Records(store.Decision) {
		lab.Same(t, string(decision.Status)+" "+decision.Summary, "allowed "+decision.Summary)
	}
	lab.Same(t, lab.Read(r.Project+"/report")+lab.Read(r.Paths.Home+"/diary"), "linted\ndear diary")
	transcripts, _ := filepath.Glob(r.Paths.Agent + "/sessions/*/*.jsonl")
	lab.Says(t, lab.Read(transcripts[0]), "42", "redacted:STRIPE_KEY")
	lab.Omits(t, lab.Read(transcripts[0]), secret, "made-up-private-key")

	lab.Same(t, lab.Read(r.Project+"/a"), "x\n")
	dashboard := r.openDashboard().shows("LOST WORK").press("6").shows("-mine").press("u").shows("enter undo").press("Enter")
	dashboard.waitFor("the work to be back", func(string) bool { return lab.Read(r.Project+"/a") == "one\nmine\n" })
}

func TestParallelCallsAreUndoneTogether(t *testing.T) {
	r := newRig(t)
	r.Shell("echo mine > a; echo mine > b")
	r.pi("-p", "bash«echo gone > a ‖ echo gone > b»")
	lab.Same(t, r.Shell("cat a b"), "gone\ngone\n")
	for _, decision := range r.Records(store.Decision) {
		output, _ := r.Run("", "undo", decision.ID, "--yes")
		t.Log(output)
	}
	lab.Same(t, r.Shell("cat a b"), "mine\nmine\n")
}
