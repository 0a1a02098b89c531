package server

import (
	"encoding/binary"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// zombie is SZOMB in sys/proc.h.
const zombie = 5

// lookUp finds a living process and its parent's pid.
func lookUp(pid int) (p process, parent int, err error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return process{}, 0, err
	}
	if info.Proc.P_stat == zombie {
		return process{}, 0, os.ErrProcessDone
	}
	return process{pid: pid, started: info.Proc.P_starttime.Nano()}, int(info.Eproc.Ppid), nil
}

func arguments(pid int) []string {
	words, count := procArgs(pid)
	return words[:count]
}

func environment(pid int) ([]string, error) {
	words, count := procArgs(pid)
	return words[count:], nil
}

// procArgs returns the arguments, then the environment. The kernel puts a count and the executable before them.
func procArgs(pid int) (words []string, count int) {
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < 4 {
		return nil, 0
	}
	_, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	words = strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return words, min(len(words), int(binary.NativeEndian.Uint32(raw)))
}
