package agent

import (
	"context"
	"slices"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/explain"
	"sqlqueryagent/backend/internal/sql/query"
)

// Agreement is how a second result compares with an answer's.
type Agreement string

// The agreements.
const (
	Agrees  Agreement = "agrees"
	Differs Agreement = "differs"
	// Unknown is for a query that failed, or was the same one again.
	Unknown Agreement = "unknown"
)

// DoubleCheck is a question worked out again in other ways. Scripts depend on its JSON.
type DoubleCheck struct {
	// Agreement is Differs if any way does, and else Agrees if any does.
	Agreement Agreement `json:"agreement"`
	Message   string    `json:"message"`
	Ways      []Way     `json:"ways"`
	Usage     Usage     `json:"usage"`
	Steps     []Step    `json:"steps"`
}

// Way is one further query.
type Way struct {
	Agreement Agreement `json:"agreement"`
	// Summary says in a few words what it gave, and Explanation what it does.
	Summary     string   `json:"summary"`
	Explanation []string `json:"explanation"`
	SQL         string   `json:"sql"`
}

const maxComparedRows = 50_000

// DoubleCheck has the model write two more queries for a question that sql has answered,
// one without seeing it and one that must differ from it, and compares the results.
func (a *Agent) DoubleCheck(ctx context.Context, question Question, sql string) (*DoubleCheck, error) {
	ctx, cancel := context.WithTimeout(ctx, question.Limits.Time)
	defer cancel()
	usuallyDirect := a.goesDirect(question.Mode)
	question.Mode = Direct
	r := newRun(a, question, func(Event) {})
	r.unaided = !usuallyDirect
	defer r.Answer.closeOthers()
	original, err := r.runOnce(ctx, Step{
		Label: "Running the answer’s query again", Reason: "Its result is what the others are compared with.", SQL: sql,
	}, false)
	if err != nil {
		return nil, err
	}
	if original.Error != "" {
		return nil, problem.New(problem.BadInput,
			"The answer’s query no longer runs: %s Ask the question again.", original.ErrorForUser)
	}

	check, seen := &DoubleCheck{}, []string{sqlKey(sql)}
	for _, request := range []llm.Request{
		{Messages: r.opening(nil, llm.Part{Text: "\nTake care that no join repeats or drops rows."}), Varied: 1},
		{Messages: r.opening(r.examples(), llm.Part{
			Tag: llm.Sample, Text: "\nWork it out by another method than this query, which may be wrong: " + sql,
			Instead: "\nWork it out by a less obvious method.",
		}), Varied: 2},
	} {
		call, reply, err := r.askForCall(ctx, request, false)
		if err != nil {
			return nil, err
		}
		way := Way{Agreement: Unknown, Summary: "The model wrote no query.", Explanation: []string{}}
		if call.Name == queryTool {
			tried, err := r.try(ctx, request.Messages, call, reply.Truncated)
			if err != nil {
				return nil, err
			}
			way = setAgainst(ctx, original, tried.Outcome, slices.Contains(seen, sqlKey(tried.SQL)))
			way.Explanation = append(way.Explanation, tried.mendsSaid()...)
			seen = append(seen, sqlKey(tried.SQL))
		}
		check.Ways = append(check.Ways, way)
	}
	check.conclude()
	check.Usage, check.Steps = r.Answer.Usage, r.Answer.Steps
	return check, ctx.Err()
}

func setAgainst(ctx context.Context, original, other *query.Outcome, repeated bool) Way {
	way := Way{Agreement: Unknown, SQL: other.SQL, Explanation: []string{}}
	switch {
	case other.Error != "":
		way.Summary = "The model’s query did not work."
		return way
	case repeated:
		way.Summary = "The model wrote the same query again, which shows nothing."
		return way
	}
	way.Explanation = explain.Query(other.Tree, other.Checked)
	first, wholeFirst := wholeRows(ctx, original)
	second, wholeSecond := wholeRows(ctx, other)
	switch {
	case !wholeFirst || !wholeSecond:
		way.Summary = "The results are too large to compare."
	case sameRows(first, second):
		way.Agreement, way.Summary = Agrees, "Gave the same result."
	case len(second) == 1:
		var cells []string
		for _, value := range second[0] {
			cells = append(cells, words.Clip(value.String(), 40))
		}
		way.Agreement, way.Summary = Differs, "Gave another result: "+
			words.Clip(words.List(cells, "and"), maxCellLength)+"."
	default:
		way.Agreement, way.Summary = Differs, "Gave another result, of "+words.Count(len(second), "row")+"."
	}
	return way
}

func wholeRows(ctx context.Context, outcome *query.Outcome) ([][]source.Value, bool) {
	outcome.Result.Wait(ctx)
	page, err := outcome.Result.Page(0, maxComparedRows)
	return page.Rows, err == nil && page.Whole() && page.Total <= maxComparedRows
}

func (c *DoubleCheck) conclude() {
	count := map[Agreement]int{}
	for _, way := range c.Ways {
		count[way.Agreement]++
	}
	switch {
	case count[Differs] > 0:
		c.Agreement, c.Message = Differs,
			"Working this out in another way gave a different result. Do not rely on the answer until you know which "+
				"reading is right."
	case count[Agrees] > 1:
		c.Agreement, c.Message = Agrees, "Worked out in two other ways, with the same result."
	case count[Agrees] == 1:
		c.Agreement, c.Message = Agrees, "Worked out in one other way, with the same result."
	default:
		c.Agreement, c.Message = Unknown,
			"No other way to work this out could be compared, so the answer is neither confirmed nor in doubt."
	}
}
