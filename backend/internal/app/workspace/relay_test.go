package workspace_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

// panicAt makes the workspace's goroutine panic when it first passes on an event of the given type.
func (s *screen) panicAt(eventType workspace.EventType) {
	var once sync.Once
	s.receive = func(event workspace.RunEvent) {
		if event.Type == eventType {
			once.Do(func() { panic("a bug") })
		}
	}
}

// endsUntilClosed waits for the end of a run and closes the database. It lists every end that was sent.
func (s *screen) endsUntilClosed(run string) (ends []workspace.RunEvent) {
	for event := range s.events {
		if event.Type != workspace.EndEvent {
			continue
		}
		if ends = append(ends, event); event.Run == run {
			go func() {
				_ = s.CloseDatabase(s.database.ID)
				close(s.events)
			}()
		}
	}
	return ends
}

func TestAPanicEndsTheRunOnceAndIsLogged(t *testing.T) {
	for _, eventType := range []workspace.EventType{workspace.StepEvent, workspace.ResultEvent, workspace.EndEvent} {
		t.Run(string(eventType), func(t *testing.T) {
			s := openSales(t)
			s.panicAt(eventType)
			s.server.Script(llmtest.Query(byTown), llmtest.Text("Here it is."))
			s.start("r", "c", "Sales by town?")
			ends := s.endsUntilClosed("r")
			if len(ends) != 1 || ends[0].Answer.Problem == nil || ends[0].Answer.Problem.Kind != problem.Internal {
				t.Fatalf("got the ends %+v", ends)
			}
			if stored := must(s.Turns("c"))[0].Answer; stored == nil || stored.Status != "failed" {
				t.Errorf("the turn was stored with %+v", stored)
			}
			report := string(must(os.ReadFile(must(s.SaveProblemReport()).Name)))
			if !strings.Contains(report, "recovered from a panic") || !strings.Contains(report, "(*asking).relay") {
				t.Errorf("the report has no stack: %s", report)
			}
		})
	}
}

func TestAPanicEndsAGoalAfterItsQuestion(t *testing.T) {
	s := openSales(t)
	s.panicAt(workspace.ResultEvent)
	s.server.Script(llmtest.Call("ask_sql_agent", `{"question":"Sales by town?"}`), llmtest.Query(byTown),
		llmtest.Hang(""))
	goal := workspace.Request{Job: s.job(), Conversation: "c", Question: "Size up the shop"}
	if err := s.Investigate(goal); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, end := range s.endsUntilClosed(goal.Run) {
		got = append(got, fmt.Sprint(end.Parent == goal.Run, " ", end.Answer.Problem.Kind))
	}
	if fmt.Sprint(got) != "[true internal false internal]" {
		t.Errorf("got %v, want the end of the question and then that of the goal", got)
	}
}
