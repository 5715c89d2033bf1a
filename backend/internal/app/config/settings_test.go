package config_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm/provider"
)

const (
	proxy        = "https://proxy.example/v1"
	openAIByKey  = "openai https://api.openai.com/v1 gpt-5.4-mini "
	savedKeyText = "hunter2"
)

func openAI(key string) config.Connection { return config.Connection{Provider: "openai", Key: key} }

func TestAKeyLastsUntilItIsForgotten(t *testing.T) {
	m := newMachine(t, nil)
	settings := save(t, m.restart(), openAI(" "+savedKeyText+"\n"))
	encoded, _ := json.Marshal(settings)
	const form = `{"id":"openai","name":"OpenAI","needs_key":true,` +
		`"base_url":"https://api.openai.com/v1","model":"gpt-5.4-mini","key":"keyring"}`
	const limits = `"mode":"direct","timeout_seconds":45,"max_retries":2,"max_rows":50,`
	if !strings.Contains(string(encoded), form) || !strings.Contains(string(encoded), limits) || !settings.Ready {
		t.Errorf("settings = %s", encoded)
	}
	if strings.Contains(m.read(m.settingsFile()), savedKeyText) {
		t.Error("the key is in the file")
	}

	c := m.restart()
	save(t, c, openAI(""))
	wantEndpoint(t, c, openAIByKey+savedKeyText)

	settings, err := c.ForgetKey(t.Context(), "openai")
	if _, secrets := m.keyring.counts(); err != nil || settings.Ready ||
		formOf(settings, "openai").Key != config.NoKey || secrets > 0 {
		t.Errorf("got %+v, %v, with %d in the keyring", settings, err, secrets)
	}
	wantNoModel(t, m.restart(), "OpenAI needs an API key")
}

func TestASavedKeyGoesOnlyToItsAddress(t *testing.T) {
	m := newMachine(t, nil)
	c := m.restart()
	save(t, c, openAI(savedKeyText))

	for _, form := range []config.Connection{
		{Provider: "openai", BaseURL: proxy},
		{Provider: "openai", BaseURL: "http://api.openai.com/v1"},
		{Provider: "openai", BaseURL: "https://api.openai.com/v1/other"},
		{Provider: "gemini", BaseURL: "https://api.openai.com/v1"},
	} {
		_, err := c.EndpointFor(t.Context(), form)
		wantProblem(t, err, problem.NoModel, "key")
	}
	wantEndpoint(t, m.start(config.Overrides{BaseURL: "https://API.openai.com:443/v1/"}),
		"openai https://API.openai.com:443/v1/ gpt-5.4-mini "+savedKeyText)
	wantNoModel(t, m.start(config.Overrides{Provider: "openai", BaseURL: proxy}), "saved for another address")
	m.write(".env", "OPENAI_BASE_URL="+proxy)
	wantNoModel(t, m.restart(), "saved for another address")

	m.write(m.settingsFile(), strings.ReplaceAll(m.read(m.settingsFile()), "https://api.openai.com/v1", proxy))
	wantNoModel(t, m.restart(), "needs an API key")
}

func TestTheEnvironmentsKey(t *testing.T) {
	m := newMachine(t, nil)
	save(t, m.restart(), openAI(savedKeyText))
	before, _ := m.keyring.counts()
	t.Setenv("OPENAI_API_KEY", "exported")

	c := m.restart()
	wantEndpoint(t, c, openAIByKey+"exported")
	if got := formOf(c.Settings(t.Context()), "openai").Key; got != config.KeyInEnvironment {
		t.Errorf("key = %s", got)
	}
	if after, _ := m.keyring.counts(); after != before {
		t.Error("the keyring was asked")
	}

	save(t, c, config.Connection{Provider: "openai", BaseURL: proxy, Key: "for a while"})
	if _, err := c.ForgetKey(t.Context(), "openai"); err != nil {
		t.Fatal(err)
	}
	wantNoModel(t, c, "OPENAI_API_KEY is not sent")
	save(t, c, config.Connection{Provider: "openai", BaseURL: proxy, Model: "m", Key: "the proxy's"})
	wantEndpoint(t, m.restart(), "openai "+proxy+" m the proxy's")
}

func TestAWorkingModelDoesNotGiveWayToOneWithNoKey(t *testing.T) {
	m := newMachine(t, nil)
	c := m.restart()
	// With no model there is nothing to lose, so the rest of the form is saved.
	if settings := save(t, c, openAI("")); settings.Ready || settings.MaxRows != 50 {
		t.Errorf("got %+v", settings)
	}
	save(t, c, openAI(savedKeyText))
	for _, keyless := range []config.Connection{{Provider: "gemini"}, {Provider: "openai", BaseURL: proxy}} {
		_, err := c.Save(t.Context(),
			config.SettingsChange{Connection: keyless, Mode: "auto", TimeoutSeconds: 1, MaxRows: 1})
		wantProblem(t, err, problem.BadSetting, "needs an API key")
		wantEndpoint(t, c, openAIByKey+savedKeyText)
	}
	save(t, c, config.Connection{Provider: "gemini", Key: "another"})
	save(t, m.restart(), openAI(""))
	wantEndpoint(t, m.restart(), openAIByKey+savedKeyText)
}

func TestCredentialsInAnAddressAreUsedButNeverShownOrSaved(t *testing.T) {
	const guarded = "https://ann:hunter2@proxy.example/v1?token=hunter2"
	m := newMachine(t, variables{"OPENAI_API_KEY": "k", "OPENAI_BASE_URL": guarded})
	c := m.restart()
	if shown := formOf(c.Settings(t.Context()), "openai").BaseURL; shown != proxy {
		t.Errorf("shown as %s", shown)
	}
	save(t, c, config.Connection{Provider: "openai", BaseURL: proxy, Model: "m"})
	wantEndpoint(t, c, "openai "+guarded+" m k")
	if strings.Contains(m.read(m.settingsFile()), "hunter2") {
		t.Error("the password is in the file")
	}
}

