package service_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const (
	salesByRegion  = "SELECT region, sum(total) AS sales FROM orders GROUP BY region"
	countCustomers = "SELECT count(*) AS customers FROM customers"
)

// turn is a question that was answered, with all that the model was sent for it.
type turn struct {
	service.Given
	answer *agent.Answer
	sent   string
}

// ask has the model answer a question with a query, once any scripted replies are used up.
func (s *shop) ask(t *testing.T, question, sql string) turn {
	t.Helper()
	before := len(s.model.Requests())
	s.model.Respond(llmtest.Answering(sql, "Here it is."))
	run := rand.Text()
	answer := answerOf(t, s.service.Ask(t.Context(), run, s.conversation, question))
	if answer.Status != agent.Answered || answer.FinalQuery() == nil {
		t.Fatalf("%q gave %+v", question, answer)
	}
	given := service.Given{
		Run: run, Question: question, SQL: answer.FinalQuery().SQL, Standalone: answer.Intent.Standalone,
	}
	return turn{given, answer, textOf(s.model.Requests()[before:]...)}
}

func textOf(requests ...llmtest.Request) string {
	var text strings.Builder
	for _, request := range requests {
		for _, message := range request.Messages {
			text.WriteString(message.Content + "\n")
		}
	}
	return text.String()
}

func TestTheModelHearsAQuestionAsItWasTyped(t *testing.T) {
	for _, mode := range []string{"agent", "direct"} {
		for _, question := range []string{
			"Show sales as a pie chart", "Compare orders with refunds", "Sales by region, highest first",
			"Umsätze je Region, über 2,000 €?",
		} {
			t.Run(mode+": "+question, func(t *testing.T) {
				s := newShop(t, config.Overrides{Mode: mode})
				if mode == "direct" {
					s.model.Script(llmtest.Text(salesByRegion))
				}
				got := s.ask(t, question, salesByRegion)
				if first := textOf(s.model.Requests()[0]); !strings.Contains(first, question) {
					t.Errorf("the model was sent:\n%s", first)
				}
				if got.SQL != salesByRegion || got.answer.FinalQuery().RowCount != 2 {
					t.Errorf("the answer rests on %+v", got.answer.FinalQuery())
				}
			})
		}
	}
}

func TestALaterQuestionKnowsTheEarlierOnesThatWereAnswered(t *testing.T) {
	s := newShop(t, config.Overrides{})
	first := s.ask(t, "What are the sales by region?", salesByRegion)
	s.model.Script(llmtest.Fail(http.StatusUnauthorized, `{"error":{"message":"no"}}`))
	failed := answerOf(t, s.service.Ask(t.Context(), "failed", s.conversation, "Will this fail?"))
	if failed.ErrorKind != problem.WrongKey {
		t.Errorf("got %+v", failed)
	}

	// A conversation that is taken up again knows as much as one that goes on.
	resumed := s.database.NewConversation(*s.conversation.Recap(first.Run))
	for _, conversation := range []*service.Conversation{s.conversation, resumed} {
		s.conversation = conversation
		sent := s.ask(t, "How many customers are there?", countCustomers).sent
		if !strings.Contains(sent, first.Question) || !strings.Contains(sent, salesByRegion) ||
			strings.Contains(sent, "Will this fail?") {
			t.Errorf("the model was sent:\n%s", sent)
		}
	}
}

func TestAQuestionThatCannotBeAskedCallsNoModel(t *testing.T) {
	s := newShop(t, config.Overrides{})
	noTables := open(t, s.service, testkit.Database(t, "")).NewConversation()
	for _, c := range []struct {
		conversation *service.Conversation
		question     string
		want         problem.Kind
	}{
		{s.conversation, " \n", problem.BadInput},
		{s.conversation, strings.Repeat("é", service.MaxQuestionLength+1), problem.BadInput},
		{noTables, "How many?", problem.BadFile},
	} {
		got := answerOf(t, s.service.Ask(t.Context(), "run", c.conversation, c.question))
		if got.Status != agent.Failed || got.ErrorKind != c.want || len(s.model.Requests()) > 0 {
			t.Errorf("%.20q gave %+v", c.question, got)
		}
	}
}

func TestStoppingARunEndsIt(t *testing.T) {
	s := newShop(t, config.Overrides{})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	s.model.Script(func(_ http.ResponseWriter, r *http.Request) {
		stop()
		<-r.Context().Done()
	})
	got := answerOf(t, s.service.Ask(ctx, "run", s.conversation, "How many customers are there?"))
	if got.ErrorKind != problem.Stopped || s.conversation.Recap("run") != nil {
		t.Errorf("got %+v", got)
	}
}

