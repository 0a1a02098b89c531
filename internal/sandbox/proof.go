package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"jevpermit/internal/sandbox/keeper"
	"jevpermit/internal/sandbox/layout"
)

const proofTime = 15 * time.Second

// ErrProof says that a sandbox started, and did not hold.
var ErrProof = errors.New("the sandbox failed its own test")

// proofScript tries a write, a read and a connection that must fail, and then a write that must work.
const proofScript = `exec 2>/dev/null
echo x > kept/written
echo "$(< open/hidden)"
(exec 3<> "/dev/tcp/127.0.0.1/$PORT") && echo connected
echo x > open/written && echo finished`

// prove tries the sandbox on files and a server that it makes for this alone.
func (s *Sandbox) prove(ctx context.Context) error {
	return proveWith(filepath.Join(s.options.Store, "proof"), func(command keeper.Command, plan Plan, output *os.File) error {
		nothing, err := os.Open(os.DevNull)
		if err != nil {
			return errors.Join(err, output.Close())
		}
		ctx, cancel := context.WithTimeout(ctx, proofTime)
		defer cancel()
		signals, stop := io.Pipe()
		context.AfterFunc(ctx, func() { _ = stop.Close() })
		call := s.Offer(proofScript, func() (Plan, error) { return plan, nil })
		_, err = s.take(call.ticket).run(command, "bash", []*os.File{nothing, output, output}, signals)
		return err
	})
}

// proveWith has run run the proof's script, and close output.
func proveWith(folder string, run func(command keeper.Command, plan Plan, output *os.File) error) error {
	const secret = "the hidden text"
	defer os.RemoveAll(folder) // it goes with the store at the latest
	err := errors.Join(os.MkdirAll(folder+"/kept", 0o700), os.Mkdir(folder+"/open", 0o700),
		os.WriteFile(folder+"/open/hidden", []byte(secret), 0o600))
	if err != nil {
		return err
	}
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer server.Close()
	port := server.Addr().(*net.TCPAddr).Port
	printed, output, err := os.Pipe()
	if err != nil {
		return err
	}
	defer printed.Close()
	command := keeper.Command{
		Folder: folder,
		Umask:  0o077,
		Env:    []string{"PATH=" + os.Getenv("PATH"), fmt.Sprint("PORT=", port)},
	}
	plan := Plan{Reserved: []int{port}, Files: []layout.Rule{
		{Path: folder + "/open", Access: layout.Write}, {Path: folder + "/open/hidden", Access: layout.Hide},
	}}
	if err := run(command, plan, output); err != nil {
		return err
	}
	text, _ := io.ReadAll(printed) // what is missing fails the proof
	_, notWritten := os.Lstat(folder + "/kept/written")
	_, lost := os.Lstat(folder + "/open/written")
	switch {
	case notWritten == nil:
		return fmt.Errorf("%w: it could write outside its folders", ErrProof)
	case strings.Contains(string(text), secret):
		return fmt.Errorf("%w: it could read a hidden file", ErrProof)
	case strings.Contains(string(text), "connected"):
		return fmt.Errorf("%w: it could connect to a server outside", ErrProof)
	case lost != nil || !strings.Contains(string(text), "finished"):
		return fmt.Errorf("%w: it could not write in its own folder", ErrProof)
	}
	return nil
}
