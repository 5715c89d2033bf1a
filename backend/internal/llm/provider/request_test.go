package provider_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestEachProviderGetsOnlyTheFieldsItAccepts(t *testing.T) {
	hosted := `["messages","model","max_tokens","stream_options","tools","stream"]`
	for id, want := range map[provider.ID]map[string]string{
		provider.OpenRouter: {"@keys": hosted, "max_tokens": "8692"},
		provider.Anthropic: {
			"@keys": hosted, "tools.2.function.parameters": `{"properties":{},"required":[],"type":"object"}`,
		},
		provider.Gemini: {"@keys": hosted, "tools.2.function.parameters": ""},
		provider.Local:  {"max_tokens": "500", "max_completion_tokens": "", "temperature": "0"},
		provider.OpenAI: {"max_tokens": "", "max_completion_tokens": "8692", "temperature": ""},
	} {
		t.Run(string(id), func(t *testing.T) {
			client, server := scripted(t, id, llmtest.Text("There are 42."))
			reply, streamed := ask(t, client, question())
			if reply.Text != "There are 42." || streamed != reply.Text || reply.InputTokens == 0 ||
				reply.OutputTokens == 0 {
				t.Errorf("reply = %+v, streamed %q", reply, streamed)
			}
			request := server.Requests()[0]
			want["stream"], want["stream_options.include_usage"], want["model"] = "true", "true", `"m"`
			want["tools.1.function.parameters"] = `{"properties":{"tables":{"description":"Names",` +
				`"items":{"type":"string"},"type":"array"}},"required":["tables"],"type":"object"}`
			wantJSON(t, request.Body, want)
			if got := request.Header.Get("Authorization"); got != "Bearer "+testKey {
				t.Errorf("Authorization = %q", got)
			}
		})
	}
}

func TestOpenAIVariablesReachNoServer(t *testing.T) {
	other := llmtest.NewServer(t)
	t.Setenv("OPENAI_BASE_URL", other.URL)
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Custom: leaked")
	for _, name := range []string{"API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"} {
		t.Setenv("OPENAI_"+name, "leaked")
	}
	for _, info := range provider.All() {
		server := llmtest.NewServer(t, llmtest.Text("ok"))
		ask(t, provider.New(provider.Endpoint{Provider: info.ID, BaseURL: server.URL, Model: "m"}), question())
		if header := fmt.Sprint(server.Requests()[0].Header); strings.Contains(header, "leaked") {
			t.Errorf("%s got %s", info.ID, header)
		}
	}
}

func TestAttributionGoesOnlyToOpenRouter(t *testing.T) {
	for id, want := range map[provider.ID]string{
		provider.OpenRouter: "https://shop.example Shop Shop", provider.Gemini: "  ",
	} {
		server := llmtest.NewServer(t, llmtest.Text("ok"))
		endpoint := provider.Endpoint{
			Provider: id, BaseURL: server.URL, SiteURL: "https://shop.example", AppName: "Shop",
		}
		ask(t, provider.New(endpoint), question())
		header := server.Requests()[0].Header
		got := header.Get("HTTP-Referer") + " " + header.Get("X-Title") + " " + header.Get("X-OpenRouter-Title")
		if got != want {
			t.Errorf("%s got %q, want %q", id, got, want)
		}
	}
}

func TestLocalServerWithoutAKey(t *testing.T) {
	var authorization, query string
	base := serve(t, map[string]llmtest.Reply{"/v1/chat/completions": func(w http.ResponseWriter, r *http.Request) {
		authorization, query = r.Header.Get("Authorization"), r.URL.RawQuery
		llmtest.Text("ok")(w, r)
	}})
	ask(t, provider.New(provider.Endpoint{Provider: provider.Local, BaseURL: base}), question())
	if authorization != "Bearer local" {
		t.Errorf("Authorization = %q", authorization)
	}
	guarded := strings.Replace(base, "//", "//ann:pw@", 1) + "?api-version=7"
	ask(t, provider.New(provider.Endpoint{Provider: provider.Local, BaseURL: guarded}), question())
	if authorization != "Basic YW5uOnB3" || query != "api-version=7" {
		t.Errorf("Authorization = %q, query = %q", authorization, query)
	}
}

