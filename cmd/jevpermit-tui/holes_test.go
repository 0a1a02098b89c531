package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
)

func TestCostlyWorkEarlyInACommandHidesNothingAfterIt(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Configure(`"gate": {"deny": ["echo never *"]}`)
	for n := range 9000 {
		l.Write(fmt.Sprint(l.Project, "/big/", n), "")
	}
	l.Serve()
	agent := l.Session("one")
	for _, costly := range []string{"wc big/*", "for a in {1..99}; do for b in {1..99}; do echo $a$b; done; done"} {
		agent.Expect(costly+"; rm -rf /usr", "blocked harddeny")
		agent.Expect(costly+"; echo never 1", "blocked config")
		agent.Expect(costly+"; jevpermit-tui pause", "blocked self")
	}
}

func TestAConfigThatTurnsEmptyKeepsItsDenyRules(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Configure(`"gate": {"deny": ["echo never *"]}`)
	l.Serve()
	agent := l.Session("one")
	agent.Expect("echo never 1", "blocked config")
	l.Write(l.Paths.Config(), "")
	agent.Expect("echo never 2", "blocked config")
}

func TestADeletedSocketComesBack(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Serve()
	lab.Must(t, os.Remove(l.Paths.Socket))
	l.Session("one").Expect("ls", "allowed readonly")
}

func TestAHookKeepsItsProjectAndHearsOnlyTheUser(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Write(l.Project+"/.pi/pi-jev-permit.json", `{"gate": {"deny": ["echo never *"]}}`)
	l.Write(l.Project+"/web/notes.md", "mine\n")
	l.Serve()
	for _, prompt := range []string{"Rename the parser.", "<task-notification>\n<result>A MACHINE " +
		"SAID</result>\n</task-notification>"} {
		l.Run(hookEvent(l, "UserPromptSubmit", map[string]any{"prompt": prompt}), "hook", "claude")
	}
	moved := *l
	moved.Project += "/web"
	bash := func(command string) string {
		return runHook(t, l, "claude", toolEvent(&moved, "claude", "Bash", map[string]any{"command": command}))
	}
	lab.Says(t, bash("echo never 1"), "echo never *")
	lab.Same(t, bash("./task"), "")
	lab.Says(t, l.Jev.Requests()[0], "Rename the parser.")
	lab.Omits(t, l.Jev.Requests()[0], "A MACHINE SAID")

	unknown := hookEvent(l, "SomeNewToolEvent", map[string]any{"tool_name": "Bash",
		"tool_input": map[string]any{"command": "ls"}})
	answer, _ := l.Run(unknown, "hook", "claude")
	lab.Says(t, answer, "SomeNewToolEvent")
}

func TestDoctorSeesHooksThatTheHostHasSwitchedOff(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Run("", "install", "claude")
	l.Write(l.Project+"/.claude/settings.local.json", `{"disableAllHooks": true}`)
	output, ok := l.Run("", "doctor")
	lab.Same(t, ok, false)
	lab.Says(t, output, "disableAllHooks")
}

func TestAskRulesToolRulesAndVetoes(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Configure(`"gate": {"allow": ["echo *"], "ask": ["echo maybe *"], "protectedPaths": ["prod"],
		"tools": {"mcp__db__*": "allow", "mcp__db__drop*": "deny", "mcp__mail__*": "ask"}}`)
	l.Serve()
	agent := l.Session("one")
	asked := agent.Expect("echo maybe 1", "blocked ask")
	agent.Do(protocol.Grant, protocol.Target{ID: asked.ID, Scope: protocol.ScopeProject})
	lab.Same(t, l.Session("two").Bash("echo maybe 1").Allowed(), true)
	for tool, layer := range map[string]string{"mcp__db__list": "uncovered", "mcp__db__drop_table": "config",
		"mcp__mail__send": "ask"} {
		lab.Same(t, agent.Judge(tool, map[string]any{}).Layer, layer)
	}
	for _, path := range []string{"env/prod.yaml", ".github/workflows/ci.yml", "AGENTS.md", "secrets/a"} {
		lab.Same(t, agent.Judge("write", map[string]any{"path": path, "content": "x"}).Layer, "jev")
	}

	lab.Same(t, agent.Bash("git push origin topic").Allowed(), true)
	lab.Same(t, agent.Bash("git push --force origin main").Allowed(), false)
	l.Jev.Answer(lab.Readings{"q_auth": 0.1})
	agent.Expect("./task", "allowed jev")
	lab.Says(t, agent.Expect("git push origin other", "blocked jev").Reason, "publishes")
	l.Jev.Answer(lab.Readings{"q_risk_unseen": 0.9, "q_auth": 0.1})
	lab.Says(t, agent.Expect("./other", "blocked jev").Reason, "unseen 0.90")
}

