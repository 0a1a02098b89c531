// Package seatbelt writes the profile that macOS's sandbox-exec applies to a command. It does no I/O, so it is tested
// on every system.
package seatbelt

import (
	"fmt"
	"strings"

	"jevpermit/internal/sandbox/layout"
)

// Network says which ports of the loopback, which is the user's own, a command may connect to.
type Network struct {
	Closed []int // the user's servers
	Open   []int // the proxy, and those of the user's servers that are listed
}

// base denies everything but running programs, reading, and what common toolchains need. Of two rules that match, the
// later decides.
const base = `(version 1)
(deny default)
(allow process-exec process-fork)
(allow process-info* signal (target same-sandbox))
(allow sysctl-read ipc-posix-shm ipc-posix-sem pseudo-tty user-preference-read)
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo")
  (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.system.notification_center")
  (global-name "com.apple.system.logger")
  (global-name "com.apple.logd")
  (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.FSEvents")
  (global-name "com.apple.trustd.agent"))
(allow file-read*)
(allow file-write-data file-ioctl
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (literal "/dev/dtracehelper")
  (subpath "/dev/fd") (regex #"^/dev/ttys[0-9]+$"))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
`

// Profile follows a layout. Socket files work only under sockets, which is the sandbox's own folder.
func Profile(files *layout.Layout, network Network, sockets string) string {
	var b strings.Builder
	b.WriteString(base)
	line := func(format, path string) { fmt.Fprintf(&b, format+"\n", quote(path)) }
	for _, rule := range files.Rules {
		switch rule.Access {
		case layout.Write:
			line("(allow file-read* file-write* (subpath %s))", rule.Path)
		case layout.Show, layout.Layer: // nothing can lay a private layer over a folder here
			line("(allow file-read* (subpath %s))", rule.Path)
		case layout.Read, layout.Frozen:
			line("(deny file-write* (subpath %s))", rule.Path)
		case layout.Empty, layout.Seal, layout.Hide:
			line("(deny file-read-data file-write* (subpath %s))", rule.Path)
		}
	}
	for _, path := range files.Absent {
		line("(deny file-write* (subpath %s))", path)
	}
	for _, path := range files.Pins {
		line("(deny file-write-unlink (literal %s))", path)
	}
	line("(allow file-read* file-write* network-bind network-outbound (subpath %s))", sockets)
	for _, port := range network.Closed {
		fmt.Fprintf(&b, "(deny network-outbound (remote ip \"localhost:%d\"))\n", port)
	}
	for _, port := range network.Open {
		fmt.Fprintf(&b, "(allow network-outbound (remote ip \"localhost:%d\"))\n", port)
	}
	return b.String()
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}
