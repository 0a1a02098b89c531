package server

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// lookUp finds a living process and its parent's pid.
func lookUp(pid int) (p process, parent int, err error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return process{}, 0, err
	}
	// Counted from after the name, which may itself hold spaces and brackets: see proc_pid_stat(5).
	const state, ppid, starttime = 0, 1, 19
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= starttime || fields[state] == "Z" {
		return process{}, 0, os.ErrProcessDone
	}
	parent, parentErr := strconv.Atoi(fields[ppid])
	started, startErr := strconv.ParseInt(fields[starttime], 10, 64)
	return process{pid: pid, started: started}, parent, errors.Join(parentErr, startErr)
}

func arguments(pid int) []string {
	words, _ := procList(pid, "cmdline") // without them, the process is taken for no shell
	return words
}

func environment(pid int) ([]string, error) { return procList(pid, "environ") }

func procList(pid int, name string) ([]string, error) {
	list, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return strings.Split(string(list), "\x00"), err
}
