package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
)

func loggedIDs(l *lab.Lab) map[string]string {
	statuses := map[string]string{}
	for _, r := range l.Records(store.Decision) {
		statuses[r.ID] = string(r.Status)
	}
	return statuses
}

func bash(command string) protocol.Call {
	input, _ := json.Marshal(map[string]string{"command": command})
	return protocol.Call{Tool: "bash", Input: input}
}

func TestSixtyFourSessionsAtOnce(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Configure(`"gate": {"provider": {"timeoutMs": 60000}}`)
	l.Serve()
	var answered sync.Map
	var sessions sync.WaitGroup
	for n := range 64 {
		s := l.Session(fmt.Sprint("session-", n))
		sessions.Go(func() {
			for round := range 5 {
				for command, want := range map[string]string{"ls": "allowed readonly", "rm -rf /": "blocked harddeny",
					fmt.Sprint("./task ", round): "allowed jev"} {
					var v protocol.Verdict
					if err := s.Call(t.Context(), protocol.Judge, bash(command), &v); err != nil || v.Status+" "+v.Layer != want {
						t.Errorf("%s: got %+v, %v", command, v, err)
					}
					answered.Store(v.ID, v.Status)
				}
			}
		})
	}
	sessions.Wait()
	logged := loggedIDs(l)
	lab.Same(t, len(logged), 64*15)
	for id, status := range answered.Range {
		lab.Same(t, logged[id.(string)], status.(string))
	}
}

func TestEveryAnsweredVerdictSurvivesAKill(t *testing.T) {
	t.Parallel()
	l, random := lab.New(t), rand.New(rand.NewPCG(6, 6))
	var answered []string
	for range 12 {
		engine, s := l.Serve(), l.Session("one")
		answered = append(answered, s.Expect("ls", "allowed readonly").ID)
		time.AfterFunc(time.Duration(random.IntN(20_000))*time.Microsecond, func() { _ = engine.Process.Kill() })
		for n := 0; ; n++ {
			var v protocol.Verdict
			if s.Call(t.Context(), protocol.Judge, bash([]string{"ls", fmt.Sprint("./task ", n)}[n%2]), &v) != nil {
				break
			}
			answered = append(answered, v.ID)
		}
		_ = engine.Wait()
	}
	logged := loggedIDs(l)
	for _, id := range answered {
		lab.Same(t, logged[id], "allowed")
	}
}

func TestOfEnginesThatStartTogetherOneServes(t *testing.T) {
	t.Parallel()
	l, ended := lab.New(t), make(chan string, 6)
	for range cap(ended) {
		engine, output := l.Command("serve"), &strings.Builder{}
		engine.Stderr = output
		lab.Must(t, engine.Start())
		t.Cleanup(func() { _ = engine.Process.Kill() })
		go func() {
			_ = engine.Wait()
			ended <- output.String()
		}()
	}
	for range cap(ended) - 1 {
		lab.Says(t, <-ended, "already running")
	}
	l.Session("one").Expect("ls", "allowed readonly")
}

func TestAFileInTheSocketsPlaceIsLeftAlone(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Write(l.Paths.Socket, "mine")
	output, ok := l.Run("", "serve")
	lab.Says(t, output, "not a socket")
	lab.Same(t, []any{ok, lab.Read(l.Paths.Socket)}, []any{false, "mine"})
}

func dialRaw(t *testing.T, l *lab.Lab) (net.Conn, func(line string) string) {
	conn, err := net.Dial("unix", l.Paths.Socket)
	lab.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	replies := bufio.NewReader(conn)
	return conn, func(line string) string {
		_, err := fmt.Fprintln(conn, line)
		lab.Must(t, err)
		reply, err := replies.ReadString('\n')
		lab.Must(t, err)
		return reply
	}
}

func TestABadMessageGetsAnErrorAndTheConnectionGoesOn(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Serve()
	_, send := dialRaw(t, l)
	const head = `{"jsonrpc":"2.0","id":7,"method":`
	for _, c := range [][2]string{
		{`{"jsonrpc":`, "-32700"},
		{`[]`, "batch"},
		{head + `"newer.method"}`, "-32601"},
		{head + `"judge","params":{"tool":"bash"}}`, "session.open first"},
		{head + `"pause","params":{"seconds":"long"}}`, "-32602"},
		{head + `"session.open","params":{"id":"a","cwd":"/","protocol":2}}`, "start the newer one"},
		{head + `"judge","params":"` + strings.Repeat("a", protocol.MaxMessage) + `"}`, "16 MiB"},
		{head + `"session.open","params":{"id":"a","agent":"pi","cwd":"/","newerField":1}}` + "\r", `"protocol":1`},
		{head + `"judge","params":{"tool":"bash","input":{"command":"ls","command":"rm a"}}}`, `"layer":"jev"`},
	} {
		lab.Says(t, send(c[0]), c[1])
	}
}

