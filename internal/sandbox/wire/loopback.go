package wire

import (
	"errors"
	"net"
	"net/netip"
	"syscall"
)

// loopbacks are the addresses that "localhost" may mean.
var loopbacks = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}

// ListenOnLoopback takes a port on both loopback addresses, or on the first alone where there is no IPv6.
func ListenOnLoopback(port int) ([]*net.TCPListener, error) {
	var listeners []*net.TCPListener
	for _, address := range loopbacks {
		listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(netip.AddrPortFrom(address, uint16(port))))
		switch {
		case err == nil:
			listeners = append(listeners, listener)
		case address.Is4() || errors.Is(err, syscall.EADDRINUSE):
			CloseAll(listeners)
			return nil, err
		}
	}
	return listeners, nil
}

// JoinToLoopback joins a connection to whichever loopback address answers on a port. If none does, it closes it.
func JoinToLoopback(connection net.Conn, port int) {
	for _, address := range loopbacks {
		server, err := net.Dial("tcp", netip.AddrPortFrom(address, uint16(port)).String())
		if err == nil {
			Join(connection, server)
			return
		}
	}
	connection.Close()
}
