package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"net"
	"os"
	"strings"
	"syscall"

	"jevpermit/internal/sandbox/keeper"
	"jevpermit/internal/sandbox/layout"
)

// Experimental says that this system's sandbox has not been run by its makers.
const Experimental = false

// linux runs commands in a keeper's namespaces.
type linux struct{ *keeper.Remote }

func startSystem(ctx context.Context, options Options) (system, error) {
	remote, err := keeper.Start(ctx,
		keeper.Setup{Store: options.Store, NoLandlock: options.NoLandlock, NoOverlay: options.NoOverlay})
	return linux{remote}, err
}

// listenForClients takes an abstract address, which the sandbox's own network cannot reach.
func listenForClients() (net.Listener, error) { return net.Listen("unix", "@jevpermit-"+rand.Text()) }

func (l linux) start(command keeper.Command, streams []*os.File, _ Plan, _ int) (process, error) {
	return l.Run(command, streams)
}

func (linux) ownNetwork() bool { return true }

// guards empties /run, where the machine's services listen. Without Landlock it also covers each socket file in use.
func (l linux) guards() ([]layout.Rule, error) {
	rules := []layout.Rule{{Path: "/run", Access: layout.Empty}, {Path: "/run/current-system", Access: layout.Show}}
	if l.Features.Landlock {
		return rules, nil
	}
	table, err := os.ReadFile("/proc/net/unix")
	for line := range strings.Lines(string(table)) {
		_, path, named := strings.Cut(strings.TrimSuffix(line, "\n"), " /")
		if !named || strings.HasPrefix(path, "dev/") {
			continue
		}
		if info, err := os.Lstat("/" + path); err == nil && info.Mode().Type() == fs.ModeSocket {
			rules = append(rules, layout.Rule{Path: "/" + path, Access: layout.Hide, Content: "\n"})
		}
	}
	return rules, err
}

func (l linux) lacks() (notes []string) {
	if !l.Features.Landlock {
		notes = append(notes,
			"this kernel's Landlock cannot guard socket files, so one that appears while a command runs is in its reach")
	}
	if !l.Features.Overlay {
		notes = append(notes, "overlayfs does not work here, so the sandbox's caches start empty")
	}
	return notes
}

// Explain says why a sandbox did not start, and what the user can do about it.
func Explain(err error, binary string) (reason, fix string) {
	setting := func(name string) string {
		value, _ := os.ReadFile("/proc/sys/" + name) // a kernel without the setting is not limited by it
		return strings.TrimSpace(string(value))
	}
	_, notDocker := os.Stat("/.dockerenv")
	_, notPodman := os.Stat("/run/.containerenv")
	return explain(err, binary, setting, notDocker == nil || notPodman == nil)
}

func explain(err error, binary string, setting func(name string) string, inContainer bool) (reason, fix string) {
	refused := errors.Is(err, syscall.EPERM) || errors.Is(err, syscall.EACCES)
	switch {
	case errors.Is(err, syscall.ENOSPC) && strings.Contains(err.Error(), "namespaces"):
		return "user namespaces are switched off or used up", "sudo sysctl -w user.max_user_namespaces=15000"
	case refused && setting("kernel/unprivileged_userns_clone") == "0":
		return "only root may make user namespaces here", "sudo sysctl -w kernel.unprivileged_userns_clone=1"
	case refused && inContainer:
		return "this container forbids the namespaces that the sandbox needs", "start the container with " +
			"--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined"
	case refused && setting("kernel/apparmor_restrict_unprivileged_userns") == "1":
		return "AppArmor keeps this program from using user namespaces", "sudo tee /etc/apparmor.d/jevpermit-tui <<'EOF'\n" +
			"abi <abi/4.0>,\nprofile jevpermit-tui \"" + binary + "\" flags=(unconfined) {\n  userns,\n}\nEOF\n" +
			"sudo apparmor_parser -r /etc/apparmor.d/jevpermit-tui"
	case errors.Is(err, syscall.ENOSYS):
		return "this kernel is too old: " + err.Error(), "use Linux 5.12 or later"
	}
	return err.Error(), "the sandbox needs bash, and a Linux that lets ordinary users make namespaces; " +
		"`jevpermit-tui contain off` works without it"
}
