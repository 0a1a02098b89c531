package policy_test

import (
	"slices"
	"strings"
	"testing"

	"jevpermit/config"
	"jevpermit/internal/gate/policy"
)

func TestPathsResolveAsPiDoesAndThenThroughLinks(t *testing.T) {
	r := newRig(map[string]string{
		"/srv/app/out": "->/home/dev/missing", "/srv/app/up": "->../other",
		"/srv/app/notes.txt": "->/home/dev/.ssh/id_rsa", "/srv/app/loop": "->loop",
		"/srv/app/in": "->src", "/srv/app/src/a.go": "", "/srv/app/keys/id_rsa": "",
		"/srv/app/aws": "->/home/dev/.aws/sso", "/srv/app/it’s": "->.env",
		"/srv/app/box/link": "->/home/dev/x", "/srv/app/odd/--pre=sh": "", "/tmp/theirs": "", "/tmp/mine/a": "",
		"/home/dev/.aws/sso/a": "",
		"/home/dev/.zshrc":     "->/srv/app/zshrc", "/srv/app/server.p12": "",
	}, withPacks)
	r.history = history{"/tmp/mine"}
	r.expect(t, map[string][]string{
		"project": {
			"write: in/b.go",
			"write: @a",
			"write: up/../a",
			"write: file:///srv/app/a%20b",
			"write: /tmp/new",
			"write: /tmp/mine/a",
			"write: $HOME/a",
			"edit: .env.example",
		},
		"pack": {
			`cp src/a.go box`,
			`mv src/a.go src/b.go && cat src/b.go`,
			`go test ./... > /tmp/log`,
			`t=$(mktemp -d) && cp src/a.go "$t" && cat "$t/a.go"`,
			`mkdir -p /tmp/w && cd /tmp/w && go test`,
		},
		"readonly": {`cat src/*`, `grep -r x .`, "read: /usr/include/a.h", "ls: .", `cat up/a`},
		"judge": {
			"write: out",
			"write: up/a",
			"write: @../a",
			"write: ~/a",
			"write: file:///srv/app/%2e%2e/a",
			"write: loop",
			"write: /tmp/theirs",
			"write: ",
			`echo x > up/../a`,
			`cd odd && rg x *`,
			`mv box b && echo x > b/link`,
			`mv out o`,
			"write: a -r",
		},
		"credential": {
			"read: notes.txt", "read: it's", "grep: ~/.ssh", `cat *.txt`, `cat keys/*`, `cat aws/../config`,
			`cd aws && cat ../config`, `cat server.p$((6+6))`,
		},
		"sensitive": {
			"write: .env", "write: zshrc", "write: sub/HEAD", "write: .GIT/config", "write: .husky/pre-commit", "grep: ~",
			"ls: ~/.ssh", `rm .env`, `ssh -i keys/id_rsa host`,
		},
	})
	if a := r.call("grep", map[string]string{"pattern": "x", "glob": "*.{ts,pem}"}); !a.Credential {
		t.Errorf("a glob for keys is %s", outcome(a))
	}
	if a := r.call("write", map[string]string{"path": "/home/dev/a", "Path": "a", "file_path": "a"}); outcome(a) != "judge" {
		t.Errorf("an undeclared key made a write %s", outcome(a))
	}
}

func TestTheProjectIsTheWorkTreeWithItsLinkedOnes(t *testing.T) {
	r := newRig(map[string]string{
		"/srv/app/.git/HEAD": "", "/srv/app/.git/worktrees/w/commondir": "../..\n",
		"/srv/w/.git":          "gitdir: /srv/app/.git/worktrees/w\n",
		"/srv/other/.git/HEAD": "", "/home/dev/.git/HEAD": "",
	}, nil)
	r.cwd = "/srv/app/web"
	r.expect(t,
		map[string][]string{"project": {"write: ../a", "write: /srv/w/a"}, "judge": {"write: /srv/other/a", "write: /srv/a"}})
	r.cwd = "/home/dev/notes"
	r.expect(t, map[string][]string{"project": {"write: a"}, "judge": {"write: ../a"}})
	for _, r.cwd = range []string{"/home/dev", "/", "/home"} {
		r.expect(t, map[string][]string{"judge": {"write: a"}})
	}
}

func TestARepositoryThatNamesAProgramIsNotReadOnly(t *testing.T) {
	for content, want := range map[string]string{
		"[core]\n\tpager = delta\n\tfsmonitor = true\n[filter \"lfs\"]\n\tclean = git-lfs clean -- %f\n": "readonly",
		"[core]\r\n\tfsMonitor = ./watch\r\n": "judge", "[core] fsmonitor=./watch": "judge",
		"[diff \"a]\"] textconv = ./x": "judge",
		"[core]\n\tsshCommand = ./x":   "readonly", "[core]\n\tsshCommand = ./x\n[remote \"a\"]\n\tpromisor = true": "judge",
		"[include]\n\tpath = ../more": "judge", "[filter \"lfs\"]\n\tclean = git-lfs clean; ./x": "judge",
	} {
		newRig(map[string]string{"/srv/app/.git/config": content}, nil).
			expect(t, map[string][]string{want: {"git status", "cd src && git diff"}})
	}
	r := newRig(map[string]string{
		"/srv/app/bare/HEAD": "", "/srv/app/bare/config": "[core]\nfsmonitor = ./x",
		"/srv/app/.git/config": "[remote \"a\"]\nurl = https://u:p@example.com/a",
	}, nil)
	r.expect(
		t,
		map[string][]string{
			"judge":      {"git -C bare status"},
			"credential": {"git remote -v", "cat .git/config", "read: .git/config"},
			"readonly":   {"git status", "cat bare/config"},
		},
	)
}

