package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/base/problem"
)

func TestDefaults(t *testing.T) {
	m := newMachine(t, nil)
	c := m.restart()
	if got := c.Limits(); got != (config.Limits{MaxRows: 100, MaxRetries: 5, Timeout: 30 * time.Second, Mode: "auto"}) {
		t.Errorf("limits = %+v", got)
	}
	if c.DataDir() != m.home || c.CacheDir() != filepath.Join(m.home, "cache") {
		t.Errorf("folders = %s, %s", c.DataDir(), c.CacheDir())
	}
	wantNoModel(t, c, "No model is set up yet")
	if settings := c.Settings(t.Context()); settings.Ready || settings.Provider != "openrouter" ||
		settings.Notice != "" {
		t.Errorf("settings = %+v", settings)
	}
	if files, _ := os.ReadDir(m.home); len(files) > 0 {
		t.Errorf("reading wrote %v", files)
	}
	if calls, _ := m.keyring.counts(); calls > 0 {
		t.Error("the keyring was asked, though no key was ever saved")
	}
}

func TestFoldersAreTheUsersOwnByDefault(t *testing.T) {
	home := t.TempDir()
	c := newMachine(t, variables{
		"SQL_AGENT_HOME": "", "HOME": home, "XDG_CONFIG_HOME": "", "XDG_CACHE_HOME": "", "AppData": home,
		"LocalAppData": home,
	}).restart()
	for _, folder := range []string{c.DataDir(), c.CacheDir()} {
		if !strings.HasPrefix(folder, home) || filepath.Base(folder) != "sql-query-agent" {
			t.Errorf("folder = %s", folder)
		}
	}
}

func TestPrecedence(t *testing.T) {
	m := newMachine(t, variables{"OPENAI_API_KEY": "k"})
	const prefix = "openai https://api.openai.com/v1 "
	wantEndpoint(t, m.restart(), prefix+"gpt-5.4-mini k")
	save(t, m.restart(), config.Connection{Provider: "openai", Model: "saved"})
	wantEndpoint(t, m.restart(), prefix+"saved k")
	m.write(".env", "OPENAI_MODEL=file\n")
	t.Setenv("OPENAI_MODEL", "")
	wantEndpoint(t, m.restart(), prefix+"file k")
	if os.Getenv("OPENAI_MODEL") != "" {
		t.Error(".env changed the environment")
	}
	t.Setenv("OPENAI_MODEL", "variable")
	wantEndpoint(t, m.restart(), prefix+"variable k")

	c := m.start(config.Overrides{Model: "flag", Mode: "agent", MaxRetries: new(0), MaxRows: 7})
	wantEndpoint(t, c, prefix+"flag k")
	if got := c.Limits(); got != (config.Limits{MaxRows: 7, Timeout: 45 * time.Second, Mode: "agent"}) {
		t.Errorf("limits = %+v", got)
	}
	save(t, c, config.Connection{Provider: "openai", Model: "window", Key: "typed"})
	wantEndpoint(t, c, prefix+"window typed")
	if got := c.Limits().Mode; got != "direct" {
		t.Errorf("mode = %s", got)
	}
}

func TestDotEnvAsPeopleWriteIt(t *testing.T) {
	m := newMachine(t, variables{"TEAM_KEY": "shared"})
	m.write(".env", "\ufeffexport OPENROUTER_API_KEY=${TEAM_KEY}\r\nOPENROUTER_MODEL= # the default\r\n"+
		"OPENROUTER_APP_NAME=\"My app\"\r\nSQL_AGENT_MAX_ROWS = 12 # few\r\nSQL_PLANNER_MAX_STEPS=9\r\n")
	c := m.restart()
	wantEndpoint(t, c, "openrouter https://openrouter.ai/api/v1 openai/gpt-5.4-mini shared")
	if endpoint, _ := c.Endpoint(t.Context()); endpoint.AppName != "My app" || c.Limits().MaxRows != 12 {
		t.Errorf("app name %q, limits %+v", endpoint.AppName, c.Limits())
	}
}

func TestAFolderNamedDotEnvIsIgnored(t *testing.T) {
	m := newMachine(t, nil)
	if err := os.Mkdir(".env", 0o700); err != nil {
		t.Fatal(err)
	}
	wantNoModel(t, m.restart(), "No model")
}

func TestTheExampleFileChangesNothing(t *testing.T) {
	example, err := os.ReadFile("../../../../.env.example")
	if err != nil {
		t.Fatal(err)
	}
	m := newMachine(t, nil)
	m.write(".env", string(example))
	wantNoModel(t, m.restart(), "No model is set up yet")
}

