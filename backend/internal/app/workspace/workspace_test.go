package workspace_test

import (
	"crypto/rand"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

type screen struct {
	*testing.T
	*workspace.Workspace
	server   *llmtest.Server
	service  *service.Service
	database *workspace.Database
	events   chan workspace.RunEvent
	// receive, if set, is called with each event before the event is passed on.
	receive func(workspace.RunEvent)
}

func open(t *testing.T, replies ...llmtest.Reply) *screen {
	t.Helper()
	server := llmtest.NewServer(t, replies...)
	testkit.Isolate(t, server.URL)
	return launch(t, server, "")
}

// launch starts another copy of the app on a file, or else on the sample.
func launch(t *testing.T, server *llmtest.Server, path string) *screen {
	t.Helper()
	s := &screen{T: t, server: server, events: make(chan workspace.RunEvent)}
	cfg, err := config.Load(config.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	s.service = service.New(cfg)
	s.Workspace = workspace.New(cfg, s.service, workspace.Screen{
		Send: func(event workspace.RunEvent) {
			if s.receive != nil {
				s.receive(event)
			}
			s.events <- event
		},
		ChooseFile: func(name string) (workspace.Destination, error) { return workspace.Destination{Path: name}, nil },
	})
	t.Cleanup(func() { _ = s.Close() })
	if path == "" {
		s.database = must(s.OpenSample(t.Context(), "shop"))
	} else {
		s.database = must(s.OpenDatabase(t.Context(), "open", path))
	}
	return s
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s *screen) job() workspace.Job { return workspace.Job{Run: rand.Text(), Database: s.database.ID} }

func (s *screen) ref(result *workspace.Result) workspace.Ref {
	return workspace.Ref{Database: s.database.ID, Result: result.ID}
}

// answer has a question answered by a query, with the question as the id of its run.
func (s *screen) answer(conversation, question, sql string) *workspace.Answer {
	s.Helper()
	s.server.Script(llmtest.Query(sql), llmtest.Text("Here it is."))
	s.start(question, conversation, question)
	return s.finish(question)
}

func (s *screen) start(run, conversation, question string) {
	s.Helper()
	job := workspace.Job{Run: run, Database: s.database.ID}
	if err := s.Ask(workspace.Request{Job: job, Conversation: conversation, Question: question}); err != nil {
		s.Fatal(err)
	}
}

// finish reads a run to its end, checking that each event is in order and can cross the bridge.
func (s *screen) finish(run string) *workspace.Answer {
	s.Helper()
	for sequence := 0; ; sequence++ {
		event := <-s.events
		if _, err := json.Marshal(event); err != nil || event.Run != run || event.Sequence != sequence {
			s.Fatalf("event %d: %+v (%v)", sequence, event, err)
		}
		if event.Type == "end" {
			return event.Answer
		}
	}
}

func TestAnAnswerHasItsChartAndEveryRow(t *testing.T) {
	s := open(t, llmtest.Query("SELECT date(order_date) AS day, count(*) AS orders FROM orders GROUP BY 1"),
		llmtest.Text("Orders grew."))
	s.start("r", "c", "Orders by day")
	answer := s.finish("r")
	if answer.Text != "Orders grew." || answer.Chart.Kind != "line" || answer.Result.Preview.Total < 1000 ||
		!answer.Result.Preview.Complete {
		t.Fatalf("got %+v", answer)
	}
	total := answer.Result.Preview.Total
	page, err := s.Page(s.ref(answer.Result), total-1, 500)
	if err != nil || len(page.Rows) != 1 || page.Rows[0][0].Text != answer.Chart.Labels[total-1] {
		t.Errorf("the last page: %+v (%v)", page, err)
	}
	if err := s.CloseDatabase(s.database.ID); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Page(s.ref(answer.Result), 0, 1); err == nil {
		t.Error("the result outlived its database")
	}
}

func TestAwkwardNumbersCrossAsText(t *testing.T) {
	s := open(t, llmtest.Query("SELECT 9007199254740993 AS big, 9e999 AS huge"), llmtest.Text("Large."))
	s.start("r", "c", "How large?")
	row := s.finish("r").Result.Preview.Rows[0]
	if row[0] != (workspace.Cell{Kind: "integer", Text: "9007199254740993"}) || row[1].Text != "Infinity" {
		t.Errorf("got %v", row)
	}
}

func TestASlowScreenDoesNotHoldTheRunUp(t *testing.T) {
	s := open(t, llmtest.Query("SELECT 1"), llmtest.Text("One."))
	s.start("r", "c", "One?")
	for deadline := time.Now().Add(time.Minute); len(s.server.Requests()) < 2 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	if calls := len(s.server.Requests()); calls != 2 {
		t.Errorf("%d calls were made while no event was read", calls)
	}
	s.finish("r")
}

func TestStopMayOvertakeAsk(t *testing.T) {
	s := open(t)
	s.Stop("r")
	s.start("r", "c", "Anything")
	if answer := s.finish("r"); answer.Problem == nil || answer.Problem.Kind != problem.Stopped {
		t.Errorf("got %+v", answer)
	}
}

func TestConversationsAreSeparate(t *testing.T) {
	s := open(t)
	for _, turn := range [][2]string{{"a", "About apples?"}, {"b", "About pears?"}, {"a", "And last year?"}} {
		s.server.Script(llmtest.Query("SELECT 1"), llmtest.Text("One."))
		s.start(turn[1], turn[0], turn[1])
		s.finish(turn[1])
	}
	if last := s.server.Requests()[4].Body; !strings.Contains(last, "apples") || strings.Contains(last, "pears") {
		t.Errorf("the follow-up was sent as %s", last)
	}
}

func TestOddTableNamesAreCounted(t *testing.T) {
	s := open(t)
	odd, err := s.OpenDatabase(t.Context(), "open", testkit.Database(
		t, `CREATE TABLE "[foo]/bar"(a); CREATE TABLE "it's ""x"""(a); INSERT INTO "[foo]/bar" VALUES (1), (2);`))
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []int64{2, 0} {
		if got, err := s.CountRows(odd.ID, odd.Tables[i].Name); err != nil || got != want {
			t.Errorf("%s: %d rows (%v), want %d", odd.Tables[i].Name, got, err, want)
		}
	}
}

func TestTestingAModel(t *testing.T) {
	s := open(t, llmtest.Query("SELECT 1"), llmtest.RefuseTools(), llmtest.Text("Hello."),
		llmtest.Fail(401, `{"error":"no"}`))
	connection := config.Connection{Provider: "local", BaseURL: s.server.URL}
	for _, want := range []bool{true, false, false} {
		if got, err := s.service.TestModel(t.Context(), connection); err != nil || got.CallsTools != want {
			t.Errorf("got %+v (%v), want tools: %v", got, err, want)
		}
	}
	if _, err := s.service.TestModel(t.Context(), connection); !problem.Is(err, problem.WrongKey) {
		t.Errorf("got %v", err)
	}
}