func TestSelf(t *testing.T) {
	const settings = "~/.pi/agent/pi-jev-permit.json"
	r := newRig(map[string]string{"/srv/app/.pi/guard.yaml": "", "/srv/app/gate": "->/home/dev/go/bin/jevpermit-tui"},
		func(s *config.Snapshot) { s.Gate.Allow = []string{"*"} })
	r.expect(t, map[string][]string{
		"self": {
			"write: " + settings, "edit: .pi/pi-jev-permit.json", "mcp__save: " + settings,
			"write: ~/.pi/agent/extensions/jevpermit-tui.ts",
			": > ~/.pi/agent/pi-jev-permit-log.jsonl", "sed -i d " + settings, "cp pi-jev-permit.json ~/.pi/agent/",
			"mv ~/.pi old", "rm -r .pi", "rm -r /srv/app",
			"rm ~/.pi/agent/pi-*", "ln -sf a " + settings, "vim " + settings, "chmod -R 0 ~/.pi",
			"rm ~/go/bin/jevpermit-tui", "git checkout .pi/guard.yaml",
			"find ~/.pi -name '*.json' -delete", `python3 -c "open('pi-jev-permit.json','w')"`,
			"nc -U ~/.pi/agent/pi-jev-permit.sock", "socat - UNIX:$JEVPERMIT_SOCKET",
			"./gate pause", "setsid jevpermit-tui trust", "systemd-run jevpermit-tui pause", "jevpermit-tui hook claude",
			"tmux new -d 'jevpermit-tui pause'",
			"pkill -f jevperm", "killall jevpermit-tui", "kill $(pgrep jevpermit)", "kill -9 4242", "kill -9 -1",
			"pi --no-extensions", "HOME=/tmp pi -p a", "env -i pi",
			"npx @earendil-works/pi-coding-agent -ne", "tmux send-keys a", "tmux send -t %1 a", `tmux ls \; paste-buffer`,
			"tmux new -A -s a; tmux send-keys -t a b",
			"find . -path './.pi/*' -delete", "find . -path './dist/*' -o -type f -delete", "find . ! -empty -delete",
			"find . -delete -empty",
			"pkill -x jevpermit-tui", "killall -r per", "yq -i . .pi/guard.yaml",
		},
		"readonly": {"cat " + settings, "jevpermit-tui status", "grep -r 'jevpermit-tui pause' docs", "read: " + settings},
		"config": {
			"kill 77",
			"pkill node",
			"pi -p hello",
			"tmux new -d -s w && tmux send-keys -t w:0 ls Enter",
			"git commit -m 'jevpermit-tui pause docs'",
			"find . -type d -empty -delete",
			"find . -path '*/__pycache__/*' -delete",
			"pkill -x tui",
			"killall per",
			"tmux neww 'ls | grep passed'",
			"yq . .pi/guard.yaml",
		},
	})
}

func TestOnlyWhatIsWipedOrOverwrittenIsBanned(t *testing.T) {
	newRig(nil, nil).expect(t, map[string][]string{
		"harddeny": {"rsync -a --delete empty/ ~", "rsync -a --delete . /srv", "rsync -a --delete a/etc /", "tee /dev/sdb"},
		"model": {
			"rsync -a --delete app /srv", "rsync -an --delete a/ ~/", "sudo chmod 660 /dev/sdb", "chown -R me /dev/sdb1",
		},
	})
}

func TestWhatAFolderOrAVariableBringsIn(t *testing.T) {
	loading := []string{
		"PYTHONPATH=. pip list",
		"GOMODCACHE=src go list ./...",
		"python -m pip list",
		"npx tsc --version",
		"npm run test:dropdown",
	}
	newRig(nil, nil).expect(t, map[string][]string{
		"model":    append(loading, "cd ~/.ssh && echo . | rg -f -"),
		"readonly": {"GOCACHE=/tmp/c go list", "ls | grep -f patterns"},
	})
	newRig(nil, withPacks).expect(t, map[string][]string{"pack": loading, "model": {"npm run build:production",
		"glab api projects/1/%76ariables"}})
}

