package sandbox

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"jevpermit/internal/sandbox/client"
	"jevpermit/internal/sandbox/keeper"
	"jevpermit/internal/sandbox/layout"
	"jevpermit/internal/sandbox/proxy"
	"jevpermit/internal/sandbox/wire"
)

const (
	maxRequest = 8 << 20
	// startAttempts is how often a command's plan is made, if files keep moving while it is applied.
	startAttempts = 4
	// killPatience is how long Finish waits for a command whose client was killed.
	killPatience = time.Second
)

// A Call is a command that may run once.
type Call struct {
	sandbox *Sandbox
	ticket  string
	script  string
	plan    func() (Plan, error)
	ended   chan struct{}

	// These are set when it starts.
	proxy     *proxy.Proxy
	proxyPort int
	report    Report
}

// A Report says how a call went.
type Report struct {
	Layout *layout.Layout // nil if it never started
	Folder string
	Hosts  []string // that the proxy refused
	Ports  []int    // of the sandbox's loopback, on which nothing listened
	Hidden []string // that it opened
}

// Offer returns a call that runs a shell script. plan is asked when the call starts, so that it sees the disk as it is.
func (s *Sandbox) Offer(script string, plan func() (Plan, error)) *Call {
	call := &Call{sandbox: s, ticket: rand.Text(), script: script, plan: plan, ended: make(chan struct{})}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tickets[call.ticket] = call
	return call
}

// Text is what a shell runs in the command's place. The same kind of shell then runs the command, inside.
func (c *Call) Text() string {
	quote := func(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
	return fmt.Sprintf(`exec %s %s %s %s "${BASH:-$0}"`,
		quote(c.sandbox.options.Binary), client.Argument, quote(c.sandbox.door.Addr().String()), c.ticket)
}

// Finish withdraws a call that has not started, and otherwise reports on it.
func (c *Call) Finish() Report {
	if c.sandbox.take(c.ticket) != nil {
		return Report{}
	}
	select {
	case <-c.ended:
		return c.report
	case <-time.After(killPatience):
		return Report{}
	}
}

func (s *Sandbox) take(ticket string) *Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	call := s.tickets[ticket]
	delete(s.tickets, ticket)
	return call
}

// admit runs the command that a client has the ticket for, and tells the client how it ended.
func (s *Sandbox) admit(connection net.Conn) {
	defer connection.Close()
	fields, streams, err := readRequest(connection.(*net.UnixConn))
	if err != nil {
		return
	}
	call := s.take(fields[client.FieldTicket])
	if call == nil {
		wire.CloseAll(streams)
		_, _ = fmt.Fprintf(
			connection, "%cthe command did not run, since it has run already or its call has ended", client.Failed)
		return
	}
	umask, _ := strconv.Atoi(fields[client.FieldUmask])
	command := keeper.Command{Env: fields[client.FieldEnvironment:], Folder: fields[client.FieldFolder], Umask: umask}
	status, err := call.run(command, fields[client.FieldShell], streams, connection)
	switch {
	case err != nil:
		_, _ = fmt.Fprintf(connection, "%cthe sandbox failed: %v", client.Failed, err)
	case status.Signaled():
		_, _ = connection.Write([]byte{client.Killed, byte(status.Signal())})
	default:
		_, _ = connection.Write([]byte{client.Exited, byte(status.ExitStatus())})
	}
}

func readRequest(connection *net.UnixConn) (fields []string, streams []*os.File, err error) {
	if !client.SameUser(wire.Descriptor(connection)) {
		return nil, nil, errors.New("the client is another user's")
	}
	digits := make([]byte, client.LengthDigits)
	if streams, err = wire.Receive(connection, digits); err != nil {
		return nil, nil, err
	}
	length, _ := strconv.Atoi(string(digits))
	request := make([]byte, max(0, min(length, maxRequest)))
	_, err = io.ReadFull(connection, request)
	fields = strings.Split(strings.TrimSuffix(string(request), "\x00"), "\x00")
	if err != nil || length > maxRequest || len(fields) < client.FieldEnvironment || len(streams) != 3 {
		wire.CloseAll(streams)
		return nil, nil, errors.New("the request is not a client's")
	}
	return fields, streams, nil
}

