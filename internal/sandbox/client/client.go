// Package client is the program that an agent runs in place of a contained command. It hands its folder, environment
// and standard streams to the sandbox, passes signals on, and ends as the command ends. It never runs the command.
//
// Importing the package is enough: its init takes over a process that was started with Argument. It imports only the
// few packages that Go initialises first, so a contained call does not pay for the start of the rest of the program.
package client

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"strconv"
	"syscall"
)

// Argument is followed by the sandbox's socket, a ticket, and the shell that is to run the command.
const Argument = "sandbox-client"

// The request is its length in LengthDigits decimal digits, sent with the three standard streams, and then these
// fields, each ended by a zero byte. After it, each byte that the client sends is a signal.
const (
	FieldTicket = iota
	FieldShell
	FieldFolder
	FieldUmask
	FieldEnvironment // the first of any number

	LengthDigits = 9
)

// The first byte of the answer.
const (
	Exited = 'x' // the exit code follows
	Killed = 'k' // the signal follows
	Failed = 'f' // the reason follows, as text
)

// FailureCode is the exit code when the sandbox, not the command, has failed.
const FailureCode = 125

// Forwarded are the signals that are meant for the command.
var Forwarded = []os.Signal{
	syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGWINCH,
}

func init() {
	if len(os.Args) != 5 || os.Args[1] != Argument {
		return
	}
	answer, err := ask(os.Args[2], os.Args[3], os.Args[4])
	switch {
	case err != nil:
		fail("the command did not run, since its sandbox cannot be reached: " + err.Error())
	case len(answer) < 2:
		fail("the sandbox ended before the command did")
	case answer[0] == Exited:
		syscall.Exit(int(answer[1]))
	case answer[0] == Killed:
		DieOf(syscall.Signal(answer[1]))
	default:
		fail(string(answer[1:]))
	}
}

func fail(reason string) {
	os.Stderr.WriteString("jevpermit-tui: " + reason + "\n")
	syscall.Exit(FailureCode)
}

// DieOf ends this process by a signal. It becomes a shell first, since Go would answer some signals with a stack trace.
func DieOf(cause syscall.Signal) {
	_ = syscall.Exec("/bin/sh", []string{"sh", "-c", "ulimit -c 0; kill -" + strconv.Itoa(int(cause)) + " $$"}, nil)
	syscall.Exit(128 + int(cause))
}

// Umask returns this process's umask. No other goroutine may be creating a file.
func Umask() int {
	mask := syscall.Umask(0)
	syscall.Umask(mask)
	return mask
}

func ask(address, ticket, shell string) ([]byte, error) {
	folder, err := syscall.Getwd()
	if err != nil {
		return nil, err
	}
	var request []byte
	for _, field := range append([]string{ticket, shell, folder, strconv.Itoa(Umask())}, os.Environ()...) {
		request = append(append(request, field...), 0)
	}
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	if err := syscall.Connect(socket, &syscall.SockaddrUnix{Name: address}); err != nil {
		return nil, err
	}
	if !SameUser(socket) {
		return nil, errors.New("its socket is another user's")
	}
	length := strconv.Itoa(1e9 + len(request))[1:]
	if err := syscall.Sendmsg(socket, []byte(length), syscall.UnixRights(0, 1, 2), nil, 0); err != nil {
		return nil, err
	}
	connection := os.NewFile(uintptr(socket), "sandbox")
	if _, err := connection.Write(request); err != nil {
		return nil, err
	}
	go forwardSignals(connection)
	answer, _ := io.ReadAll(connection) // a signal that was not read resets the connection, after the answer
	return answer, nil
}

func forwardSignals(connection io.Writer) {
	signals := make(chan os.Signal, len(Forwarded))
	signal.Notify(signals, Forwarded...)
	for received := range signals {
		_, _ = connection.Write([]byte{byte(received.(syscall.Signal))})
	}
}
