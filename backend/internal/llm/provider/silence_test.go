package provider_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/llm/provider"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestAFrozenServerIsNamedWithoutWaitingOutThePrompt(t *testing.T) {
	address := serve(t, map[string]llmtest.Reply{"/": func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}})
	for id, phrases := range map[provider.ID][]string{
		provider.Local:   {"The local server at 127.0.0.1:", "has stopped responding. Restart it"},
		provider.Builtin: {"The model on this computer has stopped responding. Close other programs"},
	} {
		client := newClient(id, address)
		client.SetWatch(time.Millisecond, 50*time.Millisecond)
		wantFailure(t, client, problem.Stalled, phrases...)
	}
}

func TestASlowServerIsReportedAndWaitedFor(t *testing.T) {
	var pulses atomic.Int32
	hasRead := make(chan struct{})
	client := newClient(provider.Local, serve(t, map[string]llmtest.Reply{
		"GET /health": func(w http.ResponseWriter, r *http.Request) {
			if http.NotFound(w, r); pulses.Add(1) == 3 {
				close(hasRead)
			}
		},
		"POST /v1/chat/completions": func(w http.ResponseWriter, r *http.Request) {
			<-hasRead
			llmtest.Text("ok")(w, r)
		},
	}))
	client.SetWatch(time.Millisecond, time.Hour)
	var notices []string
	request := question()
	request.OnSilence = func(notice string) { notices = append(notices, notice) }
	if reply, _ := ask(t, client, request); reply.Text != "ok" || len(notices) < 2 ||
		!strings.HasPrefix(notices[0], "No word from the local server at 127.0.0.1:") || notices[len(notices)-1] != "" {
		t.Errorf("got %q after the notices %q", reply.Text, notices)
	}
}

func TestALocalServerGetsTimeToReadItsPrompt(t *testing.T) {
	var minutes []int
	for _, id := range []provider.ID{provider.Local, provider.OpenRouter} {
		for _, words := range []int{1, 2000, 100_000} {
			request := llm.Request{Messages: []llm.Message{say(llm.User, strings.Repeat("the ", words))}}
			minutes = append(minutes, int(newClient(id, "").PatienceFor(request).Minutes()))
		}
	}
	if !slices.Equal(minutes, []int{2, 7, 9, 3, 3, 3}) {
		t.Errorf("waits %v minutes", minutes)
	}
}
