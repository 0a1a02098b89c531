// Package sandbox runs commands under a plan. It knows nothing of the gate.
//
// A Sandbox hands out a one-use ticket for each command. Whoever runs the ticket's text becomes a client, which gives
// the sandbox its folder, environment and streams; the command itself starts only inside.
package sandbox

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"jevpermit/internal/sandbox/keeper"
	"jevpermit/internal/sandbox/layout"
	"jevpermit/internal/sandbox/proxy"
	"jevpermit/internal/sandbox/wire"
)

// A Plan says what one command may do.
type Plan struct {
	Files []layout.Rule
	Proxy proxy.Rules
	// Lasting takes the place of Proxy for the processes that outlive the command.
	Lasting proxy.Rules
	// Ports are those of the user's loopback that the command can reach. Reserved are never offered there.
	Ports, Reserved []int
	// Environment turns the client's variables into the command's. It may be nil.
	Environment func([]string) []string
	// Apart keeps the session's other processes from tracing the command, since it may do more than they.
	Apart bool
}

// Options configure a Sandbox.
type Options struct {
	Binary string // this program, which is also the client
	Store  string // a folder of the sandbox's own, which Close removes
	// OnChange is called when the sandbox has ended by itself. It may be nil.
	OnChange func()
	// NoLandlock and NoOverlay have it behave as on a kernel that lacks them.
	NoLandlock, NoOverlay bool
}

// A system is what each operating system does in its own way.
type system interface {
	// start starts a command that may use a proxy on a loopback port.
	start(command keeper.Command, streams []*os.File, plan Plan, proxyPort int) (process, error)
	// guards are the rules that this system needs beside a plan's.
	guards() ([]layout.Rule, error)
	// Listen takes a port of the commands' loopback, or any free one for 0.
	Listen(port int) ([]net.Listener, error)
	// Bridge hands a connection to a server of the commands'.
	Bridge(connection *net.TCPConn, port int)
	Survey() (keeper.Survey, error)
	// ownNetwork reports whether the commands' loopback is apart from the user's.
	ownNetwork() bool
	// lacks names what this machine's sandbox has to do without.
	lacks() []string
	Ended() <-chan struct{}
	Close()
}

type process interface {
	Signal(syscall.Signal)
	Wait() (keeper.Exit, error)
}

// A Sandbox holds one session's processes. It is safe for concurrent use.
type Sandbox struct {
	options    Options
	system     system
	door       net.Listener
	background sync.WaitGroup
	wake       chan struct{} // has the watcher start looking
	ports      ports

	mu      sync.Mutex
	tickets map[string]*Call
	alive   map[int]*Call // that may still have processes
	count   int
	exposed []string
}

// Start starts a sandbox and has it prove itself.
func Start(ctx context.Context, options Options) (*Sandbox, error) {
	if err := os.MkdirAll(options.Store, 0o700); err != nil {
		return nil, err
	}
	s := &Sandbox{options: options, tickets: map[string]*Call{}, alive: map[int]*Call{}, wake: make(chan struct{}, 1)}
	var err error
	if s.system, err = startSystem(ctx, options); err != nil {
		RemoveStore(options.Store)
		return nil, err
	}
	s.ports = ports{
		system:  s.system,
		inward:  map[int][]net.Listener{},
		outward: map[int][]*net.TCPListener{},
		own:     map[int]bool{},
	}
	if s.door, err = listenForClients(); err != nil {
		s.system.Close()
		RemoveStore(options.Store)
		return nil, err
	}
	s.background.Go(func() { wire.Serve(s.door, s.admit) })
	s.background.Go(s.watch)
	if err := s.prove(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Lacks names what this machine's sandbox has to do without.
func (s *Sandbox) Lacks() []string { return s.system.lacks() }

// Running reports whether the sandbox can still take commands.
func (s *Sandbox) Running() bool {
	select {
	case <-s.system.Ended():
		return false
	default:
		return true
	}
}

// Close ends every process in the sandbox, and drops its private caches.
func (s *Sandbox) Close() {
	_ = s.door.Close()
	s.system.Close()
	s.background.Wait()
	s.ports.close()
	s.mu.Lock()
	for _, call := range s.alive {
		call.proxy.Close()
	}
	s.mu.Unlock()
	RemoveStore(s.options.Store)
}

// RemoveStore removes a sandbox's folder, in which overlayfs and tools leave folders that cannot be entered.
func RemoveStore(store string) {
	_ = filepath.WalkDir(store, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(store)
}
