package pi

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"jevpermit/config"
	"jevpermit/internal/lab"
)

func scratch(t *testing.T, files map[string]string) config.Paths {
	t.Helper()
	home := t.TempDir()
	for name, content := range files {
		path := filepath.Join(home, name)
		lab.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		lab.Must(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return config.Paths{Home: home, Agent: filepath.Join(home, "agent"), Binary: "/opt/jevpermit-tui"}
}

func TestInstallThenUninstall(t *testing.T) {
	paths := scratch(t, nil)
	want := func(paths config.Paths, state State) {
		t.Helper()
		if got := Inspect(paths); got.State != state || len(got.Rivals) > 0 {
			t.Fatalf("Inspect = %+v, want state %d", got, state)
		}
	}
	want(paths, Missing)
	lab.Must(t, Install(paths))
	want(paths, Current)

	moved := paths
	moved.Binary = "/elsewhere/jevpermit-tui"
	want(moved, Stale)
	lab.Must(t, os.Chmod(paths.Extension(), 0o666))
	lab.Must(t, Install(moved))
	want(moved, Current)
	if info, _ := os.Stat(paths.Extension()); info.Mode().Perm() != 0o600 {
		t.Errorf("the extension's mode is %v", info.Mode())
	}

	for _, wantRemoved := range []bool{true, false} {
		if removed, err := Uninstall(paths); removed != wantRemoved || err != nil {
			t.Fatalf("Uninstall = %v, %v; want %v", removed, err, wantRemoved)
		}
	}
	want(paths, Missing)
}

func TestAnExtensionThatPiSwitchedOffGatesNothing(t *testing.T) {
	for _, entry := range []string{"-extensions/jevpermit-tui.ts", "!jevpermit-*", "!extensions/**"} {
		paths := scratch(t, map[string]string{"agent/settings.json": `{"extensions": ["` + entry + `"]}`})
		if err := Install(paths); err == nil || !strings.Contains(err.Error(), "pi config") {
			t.Errorf("%s: Install = %v", entry, err)
		}
		if state := Inspect(paths).State; state != Missing {
			t.Errorf("%s: state = %d", entry, state)
		}
	}
}

func TestInspectReadsPiSettings(t *testing.T) {
	for _, c := range []struct {
		settings string
		state    State
		rivals   []string
	}{
		{`{"packages": ["../checkout"]}`, Packaged, nil},
		{`{"packages": ["../deleted/jevpermit-tui"]}`, Missing, nil},
		{`{"packages": [{"source": "~/checkout", "extensions": []}]}`, Missing, nil},
		{`{"packages": [{"source": "~/checkout", "extensions": ["-extension/jevpermit-tui.ts"]}]}`, Missing, nil},
		{`{"packages": [{"source": "git:git@example.com:me/fork.git@v1"}]}`, Packaged, nil},
		{"\ufeff{\r\n// mine\r\n\"packages\": [\"https://example.com/me/fork\",],\r\n}", Packaged, nil},
		{`{"packages": ["git:ssh://git@example.com:2222/me/fork.git@v1"]}`, Packaged, nil},
		{`{"packages": ["git://example.com/me/fork"]}`, Packaged, nil},
		{`{"extensions": ["~/checkout/extension/jevpermit-tui.ts"]}`, Packaged, nil},
		{`{"packages": ["npm:pi-jev-permit", "npm:@scope/pi-jev-guard@1.2.0", "npm:other"]}`, Missing,
			[]string{"npm:pi-jev-permit", "npm:@scope/pi-jev-guard@1.2.0"}},
		{`{"packages": ["git:example.com/odd-name"]}`, Missing, []string{"git:example.com/odd-name"}},
		{`{"packages": [`, Missing, nil},
	} {
		got := Inspect(scratch(t, map[string]string{
			"agent/settings.json":                         c.settings,
			"checkout/package.json":                       `{"name": "jevpermit-tui"}`,
			"checkout/extension/jevpermit-tui.ts":         "",
			"agent/git/example.com/me/fork/package.json":  `{"name": "jevpermit-tui"}`,
			"agent/git/example.com/odd-name/package.json": `{"name": "@scope/pi-jev-guard"}`,
		}))
		if got.State != c.state || !slices.Equal(got.Rivals, c.rivals) {
			t.Errorf("%s: got %+v, want state %d and rivals %q", c.settings, got, c.state, c.rivals)
		}
	}
}

func TestInspectFindsARivalCopiedByHand(t *testing.T) {
	paths := scratch(t, map[string]string{"agent/extensions/jev-guard/index.ts": "", "agent/extensions/todo.ts": ""})
	got := Inspect(paths).Rivals
	want := []string{filepath.Join(paths.Agent, "extensions/jev-guard")}
	if !slices.Equal(got, want) {
		t.Errorf("rivals = %q, want %q", got, want)
	}
}
