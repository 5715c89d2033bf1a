package workspace_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/answer/knowledge"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/app/workspace"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/sql/period"
	"sqlqueryagent/backend/internal/testing/llmtest"
)

// said is what a model says beside its query.
type said map[string]string

// answerSaying is answer, in the conversation "c", for a model that also says what the question means.
func (s *screen) answerSaying(question, sql string, arguments said) *workspace.Answer {
	s.Helper()
	arguments["query"] = sql
	s.server.Script(llmtest.Call("query_database", string(must(json.Marshal(arguments)))), llmtest.Text("Here it is."))
	s.start(question, "c", question)
	return s.finish(question)
}

func (s *screen) pinSaying(question, sql string, arguments said) workspace.Turn {
	s.Helper()
	s.answerSaying(question, sql, arguments)
	return must(s.Pin(s.job(), question, ""))
}

func (s *screen) request() workspace.Request {
	return workspace.Request{Job: s.job(), Conversation: "c"}
}

// backdate makes it seem that every stored question was asked at the given time.
func (s *screen) backdate(asked time.Time) {
	change(s.T, historyFile(),
		fmt.Sprintf("UPDATE entries SET body = json_set(body, '$.asked_at', %d)", asked.UnixMilli()))
}

// forgetIntents leaves the stored turns as the first release would have written them.
func (s *screen) forgetIntents() {
	change(s.T, historyFile(), "UPDATE entries SET body = json_remove(body, '$.intent')")
}

func (s *screen) notes(kind knowledge.Kind) (notes []string) {
	for _, entry := range must(s.Notes(s.database.ID)).Entries {
		if entry.Kind == kind {
			notes = append(notes, entry.Subject+"|"+entry.Text)
		}
	}
	return notes
}

func isStuck(tile workspace.Turn) bool {
	return strings.Contains(fmt.Sprint(tile.Answer.Warnings), "cannot move with the calendar")
}

const (
	takings   = "SELECT sum(amount) AS takings FROM sales WHERE "
	inJanuary = takings + "day >= '2024-01-01' AND day < '2024-02-01'"
	january   = "2024-01-01 to 2024-01-31"
)

// inFebruary is a day on which inJanuary means "last month".
var inFebruary = time.Date(2024, 2, 10, 12, 0, 0, 0, time.Local)

func lastMonth() string {
	now := time.Now()
	return now.AddDate(0, 0, -now.Day()).Format("January 2006")
}

func TestThirtyDaysOnOnlyLastMonthHasMoved(t *testing.T) {
	s := openSales(t)
	// On the 31st it takes one day more to reach the month before.
	asked := time.Now().AddDate(0, 0, -max(30, time.Now().Day()))
	end := asked.AddDate(0, 0, -asked.Day())
	first, last := end.Format("2006-01")+"-01", end.Format(time.DateOnly)
	change(t, s.database.Path, "INSERT INTO sales VALUES ('"+first+"', 'Oslo', 7, 'e'), ('2024-03-29', 'Oslo', 3, 'f')")
	moving := s.pinSaying("Takings last month?", takings+"day BETWEEN '"+first+"' AND '"+last+"'",
		said{"follows_on": "no", "period": first + " to " + last, "moves": "month"})
	easter := s.pinSaying("Takings in Easter week?", takings+"day BETWEEN '2024-03-25' AND '2024-03-31'",
		said{"follows_on": "no", "period": "2024-03-25 to 2024-03-31", "moves": "never"})
	s.backdate(asked)

	s = s.restart(s.database.Path)
	moving, easter = must(s.Refresh(s.job(), moving.Run)), must(s.Refresh(s.job(), easter.Run))
	if moving.Pin.Period != lastMonth() || moving.Answer.Text == "Here it is." ||
		*moving.Pin.Dates != (workspace.Dates{Moves: period.Month, SaidBy: workspace.Model}) {
		t.Errorf("last month: %s %+v", moving.Answer.Text, moving.Pin)
	}
	if easter.Pin.Period != "25 March 2024 to 31 March 2024" || easter.Answer.SQL != easter.SQL || isStuck(easter) ||
		easter.Pin.Title != "Takings in Easter week?" || easter.Answer.Result.Preview.Rows[0][0].Text != "3" {
		t.Errorf("Easter week: %+v %+v", easter.Answer, easter.Pin)
	}
}