// run runs the call to its end, and closes the streams. Each byte of signals is one for the command; their end kills it.
func (c *Call) run(
	command keeper.Command,
	shell string,
	streams []*os.File,
	signals io.Reader,
) (syscall.WaitStatus, error) {
	defer close(c.ended)
	s := c.sandbox
	started, plan, err := c.start(&command, shell, streams)
	wire.CloseAll(streams)
	if err != nil {
		return 0, err
	}
	s.track(command.ID, c)
	go func() {
		var signal [1]byte
		for {
			if _, err := signals.Read(signal[:]); err != nil {
				started.Signal(syscall.SIGKILL)
				return
			}
			started.Signal(syscall.Signal(signal[0]))
		}
	}()
	exit, err := started.Wait()
	c.proxy.SetRules(plan.Lasting)
	c.report = Report{
		Layout: command.Layout,
		Folder: command.Folder,
		Hosts:  c.proxy.Refused(),
		Ports:  exit.Refused,
		Hidden: exit.Hidden,
	}
	if exit.Alone {
		s.forget(command.ID)
	}
	return exit.Status, err
}

func (c *Call) start(command *keeper.Command, shell string, streams []*os.File) (started process, plan Plan, err error) {
	s := c.sandbox
	if command.Path, err = findShell(shell, command.Env); err != nil {
		return nil, plan, err
	}
	listener, err := s.ports.listenForProxy()
	if err != nil {
		return nil, plan, err
	}
	c.proxy, c.proxyPort = proxy.New(proxy.Rules{}), listener.Addr().(*net.TCPAddr).Port
	go c.proxy.Serve(listener)
	s.mu.Lock()
	s.count++
	command.ID, command.Args = s.count, []string{shell, "-c", c.script}
	s.mu.Unlock()
	clients := command.Env
	for range startAttempts {
		if plan, err = c.apply(command, clients); err == nil {
			started, err = s.system.start(*command, streams, plan, c.proxyPort)
		}
		if failure, failed := errors.AsType[*keeper.Failure](err); !failed || !failure.Stale {
			break
		}
	}
	if err != nil {
		c.proxy.Close()
		s.ports.release(c.proxyPort)
	}
	return started, plan, err
}

// apply makes the call's plan, and gives the command what it says.
func (c *Call) apply(command *keeper.Command, environment []string) (Plan, error) {
	plan, err := c.plan()
	if err != nil {
		return plan, err
	}
	guards, err := c.sandbox.system.guards()
	if err != nil {
		return plan, err
	}
	if command.Layout, err = layout.Settle(slices.Concat(plan.Files, guards)); err != nil {
		return plan, err
	}
	if plan.Environment != nil {
		environment = plan.Environment(slices.Clone(environment))
	}
	command.Env, command.Apart = withProxy(environment, c.proxyPort), plan.Apart
	c.proxy.SetRules(plan.Proxy)
	c.sandbox.ports.lead(plan.Ports, plan.Reserved)
	return plan, nil
}

func withProxy(environment []string, port int) []string {
	environment = slices.DeleteFunc(slices.Clone(environment), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToLower(variable), "=")
		return strings.HasSuffix(name, "_proxy") || strings.HasSuffix(name, "_noproxy")
	})
	address := "http://127.0.0.1:" + strconv.Itoa(port)
	for name, value := range map[string]string{"http_proxy": address, "https_proxy": address,
		"no_proxy": "localhost,127.0.0.1,::1,0.0.0.0"} {
		environment = append(environment, name+"="+value, strings.ToUpper(name)+"="+value)
	}
	return environment
}

// findShell looks a shell up on the client's PATH.
func findShell(name string, environment []string) (string, error) {
	if filepath.IsAbs(name) {
		return name, nil
	}
	folders := []string{"/bin", "/usr/bin"}
	for _, variable := range environment {
		if list, isPath := strings.CutPrefix(variable, "PATH="); isPath {
			folders = append(filepath.SplitList(list), folders...)
		}
	}
	for _, folder := range folders {
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && filepath.IsAbs(folder) && info.Mode()&0o111 != 0 {
			return filepath.Join(folder, name), nil
		}
	}
	return "", fmt.Errorf("the shell %s is not on the PATH", name)
}
