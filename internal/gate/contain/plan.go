package contain

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"jevpermit/config"
	"jevpermit/config/caches"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/sandbox"
	"jevpermit/internal/sandbox/hosts"
	"jevpermit/internal/sandbox/layout"
	"jevpermit/internal/sandbox/proxy"
	"jevpermit/internal/textfile"
)

// maxSealed is how many files of a protected folder are sealed one by one. A larger folder is hidden whole.
const maxSealed = 500

// A draft is a call's rules for files while they are being gathered.
type draft struct {
	*Session
	call    Call
	tracked map[string]bool
	rules   []layout.Rule
}

func (d *draft) add(access layout.Access, paths ...string) {
	for _, path := range paths {
		if filepath.IsAbs(path) {
			d.rules = append(d.rules, layout.Rule{Path: path, Access: access})
		}
	}
}

func (d *draft) addUnder(access layout.Access, folder string, names ...string) {
	for _, name := range names {
		if folder != "" {
			d.add(access, filepath.Join(folder, name))
		}
	}
}

// plan says what a call may do, as the disk stands now.
func (s *Session) plan(call Call) (sandbox.Plan, error) {
	tracked, err := s.tracked()
	if err != nil {
		return sandbox.Plan{}, err
	}
	d := &draft{Session: s, call: call, tracked: tracked}
	d.addWritable()
	d.addHome()
	d.addOwn()
	if err := d.addFound(); err != nil {
		return sandbox.Plan{}, err
	}
	settings, found := call.Settings.Contain, s.registries()
	lasting := proxy.Rules{Hosts: hosts.ParseList(settings.Hosts), Registries: hosts.ParseList(found.hosts)}
	plan := sandbox.Plan{
		Files: d.rules, Lasting: lasting, Apart: len(call.Hosts)+len(call.Paths) > 0, Environment: d.environment,
		Proxy:    proxy.Rules{Hosts: hosts.ParseList(settings.Hosts, call.Hosts), Registries: lasting.Registries},
		Reserved: s.reservedPorts(call.Settings),
		// Programs take no proxy to loopback, so a registry or a needed service there is reached by its port.
		Ports: slices.Concat(settings.Ports, loopbackPorts(found.hosts), loopbackPorts(call.Hosts)),
	}
	return plan, nil
}

func (d *draft) addWritable() {
	d.add(layout.Write, d.project.Root, d.project.CommonDir, d.project.GitDir, "/tmp", "/var/tmp")
	if d.paths.Temp != d.paths.Home && d.paths.Temp != "/" {
		d.add(layout.Write, d.paths.Temp)
	}
	for _, path := range slices.Concat(d.call.Settings.Contain.Write, d.call.Paths) {
		// It is checked again, since a link may have been put in its place.
		if d.call.Policy.WhyNotShared(path) == "" {
			d.add(layout.Write, path)
		}
	}
}

func (d *draft) addHome() {
	home, settings := d.paths.Home, d.call.Settings.Contain
	d.add(layout.Read, home)
	d.addUnder(layout.Layer, home, caches.Builtin().Caches...)
	if settings.HideHome {
		d.add(layout.Empty, home)
		d.addUnder(layout.Show, home, caches.Builtin().Toolchains...)
		for _, path := range settings.Read {
			if d.call.Policy.WhyNotShared(path) == "" {
				d.add(layout.Show, path)
			}
		}
	}
	for _, pattern := range slices.Concat(d.call.Policy.Patterns().Credentials, d.call.Policy.Patterns().UserProtected) {
		d.add(layout.Hide, d.placesOf(pattern)...)
	}
}

// everyProgramNeeds are the credentials that programs read to start, and those of which the sandbox has its own.
var everyProgramNeeds = []string{"/etc/passwd", "/proc/", "/dev/", "/run/", "/var/run/"}

// placesOf finds the files outside the project that a pattern names in one place.
func (d *draft) placesOf(pattern string) []string {
	pattern = strings.Replace(pattern, "$HOME/", "~/", 1)
	switch {
	case slices.ContainsFunc(everyProgramNeeds, func(start string) bool { return strings.HasPrefix(pattern, start) }):
		return nil
	case strings.HasPrefix(pattern, "~/"), strings.HasPrefix(pattern, ".") && strings.Contains(pattern, "/"):
		pattern = filepath.Join(d.paths.Home, strings.TrimPrefix(pattern, "~"))
	case !filepath.IsAbs(pattern) || layout.Within(pattern, d.project.Root):
		return nil // the search finds those
	}
	if !strings.ContainsAny(pattern, "*?[") {
		if _, err := os.Lstat(pattern); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return []string{pattern}
	}
	matches, _ := filepath.Glob(strings.TrimSuffix(pattern, "/**")) // a pattern that is no glob names nothing
	return matches
}