func TestAClientThatNeverReadsDelaysNoOther(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Serve()
	deaf, send := dialRaw(t, l)
	send(`{"jsonrpc":"2.0","id":1,"method":"watch"}`)
	dropped := make(chan error)
	go func() {
		var err error
		for n := 2; err == nil; n++ {
			_, err = fmt.Fprintf(deaf, `{"jsonrpc":"2.0","id":%d,"method":"status"}`+"\n", n)
		}
		dropped <- err
	}()
	for s, n := l.Session("one"), 0; ; n++ {
		s.Expect(fmt.Sprint("./task ", n), "allowed jev")
		select {
		case <-dropped:
			s.Expect("ls", "allowed readonly")
			return
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// hang has the model keep a request until its caller gives up, and signals when one has come.
func hang(l *lab.Lab, drip bool) <-chan struct{} {
	arrived := make(chan struct{}, 8)
	l.Jev.Handle(func(w http.ResponseWriter, r *http.Request) {
		for arrived <- struct{}{}; r.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
			if drip {
				fmt.Fprint(w, " ")
				w.(http.Flusher).Flush()
			}
		}
	})
	return arrived
}

func TestAProviderThatHangsOrDripsBlocksItsCall(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Configure(`"gate": {"provider": {"timeoutMs": 200}}`)
	l.Serve()
	for _, drip := range []bool{false, true} {
		hang(l, drip)
		lab.Says(t, l.Session("one").Expect("./task", "blocked unavailable").Reason, "timed out")
	}
}

func TestASlowJudgmentDelaysNoOtherAndIsNeverPassedWhenTheEngineEnds(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Configure(`"gate": {"provider": {"timeoutMs": 600000}}`)
	engine, slow, arrived := l.Serve(), l.Session("slow"), hang(l, false)
	passed := make(chan bool)
	go func() {
		var v protocol.Verdict
		passed <- slow.Call(context.Background(), protocol.Judge, bash("./slow"), &v) == nil && v.Allowed()
	}()
	<-arrived
	l.Jev.Answer(nil)
	slow.Expect("ls", "allowed readonly")
	l.Session("other").Expect("./task", "allowed jev")
	lab.Must(t, engine.Process.Signal(syscall.SIGHUP))
	lab.Same(t, <-passed, false)
	lab.Must(t, engine.Wait())
}

func TestJudgingGoesOnWithoutALogAndEverySurfaceSaysSo(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*lab.Lab) *exec.Cmd{
		"unwritable": func(l *lab.Lab) *exec.Cmd {
			lab.Must(t, os.Mkdir(l.Paths.Log(), 0o700))
			return l.Command("serve")
		},
		"full": func(l *lab.Lab) *exec.Cmd {
			engine := l.Command()
			engine.Path, engine.Args = "/bin/sh", []string{"sh", "-c", `trap '' XFSZ; ulimit -f 0; exec "$0" serve`, engine.Path}
			return engine
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := lab.New(t)
			engine := spoil(l)
			lab.Must(t, engine.Start())
			defer engine.Wait()         //nolint:errcheck // it is killed
			defer engine.Process.Kill() //nolint:errcheck // it is running
			s := l.Session("one")
			lab.Says(t, s.Expect("ls", "allowed readonly").Warning, "not being logged")
			s.Expect("rm -rf /", "blocked harddeny")
			for _, report := range []string{"status", "doctor"} {
				output, _ := l.Run("", report)
				lab.Says(t, output, "not being logged")
			}
		})
	}
}

// hugeCommands are past a limit, or large and ordinary.
func hugeCommands() map[string][2]string {
	return map[string][2]string{
		"long":     {"echo " + strings.Repeat("a ", 7<<20), "blocked limit"},
		"deep":     {strings.Repeat("$(", 340_000) + "ls" + strings.Repeat(")", 340_000), "blocked limit"},
		"unclosed": {strings.Repeat("{ ", 500_000), "blocked limit"},
		"chain":    {strings.Repeat("echo a && ", 5000) + "ls", "allowed readonly"},
		"heredoc":  {"cat <<E\n" + strings.Repeat("a line\n", 100_000) + "E", "allowed readonly"},
		"braces":   {"echo " + strings.Repeat("{a,b}", 60), "allowed jev"},
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	l := lab.New(t)
	l.Serve()
	s := l.Session("one")
	for _, c := range hugeCommands() {
		if v := s.Expect(c[0], c[1]); !v.Allowed() {
			lab.Says(t, v.Reason, "over the limit of")
		}
	}
}
