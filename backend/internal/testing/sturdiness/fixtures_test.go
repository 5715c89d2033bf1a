//go:build built && linux

package sturdiness_test

import (
	"os"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/testing/built"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const (
	endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
	sales   = "CREATE TABLE sales(town TEXT, amount INTEGER); " + endless +
		"INSERT INTO sales SELECT 'Town ' || (i % 7), i FROM n LIMIT 20000;"
	count = "SELECT count(*) AS sales FROM sales"
)

// isolate returns the program, and a model that counts the sales.
func isolate(t *testing.T) (program string, model *llmtest.Server) {
	t.Helper()
	program, model = built.Program(t), llmtest.NewServer(t)
	model.Respond(llmtest.Answering(count, "Here is the count."))
	testkit.Isolate(t, model.URL)
	t.Setenv("SQL_AGENT_MEMORY_ENABLED", "true")
	return program, model
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// complaint is all that a user is told of what went wrong.
func complaint(answer *workspace.Answer, err error) (text string) {
	if err != nil {
		return problem.From(err).Message
	}
	if answer.Problem != nil {
		text = answer.Problem.Message
	}
	for _, warning := range answer.Warnings {
		text += warning.Message
	}
	return text
}

func wantComplaint(t *testing.T, got, want string) {
	t.Helper()
	if t.Logf("%.300s", got); !strings.Contains(got, want) {
		t.Errorf("the message does not mention %q", want)
	}
}

func wantCount(t *testing.T, app *built.App, database workspace.Database, want string) {
	t.Helper()
	answer, err := app.Ask(database, "c", "How many sales are there?", "")
	if complaint(answer, err) != "" || answer.Result.Preview.Rows[0][0].Text != want {
		t.Fatalf("want %s, and got %+v (%s)", want, answer, complaint(answer, err))
	}
}
