package config_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/zalando/go-keyring"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm/provider"
)

type variables = map[string]string

// machine is a user's computer with nothing set up: its own home, working folder and
// keyring, and no local server.
type machine struct {
	*testing.T
	home     string
	keyring  *fakeKeyring
	patience time.Duration
}

func newMachine(t *testing.T, env variables) *machine {
	t.Helper()
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		for _, prefix := range []string{
			"SQL_AGENT_", "OPENROUTER_", "OPENAI_", "GOOGLE_", "ANTHROPIC_", "LOCAL_MODEL_", "DATABASE_", "DB_",
		} {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "")
			}
		}
	}
	m := &machine{T: t, home: t.TempDir(), keyring: &fakeKeyring{secrets: variables{}}, patience: time.Minute}
	t.Chdir(t.TempDir())
	t.Setenv("SQL_AGENT_HOME", m.home)
	t.Setenv("SQL_AGENT_LOCAL_SERVERS", modelServer(t, "<html>Some other program</html>"))
	for name, value := range env {
		t.Setenv(name, value)
	}
	return m
}

func (m *machine) start(flags config.Overrides) *config.Config {
	m.Helper()
	c, err := config.Load(flags)
	if err != nil {
		m.Fatalf("Load: %v", err)
	}
	c.UseKeyring(m.keyring, m.patience)
	return c
}

func (m *machine) restart() *config.Config { return m.start(config.Overrides{}) }

func (m *machine) write(path, content string) {
	m.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		m.Fatal(err)
	}
}

func (m *machine) read(path string) string {
	m.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		m.Fatal(err)
	}
	return string(content)
}

func (m *machine) settingsFile() string { return filepath.Join(m.home, "settings.json") }

func save(t testing.TB, c *config.Config, connection config.Connection) config.Settings {
	t.Helper()
	settings, err := c.Save(t.Context(),
		config.SettingsChange{Connection: connection, Mode: "direct", TimeoutSeconds: 45, MaxRetries: 2, MaxRows: 50})
	if err != nil {
		t.Fatalf("Save: %v", err)
	}
	return settings
}

func describe(e provider.Endpoint) string {
	return strings.TrimSpace(strings.Join([]string{string(e.Provider), e.BaseURL, e.Model, e.Key}, " "))
}

// wantEndpoint takes the provider, address, model and any key, with spaces between.
func wantEndpoint(t testing.TB, c *config.Config, want string) {
	t.Helper()
	if endpoint, err := c.Endpoint(t.Context()); err != nil || describe(endpoint) != want {
		t.Errorf("got %q, %v; want %q", describe(endpoint), err, want)
	}
}

func wantNoModel(t testing.TB, c *config.Config, phrase string) {
	t.Helper()
	_, err := c.Endpoint(t.Context())
	wantProblem(t, err, problem.NoModel, phrase)
}

// wantProblem also checks that the message does not hold the tests' password.
func wantProblem(t testing.TB, err error, kind problem.Kind, phrase string) {
	t.Helper()
	if !problem.Is(err, kind) || !strings.Contains(err.Error(), phrase) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %#v; want %s with %q", err, kind, phrase)
	}
}

func formOf(settings config.Settings, id provider.ID) config.ProviderSettings {
	for _, form := range settings.Providers {
		if form.ID == id {
			return form
		}
	}
	return config.ProviderSettings{}
}

// modelServer answers /v1/models with list, and returns its base URL.
func modelServer(t *testing.T, list string) string {
	mux := http.NewServeMux()
	mux.HandleFunc("/v1/models", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(list)) })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

type fakeKeyring struct {
	// A test holds prompt for as long as the keyring is to be locked.
	prompt sync.Mutex

	mu      sync.Mutex
	secrets variables
	calls   int
	broken  error
}

func (k *fakeKeyring) use(action func() error) error {
	k.mu.Lock()
	k.calls++
	k.mu.Unlock()
	k.prompt.Lock()
	defer k.prompt.Unlock()
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.broken != nil {
		return k.broken
	}
	return action()
}

func (k *fakeKeyring) Get(_, user string) (secret string, err error) {
	err = k.use(func() error {
		if secret = k.secrets[user]; secret == "" {
			return keyring.ErrNotFound
		}
		return nil
	})
	return secret, err
}

func (k *fakeKeyring) Set(_, user, secret string) error {
	return k.use(func() error { k.secrets[user] = secret; return nil })
}

func (k *fakeKeyring) Delete(_, user string) error {
	return k.use(func() error { delete(k.secrets, user); return nil })
}

func (k *fakeKeyring) counts() (calls, secrets int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.calls, len(k.secrets)
}

func (k *fakeKeyring) fail(err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.broken = err
}
