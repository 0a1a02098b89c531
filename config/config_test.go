package config

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

type rig struct {
	*testing.T
	paths   Paths
	project string
	loader  *Loader
}

func newRig(t *testing.T) *rig {
	home, err := filepath.EvalSymlinks(t.TempDir())
	r := &rig{T: t, paths: Paths{Home: home, Agent: home + "/agent"}, project: home + "/app"}
	r.must(err)
	r.loader = NewLoader(r.paths)
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// write takes a path under the home folder, and returns the config that is then in force in the project.
func (r *rig) write(file, content string) *Snapshot {
	r.Helper()
	r.must(WritePrivate(filepath.Join(r.paths.Home, file), content))
	return r.loader.For(r.project)
}

func (r *rig) read(file string) string {
	r.Helper()
	content, err := os.ReadFile(file)
	r.must(err)
	return string(content)
}

func (r *rig) same(got, want any) {
	r.Helper()
	if !reflect.DeepEqual(got, want) {
		r.Fatalf("got %+v, want %+v", got, want)
	}
}

const (
	global  = "agent/pi-jev-permit.json"
	project = "app/.pi/pi-jev-permit.json"
)

func TestAStoredConfigOpensHoweverItWasSaved(t *testing.T) {
	r := newRig(t)
	clean := r.read("testdata/config-v1.jsonc")
	s := r.write(global, clean)
	r.same(s.Warnings, []Warning(nil))
	r.same(s.Providers,
		[]Provider{{Preset: "gateway", BaseURL: "https://gateway.example.com", Timeout: 2500 * time.Millisecond}})
	r.same(s.Thresholds, Thresholds{Allow: 0.7, Authorization: 0.5})
	r.same(s.Gate.Deny, []string{"sudo *"})
	r.same(s.OnUnavailable, OnUnavailable{BreakerAfter: 4, Cooldown: 30 * time.Second})
	for _, untidy := range []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean,
		`"]`, `",]`), "\n" + clean + "// the end"} {
		r.same(newRig(t).write(global, untidy).Settings, s.Settings)
	}
}

func TestTheExamplesHoldTheDefaults(t *testing.T) {
	r, want := newRig(t), Default()
	s := r.write(global, Example("permit"))
	r.same(s.Settings, want)
	r.write("agent/guard-battery.yaml", Example("battery"))
	r.write(global, "{}")
	s = r.write("agent/guard.yaml", Example("guard"))
	want.Profile = ProfileGuard
	want.Gate.Reads = ReadsOutside
	r.same(s.Warnings, []Warning(nil))
	r.same(s.Settings, want)
}

func TestTheSchemaHasExactlyTheKeysThatAreRead(t *testing.T) {
	type object struct{ Properties map[string]json.RawMessage }
	var keys []string
	var walk func(prefix string, schema []byte)
	walk = func(prefix string, schema []byte) {
		var o object
		newRig(t).must(json.Unmarshal(schema, &o))
		if o.Properties == nil {
			keys = append(keys, prefix[1:])
		}
		for key, child := range o.Properties {
			walk(prefix+"."+key, child)
		}
	}
	walk("", []byte(Schema))
	slices.Sort(keys)
	newRig(t).same(keys, slices.Sorted(maps.Keys(permitKeys())))
}

func TestAWarningGivesTheLineAndALikelyFix(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{global, "{\n\"gate\": {\"alow\": []}}", `:2: .*allow`},
		{global, "{\n\n\"gate\": {\"packs\": [\"check\"]}}", `:3: .*checks`},
		{global, "{\"thresholds\":\n{\"allow\": 60}}", `:2: .*thresholds.allow`},
		{global, `{"provider": "gateway"}`, `:1: .*baseUrl`},
		{global, `{"enabled": false}`, `:1: .*pause`},
		{"agent/guard.yaml", "debug: true\nintervall: 2", `:2: .*interval`},
		{"agent/guard.yaml", "thresholds:\n  destructiv: 0.5", `:2: .*destructive`},
		{"agent/guard.yaml", "\ninterval: often", `:2: .*interval`},
	} {
		s := newRig(t).write(c.file, c.content)
		if len(s.Warnings) != 1 || s.Broken != nil || !regexp.MustCompile(c.want).MatchString(s.Warnings[0].String()) {
			t.Errorf("%q gives %v, want %s", c.content, s.Warnings, c.want)
		}
		newRig(t).same(s.Thresholds, Default().Thresholds)
	}
}

func TestABrokenFileLoosensNothing(t *testing.T) {
	for _, broken := range []string{`{"gate": {"deny": [`, `{"gate": {"deny": "helm *"}}`,
		`{"gate": {"protectedPaths": [7]}}`, `[]`, strings.Repeat("[", 100_000), strings.Repeat(" ", 4<<20) + "{}"} {
		r := newRig(t)
		if s := r.write(global, broken); s.Broken == nil || s.Broken.File != r.paths.Config() {
			t.Errorf("%.40q is not taken for broken", broken)
		}
		r.write(global, `{"gate": {"deny": ["flux *"]}}`)
		if s := r.write(global, broken); s.Broken != nil || !slices.Contains(s.Gate.Deny, "flux *") || len(s.Warnings) == 0 {
			t.Errorf("%.40q does not leave the last good version: %+v", broken, s.Gate)
		}
	}
	r := newRig(t)
	r.same(r.write(global, `{"gate": {"denny": ["helm *"]}}`).Gate.Deny, []string{"helm *"})
	r.same(r.write("agent/guard.yaml", "interval: [").Broken != nil, true)
}