func TestAnAmountIsNotMovedAsAYear(t *testing.T) {
	s := openSales(t)
	change(t, s.database.Path, "INSERT INTO sales VALUES ('2024-02-03', 'Oslo', 2001, 'e')")
	const over = "SELECT count(*) AS sales FROM sales WHERE amount > 2000 AND strftime('%Y', day) = "
	tile := s.pinSaying("How many sales over 2,000 this year?", over+"'2024'",
		said{"period": "2024-01-01 to 2024-12-31", "moves": "year"})
	s.backdate(inFebruary)
	if got := must(s.Refresh(s.job(), tile.Run)).Answer.SQL; got != over+time.Now().Format("'2006'") {
		t.Errorf("got %s", got)
	}
}

func TestATileWithADateOutsideItsPeriodSaysThatItIsStuck(t *testing.T) {
	s := openSales(t)
	tile := s.pinSaying("Takings last month, since we opened?", inJanuary+" AND day > '2020-05-17'",
		said{"period": january, "moves": "month"})
	s.backdate(inFebruary)
	if tile = must(s.Refresh(s.job(), tile.Run)); !isStuck(tile) || tile.Answer.SQL != tile.SQL {
		t.Errorf("got %+v", tile.Answer)
	}
}

func TestDatesStayFixedUntilSomeoneSaysHowTheyMove(t *testing.T) {
	s := openSales(t)
	tile := s.pinSaying("Takings last month?", inJanuary, said{"period": january, "moves": "month"})
	undated := s.pinSaying("Takings by town?", byTown, said{})
	s.forgetIntents()
	s.backdate(inFebruary)
	tile = must(s.Refresh(s.job(), tile.Run))
	if tile.Pin.Period != "January 2024" || isStuck(tile) || undated.Pin.Dates != nil ||
		*tile.Pin.Dates != (workspace.Dates{Moves: period.Never, SaidBy: workspace.Nobody}) {
		t.Errorf("got %+v and %+v", tile.Pin, undated.Pin)
	}

	if err := s.MoveDates(tile.Run, period.Month); err != nil {
		t.Fatal(err)
	}
	s = s.restart(s.database.Path)
	if tile = must(s.Refresh(s.job(), tile.Run)); tile.Pin.Period != lastMonth() ||
		*tile.Pin.Dates != (workspace.Dates{Moves: period.Month, SaidBy: workspace.User}) {
		t.Errorf("after the user's choice: %+v", tile.Pin)
	}
}

func TestTheUserOverrulesTheModelsGuess(t *testing.T) {
	s := openSales(t)
	tile := s.pinSaying("Takings in January?", inJanuary, said{"period": january, "moves": "month"})
	s.backdate(inFebruary)
	if err := s.MoveDates(tile.Run, period.Never); err != nil {
		t.Fatal(err)
	}
	if tile = must(s.Refresh(s.job(), tile.Run)); tile.Pin.Period != "January 2024" {
		t.Errorf("got %+v", tile.Pin)
	}
}

func TestOneQueryMakesTwoTilesOnlyIfTheyMoveDifferently(t *testing.T) {
	s := openSales(t)
	s.pinSaying("Takings last month?", inJanuary, said{"moves": "month"})
	s.pinSaying("Takings in January 2024?", inJanuary, said{"moves": "never"})
	s.pinSaying("What did we take last month?", inJanuary, said{"moves": "month"})
	if tiles := must(s.Tiles(s.database.ID)); len(tiles) != 2 {
		t.Errorf("the board has %d tiles", len(tiles))
	}
}

func TestATileIsTitledByTheStandaloneQuestion(t *testing.T) {
	s := openSales(t)
	const standalone = "What were the takings in Oslo?"
	s.answerSaying("What were the takings in Zürich?", takings+"town = 'Zürich'", said{})
	tile := s.pinSaying("And Oslo?", takings+"town = 'Oslo'", said{"follows_on": "yes", "standalone": standalone})
	if tile.Pin.Title != standalone || tile.Question != standalone {
		t.Errorf("a follow-up was pinned as %q, asking %q", tile.Pin.Title, tile.Question)
	}
	if turn := must(s.Turns("c"))[1]; turn.Question != "And Oslo?" || turn.Answer.Standalone != standalone {
		t.Errorf("the turn asks %q, taken to mean %q", turn.Question, turn.Answer.Standalone)
	}

	// The first release joined a short question to the one before, in the recap.
	s.answerSaying("By town?", byTown, said{})
	s.forgetIntents()
	change(t, historyFile(), "UPDATE entries SET body = json_set(body, '$.recap.question', 'And Oslo? By town?')")
	if tile = must(s.Pin(s.job(), "By town?", "")); tile.Pin.Title != "By town?" {
		t.Errorf("an answer of the first release was pinned as %q", tile.Pin.Title)
	}
}

