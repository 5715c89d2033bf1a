package agent

import (
	"context"
	"fmt"

	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

// Compare answers a request to compare two tables, with no model. The caller closes the Answer.
func Compare(
	ctx context.Context, runner *query.Runner, question string, request reconcile.Request, emit func(Event),
) *Answer {
	choosing, cancel := context.WithTimeout(ctx, runner.Timeout)
	defer cancel()
	comparison, err := request.Prepare(choosing, runner.Source)
	if err != nil {
		return Failure(err)
	}
	if comparison == nil {
		answer := NewAnswer()
		answer.Status, answer.Text = CannotAnswer, fmt.Sprintf(
			"%s and %s have no column in common by which to pair their rows. "+
				"Give that column the same heading in both, and ask again.", request.Left.Name, request.Right.Name)
		return answer
	}
	answer := Restate(ctx, runner, question, comparison.SQL(), emit)
	if final := answer.FinalQuery(); final != nil && !final.DryRun {
		if answer.Text, err = comparison.Sentence(ctx, final.Result.Feed); err != nil {
			answer.Fail(err)
		}
		answer.Explanation, answer.Caveats, answer.Figures = comparison.Explanation(),
			append([]string{}, comparison.Caveats()...), answer.Figures[:0]
	}
	return answer
}
