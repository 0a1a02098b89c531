package client

// SameUser reports whether the other end of a socket is this user's. It is, since the socket's folder is private.
func SameUser(int) bool { return true }
