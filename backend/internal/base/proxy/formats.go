package proxy

import (
	"cmp"
	"net"
	"net/url"
	"strings"
)

// The readers of each system's format are built everywhere, so that they are tested everywhere.

// fromScutil reads what macOS prints for "scutil --proxy".
func fromScutil(output string) settings {
	var s settings
	values := map[string]string{}
	// Each line is a key and a value, and a value that ends in { opens a nested list.
	var within []string
	for line := range strings.Lines(output) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " : ")
		switch {
		case strings.HasSuffix(value, "{"):
			within = append(within, key)
		case key == "}":
			within = within[:max(len(within)-1, 0)]
		case len(within) == 0:
			values[key] = value
		case len(within) == 1 && within[0] == "ExceptionsList":
			s.exempt = append(s.exempt, value)
		}
	}
	address := func(kind string) string {
		if values[kind+"Enable"] != "1" {
			return ""
		}
		return hostAndPort(values[kind+"Proxy"], values[kind+"Port"])
	}
	s.http, s.https, s.socks = address("HTTP"), address("HTTPS"), address("SOCKS")
	s.automatic, s.script = values["ProxyAutoConfigEnable"] == "1", values["ProxyAutoConfigURLString"]
	if values["ExcludeSimpleHostnames"] == "1" {
		s.exempt = append(s.exempt, simpleNames)
	}
	return s
}

// fromWindows reads Windows' fixed proxies, which are listed by scheme. The one under "" serves every scheme.
func fromWindows(proxies map[string]string, exempt string) settings {
	return settings{
		http: cmp.Or(proxies["http"], proxies[""]), https: cmp.Or(proxies["https"], proxies[""]),
		socks: proxies["socks"], exempt: splitList(exempt),
	}
}

const gnomeSchema = "org.gnome.system.proxy"

// fromGnome reads what "gsettings list-recursively" prints for gnomeSchema.
func fromGnome(output string) settings {
	values := map[string]string{}
	for line := range strings.Lines(output) {
		if fields := strings.SplitN(strings.TrimSpace(line), " ", 3); len(fields) == 3 {
			values[strings.TrimPrefix(fields[0]+"."+fields[1], gnomeSchema+".")] = unquote(fields[2])
		}
	}
	if values["mode"] != "manual" {
		return settings{automatic: values["mode"] == "auto", script: values["autoconfig-url"]}
	}
	address := func(kind string) string { return hostAndPort(values[kind+".host"], values[kind+".port"]) }
	s := settings{http: address("http"), socks: address("socks")}
	if via := parseProxy("http", s.http); via != nil && values["http.use-authentication"] == "true" {
		via.User = url.UserPassword(values["http.authentication-user"], values["http.authentication-password"])
		s.http = via.String()
	}
	s.https = cmp.Or(address("https"), s.http)
	for _, entry := range splitList(strings.Trim(values["ignore-hosts"], "[]")) {
		s.exempt = append(s.exempt, unquote(entry))
	}
	return s
}

// unquote reads a string as gsettings prints it, and leaves any other value as it is.
func unquote(value string) string {
	if len(value) < 2 || !strings.ContainsAny(value[:1], `'"`) {
		return value
	}
	return strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`).Replace(value[1 : len(value)-1])
}

// fromKDE reads the file kioslaverc.
func fromKDE(file string) settings {
	const manual, scripted, discovered = "1", "2", "3"
	values := map[string]string{}
	var group string
	for line := range strings.Lines(file) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			group = line
		} else if key, value, _ := strings.Cut(line, "="); strings.HasPrefix(group, "[Proxy Settings]") {
			// A key may be followed by flags, such as [$e].
			key, _, _ = strings.Cut(key, "[")
			values[key] = value
		}
	}
	// KDE puts a space before the port.
	address := func(key string) string {
		host, port, _ := strings.Cut(values[key], " ")
		if port == "" || port == "0" {
			return host
		}
		return strings.TrimSuffix(host, "/") + ":" + port
	}
	switch values["ProxyType"] {
	case manual:
		return settings{
			http: address("httpProxy"), https: address("httpsProxy"), socks: address("socksProxy"),
			exempt: splitList(values["NoProxyFor"]), reversed: values["ReversedException"] == "true",
		}
	case scripted:
		script := values["Proxy Config Script"]
		if strings.HasPrefix(script, "/") {
			script = "file://" + script
		}
		return settings{automatic: true, script: script}
	default:
		return settings{automatic: values["ProxyType"] == discovered}
	}
}

// hostAndPort is empty if either is not set. People often type a URL where only the host is meant.
func hostAndPort(host, port string) string {
	host = strings.Trim(strings.TrimPrefix(host, "http://"), "/[]")
	if host == "" || port == "" || port == "0" {
		return ""
	}
	return net.JoinHostPort(host, port)
}