func TestRightAndWrongGoByTheStandaloneQuestion(t *testing.T) {
	const (
		customers = "SELECT count(DISTINCT buyer) AS customers FROM sales"
		inOslo    = customers + " WHERE town = 'Oslo'"
		meant     = "How many customers are there in Oslo?"
	)
	s := openSales(t)
	s.answerSaying("What were the takings by town?", byTown, said{})
	s.answerSaying("How many customers are there?", customers, said{"follows_on": "no"})
	s.answerSaying("And in Oslo?", inOslo, said{"follows_on": "yes", "standalone": meant})
	// A conversation keeps only its last ten turns in memory.
	for i := range 11 {
		s.answerSaying(fmt.Sprint("Takings by town, take ", i), byTown, said{})
	}
	t.Setenv("SQL_AGENT_MEMORY_ENABLED", "true")
	s = s.restart(s.database.Path)

	given := func(question, sql string) service.Given {
		return service.Given{Run: question, Question: question, SQL: sql}
	}
	for _, right := range []service.Given{
		given("How many customers are there?", customers), given("And in Oslo?", inOslo),
	} {
		if err := s.MarkRight(s.request(), right); err != nil {
			t.Fatal(err)
		}
	}
	want := []string{"How many customers are there?|" + customers, meant + "|" + inOslo}
	if got := s.notes(knowledge.Example); !slices.Equal(got, want) {
		t.Errorf("got the examples %q, want %q", got, want)
	}
	must(s.MarkWrong(s.request(), given("And in Oslo?", inOslo), "leave out staff"))
	if got := s.notes(knowledge.Note); len(got) != 1 || !strings.Contains(got[0], "“"+meant+"”: leave out staff") {
		t.Errorf("got the notes %q", got)
	}
}

func TestTheChartIsTheOneThatTheModelSaysWasAskedFor(t *testing.T) {
	s := openSales(t)
	var early *workspace.Chart
	s.receive = func(event workspace.RunEvent) {
		if event.Type == workspace.ResultEvent {
			early = event.Chart
		}
	}
	pie := s.answerSaying("Umsatz je Stadt als Tortendiagramm", byTown, said{"chart": "pie"})
	if pie.Chart.Kind != chart.Pie || early.Kind != chart.Pie || len(pie.Caveats) > 0 {
		t.Errorf("got %+v, before that %+v, and the caveats %q", pie.Chart, early, pie.Caveats)
	}
	if unsaid := s.answerSaying("Sales by town as a pie chart", byTown, said{}); unsaid.Chart.Kind == chart.Pie {
		t.Error("the chart was read from the question")
	}
	if none := s.answerSaying("Just the table", byTown, said{"chart": "none"}); none.Chart != nil ||
		len(none.Caveats) > 0 {
		t.Errorf("got %+v and the caveats %q", none.Chart, none.Caveats)
	}
	unsuited := s.answerSaying("As a scatter plot", byTown, said{"chart": "scatter"})
	if unsuited.Chart.Kind == chart.Scatter || !strings.Contains(fmt.Sprint(unsuited.Caveats), "does not suit") {
		t.Errorf("got %+v and the caveats %q", unsuited.Chart, unsuited.Caveats)
	}
}

func TestAStoredAnswerOpensAsItWasFirstShown(t *testing.T) {
	s := openSales(t)
	shown := s.answerSaying("Sales by day?", "SELECT day, sum(amount) / 7 AS daily FROM sales GROUP BY 1", said{})
	stored := must(s.restart(s.database.Path).Turns("c"))[0].Answer
	if got, want := string(must(json.Marshal(stored))), string(must(json.Marshal(shown))); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}
