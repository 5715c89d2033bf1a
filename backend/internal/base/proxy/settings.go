package proxy

import (
	"cmp"
	"context"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
)

// settings are a system's proxy settings. The zero value means no proxy.
type settings struct {
	// automatic says that a script (a PAC file) chooses. If script is empty, it is looked for on the network.
	automatic bool
	script    string
	// Each of these is a host and port, or a URL, or empty.
	http, https, socks string
	// exempt lists the sites that are reached directly or, with reversed, the only ones that are not.
	exempt   []string
	reversed bool
}

func (s settings) proxyFor(ctx context.Context, site *url.URL) *url.URL {
	if s.automatic {
		if via := parseProxy("http", runScript(ctx, s.script, site.String())); via != nil {
			return via
		}
	}
	if isExempt(site, s.exempt) != s.reversed {
		return nil
	}
	address := s.http
	if site.Scheme == "https" {
		address = s.https
	}
	return cmp.Or(parseProxy("http", address), parseProxy("socks5", s.socks))
}

// parseProxy returns nil if the address names no host.
func parseProxy(defaultScheme, address string) *url.URL {
	if !strings.Contains(address, "://") {
		address = defaultScheme + "://" + address
	}
	via, err := url.Parse(address)
	if err != nil || via.Hostname() == "" {
		return nil
	}
	if via.Scheme == "socks" {
		via.Scheme = "socks5"
	}
	return via
}

// simpleNames is the exemption of every host that has no dot in its name.
const simpleNames = "<local>"

// isExempt takes the forms of all the systems: a name, which covers its subdomains, a pattern with *, either
// with a port, and a range of addresses.
func isExempt(site *url.URL, exempt []string) bool {
	host := site.Hostname()
	return slices.ContainsFunc(exempt, func(entry string) bool {
		entry = strings.TrimPrefix(strings.ToLower(entry), site.Scheme+"://")
		if entry == simpleNames {
			return !strings.ContainsAny(host, ".:")
		}
		if network, bits, isRange := strings.Cut(entry, "/"); isRange {
			if !strings.Contains(network, ":") {
				// macOS writes 169.254.0.0/16 as 169.254/16.
				network += strings.Repeat(".0", max(3-strings.Count(network, "."), 0))
			}
			addresses, _ := netip.ParsePrefix(network + "/" + bits)
			address, _ := netip.ParseAddr(host)
			return addresses.Contains(address)
		}
		entry = strings.TrimPrefix(entry, ".")
		return slices.ContainsFunc([]string{host, site.Host}, func(name string) bool {
			matches, _ := path.Match(entry, name)
			return matches || strings.HasSuffix(name, "."+entry)
		})
	})
}

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(",; ", r) })
}
