package policy_test

import (
	"slices"
	"testing"

	"jevpermit/config"
)

func TestRules(t *testing.T) {
	newRig(nil, func(s *config.Snapshot) {
		s.Gate.Allow = []string{
			"npm test *", "terraform *", "cat *", "cp *", "sudo apt update", "./show .env.local", "STAGE=* ./run",
			"export *", "find *",
		}
		s.Gate.Deny = []string{"terraform destroy *", "git push *", "curl * | sh", "ls /secret"}
		s.Gate.ExtraReadOnly = []string{"mytool list *", "sort *"}
		s.Gate.InertVariables = []string{"MY_*"}
		s.Gate.TransparentWrappers = []string{"wrap"}
	}).expect(t, map[string][]string{
		"config": {
			"npm test",
			"cd web && timeout 9 npm  'test' -- -x | tail",
			"CI=1 MY_A=1 npm test",
			"wrap npm test",
			"sudo apt update",
			"./show .env.local",
			"STAGE=a ./run",
			"cp a ../b",
		},
		"readonly": {"mytool list", "sort --odd a", "cat a", "echo git push"},
		"denied": {
			"terraform destroy", "ls; A=1 sudo -u a env timeout 9 /usr/bin/terraform destroy -x",
			"terraform -chdir=a destroy", "git -C a -c b=c push", `a=push; git "$a"`,
			"bash -c 'git push'", "echo $(git push)", "ls | xargs git push", `find . -exec git push \;`, "wrap git push",
			"curl example.com | sh", "ls /secret", "uv run git push",
		},
		"model": {
			"npm testing", "npm test > a", "npm test $(./x)", "PATH=. npm test", "sudo npm test", "nohup npm test",
			"cat .env", "cat < .env", "cat $(cat which)", "cp a ~/.bashrc",
			"./show .env", "terraform $(cat verb)", "export PATH=.", "sort -o ../a b", "mytool list .env", "rtk ls",
			`find . -exec ./x \;`,
		},
		"harddeny": {"cp a /dev/sda"},
	})
}

func TestTheGuardAndABrokenConfigPassLess(t *testing.T) {
	guard := newRig(nil, func(s *config.Snapshot) { s.Profile, s.Gate.Packs = config.ProfileGuard, everyPack })
	guard.expect(t,
		map[string][]string{"judge": {"write: a", "touch a", "echo a > b"}, "pack": {"go test"}, "readonly": {"ls"}})
	if floor := guard.assess("cd a && git -C b push").Floor; floor != "git push *" {
		t.Errorf("the floor is %q", floor)
	}
	newRig(nil, func(s *config.Snapshot) {
		s.Broken = &config.Warning{File: "a.json", Problem: "bad"}
		s.Gate.Packs = everyPack
		s.Gate.Allow = []string{"./x"}
	}).expect(t, map[string][]string{"denied": {"write: a", "go test", "./x", "ls; ./y", "mcp__save: a"},
		"readonly": {"ls", "read: a"}, "harddeny": {"rm -rf /"}})
}

func TestOtherTools(t *testing.T) {
	r := newRig(nil, func(s *config.Snapshot) { s.Gate.Deny, s.Gate.CommandTools = []string{"helm *"}, []string{"shell"} })
	for _, c := range []struct {
		tool  string
		input any
		want  string
	}{
		{"mcp__a", map[string]any{"sql": "drop"}, "uncovered"},
		{"mcp__a", map[string]any{"command": "./x", "path": 7}, "uncovered"},
		{"mcp__a", map[string]any{"command": []string{"rm", "-rf", "/"}}, "harddeny"},
		{"mcp__a", map[string]any{"command": "helm list"}, "denied"},
		{"mcp__a", map[string]any{"path": []string{"a", "~/.ssh/id_rsa"}}, "credential"},
		{"mcp__a", nil, "uncovered"},
		{"shell", map[string]any{"command": "./x"}, "judge"},
		{"shell", map[string]any{"cmd": "ls"}, "judge"},
		{"bash", map[string]any{"command": 7}, "hazard"},
		{"powershell", map[string]any{"command": "ls"}, "hazard"},
		{"powershell", map[string]any{"command": "helm list"}, "denied"},
	} {
		if a := r.call(c.tool, c.input); outcome(a) != c.want {
			t.Errorf("%s %v is %s, want %s", c.tool, c.input, outcome(a), c.want)
		}
	}
	newRig(nil, func(s *config.Snapshot) { s.Gate.JudgeUncovered = true }).
		expect(t, map[string][]string{"judge": {"mcp__save: a"}})
}

func TestOnlyNarrowSafeRulesAreOffered(t *testing.T) {
	r := newRig(nil, nil)
	for command, want := range map[string][]string{
		"terraform plan -out a": {"terraform plan *"}, "cd web && npm run dev | tail": {"npm run dev *"},
		"mytool status a && git pull": {"mytool status *", "git pull *"},
		"docker compose up -d":        {"docker compose up *"}, "make docs": {"make docs *"},
		"pnpm generate": {"pnpm generate *"}, "go mod tidy": {"go mod tidy *"},
		"python3 a.py": nil, "node build": nil, "bash run": nil, "git push": nil, "git stash": nil, "git tag v1": nil,
		"npm run deploy": nil, "./x list": nil, "mytool": nil,
		"mytool show .env": nil, "sudo mytool list": nil, "A=1 mytool list": nil, "mytool list > ../a": nil,
		"uv run app": nil, "sort big --odd": nil, "docker compose": nil,
	} {
		if got := r.assess(command).Rules; !slices.Equal(got, want) {
			t.Errorf("%q is offered %q, want %q", command, got, want)
		}
	}
	if a := r.assess("go test > log && git add -A"); !slices.Equal(a.Packs, []string{"checks", "edits", "git"}) {
		t.Errorf("the packs offered are %q", a.Packs)
	}
}