func TestMalformedArgumentsAreReturnedButNotSentBack(t *testing.T) {
	client, server := scripted(t, provider.Local, llmtest.Call("query_database", `{"query": "SELECT`),
		llmtest.Text("ok"))
	reply, _ := ask(t, client, question())
	if got := reply.Calls[0].Arguments; got != `{"query": "SELECT` {
		t.Errorf("arguments = %q", got)
	}
	ask(t, client, continued(reply))
	messages := server.Requests()[1].Messages
	if call := messages[2].ToolCalls[0]; call.Arguments != "{}" || messages[3].ToolCallID != call.ID {
		t.Errorf("history = %+v", messages[2:])
	}
}

func TestOpenRouterReasoningIsReplayedToItsAuthorOnly(t *testing.T) {
	const first, second = `{"text":"Count.","type":"reasoning.text"}`, `{"data":"xyz","type":"reasoning.encrypted"}`
	client, server := scripted(t, provider.OpenRouter, llmtest.Events(
		delta(`"reasoning":"Count.","reasoning_details":[`+first+`]`),
		delta(`"reasoning_details":[`+second+
			`],"tool_calls":[{"index":0,"id":"a","function":{"name":"list_tables","arguments":"{}"}}]`),
		finish("tool_calls"),
	), llmtest.Text("ok"), llmtest.Text("ok"))
	reply, streamed := ask(t, client, question())
	if streamed != "" {
		t.Errorf("streamed %q", streamed)
	}
	ask(t, client, continued(reply))
	wantJSON(t, server.Requests()[1].Body,
		map[string]string{"messages.2.reasoning_details": "[" + first + "," + second + "]"})

	ask(t, provider.New(provider.Endpoint{Provider: provider.OpenRouter, BaseURL: server.URL, Model: "other"}),
		continued(reply))
	wantJSON(t, server.Requests()[2].Body, map[string]string{"messages.2.reasoning_details": ""})
}

func TestStreamedReasoningGoesBackInWholeBlocks(t *testing.T) {
	const (
		text    = `"type":"reasoning.text"}`
		summary = `"type":"reasoning.summary"}`
		sealed  = `"type":"reasoning.encrypted"}`
	)
	for name, c := range map[string]struct{ pieces, want []string }{
		"a late signature": {
			[]string{
				`{"format":"anthropic-claude-v1","index":0,"signature":"","text":"Let",` + text,
				`{"index":0,"signature":null,"text":" me count.",` + text, `{"index":0,"signature":"Et8B",` + text,
			},
			[]string{`{"format":"anthropic-claude-v1","index":0,"signature":"Et8B","text":"Let me count.",` + text},
		},
		"two signed blocks under one index": {
			[]string{
				`{"text":"A",` + text, `{"signature":"a",` + text, `{"text":"B",` + text, `{"signature":"b",` + text,
			},
			[]string{`{"signature":"a","text":"A",` + text, `{"signature":"b","text":"B",` + text},
		},
		"blocks with their own indexes": {
			[]string{`{"index":0,"text":"A",` + text, `{"index":1,"text":"B",` + text},
			[]string{`{"index":0,"text":"A",` + text, `{"index":1,"text":"B",` + text},
		},
		"a summary, then sealed blocks": {
			[]string{
				`{"summary":"A",` + summary, `{"summary":"B",` + summary,
				`{"data":"x",` + sealed, `{"data":"y",` + sealed,
			},
			[]string{`{"summary":"AB",` + summary, `{"data":"x",` + sealed, `{"data":"y",` + sealed},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var events []string
			for _, piece := range c.pieces {
				events = append(events, delta(`"reasoning_details":[`+piece+`]`))
			}
			events = append(events, delta(`"tool_calls":[{"function":{"name":"list_tables"}}]`), finish("tool_calls"))
			client, server := scripted(t, provider.OpenRouter, llmtest.Events(events...), llmtest.Text("ok"))
			reply, _ := ask(t, client, question())
			ask(t, client, continued(reply))
			wantJSON(t, server.Requests()[1].Body,
				map[string]string{"messages.2.reasoning_details": "[" + strings.Join(c.want, ",") + "]"})
		})
	}
}

