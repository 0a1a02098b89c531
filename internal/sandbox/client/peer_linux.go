package client

import "syscall"

// SameUser reports whether the other end of a socket is this user's. Anyone can take or call an abstract address.
func SameUser(socket int) bool {
	peer, err := syscall.GetsockoptUcred(socket, syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	return err == nil && int(peer.Uid) == syscall.Getuid()
}
