package jev

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"jevpermit/config"
)

const (
	// MaxKey is the longest key that is taken, in bytes.
	MaxKey = 8 << 10
	// proofTime allows for a first connection, which a judgment's own limit does not.
	proofTime = 10 * time.Second
	// charsPerToken is how the provider counts, roughly.
	charsPerToken = 3.8
)

// A Login is the provider that a key is to be proved on and stored for.
type Login struct {
	client *Client
	route  route
}

// Login picks a provider by its preset or its protocol, or with no name the first.
func (c *Client) Login(providers []config.Provider, name string) (*Login, error) {
	routes := c.routes(Access{Providers: providers})
	i := slices.IndexFunc(routes, func(r route) bool { return name == "" || r.Preset == name || r.Protocol == name })
	if preset := strings.Replace(name, systemOne, "typesafe", 1); i < 0 && slices.Contains(config.Presets(), preset) {
		provider := config.Default().Providers[0]
		provider.Preset, i = preset, len(providers)
		routes = c.routes(Access{Providers: append(slices.Clip(providers), provider)})
	}
	switch {
	case i < 0 && name == decisions:
		return nil, errors.New(
			`no provider in the config speaks that protocol; set "provider" first, or name a ` +
				`preset, as in ` + "`login openrouter`",
		)
	case i < 0:
		return nil, fmt.Errorf("%q is no provider; name one of %s, or the protocol %s or %s",
			name, strings.Join(config.Presets(), ", "), systemOne, decisions)
	case routes[i].preset.keyless || routes[i].hasNoAddress():
		return nil, fmt.Errorf("the %s preset takes no key; name another, as in `login typesafe`", routes[i].Preset)
	case routes[i].fault != nil:
		return nil, fmt.Errorf("%w; set that in %s first", routes[i].fault, c.paths.Config())
	}
	return &Login{c, routes[i]}, nil
}

// String names the provider, and the host that the key will be sent to.
func (l *Login) String() string { return l.route.Preset + " (" + l.route.url.Host + ")" }

// Store proves a key with one question on the real route, and only then stores it. It returns what to tell the user.
func (l *Login) Store(ctx context.Context, key string) (string, error) {
	r := l.route
	overridden := r.keySource == config.OwnKeyVariable
	r.key = trimKey(key)
	switch {
	case r.key == "":
		return "", errors.New("the key is empty, so nothing was stored")
	case len(r.key) > MaxKey || strings.ContainsFunc(r.key, func(c rune) bool { return c <= ' ' || c >= unicode.MaxASCII }):
		return "", errors.New("that is no key, which is one word of plain characters; nothing was stored")
	}
	answer, failure := l.client.prove(ctx, r)
	if failure != nil {
		return "", fmt.Errorf("%s; nothing was stored", failure.Problem)
	}
	file := l.client.paths.Key(r.slot())
	owner := ownerOf(file, readKey(file))
	if readKey(file) != "" && owner != r.url.Host && (owner != "" || !r.firstOfSlot) {
		file = l.client.hostFile(r.slot(), r.url.Host)
	} else if err := config.WritePrivate(ownerFile(file), r.url.Host+" "+digestOf(r.key)+"\n"); err != nil {
		return "", err
	}
	if err := config.WritePrivate(file, r.key+"\n"); err != nil {
		return "", err
	}
	message := fmt.Sprintf("The key works: %s answered. It is stored in %s.", answer.Model, file)
	if overridden {
		message += " " + config.OwnKeyVariable + " is set, and comes before it."
	}
	return message, nil
}

func (c *Client) prove(ctx context.Context, r route) (Answer, *Failure) {
	r.Timeout = max(r.Timeout, proofTime)
	request := greeting()
	return retry(ctx, &r, func() (Answer, *Failure) { return c.post(ctx, &r, request) })
}

// A Trial is what came of putting one question to a provider.
type Trial struct {
	Provider, Model string
	KeySource       string   // the variable or file; empty if there is no key
	Failure         *Failure // nil if it answered
}

// Try puts one question to each provider that can be asked directly.
func (c *Client) Try(ctx context.Context, providers []config.Provider) []Trial {
	var trials []Trial
	for _, r := range c.routes(Access{Providers: providers}) {
		trial := Trial{Provider: r.Preset, Model: r.Model, KeySource: r.keySource, Failure: r.unusable()}
		if trial.Failure == nil {
			var answer Answer
			answer, trial.Failure = c.prove(ctx, r)
			if trial.Failure == nil {
				trial.Model = answer.Model
			}
		}
		trials = append(trials, trial)
	}
	return trials
}

// Estimate is the list price of a request to a provider, in dollars.
func Estimate(provider config.Provider, request Request) float64 {
	size := len(request.State)
	for _, q := range request.Questions {
		size += len(q.Instructions) + len(q.True) + len(q.False)
	}
	r := newRoute(provider, "")
	return price(&r, r.Model, int(float64(size)/charsPerToken))
}
