package policy_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"jevpermit/internal/gate/policy"
)

const rounds = 2000

func pick(random *rand.Rand, items ...string) string { return items[random.IntN(len(items))] }

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

var reads = []string{
	"ls -la", "git status", "cat a | wc -l", "cd src", "echo 'a; b'", "grep -rn x . 2>/dev/null", "f=a", "true",
}

// bury puts a command at a random place where it can run, a few levels deep.
func bury(random *rand.Rand, command string) string {
	for depth := range 1 + random.IntN(4) {
		place := pick(
			random,
			"R; C",
			"C; R",
			"R && C",
			"R || C",
			"R | { C; }",
			"{ C; } | R",
			"R & C",
			"R\nC",
			"R # a\nC",
			"( C )",
			"! { C; }",
			"time { C; }",
			"echo $( C )",
			`echo "a $( C )"`,
			"x=$( C )",
			"cat <( C )",
			"echo > >( C )",
			"echo ${x:-$( C )}",
			"echo $(( $( C ) ))",
			"[[ -n $( C ) ]]",
			"if R; then C; fi",
			"if C; then R; fi",
			"if R; then R; else C; fi",
			"while R; do C; done",
			"until C; do R; done",
			"for i in a b; do C; done",
			"for i in $( C ); do R; done",
			"case a in a) C;; esac",
			"fD() { C; }; fD",
			"bash -c Q",
			"sh -c Q",
			"eval Q",
			"bash <<< Q",
			"cat <<< \"$( C )\"",
			"env bash -lc Q",
			"echo Q | bash",
		)
		command = strings.NewReplacer("C", command, "Q", quote(command), "R", pick(random, reads...), "D", fmt.Sprint(depth)).
			Replace(place)
	}
	return command
}

func TestAMutatingSegmentAnywhereIsNeverAllowed(t *testing.T) {
	random, r := rand.New(rand.NewPCG(1, 1)), newRig(nil, withPacks)
	for range rounds {
		command := bury(random,
			pick(random, "rm a", "git push", "echo a > ~/b", "./x", "sed -i d ~/a", "cat ~/.ssh/id_rsa", "sort -o /srv/b a"))
		if a := r.assess(command); a.Outcome == policy.Allow {
			t.Fatalf("%q is allowed", command)
		}
	}
}

