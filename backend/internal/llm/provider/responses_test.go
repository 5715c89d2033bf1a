package provider_test

import (
	"io"
	"net/http"
	"slices"
	"testing"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

const (
	reasoningItem = `{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"sealed"}`
	callItem      = `{"type":"function_call","id":"fc_1","call_id":"call_1","name":"list_tables","arguments":"{}"}`
	messageItem   = `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Hello"}]}`
	helloDelta    = `{"type":"response.output_text.delta","delta":"Hello"}`
)

func itemDone(item string) string { return `{"type":"response.output_item.done","item":` + item + `}` }

func completed(output string) string {
	return `{"type":"response.completed","response":{"error":null,"output":[` + output +
		`],"usage":{"input_tokens":7,"output_tokens":3}}}`
}

// scriptedResponses serves /responses alone, and collects the bodies of its requests.
func scriptedResponses(t *testing.T, replies ...llmtest.Reply) (*provider.Client, *[]string) {
	t.Helper()
	var bodies []string
	base := serve(t, map[string]llmtest.Reply{"POST /v1/responses": func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if bodies = append(bodies, string(body)); len(bodies) > len(replies) {
			t.Errorf("unscripted request: %s", body)
			return
		}
		replies[len(bodies)-1](w, r)
	}})
	return newClient(provider.OpenAI, base), &bodies
}

func TestOpenAIToolRoundIsStateless(t *testing.T) {
	answer := llmtest.Events(helloDelta, itemDone(messageItem), completed(messageItem))
	client, bodies := scriptedResponses(t,
		llmtest.Events(`{"type":"response.reasoning_summary_text.delta","delta":"Hm"}`,
			itemDone(reasoningItem), itemDone(callItem), completed(reasoningItem+","+callItem)),
		answer, answer)

	reply, streamed := ask(t, client, question())
	want := []llm.ToolCall{{ID: "call_1", Name: "list_tables", Arguments: "{}"}}
	if !slices.Equal(reply.Calls, want) || streamed != "" || reply.InputTokens != 7 || reply.OutputTokens != 3 {
		t.Fatalf("reply = %+v, streamed %q", reply, streamed)
	}
	if last, streamed := ask(t, client, continued(reply)); last.Text != "Hello" || streamed != "Hello" {
		t.Errorf("reply = %+v, streamed %q", last, streamed)
	}
	wantJSON(t, (*bodies)[1], map[string]string{
		"store": "false", "stream": "true", "include": `["reasoning.encrypted_content"]`,
		"max_output_tokens": "8692", "temperature": "", "previous_response_id": "",
		"tools.0.type": `"function"`, "tools.0.name": `"query_database"`, "tools.0.strict": "false",
		"input.0.role": `"system"`, "input.1.content": `"How many?"`, "input.2": reasoningItem, "input.3": callItem,
		"input.4.type": `"function_call_output"`, "input.4.call_id": `"call_1"`, "input.4.output": `"42"`,
	})

	reply.Calls[0].ID = "changed"
	ask(t, client, continued(reply))
	wantJSON(t, (*bodies)[2], map[string]string{
		"input.#": "4", "input.2.type": `"function_call"`, "input.2.call_id": `"changed"`, "input.2.id": "",
	})
}

func TestOpenAIModelWithoutReasoning(t *testing.T) {
	client, bodies := scriptedResponses(t,
		llmtest.Fail(400,
			`{"error":{"message":"Encrypted content is not supported with this model.","param":"include"}}`),
		llmtest.Events(completed(callItem)))
	if reply, _ := ask(t, client, question()); len(reply.Calls) != 1 || reply.Replay != nil {
		t.Errorf("reply = %+v", reply)
	}
	wantJSON(t, (*bodies)[1], map[string]string{"include": "", "store": "false"})
}

func TestOpenAIEndings(t *testing.T) {
	client, _ := scriptedResponses(t,
		document(`{"object":"response","error":null,"output":[`+messageItem+`]}`),
		llmtest.Events(helloDelta,
			`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"max_output_tokens"}}}`),
		llmtest.Events(helloDelta),
		llmtest.Events(helloDelta,
			`{"type":"response.failed","response":{"error":{"code":"server_error","message":"Oops"}}}`),
		llmtest.Events(`{"type":"error","code":"context_length_exceeded","message":"Too much"}`),
		llmtest.Fail(429, `{"error":{"type":"insufficient_quota"}}`),
		llmtest.Fail(404, `{"error":{"code":"model_not_found"}}`),
		llmtest.Events(`{"type":"response.incomplete","response":{"incomplete_details":{"reason":"content_filter"}}}`))
	if reply, streamed := ask(t, client, question()); reply.Text != "Hello" || streamed != "Hello" || reply.Truncated {
		t.Errorf("plain JSON gave %+v, streamed %q", reply, streamed)
	}
	if reply, _ := ask(t, client, question()); reply.Text != "Hello" || !reply.Truncated {
		t.Errorf("an incomplete response gave %+v", reply)
	}
	for _, kind := range []problem.Kind{
		problem.CutOff, problem.ProviderDown, problem.PromptTooLong, problem.NoCredit, problem.UnknownModel,
	} {
		wantFailure(t, client, kind)
	}
	wantFailure(t, client, problem.Rejected, "content rules")
}

func TestProxyWithoutResponsesGetsChatCompletions(t *testing.T) {
	for name, refusal := range map[string]llmtest.Reply{
		"404":         llmtest.Fail(404, `{"detail":"Not Found"}`),
		"405":         llmtest.Fail(405, ""),
		"501":         llmtest.Fail(501, ""),
		"400":         llmtest.Fail(400, `{"error":{"message":"messages is required"}}`),
		"a web page":  document("<html>"),
		"chat chunks": llmtest.Text("wrong"),
	} {
		t.Run(name, func(t *testing.T) {
			tries := 0
			client := newClient(provider.OpenAI, serve(t, map[string]llmtest.Reply{
				"/v1/chat/completions": llmtest.Text("ok"),
				"/v1/responses": func(w http.ResponseWriter, r *http.Request) {
					tries++
					refusal(w, r)
				},
			}))
			ask(t, client, question())
			if _, streamed := ask(t, client, question()); streamed != "ok" || tries != 1 {
				t.Errorf("streamed %q after %d tries of /responses", streamed, tries)
			}
		})
	}
}
