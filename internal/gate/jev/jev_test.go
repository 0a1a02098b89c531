package jev

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"jevpermit/config"
	"jevpermit/config/questions"
	"jevpermit/internal/lab"
)

const answered = `{"model":"m","answers":{"a":{"type":"noul","noul":0.2}},"usage":{"input_tokens":1000,` +
	`"output_tokens":null}}`

var request = Request{
	State:     json.RawMessage(`{"command":"ls"}`),
	Questions: []questions.Question{{ID: "a", Instructions: "?", True: "y", False: "n"}},
}

func provider(preset, baseURL string) config.Provider {
	return config.Provider{Preset: preset, BaseURL: baseURL, Timeout: 30 * time.Second}
}

func newClient(t *testing.T, env map[string]string) *Client {
	c := NewClient(config.Paths{Agent: t.TempDir()}, func(name string) string { return env[name] }, "tester")
	t.Cleanup(c.Close)
	return c
}

func replying(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestEachPresetsAddress(t *testing.T) {
	for preset, want := range map[string]string{
		"typesafe": "https://api.typesafe.ai/v1/systemone", "openrouter": "https://openrouter.ai/api/alpha/decisions",
		"opencode":          "https://opencode.ai/inference/systemone/v1/systemone",
		"vercel-ai-gateway": "https://ai-gateway.vercel.sh/typesafe/v1/systemone",
		cloudflare:          "https://api.cloudflare.com/client/v4/accounts/id/ai/run",
	} {
		lab.Same(t, newRoute(provider(preset, ""), "id").url.String(), want)
	}
}

func TestEachPresetsRequest(t *testing.T) {
	for _, c := range []struct{ preset, variable, path, model string }{
		{"typesafe", "TYPESAFE_AI_API_KEY", "/v1/systemone", `"model":"jev-1.13.0"`},
		{"gateway", config.OwnKeyVariable, "/api/alpha/decisions", `"model":"typesafe/jev-1.13"`},
		{"openrouter", "OPENROUTER_API_KEY", "/api/alpha/decisions", `"model":"typesafe/jev-1.13"`},
		{"opencode", "OPENCODE_API_KEY", "/v1/systemone", `"model":"jev-1.13"`},
		{"vercel-ai-gateway", "AI_GATEWAY_API_KEY", "/v1/systemone", `"model":"typesafe-ai/jev-1.13.0"`},
		{cloudflare, "CLOUDFLARE_API_KEY", "/client/v4/accounts/id/ai/run", `{"input":{"questions"`},
		{"local", config.OwnKeyVariable, "/v1/systemone", `{"questions"`},
	} {
		server := lab.NewJev(t)
		seen := make(chan string, 1)
		reply := strings.Replace(answered, `"m"`, `"jev-1"`, 1)
		if c.preset == cloudflare {
			reply = `{"success":true,"result":{"state":"Completed","result":` + reply + `}}`
		}
		server.Handle(func(w http.ResponseWriter, r *http.Request) {
			seen <- r.URL.Path + "|" + r.Header.Get("Authorization") + "|" + r.UserAgent()
			fmt.Fprint(w, reply)
		})
		client := newClient(t, map[string]string{c.variable: "key", config.AccountVariable: "id"})
		answer, failure := client.Ask(
			t.Context(), Access{Providers: []config.Provider{provider(c.preset, server.URL)}}, request)
		lab.Same(t, failure, nil)
		lab.Same(t, answer.Readings["a"], 0.2)
		lab.Same(t, answer.USD > 0, c.preset != "local")
		lab.Same(t, <-seen, c.path+"|"+map[bool]string{true: "Bearer key"}[c.preset != "local"]+"|tester")
		lab.Says(t, server.Requests()[0], c.model, `"state":{"command":"ls"}`,
			`"a":{"type":"noul","instructions":"?","criteria":{"false":"n","true":"y"}}`)
	}
}

func TestEachKindOfErrorNamesItsCause(t *testing.T) {
	server := lab.NewJev(t)
	client := newClient(t, map[string]string{config.OwnKeyVariable: "the-key"})
	for _, c := range []struct {
		status     int
		body, says string
		cause      Cause
		passing    bool
	}{
		{400, `{"detail":{"error_type":"max_tokens_exceeded"}}`, "too large", Rejected, false},
		{400, `{"detail":[{"msg":"no such model"}]}`, "no such model", Failed, false},
		{401, `{"error":{"message":"bad the-key"}}`, "refused the key (HTTP 401: bad <redacted>)", Failed, false},
		{402, `{}`, "no credit", Failed, false},
		{403, `{}`, "no access", Failed, false},
		{403, `<html>`, "firewall", Rejected, false},
		{404, ``, "no such route", Failed, false},
		{307, ``, "redirect", Failed, false},
		{429, ``, "limiting", Failed, true},
		{529, ``, "is failing", Failed, true},
		{200, `<p>`, "not JSON", Failed, false},
		{200, `{"answers":{}}`, "no reading for a", Failed, false},
		{200, `{"answers":{"a":{"noul":7}}}`, "outside 0..1", Failed, false},
		{200, `{"success":false,"errors":[{"message":"over quota"}]}`, "over quota", Failed, false},
		{200, strings.Repeat(" ", maxReply) + answered, "over 1 MiB", Failed, false},
	} {
		server.Handle(replying(c.status, c.body))
		_, failure := client.Ask(t.Context(), Access{Providers: []config.Provider{provider("gateway", server.URL)}}, request)
		lab.Says(t, failure.Problem, c.says)
		lab.Same(t, []any{failure.Cause, failure.passing}, []any{c.cause, c.passing})
	}
}

type transport func() *http.Response

func (f transport) RoundTrip(*http.Request) (*http.Response, error) { return f(), nil }

func TestARetryWaitsAsLongAsTheProviderAsks(t *testing.T) {
	for _, c := range []struct {
		header http.Header
		waits  time.Duration // none if it gives up
	}{
		{http.Header{"Retry-After": {"2"}}, 2 * time.Second},
		{http.Header{"Retry-After": {"2"}, "Retry-After-Ms": {"70"}}, 70 * time.Millisecond},
		{http.Header{"Retry-After": {"Sat, 01 Jan 2000 00:00:03 GMT"}}, 3 * time.Second},
		{http.Header{"Retry-After": {"600"}}, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, status, start := newClient(t, nil), 429, time.Now()
			client.http.Transport = transport(func() *http.Response {
				defer func() { status = 200 }()
				return &http.Response{StatusCode: status, Header: c.header, Body: io.NopCloser(strings.NewReader(answered))}
			})
			retrying := provider("local", "http://localhost")
			retrying.MaxRetries = 1
			_, failure := client.Ask(t.Context(), Access{Providers: []config.Provider{retrying}}, request)
			lab.Same(t, []any{time.Since(start), failure == nil}, []any{c.waits, c.waits > 0})
		})
	}
}

