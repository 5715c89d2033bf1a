package release_test

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
)

// variable is an environment variable, and the way to see that it is obeyed. SERVER stands for the test's server.
type variable struct {
	// setting is NAME=value, and others are the variables that it needs in order to have an effect.
	setting string
	others  []string
	// command is split at spaces.
	command string
	// sign appears in the output, in a request or in a file's name, but only if the variable is set.
	sign string
}

func variables() []variable {
	const (
		ask  = "ask Sales? --json --db shop.db"
		plan = "plan Sales? --json --db shop.db"
	)
	openRouter := []string{"SQL_AGENT_MODEL_PROVIDER=openrouter", "OPENROUTER_API_KEY=key"}
	openAI := []string{"SQL_AGENT_MODEL_PROVIDER=openai", "OPENAI_API_KEY=key"}
	tracing := []string{"LANGSMITH_TRACING=true", "LANGSMITH_API_KEY=key"}
	return []variable{
		{"SQL_AGENT_MODEL_PROVIDER=openai", []string{"OPENAI_API_KEY=chosen"}, ask, "Bearer chosen"},
		{"OPENROUTER_API_KEY=chosen", openRouter, ask, "Bearer chosen"},
		{"OPENROUTER_MODEL=chosen", openRouter, ask, `"model":"chosen"`},
		{"OPENROUTER_BASE_URL=SERVER/chosen", openRouter, ask, "POST /chosen/"},
		{"OPENROUTER_SITE_URL=SERVER/chosen", openRouter, ask, "/chosen\r\n"},
		{"OPENROUTER_APP_NAME=chosen", openRouter, ask, "Title: chosen"},
		{"OPENAI_API_KEY=chosen", openAI, ask, "Bearer chosen"},
		{"OPENAI_MODEL=chosen", openAI, ask, `"model":"chosen"`},
		{"OPENAI_BASE_URL=SERVER/chosen", openAI, ask, "POST /chosen/"},
		{"GOOGLE_API_KEY=chosen", nil, ask + " --provider gemini --base-url SERVER/v1", "Bearer chosen"},
		{"ANTHROPIC_API_KEY=chosen", nil, ask + " --provider anthropic --base-url SERVER/v1", "Bearer chosen"},
		{"LOCAL_MODEL_API_KEY=chosen", nil, ask, "Bearer chosen"},
		{"LOCAL_MODEL_NAME=chosen", nil, ask, `"model":"chosen"`},
		{"LOCAL_MODEL_BASE_URL=SERVER/chosen", nil, ask, "POST /chosen/"},
		{"SQL_AGENT_LOCAL_SERVERS=SERVER/chosen", []string{"LOCAL_MODEL_BASE_URL="}, ask, "POST /chosen/"},
		{"HF_ENDPOINT=SERVER/chosen", nil, ask + " --provider builtin", "HEAD /chosen/"},
		{"DATABASE_FILE=shop.db", nil, "schema", "tickets"},
		{"SQL_AGENT_DB_PATH=shop.db", nil, "schema", "tickets"},
		{`DB_URLS={"shop": "sqlite:///shop.db"}`, nil, "schema --db shop", "tickets"},
		{"SQL_AGENT_MAX_ROWS=2", nil, ask, `"row_count":2`},
		{"SQL_AGENT_MEMORY_ENABLED=true", nil, "chat --db shop.db", "shop.memory.md"},
		{"SQL_AGENT_MEMORY_FILE=chosen.md", []string{"SQL_AGENT_MEMORY_ENABLED="}, "chat --db shop.db", "chosen.md"},
		{"SQL_AGENT_AUDIT_LOG_FILE=chosen.jsonl", nil, ask, "file chosen.jsonl"},
		{"SQL_AGENT_HOME=chosen", nil, "schema --db bank.csv --date-order dmy", "file chosen/cache"},
		{"SQL_PLANNER_MODEL_PROVIDER=openai", []string{"OPENAI_API_KEY=chosen"}, plan, "Bearer chosen"},
		{"SQL_PLANNER_MODEL=chosen", nil, plan, `"model":"chosen"`},
		{"SQL_PLANNER_BASE_URL=SERVER/chosen", nil, plan, "POST /chosen/"},
		{"SQL_PLANNER_MAX_STEPS=none", nil, plan, "SQL_PLANNER_MAX_STEPS"},
		{"LANGSMITH_TRACING=true", tracing[1:], ask, "/traces"},
		{"LANGSMITH_API_KEY=chosen", tracing, ask, "X-Api-Key: chosen"},
		{"LANGSMITH_PROJECT=chosen", tracing, ask, "Langsmith-Project: chosen"},
		{"LANGSMITH_ENDPOINT=SERVER/chosen", tracing, ask, "POST /chosen/"},
	}
}

