package proxy

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"jevpermit/internal/sandbox/hosts"
)

// A rig is a proxy to which every name leads to loopback, and a plain and a TLS server there.
type rig struct {
	t       *testing.T
	proxy   *Proxy
	client  *http.Client
	ports   map[string]string // by scheme
	reached atomic.Int32
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, proxy: New(Rules{}), ports: map[string]string{}}
	r.proxy.lookUp = func(context.Context, string, string) ([]netip.Addr, error) {
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}
	r.proxy.upstream = func(*http.Request) (*url.URL, error) { return nil, nil }
	r.proxy.transport.Proxy = nil
	count := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { r.reached.Add(1) })
	plain, secure, door := httptest.NewServer(count), httptest.NewTLSServer(count), httptest.NewServer(r.proxy)
	for _, server := range []*httptest.Server{plain, secure, door} {
		t.Cleanup(server.Close)
	}
	t.Cleanup(r.proxy.Close)
	_, r.ports["http"], _ = net.SplitHostPort(plain.Listener.Addr().String())
	_, r.ports["https"], _ = net.SplitHostPort(secure.Listener.Addr().String())
	r.client = secure.Client()
	transport := r.client.Transport.(*http.Transport)
	transport.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: door.Listener.Addr().String()})
	transport.DisableKeepAlives = true
	transport.TLSClientConfig.ServerName = "example.com" // as the test server's certificate has it
	return r
}

func (r *rig) reaches(scheme, host string) bool {
	before := r.reached.Load()
	if response, err := r.client.Get(scheme + "://" + host + ":" + r.ports[scheme]); err == nil {
		_ = response.Body.Close()
	}
	return r.reached.Load() > before
}

func TestOnlyListedHostsAreReached(t *testing.T) {
	for _, scheme := range []string{"http", "https"} {
		for _, c := range []struct {
			why, listed, registry, asked string
			reaches                      bool
		}{
			{"nothing is listed", "", "", "localhost", false},
			{"localhost itself is listed", "localhost:PORT", "", "localhost", true},
			{"the address itself is listed", "127.0.0.1:PORT", "", "127.0.0.1", true},
			{"another port is listed", "localhost:1", "", "localhost", false},
			{"a listed name leads to a private address", "a.test:PORT", "", "a.test", false},
			{"a registry may be at a private address", "", "a.test:PORT", "a.test", true},
			{"a name only ends like the registry", "", "a.test:PORT", "nota.test", false},
		} {
			r := newRig(t)
			list := func(entry string) hosts.List {
				return hosts.ParseList(strings.Fields(strings.ReplaceAll(entry, "PORT", r.ports[scheme])))
			}
			r.proxy.SetRules(Rules{Hosts: list(c.listed), Registries: list(c.registry)})
			if got := r.reaches(scheme, c.asked); got != c.reaches {
				t.Errorf("%s, where %s: reached is %v", scheme, c.why, got)
			}
		}
	}
}

func TestARefusedHostIsNamedOnceAsAnEntryThatWouldAllowIt(t *testing.T) {
	r := newRig(t)
	r.reaches("https", "a.test")
	r.reaches("https", "a.test")
	if got, want := r.proxy.Refused(), []string{"a.test:" + r.ports["https"]}; !slices.Equal(got, want) {
		t.Errorf("refused %q, want %q", got, want)
	}
}

func TestWhichAddressesArePrivate(t *testing.T) {
	for want, addresses := range map[bool]string{
		true:  "127.0.0.2 10.1.2.3 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 ::1 fd00::1 ::ffff:10.1.2.3 64:ff9b::a01:203",
		false: "203.0.113.7 2001:db8::1 64:ff9b::cb00:7107",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if isPrivate(netip.MustParseAddr(address)) != want {
				t.Errorf("%s: private is %v", address, !want)
			}
		}
	}
}
