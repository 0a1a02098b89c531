package main

import (
	"bufio"
	"fmt"
	"net"
	"os/exec"
	"strings"
	"testing"
	"time"

	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
)

// against times work in turns with `bash -c true`, so that both meet the same machine.
func against(b *testing.B, batch int, work func()) {
	var shell, ours time.Duration
	for b.Loop() {
		start := time.Now()
		lab.Must(b, exec.Command("bash", "-c", "true").Run())
		shell += time.Since(start)
		start = time.Now()
		for range batch {
			work()
		}
		ours += time.Since(start) / time.Duration(batch)
	}
	b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
	b.ReportMetric(float64(shell)/float64(b.N), "bash-ns")
	b.ReportMetric(float64(ours)/float64(shell), "×bash")
}

// localVerdict is a round trip on a bare connection, log included.
func localVerdict(b *testing.B, l *lab.Lab) func() {
	l.Write(l.Project+"/.git/config", "[core]\n\tbare = false\n")
	conn, err := net.Dial("unix", l.Paths.Socket)
	lab.Must(b, err)
	b.Cleanup(func() { _ = conn.Close() })
	replies := bufio.NewReader(conn)
	call := func(method, params, want string) {
		fmt.Fprintf(conn, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
		if reply, _ := replies.ReadString('\n'); !strings.Contains(reply, want) {
			b.Fatal(reply)
		}
	}
	call(protocol.SessionOpen, fmt.Sprintf(`{"id":"bench","agent":"pi","cwd":%q}`, l.Project), "result")
	return func() {
		call(protocol.Judge, `{"tool":"bash","input":{"command":"cd src && git status | head -5"}}`, `"layer":"readonly"`)
	}
}

func BenchmarkLocalVerdict(b *testing.B) {
	l := lab.New(b)
	l.Serve()
	against(b, 20, localVerdict(b, l))
}

func BenchmarkLocalVerdictBesideASlowJudgment(b *testing.B) {
	l := lab.New(b)
	l.Configure(`"gate": {"provider": {"timeoutMs": 600000}}`)
	l.Serve()
	slow, arrived := l.Session("slow"), hang(l, false)
	go slow.Call(b.Context(), protocol.Judge, bash("./slow"), nil) //nolint:errcheck // it is never answered
	<-arrived
	against(b, 20, localVerdict(b, l))
}

func BenchmarkLocalVerdictBesideAHangingNotice(b *testing.B) {
	l := lab.New(b)
	started := l.Root + "/started"
	program := fmt.Sprintf(`["sh", "-c", "echo x > $0; exec sleep 9", %q]`, started)
	l.Configure(`"notify": {"desktop": false, "command": ` + program + `}`)
	l.Serve()
	other := l.Session("other")
	other.Do(protocol.SessionIdle, protocol.Idle{})
	lab.WaitFor(b, "the notice", func() bool { return lab.Read(started) != "" })
	against(b, 20, localVerdict(b, l))
}

// BenchmarkJudgment is the gate's own cost of a call for the model, which answers at once.
func BenchmarkJudgment(b *testing.B) {
	l := lab.New(b)
	l.Serve()
	s := l.Session("one")
	for n := 0; b.Loop(); n++ {
		s.Expect(fmt.Sprint("./task ", n), "allowed jev")
	}
	b.ReportMetric(float64(len(l.Jev.Requests()))/float64(b.N), "requests/op")
}

func BenchmarkHook(b *testing.B) {
	l := lab.New(b)
	l.Serve()
	event := toolEvent(l, "claude", "Bash", map[string]any{"command": "git status"})
	against(b, 1, func() {
		answer, _ := l.Run(event, "hook", "claude")
		lab.Same(b, answer, "")
	})
}

func BenchmarkLimits(b *testing.B) {
	for name, c := range hugeCommands() {
		b.Run(name, func(b *testing.B) {
			l := lab.New(b)
			engine, s := l.Serve(), l.Session("one")
			for b.Loop() {
				s.Do(protocol.SessionPrompt, protocol.Prompt{Text: "Again."})
				s.Expect(c[0], c[1])
			}
			b.ReportMetric(lab.MemoryMB(engine.Process.Pid, "VmHWM"), "peak-MB")
		})
	}
}

func BenchmarkReplay(b *testing.B) {
	for _, calls := range []int{20_000, 200_000} {
		b.Run(fmt.Sprint(calls), func(b *testing.B) {
			l := lab.New(b)
			var transcript strings.Builder
			fmt.Fprintf(&transcript, `{"type":"session","cwd":%q}`+"\n", l.Project)
			for n := range calls {
				fmt.Fprintf(
					&transcript,
					`{"type":"message","id":"%d","message":{"content":[{"type":"toolCall","id":"c","name":"bash",`+
						`"arguments":{"command":"%s"}}]}}`+"\n",
					n,
					fmt.Sprintf([]string{"grep -n a src/%d.go | head", "tool-%d list"}[n%2], n),
				)
			}
			l.Write(l.Root+"/session.jsonl", transcript.String())
			var peak float64
			for b.Loop() {
				replay, done := l.Command("replay", l.Root+"/session.jsonl"), make(chan error)
				lab.Must(b, replay.Start())
				go func() { done <- replay.Wait() }()
				for running := true; running; {
					select {
					case err := <-done:
						lab.Must(b, err)
						running = false
					case <-time.After(20 * time.Millisecond):
						peak = max(peak, lab.MemoryMB(replay.Process.Pid, "VmHWM"))
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*calls), "µs/call")
			b.ReportMetric(peak, "peak-MB")
		})
	}
}
