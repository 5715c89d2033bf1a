package agent

import (
	"context"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/sql/query"
)

// Restate answers a question from a given query, with no model: code runs, checks and words it. The caller
// closes the Answer.
func Restate(ctx context.Context, runner *query.Runner, question, sql string, emit func(Event)) *Answer {
	r := &run{Question: Question{Text: question, Runner: runner}, Journal: Journal{NewAnswer(), emit}}
	r.Answer.Intent.Standalone = question
	step := r.queryStep(sql)
	step.Reason = "The query was given, so no model was asked."
	switch outcome, err := r.tryQuery(ctx, step, false); {
	case err != nil:
		r.Answer.Fail(err)
	case outcome.Error != "":
		r.Answer.Fail(problem.New(problem.BadInput, "The query did not run: %s", outcome.ErrorForUser))
	default:
		r.restOn(&attempt{Outcome: outcome})
		outcome.Result.Wait(ctx)
		r.answerInOwnWords(ctx)
	}
	r.finish(ctx)
	return r.Answer
}