func TestBadValuesNameTheirSource(t *testing.T) {
	for phrase, c := range map[string]struct {
		flags  config.Overrides
		env    variables
		dotEnv string
	}{
		"--provider must be one of openrouter,": {flags: config.Overrides{Provider: "opnai"}},
		"--base-url":                            {flags: config.Overrides{BaseURL: "ann:hunter2@localhost:1/v1"}},
		"--mode":                                {flags: config.Overrides{Mode: "fast"}},
		"--max-rows":                            {flags: config.Overrides{MaxRows: -1}},
		"--max-retries":                         {flags: config.Overrides{MaxRetries: new(-1)}},
		"--timeout":                             {flags: config.Overrides{Timeout: -time.Second}},
		"SQL_AGENT_MODEL_PROVIDER":              {env: variables{"SQL_AGENT_MODEL_PROVIDER": "hunter2"}},
		"SQL_AGENT_LOCAL_SERVERS":               {env: variables{"SQL_AGENT_LOCAL_SERVERS": "localhost"}},
		"OPENAI_API_KEY":                        {env: variables{"OPENAI_API_KEY": "hunter2\nmore"}},
		"SQL_AGENT_MAX_ROWS in .env":            {dotEnv: "SQL_AGENT_MAX_ROWS=lots"},
		"at line 2":                             {dotEnv: "A=1\nwhat?\nOPENAI_API_KEY=hunter2\n"},
		"at line 3":                             {dotEnv: "A='1\n2'\nOPENAI_API_KEY=\"hunter2\n"},
	} {
		t.Run(phrase, func(t *testing.T) {
			newMachine(t, c.env).write(".env", c.dotEnv)
			_, err := config.Load(c.flags)
			wantProblem(t, err, problem.BadSetting, phrase)
		})
	}
}

func TestDatabasePath(t *testing.T) {
	const urls = `{"default": "sqlite:///a.db", "sales": "sqlite:////data/b.db", "pg": "postgresql://ann:hunter2@db/x"}`
	for name, c := range map[string]struct {
		flag          string
		env           variables
		want, refusal string
	}{
		"default": {want: "./data/sample.db"},
		"path": {
			flag: "my shop?.db", env: variables{"DATABASE_FILE": "x.db", "DB_URLS": "{"}, want: "my shop?.db",
		},
		"home": {
			flag: "~/a.db", env: variables{"HOME": "/h", "USERPROFILE": "/h"}, want: filepath.Join("/h", "a.db"),
		},
		"first variable":  {env: variables{"DATABASE_FILE": "a.db", "SQL_AGENT_DB_PATH": "b.db"}, want: "a.db"},
		"second variable": {env: variables{"SQL_AGENT_DB_PATH": "b.db", "DB_URLS": urls}, want: "b.db"},
		"default entry":   {env: variables{"DB_URLS": urls}, want: "a.db"},
		"only entry":      {env: variables{"DB_URLS": `{"x": "sqlite:///x.db"}`}, want: "x.db"},
		"no default entry": {
			env: variables{"DB_URLS": `{"x": "sqlite:///x.db", "y": "sqlite:///y.db"}`}, want: "./data/sample.db",
		},
		"name":             {flag: "sales", env: variables{"DB_URLS": urls}, want: "/data/b.db"},
		"driver and query": {flag: "sqlite+pysqlite:///file:a%20b.db?mode=ro&uri=true", want: "a b.db"},
		"Windows":          {flag: `sqlite:///C:\data\a.db`, want: `C:\data\a.db`},
		"other engine": {
			flag: "mssql+pyodbc://ann:hunter2@db/x", refusal: "--db names a mssql database, which cannot be opened",
		},
		"JDBC": {flag: "jdbc:postgresql://db/x", want: "jdbc:postgresql://db/x"},
		"named engine": {
			flag: "my", env: variables{"DB_URLS": `{"my": "mysql+pymysql://db/x"}`}, want: "mysql+pymysql://db/x",
		},
		"DuckDB":      {flag: "duckdb:///a.duckdb", want: "a.duckdb"},
		"memory":      {flag: "sqlite:///:memory:", refusal: "names no file"},
		"two slashes": {flag: "sqlite://a.db", refusal: "names no file"},
		"bad JSON": {
			env: variables{"DB_URLS": "postgresql://ann:hunter2@db/x"}, refusal: "DB_URLS must be a JSON map",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := newMachine(t, c.env).start(config.Overrides{Database: c.flag}).Database()
			if c.refusal != "" {
				wantProblem(t, err, problem.BadSetting, c.refusal)
			} else if err != nil || got != c.want {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}