func TestFailoverKeepsEachKeyToItsProviderAndTheConnectionAlive(t *testing.T) {
	var mu sync.Mutex
	keys, ports := []string{}, map[string]bool{}
	server := func(status int) string {
		j := lab.NewJev(t)
		j.Handle(func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			keys, ports[r.RemoteAddr] = append(keys, r.Header.Get("Authorization")), true
			replying(status, answered)(w, r)
		})
		return j.URL
	}
	client := newClient(t, map[string]string{config.OwnKeyVariable: "own", "OPENROUTER_API_KEY": "engine's"})
	access := Access{
		Providers: []config.Provider{
			provider("gateway", server(500)),
			provider("opencode", server(200)),
			provider("openrouter", server(200)),
		},
		Env: map[string]string{"OPENROUTER_API_KEY": "session's"},
	}
	for range 2 {
		answer, _ := client.Ask(t.Context(), access, request)
		lab.Same(t, answer.Provider, "openrouter")
	}
	lab.Same(t, keys, []string{"Bearer own", "Bearer session's", "Bearer own", "Bearer session's"})
	lab.Same(t, len(ports), 2)
	lab.Says(t, newRoute(provider("gateway", "http://example.com"), "").fault.Error(), "plain http")
}

func TestLoginStoresOnlyAKeyThatWorksAndKeepsTwoGatewaysApart(t *testing.T) {
	first, second, client := lab.NewJev(t), lab.NewJev(t), newClient(t, nil)
	providers := []config.Provider{provider("gateway", first.URL), provider("openrouter", second.URL)}
	store := func(name, key string) error {
		login, err := client.Login(providers, name)
		if err == nil {
			_, err = login.Store(context.Background(), key)
		}
		return err
	}
	first.Handle(replying(401, "{}"))
	for _, c := range [][3]string{{"", "bad", "refused the key"}, {"", " \n", "empty"}, {"", "two words", "no key"},
		{"nobody", "a", "is no provider"}, {"local", "a", "takes no key"}} {
		lab.Says(t, store(c[0], c[1]).Error(), c[2])
	}
	lab.Same(t, lab.Read(client.paths.Key(decisions)), "")
	first.Answer(nil)
	lab.Must(t, errors.Join(store("openrouter", "\ufeffsecond\r\n"), store(decisions, "first")))
	routes := client.routes(Access{Providers: providers})
	lab.Same(t, []string{routes[0].key, routes[1].key}, []string{"first", "second"})
	info, err := os.Stat(routes[0].keySource)
	lab.Must(t, err)
	lab.Same(t, info.Mode().Perm(), 0o600)
}

func TestAKeyStoredByTheOriginalExtensionIsFound(t *testing.T) {
	client := newClient(t, map[string]string{"TYPESAFE_API_KEY": "variable"})
	lab.Must(t, config.WritePrivate(client.paths.Agent+"/secrets/pi-jev-permit-systemone-api-key", "stored\n"))
	lab.Same(t, client.routes(Access{Providers: config.Default().Providers})[0].key, "stored")
}
