package wire

import (
	"os/exec"
	"strconv"
	"strings"
)

// ListeningPorts lists the TCP ports that have a listener. It connects to none of them.
func ListeningPorts() (ports []int, err error) {
	table, err := exec.Command("/usr/sbin/netstat", "-an", "-p", "tcp").Output()
	for line := range strings.Lines(string(table)) {
		columns := strings.Fields(line)
		if len(columns) < 6 || columns[5] != "LISTEN" {
			continue
		}
		if port, err := strconv.Atoi(columns[3][strings.LastIndexByte(columns[3], '.')+1:]); err == nil {
			ports = append(ports, port)
		}
	}
	return ports, err
}