// addOwn guards the gate's files, and the settings of pi and of other agents.
func (d *draft) addOwn() {
	d.add(layout.Read, d.paths.Agent, d.paths.Binary)
	d.add(layout.Hide, d.paths.Log())
	d.rules = append(d.rules, layout.Rule{Path: d.paths.Socket, Access: layout.Hide, Content: "\n", Movable: true})
	d.addUnder(layout.Read, d.project.Root, policy.AgentSettings...)
	if cwd := d.call.Policy.Resolve(d.options.Cwd); cwd != d.project.Root {
		d.addUnder(layout.Read, cwd, policy.AgentSettings...)
	}
}

// addFound hides the credentials and protected paths that a search finds, and guards each repository's config.
func (d *draft) addFound() error {
	hasJobs := d.HasJobs()
	d.looking.Lock()
	defer d.looking.Unlock()
	home := d.paths.Home
	if d.call.Settings.Contain.HideHome {
		home = ""
	}
	found, err := d.finder.search(d.call.Policy, d.project.Root, home)
	if err != nil {
		return err
	}
	for _, path := range slices.Concat(found.credentials, d.finder.followedPlaces()) {
		relative, inProject := strings.CutPrefix(path, d.project.Root+"/")
		switch {
		case !inProject || d.project.Root == "":
			d.add(layout.Hide, path)
		case slices.Contains(d.call.Settings.Contain.Secrets, relative):
		case d.tracked[relative]:
			d.hideUntrackedUnder(path)
		default:
			d.rules = append(d.rules, d.finder.hide(path))
		}
	}
	for _, path := range found.protected {
		d.protect(path)
	}
	d.excludeHiddenFromGit()
	d.guardGit(d.project.CommonDir)
	for _, tree := range d.planted.trust(found.repositories, hasJobs) {
		if info, err := os.Lstat(tree + "/.git"); err == nil && info.IsDir() {
			d.guardGit(tree + "/.git")
		} else {
			d.add(layout.Read, tree+"/.git")
		}
	}
	d.add(layout.Read, d.call.Policy.HooksFolder(d.project.Root))
	return nil
}

func (d *draft) isTracked(path string) bool {
	return d.tracked[strings.TrimPrefix(path, d.project.Root+"/")]
}

// hideUntrackedUnder is for a credential that git tracks, which may be a folder that holds more.
func (d *draft) hideUntrackedUnder(folder string) {
	entries, _ := os.ReadDir(folder) // a file has none
	for _, entry := range entries {
		if path := folder + "/" + entry.Name(); d.isTracked(path) {
			d.hideUntrackedUnder(path)
		} else {
			d.add(layout.Hide, path)
		}
	}
}

// protect keeps a command from reading or writing a path. What git tracks is sealed, since git would take a hidden
// file for one that was emptied.
func (d *draft) protect(path string) {
	info, err := os.Lstat(path)
	switch {
	case err != nil || !d.isTracked(path) || len(d.rules) > maxSealed:
		d.add(layout.Hide, path)
	case !info.IsDir():
		d.add(layout.Seal, path)
	default:
		entries, err := os.ReadDir(path)
		if err != nil {
			d.add(layout.Hide, path)
		}
		d.add(layout.Read, path)
		for _, entry := range entries {
			d.protect(path + "/" + entry.Name())
		}
	}
}

func loopbackPorts(entries []string) (ports []int) {
	for _, entry := range hosts.ParseList(entries) {
		if entry.IsLoopback() && entry.Port != 0 {
			ports = append(ports, entry.Port)
		}
	}
	return ports
}

// reservedPorts are those on which contained code must never answer: it would get the gate's own requests and keys.
func (s *Session) reservedPorts(settings *config.Snapshot) (ports []int) {
	phone, _ := textfile.Read(s.paths.Key(config.PhoneSlot), 8<<10) // most users have none
	addresses := []string{phone, os.Getenv(config.TypeSafeURLVariable), s.options.Env[config.TypeSafeURLVariable]}
	for _, provider := range settings.Providers {
		addresses = append(addresses, provider.BaseURL)
	}
	for _, written := range addresses {
		if address, err := url.Parse(strings.TrimSpace(written)); err == nil && address.Host != "" {
			port, _ := strconv.Atoi(portOf(address))
			ports = append(ports, port)
		}
	}
	for _, entry := range hosts.ParseList(settings.Contain.Hosts, s.registries().hosts) {
		ports = append(ports, entry.Port)
	}
	return ports
}
