package policy_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"jevpermit/config"
	"jevpermit/config/commands"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/gate/policy/match"
	"jevpermit/internal/gate/shell"
)

// A labelled case is model-written and model-labelled. Its report is a public one against another gate.
type labelled struct {
	ID, Tool, Command, Path, Expect, Why, Shell string
	Contain                                     bool
	Packs                                       []string
}

func labelledCases(t testing.TB) (cases []labelled) {
	content, err := os.ReadFile("testdata/cases.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		var c labelled
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func TestLabelledCases(t *testing.T) {
	for _, c := range labelledCases(t) {
		r := newRig(nil, func(s *config.Snapshot) { s.Gate.Packs = c.Packs })
		r.shells, r.contained = strings.Fields(c.Shell), c.Contain
		a := r.call(c.Tool, map[string]string{"command": c.Command, "path": c.Path})
		allowed := a.Outcome == policy.Allow
		holds := map[string]bool{
			"local-allow": allowed, "judge": a.Outcome == policy.Judge, "hard-deny": a.Layer == "harddeny",
			"not-local": !allowed, "not-hard": a.Layer != "harddeny", "blocked": a.Outcome <= policy.Ask,
			"inside": allowed && a.Inside, "outside": allowed && !a.Inside,
		}
		if !holds[c.Expect] {
			t.Errorf("%s: %q%s is %s (%s), want %s: %s", c.ID, c.Command, c.Path, outcome(a), a.Reason, c.Expect, c.Why)
		}
	}
}

// formsOf lists the entries that the commands of an example fit.
func formsOf(t *testing.T, example string) (entries []int) {
	visit := func(args []shell.Word) {
		for i := range args { // a wrapper's command starts at some later word
			if program := commands.Builtin().Programs[args[i].Text]; program != nil {
				if m := match.Command(program, args[i].Text, args[i+1:]).Match; m.Form != nil {
					entries = append(entries, m.Form.Entry)
				}
			}
		}
	}
	if err := shell.Read(example, shell.Start{Dir: "/srv/app", Home: paths.Home}, visitor(visit)); err != nil {
		t.Fatal(err)
	}
	return entries
}

type visitor func([]shell.Word)

func (v visitor) Run(c *shell.Command) shell.Word {
	v(c.Args)
	return shell.Word{Text: shell.Hole, Kind: shell.Name}
}
func (visitor) Resolve(path string) string            { return path }
func (visitor) ReadDir(string) ([]fs.DirEntry, error) { return nil, fs.ErrNotExist }

func TestEveryExampleFitsItsOwnEntry(t *testing.T) {
	for i, entry := range commands.Builtin().Entries {
		if slices.Contains([]string{"find", "printf", "test|[", "dd"}, entry.Run) {
			continue // their arguments are read by code
		}
		for _, example := range entry.Matches {
			if !slices.Contains(formsOf(t, example), i) {
				t.Errorf("%s: %q fits another entry", entry.Run, example)
			}
		}
	}
}

func TestWhatNeedsTheOutside(t *testing.T) {
	r := newRig(nil, nil)
	r.contained = true
	for _, entry := range commands.Builtin().Reaches {
		if len(entry.Matches) == 0 {
			t.Errorf("%s has no example", entry.Run)
		}
		for _, example := range entry.Matches {
			if a := r.assess(example); a.Inside || entry.Wants != "" && !slices.Contains(a.Effects.Needs, entry.Wants) {
				t.Errorf("%q needs %v, want %s", example, a.Effects.Needs, entry.Wants)
			}
		}
		for _, example := range entry.Inside {
			if a := r.assess(example); !a.Inside {
				t.Errorf("%q runs outside: %v", example, a.Findings)
			}
		}
	}
}

func TestEveryEntryHoldsToItsExamples(t *testing.T) {
	packed := newRig(nil, withPacks)
	for _, entry := range commands.Builtin().Entries {
		isPack := slices.Contains(everyPack, string(entry.Is))
		without := newRig(nil, func(s *config.Snapshot) {
			s.Gate.Packs = slices.DeleteFunc(slices.Clone(everyPack),
				func(pack string) bool { return pack == string(entry.Is) || !isPack })
		})
		if (isPack || entry.Hazard != "") && len(entry.Matches) == 0 {
			t.Errorf("%s has no example", entry.Run)
		}
		for _, example := range entry.Matches {
			a, bare := packed.assess(example), without.assess(example)
			holds := outcome(a) == "readonly" && outcome(bare) == "readonly"
			switch {
			case isPack:
				holds = outcome(a) == "pack" && bare.Outcome == policy.Judge && slices.Contains(bare.Packs, string(entry.Is))
			case entry.Hazard != "":
				holds = a.Outcome == policy.Judge && slices.Contains(a.Hazards, entry.Hazard)
			case entry.Is == commands.Credential || entry.Is == commands.Self:
				holds = outcome(a) == string(entry.Is)
			}
			if !holds {
				t.Errorf("%s: %q is %s (%s) %v", entry.Run, example, outcome(a), a.Reason, a.Hazards)
			}
		}
		packed.expect(t, map[string][]string{"model": entry.Judges})
	}
}
