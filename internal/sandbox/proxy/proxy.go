// Package proxy is the one way from a sandbox to the network: an HTTP proxy that connects only to listed hosts.
package proxy

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"time"

	"jevpermit/internal/sandbox/hosts"
	"jevpermit/internal/sandbox/wire"
)

const (
	dialTime = 20 * time.Second
	// maxRefused bounds the destinations that a Proxy remembers.
	maxRefused = 16
)

// Rules say where a Proxy may connect.
type Rules struct {
	Hosts hosts.List
	// Registries may be reached too, even at a private address.
	Registries hosts.List
}

// A Proxy serves one call and the processes that it leaves behind.
type Proxy struct {
	server    *http.Server
	transport *http.Transport
	lookUp    func(ctx context.Context, network, host string) ([]netip.Addr, error)
	upstream  func(*http.Request) (*url.URL, error) // the user's own proxy

	mu      sync.Mutex
	rules   Rules
	refused []string
}

// New returns a proxy that is not yet serving.
func New(rules Rules) *Proxy {
	p := &Proxy{rules: rules, lookUp: net.DefaultResolver.LookupNetIP, upstream: http.ProxyFromEnvironment}
	p.server = &http.Server{Handler: p, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	p.transport = &http.Transport{DialContext: p.dialFor, Proxy: p.upstream, DisableCompression: true}
	return p
}

// Serve answers on a listener until Close.
func (p *Proxy) Serve(listener net.Listener) { _ = p.server.Serve(listener) }

// Close stops taking connections.
func (p *Proxy) Close() {
	_ = p.server.Close()
	p.transport.CloseIdleConnections()
}

// SetRules applies to the requests from now on.
func (p *Proxy) SetRules(rules Rules) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rules = rules
}

// Refused lists the destinations that were not listed, as entries that would allow them.
func (p *Proxy) Refused() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.refused)
}

var errNotListed = errors.New("the sandbox does not allow this host")

// permit checks a destination, given as host:port, and reports whether it may be at a private address.
func (p *Proxy) permit(destination string) (mayBePrivate bool, err error) {
	wanted, err := hosts.Parse(destination)
	if err != nil {
		return false, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	_, isAddress := wanted.Address()
	switch {
	case p.rules.Registries.Covers(destination):
		return true, nil
	case p.rules.Hosts.Covers(destination):
		return isAddress || wanted.Name == "localhost", nil
	}
	if wanted.Port == 80 || wanted.Port == 443 {
		wanted.Port = 0
	}
	if len(p.refused) < maxRefused && !slices.Contains(p.refused, wanted.String()) {
		p.refused = append(p.refused, wanted.String())
	}
	return false, errNotListed
}

func destinationOf(address *url.URL) string {
	port := address.Port()
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[address.Scheme]
	}
	return net.JoinHostPort(address.Hostname(), port)
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	fail := func(w http.ResponseWriter, _ *http.Request, err error) {
		status := http.StatusBadGateway
		if errors.Is(err, errNotListed) || errors.Is(err, errPrivate) {
			status = http.StatusForbidden
		}
		http.Error(w, fmt.Sprintf("jev-permit: %s: %v", r.URL.Host, err), status)
	}
	if _, err := p.permit(destinationOf(r.URL)); err != nil {
		fail(w, r, err)
		return
	}
	if r.Method != http.MethodConnect {
		keepAsItIs := func(forwarded *httputil.ProxyRequest) { forwarded.Out.Host = r.URL.Host }
		forward := &httputil.ReverseProxy{
			Rewrite: keepAsItIs, Transport: p.transport, ErrorHandler: fail, FlushInterval: -1, ErrorLog: p.server.ErrorLog,
		}
		forward.ServeHTTP(w, r)
		return
	}
	if err := p.tunnel(w, r); err != nil {
		fail(w, r, err)
	}
}

