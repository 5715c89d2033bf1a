package provider_test

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestRefusals(t *testing.T) {
	const (
		openRouter = provider.OpenRouter
		openAI     = provider.OpenAI
		gemini     = provider.Gemini
		anthropic  = provider.Anthropic
		local      = provider.Local
	)
	for _, c := range []struct {
		id     provider.ID
		status int
		body   string
		kind   problem.Kind
	}{
		{openAI, 401, `{"error":{"message":"Incorrect API key provided","code":"invalid_api_key"}}`, problem.WrongKey},
		{
			gemini, 400, `[{"error":{"code":400,"message":"Please pass a valid API key","status":"INVALID_ARGUMENT"}}]`,
			problem.WrongKey,
		},
		{local, 401, `Unauthorized`, problem.WrongKey},

		{openAI, 429, `{"error":{"message":"Quota exceeded","type":"insufficient_quota"}}`, problem.NoCredit},
		{openAI, 429, `{"error":{"code":"project_spend_limit_exceeded"}}`, problem.NoCredit},
		{
			openRouter, 402, `{"error":{"code":402,"message":"Needs more credits, or fewer max_tokens"}}`,
			problem.NoCredit,
		},
		{anthropic, 400, `{"error":{"message":"Your credit balance is too low"}}`, problem.NoCredit},

		{openAI, 429, `{"error":{"code":"rate_limit_exceeded"}}`, problem.RateLimited},
		{
			gemini, 429,
			`[{"error":{"code":429,"message":"You exceeded your current quota, check your billing details"}}]`,
			problem.RateLimited,
		},

		{openAI, 404, `{"error":{"message":"No such thing","code":"model_not_found"}}`, problem.UnknownModel},
		{openRouter, 400, `{"error":{"code":400,"message":"m is not a valid model ID"}}`, problem.UnknownModel},
		{
			gemini, 404, `[{"error":{"code":404,"message":"models/m is not found for API version v1"}}]`,
			problem.UnknownModel,
		},
		{anthropic, 404, `{"error":{"type":"not_found_error","message":"model: m"}}`, problem.UnknownModel},
		{local, 404, `{"error":{"message":"model 'm' not found"}}`, problem.UnknownModel},
		{local, 400, `{"error":"No models loaded."}`, problem.UnknownModel},

		{local, 400, `{"error":{"message":"library/m does not support tools"}}`, problem.ToolsRefused},
		{local, 500, `{"error":{"code":500,"message":"tools param requires --jinja flag"}}`, problem.ToolsRefused},
		{local, 500, `{"error":{"code":500,"message":"Cannot use tools with stream"}}`, problem.ToolsRefused},
		{local, 400, `{"error":"Tools are not supported in streaming mode"}`, problem.ToolsRefused},
		{local, 500, `{"error":{"message":"The stream broke while parsing tools"}}`, problem.ProviderDown},
		{
			local, 400, `{"object":"error","message":"auto tool choice requires --enable-auto-tool-choice"}`,
			problem.ToolsRefused,
		},
		{
			openRouter, 404, `{"error":{"code":404,"message":"No endpoints found that support tool use."}}`,
			problem.ToolsRefused,
		},
		{gemini, 400, `[{"error":{"message":"Function calling is not enabled for models/m"}}]`, problem.ToolsRefused},

		{openAI, 400, `{"error":{"code":"context_length_exceeded"}}`, problem.PromptTooLong},
		{
			openRouter, 400, `{"error":{"code":400,"metadata":{"error_type":"context_length_exceeded"}}}`,
			problem.PromptTooLong,
		},
		{anthropic, 400, `{"error":{"message":"prompt is too long: 9 tokens > 8 maximum"}}`, problem.PromptTooLong},
		{local, 400, `{"error":{"type":"exceed_context_size_error","n_ctx":4096}}`, problem.PromptTooLong},
		{local, 500, `{"error":{"message":"Context size has been exceeded."}}`, problem.PromptTooLong},

		{anthropic, 529, `{"error":{"type":"overloaded_error"}}`, problem.ProviderDown},
		{openRouter, 502, `<html>Bad gateway</html>`, problem.ProviderDown},
		{local, 500, `{"error":{"message":"model runner: CUDA library not found"}}`, problem.ProviderDown},

		{openRouter, 403, `{"error":{"code":403,"message":"Flagged"}}`, problem.Rejected},
		{
			openRouter, 404, `{"error":{"code":404,"message":"No endpoints found matching your data policy"}}`,
			problem.Rejected,
		},
		{local, 404, `404 page not found`, problem.Rejected},
	} {
		t.Run(string(c.kind)+" from "+string(c.id), func(t *testing.T) {
			tries := 1
			if c.kind == problem.RateLimited || c.kind == problem.ProviderDown {
				tries = 3
			}
			client, server := scripted(t, c.id,
				slices.Repeat([]llmtest.Reply{llmtest.Fail(c.status, c.body)}, tries)...)
			info, _ := provider.Find(c.id)
			message := wantFailure(t, client, c.kind)
			if !strings.Contains(strings.ToLower(message), strings.ToLower(info.Name)) ||
				strings.ContainsAny(message, "{<") {
				t.Errorf("message = %q", message)
			}
			if got := len(server.Requests()); got != tries {
				t.Errorf("tried %d times, want %d", got, tries)
			}
		})
	}
}

func TestToolsAreNotBlamedWhenThereWereNone(t *testing.T) {
	client, _ := scripted(t, provider.Local, llmtest.RefuseTools())
	request := question()
	request.Tools = nil
	if _, err := client.Reply(t.Context(), request, nil); !problem.Is(err, problem.Rejected) {
		t.Errorf("got %#v", err)
	}
}

