package cli_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func explains(measure, after, direction string) llmtest.Reply {
	return llmtest.Call("explain_change",
		fmt.Sprintf(`{"measure": %q, "after": %q, "direction": %q}`, measure, after, direction))
}

// totals scripts the agent's answers for a figure in March 2024, and then in February.
func totals(figure string) []llmtest.Reply {
	return slices.Concat(month(figure, "03", ""), month(figure, "02", ""))
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}

func (r report) warningKinds() string {
	var kinds []string
	for _, warning := range r.Warnings {
		kinds = append(kinds, warning.Kind)
	}
	return strings.Join(kinds, " ")
}

func TestAChangeIsConfirmedSplitAndItsCauseDoubted(t *testing.T) {
	agent := setUp(t, totals("sum(revenue)")...)
	summary := llmtest.Text("North fell to 400 [1]. That was because of the weather. South sold 999 [1][9].")
	planner := plannerServer(t, explains("revenue", "2024-03", "fell"), summary, summary)

	got := plan(t, sales, "Why did revenue fall in March 2024?")
	contains(t, got.Answer,
		"Revenue fell by 270 (27.0%), from 1,000 in February 2024 [2] to 730 in March 2024 [1].",
		"By sale region: North −300, South +50 and West −20 [2, 1].",
		"North fell to 400 [1]. That was because of the weather.")
	lacks(t, got.Answer, "No year was given", "999")
	if got.warningKinds() != "low_confidence" {
		t.Fatalf("got %+v", got.Warnings)
	}
	contains(t, got.Warnings[0].Message, "treat it as a guess: “That was because of the weather.”")
	contains(t, strings.Join(got.Caveats, " "), "is left out")
	requests := planner.Requests()
	contains(t, requests[0].Body, "Its dates run from 2024-01-01 to 2024-04-30.")
	contains(t, requests[1].Body, "Revenue fell by 270")
	contains(t, requests[2].Body, "does not bear out 999", "seems to state a cause")
	for _, request := range requests {
		if request.Model != "thinker" || strings.Join(request.Tools, " ") != "ask_sql_agent explain_change" ||
			strings.Contains(request.Body, "SELECT") {
			t.Errorf("the planner was sent %s", request.Body)
		}
	}
	if strings.Contains(agent.Requests()[0].Header.Get("Authorization"), "planner-key") {
		t.Error("the planner's key went to the agent's server")
	}
}

func TestAFalsePremiseIsSaidAndNotSplit(t *testing.T) {
	setUp(t, totals("sum(revenue)")...)
	planner := plannerServer(t, explains("total revenue", "2024-03", "rose"), llmtest.Text("It did not rise [1]."))
	got := run(t, "plan", "Why did revenue rise in March 2024?", "--db", testkit.Database(t, sales),
		"--show-sql", "--show-table")
	contains(t, got.stdout, "[1] What was the total revenue in March 2024?\nSELECT sum(revenue)", "(1 row)",
		"Total revenue did not rise. It fell by 270", "February 2024 has 29 days")
	contains(t, planner.Requests()[1].Body, "The goal is mistaken")
}

