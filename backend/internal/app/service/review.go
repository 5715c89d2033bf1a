package service

import (
	"context"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/sql/review"
)

// Review looks the data over with no model, and calls emit with each finding. It waits while a question is answered.
func (d *Database) Review(ctx context.Context, emit func(review.Finding)) (err error) {
	defer applog.Recover(&err)
	d.Study(ctx)()
	defined, err := d.Definitions(ctx)
	if err != nil {
		return err
	}
	return review.Run(ctx, review.Subject{Source: d.source, Defined: defined, Now: time.Now(), Wait: func() {
		for d.questions.Load() > 0 && ctx.Err() == nil {
			time.Sleep(50 * time.Millisecond)
		}
	}}, emit)
}

// Suggested holds the metrics that a model proposed and that run, and the steps of asking it.
type Suggested struct {
	Findings []review.Finding `json:"findings"`
	Steps    []agent.Step     `json:"steps"`
}

// SuggestMetrics has the model propose metrics, and works out each one's value today.
func (s *Service) SuggestMetrics(ctx context.Context, database *Database) (suggested Suggested, err error) {
	defer applog.Recover(&err)
	database.Study(ctx)()
	asking, err := s.prepare(ctx, database.NewConversation(), "Propose metrics.")
	if err != nil {
		return suggested, FitToShow(err)
	}
	ctx, endTrace := asking.trace(ctx, "suggest_metrics", asking.model)
	proposed, steps, err := asking.model.agent.SuggestMetrics(ctx, asking.Question)
	endTrace(&agent.Answer{Steps: steps})
	if err != nil {
		return suggested, FitToShow(err)
	}
	subject := review.Subject{Source: database.source, Defined: asking.Runner.Definitions.Whole, Now: asking.Today}
	return Suggested{review.Suggest(ctx, subject, proposed), steps}, ctx.Err()
}
