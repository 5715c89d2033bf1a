// Package proxy sends HTTP requests the way the user's browser would: through the proxy that the variables
// or the system's settings name. An app that is started by a double click has no variables.
package proxy

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/problem"
)

const (
	// A choice is kept only for a while, because a laptop moves between networks.
	keptFor = time.Minute
	// lookUpTime bounds reading the settings and running their script. After it, no proxy is used.
	lookUpTime = 15 * time.Second
)

// ownNetwork is exempt from the system's proxy. Someone who runs a model nearby does so to keep their data
// there, and usually reaches it without encryption.
var ownNetwork = []string{
	simpleNames, ".local", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "169.254.0.0/16",
	"fc00::/7", "fe80::/10",
}

// Transport is for every request that may leave this computer. If the proxy is at fault, it fails with a
// *problem.Problem that names the proxy.
var Transport http.RoundTripper = shared

var shared = newRouter()

// For returns the proxy for a request, or nil for none. It is for a client that cannot use Transport.
func For(request *http.Request) (*url.URL, error) { return shared.choose(request) }

type router struct {
	inner *http.Transport

	mu     sync.Mutex
	chosen map[url.URL]choice
}

type choice struct {
	via   *url.URL
	until time.Time
}

func newRouter() *router {
	r := &router{inner: http.DefaultTransport.(*http.Transport).Clone(), chosen: map[url.URL]choice{}}
	r.inner.Proxy = r.choose
	r.inner.OnProxyConnectResponse = func(_ context.Context, via *url.URL, _ *http.Request, got *http.Response) error {
		if got.StatusCode == http.StatusOK {
			return nil
		}
		return refused(via, got.StatusCode)
	}
	return r
}

func (r *router) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := r.inner.RoundTrip(request)
	network, _ := errors.AsType[*net.OpError](err)
	unreached := network != nil && network.Op == "proxyconnect"
	if !unreached && (err != nil || response.StatusCode != http.StatusProxyAuthRequired) {
		return response, err
	}
	switch via, _ := r.choose(request); {
	case via == nil:
		return response, err
	case unreached:
		return nil, problem.New(problem.Unreachable, "The proxy at %s could not be reached. "+
			"Connect to its network, or check this computer’s proxy settings, then try again.", via.Host)
	default:
		_ = response.Body.Close()
		return nil, refused(via, response.StatusCode)
	}
}

func refused(via *url.URL, status int) error {
	if status == http.StatusProxyAuthRequired {
		return problem.New(problem.Unreachable, "The proxy at %s asks for a name and password. Set HTTPS_PROXY "+
			"to http://NAME:PASSWORD@%[1]s, or ask whoever runs your network to let this app through.", via.Host)
	}
	return problem.New(problem.Unreachable, "The proxy at %s refused the connection (status %d). "+
		"Check the address, or ask whoever runs your network to allow it.", via.Host, status)
}

// choose returns the proxy for a request, or nil for none. The variables outrank the system's settings.
func (r *router) choose(request *http.Request) (*url.URL, error) {
	// The rest of an address may hold secrets, which a proxy's script should not see.
	site := url.URL{Scheme: request.URL.Scheme, Host: strings.ToLower(request.URL.Host), Path: "/"}
	if isThisComputer(site.Hostname()) {
		return nil, nil
	}
	variables := httpproxy.FromEnvironment()
	if cmp.Or(variables.HTTPSProxy, variables.HTTPProxy) != "" {
		return variables.ProxyFunc()(&site)
	}
	if isExempt(&site, ownNetwork) || isExempt(&site, splitList(variables.NoProxy)) {
		return nil, nil
	}
	r.mu.Lock()
	known := r.chosen[site]
	r.mu.Unlock()
	if time.Now().Before(known.until) {
		return known.via, nil
	}
	via := lookUp(request.Context(), &site)
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.chosen[site] = choice{via, time.Now().Add(keptFor)}
	return via, nil
}

// lookUp asks the system on a goroutine of its own, because some of its calls cannot be interrupted.
func lookUp(ctx context.Context, site *url.URL) *url.URL {
	ctx, cancel := context.WithTimeout(ctx, lookUpTime)
	defer cancel()
	found := make(chan *url.URL, 1)
	go func() {
		defer close(found)
		defer applog.Recover(nil)
		found <- readSettings(ctx).proxyFor(ctx, site)
	}()
	select {
	case via := <-found:
		return via
	case <-ctx.Done():
		return nil
	}
}

func isThisComputer(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsUnspecified()
	}
	return strings.HasSuffix("."+strings.TrimSuffix(host, "."), ".localhost")
}
