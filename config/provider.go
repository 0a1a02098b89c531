package config

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"time"
)

// maxProviders bounds a judgment, which may wait for each in turn.
const maxProviders = 10

// Presets lists the names of the providers that are built in.
func Presets() []string {
	return []string{
		"typesafe", "gateway", "openrouter", "opencode", "vercel-ai-gateway", "cloudflare-workers-ai", "local",
		PresetNone, PresetPi, PresetPiChat,
	}
}

func newProvider(preset string) Provider {
	if preset == PresetPiChat { // a chat model thinks for longer than a classifier
		return Provider{Preset: preset, Timeout: 30 * time.Second, MaxRetries: 1}
	}
	return Provider{Preset: preset, Timeout: 4 * time.Second, MaxRetries: 1}
}

func needsAddress(preset string) bool { return preset == "gateway" || preset == "local" }

// A providerPatch holds the fields that one entry of a file gives.
type providerPatch struct {
	Provider
	hasRetries bool
	named      bool // some file spelled its preset out
	place      Warning
}

// A providerChoice is the value of a provider key.
type providerChoice struct {
	entries []providerPatch
	isList  bool
}

// providerKeys reads a provider's fields into p.
//
// A bad preset, protocol or address is kept, and makes that provider fail. Dropping it would send calls and a key
// to the default provider, which the user did not choose.
func providerKeys(p *providerPatch) keys {
	return keys{
		"preset":     func(d *document, n *node) { p.Preset = routeName(d, n, Presets()) },
		"protocol":   func(d *document, n *node) { p.Protocol = routeName(d, n, []string{"systemone", "decisions"}) },
		"baseUrl":    func(d *document, n *node) { p.BaseURL = address(d, n) },
		"model":      func(d *document, n *node) { p.Model, _ = anyText(d, n) },
		"timeoutMs":  func(d *document, n *node) { p.Timeout, _ = span(time.Millisecond, 1, 600_000)(d, n) },
		"maxRetries": func(d *document, n *node) { p.MaxRetries, p.hasRetries = whole(0, 10)(d, n) },
	}
}

func routeName(d *document, n *node, names []string) string {
	name, ok := legible(n)
	if !ok {
		name = describe(n)
	}
	if !slices.Contains(names, name) {
		d.warn(
			n.Line, fmt.Sprintf("%s cannot be %s, so this provider is not asked", n.Path, describe(n)), suggest(name, names))
	}
	return clip(name)
}

// address keeps the value out of its warning, since a URL can hold a password.
func address(d *document, n *node) string {
	written, ok := legible(n)
	if !ok {
		written = describe(n)
	}
	if u, err := url.Parse(written); err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		d.warn(n.Line, n.Path+" is not a web address, so this provider is not asked",
			`write it as "https://gateway.example.com"`)
	}
	return written
}

// providers takes a preset's name, an object, or a list of either.
func providers(d *document, n *node) (providerChoice, bool) {
	items, isList := n.Value.(list)
	switch {
	case !isList:
		items = list{n}
	case len(items) == 0:
		d.warn(n.Line, n.Path+" is an empty list, which is ignored", `name a provider, as in ["typesafe"]`)
	case len(items) > maxProviders:
		d.warn(items[maxProviders].Line, fmt.Sprintf("%s takes %d providers, so the rest are ignored", n.Path, maxProviders),
			"remove some")
		items = items[:maxProviders]
	}
	choice := providerChoice{isList: isList}
	for _, item := range items {
		patch := providerPatch{place: d.warning(item.Line, "", "")}
		switch item.Value.(type) {
		case object:
			walker{keys: providerKeys(&patch)}.walk(d, item, "")
		case string:
			patch.Preset = routeName(d, item, Presets())
		default:
			d.reject(item, "a preset's name or an object", "use "+oneOf(Presets()))
			continue
		}
		choice.entries = append(choice.entries, patch)
	}
	return choice, len(choice.entries) > 0
}

// over lays the choice over the providers chosen so far, and remembers where each was last given.
func (c providerChoice) over(earlier []providerPatch) []providerPatch {
	if only := c.entries[0]; !c.isList && only.Preset == "" {
		// An address or a model can suit only one provider. Limits suit them all.
		result := []providerPatch{only.over(earlier[0])}
		for _, p := range earlier[1:] {
			p.Provider = only.limit(p.Provider)
			result = append(result, p)
		}
		return result
	}
	var result []providerPatch
	for _, entry := range c.entries {
		// A route is inherited from the same preset alone, or one provider's key would go to another's address.
		base := providerPatch{Provider: newProvider(cmp.Or(entry.Preset, "typesafe"))}
		if i := slices.IndexFunc(earlier, func(p providerPatch) bool { return p.Preset == base.Preset }); i >= 0 {
			base = earlier[i]
		} else if !c.isList && base.Preset != PresetPiChat {
			base.Timeout, base.MaxRetries = earlier[0].Timeout, earlier[0].MaxRetries
			if needsAddress(base.Preset) && !earlier[0].named {
				base.BaseURL = earlier[0].BaseURL // it was given to no other preset
			}
		}
		result = append(result, entry.over(base))
	}
	return result
}

func (p providerPatch) over(base providerPatch) providerPatch {
	merged := p.limit(base.Provider)
	merged.Protocol = cmp.Or(p.Protocol, base.Protocol)
	merged.BaseURL = cmp.Or(p.BaseURL, base.BaseURL)
	merged.Model = cmp.Or(p.Model, base.Model)
	return providerPatch{Provider: merged, named: base.named || p.Preset != "", place: p.place}
}

func (p providerPatch) limit(base Provider) Provider {
	base.Timeout = cmp.Or(p.Timeout, base.Timeout)
	if p.hasRetries {
		base.MaxRetries = p.MaxRetries
	}
	return base
}
