package config_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/base/problem"
)

func TestChoosingAProvider(t *testing.T) {
	both := variables{"OPENAI_API_KEY": "oa", "ANTHROPIC_API_KEY": "an"}
	for name, c := range map[string]struct {
		flags         config.Overrides
		env           variables
		want, refusal string
	}{
		"the one key": {
			flags: config.Overrides{Model: "m"}, env: variables{"GOOGLE_API_KEY": "g"},
			want: "gemini https://generativelanguage.googleapis.com/v1beta/openai m g",
		},
		"OpenRouter among several": {
			env:  variables{"OPENAI_API_KEY": "oa", "OPENROUTER_API_KEY": "or", "OPENROUTER_MODEL": "m"},
			want: "openrouter https://openrouter.ai/api/v1 m or",
		},
		"several others":         {env: both, refusal: "keys for OpenAI and Anthropic"},
		"another provider's key": {flags: config.Overrides{Provider: "gemini"}, env: both, refusal: "GOOGLE_API_KEY"},
		"a named provider's proxy": {
			flags: config.Overrides{Provider: "OpenAI", BaseURL: proxy, Model: "m"}, env: both,
			want: "openai " + proxy + " m oa",
		},
		"a provider's own address": {
			flags: config.Overrides{BaseURL: "https://api.anthropic.com/v1/", Model: "m"}, env: both,
			want: "anthropic https://api.anthropic.com/v1/ m an",
		},
		"a stranger's address gets no key": {
			flags: config.Overrides{BaseURL: proxy, Model: "m"}, env: variables{"OPENROUTER_API_KEY": "or"},
			want: "local " + proxy + " m",
		},
		"local despite a key": {
			env: variables{"SQL_AGENT_MODEL_PROVIDER": "local", "OPENAI_API_KEY": "oa",
				"LOCAL_MODEL_BASE_URL": proxy, "LOCAL_MODEL_NAME": "m", "LOCAL_MODEL_API_KEY": "l"},
			want: "local " + proxy + " m l",
		},
		"local, with none running": {
			flags: config.Overrides{Provider: "local"}, refusal: "No local model server is running",
		},
	} {
		t.Run(name, func(t *testing.T) {
			loaded := newMachine(t, c.env).start(c.flags)
			if c.refusal != "" {
				wantNoModel(t, loaded, c.refusal)
			} else {
				wantEndpoint(t, loaded, c.want)
			}
		})
	}
}

func TestASavedLocalServerOutranksAKeyThatHappensToBeSet(t *testing.T) {
	server := modelServer(t, `{"data":[{"id":"m"}]}`)
	m := newMachine(t, variables{"OPENAI_API_KEY": "oa"})
	save(t, m.restart(), config.Connection{Provider: "local", BaseURL: server})
	wantEndpoint(t, m.restart(), "local "+server+" m")
}

func TestFindingALocalServer(t *testing.T) {
	gone := httptest.NewServer(http.NotFoundHandler())
	defer gone.Close()
	empty := modelServer(t, `{"data":[{"id":"nomic-embed-text"}]}`)
	first := modelServer(t, `{"data":[{"id":"nomic-embed-text"},{"id":"a"},{"id":"b"}]}`)
	second := modelServer(t, `{"data":[{"id":"c:latest"}]}`)
	m := newMachine(t, variables{"SQL_AGENT_LOCAL_SERVERS": gone.URL + "," + empty + ", " + first + "," + second})

	wantEndpoint(t, m.restart(), "local "+first+" a")
	wantEndpoint(t, m.start(config.Overrides{Model: "c"}), "local "+second+" c")
	wantEndpoint(t, m.start(config.Overrides{Model: "unlisted"}), "local "+first+" unlisted")
	settings := m.restart().Settings(t.Context())
	if form := formOf(settings, "local"); !settings.Ready || settings.Provider != "local" || form.BaseURL != first ||
		form.Model != "" {
		t.Errorf("settings = %+v", settings)
	}
	settings = m.start(config.Overrides{Provider: "openai"}).Settings(t.Context())
	if form := formOf(settings, "local"); form.BaseURL != first {
		t.Errorf("beside another provider, the form has %+v", form)
	}

	t.Setenv("LOCAL_MODEL_BASE_URL", second)
	wantEndpoint(t, m.restart(), "local "+second+" c:latest")
	t.Setenv("LOCAL_MODEL_BASE_URL", empty)
	wantNoModel(t, m.restart(), "has no chat model")

	t.Setenv("LOCAL_MODEL_BASE_URL", gone.URL)
	wantEndpoint(t, m.start(config.Overrides{Model: "m"}), "local "+gone.URL+" m")
	gone.Close()
	wantNoModel(t, m.start(config.Overrides{Model: "m"}), "could not be reached")
	_, err := m.start(config.Overrides{Provider: "local"}).Endpoint(t.Context())
	wantProblem(t, err, problem.Unreachable, "could not be reached")
}

func TestASilentServerDoesNotHideARunningOne(t *testing.T) {
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		<-r.Context().Done()
	}))
	defer silent.Close()
	running := modelServer(t, `{"data":[{"id":"m"}]}`)
	m := newMachine(t, variables{"SQL_AGENT_LOCAL_SERVERS": silent.URL + "," + running})
	wantEndpoint(t, m.restart(), "local "+running+" m")
}