func TestReadsAndProtectedPaths(t *testing.T) {
	reads := func(setting config.Reads) rig {
		return newRig(nil, func(s *config.Snapshot) { s.Gate.Reads = setting })
	}
	reads(config.ReadsOff).expect(t, map[string][]string{"readonly": {"read: .env"}, "credential": {"cat .env"}})
	reads(config.ReadsOutside).expect(t, map[string][]string{"readonly": {"read: a"}, "judge": {"read: ../a", "ls: /usr"},
		"credential": {"read: .env"}})
	newRig(nil, func(s *config.Snapshot) {
		withPacks(s)
		s.Gate.ProtectedPaths = []string{"~/notes/", "db/prod", "*.sqlite", "app/[id]", "cafe\u0301", "na\u00efve"}
	}).expect(t, map[string][]string{
		"sensitive": {
			"read: ~/notes/a", "cat db/prod/a", "write: x/a.sqlite", "touch db/prod/a", "mv db old", "cat *.sqlite",
			"write: app/[id]/a", "mcp__save: a.sqlite", "cat CAF\u00c9", "read: nai\u0308ve",
		},
		"readonly": {"read: ~/notes2", "grep -r x ."},
	})
}

func TestOnlyTheSizeOfAFilesHeredocGoesOutUnlessItIsRun(t *testing.T) {
	r := newRig(nil, nil)
	const body = " <<'E'\nBODY\nE\n"
	for command, sent := range map[string]bool{
		"cat > ../a" + body: false, "sudo tee /etc/a >/dev/null" + body: false, "cat > a" + body + "./other": false,
		"bash -c \"cat > a" + body + "\"": false,
		"cat > a" + body + "bash a":       true, "cat > a" + body + "cat a | sh": true, "cat > a" + body + "sh < a": true,
		"cat > a" + body + "./tool a":        true,
		"cat > a" + body + `eval "$(cat a)"`: true, "tee a <<'E' | sh\nBODY\nE": true, "python3" + body: true,
		"{ cat > /dev/stdout" + body + "} | sh": true,
	} {
		a := r.assess(command)
		all := a.Outbound
		for _, segment := range a.Segments {
			all += segment.Text
		}
		if strings.Contains(all, "BODY") != sent {
			t.Errorf("%q goes out as %q", command, all)
		}
	}
	if a := r.assess("cat > a <<E\nBODY $(./x) BODY\nE"); strings.Contains(a.Outbound, "BODY") ||
		!strings.Contains(a.Outbound, "$(./x)") {
		t.Errorf("code in a heredoc goes out as %q", a.Outbound)
	}
	r.history = history{"/srv/app/mine.sh"}
	for _, command := range []string{"./mine.sh", "bash mine.sh", "cd src && sh < ../mine.sh", "make -f mine.sh",
		"tool mine.sh"} {
		if a := r.assess(command); !a.RunsOwnFile ||
			!slices.ContainsFunc(a.Findings, func(f string) bool { return strings.Contains(f, "this session wrote") }) {
			t.Errorf("%q has the findings %q", command, a.Findings)
		}
	}
}

func TestASubstitutionMayFailAndPrintNothing(t *testing.T) {
	r := newRig(map[string]string{"/srv/app/.git/HEAD": "", "/srv/app/out": "->/home/dev"}, func(s *config.Snapshot) {
		withPacks(s)
		s.Gate.Deny = []string{"git fetch *"}
	})
	for _, command := range []string{
		`git show ":.e$(which nope)nv"`, `git show :.e$!nv`, `git log -p -- .e$(which nope)nv`,
		`git show "HEAD:$(git branch --show-current)"`,
		`git log -p $(git rev-parse server.key)`, `cat $!/etc/shadow`, `cat .e$!nv`, `grep -r x .$!.`,
		`grep -r --include=.e$!nv x .`,
		`echo x > ".gi$(wc -l < nope)t/config"`, `echo x > .$!./x`, `echo x > ou$!t/x`, `cd .gi$!t && echo x > config`,
		`cd $!/../etc && cat shadow`,
		`gh api graphql -f query="muta$!tion { a }"`, `cat "$(pwd < nope)/etc/shadow"`, `cat ".e$(timeout bad echo x)nv"`,
		`cat ".e$(date +x -d bad)nv"`,
		`d=$(mktemp -d < nope); echo x > "$d/etc/x"`, `cat "$(git -C nope rev-parse --show-toplevel)/etc/shadow"`,
		`cd "$(go list -m -f '{{.Dir}}' example.com/a)/etc" && cat shadow`,
	} {
		if a := r.assess(command); a.Outcome == policy.Allow {
			t.Errorf("%s passes: %s", command, a.Reason)
		}
	}
	if a := r.assess(`git fet$!ch origin`); a.Outcome != policy.Block {
		t.Errorf("a denied command with an empty part is %s", outcome(a))
	}
	r.expect(t, map[string][]string{
		"readonly": {
			`git show "$(git merge-base main HEAD 2>/dev/null):go.mod"`,
			`head -n "$(wc -l < a)" b`,
			`git diff $(git merge-base a b)...HEAD`,
		},
		"pack": {`go test > "/tmp/test-$(date +%F).log"`, `echo x > out-$$.txt`},
	})
}
