package provider_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestCallsAreAssembled(t *testing.T) {
	for name, c := range map[string]struct{ deltas, want []string }{
		"interleaved by index": {
			[]string{`{"index":0,"id":"a","function":{"name":"f","arguments":"{\"x\""}}`,
				`{"index":1,"id":"b","function":{"name":"g","arguments":"{"}}`,
				`{"index":0,"function":{"arguments":":1}"}}`, `{"index":1,"function":{"arguments":"}"}}`},
			[]string{`f{"x":1}`, `g{}`},
		},
		"one index for all": {
			[]string{
				`{"index":0,"id":"a","function":{"name":"f","arguments":"{}"}}`,
				`{"index":0,"id":"b","function":{"name":"f","arguments":"{}"}}`,
			},
			[]string{`f{}`, `f{}`},
		},
		"one ID for all": {
			[]string{
				`{"id":"a","function":{"name":"f","arguments":"{\"x\":1}"}}`,
				`{"id":"a","function":{"name":"f","arguments":"{\"x\":2}"}}`,
			},
			[]string{`f{"x":1}`, `f{"x":2}`},
		},
		"interleaved by ID": {
			[]string{
				`{"id":"a","function":{"name":"f","arguments":"{"}}`,
				`{"id":"b","function":{"name":"g","arguments":"{}"}}`, `{"id":"a","function":{"arguments":"}"}}`,
			},
			[]string{`f{}`, `g{}`},
		},
		"name repeated": {
			[]string{
				`{"index":0,"id":"a","function":{"name":"f","arguments":"{"}}`,
				`{"index":0,"id":"a","function":{"name":"f","arguments":"}"}}`,
			},
			[]string{`f{}`},
		},
		"arguments as an object": {[]string{`{"function":{"name":"f","arguments":{"x":1}}}`}, []string{`f{"x":1}`}},
		"no name":                {[]string{`{"index":0,"function":{"arguments":"{}"}}`}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			var events []string
			for _, call := range c.deltas {
				events = append(events, delta(`"tool_calls":[`+call+`]`))
			}
			client, _ := scripted(t, provider.Local, llmtest.Events(append(events, finish("stop"))...))
			reply, _ := ask(t, client, question())
			var got []string
			ids := map[string]bool{"": true}
			for _, call := range reply.Calls {
				if ids[call.ID] {
					t.Errorf("ID %q is empty or repeated", call.ID)
				}
				got, ids[call.ID] = append(got, call.Name+call.Arguments), true
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestOddButCompleteReplies(t *testing.T) {
	hello := delta(`"content":"Hello"`)
	for name, reply := range map[string]llmtest.Reply{
		"plain JSON":       document(` {"choices":[{"message":{"content":"Hello"},"finish_reason":"stop"}]}`),
		"no [DONE]":        llmtest.Events(hello, finish("stop")),
		"no finish reason": llmtest.Events(hello, "[DONE]"),
		"changing IDs": llmtest.Events(`{"id":"1","choices":[{"delta":{"content":"Hel"}}]}`,
			`{"id":"2","choices":[{"delta":{"content":"lo"}}]}`, finish("stop")),
		"null error": llmtest.Events(`{"error":null,"choices":[{"delta":{"content":"Hello"}}]}`, finish("stop")),
		"content in parts": llmtest.Events(
			delta(`"content":[{"type":"thinking","text":"Hm"},{"type":"text","text":"Hello"}]`), finish("stop")),
		"reasoning fields": llmtest.Events(delta(`"reasoning":"Hm","reasoning_content":"Hm","content":null`), hello,
			finish("stop")),
		"comments and CRLF": document(": OPENROUTER PROCESSING\r\n\r\ndata: " + hello + "\r\n\r\ndata: " +
			finish("stop")),
		"left open after the end": func(w http.ResponseWriter, r *http.Request) {
			llmtest.Events(hello, finish("stop"))(w, r)
			<-r.Context().Done()
		},
	} {
		t.Run(name, func(t *testing.T) {
			client, _ := scripted(t, provider.Local, reply)
			client.SetPatience(time.Minute, time.Second)
			got, streamed := ask(t, client, question())
			if got.Text != "Hello" || streamed != "Hello" || got.Truncated {
				t.Errorf("reply = %+v, streamed %q", got, streamed)
			}
		})
	}
}

func TestUsageIsNotSummedAndTheFinishReasonStands(t *testing.T) {
	client, _ := scripted(t, provider.Gemini, llmtest.Events(
		`{"choices":[{"delta":{"content":"a"}}],"usage":{"prompt_tokens":10,"completion_tokens":1}}`,
		finish("length"),
		`{"choices":[{"delta":{},"finish_reason":""}],"usage":{"prompt_tokens":10,"completion_tokens":2}}`))
	if reply, _ := ask(t, client, question()); reply.InputTokens != 10 || reply.OutputTokens != 2 || !reply.Truncated {
		t.Errorf("reply = %+v", reply)
	}
}

func TestThinkingStaysOutOfTheTextWhereverItIsSplit(t *testing.T) {
	for text, want := range map[string]string{
		"<think>a < b</think>\n\nIt is 4.":        "It is 4.",
		"\n<think></think><think>x</think> Yes":   "Yes",
		"<think>never closed":                     "",
		"<table> is a name":                       "<table> is a name",
		"<thi":                                    "<thi",
		"The cell holds <think>x</think> as text": "The cell holds <think>x</think> as text",
	} {
		client, server := scripted(t, provider.Local)
		for cut := range len(text) {
			server.Script(llmtest.Events(
				delta(`"content":`+strconv.Quote(text[:cut])), delta(`"content":`+strconv.Quote(text[cut:])),
				finish("stop")))
			if reply, streamed := ask(t, client, question()); reply.Text != want || streamed != want {
				t.Errorf("%q cut at %d: text %q, streamed %q", text, cut, reply.Text, streamed)
			}
		}
	}
}

func TestThinkingThatThePromptOpenedIsDropped(t *testing.T) {
	client, _ := scripted(t, provider.Local, llmtest.Text("Let me count.\n</think>\n\nIt is 4."))
	if reply, _ := ask(t, client, question()); reply.Text != "It is 4." {
		t.Errorf("text = %q", reply.Text)
	}
}

func TestBrokenStreams(t *testing.T) {
	half := delta(`"content":"Half"`)
	for name, c := range map[string]struct {
		reply  llmtest.Reply
		kind   problem.Kind
		phrase string
	}{
		"dropped":            {llmtest.Cut("Half an"), problem.CutOff, "broke before"},
		"closed cleanly":     {llmtest.Events(half), problem.CutOff, "broke before"},
		"closed in an event": {llmtest.Events(half, `{"choices":[{"del`), problem.CutOff, "broke before"},
		"empty":              {document(""), problem.PromptTooLong, "empty reply"},
		"only [DONE]":        {llmtest.Events("[DONE]"), problem.PromptTooLong, "empty reply"},
		"a web page":         {document("<!doctype html>"), problem.Rejected, "/v1"},
		"filtered":           {llmtest.Events(half, finish("content_filter")), problem.Rejected, "content rules"},
		"finished in error":  {llmtest.Events(half, finish("error")), problem.ProviderDown, "fault"},
		"late error": {
			llmtest.Events(half,
				`{"error":{"code":502,"message":"Upstream left"},"choices":[{"finish_reason":"error"}]}`),
			problem.ProviderDown, "Upstream left",
		},
		"late lack of credit": {llmtest.Events(`{"error":{"code":402,"message":"Empty"}}`), problem.NoCredit, "credit"},
		"error as plain JSON": {document(`{"error":"Unexpected endpoint or method."}`), problem.Rejected, "/v1"},
	} {
		t.Run(name, func(t *testing.T) {
			// The script has one reply, so a retry would fail the test.
			client, _ := scripted(t, provider.Local, c.reply)
			wantFailure(t, client, c.kind, c.phrase)
		})
	}
}

func TestStalls(t *testing.T) {
	const brief = 100 * time.Millisecond
	t.Run("before the headers", func(t *testing.T) {
		client, _ := scripted(t, provider.Local, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		client.SetPatience(brief, time.Hour)
		wantFailure(t, client, problem.Stalled, "sent nothing for")
	})
	t.Run("after some text", func(t *testing.T) {
		client, _ := scripted(t, provider.Local, llmtest.Hang("Half"))
		client.SetPatience(time.Hour, brief)
		wantFailure(t, client, problem.Stalled)
	})
	t.Run("behind comments", func(t *testing.T) {
		client, _ := scripted(t, provider.OpenRouter, func(w http.ResponseWriter, r *http.Request) {
			for ; r.Context().Err() == nil; time.Sleep(brief / 10) {
				_, _ = io.WriteString(w, ": OPENROUTER PROCESSING\n\n")
				_ = http.NewResponseController(w).Flush()
			}
		})
		client.SetPatience(brief, brief)
		wantFailure(t, client, problem.Stalled)
	})
	t.Run("a slow first word is none", func(t *testing.T) {
		client, _ := scripted(t, provider.Local, func(w http.ResponseWriter, r *http.Request) {
			llmtest.Events(delta(`"role":"assistant"`))(w, r)
			time.Sleep(3 * brief)
			llmtest.Events(`{"choices":[{"delta":{"content":"ok"},"finish_reason":"stop"}]}`)(w, r)
		})
		client.SetPatience(time.Hour, brief)
		if reply, _ := ask(t, client, question()); reply.Text != "ok" {
			t.Errorf("reply = %+v", reply)
		}
	})
}

func TestAnEndlessReplyIsCutOff(t *testing.T) {
	filler := strings.Repeat("x", 64<<10)
	for name, event := range map[string]string{
		"text":      delta(`"content":"` + filler + `"`),
		"arguments": delta(`"tool_calls":[{"index":0,"function":{"arguments":"` + filler + `"}}]`),
		"reasoning": delta(`"reasoning":"` + filler + `"`),
	} {
		t.Run(name, func(t *testing.T) {
			client, _ := scripted(t, provider.Local, func(w http.ResponseWriter, r *http.Request) {
				for r.Context().Err() == nil {
					llmtest.Events(event)(w, r)
				}
			})
			wantFailure(t, client, problem.CutOff, "far more")
		})
	}
}

func TestCancellingEndsAStream(t *testing.T) {
	client, _ := scripted(t, provider.Local, llmtest.Hang("Half"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := client.Reply(ctx, question(), func(string) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
