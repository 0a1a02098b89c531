package keeper

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"syscall"

	"jevpermit/internal/sandbox/layout"
	"jevpermit/internal/sandbox/wire"
)

// A command is one call's processes. They are told from others by their mount namespace, which they cannot leave.
type command struct {
	id        int
	pid       int // of its first process
	layout    *layout.Layout
	namespace *os.File
	guards    map[string]guard // by path
	exit      Exit
	ended     chan struct{} // closed when the first process has ended and exit is complete
}

// run starts a command, passes signals on to it, and answers again when it has ended.
func (k *keeper) run(e exchange, asked Command, streams []*os.File) {
	c, err := k.start(asked, streams)
	wire.CloseAll(streams) // whoever reads the command's output waits for every copy to be closed
	e.reply(answer{}, err)
	if err != nil {
		return
	}
	go func() {
		var signal [1]byte
		for {
			if _, err := e.Read(signal[:]); err != nil {
				k.signal(c, syscall.SIGKILL)
				return
			}
			k.signal(c, syscall.Signal(signal[0]))
		}
	}()
	k.replaced.add(asked.Layout)
	<-c.ended
	e.reply(answer{Exit: c.exit}, nil)
	if c.exit.Alone {
		_, _ = k.forgetEnded() // the next survey tries again
	}
}

func (k *keeper) start(asked Command, streams []*os.File) (*command, error) {
	launcher := k.launcher
	if asked.Apart {
		var err error
		if launcher, err = newLauncher(k.features.Landlock); err != nil {
			return nil, err
		}
		defer launcher.close()
	}
	c := &command{id: asked.ID, layout: asked.Layout, guards: guardsOf(asked.Layout), ended: make(chan struct{})}
	var err error
	if c.namespace, err = k.buildView(asked.Layout); err != nil {
		return nil, err
	}
	k.mu.Lock() // also keeps reap from seeing the process before it is listed
	defer k.mu.Unlock()
	k.shareSecrets(c)
	k.noteRefusals()
	if c.pid, err = launcher.start(asked, c.namespace, streams); err != nil {
		c.namespace.Close()
		return nil, err
	}
	k.running[c.pid] = c
	k.commands = append(k.commands, c)
	return c, nil
}

// signal reaches a command's process group while its first process runs. What that leaves behind is a background job.
func (k *keeper) signal(c *command, signal syscall.Signal) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.running[c.pid] == c {
		_ = syscall.Kill(-c.pid, signal)
	}
}

// reap collects every process that has ended, orphans too.
func (k *keeper) reap() {
	k.mu.Lock()
	defer k.mu.Unlock()
	var ended []*command
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if pid <= 0 {
			for _, c := range ended {
				c.exit.Alone = errors.Is(err, syscall.ECHILD)
				close(c.ended)
			}
			return
		}
		if c := k.running[pid]; c != nil {
			k.noteRefusals()
			delete(k.running, pid)
			c.exit.Status = status
			ended = append(ended, c)
		}
	}
}

// noteRefusals puts what was refused lately down to the commands that are running.
func (k *keeper) noteRefusals() {
	hidden, ports := k.standIns.opened(), k.refusals.ports()
	for _, c := range k.running {
		c.exit.Hidden = addNew(c.exit.Hidden, hidden)
		c.exit.Refused = addNew(c.exit.Refused, ports)
	}
}

// addNew adds the items that a list lacks, up to a bound.
func addNew[T comparable](list, items []T) []T {
	const most = 64
	for _, item := range items {
		if len(list) < most && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// forgetEnded lets go of the commands that have no process left, and returns the IDs of the others.
func (k *keeper) forgetEnded() (alive []int, err error) {
	var ended []*os.File
	defer func() { wire.CloseAll(ended) }() // taking mounts down is slow, so the lock is released first
	k.mu.Lock()
	defer k.mu.Unlock()
	inUse, err := namespacesInUse()
	if err != nil {
		return nil, err
	}
	k.commands = slices.DeleteFunc(k.commands, func(c *command) bool {
		if k.running[c.pid] == c || len(c.processesAmong(inUse)) > 0 {
			alive = append(alive, c.id)
			return false
		}
		ended = append(ended, c.namespace)
		return true
	})
	return alive, nil
}

// processesAmong picks a command's processes. If its namespace cannot be told, all may be its own.
func (c *command) processesAmong(namespaces map[int]os.FileInfo) (pids []int) {
	own, err := c.namespace.Stat()
	for pid, namespace := range namespaces {
		if err != nil || os.SameFile(own, namespace) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// namespacesInUse returns the mount namespace of each process but the keeper.
func namespacesInUse() (map[int]os.FileInfo, error) {
	namespaces := map[int]os.FileInfo{}
	seen := map[string]bool{}
	// A process that forks and ends during one reading could be missed, so the list is read until it holds nothing new.
	const mostReadings = 4
	for range mostReadings {
		entries, err := os.ReadDir("/proc")
		if err != nil {
			return nil, err
		}
		known := len(seen)
		for _, entry := range entries {
			pid, _ := strconv.Atoi(entry.Name())
			if pid <= 1 || seen[entry.Name()] {
				continue
			}
			seen[entry.Name()] = true
			if namespace, err := os.Stat("/proc/" + entry.Name() + "/ns/mnt"); err == nil {
				namespaces[pid] = namespace
			}
		}
		if len(seen) == known {
			break
		}
	}
	return namespaces, nil
}

func (k *keeper) survey() (survey Survey, err error) {
	if survey.Alive, err = k.forgetEnded(); err != nil {
		return survey, err
	}
	k.coverAgain()
	k.mu.Lock()
	k.noteRefusals()
	survey.Exposed, k.exposed = k.exposed, nil
	k.mu.Unlock()
	if len(survey.Alive) > 0 {
		survey.Ports, err = wire.ListeningPorts()
	}
	return survey, err
}