func TestAGoalInAnotherLanguageTakesItsYearFromTheData(t *testing.T) {
	setUp(t, totals("sum(revenue)")...)
	planner := plannerServer(t, explains("revenue", "March", "fell"), llmtest.Text("Der Norden fiel auf 400 [1]."))
	got := plan(t, sales, "Warum ist der Umsatz im März gesunken?")
	contains(t, planner.Requests()[0].Body, "Warum ist der Umsatz im März gesunken?")
	contains(t, got.Answer, "to 730 in March 2024 [1]", "Der Norden fiel auf 400 [1].",
		"No year was given, so March 2024 was taken: the latest, going by the data’s own dates.")
	if c := got.Change; c == nil || c.From != "February 2024" || !c.Confirmed || len(c.Splits) != 2 ||
		len(got.Warnings) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestNoYearOfTheDataReachesAModelThatMaySeeOnlyNames(t *testing.T) {
	model := setUp(t, llmtest.Query("SELECT sum(revenue) FROM sales WHERE day >= date('now', '-1 year')"))
	planner := plannerServer(t, explains("revenue", "March", "fell"))
	got := plan(t, sales, "Why did revenue fall in March?", "--share", "schema", "--max-steps", "2")
	contains(t, got.Answer, "No rows were found for March", "The data runs from", "name the year")
	for _, request := range append(planner.Requests(), model.Requests()...) {
		lacks(t, request.Body, "2024")
	}
}

func TestTheYearGoesByTheDatesThatTheQueryReads(t *testing.T) {
	const withLaterDates = sales + "; CREATE TABLE visits(day TEXT); INSERT INTO visits VALUES ('2025-06-01')"
	setUp(t, answered("SELECT count(*) FROM sales WHERE day LIKE '2025-03%'")...).Script(totals("count(*)")...)
	plannerServer(t, explains("number of sales", "March", "fell"), llmtest.Text("So it was."))
	got := plan(t, withLaterDates, "Why did sales fall in March?", "--max-steps", "3")
	contains(t, got.Answer, "from 3 in February 2024 [3] to 2 in March 2024 [2]")
}

func TestAnAverageIsSplitIntoItsGroupsAndTheirMix(t *testing.T) {
	setUp(t, totals("round(avg(revenue), 2)")...)
	plannerServer(t, explains("average sale", "March", "rose"), llmtest.Text("So it was."))
	got := plan(t, sales, "Why did the average sale rise in March?")
	contains(t, got.Answer, "Average sale rose by 31.67", "By sale region: Mix +156.67, North −150 and South +25")
}

func TestAPeriodWithNoRowsIsNotAFallToZero(t *testing.T) {
	for _, figure := range []string{"sum(revenue)", "coalesce(sum(revenue), 0)", "count(*)"} {
		t.Run(figure, func(t *testing.T) {
			setUp(t).Respond(llmtest.Answering("SELECT "+figure+" FROM sales WHERE day LIKE '2024-05%'", "NONE: No."))
			plannerServer(t, explains("revenue", "2024-05", "fell"), llmtest.Text("There is nothing for May."))
			got := plan(t, sales, "Why did revenue fall in May 2024?")
			contains(t, got.Answer, "No rows were found for May 2024 [1]",
				"The data runs from 1 January 2024 to 30 April 2024.")
			if got.Change != nil {
				t.Errorf("got %+v", got.Change)
			}
		})
	}
}

func TestAZeroInsideTheDataIsQualified(t *testing.T) {
	setUp(t, totals("count(*)")...)
	plannerServer(t, explains("number of sales", "2024-03", "fell"), llmtest.Text("So it was."))
	got := plan(t, sales+"; DELETE FROM sales WHERE day LIKE '2024-03%'", "Why did sales fall in March 2024?")
	contains(t, got.Answer, "The figure for March 2024 is 0, which may only mean that the data has no rows for it.")
}

func TestDataThatEndsInsideThePeriodIsWarnedOf(t *testing.T) {
	const daily = `CREATE TABLE sales(day TEXT, revenue REAL);
		WITH RECURSIVE days(day) AS (
			SELECT '2024-02-01' UNION ALL SELECT date(day, '+1 day') FROM days WHERE day < '2024-03-10')
		INSERT INTO sales SELECT day, 10 FROM days`
	setUp(t, totals("sum(revenue)")...)
	plannerServer(t, explains("revenue", "March", "fell"), llmtest.Text("So it was."))
	got := plan(t, daily, "Why did revenue fall in March?")
	contains(t, fmt.Sprint(got.Warnings), "The data ends on 10 March 2024, so it covers only part of March 2024.")
}

func TestOneQueryForBothPeriodsIsNotReportedAsNoChange(t *testing.T) {
	setUp(t).Respond(llmtest.Answering("SELECT sum(revenue) FROM sales", "Here it is."))
	plannerServer(t, explains("revenue", "March", "fell"), llmtest.Text("So it was."))
	got := plan(t, sales, "Why did revenue fall in March?")
	contains(t, got.Answer, "The same query was run for February 2024 [2] and for March 2024 [1]")
	if got.Change != nil || got.warningKinds() != "incomplete" {
		t.Errorf("got %+v", got)
	}
}

func TestAFailedQuestionMakesTheReportIncomplete(t *testing.T) {
	setUp(t, month("sum(revenue)", "03", "")...).Script(llmtest.Fail(400, `{"error":"no"}`))
	plannerServer(t, explains("revenue", "March", "fell"), llmtest.Text("So it was."))
	got := plan(t, sales, "Why did revenue fall in March?")
	lacks(t, got.Answer, "do not add up")
	contains(t, fmt.Sprint(got.Warnings), "This report is incomplete: no usable answer was found to question 2.")
}

func TestBadArgumentsGoBackToThePlanner(t *testing.T) {
	setUp(t, totals("sum(revenue)")...)
	planner := plannerServer(t, explains("revenue", "Easter", "fell"), explains("revenue", "2024-03", "fell"),
		explains("revenue", "2024-04", "fell"), llmtest.Text("So it was."))
	got := plan(t, sales, "Why did revenue fall at Easter?", "--max-steps", "2")
	contains(t, planner.Requests()[1].Body, "This was not done: after must be a period such as 2026-03")
	contains(t, planner.Requests()[3].Body, "a report explains one change")
	contains(t, got.Answer, "Revenue fell by 270")
}

func TestOnlyThePlannerSaysThatAGoalIsAboutAChange(t *testing.T) {
	for _, goal := range []string{"Size up sales", "Why did revenue fall in March?"} {
		t.Run(goal, func(t *testing.T) {
			setUp(t, answered("SELECT count(*) FROM sales")...)
			plannerServer(t, asks("How many sales are there?"), llmtest.Text("There are 7 [1]."))
			if got := plan(t, sales, goal); got.Change != nil || got.Answer != "There are 7 [1]." {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestWithoutToolsAHeaderNamesTheChange(t *testing.T) {
	setUp(t, slices.Concat(totals("sum(revenue)"), answered("SELECT count(*) FROM sales"))...)
	plannerServer(t, llmtest.RefuseTools(),
		llmtest.Text("**CHANGE:** revenue | March | fell\nHow many sales are there?"), llmtest.Text("So it was."))
	got := plan(t, sales, "¿Por qué bajaron los ingresos en marzo?")
	contains(t, got.Answer, "to 730 in March 2024 [1]", "By sale region: North −300")
	if len(got.Findings) != 3 || got.Findings[2].Question != "How many sales are there?" {
		t.Errorf("got %+v", got.Findings)
	}
}
