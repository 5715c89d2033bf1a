package proxy

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// gnome starts a desktop whose real settings are in a file of the test's own. It returns their setter.
func gnome(t *testing.T) (set func(schema, key, value string)) {
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"} {
		t.Setenv(name, "")
		t.Setenv(strings.ToLower(name), "")
	}
	t.Setenv("XDG_CURRENT_DESKTOP", "ubuntu:GNOME")
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	t.Setenv("GSETTINGS_BACKEND", "keyfile")
	if err := exec.Command("gsettings", "list-keys", gnomeSchema).Run(); err != nil {
		t.Skipf("needs gsettings and GNOME's schemas (%v)", err)
	}
	return func(schema, key, value string) {
		output, err := exec.Command("gsettings", "set", gnomeSchema+schema, key, value).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
}

func wantRoutes(t *testing.T, want map[string]string) {
	t.Helper()
	for address, proxy := range want {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
		if via, err := newRouter().choose(request); err != nil || fmt.Sprint(via) != proxy {
			t.Errorf("%s goes through %v (%v), want %s", address, via, err, proxy)
		}
	}
}

const direct = "<nil>"

func TestGnomesSettingsAreFollowed(t *testing.T) {
	set := gnome(t)
	set(".http", "host", "proxy.test")
	set(".http", "port", "3128")
	set("", "ignore-hosts", "['*.corp.test', '192.0.2.0/24']")
	wantRoutes(t, map[string]string{"https://model.test/v1": direct})

	set("", "mode", "manual")
	t.Setenv("NO_PROXY", "own.test")
	wantRoutes(t, map[string]string{
		"https://model.test/v1": "http://proxy.test:3128", "http://ai.corp.test": direct, "http://192.0.2.3": direct,
		"http://192.168.1.5:11434": direct, "http://gpu:8000": direct,
		"https://own.test": direct, "http://localhost:1234": direct, "http://127.0.0.2": direct,
		"http://[::1]:8080": direct, "http://0.0.0.0:11434": direct, "http://ai.localhost": direct,
	})

	set(".http", "use-authentication", "true")
	set(".http", "authentication-user", "ann")
	set(".http", "authentication-password", `"it's a @"`)
	wantRoutes(t, map[string]string{"https://model.test": "http://ann:it%27s%20a%20%40@proxy.test:3128"})

	t.Setenv("HTTPS_PROXY", "http://variable.test:8080")
	wantRoutes(t, map[string]string{"https://model.test": "http://variable.test:8080", "https://0.0.0.0": direct})
}

func TestAScriptChoosesTheProxy(t *testing.T) {
	set := gnome(t)
	// Before 0.5, libproxy runs a script only with a plugin.
	builtIn, _ := filepath.Glob("/usr/lib/*/libproxy/libpxbackend*")
	plugins, _ := filepath.Glob("/usr/lib/*/libproxy/*/modules/pacrunner_*")
	_, err := os.Stat("/usr/share/dbus-1/services/org.gtk.GLib.PACRunner.service")
	if err != nil || len(builtIn)+len(plugins) == 0 {
		t.Skip("needs glib-networking, and a libproxy that runs scripts")
	}
	bus := exec.CommandContext(t.Context(), "dbus-daemon", "--session", "--nofork", "--print-address")
	output, _ := bus.StdoutPipe()
	if err := bus.Start(); err != nil {
		t.Skipf("needs dbus-daemon (%v)", err)
	}
	t.Cleanup(func() { _ = bus.Wait() })
	address, _ := bufio.NewReader(output).ReadString('\n')
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", strings.TrimSpace(address))

	script := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		const text = `function FindProxyForURL(url, host) {
			return url == "https://model.test/" ? "PROXY proxy.test:3128; DIRECT" : "DIRECT" }`
		w.Header().Set("Content-Type", "application/x-ns-proxy-autoconfig")
		fmt.Fprint(w, text)
	}))
	defer script.Close()
	want := map[string]string{"https://model.test/secret": "http://proxy.test:3128", "https://ai.corp.test": direct}

	set("", "mode", "auto")
	set("", "autoconfig-url", script.URL+"/proxy.pac")
	wantRoutes(t, want)

	t.Setenv("XDG_CURRENT_DESKTOP", "KDE")
	file := "[Proxy Settings]\nProxyType=2\nProxy Config Script=" + script.URL + "/proxy.pac\n"
	if err := os.WriteFile(filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "kioslaverc"), []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	wantRoutes(t, want)
}
