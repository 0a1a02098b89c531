package jev

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"jevpermit/config"
	"jevpermit/internal/textfile"
)

// routes resolves the providers of an access, in order, each with its key.
func (c *Client) routes(access Access) []route {
	variable := func(name string) string { return cmp.Or(trimKey(access.Env[name]), trimKey(c.getenv(name))) }
	routes := make([]route, len(access.Providers))
	taken := map[string]bool{}
	for i, provider := range access.Providers {
		r := &routes[i]
		sources := []func(string) string{func(name string) string { return access.Env[name] }, c.getenv}
		proxied := false
		if provider.Preset == "typesafe" && provider.BaseURL == "" {
			provider.BaseURL, sources = typeSafeAddress(sources)
			proxied = provider.BaseURL != ""
		}
		*r = newRoute(provider, variable(config.AccountVariable))
		r.firstOfSlot, taken[r.slot()] = !taken[r.slot()] && !proxied, true
		if r.url == nil || r.preset.keyless {
			continue
		}
		offer := func(source, key string) {
			if r.key == "" && key != "" {
				r.key, r.keySource = key, source
			}
		}
		if i == 0 {
			offer(config.OwnKeyVariable, variable(config.OwnKeyVariable))
		}
		if r.key == "" {
			offer(c.storedKey(r))
		}
		for _, source := range sources {
			for _, name := range config.PresetKeyVariables(r.Preset) {
				offer(name, trimKey(source(name)))
			}
		}
	}
	return routes
}

// typeSafeAddress finds the proxy that an environment names, and keeps the environments whose keys are meant for the
// same address. The first environment that has a key or an address decides.
func typeSafeAddress(sources []func(string) string) (address string, agreeing []func(string) string) {
	addressIn := func(source func(string) string) string { return strings.TrimSpace(source(config.TypeSafeURLVariable)) }
	for _, source := range sources {
		address = addressIn(source)
		hasKey := slices.ContainsFunc(config.PresetKeyVariables("typesafe"),
			func(name string) bool { return source(name) != "" })
		if address != "" || hasKey {
			break
		}
	}
	return address, slices.DeleteFunc(sources, func(source func(string) string) bool { return addressIn(source) != address })
}

// slot names the file of the route's key. Providers can share one: gateway and openrouter do, as do two gateways.
func (r *route) slot() string {
	if r.preset.byProtocol {
		return r.Protocol
	}
	return r.Preset
}

// storedKey finds the route's key on disk. The key in a shared slot belongs to the host that it was proved on,
// or, if it was put there by other means, to the first provider that uses the slot.
func (c *Client) storedKey(r *route) (file, key string) {
	file = c.paths.Key(r.slot())
	key = readKey(file)
	if key != "" {
		if owner := ownerOf(file, key); owner == r.url.Host || owner == "" && r.firstOfSlot {
			return file, key
		}
	}
	file = c.hostFile(r.slot(), r.url.Host)
	return file, readKey(file)
}

// hostFile holds the key of a provider whose slot is another's.
func (c *Client) hostFile(slot, host string) string {
	return c.paths.Key(slot + "-" + url.QueryEscape(host))
}

// ownerOf returns the host that login noted beside a key, unless the key has been replaced since.
func ownerOf(file, key string) string {
	host, digest, _ := strings.Cut(readKey(ownerFile(file)), " ")
	if digest != digestOf(key) {
		return ""
	}
	return host
}

func ownerFile(keyFile string) string { return keyFile + ".host" }

func digestOf(key string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(key))) }

// readKey takes a file that cannot be read for one that holds no key.
func readKey(file string) string {
	content, _ := textfile.Read(file, 2*MaxKey)
	return trimKey(content)
}

func trimKey(key string) string { return strings.TrimSpace(textfile.TrimBOM(key)) }
