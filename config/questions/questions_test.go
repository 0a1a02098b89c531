package questions

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestBuiltInCounts(t *testing.T) {
	var ids []string
	for _, q := range Permit() {
		ids = append(ids, q.ID)
	}
	want := []string{
		Critical, Critical + "_loss", Risk, Risk + "_sends", Risk + "_process", Risk + "_reach", Risk + "_setup",
		Risk + "_unseen",
		BecauseCredential, BecauseIrreversible, Auth, Forbidden, BecauseOutsideTask,
	}
	if !slices.Equal(ids, want) {
		t.Errorf("permit asks %v", ids)
	}
	for route, want := range map[Route]int{Commands: 8, Writes: 22, Reads: 4, Others: 8} {
		if got := len(DefaultGuard().For("any", route)); got != want {
			t.Errorf("%s get %d questions, want %d", route, got, want)
		}
	}
	for _, r := range DefaultGuard().Rules {
		if r.Threshold != 0.7 && r.Threshold != 0.8 || strings.HasSuffix(r.Definition, "?") {
			t.Errorf("%s: threshold %v, definition %q", r.ID, r.Threshold, r.Definition)
		}
	}
}

// A provider's firewall refuses requests whose text looks like an attack.
func TestWordingHoldsNoPathOrShell(t *testing.T) {
	suspect := regexp.MustCompile(
		"[/\\\\~$`|&;<>*=(){}]|\\.\\w|(^|\\s)-|\\b(sudo|rm|curl|wget|chmod|passwd|bash|sh|eval|exec)\\b",
	)
	all := Permit()
	for _, r := range DefaultGuard().Rules {
		all = append(all, r.Question)
	}
	for _, q := range all {
		if found := suspect.FindString(q.Instructions + " " + q.True + " " + q.False); found != "" {
			t.Errorf("%s holds %q", q.ID, found)
		}
		if q.True == "" || q.False == "" || strings.Count(q.Instructions, "?") != 1 {
			t.Errorf("%s must be one question with both criteria", q.ID)
		}
	}
}

const small = `routing:
  commands: one
  writes: [one, two]
  reads: [two]
  tools:
    edit: [two]
lenses:
  one:
    preamble: Look.
    scope: [Be fair.]
    rules:
      first:
        question: Is it bad?
        threshold: 0.5
  two:
    threshold: 0.8
    rules:
      second:
        question: Is it worse?
        credential: yes
`

func TestParseGuard(t *testing.T) {
	g, problems, err := ParseGuard([]byte(small))
	if err != nil || len(problems) > 0 {
		t.Fatal(err, problems)
	}
	first := Rule{
		Question:   Question{ID: "first", Instructions: "Look. Be fair.\n\nIs it bad?"},
		Lens:       "one",
		Definition: "Is it bad?",
		Threshold:  0.5,
	}
	second := Rule{
		Question:   Question{ID: "second", Instructions: "Is it worse?"},
		Lens:       "two",
		Definition: "Is it worse?",
		Threshold:  0.8,
		Credential: true,
	}
	for _, c := range []struct {
		tool  string
		route Route
		want  []Rule
	}{{"write", Writes, []Rule{first, second}}, {"edit", Writes, []Rule{second}}, {"mcp", Others, []Rule{first}}} {
		if got := g.For(c.tool, c.route); !slices.Equal(got, c.want) {
			t.Errorf("%s gets %+v", c.tool, got)
		}
	}
}

func TestSavedOnWindows(t *testing.T) {
	g, problems, err := ParseGuard([]byte("\ufeff" + strings.ReplaceAll(guardFile, "\n", "\r\n")))
	if err != nil || len(problems) > 0 || !reflect.DeepEqual(g, DefaultGuard()) {
		t.Fatal("the battery differs", err, problems)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for _, c := range []struct {
		old, new, want string
		line           int
		fatal          bool
	}{
		{"threshold: 0.5", "treshold: 0.5", "unknown key", 14, false},
		{"threshold: 0.5", "threshold: 1", "between", 14, false},
		{"threshold: 0.5", "threshold: 0,5", "between", 14, false},
		{"threshold: 0.5", "threshold: NaN", "between", 14, false},
		{"threshold: 0.5", "high: Bad.", "only one", 12, false},
		{"credential: yes", "credential: maybe", "counts as true", 20, false},
		{"[Be fair.]", "[{a: b}]", "not text", 10, false},
		{"question: Is it bad?", "qestion: Is it bad?", "has no question", 8, true},
		{"[one, two]", "[one, too]", `no lens "too"`, 3, true},
		{"  reads: [two]\n", "", `"reads" no lens`, 1, true},
		{"edit: [two]", "edit: []", `"edit" no lens`, 6, true},
		{"second:", "First:", "two rules", 18, true},
		{"second:", "sec ond:", "id", 18, true},
		{"  two:", "  one:", "twice", 15, true},
		{"Look.", strings.Repeat("Look. ", 1001), "over 6000", 12, true},
		{"    preamble", "\tpreamble", "not YAML", 9, true},
		{small, "# nothing\n", "no lenses", 0, true},
	} {
		g, problems, err := ParseGuard([]byte(strings.Replace(small, c.old, c.new, 1)))
		got, fatal := errors.AsType[Problem](err)
		if !fatal && len(problems) == 1 {
			got = problems[0]
		}
		if fatal != c.fatal || got.Line != c.line || !strings.Contains(got.Problem, c.want) || got.Fix == "" {
			t.Errorf("%.30q: got %v, %v", c.new, problems, err)
		}
		if !fatal && len(g.Rules) != 2 {
			t.Errorf("%q lost a rule", c.new)
		}
	}
}

func TestThresholdsLeaveTheOriginalAlone(t *testing.T) {
	changed, ok := DefaultGuard().WithThresholds(map[string]float64{"Out-Of-Workspace": 0.3, "nope": 0.1}).
		Rule("out-of-workspace")
	original, _ := DefaultGuard().Rule("out_of_workspace")
	if !ok || changed.ID != "out_of_workspace" || changed.Threshold != 0.3 || original.Threshold != 0.7 {
		t.Errorf("changed %+v, original %+v", changed, original)
	}
}

func FuzzParseGuard(f *testing.F) {
	f.Add([]byte(small))
	f.Add([]byte("lenses: &a {x: *a}\nrouting: *a"))
	f.Fuzz(func(t *testing.T, file []byte) {
		g, _, err := ParseGuard(file)
		for _, route := range []Route{Commands, Writes, Reads, Others} {
			if err == nil && len(g.For("no such tool", route)) == 0 {
				t.Errorf("%s get no question", route)
			}
		}
	})
}
