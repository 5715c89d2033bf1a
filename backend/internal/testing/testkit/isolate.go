package testkit

import (
	"os"
	"strings"
	"testing"
)

// Isolate cuts a test off from the user's settings, keys and servers: it gets an
// empty working folder and home, and the local model at modelURL.
func Isolate(t testing.TB, modelURL string) {
	t.Helper()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		for _, prefix := range []string{
			"SQL_AGENT_", "OPENROUTER_", "OPENAI_", "GOOGLE_", "ANTHROPIC_", "LOCAL_MODEL_", "DATABASE_FILE", "DB_URLS",
			"SQL_PLANNER_", "LANGSMITH_",
		} {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "")
			}
		}
	}
	t.Chdir(t.TempDir())
	t.Setenv("SQL_AGENT_HOME", t.TempDir())
	// With notes on, each answer would call the model once more.
	t.Setenv("SQL_AGENT_MEMORY_ENABLED", "false")
	t.Setenv("SQL_AGENT_MODEL_PROVIDER", "local")
	t.Setenv("LOCAL_MODEL_BASE_URL", modelURL)
	t.Setenv("HF_ENDPOINT", modelURL)
}