func (p *Proxy) tunnel(w http.ResponseWriter, r *http.Request) error {
	far, err := p.connect(r.Context(), destinationOf(r.URL))
	if err != nil {
		return err
	}
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return errors.Join(err, far.Close())
	}
	// If either write fails, so does the copying.
	_, _ = io.WriteString(near, "HTTP/1.1 200 Connection established\r\n\r\n")
	_, _ = io.CopyN(far, buffered, int64(buffered.Reader.Buffered()))
	wire.Join(near, far)
	return nil
}

// dialFor is the transport's dialer, which is given the user's own proxy or else a destination.
func (p *Proxy) dialFor(ctx context.Context, _, address string) (net.Conn, error) {
	for _, scheme := range []string{"http", "https"} {
		via, _ := p.upstream(&http.Request{URL: &url.URL{Scheme: scheme, Host: "example.com"}})
		if via != nil && destinationOf(via) == address {
			return (&net.Dialer{Timeout: dialTime}).DialContext(ctx, "tcp", address)
		}
	}
	return p.dial(ctx, address)
}

// connect reaches a destination directly, or through the user's own proxy.
func (p *Proxy) connect(ctx context.Context, destination string) (net.Conn, error) {
	via, err := p.upstream(&http.Request{URL: &url.URL{Scheme: "https", Host: destination}})
	if err != nil || via == nil {
		return p.dial(ctx, destination)
	}
	connection, err := (&net.Dialer{Timeout: dialTime}).DialContext(ctx, "tcp", destinationOf(via))
	if err != nil {
		return nil, err
	}
	request := &http.Request{
		Method: http.MethodConnect,
		URL:    &url.URL{Opaque: destination},
		Host:   destination,
		Header: http.Header{},
	}
	if password, has := via.User.Password(); has {
		request.SetBasicAuth(via.User.Username(), password)
		request.Header = http.Header{"Proxy-Authorization": request.Header["Authorization"]}
	}
	_ = request.Write(connection)                                         // a failure shows in the reply
	reply, err := http.ReadResponse(bufio.NewReader(connection), request) //nolint:bodyclose // the body is the tunnel
	if err == nil && reply.StatusCode != http.StatusOK {
		err = errors.New("your own proxy answered " + reply.Status)
	}
	if err != nil {
		return nil, errors.Join(err, connection.Close())
	}
	return connection, nil
}

var errPrivate = errors.New("it is at a private address; list that address itself to allow it")

// dial looks a name up once, and connects to an address that it has checked.
func (p *Proxy) dial(ctx context.Context, destination string) (net.Conn, error) {
	mayBePrivate, err := p.permit(destination)
	if err != nil {
		return nil, err
	}
	host, port, err := net.SplitHostPort(destination)
	if err != nil {
		return nil, err
	}
	addresses, err := p.lookUp(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	if !mayBePrivate && slices.ContainsFunc(addresses, isPrivate) {
		return nil, errPrivate
	}
	err = errors.New("it has no address")
	for _, address := range addresses {
		var connection net.Conn
		connection, err = (&net.Dialer{Timeout: dialTime}).DialContext(
			ctx, "tcp", net.JoinHostPort(address.Unmap().String(), port))
		if err == nil {
			return connection, nil
		}
	}
	return nil, err
}

// reservedRanges are not public either: "this network", carriers' and VPNs' range, and addresses that wrap IPv4 ones.
var reservedRanges = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("64:ff9b:1::/48"), netip.MustParsePrefix("2002::/16"),
}

// translated is the range through which a network with only IPv6 reaches the IPv4 address in its last four bytes.
var translated = netip.MustParsePrefix("64:ff9b::/96")

func isPrivate(address netip.Addr) bool {
	address = address.Unmap()
	if translated.Contains(address) {
		address, _ = netip.AddrFromSlice(address.AsSlice()[12:])
	}
	return !address.IsGlobalUnicast() || address.IsPrivate() ||
		slices.ContainsFunc(reservedRanges, func(reserved netip.Prefix) bool { return reserved.Contains(address) })
}
