package agent_test

import (
	"net/http"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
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
