package wire

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
)

// listenState is TCP_LISTEN, as /proc spells it.
const listenState = "0A"

// ListeningPorts lists the TCP ports that have a listener in this process's network. It connects to none of them.
func ListeningPorts() ([]int, error) {
	var ports []int
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		content, err := os.ReadFile(table)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for line := range strings.Lines(string(content)) {
			columns := strings.Fields(line)
			if len(columns) < 4 || columns[3] != listenState {
				continue
			}
			_, hexPort, _ := strings.Cut(columns[1], ":")
			if port, err := strconv.ParseUint(hexPort, 16, 16); err == nil {
				ports = append(ports, int(port))
			}
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports), nil
}
