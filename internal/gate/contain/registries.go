package contain

import (
	"context"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"jevpermit/internal/sandbox/layout"
)

const askTime = 8 * time.Second

// registries are where the user's own package managers fetch from.
type registries struct {
	hosts []string
	// variables tell the package managers the same inside, where the files that say it are hidden.
	variables []string
}

// A packageManager is a program that can be asked for its registry.
type packageManager struct {
	programs []string // the first that is installed is asked
	args     []string
	answer   *regexp.Regexp // its group is an address
	variable string
}

var (
	anyAddress      = regexp.MustCompile(`(https?://[^\s,|]+)`)
	packageManagers = []packageManager{
		{[]string{"npm"}, []string{"config", "get", "registry"}, anyAddress, "npm_config_registry"},
		{[]string{"go"}, []string{"env", "GOPROXY"}, anyAddress, ""},
		// pip names the index that is in force only in its help.
		{
			[]string{"pip3", "pip"},
			[]string{"install", "--help"},
			regexp.MustCompile(`Index\s+\(default\s+(https?://[^\s)]+)`),
			"PIP_INDEX_URL",
		},
	}
)

// askRegistries asks each package manager, outside the project and never through a program of the project's.
func askRegistries(sessions map[string]string, project string) (found registries) {
	environment, path := os.Environ(), os.Getenv("PATH")
	if sessions["PATH"] != "" {
		environment, path = nil, sessions["PATH"]
		for name, value := range sessions {
			environment = append(environment, name+"="+value)
		}
	}
	folders := slices.DeleteFunc(filepath.SplitList(path), func(folder string) bool {
		resolved, err := filepath.EvalSymlinks(folder)
		return err != nil || !filepath.IsAbs(folder) || layout.Within(resolved, project)
	})
	environment = append(environment, "PATH="+strings.Join(folders, ":"), "COLUMNS=1000", "GOTOOLCHAIN=local",
		"npm_config_update_notifier=false", "npm_config_logs_max=0")
	answers := make([][]*url.URL, len(packageManagers))
	var asking sync.WaitGroup
	for i, manager := range packageManagers {
		asking.Go(func() { answers[i] = manager.ask(folders, environment) })
	}
	asking.Wait()
	for i, addresses := range answers {
		for _, address := range addresses {
			found.hosts = append(found.hosts, net.JoinHostPort(address.Hostname(), portOf(address)))
		}
		if variable := packageManagers[i].variable; variable != "" && len(addresses) > 0 {
			addresses[0].User = nil
			found.variables = append(found.variables, variable+"="+addresses[0].String())
		}
	}
	return found
}

// ask returns nothing for a program that is missing or fails, and so allows nothing.
func (m packageManager) ask(folders, environment []string) (addresses []*url.URL) {
	ctx, cancel := context.WithTimeout(context.Background(), askTime)
	defer cancel()
	for _, name := range m.programs {
		for _, folder := range folders {
			program, err := exec.LookPath(filepath.Join(folder, name))
			if err != nil {
				continue
			}
			command := exec.CommandContext(ctx, program, m.args...)
			command.Dir, command.Env, command.WaitDelay = "/", environment, time.Second
			printed, _ := command.Output()
			for _, match := range m.answer.FindAllStringSubmatch(string(printed), -1) {
				if address, err := url.Parse(match[1]); err == nil {
					addresses = append(addresses, address)
				}
			}
			return addresses
		}
	}
	return nil
}

func portOf(address *url.URL) string {
	switch {
	case address.Port() != "":
		return address.Port()
	case address.Scheme == "http":
		return "80"
	}
	return "443"
}
