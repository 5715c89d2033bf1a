package agent

import (
	"context"
	"slices"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/lineage"
	"sqlqueryagent/backend/internal/sql/query"
)

// Agreement is how a second result compares with an answer's.
type Agreement string

// The agreements.
const (
	Agrees  Agreement = "agrees"
	Differs Agreement = "differs"
	// Unknown is for a query that failed or proves nothing, such as the same one again.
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

// Shown is an answer's query and its rows, as the user sees them.
type Shown struct {
	SQL  string
	Rows [][]source.Value
	// Whole is false if Rows holds only the first of them.
	Whole bool
}

// ShownIn reads the rows of an answer's result.
func ShownIn(ctx context.Context, rows *result.Result) (Shown, error) {
	rows.Wait(ctx)
	page, err := rows.Page(0, maxComparedRows)
	return Shown{rows.SQL, page.Rows, page.Whole() && page.Total <= maxComparedRows}, err
}

// DoubleCheck has the model write two more queries for a question that has been answered, one without seeing the
// answer's query and one that must differ from it, and compares the results with the rows that are shown.
func (a *Agent) DoubleCheck(ctx context.Context, question Question, shown Shown) (*DoubleCheck, error) {
	sql := shown.SQL
	ctx, cancel := context.WithTimeout(ctx, question.Limits.Time)
	defer cancel()
	usuallyDirect := a.goesDirect(question.Mode)
	question.Mode = Direct
	r := newRun(a, question, func(Event) {})
	r.unaided = !usuallyDirect
	defer r.Answer.Close()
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

	now, err := ShownIn(ctx, original.Result)
	if err != nil {
		return nil, err
	}
	check, seen := &DoubleCheck{Ways: []Way{}, Steps: r.Answer.Steps}, []*query.Outcome{original}
	if now.Whole && !stillHolds(now.Rows, shown) {
		check.Agreement, check.Message = Unknown, "The data has changed since this answer, and its query now gives "+
			sumUp(now.Rows)+". Ask the question again."
		return check, nil
	}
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
			way.SQL = tried.SQL
			way.Agreement, way.Summary = setAgainst(ctx, seen, now, tried)
			if tried.Error == "" {
				way.Explanation, seen = append(r.explain(ctx, tried.Outcome), tried.mendsSaid()...),
					append(seen, tried.Outcome)
			}
		}
		check.Ways = append(check.Ways, way)
	}
	check.conclude()
	check.Usage, check.Steps = r.Answer.Usage, r.Answer.Steps
	return check, ctx.Err()
}

// setAgainst judges another query by the rows of the answer's, which is the first of those that have been seen.
func setAgainst(ctx context.Context, seen []*query.Outcome, first Shown, other *attempt) (Agreement, string) {
	if other.Error != "" {
		return Unknown, "The model’s query did not work."
	}
	second, err := ShownIn(ctx, other.Result)
	if err != nil || !first.Whole || !second.Whole {
		return Unknown, "The results are too large to compare."
	}
	original := &attempt{Outcome: seen[0]}
	found := compareResults(
		columnsOf(original.Tree, original.Columns, first.Rows), columnsOf(other.Tree, other.Columns, second.Rows))
	switch {
	case found == unlike && other.faults() > 0 && original.faults() == 0:
		return Unknown, "Gave another result, but has a likely mistake. " + other.Warnings[0].Message
	case found == unlike:
		return Differs, "Gave another result: " + sumUp(second.Rows) + "."
	case slices.ContainsFunc(seen, func(earlier *query.Outcome) bool { return isSameQuery(earlier, other.Outcome) }):
		return Unknown, "The model wrote the same query again, which shows nothing."
	case found == onlyPart:
		return Unknown, "Did not give all of the answer’s figures beside the same names, so it confirms nothing."
	case other.faults() > 0:
		return Unknown, "Gave the same result, but has a likely mistake. " + other.Warnings[0].Message
	case other.Tree != nil && !slices.ContainsFunc(other.Tree.Selects, readsTables):
		return Unknown, "The model’s query read none of your data, which shows nothing."
	}
	return Agrees, "Gave the same result."
}

func readsTables(s *sqltree.Select) bool { return len(s.Tables()) > 0 }

func isSameQuery(a, b *query.Outcome) bool {
	return sqlKey(a.SQL) == sqlKey(b.SQL) || a.Tree != nil && b.Tree != nil && lineage.SameMethod(a.Tree, b.Tree)
}

func sumUp(rows [][]source.Value) string {
	if len(rows) != 1 {
		return words.Count(len(rows), "row")
	}
	var cells []string
	for _, value := range rows[0] {
		cells = append(cells, words.Clip(value.String(), 40))
	}
	return words.Clip(words.List(cells, "and"), maxCellLength)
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
