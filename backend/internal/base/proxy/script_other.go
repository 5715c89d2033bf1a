//go:build !linux

package proxy

import (
	"context"

	"github.com/mattn/go-ieproxy"
)

// runScript has the system run the script. It returns "" for no proxy, or on failure. On macOS this needs
// cgo, so only the window does it.
func runScript(_ context.Context, script, site string) string {
	return (&ieproxy.ProxyScriptConf{Active: true, PreConfiguredURL: script}).FindProxyForURL(site)
}