func TestGeminiSignatures(t *testing.T) {
	const signature = ".extra_content.google.thought_signature"
	client, server := scripted(t, provider.Gemini, llmtest.Events(
		delta(`"tool_calls":[{"id":"","function":{"name":"query_database","arguments":"{\"query\":"}}]`),
		delta(`"tool_calls":[{"function":{"arguments":"\"SELECT 1\"}"}}]`),
		delta(`"tool_calls":[{"id":"","function":{"name":"list_tables","arguments":"{}"}}]`),
		delta(`"tool_calls":[{"extra_content":{"google":{"thought_signature":"c2ln+/=="}}}]`),
		finish("stop"),
	), llmtest.Text("ok"), llmtest.Text("ok"))
	reply, _ := ask(t, client, question())
	ask(t, client, continued(reply))
	wantJSON(t, server.Requests()[1].Body, map[string]string{
		"messages.2.tool_calls.0" + signature:        `"c2ln+/=="`,
		"messages.2.tool_calls.0.function.arguments": `"{\"query\":\"SELECT 1\"}"`,
		"messages.2.tool_calls.1" + signature:        "",
		"messages.2.tool_calls.1.type":               `"function"`,
	})

	ask(t, client, continued(llm.Reply{Calls: reply.Calls}))
	wantJSON(t, server.Requests()[2].Body, map[string]string{
		"messages.2.tool_calls.0" + signature: `"skip_thought_signature_validator"`,
		"messages.2.tool_calls.1" + signature: "",
	})
}

func TestRefusedFieldIsChangedAndRemembered(t *testing.T) {
	for name, c := range map[string]struct {
		id      provider.ID
		refusal string
		want    map[string]string
	}{
		"usage": {
			provider.Local, `{"error":"Unknown field stream_options"}`, map[string]string{"stream_options": ""},
		},
		"cap's size": {
			provider.Anthropic, `{"error":{"message":"max_tokens: 8692 > 4096"}}`,
			map[string]string{"max_tokens": "500"},
		},
		"small context": {
			provider.OpenRouter,
			`{"error":{"message":"Maximum context length is 8192; 900 of input, 8692 in the output"}}`,
			map[string]string{"max_tokens": "500"},
		},
		"cap's name": {
			provider.OpenAI, `{"error":{"message":"Unrecognized request argument: max_completion_tokens"}}`,
			map[string]string{"max_tokens": "8692", "max_completion_tokens": ""},
		},
		"reasoning": {
			provider.OpenAI,
			`{"error":{"message":"Function tools are not supported with reasoning.","param":"reasoning_effort"}}`,
			map[string]string{"reasoning_effort": `"none"`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			client, server := scripted(t, c.id, llmtest.Fail(400, c.refusal), llmtest.Text("ok"), llmtest.Text("ok"))
			ask(t, client, question())
			ask(t, client, question())
			wantJSON(t, server.Requests()[1].Body, c.want)
			wantJSON(t, server.Requests()[2].Body, c.want)
		})
	}
}

func TestARefusalThatNoChangeCuresIsReported(t *testing.T) {
	refusal := llmtest.Fail(400, `{"error":"bad stream_options"}`)
	client, _ := scripted(t, provider.Local, refusal, refusal)
	wantFailure(t, client, problem.Rejected, "bad stream_options")
}

func TestALocalModelThatThinksIsGivenRoom(t *testing.T) {
	client, server := scripted(t, provider.Local,
		llmtest.Events(delta(`"reasoning":"Let me see"`), finish("length")), llmtest.Text("42"), llmtest.Text("43"))
	if reply, _ := ask(t, client, question()); reply.Text != "42" {
		t.Errorf("reply = %+v", reply)
	}
	ask(t, client, question())
	for i, want := range []string{"500", "8692", "8692"} {
		wantJSON(t, server.Requests()[i].Body, map[string]string{"max_tokens": want})
	}
}

func TestALocalModelThatRamblesGetsNoMoreRoom(t *testing.T) {
	client, server := scripted(t, provider.Local, llmtest.Truncated("And so on"), llmtest.Text("ok"))
	if reply, _ := ask(t, client, question()); !reply.Truncated {
		t.Errorf("reply = %+v", reply)
	}
	ask(t, client, question())
	wantJSON(t, server.Requests()[1].Body, map[string]string{"max_tokens": "500"})
}

func TestEndpointAndClientPrintNoSecret(t *testing.T) {
	endpoint := provider.Endpoint{
		Provider: provider.OpenAI, BaseURL: "https://ann:secret@proxy.example/secret?key=secret", Key: testKey,
	}
	encoded, err := json.Marshal(struct{ E provider.Endpoint }{endpoint})
	if err != nil {
		t.Fatal(err)
	}
	printed := string(encoded)
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d"} {
		printed += fmt.Sprintf(verb, endpoint) + fmt.Sprintf(verb, &endpoint)
	}
	printed += fmt.Sprintf("%+v", provider.New(endpoint))
	if strings.Contains(printed, "secret") || !strings.Contains(printed, "proxy.example") {
		t.Errorf("printed %s", printed)
	}
}
