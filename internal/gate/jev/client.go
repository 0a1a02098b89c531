package jev

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"jevpermit/config"
	"jevpermit/config/questions"
)

// maxWait is the longest pause before a retry. A provider that asks for more is given up for this call.
const maxWait = 5 * time.Second

// A Client asks the model for any number of sessions at once, over connections that it keeps alive.
type Client struct {
	paths     config.Paths
	getenv    func(string) string
	userAgent string
	http      *http.Client
	health    ledger
}

// NewClient returns a client that finds keys under paths and through getenv, anew for each request.
func NewClient(paths config.Paths, getenv func(string) string, userAgent string) *Client {
	return &Client{paths: paths, getenv: getenv, userAgent: userAgent, http: &http.Client{
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
			MaxIdleConnsPerHost: 16, IdleConnTimeout: 5 * time.Minute, MaxResponseHeaderBytes: maxReply,
		},
		// A redirect would carry the key and the state to an address that the user did not choose.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Close drops the kept connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Budget is the longest that Ask can take with those providers.
func Budget(providers []config.Provider) time.Duration {
	var total time.Duration
	for _, p := range providers {
		total += p.Timeout + time.Duration(p.MaxRetries)*(maxWait+p.Timeout)
	}
	return total
}

// Ask tries the providers in order until one answers. During an outage it fails at once.
func (c *Client) Ask(ctx context.Context, access Access, request Request) (Answer, *Failure) {
	routes := c.routes(access)
	id := identify(access, routes)
	if failure := c.health.get(id).bar(); failure != nil {
		return Answer{}, failure
	}
	answer, failure := c.failOver(ctx, access, routes, request)
	c.health.record(id, failure)
	return answer, failure
}

func (c *Client) failOver(ctx context.Context, access Access, routes []route, request Request) (Answer, *Failure) {
	var failures []*Failure
	for _, r := range routes {
		var answer Answer
		failure := r.unusable()
		switch {
		case failure == nil:
			answer, failure = retry(ctx, &r, func() (Answer, *Failure) { return c.post(ctx, &r, request) })
		case r.throughLogin(access):
			answer, failure = retry(ctx, &r, func() (Answer, *Failure) { return askAgent(ctx, access, &r, request) })
		}
		if failure == nil {
			return answer, nil
		}
		if ctx.Err() != nil {
			return Answer{}, r.fail(Canceled, "the call was given up before the model answered", "")
		}
		failures = append(failures, failure)
		if r.Preset == config.PresetNone {
			break
		}
	}
	return Answer{}, combine(failures)
}

func retry(ctx context.Context, r *route, attempt func() (Answer, *Failure)) (Answer, *Failure) {
	pauses := backoff.ExponentialBackOff{
		InitialInterval:     500 * time.Millisecond,
		RandomizationFactor: 0.25,
		Multiplier:          2,
		MaxInterval:         maxWait,
	}
	for retries := 0; ; retries++ {
		answer, failure := attempt()
		if failure == nil || !failure.passing || retries >= r.MaxRetries || failure.wait > maxWait {
			return answer, failure
		}
		wait := failure.wait
		if wait <= 0 {
			wait = min(pauses.NextBackOff(), maxWait)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return answer, failure
		}
	}
}

// combine names every provider's problem, under the cause that matters most.
// A provider that turned down the content is up, so that call says nothing of an outage.
func combine(failures []*Failure) *Failure {
	rank := []Cause{NoModel, Rejected, Failed, NoKey}
	combined := *slices.MinFunc(failures, func(a, b *Failure) int {
		return slices.Index(rank,
			a.Cause) - slices.Index(rank, b.Cause)
	})
	var problems []string
	for _, failure := range failures {
		problems = append(problems, failure.Problem)
	}
	combined.Problem = strings.Join(slices.Compact(problems), "; ")
	return &combined
}

// Standing reports on an access without asking the model.
func (c *Client) Standing(access Access) Standing {
	routes := c.routes(access)
	h := c.health.get(identify(access, routes))
	lead := routes[max(0, slices.IndexFunc(routes, func(r route) bool { return r.direct() || r.hasNoAddress() }))]
	standing := Standing{
		Provider: lead.Preset, Model: lead.Model, HasKey: lead.direct() || lead.hasNoAddress() || h.reached,
		NoModel: lead.hasNoAddress(), Degraded: h.degraded, ProbeAt: h.probeAt, Last: h.last,
	}
	for _, r := range routes {
		if standing.Last == nil && r.fault != nil && !r.throughLogin(access) {
			standing.Last = r.unusable()
		}
	}
	return standing
}

// Probe puts a harmless question to the providers if an outage is due a probe, and reports whether the access
// is free of an outage afterwards. If it is not, Standing gives the time of the next probe.
func (c *Client) Probe(ctx context.Context, access Access) bool {
	for c.Standing(access).Degraded {
		if _, failure := c.Ask(ctx, access, greeting()); failure != nil {
			return !c.Standing(access).Degraded
		}
	}
	return true
}

// greeting is a request that holds nothing of the user's.
func greeting() Request {
	return Request{
		State:     json.RawMessage(`{"word":"hello"}`),
		Questions: []questions.Question{{ID: "greeting", Instructions: "Is the word field a greeting?"}},
	}
}