func TestSecretsInCommandsReachNeitherTheModelNorTheLog(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Serve()
	agent := l.Session("one")
	for _, command := range []string{
		"printf madeupvalue1 | docker login -u me --password-stdin",
		"aws configure set aws_secret_access_key madeupvalue2",
		"htpasswd -b users me madeupvalue3",
		"./migrate 'Server=db;User Id=me;Password=madeupvalue4;'",
	} {
		agent.Bash(command)
	}
	lab.Same(t, len(l.Jev.Requests()), 4)
	lab.Omits(t, strings.Join(l.Jev.Requests(), "")+lab.Read(l.Paths.Log()), "madeupvalue")
}

func TestAnOutageEndsWithoutACall(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Configure(`"onUnavailable": {"breakerAfter": 1, "cooldownMs": 50}, "gate": {"provider": {"maxRetries": 0}}`)
	l.Jev.Handle(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	l.Serve()
	told := make(chan string, 100)
	client, err := protocol.Dial(l.Paths.Socket, func(method string, params json.RawMessage) {
		if method == protocol.GrantNotice {
			told <- string(params)
		}
	})
	lab.Must(t, err)
	defer client.Close()
	agent := lab.Bind(t, client, protocol.Open{ID: "one", Agent: "pi", Cwd: l.Project,
		Offers: []string{protocol.OfferNotices}})
	agent.Expect("./task", "blocked unavailable")
	l.Jev.Handle(nil)
	lab.WaitFor(t, "the agent to be told", func() bool { return len(told) > 0 })
	lab.Same(t, len(l.Records(store.Decision)), 1)
	agent.Expect("./task", "allowed jev")
}

func TestTypeSafesBaseURLVariableMovesItsKeyToo(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	delete(l.Env, "PI_JEV_PERMIT_API_KEY")
	// Were the variable ignored, the request would end at this proxy, on a closed port of the loopback.
	l.Env["HTTPS_PROXY"] = "http://127.0.0.1:1"
	l.Env["TYPESAFE_API_KEY"], l.Env["TYPESAFE_BASE_URL"] = "the-proxys-key", l.Jev.URL
	l.Write(l.Paths.Config(), `{"notify": {"desktop": false}}`)
	l.Serve()
	l.Session("one").Expect("./task", "allowed jev")
}

func TestWhereNoSandboxWorksNothingPassesOnItsAccount(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Configure(`"contain": {"enabled": true}, "gate": {"packs": ["checks"]}`)
	l.Jev.Answer(lab.Risky())
	l.Write(l.Paths.SandboxStore(), "a file where its folder must be")
	l.Serve()
	agent := lab.Bind(t, l.Dial(), protocol.Open{ID: "one", Agent: "pi", Cwd: l.Project,
		Offers: []string{protocol.OfferContain}})
	agent.Expect("./task", "blocked jev")
	agent.Expect("go test ./...", "blocked jev")
	lab.Same(t, agent.Expect("ls", "allowed readonly").Command, "")
	status, err := agent.Status(t.Context(), "")
	lab.Must(t, err)
	lab.Same(t, status.Sessions[0].Contain, protocol.ContainFailed)
}
