//go:build window && linux

package windowtest_test

import (
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
	"sqlqueryagent/backend/internal/testing/windowtest"
)

const (
	prose      = ".answer .prose:not(.draft)"
	cells      = "article:last-child [role=gridcell]"
	chartTexts = "article:last-child figure [role=img] svg text"
	figures    = "article:last-child dd"
	tables     = "[aria-label=Tables] button"
	alert      = "[role=alert]"
	dialog     = "[role=dialog]"
)

func ordersFile(t *testing.T) string {
	t.Helper()
	return testkit.Database(t, `
		CREATE TABLE orders (id INTEGER PRIMARY KEY, country TEXT, day TEXT, amount REAL);
		INSERT INTO orders VALUES
			(1, 'France', '2022-08-05', 1200.1), (2, 'France', '2022-08-06', 0.2),
			(3, 'Peru', '2022-08-07', 800), (4, 'Japan', '2022-08-08', 45.55)`)
}

// answeringInEitherMode answers with a query and then with words. It suits the built-in model, which is offered
// tools or asked for SQL as text, depending on the model that this computer's memory allows.
func answeringInEitherMode(sql, words string) func(llmtest.Request) llmtest.Reply {
	return func(request llmtest.Request) llmtest.Reply {
		switch last := request.Messages[len(request.Messages)-1]; {
		case last.Role == "tool" || strings.HasPrefix(last.Content, "Result: "):
			return llmtest.Text(words)
		case len(request.Tools) == 0:
			return llmtest.Text(sql)
		}
		return llmtest.Query(sql)
	}
}

// desktopWith gives the app the scripted server as its local model, and as every online service too.
func desktopWith(t *testing.T, model *llmtest.Server, env ...string) *windowtest.Desktop {
	t.Helper()
	return windowtest.NewDesktop(t, append([]string{
		"SQL_AGENT_LOCAL_SERVERS=" + model.URL,
		"LOCAL_MODEL_BASE_URL=" + model.URL,
		"SQL_AGENT_MEMORY_ENABLED=false",
		"OPENROUTER_BASE_URL=" + model.URL,
		"OPENAI_BASE_URL=" + model.URL,
		"HF_ENDPOINT=" + model.URL,
	}, env...)...)
}
