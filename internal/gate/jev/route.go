package jev

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"jevpermit/config"
)

const (
	systemOne = "systemone"
	decisions = "decisions"

	cloudflare = "cloudflare-workers-ai"
	// latest is the one name by which a user asks any preset for its moving alias.
	latest = "jev-latest"
)

type preset struct {
	protocol string
	baseURL  string
	model    string // pinned, where the provider lists such a name
	alias    string // the provider's name for the newest model
	keyless  bool
	// byProtocol stores its key under the protocol's name, as pi-jev-permit did.
	byProtocol bool
}

func presetNamed(name string) (preset, bool) {
	p, ok := map[string]preset{
		"typesafe": {
			protocol: systemOne, baseURL: "https://api.typesafe.ai", model: "jev-1.13.0", alias: latest,
			byProtocol: true,
		},
		"gateway": {protocol: decisions, model: "typesafe/jev-1.13", byProtocol: true},
		"openrouter": {
			protocol: decisions, baseURL: "https://openrouter.ai", model: "typesafe/jev-1.13", alias: "~typesafe/jev-latest",
			byProtocol: true,
		},
		"opencode": {
			protocol: systemOne, baseURL: "https://opencode.ai/inference/systemone", model: "jev-1.13", alias: "jev-1.14",
		},
		"vercel-ai-gateway": {
			protocol: systemOne, baseURL: "https://ai-gateway.vercel.sh/typesafe", model: "typesafe-ai/jev-1.13.0",
			alias: "typesafe-ai/jev",
		},
		cloudflare: {
			protocol: systemOne, baseURL: "https://api.cloudflare.com", model: "typesafe/jev", alias: "typesafe/jev",
		},
		"local":           {protocol: systemOne, keyless: true},
		config.PresetNone: {}, config.PresetPi: {}, config.PresetPiChat: {},
	}[name]
	return p, ok
}

// A route is a provider with its preset's defaults filled in, and its key.
type route struct {
	config.Provider
	preset preset
	url    *url.URL // nil if the provider has no usable address
	fault  error    // why it cannot be asked directly, other than for want of a key

	firstOfSlot bool // no earlier provider stores its key under the same name
	key         string
	keySource   string // the variable or file that key came from
}

func newRoute(provider config.Provider, account string) route {
	preset, known := presetNamed(provider.Preset)
	r := route{Provider: provider, preset: preset}
	r.Protocol = cmp.Or(r.Protocol, preset.protocol)
	r.BaseURL = cmp.Or(r.BaseURL, preset.baseURL)
	r.Model = cmp.Or(r.Model, preset.model)
	if r.Model == latest {
		r.Model = cmp.Or(preset.alias, latest)
	}
	base, err := url.Parse(r.BaseURL)
	switch {
	case !known:
		r.fault = fmt.Errorf("there is no preset named %q", r.Preset)
	case r.hasNoAddress():
	case r.Protocol != systemOne && r.Protocol != decisions:
		r.fault = fmt.Errorf("%s cannot speak the protocol %q", r.Preset, r.Protocol)
	case r.BaseURL == "":
		r.fault = fmt.Errorf("the %s preset needs a baseUrl", r.Preset)
	case err != nil || base.Hostname() == "" || base.Scheme != "https" && base.Scheme != "http":
		r.fault = fmt.Errorf("the baseUrl of %s is not a web address", r.Preset)
	default:
		base.Host = strings.ToLower(base.Host)
		r.url = base
		r.fault = r.complete(account)
	}
	return r
}

// complete adds the protocol's path to the address, and checks that a key may go there.
func (r *route) complete(account string) error {
	if r.url.Scheme == "http" && !r.preset.keyless && !isLoopback(r.url.Hostname()) {
		return fmt.Errorf("a key is not sent to %s over plain http; its baseUrl must start with https", r.url.Host)
	}
	path := "/v1/systemone"
	switch {
	case r.Preset == cloudflare && strings.Contains(r.url.Path, "/accounts/"):
		path = "/ai/run"
	case r.Preset == cloudflare && (account == "" || strings.ContainsAny(account, "/.")):
		return errors.New(cloudflare + " needs an account id, in " + config.AccountVariable + " or in its baseUrl")
	case r.Preset == cloudflare:
		path = "/client/v4/accounts/" + account + "/ai/run"
	case r.Protocol == decisions:
		path = "/api/alpha/decisions"
	case r.Preset == "openrouter":
		path = "/api/v1/systemone"
	}
	r.url.Path, r.url.RawPath = overlap(strings.TrimRight(r.url.Path, "/"), path), ""
	return nil
}

// overlap joins two paths without repeating what they share, since people write a baseUrl with its /v1 or more.
func overlap(base, path string) string {
	for end := len(path); end > 0; end = strings.LastIndexByte(path[:end], '/') {
		if strings.HasSuffix(base, path[:end]) {
			return base + path[end:]
		}
	}
	return base + path
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

// direct reports whether the route is asked over HTTP, rather than through the agent's login.
func (r *route) direct() bool { return r.key != "" || r.preset.keyless }

// inPi reports whether pi has a classifier for the route.
func (r *route) inPi() bool {
	return r.url != nil && (r.fault == nil || r.Preset == cloudflare && r.url.Scheme == "https") &&
		len(config.PresetKeyVariables(r.Preset)) > 0
}

// hasNoAddress reports whether the route is one of those that need no key of the gate's.
func (r *route) hasNoAddress() bool {
	return r.Preset == config.PresetNone || r.Preset == config.PresetPi || r.Preset == config.PresetPiChat
}

func (r *route) fail(cause Cause, problem, fix string) *Failure {
	return &Failure{Cause: cause, Provider: r.Preset, Model: r.Model, Problem: problem, Fix: fix}
}

// unusable says why the route cannot be asked directly, and is nil if it can.
func (r *route) unusable() *Failure {
	switch {
	case r.Preset == config.PresetNone:
		return r.fail(NoModel, "no model judges here", "")
	case r.hasNoAddress():
		return r.fail(NoModel, "the provider "+r.Preset+" needs a pi session that is logged in to such a model", "")
	case r.fault != nil && (r.direct() || !r.inPi()):
		return r.fail(NoKey, r.fault.Error(), "The user can mend the provider's settings; `jevpermit-tui doctor` checks them.")
	case !r.direct():
		return r.fail(NoKey, "there is no key for "+r.Preset, "A key is stored with "+r.loginCommand()+".")
	}
	return nil
}

func (r *route) loginCommand() string { return "`jevpermit-tui login " + r.Preset + "`" }
