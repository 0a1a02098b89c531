package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"

	"jevpermit/internal/sandbox/keeper"
	"jevpermit/internal/sandbox/layout"
	"jevpermit/internal/sandbox/seatbelt"
	"jevpermit/internal/sandbox/wire"
)

// Experimental says that this system's sandbox has not been run by its makers.
const Experimental = true

// macOS runs each command under sandbox-exec, in a process group of its own.
type macOS struct {
	private string // the folder that stands in for the caches
	ended   chan struct{}
	once    sync.Once

	mu     sync.Mutex
	groups map[int]int // by the command's ID
	users  []int       // the ports that were in use when no command ran
}

func startSystem(_ context.Context, options Options) (system, error) {
	private, err := layout.Resolve(filepath.Join(options.Store, "private"))
	if err != nil {
		return nil, err
	}
	return &macOS{private: private, ended: make(chan struct{}), groups: map[int]int{}}, os.Mkdir(private, 0o700)
}

// listenForClients takes a socket in the user's private temp folder. The profile allows no connection to it.
func listenForClients() (net.Listener, error) {
	return net.Listen("unix", filepath.Join(os.TempDir(), "jevpermit-"+rand.Text()[:12]))
}

func (m *macOS) start(command keeper.Command, streams []*os.File, plan Plan, proxyPort int) (process, error) {
	if _, err := m.Survey(); err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.groups) == 0 {
		var err error
		if m.users, err = wire.ListeningPorts(); err != nil {
			return nil, err
		}
	}
	network := seatbelt.Network{
		Closed: slices.Concat(m.users, plan.Reserved),
		Open:   append(slices.Clone(plan.Ports), proxyPort),
	}
	script := "umask " + strconv.FormatInt(int64(command.Umask), 8) + "; " + command.Args[2]
	child := exec.Command("/usr/bin/sandbox-exec",
		"-p", seatbelt.Profile(command.Layout, network, m.private), command.Path, "-c", script)
	child.Dir = command.Folder
	child.Env = command.Env
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	for _, cache := range []string{"XDG_CACHE_HOME", "GOCACHE", "GOMODCACHE", "npm_config_cache", "PIP_CACHE_DIR",
		"UV_CACHE_DIR"} {
		child.Env = append(child.Env, cache+"="+filepath.Join(m.private, cache))
	}
	child.Stdin, child.Stdout, child.Stderr = streams[0], streams[1], streams[2]
	if err := child.Start(); err != nil {
		return nil, err
	}
	m.groups[command.ID] = child.Process.Pid
	return &macProcess{child: child}, nil
}

type macProcess struct {
	child *exec.Cmd

	mu    sync.Mutex
	ended bool
}

func (p *macProcess) Signal(signal syscall.Signal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.ended {
		_ = syscall.Kill(-p.child.Process.Pid, signal)
	}
}

func (p *macProcess) Wait() (keeper.Exit, error) {
	err := p.child.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ended = true
	if p.child.ProcessState == nil {
		return keeper.Exit{}, err
	}
	return keeper.Exit{Status: p.child.ProcessState.Sys().(syscall.WaitStatus)}, nil
}

func (m *macOS) Survey() (survey keeper.Survey, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for id, group := range m.groups {
		if errors.Is(syscall.Kill(-group, 0), syscall.ESRCH) {
			delete(m.groups, id)
		} else {
			survey.Alive = append(survey.Alive, id)
		}
	}
	return survey, nil
}

func (*macOS) Listen(int) ([]net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	return []net.Listener{listener}, err
}

// Bridge has nothing to join, since the commands' servers are on the user's loopback already.
func (*macOS) Bridge(connection *net.TCPConn, _ int) { _ = connection.Close() }

func (*macOS) guards() ([]layout.Rule, error) { return nil, nil }

func (*macOS) ownNetwork() bool { return false }

func (*macOS) lacks() []string {
	return []string{"on macOS the sandbox is experimental and has not been run by its makers; caches start empty, " +
		"and a server that you start while a job of the agent's lives is in that job's reach"}
}

func (m *macOS) Ended() <-chan struct{} { return m.ended }

func (m *macOS) Close() {
	_, _ = m.Survey()
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, group := range m.groups {
		_ = syscall.Kill(-group, syscall.SIGKILL)
	}
	m.once.Do(func() { close(m.ended) })
}

// Explain says why a sandbox did not start, and what the user can do about it.
func Explain(err error, _ string) (reason, fix string) {
	return err.Error(), "macOS does not nest sandboxes, so start the agent outside any other; " +
		"`jevpermit-tui contain off` works without one"
}
