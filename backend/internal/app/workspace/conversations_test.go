package workspace_test

import (
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

// toldOf lists the earlier questions that the model was told of in its latest request.
func (s *screen) toldOf() string {
	requests := s.server.Requests()
	var questions []string
	for _, message := range requests[len(requests)-1].Messages {
		for line := range strings.Lines(message.Content) {
			if question, is := strings.CutPrefix(line, "Earlier question: "); is {
				questions = append(questions, strings.TrimSpace(question))
			}
		}
	}
	return strings.Join(questions, " | ")
}

func TestAWrongAnswerIsAskedAgainInItsOwnPlace(t *testing.T) {
	s := openSales(t)
	for _, question := range []string{"Takings?", "And in Oslo?", "Buyers?"} {
		s.answer("c", question, byTown)
	}
	correct := func(run, fault string) string {
		request := s.request()
		request.Question = must(s.MarkWrong(request, service.Given{Run: run, Question: "And in Oslo?"}, fault))
		request.Corrects = run
		s.server.Script(llmtest.Query(byTown), llmtest.Text("Here it is."))
		if err := s.Ask(request); err != nil {
			t.Fatal(err)
		}
		s.finish(request.Run)
		if got := s.toldOf(); got != "Takings?" {
			t.Errorf("the correction of %s followed on from: %s", run, got)
		}
		return request.Run
	}
	first := correct("And in Oslo?", "no refunds")
	s = s.restart(s.database.Path)
	correct(first, "no staff")

	s.answer("c", "And Bergen?", byTown)
	if got, want := s.toldOf(), "Takings? | Buyers? | And in Oslo? (no staff)"; got != want {
		t.Errorf("the next question followed on from %q, want %q", got, want)
	}
}

func TestOnlyStopIsPutDownToTheUser(t *testing.T) {
	for name, c := range map[string]struct {
		end   func(*screen)
		kind  problem.Kind
		words string
	}{
		"stop":  {func(s *screen) { s.Stop("r") }, problem.Stopped, "Stopped"},
		"close": {func(s *screen) { _ = s.CloseDatabases() }, problem.Interrupted, "closed"},
		"privacy": {
			func(s *screen) { s.choose(privacy.Schema) },
			problem.Interrupted, "privacy",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := openSales(t)
			s.server.Respond(func(llmtest.Request) llmtest.Reply { return llmtest.Hang("") })
			s.start("r", "c", "Takings?")
			<-s.events
			ended := make(chan struct{})
			go func() { defer close(ended); c.end(s) }()
			for event := range s.events {
				if event.Type == workspace.EndEvent {
					break
				}
			}
			<-ended
			got := must(s.Turns("c"))[0].Answer.Problem
			if got.Kind != c.kind || !strings.Contains(got.Message, c.words) {
				t.Errorf("stored as %+v", *got)
			}
		})
	}
}
