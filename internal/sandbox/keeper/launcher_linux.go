package keeper

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"jevpermit/internal/sandbox/wire"
)

// A launcher is a thread that has given up what commands must not have, and starts them. Linux keeps capabilities,
// seccomp filters and Landlock rules for each thread, and a child inherits those of the thread that made it.
//
// Commands of one launcher are in one Landlock domain. So they can connect to each other's socket files, and lsof in
// one call finds the server of another.
type launcher struct {
	work chan func()
	home *os.File // the keeper's mount namespace
}

func newLauncher(landlock bool) (*launcher, error) {
	home, err := os.Open("/proc/self/ns/mnt")
	if err != nil {
		return nil, err
	}
	l := &launcher{work: make(chan func()), home: home}
	ready := make(chan error, 2)
	go func() {
		defer home.Close()
		ready <- onOwnThread(func() error {
			if err := confineThread(landlock); err != nil {
				return err
			}
			ready <- nil
			for work := range l.work {
				work()
			}
			return nil
		})
	}()
	return l, <-ready
}

func (l *launcher) close() { close(l.work) }

// start starts a command in a mount namespace, as the leader of a new session.
func (l *launcher) start(command Command, namespace *os.File, streams []*os.File) (pid int, err error) {
	attributes := &syscall.ProcAttr{Dir: command.Folder, Env: command.Env, Sys: &syscall.SysProcAttr{Setsid: true}}
	for _, stream := range streams {
		attributes.Files = append(attributes.Files, uintptr(wire.Descriptor(stream)))
	}
	done := make(chan struct{})
	l.work <- func() {
		defer close(done)
		if err = unix.Setns(wire.Descriptor(namespace), unix.CLONE_NEWNS); err != nil {
			return
		}
		unix.Umask(command.Umask)
		if pid, err = syscall.ForkExec(command.Path, command.Args, attributes); err != nil {
			err = fmt.Errorf("starting %s in %s: %w", command.Path, command.Folder, err)
		}
		_ = unix.Setns(wire.Descriptor(l.home), unix.CLONE_NEWNS) // staying would only keep the old mounts alive
	}
	<-done
	return pid, err
}

func confineThread(landlock bool) error {
	if err := errors.Join(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), dropCapabilities()); err != nil {
		return err
	}
	if landlock {
		if err := refuseOutsideSockets(); err != nil {
			return fmt.Errorf("applying Landlock: %w", err)
		}
	}
	return filterSystemCalls()
}

// dropCapabilities keeps only what entering a mount namespace takes. Even that is gone once a child runs a program.
func dropCapabilities() error {
	const noRoot, noRootLocked = 1 << 0, 1 << 1 // user 0 does not regain capabilities by running a program
	if err := unix.Prctl(unix.PR_SET_SECUREBITS, noRoot|noRootLocked, 0, 0, 0); err != nil {
		return err
	}
	for capability := uintptr(0); ; capability++ {
		err := unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0)
		if errors.Is(err, unix.EINVAL) {
			break // past the last one
		}
		if err != nil {
			return err
		}
	}
	// Emptying the inheritable set empties the ambient one too.
	const kept = 1<<unix.CAP_SYS_ADMIN | 1<<unix.CAP_SYS_CHROOT
	sets := [2]unix.CapUserData{{Effective: kept, Permitted: kept}}
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0])
}

// landlockGuardsSockets reports whether Landlock is new enough to know socket files.
func landlockGuardsSockets() bool {
	const firstVersion = 9
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	return errno == 0 && version >= firstVersion
}

// refuseOutsideSockets lets this thread and its children connect only to socket files that one of them has made.
// Read-only mounts and a network namespace do not stop such connections.
func refuseOutsideSockets() error {
	// Any Landlock rule on files forbids moving them between folders, unless that is allowed in so many words.
	handled := unix.LandlockRulesetAttr{
		Handled_access_fs: unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX | unix.LANDLOCK_ACCESS_FS_REFER,
	}
	rules, _, errno := unix.Syscall(
		unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if errno != 0 {
		return errno
	}
	defer unix.Close(int(rules))
	root, err := openPlace("/")
	if err != nil {
		return err
	}
	defer unix.Close(root)
	moving := unix.LandlockPathBeneathAttr{Allowed_access: unix.LANDLOCK_ACCESS_FS_REFER, Parent_fd: int32(root)}
	_, _, errno = unix.Syscall6(
		unix.SYS_LANDLOCK_ADD_RULE, rules, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&moving)), 0, 0, 0)
	if errno == 0 {
		_, _, errno = unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, rules, 0, 0)
	}
	if errno != 0 {
		return errno
	}
	return nil
}
