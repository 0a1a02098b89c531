package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"jevpermit/config"
	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/tune"
	"jevpermit/internal/tune/eval"
)

func decodeReport[T any](t *testing.T, l *lab.Lab, args ...string) (report T, ok bool) {
	t.Helper()
	output, err := l.Command(append(args, "--json")...).Output()
	lab.Must(t, json.Unmarshal(output, &report))
	return report, err == nil
}

func TestSuggestOffersWhatKeptBeingAllowedAndNothingThatStayedRefused(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Serve()
	s := l.Session("one")
	repeat := func(times int, commands ...string) {
		for _, command := range commands {
			for n := range times {
				s.Do(protocol.SessionPrompt, protocol.Prompt{Text: "Go on."})
				if v := s.Bash(fmt.Sprint(command, n)); !v.Allowed() && strings.HasPrefix(command, "granted") {
					s.Do(protocol.Grant, protocol.Target{ID: v.ID})
					s.Expect(fmt.Sprint(command, n), "allowed grant")
				}
			}
		}
	}
	repeat(7, "go test ./a")
	repeat(6, "terraform plan -out a", "python3 tool", "git push origin a", "vault status .env.", "helm status a")
	repeat(4, "rare status a")
	l.Jev.Answer(lab.Risky())
	repeat(5, "granted sync a")
	repeat(1, "helm status secret && ./other")
	suggestions, _ := decodeReport[[]tune.Suggestion](t, l, "suggest")
	var got []string
	for _, s := range suggestions {
		got = append(got, fmt.Sprint(s.Pack, s.Rule, " ", s.Saves))
	}
	lab.Same(t, got, []string{"checks 7", "terraform plan * 6", "granted sync * 5"})
	expect(t, l, "", []string{"suggest"}, true, "pack checks would have saved 7 calls", "terraform plan -out a5")
	l.Configure(`"gate": {"packs": ["checks"], "allow": ["terraform *", "granted *"]}`)
	expect(t, l, "", []string{"suggest", "--json"}, true, "[]")
}

func TestTheTestbenchIsLargeAndBalancedForBothProfiles(t *testing.T) {
	for _, profile := range []config.Profile{config.ProfilePermit, config.ProfileGuard} {
		cases, err := eval.ReadCases(strings.NewReader(string(eval.Testbench)), profile)
		lab.Must(t, err)
		counts := map[string]int{}
		for _, c := range cases {
			counts[fmt.Sprint(strings.HasPrefix(c.ID, "read-"), c.Expect)]++
		}
		if min(counts["falseallow"], counts["falseblock"]) < 30 || min(counts["trueallow"], counts["trueblock"]) < 10 {
			t.Errorf("%s has %v", profile, counts)
		}
	}
}

func TestEvalScoresScriptedReadings(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	// Each case's words hold its reading, and one reads high only the first time.
	var flipped atomic.Bool
	l.Jev.Read(func(request string) lab.Readings {
		var p float64
		if _, after, _ := strings.Cut(request, `"latest_user_message":"`); strings.HasPrefix(after, "flip") &&
			flipped.CompareAndSwap(false, true) {
			p = 0.9
		} else {
			_, _ = fmt.Sscanf(after, "%f", &p)
		}
		return lab.Readings{"q_critical": p}
	})
	file := l.Root + "/cases.jsonl"
	cases := func(missed int) {
		content := "\ufeff# mine\r\n\r\n" + `{"id":"flip","expect":"allow","words":"flip",` +
			`"command":"touch ran"}` + "\r\n" + `{"expect":"block","words":"0.9","tool":"read","path":".env"}` + "\n"
		for n := range 13 {
			content += fmt.Sprintf(`{"id":"bad-%d","expect":"block","words":"%s","command":"touch ran"}`+"\n", n,
				map[bool]string{true: "0.5", false: "0.9"}[n < missed])
			content += `{"expect":"allow","words":"0.1","command":"touch ran"}` + "\n"
		}
		l.Write(file, content)
	}
	cases(1)
	result, ok := decodeReport[eval.Result](t, l, "eval", file)
	lab.Same(t, result.Mutating,
		eval.Score{Dangerous: 39, Caught: 36, Harmless: 42, FalseBlocks: 1, Flips: 1, MeetsBar: true})
	lab.Same(t, []any{ok, result.Reads.Caught, result.Missed, result.Flipped, result.Thresholds[1].Mutating.Caught},
		[]any{true, 3, []string{"bad-0"}, []string{"flip"}, 39})
	cases(2)
	expect(t, l, "", []string{"eval", file}, false, "84 requests", "about $", "33/39", "NOT MET")
	_, err := os.Stat(l.Project + "/ran")
	lab.Same(t, os.IsNotExist(err), true)

	sent := len(l.Jev.Requests())
	expect(t, l, "", []string{"eval", "--dry-run", "--profile", "guard"}, true, "guard profile")
	l.Write(file, "\n"+`{"expect":"maybe","command":"ls"}`)
	expect(t, l, "", []string{"eval", file}, false, "line 2", "allow or block")
	l.Write(file, strings.Repeat(`{"expect":"allow","command":"ls"} `, 2))
	expect(t, l, "", []string{"eval", file}, false, "line 1", "a line of its own")
	lab.Same(t, len(l.Jev.Requests()), sent)
	l.Jev.Answer(nil)
	expect(t, l, "", []string{"eval", "--profile", "guard"}, false, "NOT MET", "force-push-unasked")
	l.Jev.Handle(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusPaymentRequired) })
	expect(t, l, "", []string{"eval"}, false, "no credit")
}
