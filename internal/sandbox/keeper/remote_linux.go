package keeper

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"

	"jevpermit/internal/sandbox/wire"
)

// A Remote is a running keeper, as seen from outside. It is safe for concurrent use.
type Remote struct {
	Features Features

	control *net.UnixConn
	process *os.Process
	ended   chan struct{}
}

// ErrEnded says that the keeper has gone, and all its processes with it.
var ErrEnded = errors.New("the sandbox has ended")

// capabilities are the keeper's, and count only in its own namespaces. No command gets any.
var capabilities = []uintptr{
	unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT, unix.CAP_SETPCAP, unix.CAP_SYS_RESOURCE, unix.CAP_SYS_PTRACE,
	unix.CAP_NET_ADMIN, unix.CAP_NET_RAW, unix.CAP_NET_BIND_SERVICE, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_CHOWN,
}

// Start runs this program again as a keeper, in new namespaces. The keeper ends when this process does.
func Start(ctx context.Context, setup Setup) (*Remote, error) {
	control, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	command := &exec.Cmd{
		Path: "/proc/self/exe", Args: []string{"jevpermit-tui", Argument}, Dir: "/", Env: []string{},
		ExtraFiles: []*os.File{theirs},
		SysProcAttr: &syscall.SysProcAttr{
			Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC,
			UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getuid(), HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getgid(), HostID: os.Getgid(), Size: 1}},
			AmbientCaps: capabilities,
			Setsid:      true,
		},
	}
	err = command.Start()
	theirs.Close()
	if err != nil {
		control.Close()
		return nil, fmt.Errorf("creating namespaces: %w", errors.Unwrap(err))
	}
	remote := &Remote{control: control, process: command.Process, ended: make(chan struct{})}
	go func() {
		_ = command.Wait()
		close(remote.ended)
	}()
	defer context.AfterFunc(ctx, remote.Close)()
	result, _, err := remote.ask(request{Operation: opSetup, Setup: setup})
	if err != nil {
		remote.Close()
		return nil, err
	}
	remote.Features = result.Features
	return remote, nil
}

// Ended is closed once no process of the sandbox is left.
func (r *Remote) Ended() <-chan struct{} { return r.ended }

// Close ends the sandbox, and waits for that.
func (r *Remote) Close() {
	r.control.Close()
	_ = r.process.Kill()
	<-r.ended
}

// open sends a request on a connection of its own.
func (r *Remote) open(message request, files ...*os.File) (exchange, error) {
	ours, theirs, err := socketPair()
	if err != nil {
		return exchange{}, err
	}
	defer theirs.Close()
	opened := exchange{ours}
	if wire.Send(r.control, []byte{0}, theirs) != nil || opened.send(message, files...) != nil {
		opened.Close()
		return exchange{}, ErrEnded
	}
	return opened, nil
}

func (e exchange) await() (answer, []*os.File, error) {
	var result answer
	files, err := e.receive(&result)
	switch {
	case err != nil:
		return result, nil, ErrEnded
	case result.Failure != nil:
		return result, nil, result.Failure
	}
	return result, files, nil
}

func (r *Remote) ask(message request, files ...*os.File) (answer, []*os.File, error) {
	opened, err := r.open(message, files...)
	if err != nil {
		return answer{}, nil, err
	}
	defer opened.Close()
	return opened.await()
}

// A Process is a command that has started.
type Process struct{ exchange exchange }

// Run starts a command. After an error, nothing of the command has run.
func (r *Remote) Run(command Command, streams []*os.File) (*Process, error) {
	opened, err := r.open(request{Operation: opRun, Command: command}, streams...)
	if err != nil {
		return nil, err
	}
	if _, _, err := opened.await(); err != nil {
		opened.Close()
		return nil, err
	}
	return &Process{opened}, nil
}

// Signal sends a signal to the command's process group, unless the command has ended.
func (p *Process) Signal(signal syscall.Signal) { _, _ = p.exchange.Write([]byte{byte(signal)}) }

// Wait waits for the command's first process. Others that it started may go on.
func (p *Process) Wait() (Exit, error) {
	defer p.exchange.Close()
	result, _, err := p.exchange.await()
	return result.Exit, err
}

// Listen takes a loopback port inside the sandbox, or any free one for port 0. Connections to it arrive out here.
func (r *Remote) Listen(port int) ([]net.Listener, error) {
	_, files, err := r.ask(request{Operation: opListen, Port: port})
	if err != nil {
		return nil, err
	}
	defer wire.CloseAll(files)
	var listeners []net.Listener
	for _, file := range files {
		listener, err := net.FileListener(file)
		if err != nil {
			wire.CloseAll(listeners)
			return nil, err
		}
		listeners = append(listeners, listener)
	}
	return listeners, nil
}

// Bridge hands a connection over to a server inside the sandbox.
func (r *Remote) Bridge(connection *net.TCPConn, port int) {
	defer connection.Close()
	if file, err := connection.File(); err == nil {
		defer file.Close()
		_, _, _ = r.ask(request{Operation: opBridge, Port: port}, file) // on a failure, the peer sees its connection close
	}
}

// Survey asks what runs in the sandbox.
func (r *Remote) Survey() (Survey, error) {
	result, _, err := r.ask(request{Operation: opSurvey})
	return result.Survey, err
}