func TestPassingFaultsAreRetried(t *testing.T) {
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for name, fault := range map[string]llmtest.Reply{
		"503":             llmtest.Fail(503, ""),
		"cut before text": llmtest.Cut(""),
		"hung up":         hangUp,
		"late error":      llmtest.Events(delta(`"tool_calls":[{"function":{"name":"f"}}]`), `{"error":{"code":502}}`),
	} {
		t.Run(name, func(t *testing.T) {
			client, _ := scripted(t, provider.OpenRouter, fault, fault, llmtest.Text("ok"))
			if reply, streamed := ask(t, client, question()); streamed != "ok" || len(reply.Calls) > 0 {
				t.Errorf("reply = %+v, streamed %q", reply, streamed)
			}
		})
	}
}

func limited(retryAfter string) llmtest.Reply {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(http.StatusTooManyRequests)
	}
}

func TestRetryAfter(t *testing.T) {
	t.Run("is waited for", func(t *testing.T) {
		client, _ := scripted(t, provider.OpenRouter, limited("0.3"), llmtest.Text("ok"))
		start := time.Now()
		ask(t, client, question())
		if waited := time.Since(start); waited < 300*time.Millisecond {
			t.Errorf("waited only %v", waited)
		}
	})
	t.Run("is reported when long", func(t *testing.T) {
		client, _ := scripted(t, provider.Gemini,
			limited("300"),
			limited(time.Now().Add(150*time.Minute).UTC().Format(http.TimeFormat)),
			func(w http.ResponseWriter, _ *http.Request) {
				http.Error(w, `[{"error":{"code":429,"details":[{"links":[]},{"retryDelay":"45s"}]}}]`,
					http.StatusTooManyRequests)
			})
		for _, wait := range []string{"5 minutes", "3 hours", "45 seconds"} {
			wantFailure(t, client, problem.RateLimited, wait)
		}
	})
	t.Run("yields to the context", func(t *testing.T) {
		client, _ := scripted(t, provider.OpenRouter, limited("29"))
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		if _, err := client.Reply(ctx, question(), nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAQuotaThatNoShortWaitRenewsIsNotWaitedFor(t *testing.T) {
	gemini := func(limit, quota string) string {
		return `[{"error":{"code":429,"status":"RESOURCE_EXHAUSTED","message":"Quota exceeded for metric: requests, ` +
			`limit: ` + limit + `, model: m\nPlease retry in 36s.","details":[{"violations":[{"quotaId":` +
			`"GenerateRequests` + quota + `PerProjectPerModel-FreeTier"}]},{"retryDelay":"36s"}]}}]`
	}
	for body, want := range map[string]string{
		gemini("20", "PerDay"):    "today’s allowance for “m” is used up",
		gemini("0", "PerDay"):     "no allowance for “m”",
		gemini("10", "PerMinute"): "Wait 36 seconds",
		`{"error":{"code":429,"message":"Rate limit exceeded: free-models-per-day"}}`: "tomorrow",
	} {
		client, _ := scripted(t, provider.Gemini, func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, body, http.StatusTooManyRequests)
		})
		wantFailure(t, client, problem.RateLimited, want)
	}
}

func TestUnreachableServers(t *testing.T) {
	dead := httptest.NewServer(http.NotFoundHandler())
	dead.Close()
	guarded := strings.Replace(dead.URL, "//", "//ann:hunter2@", 1)
	message := wantFailure(t, newClient(provider.Local, guarded), problem.Unreachable,
		dead.Listener.Addr().String(), "Start it")
	if strings.Contains(message, "hunter2") {
		t.Errorf("message = %q", message)
	}

	selfSigned := httptest.NewUnstartedServer(http.NotFoundHandler())
	selfSigned.Config.ErrorLog = log.New(io.Discard, "", 0)
	selfSigned.StartTLS()
	defer selfSigned.Close()
	wantFailure(t, newClient(provider.OpenAI, selfSigned.URL), problem.Unreachable, "certificate")

	plain := strings.Replace(llmtest.NewServer(t).URL, "http:", "https:", 1)
	wantFailure(t, newClient(provider.Local, plain), problem.Unreachable, "http://")
}

func TestQuotedErrorsHoldNoSecretsOrEscapes(t *testing.T) {
	server := llmtest.NewServer(t, llmtest.Fail(400, `{"error":{"message":"Provider returned error","metadata":{"raw":`+
		`"{\"error\":{\"message\":\"Bad `+testKey+`, sk-proj-****wxyz,\\n\\u001b[2J hunter2 token99 `+
		strings.Repeat("long ", 999)+`\"}}"}}}`))
	address := strings.Replace(server.URL, "//", "//ann:hunter2@", 1) + "?key=token99"
	message := wantFailure(t, newClient(provider.OpenRouter, address), problem.Rejected, "Bad [hidden]")
	for _, banned := range []string{testKey, "wxyz", "hunter2", "token99", "\n", "\x1b"} {
		if strings.Contains(message, banned) {
			t.Errorf("message %q holds %q", message, banned)
		}
	}
	if len(message) > 600 {
		t.Errorf("message has %d bytes", len(message))
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	elsewhere := serve(t, map[string]llmtest.Reply{"/": func(_ http.ResponseWriter, r *http.Request) {
		t.Errorf("followed to %s", r.URL)
	}})
	moved := serve(t, map[string]llmtest.Reply{"/": func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
	}})
	for _, info := range provider.All() {
		client := newClient(info.ID, moved)
		wantFailure(t, client, problem.Rejected, "redirected")
		if _, err := client.Models(t.Context()); !problem.Is(err, problem.Rejected) {
			t.Errorf("%s: Models gave %v", info.ID, err)
		}
	}
}