func TestRestateAnswersWithNoModelAndJoinsTheConversation(t *testing.T) {
	s := newShop(t, config.Overrides{})
	got := answerOf(t, s.service.Restate(t.Context(), "run", s.conversation,
		restating("How many customers?", countCustomers)))
	if got.Status != agent.Answered || got.FinalQuery().Rows[0][0].Text != "2" || len(s.model.Requests()) > 0 {
		t.Errorf("got %+v", got)
	}
	if recap := s.conversation.Recap("run"); recap == nil || recap.Question != "How many customers?" {
		t.Errorf("the conversation holds %+v", recap)
	}
}

func TestAPanicFailsOneRunAndSparesTheNext(t *testing.T) {
	s := newShop(t, config.Overrides{})
	buggy := panicking{t.Context()}
	runner, _ := s.database.Runner(t.Context(), true, false)
	for _, got := range []*agent.Answer{
		answerOf(t, s.service.Ask(buggy, "ask", s.conversation, "How many?")),
		answerOf(t, s.service.Restate(buggy, "restate", s.conversation, restating("How many?", countCustomers))),
		answerOf(t, s.service.Plan(buggy, "plan", s.conversation, "Look at sales")),
		s.database.Restate(buggy, runner, "How many?", agent.Method{SQL: countCustomers}),
	} {
		if got.Status != agent.Failed || got.ErrorKind != problem.Internal {
			t.Errorf("got %+v", got)
		}
	}
	rows := s.ask(t, "How many customers are there?", countCustomers).answer.FinalQuery().Rows
	if rows[0][0].Text != "2" {
		t.Errorf("the next question gave %v", rows)
	}
}

func TestAnAnswerMarkedRightIsStoredUnderItsOwnQuestion(t *testing.T) {
	const question = "How many customers are there?"
	s := newShop(t, config.Overrides{})
	s.ask(t, "What are the sales by region?", salesByRegion)
	if err := s.conversation.MarkRight(s.ask(t, question, countCustomers).Given); err != nil {
		t.Fatal(err)
	}
	if got := notesOf(t, s.database); !slices.Equal(got, []string{question}) {
		t.Errorf("it is stored under %q", got)
	}
	for asked, want := range map[string]bool{question: true, "What are the sales by region?": false} {
		s.conversation = s.database.NewConversation()
		if got := strings.Contains(s.ask(t, asked, salesByRegion).sent, countCustomers); got != want {
			t.Errorf("%q was given the example: %v, want %v", asked, got, want)
		}
	}
}

func TestOnlyAQuestionThatFollowsOnIsStoredInTheModelsWords(t *testing.T) {
	const (
		typed      = "And for North?"
		standalone = "What are the sales in North?"
		sql        = "SELECT sum(total) AS sales FROM orders WHERE region = 'North'"
	)
	for followsOn, want := range map[string]string{"yes": standalone, "no": typed} {
		s := newShop(t, config.Overrides{})
		s.ask(t, "What are the sales by region?", salesByRegion)
		s.model.Script(llmtest.Call("query_database",
			fmt.Sprintf(`{"query": %q, "follows_on": %q, "standalone": %q}`, sql, followsOn, standalone)))
		if err := s.conversation.MarkRight(s.ask(t, typed, sql).Given); err != nil {
			t.Fatal(err)
		}
		if got := notesOf(t, s.database); !slices.Equal(got, []string{want}) {
			t.Errorf("with follows_on %s, it is stored under %q, want %q", followsOn, got, want)
		}
	}
}

func TestAnAnswerMarkedWrongIsForgottenAndItsFaultIsKept(t *testing.T) {
	s := newShop(t, config.Overrides{})
	given := s.ask(t, "What are the sales by region?", salesByRegion).Given
	if err := s.conversation.MarkRight(given); err != nil {
		t.Fatal(err)
	}
	if _, err := s.conversation.MarkWrong(t.Context(), given, " "); !problem.Is(err, problem.BadInput) {
		t.Errorf("an empty fault gave %v", err)
	}
	again, err := s.conversation.MarkWrong(t.Context(), given, "take refunds off")
	if err != nil || again != "What are the sales by region? (take refunds off)" {
		t.Errorf("got %q (%v)", again, err)
	}
	want := []string{"For questions like “What are the sales by region?”: take refunds off"}
	if got := notesOf(t, s.database); !slices.Equal(got, want) || s.conversation.Recap(given.Run) != nil {
		t.Errorf("got notes %q, and the turn %+v", got, s.conversation.Recap(given.Run))
	}
}
