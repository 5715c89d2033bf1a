package provider_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

type routes = map[string]llmtest.Reply

func TestModelsAreThoseThatChat(t *testing.T) {
	for name, c := range map[string]struct {
		id     provider.ID
		routes routes
		want   string
	}{
		"OpenAI": {provider.OpenAI, routes{"/v1/models": document(
			`{"data":[{"id":"text-embedding-3-small"},{"id":"gpt-5.4"},{"id":"tts-1"},` +
				`{"id":"gpt-image-1"},{"id":"gpt-realtime"},{"id":"o3"}]}`,
		)}, "[{gpt-5.4 gpt-5.4} {o3 o3}]"},
		"OpenRouter": {provider.OpenRouter, routes{"/v1/models": document(
			`{"data":[{"id":"a/b","name":"B","architecture":{"output_modalities":["text"]}},` +
				`{"id":"a/c","architecture":{"output_modalities":["image"]}}]}`,
		)}, "[{a/b B}]"},
		"Gemini": {provider.Gemini, routes{"/v1/models": document(
			`{"data":[{"id":"models/gemini-3.8-flash","display_name":"Flash"},{"id":"models/veo-3"},` +
				`{"id":"models/gemini-embedding-001"}]}`,
		)}, "[{gemini-3.8-flash Flash}]"},
		"LM Studio": {provider.Local, routes{
			"/v1/models": document(`{"data":[{"id":"e5-large"},{"id":"text-embedding-nomic"},{"id":"qwen"}]}`),
			"/api/v1/models": document(
				`{"models":[{"key":"e5-large","type":"embedding"},{"key":"qwen","type":"llm"}]}`),
		}, "[{qwen qwen}]"},
		"Ollama": {provider.Local, routes{
			"/v1/models": document(`{"data":[{"id":"e5"},{"id":"new"},{"id":"old"}]}`),
			"/api/tags": document(`{"models":[{"name":"e5","capabilities":["embedding"]},` +
				`{"name":"new","capabilities":["completion"]},{"name":"old"}]}`),
		}, "[{new new} {old old}]"},
		"empty Ollama": {provider.Local, routes{"/v1/models": document(`{"object":"list","data":null}`)}, "[]"},
	} {
		t.Run(name, func(t *testing.T) {
			models, err := newClient(c.id, serve(t, c.routes)).Models(t.Context())
			if got := fmt.Sprint(models); err != nil || got != c.want || models == nil {
				t.Errorf("got %s, %v; want %s", got, err, c.want)
			}
		})
	}
}

func TestAnthropicListsModelsThroughItsNativeAPI(t *testing.T) {
	client := newClient(provider.Anthropic, serve(t, routes{"/v1/models": func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Api-Key") != testKey || r.Header.Get("Anthropic-Version") == "" ||
			r.Header.Get("Authorization") != "" || r.URL.Query().Get("limit") != "1000" {
			t.Errorf("got %s with %v", r.URL, r.Header)
		}
		document(`{"data":[{"id":"m","display_name":"Claude","max_input_tokens":200000}]}`)(w, r)
	}}))
	if models, err := client.Models(t.Context()); err != nil || fmt.Sprint(models) != "[{m Claude}]" {
		t.Errorf("got %v, %v", models, err)
	}
	if size := client.ContextSize(t.Context()); size != 200000 {
		t.Errorf("context = %d", size)
	}
}

func TestModelsFailsInPlainWords(t *testing.T) {
	for name, c := range map[string]struct {
		reply llmtest.Reply
		kind  problem.Kind
	}{
		"wrong key":       {llmtest.Fail(401, `{"error":"no"}`), problem.WrongKey},
		"no such path":    {llmtest.Fail(404, `{"error":"/models not found"}`), problem.Rejected},
		"a web page":      {document("<html>"), problem.Rejected},
		"another program": {document(`{"status":"ok"}`), problem.Rejected},
	} {
		client := newClient(provider.Local, serve(t, routes{"/": c.reply}))
		if _, err := client.Models(t.Context()); !problem.Is(err, c.kind) {
			t.Errorf("%s: got %#v, want %s", name, err, c.kind)
		}
	}
}

func TestContextSize(t *testing.T) {
	for name, c := range map[string]struct {
		id         provider.ID
		path, body string
		want       int
	}{
		"OpenRouter": {
			provider.OpenRouter, "/v1/models",
			`{"data":[{"id":"x","context_length":1},{"id":"m","context_length":400000}]}`, 400000,
		},
		"Ollama": {
			provider.Local, "/api/ps",
			`{"models":[{"name":"x","context_length":1},{"name":"m:latest","context_length":4096}]}`, 4096,
		},
		"LM Studio": {
			provider.Local, "/api/v1/models",
			`{"models":[{"key":"m","max_context_length":131072,` +
				`"loaded_instances":[{"config":{"context_length":8192}}]}]}`,
			8192,
		},
		"llama.cpp": {provider.Local, "/props", `{"default_generation_settings":{"n_ctx":2048}}`, 2048},
		"vLLM":      {provider.Local, "/v1/models", `{"data":[{"id":"m","max_model_len":32768}]}`, 32768},
		"not loaded": {
			provider.Local, "/api/v1/models",
			`{"models":[{"key":"m","max_context_length":131072,"loaded_instances":[]}]}`, 0,
		},
		"not told": {provider.OpenAI, "/v1/models", `{"data":[{"id":"m"}]}`, 0},
	} {
		if got := newClient(c.id, serve(t, routes{c.path: document(c.body)})).ContextSize(t.Context()); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestContextSizeIsAskedForUntilKnown(t *testing.T) {
	var asked atomic.Int32
	client := newClient(provider.Local, serve(t, routes{"/api/ps": func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1) > 1 {
			document(`{"models":[{"name":"m","context_length":4096}]}`)(w, r)
		}
	}}))
	for _, want := range []int{0, 4096, 4096} {
		if got := client.ContextSize(t.Context()); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
	if asked.Load() != 2 {
		t.Errorf("asked %d times", asked.Load())
	}
}
