//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
)

// A phone reads a topic on a real ntfy server on loopback, and presses its buttons.
type phone struct {
	*lab.Lab
	t       *testing.T
	address string
	server  *exec.Cmd
}

type button struct {
	Label, URL, Method, Body string
}

func (p *phone) startServer() {
	p.Write(p.Root+"/ntfy.yml", "listen-http: "+p.address+"\nvisitor-request-limit-exempt-hosts: 127.0.0.1\n")
	p.server = exec.Command("ntfy", "serve", "-c", p.Root+"/ntfy.yml")
	p.server.Env = p.Environ()
	lab.Must(p.t, p.server.Start())
	lab.WaitFor(p.t, "ntfy", func() bool { return strings.Contains(get("http://"+p.address+"/v1/health"), "true") })
}

func (p *phone) stopServer() {
	_ = p.server.Process.Kill()
	_ = p.server.Wait()
}

func (p *phone) notices() string { return get("http://" + p.address + "/topic/json?poll=1") }

func (p *phone) button(label, call string) (found button) {
	p.t.Helper()
	lab.WaitFor(p.t, label+" for "+call, func() bool {
		for line := range strings.Lines(p.notices()) {
			var notice struct {
				Message string
				Actions []button
			}
			lab.Must(p.t, json.Unmarshal([]byte(line), &notice))
			for _, action := range notice.Actions {
				if action.Label == label && strings.Contains(notice.Message, call) {
					found = action
				}
			}
		}
		return found.URL != ""
	})
	return found
}

func (p *phone) press(b button) {
	p.t.Helper()
	request, err := http.NewRequest(cmp.Or(b.Method, http.MethodPost), b.URL, strings.NewReader(b.Body))
	lab.Must(p.t, err)
	response, err := http.DefaultClient.Do(request)
	lab.Must(p.t, err)
	_ = response.Body.Close()
}

func TestAnsweringFromThePhone(t *testing.T) {
	t.Parallel()
	p := &phone{Lab: lab.New(t), t: t, address: fmt.Sprint("127.0.0.1:", freePort(t))}
	p.startServer()
	defer func() { p.stopServer() }()
	p.Configure(`"gate": {"holdSeconds": 120}, "notify": {"desktop": false}`)
	output, ok := p.Run("", "phone", "http://"+p.address+"/topic")
	if !ok {
		t.Fatal(output)
	}
	p.Jev.Answer(lab.Risky())
	p.Serve()
	agent := p.Session("one")
	hold := func(command string) <-chan protocol.Verdict {
		answered := make(chan protocol.Verdict, 1)
		go func() { answered <- agent.Bash(command) }()
		return answered
	}

	first := hold("./first --password=made-up-0011")
	allowFirst := p.button("Allow", "./first")
	lab.Omits(t, p.notices(), "made-up-0011")
	p.press(allowFirst)
	lab.Same(t, (<-first).Layer, "grant")
	lab.Same(t, p.Records(store.Lever)[0].Via, protocol.ViaPhone)

	// Answers arrive in order, so the replayed one has been read by the time that the refusal is.
	second := hold("./second")
	refuseSecond, allowSecond := p.button("Refuse", "./second"), p.button("Allow", "./second")
	p.press(allowFirst)
	p.press(refuseSecond)
	lab.Same(t, (<-second).Allowed(), false)

	// A late Allow grants no retry, and the engine listens again after the server has restarted.
	third := hold("./third")
	allowThird := p.button("Allow", "./third")
	p.stopServer()
	p.startServer()
	p.press(allowSecond)
	p.press(allowThird)
	lab.Same(t, (<-third).Layer, "grant")
	agent.Do(protocol.Hold, protocol.Switch{On: false})
	agent.Expect("./second", "blocked jev")
}
