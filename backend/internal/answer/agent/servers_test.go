package agent_test

import (
	"context"
	"net/http"
	"slices"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

func TestACallThatTheServerLeftAsXMLIsRun(t *testing.T) {
	h := newHarness(t, shop, llmtest.Text("<tool_call>\n<function=query_database>\n<parameter=query>\n"+totalSQL+
		"\n</parameter>\n</function>\n</tool_call>"), llmtest.Text("The total is 42."))
	h.expect(h.ask("What is the total amount?"), agent.Answered, "The total is 42.", 2)
}

func TestAServerThatCannotStreamToolsIsAskedDirectly(t *testing.T) {
	h := newHarness(t, shop,
		llmtest.Fail(http.StatusInternalServerError, `{"error":{"code":500,"message":"Cannot use tools with stream"}}`),
		fenced(totalSQL), llmtest.Text("The total is 42."))
	h.expect(h.ask("What is the total amount?"), agent.Answered, "The total is 42.", 2)
	if tools := h.server.Requests()[1].Tools; len(tools) > 0 {
		t.Errorf("still offered %v", tools)
	}
}

// hesitantModel reports a silence, and then fails.
type hesitantModel struct{}

func (hesitantModel) Reply(_ context.Context, request llm.Request, _ func(string)) (llm.Reply, error) {
	request.OnSilence("No word")
	request.OnSilence("")
	return llm.Reply{}, problem.New(problem.Stalled, "It has stopped responding.")
}

func TestASilenceIsShownWhileItLasts(t *testing.T) {
	h := newHarness(t, shop)
	h.agent = agent.New(hesitantModel{}, "the test server")
	answer := h.ask("What is the total?")
	var labels []string
	for _, event := range h.events {
		if changed, ok := event.(agent.StepChanged); ok && changed.Step.Status == agent.StepRunning {
			labels = append(labels, changed.Step.Label)
		}
	}
	if usual := answer.Steps[0].Label; !slices.Equal(labels, []string{usual, "No word", usual}) {
		t.Errorf("showed %q, and kept %q", labels, usual)
	}
}

func TestWhatTookTheTimeIsBlamed(t *testing.T) {
	for want, reply := range map[string]llmtest.Reply{
		"waiting for the test server": llmtest.Hang(""),
		"Try a narrower question":     llmtest.Query(endless + "SELECT count(*) FROM n"),
	} {
		h := newHarness(t, shop, reply)
		h.Limits.Time = 2 * time.Second
		h.contains(h.ask("How many?").Error, want)
	}
}