func TestEndpointForChangesNothing(t *testing.T) {
	server := modelServer(t, `{"data":[{"id":"m"}]}`)
	m := newMachine(t, nil)
	c := m.restart()
	for want, form := range map[string]config.Connection{
		openAIByKey + "typed":        openAI("typed"),
		"local " + server + " m":     {Provider: "local", BaseURL: server},
		"local " + server + "/wrong": {Provider: "local", BaseURL: server + "/wrong"},
	} {
		if endpoint, err := c.EndpointFor(t.Context(), form); err != nil || describe(endpoint) != want {
			t.Errorf("got %q, %v; want %q", describe(endpoint), err, want)
		}
	}
	wantNoModel(t, c, "No model is set up yet")
}

func TestABadFormIsNotSaved(t *testing.T) {
	m := newMachine(t, nil)
	for phrase, spoil := range map[string]func(*config.SettingsChange){
		"The provider":   func(c *config.SettingsChange) { c.Connection.Provider = "" },
		"http://":        func(c *config.SettingsChange) { c.Connection.BaseURL = "proxy.example" },
		"plain text":     func(c *config.SettingsChange) { c.Connection.BaseURL = "https://ann:hunter2@proxy.example" },
		"Copy the key":   func(c *config.SettingsChange) { c.Connection.Key = "hunter2…" },
		"The mode":       func(c *config.SettingsChange) { c.Mode = "" },
		"The time limit": func(c *config.SettingsChange) { c.TimeoutSeconds = 0 },
	} {
		change := config.SettingsChange{Connection: openAI("k"), Mode: "auto", TimeoutSeconds: 30, MaxRows: 100}
		spoil(&change)
		_, err := m.restart().Save(t.Context(), change)
		wantProblem(t, err, problem.BadSetting, phrase)
	}
	if files, _ := os.ReadDir(m.home); len(files) > 0 {
		t.Errorf("wrote %v", files)
	}
}

func TestUnusableSettingsAreReportedAndKept(t *testing.T) {
	for content, phrase := range map[string]string{
		`{"version": 1, "provi`:               "are damaged",
		``:                                    "are damaged",
		`{"version": 1, "mode": "sideways"}`:  "are damaged",
		`{"version": 2, "provider": ["new"]}`: "newer version",
	} {
		t.Run(phrase, func(t *testing.T) {
			m := newMachine(t, nil)
			m.write(m.settingsFile(), content)
			c := m.restart()
			if notice := c.Settings(t.Context()).Notice; !strings.Contains(notice, phrase) ||
				!strings.Contains(notice, m.settingsFile()) {
				t.Errorf("notice = %q", notice)
			}
			notice := save(t, c, openAI("k")).Notice
			backups, _ := filepath.Glob(m.settingsFile() + ".*.bak")
			if len(backups) != 1 || m.read(backups[0]) != content || !strings.Contains(notice, backups[0]) {
				t.Errorf("backups = %v, notice = %q", backups, notice)
			}
			wantEndpoint(t, m.restart(), openAIByKey+"k")
		})
	}
}

func TestSettingsThatCannotBeWrittenStillApply(t *testing.T) {
	m := newMachine(t, variables{"SQL_AGENT_HOME": "file/home"})
	m.write("file", "")
	c := m.restart()
	if settings := save(t, c, openAI("k")); !settings.Ready ||
		!strings.Contains(settings.Notice, "could not be saved") {
		t.Errorf("settings = %+v", settings)
	}
}

func TestTwoWindowsKeepEachOthersKeys(t *testing.T) {
	m := newMachine(t, nil)
	one, other := m.restart(), m.restart()
	save(t, one, openAI("k"))
	save(t, other, config.Connection{Provider: "gemini", Key: "g"})
	wantEndpoint(t, m.start(config.Overrides{Provider: "openai"}), openAIByKey+"k")
}

func TestWindowsThatSaveAtOnceKeepEachOthersChanges(t *testing.T) {
	m := newMachine(t, nil)
	ids := []provider.ID{provider.OpenRouter, provider.OpenAI, provider.Gemini, provider.Anthropic}
	var windows sync.WaitGroup
	for _, id := range ids {
		c := m.restart()
		windows.Go(func() {
			form := config.Connection{Provider: id, Model: "chosen", Key: "k"}
			change := config.SettingsChange{Connection: form, Mode: "auto", TimeoutSeconds: 30, MaxRows: 100}
			if _, err := c.Save(t.Context(), change); err != nil {
				t.Error(err)
			}
		})
	}
	windows.Wait()
	for _, id := range ids {
		endpoint, err := m.start(config.Overrides{Provider: string(id)}).Endpoint(t.Context())
		if err != nil || endpoint.Model != "chosen" || endpoint.Key != "k" {
			t.Errorf("%s: got %q, %v", id, describe(endpoint), err)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	m := newMachine(t, nil)
	c := m.restart()
	var users sync.WaitGroup
	for range 4 {
		users.Go(func() {
			_, _ = c.Save(t.Context(),
				config.SettingsChange{Connection: openAI("k"), Mode: "auto", TimeoutSeconds: 1, MaxRows: 100})
		})
		users.Go(func() { _, _ = c.ForgetKey(t.Context(), "openai") })
		users.Go(func() { c.Settings(t.Context()) })
	}
	users.Wait()
	save(t, c, openAI("last"))
	wantEndpoint(t, m.restart(), openAIByKey+"last")
}