func TestEnvironmentVariables(t *testing.T) {
	var facts []string
	for _, v := range variables() {
		name, _, _ := strings.Cut(v.setting, "=")
		t.Run(name, func(t *testing.T) {
			if strings.Contains(effects(t, v.command, append(v.others, v.setting)), v.sign) {
				facts = append(facts, name+" is obeyed")
			}
		})
		if recording() {
			t.Run(name+" unset", func(t *testing.T) {
				if strings.Contains(effects(t, v.command, v.others), v.sign) {
					t.Errorf("%q appears without the variable too", v.sign)
				}
			})
		}
	}
	if recording() {
		documented := regexp.MustCompile(`(?m)^(?:# )?([A-Z_]+)=`)
		for _, match := range documented.FindAllStringSubmatch(read(t, *clone, ".env.example"), -1) {
			if !slices.Contains(facts, match[1]+" is obeyed") {
				t.Errorf("the release documents %s, but no case shows its effect", match[1])
			}
		}
	}
	hold(t, "variables.txt", facts)
}

// effects runs a command, and returns as one text its output, its requests and the files in the working folder.
func effects(t *testing.T, command string, settings []string) string {
	model := isolate(t)
	model.Respond(func(request llmtest.Request) llmtest.Reply {
		if slices.Contains(request.Tools, "query_database") {
			return llmtest.Answering(byRegion, "Here it is.")(request)
		}
		return llmtest.Text("CANNOT: there is nothing to plan.")
	})
	server, requests := listenIn(t, model)
	for _, name := range []string{
		"LOCAL_MODEL_BASE_URL", "SQL_AGENT_LOCAL_SERVERS", "OPENROUTER_BASE_URL", "OPENAI_BASE_URL",
		"LANGSMITH_ENDPOINT", "HF_ENDPOINT",
	} {
		t.Setenv(name, server+"/v1")
	}
	// The built-in model is downloaded only if its server is found. The download fails, so this one is never run.
	programs := t.TempDir()
	for _, name := range []string{"llama-server", "llama-server.exe"} {
		check(t, os.WriteFile(filepath.Join(programs, name), nil, 0o700))
	}
	t.Setenv("PATH", programs)
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, strings.ReplaceAll(value, "SERVER", server))
	}
	layOutFiles(t, ".")

	got := run(t, "/notes\n", strings.Fields(strings.ReplaceAll(command, "SERVER", server))...)
	seen := got.stdout + got.stderr + requests()
	check(t, filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		seen += "\nfile " + filepath.ToSlash(path)
		return err
	}))
	return seen
}

// listenIn starts a server that writes down each request, and hands it to the model whatever its first folder is.
func listenIn(t *testing.T, model *llmtest.Server) (address string, requests func() string) {
	target, err := url.Parse(model.URL)
	check(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	var mu sync.Mutex
	var log strings.Builder
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		fmt.Fprintln(&log, r.Method, r.URL.Path, string(body))
		_ = r.Header.Write(&log)
		mu.Unlock()
		_, rest, _ := strings.Cut(r.URL.Path[1:], "/")
		r.URL.Path, r.Body = "/"+rest, io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, func() string {
		mu.Lock()
		defer mu.Unlock()
		return log.String()
	}
}
