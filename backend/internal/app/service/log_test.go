package service_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// panicking is a context that stands in for a bug: the first code to wait on it panics.
type panicking struct{ context.Context }

func (panicking) Done() <-chan struct{} { panic("MARKER in a panic") }

func TestLogHoldsNothingOfTheUsers(t *testing.T) {
	server := llmtest.NewServer(t,
		llmtest.Query("SELECT marker_column FROM marker_table"), llmtest.Text("It is MARKER cell."),
		llmtest.Fail(http.StatusUnauthorized, `{"error":{"message":"MARKER in an error"}}`))
	testkit.Isolate(t, server.URL)
	t.Setenv("LOCAL_MODEL_API_KEY", "MARKER-key")
	svc := newService(t, config.Overrides{})
	path := testkit.Database(t,
		"CREATE TABLE marker_table(marker_column); INSERT INTO marker_table VALUES ('MARKER cell')")
	conversation := open(t, svc, path).NewConversation()

	if got := answerOf(t, svc.Ask(t.Context(), "marker-1", conversation, "Which MARKER?")); got.Error != "" {
		t.Fatal(got.Error)
	}
	if got := server.Requests()[0].Header.Get("Authorization"); !strings.Contains(got, "MARKER-key") {
		t.Fatalf("the key was not in use: %q", got)
	}
	answerOf(t, svc.Ask(t.Context(), "marker-2", conversation, "Which other MARKER?"))
	answerOf(t, svc.Restate(t.Context(), "marker-3", conversation, restating("MARKER", "SELECT no_such_marker")))
	got := answerOf(t, svc.Restate(panicking{t.Context()}, "marker-4", conversation, restating("MARKER", "SELECT 1")))
	if got.Status != agent.Failed || got.ErrorKind != problem.Internal {
		t.Errorf("a panic gave %+v", got)
	}
	for _, location := range []string{"marker.db", "postgres://marker:MARKER-password@marker:no-port/marker"} {
		if _, err := svc.Open(t.Context(), service.Opening{Location: location}); err == nil {
			t.Errorf("%s was opened", location)
		}
	}

	var report strings.Builder
	if err := svc.WriteProblemReport(&report); err != nil {
		t.Fatal(err)
	}
	log, err := os.ReadFile(filepath.Join(os.Getenv("SQL_AGENT_HOME"), "logs", "app.log"))
	if err != nil || !strings.HasSuffix(report.String(), string(log)) {
		t.Errorf("the report does not end with the log (%v)", err)
	}
	for _, want := range []string{
		"msg=started", "version=development", "engine=sqlite", "error=bad_file", "provider=local",
		"run=question status=answered", "status=failed error=wrong_key", "run=restate status=failed error=internal",
		"recovered from a panic", "(restate.go:",
	} {
		if !strings.Contains(report.String(), want) {
			t.Errorf("the report lacks %q:\n%s", want, &report)
		}
	}
	for _, secret := range []string{"marker", "select", filepath.Base(path)} {
		if strings.Contains(strings.ToLower(report.String()), secret) {
			t.Errorf("the report holds %q:\n%s", secret, &report)
		}
	}
}