func TestAProjectOnlyTightensUntilThatExactContentIsApproved(t *testing.T) {
	r := newRig(t)
	r.write(global, `{"gate": {"allow": ["a"], "deny": ["b"]}}`)
	const content = `{"provider": "openrouter", "gate": {"allow": ["c"], "deny": ["d"]}}`
	s := r.write(project, content)
	r.same([]any{s.Gate.Allow, s.Gate.Deny, s.Providers[0].Preset}, []any{[]string{"a"}, []string{"b", "d"}, "typesafe"})
	r.must(Approve(r.paths, s.Project))
	s = r.loader.For(r.project)
	r.same([]any{s.Gate.Allow, s.Providers[0].Preset}, []any{[]string{"a", "c"}, "openrouter"})
	stored := strings.NewReplacer("PROJECT", r.project, "HASH", s.Project[0].Hash).
		Replace(r.read("testdata/approvals-v1.json"))
	r.same(r.read(r.paths.Approvals()), stored)
	s = r.write(project, strings.Replace(content, `"c"`, `"*"`, 1))
	r.same([]any{s.Gate.Allow, s.Project[0].Changed}, []any{[]string{"a"}, true})
	r.same(r.write("app/.pi/guard.yaml", "").Profile, ProfilePermit)
	r.must(Approve(r.paths, r.loader.For(r.project).Project))
	r.same(r.loader.For(r.project).Profile, ProfileGuard)
	r.must(Revoke(r.paths, r.loader.For(r.project).Project))
	r.same(r.loader.For(r.project).Profile, ProfilePermit)
}

func TestStoredAnswersOfFormat1StillApply(t *testing.T) {
	r := newRig(t)
	stored := strings.ReplaceAll(r.read("testdata/answers-v1.json"), "PROJECT", r.project)
	s := r.write("agent/"+filepath.Base(r.paths.Answers()), stored)
	r.same([]any{s.Gate.Deny, s.Contain.Ports}, []any{[]string{"npm publish *"}, []int{5432}})
}

func TestProvidersAreLaidOverOneAnother(t *testing.T) {
	s := newRig(t).write(global, `{"provider": ["openrouter", {"preset": "local", "baseUrl": "http://localhost:1"}], `+
		`"gate": `+`{"provider": {"model": "m", "timeoutMs": 9}}}`)
	newRig(t).same(s.Providers, []Provider{
		{Preset: "openrouter", Model: "m", Timeout: 9 * time.Millisecond, MaxRetries: 1},
		{Preset: "local", BaseURL: "http://localhost:1", Timeout: 9 * time.Millisecond, MaxRetries: 1},
	})
}

func TestAnEditKeepsEveryOtherByteAndCanBeUndone(t *testing.T) {
	for before, after := range map[string]string{
		`{"gate": {"allow": ["a"]}} // end`: `{"gate": {"allow": ["a", "b <c>"]}} // end`,
		"\ufeff{\r\n\t\"gate\": {\r\n\t\t\"allow\": [\r\n\t\t\t\"a\", // " +
			"why\r\n\t\t],\r\n\t},\r\n}": "\ufeff{\r\n\t\"gate\": {\r\n\t\t\"allow\": [\r\n\t\t\t\"a\", // why\r\n\t\t\t\"b " +
			"<c>\",\r\n\t\t],\r\n\t},\r\n}",
	} {
		r := newRig(t)
		r.write(global, before)
		undo, err := Edit(r.paths, Add("gate.allow", "b <c>"))
		r.must(err)
		r.same(r.read(r.paths.Config()), after)
		r.must(undo())
		r.same(r.read(r.paths.Config()), before)
	}
	r := newRig(t)
	undo, err := Edit(r.paths, Add("gate.packs", "git"), Set("thresholds.allow", 0.7))
	r.must(err)
	_, err = Edit(r.paths, Add("gate.packs", "checks"))
	r.must(errors.Join(err, undo()))
	s := r.loader.For("")
	r.same([]any{s.Gate.Packs, s.Thresholds.Allow}, []any{[]string{"checks"}, 0.6})
}

func TestAnEditRefusesABrokenFileAndABadValue(t *testing.T) {
	for content, change := range map[string]Change{`{"gate": `: Add("gate.allow", "a"), `{}`: Add("gate.packs", "none"),
		`{ }`: Remove("gate.allow", "a")} {
		r := newRig(t)
		r.write(global, content)
		_, err := Edit(r.paths, change)
		r.same(err != nil && r.read(r.paths.Config()) == content, true)
	}
}

func TestASocketPathThatIsTooLongMovesElsewhere(t *testing.T) {
	t.Setenv("JEVPERMIT_SOCKET", "")
	t.Setenv("PI_CODING_AGENT_DIR", "/"+strings.Repeat("long", 30))
	if paths, err := Locate(); err != nil || len(paths.Socket) > maxSocketPath {
		t.Errorf("the socket is %q: %v", paths.Socket, err)
	}
}

func TestSpacesInARuleMakeNoDifference(t *testing.T) {
	r := newRig(t)
	s := r.write("agent/pi-jev-permit.json", `{"gate": {"deny": ["git  push\u00a0-f\t*", "echo 'a  b'"]}}`)
	r.same(s.Gate.Deny, []string{"git push -f *", "echo 'a  b'"})
	_, err := Edit(r.paths, Remove("gate.deny", "git push -f *"))
	r.must(err)
	r.same(r.loader.For(r.project).Gate.Deny, []string{"echo 'a  b'"})
}

func TestOnlyADenyRuleMayBeAChain(t *testing.T) {
	s := newRig(t).write("agent/pi-jev-permit.json", `{"gate": {"deny": ["curl * | sh"], "allow": ["a && b"]}}`)
	if len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0].Problem, "a && b") {
		t.Errorf("the warnings are %v", s.Warnings)
	}
}