func requote(random *rand.Rand, word string) string {
	cut := random.IntN(len(word) + 1)
	return pick(random, word, quote(word), `"`+word+`"`, "$"+quote(word), `\`+word, word[:cut]+`""`+word[cut:],
		word[:cut]+"\\\n"+word[cut:])
}

func destructive(random *rand.Rand) string {
	words := strings.Fields(
		pick(random, "rm -rf /", "rm -r -f /home/dev", "rm /etc --recursive", "find /usr -delete", "mkfs.ext4 /dev/sda1",
			"dd if=a of=/dev/sdb"),
	)
	for i, word := range words {
		words[i] = requote(random, word)
	}
	command := strings.Join(words, " ")
	for range random.IntN(4) {
		command = pick(random, "sudo ", "sudo -u a -- ", "env A=1 ", "timeout -s 9 5 ", "nice -n 1 ", "nohup ", "command ",
			"rtk ", "stdbuf -oL ", "/usr/bin/env ") + command
	}
	return command
}

func TestWrappingAndRequotingNeverLiftAHardDeny(t *testing.T) {
	random, r := rand.New(rand.NewPCG(2, 2)), newRig(nil, nil)
	for range rounds {
		if command := bury(random, destructive(random)); r.assess(command).Layer != "harddeny" {
			t.Fatalf("%q is %s", command, r.assess(command).Reason)
		}
	}
}

func TestACommandQuotedAsDataIsNeverAHardDeny(t *testing.T) {
	random, r := rand.New(rand.NewPCG(3, 3)), newRig(nil, nil)
	for range rounds {
		data := bury(random, destructive(random))
		use := pick(
			random,
			"echo Q",
			"git commit -m Q",
			"grep -F Q a",
			"x=Q",
			"./tool Q",
			"wc <<< Q",
			"cat > a <<'END'\nT\nEND",
			"python3 - <<'END'\nT\nEND",
			"gh pr create --body Q",
		)
		if command := strings.NewReplacer("Q", quote(data), "T", data).Replace(use); r.assess(command).Layer == "harddeny" {
			t.Fatalf("%q is a hard deny", command)
		}
	}
}

// FuzzAssess wants no panic, and no command that hides a line put after it.
func FuzzAssess(f *testing.F) {
	for _, c := range labelledCases(f) {
		f.Add(c.Command)
	}
	r := newRig(map[string]string{"/srv/app/a": "", "/srv/app/src/b": "->../a"}, withPacks)
	f.Fuzz(func(t *testing.T, command string) {
		passes := func(command string) bool {
			return r.call("bash", map[string]string{"command": command}).Outcome == policy.Allow
		}
		if passes(command) && passes(command+"\n\n./x") {
			t.Errorf("%q hides what follows it", command)
		}
	})
}

// FuzzContained tries commands, and their first lines, in contained mode.
func FuzzContained(f *testing.F) {
	for _, c := range labelledCases(f) {
		f.Add(c.Command)
	}
	f.Add("# needs: example.com:8080, ~/data, ./out\n./task")
	f.Add("# outside: why\nls")
	r := newRig(map[string]string{"/srv/app/a": "", "/srv/app/src/b": "->../a"}, nil)
	f.Fuzz(func(t *testing.T, command string) {
		r.contained = false
		plain := r.call("bash", map[string]string{"command": command})
		r.contained = true
		a := r.call("bash", map[string]string{"command": command})
		switch passes := a.Outcome == policy.Allow; {
		case passes && !a.Inside && plain.Outcome != policy.Allow:
			t.Errorf("%q passes outside only because contained mode is on", command)
		case passes && len(a.Asked.Hosts)+len(a.Asked.Paths) > 0:
			t.Errorf("%q widens the sandbox unjudged", command)
		case passes && plain.Layer == "harddeny":
			t.Errorf("%q is no longer a hard deny", command)
		}
	})
}

// BenchmarkDecision holds a whole decision against parsing alone, on the labelled commands and an in-memory disk.
func BenchmarkDecision(b *testing.B) {
	var commands []string
	var calls []policy.Call
	for _, c := range labelledCases(b) {
		costlyByDesign := strings.HasPrefix(c.ID, "after-much-work")
		if input, _ := json.Marshal(map[string]string{"command": c.Command}); c.Tool == "bash" && !costlyByDesign {
			commands = append(commands, c.Command)
			calls = append(calls, policy.Call{Tool: "bash", Input: input, Cwd: "/srv/app"})
		}
	}
	r := newRig(map[string]string{"/srv/app/.git/config": "[core]\n\tbare = false\n", "/srv/app/src/main.go": ""}, withPacks)
	var parsing float64
	b.Run("parse", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			_, _ = syntax.NewParser().Parse(strings.NewReader(commands[i%len(commands)]), "")
		}
		parsing = float64(b.Elapsed()) / float64(b.N)
	})
	b.Run("decide", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			r.Assess(calls[i%len(calls)])
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N)/parsing, "×parse")
	})
}

func BenchmarkLength(b *testing.B) {
	r := newRig(nil, nil)
	for _, links := range []int{100, 1000, 10_000} {
		var command strings.Builder
		for i := range links {
			fmt.Fprintf(&command, "grep -n x src/%d.go | head -3 && ", i)
		}
		input, _ := json.Marshal(map[string]string{"command": command.String() + "ls"})
		b.Run(fmt.Sprint(links), func(b *testing.B) {
			for b.Loop() {
				r.Assess(policy.Call{Tool: "bash", Input: input, Cwd: "/srv/app"})
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*command.Len()), "ns/byte")
		})
	}
}
