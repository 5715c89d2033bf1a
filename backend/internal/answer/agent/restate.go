package agent

import (
	"context"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

// Method is how a question is to be answered with no model: by a pairing, by the metrics of a request or else by SQL.
type Method struct {
	SQL     string
	Metrics *metrics.Request
	Pairing *reconcile.Pairing
}

// Restate answers a question by a given method: code runs, checks and words it. The caller closes the Answer.
func Restate(ctx context.Context, runner *query.Runner, question string, by Method, emit func(Event)) *Answer {
	r := &run{
		Question: Question{Text: question, Runner: runner, Today: time.Now()}, Journal: Journal{NewAnswer(), emit},
	}
	r.Answer.Intent.Standalone = question
	if err := r.answerBy(ctx, by); err != nil {
		r.Answer.Fail(err)
	}
	r.finish(ctx)
	return r.Answer
}

func (r *run) answerBy(ctx context.Context, by Method) error {
	if by.Pairing != nil {
		return r.answerByPairing(ctx, *by.Pairing, "The pairing was given, so no model was asked.")
	}
	tried, err := r.follow(ctx, by)
	if err != nil {
		return err
	} else if tried.Error != "" {
		return problem.New(problem.BadInput, "The query did not run: %s", tried.ErrorForUser)
	}
	r.restOn(tried)
	tried.Result.Wait(ctx)
	r.answerInOwnWords(ctx)
	return nil
}

func (r *run) follow(ctx context.Context, by Method) (*attempt, error) {
	if by.Metrics != nil {
		outcome, err := r.tryMetrics(ctx, *by.Metrics)
		return &attempt{Outcome: outcome, call: metricsCall(*by.Metrics)}, err
	}
	step := r.queryStep(by.SQL)
	step.Reason = "The query was given, so no model was asked."
	outcome, err := r.tryQuery(ctx, step, false)
	return &attempt{Outcome: outcome}, err
}
