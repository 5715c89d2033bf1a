package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/zalando/go-keyring"
)

func TestNeedsLocalModel(t *testing.T) {
	tests := []struct {
		name, dotEnv string
		want         bool
	}{
		{"nothing is set up", "", true},
		{"local is chosen but not running", "SQL_AGENT_MODEL_PROVIDER=local", true},
		{"a key is set", "OPENAI_API_KEY=secret", false},
		{"a hosted provider lacks its key", "SQL_AGENT_MODEL_PROVIDER=openai", false},
		{"a setting is faulty", "SQL_AGENT_MAX_ROWS=many", false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			startAfresh(t, test.dotEnv)
			if got := needsLocalModel(t.Context()); got != test.want {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}

func TestNeedsDatabase(t *testing.T) {
	tests := []struct {
		name, dotEnv string
		want         bool
	}{
		{"none is named", "", true},
		{"a missing file is named", "DATABASE_FILE=typo.db", false},
		{"a URL is named", `DB_URLS={"default": "sqlite:///shop.db"}`, false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			startAfresh(t, test.dotEnv)
			if got := needsDatabase(); got != test.want {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}

// startAfresh leaves dotEnv as the only source of settings.
func startAfresh(t *testing.T, dotEnv string) {
	t.Helper()
	keyring.MockInit()
	noModels := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(noModels.Close)

	for _, name := range []string{
		"SQL_AGENT_MODEL_PROVIDER", "SQL_AGENT_MAX_ROWS", "LOCAL_MODEL_BASE_URL", "LOCAL_MODEL_NAME",
		"OPENROUTER_API_KEY", "OPENAI_API_KEY", "GOOGLE_API_KEY", "ANTHROPIC_API_KEY",
		"DATABASE_FILE", "SQL_AGENT_DB_PATH", "DB_URLS",
	} {
		t.Setenv(name, "")
	}
	t.Setenv("SQL_AGENT_HOME", t.TempDir())
	t.Setenv("SQL_AGENT_LOCAL_SERVERS", noModels.URL)
	t.Chdir(t.TempDir())
	if err := os.WriteFile(".env", []byte(dotEnv), 0o600); err != nil {
		t.Fatal(err)
	}
}
