package keeper

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"
	"net"
	"os"
	"syscall"

	"jevpermit/internal/sandbox/wire"
)

// An exchange is the connection of one request. The control socket carries nothing but such connections.
// Messages are in gob, which unlike JSON keeps file names that are not UTF-8.
type exchange struct{ *net.UnixConn }

func (e exchange) send(message any, files ...*os.File) error {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(message); err != nil {
		return err
	}
	if err := wire.Send(e.UnixConn, binary.BigEndian.AppendUint32(nil, uint32(body.Len())), files...); err != nil {
		return err
	}
	_, err := body.WriteTo(e)
	return err
}

func (e exchange) receive(message any) ([]*os.File, error) {
	var length [4]byte
	files, err := wire.Receive(e.UnixConn, length[:])
	if err != nil {
		return nil, err
	}
	body := make([]byte, binary.BigEndian.Uint32(length[:]))
	if _, err = io.ReadFull(e, body); err == nil {
		err = gob.NewDecoder(bytes.NewReader(body)).Decode(message)
	}
	if err != nil {
		wire.CloseAll(files)
		return nil, err
	}
	return files, nil
}

// errStale marks an error after which a new layout may work.
var errStale = errors.New("a file moved while the sandbox was being prepared")

// reply sends an answer. If that fails, the other side has gone and needs none.
func (e exchange) reply(result answer, err error, files ...*os.File) {
	if err != nil {
		result.Failure = &Failure{Text: err.Error(), Stale: errors.Is(err, errStale)}
		errors.As(err, &result.Failure.Errno)
	}
	_ = e.send(result, files...)
}

// socketPair returns one end as a connection, and the other as a file to hand over.
func socketPair() (*net.UnixConn, *os.File, error) {
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	far := os.NewFile(uintptr(ends[1]), "keeper")
	near, err := wire.Connection(os.NewFile(uintptr(ends[0]), "keeper"))
	if err != nil {
		far.Close()
		return nil, nil, err
	}
	return near, far, nil
}
