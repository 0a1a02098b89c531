package keeper

import (
	"fmt"
	"net"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"jevpermit/internal/sandbox/wire"
)

const controlDescriptor = 3

func init() {
	// Outside a new pid namespace, a keeper's mounts would be the user's own.
	if len(os.Args) == 2 && os.Args[1] == Argument && os.Getpid() == 1 {
		serve()
		os.Exit(0)
	}
}

// A keeper is the state of the sandbox's first process. The fields above mu are set once, by setUp.
type keeper struct {
	features Features
	layers   *layers
	standIns *standIns
	refusals *refusals
	launcher *launcher // shared by all commands but those that run apart
	replaced *replacementWatch

	mu       sync.Mutex
	running  map[int]*command // by the id of their first process
	commands []*command       // those that may still have processes
	exposed  []string
}

// serve answers requests until the control socket closes.
func serve() {
	control, err := wire.Connection(os.NewFile(controlDescriptor, "control"))
	if err != nil {
		return
	}
	// Signals are caught and dropped. Ignoring them instead would be inherited by the commands.
	signal.Notify(make(chan os.Signal, 1))
	k := &keeper{running: map[int]*command{}}
	children := make(chan os.Signal, 1)
	signal.Notify(children, syscall.SIGCHLD)
	go func() {
		for range children {
			k.reap()
		}
	}()
	for {
		files, err := wire.Receive(control, make([]byte, 1))
		if err != nil {
			return
		}
		for _, file := range files {
			go k.handle(file)
		}
	}
}

func (k *keeper) handle(socket *os.File) {
	connection, err := wire.Connection(socket)
	if err != nil {
		return
	}
	defer connection.Close()
	e := exchange{connection}
	var asked request
	files, err := e.receive(&asked)
	if err != nil {
		return
	}
	switch asked.Operation {
	case opSetup:
		err := k.setUp(asked.Setup)
		e.reply(answer{Features: k.features}, err)
	case opRun:
		k.run(e, asked.Command, files)
	case opListen:
		listeners, err := listen(asked.Port)
		e.reply(answer{}, err, listeners...)
		wire.CloseAll(listeners)
	case opBridge:
		outside, err := net.FileConn(files[0])
		wire.CloseAll(files)
		if err == nil {
			go wire.JoinToLoopback(outside, asked.Port)
		}
		e.reply(answer{}, err)
	case opSurvey:
		survey, err := k.survey()
		e.reply(answer{Survey: survey}, err)
	}
}

func (k *keeper) setUp(setup Setup) (err error) {
	if err := prepareNamespaces(); err != nil {
		return err
	}
	k.layers = newLayers(setup.Store, !setup.NoOverlay)
	k.features = Features{Landlock: !setup.NoLandlock && landlockGuardsSockets(), Overlay: k.layers.overlay}
	k.standIns = newStandIns()
	k.refusals = watchRefusals()
	k.replaced = watchReplacements(k.coverAgain)
	if k.launcher, err = newLauncher(k.features.Landlock); err != nil {
		return fmt.Errorf("dropping privileges: %w", err)
	}
	return nil
}

// listen returns listeners as files, so that they can be sent out of the sandbox.
func listen(port int) ([]*os.File, error) {
	var listeners []*net.TCPListener
	var err error
	if port == 0 {
		listeners = make([]*net.TCPListener, 1)
		listeners[0], err = net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	} else {
		listeners, err = wire.ListenOnLoopback(port)
	}
	if err != nil {
		return nil, err
	}
	defer wire.CloseAll(listeners)
	var files []*os.File
	for _, listener := range listeners {
		file, err := listener.File()
		if err != nil {
			wire.CloseAll(files)
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}
