package proxy_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/tracing"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/llm/localmodel"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/llm/signin"
	"sqlqueryagent/backend/internal/testing/llamatest"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

// behindProxy starts a proxy, and names it in the desktop's settings alone. It returns a site that only the
// proxy can reach. The site's name is new each time, because the choice for a site is remembered.
func behindProxy(t *testing.T, serve http.HandlerFunc) (proxy *httptest.Server, site string) {
	proxy = httptest.NewServer(serve)
	t.Cleanup(proxy.Close)
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"} {
		t.Setenv(name, "")
		t.Setenv(strings.ToLower(name), "")
	}
	folder := t.TempDir()
	t.Setenv("XDG_CURRENT_DESKTOP", "KDE")
	t.Setenv("XDG_CONFIG_HOME", folder)
	address := strings.Replace(proxy.URL, "//", "//ann:hunter2@", 1)
	file := fmt.Sprintf("[Proxy Settings]\nProxyType=1\nhttpProxy=%s\nhttpsProxy=%[1]s\n", address)
	if err := os.WriteFile(filepath.Join(folder, "kioslaverc"), []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	return proxy, rand.Text() + ".test"
}

// clients does each thing that leaves this computer, against the site at base.
func clients(t *testing.T, base string) map[string]error {
	t.Setenv("PATH", llamatest.ServerFolder(t))
	errs := map[string]error{}
	client := provider.New(provider.Endpoint{Provider: provider.OpenRouter, BaseURL: base + "/v1"})
	_, errs["asking"] = client.Reply(t.Context(), llm.Request{}, nil)
	_, errs["listing"] = client.Models(t.Context())
	_, errs["signing in"] = signin.OpenRouter(t.Context(), base+"/v1", func(link string) error {
		page, _ := url.Parse(link)
		response, err := http.Get(page.Query().Get("callback_url") + "?code=right")
		if err != nil {
			return err
		}
		return response.Body.Close()
	})
	manager := localmodel.NewManager(t.TempDir(), base)
	defer manager.Stop()
	_, errs["downloading"] = manager.Serve(t.Context(), "qwen3-4b")
	return errs
}

func TestEveryClientGoesThroughTheSystemsProxy(t *testing.T) {
	model := llmtest.NewServer(t, llmtest.Text("ok"))
	relayTo := func(address string) http.Handler {
		target, _ := url.Parse(strings.TrimSuffix(address, "/v1"))
		return httputil.NewSingleHostReverseProxy(target)
	}
	routes := http.NewServeMux()
	routes.Handle("/", relayTo(llamatest.Hub(t, llamatest.Weights(t, model.URL), nil)))
	routes.Handle("/v1/", relayTo(model.URL))
	routes.HandleFunc("/v1/auth/keys", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"key":"k"}`) })
	routes.HandleFunc("POST /api/v1/otel/v1/traces", func(http.ResponseWriter, *http.Request) {})
	_, site := behindProxy(t, func(w http.ResponseWriter, r *http.Request) {
		// Otherwise the server closes the request's body as the reply begins, which can break the relay's stream.
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		routes.ServeHTTP(w, r)
	})

	errs := clients(t, "http://"+site)
	tracer := tracing.New(&config.Tracing{Endpoint: "http://" + site + "/api/v1"})
	_, end := tracer.Begin(t.Context(), tracing.Run{})
	end(agent.NewAnswer())
	errs["tracing"] = tracer.Close()
	for name, err := range errs {
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAProxyThatIsInTheWayIsNamed(t *testing.T) {
	for _, c := range []struct {
		scheme string
		status int
		want   string
	}{
		{"https", http.StatusProxyAuthRequired, "asks for a name and password"},
		{"http", http.StatusProxyAuthRequired, "asks for a name and password"},
		{"https", http.StatusForbidden, "refused the connection (status 403)"},
		{"https", 0, "could not be reached"},
	} {
		proxy, site := behindProxy(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(c.status) })
		if c.status == 0 {
			proxy.Close()
		}
		want := fmt.Sprintf("The proxy at %s %s", proxy.Listener.Addr(), c.want)
		for name, err := range clients(t, c.scheme+"://"+site) {
			if !problem.Is(err, problem.Unreachable) || !strings.HasPrefix(err.Error(), want) ||
				strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%s: got %v, want %s", name, err, want)
			}
		}
	}
}
