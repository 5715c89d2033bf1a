package provider_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

const testKey = "secret-0123456789"

func newClient(id provider.ID, baseURL string) *provider.Client {
	client := provider.New(provider.Endpoint{Provider: id, BaseURL: baseURL, Model: "m", Key: testKey})
	client.SetBackoff(time.Millisecond)
	return client
}

func scripted(t *testing.T, id provider.ID, replies ...llmtest.Reply) (*provider.Client, *llmtest.Server) {
	t.Helper()
	server := llmtest.NewServer(t, replies...)
	return newClient(id, server.URL), server
}

// serve starts a server with the given routes, and returns its base URL.
func serve(t *testing.T, routes map[string]llmtest.Reply) string {
	t.Helper()
	mux := http.NewServeMux()
	for pattern, reply := range routes {
		mux.HandleFunc(pattern, reply)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

func document(body string) llmtest.Reply {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func say(role llm.Role, text string) llm.Message {
	return llm.Message{Role: role, Parts: []llm.Part{{Text: text}}}
}

func question() llm.Request {
	return llm.Request{
		Messages: []llm.Message{say(llm.System, "Be exact."), say(llm.User, "How many?")},
		Tools: []llm.Tool{
			{
				Name: "query_database", Description: "Runs SQL.",
				Parameters: []llm.Parameter{{Name: "query", Description: "SQL"}},
			},
			{
				Name: "get_schema", Description: "Describes.",
				Parameters: []llm.Parameter{{Name: "tables", Description: "Names", List: true}},
			},
			{Name: "list_tables", Description: "Lists."},
		},
		MaxTokens: 500,
	}
}

// continued is the request that answers a reply's calls.
func continued(reply llm.Reply) llm.Request {
	request, turn := question(), say(llm.Assistant, reply.Text)
	turn.Calls, turn.Replay = reply.Calls, reply.Replay
	request.Messages = append(request.Messages, turn)
	for _, call := range reply.Calls {
		result := say(llm.ToolResult, "42")
		result.CallID = call.ID
		request.Messages = append(request.Messages, result)
	}
	return request
}

// ask also returns the text that was streamed.
func ask(t *testing.T, client *provider.Client, request llm.Request) (llm.Reply, string) {
	t.Helper()
	var streamed strings.Builder
	reply, err := client.Reply(t.Context(), request, func(piece string) { streamed.WriteString(piece) })
	if err != nil {
		t.Fatalf("Reply: %v", err)
	}
	return reply, streamed.String()
}

func wantFailure(t *testing.T, client *provider.Client, kind problem.Kind, phrases ...string) string {
	t.Helper()
	_, err := client.Reply(t.Context(), question(), nil)
	if !problem.Is(err, kind) {
		t.Fatalf("got %#v, want a problem of kind %s", err, kind)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("message %q lacks %q", err, phrase)
		}
	}
	return err.Error()
}

// wantJSON compares the raw JSON at each path. An empty string means absent.
func wantJSON(t *testing.T, body string, want map[string]string) {
	t.Helper()
	for path, raw := range want {
		if got := gjson.Get(body, path).Raw; got != raw {
			t.Errorf("%s = %s, want %s", path, got, raw)
		}
	}
}

func delta(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }

func finish(reason string) string {
	return `{"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}`
}
