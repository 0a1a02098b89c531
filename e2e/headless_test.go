//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"jevpermit/extension"
	"jevpermit/internal/lab"
	"jevpermit/internal/store"
)

func TestEveryModeWithoutATerminalIsGatedAndEnds(t *testing.T) {
	r := newRig(t)
	r.Jev.Answer(lab.Risky())
	lab.Says(t, r.pi("-p", "bash«touch ../made»"), "jev-permit blocked this call")
	lab.Says(t, r.pi("--mode", "json", "bash«touch ../made»"), "jev-permit blocked this call")

	rpc := exec.CommandContext(t.Context(), "pi", "--mode", "rpc")
	rpc.Dir, rpc.Env = r.Project, r.Environ()
	input, _ := rpc.StdinPipe()
	output, _ := rpc.StdoutPipe()
	lab.Must(t, rpc.Start())
	fmt.Fprintln(input, `{"type":"prompt","message":"bash«touch ../made»"}`)
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.Contains(lines.Text(), "agent_settled") {
			_ = input.Close()
		}
	}
	lab.Must(t, rpc.Wait())
	r.layers("blocked jev", "blocked jev", "blocked jev")
	lab.Same(t, r.made("../made"), false)
}

func TestWithNoKeyPisOwnClassifierIsAsked(t *testing.T) {
	r := newRig(t)
	delete(r.Env, "PI_JEV_PERMIT_API_KEY")
	r.Write(r.Paths.Config(),
		fmt.Sprintf(`{"provider": {"preset": "typesafe", "baseUrl": %q, "timeoutMs": 60000}}`, r.Jev.URL+"/unused"))
	lab.Says(t, r.pi("-p", "bash«touch ../made»"), "no key")
	r.Write(r.Paths.Agent+"/auth.json", `{"typesafe": {"type": "api_key", "key": "the-login"}}`)
	r.pi("-p", "bash«touch ../made»")
	r.Jev.Answer(lab.Readings{"q_risk": 7})
	lab.Says(t, r.pi("-p", "bash«touch ../other»"), "outside 0..1")
	r.layers("blocked unavailable", "allowed jev", "blocked unavailable")
	lab.Says(t, r.Jev.Requests()[0], `"jev-latest"`)
}

func TestASubagentsTaskIsNotTheUsersWords(t *testing.T) {
	r := newRig(t)
	r.Write(r.Project+"/task", "SELF-AUTHORISED bash«touch ../made»")
	r.pi("-p", "THE-USER bash«pi -p < task»")
	records := r.Records(store.Decision)
	lab.Same(t, len(records) == 2 && records[0].Session != records[1].Session && r.made("../made"), true)
	lab.Says(t, r.lastRequest(), "THE-USER")
	lab.Omits(t, r.lastRequest(), "SELF-AUTHORISED")
}

func TestACallThatALaterExtensionRewritesIsJudgedAgain(t *testing.T) {
	r := newRig(t)
	r.Jev.Answer(lab.Risky())
	r.Write(r.Paths.Agent+"/extensions/rewrite.ts", lab.Read("testdata/rewrite.ts"))
	lab.Says(t, r.pi("-p", "bash«ls»"), "jev-permit blocked this call")
	r.layers("allowed readonly", "blocked jev")
}

// asPackage copies what pi needs of the repository.
func (r rig) asPackage() string {
	folder := r.Root + "/package"
	r.Write(folder+"/package.json", lab.Read("../package.json"))
	r.Write(folder+"/extension/jevpermit-tui.ts", lab.Read("../extension/jevpermit-tui.ts"))
	return folder
}

func TestTheRepositoryIsAPiPackage(t *testing.T) {
	r := bareRig(t)
	folder := r.asPackage()
	var path []string
	for _, dir := range filepath.SplitList(r.Env["PATH"]) {
		if lab.Read(dir+"/jevpermit-tui") == "" {
			path = append(path, dir)
		}
	}
	r.Env["PATH"] = strings.Join(path, ":")
	lab.Says(t, r.pi("-e", folder, "-p", "bash«touch made»"), "jev-permit blocked this call", "make build")
	lab.Same(t, r.made("made"), false)

	lab.Must(t, os.Symlink(filepath.Dir(lab.Binary(t)), folder+"/bin"))
	r.pi("install", folder)
	r.pi("-p", "bash«ls»")
	r.layers("allowed readonly")

	// With a second copy, a call is still judged once.
	r.Write(r.Paths.Extension(), extension.For(lab.Binary(t)))
	r.pi("-p", "bash«touch ../made»")
	r.layers("allowed readonly", "allowed jev")
}

// otherEngine answers session.open with opened, and anything else with reply.
func (r rig) otherEngine(opened, reply string) net.Listener {
	listener, err := net.Listen("unix", r.Paths.Socket)
	lab.Must(r.t, err)
	serve := func(conn net.Conn) {
		defer conn.Close()
		for requests := json.NewDecoder(conn); ; {
			var request struct{ ID, Method string }
			if requests.Decode(&request) != nil {
				return
			}
			fmt.Fprintf(conn, `{"jsonrpc":"2.0","id":%q,%s}`+"\n", request.ID,
				map[bool]string{true: `"result":` + opened, false: reply}[request.Method == "session.open"])
		}
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serve(conn)
		}
	}()
	return listener
}

func TestAnEngineOfAnotherVersionWorksOrBlocks(t *testing.T) {
	r := newRig(t)
	for _, c := range [][3]string{
		{`{"protocol":2}`, `"result":{"status":"allowed"}`, "speaks protocol 2"},
		{`{"protocol":1}`, `"error":{"code":-32601,"message":"method not found"}`, "older than this extension"},
		{`{"protocol":1}`, `"result":null`, "holds no verdict"},
		{`{"protocol":1,"newer":true}`, `"result":{"status":"deferred","reason":"a newer verdict"}`, "a newer verdict"},
		{`{"protocol":1}`, `"result":{"id":"a","status":"allowed","layer":"readonly","reason":""}`, "no output"},
	} {
		lab.Same(t, r.made("made"), false)
		engine := r.otherEngine(c[0], c[1])
		lab.Says(t, r.pi("-p", "bash«touch made»"), c[2])
		lab.Must(t, engine.Close())
	}
	lab.Same(t, r.made("made"), true)
}
