package metrics

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/standing"
)

// Proposal is a change to the definitions that the user has yet to confirm. Scripts depend on its JSON.
type Proposal struct {
	Change definitions.Change `json:"change"`
	// Says puts the change into sentences. Code writes them, whoever proposed the change.
	Says    []string `json:"says"`
	Effects []Effect `json:"effects"`
}

// Effect is a figure before and after a change. Before is empty for a new metric.
type Effect struct {
	Name   string `json:"name"`
	Before string `json:"before"`
	After  string `json:"after"`
	// Share is the part of the figure that the change takes away.
	Share float64 `json:"share"`
}

const (
	maxEffects = 3
	// effectTime is what one figure may take. A proposal stands without the figures that are slower.
	effectTime = 5 * time.Second
)

// Propose checks a change, and works out what it does to the figures. src must not apply standing filters itself.
// A change that would not fit the database gives a Mistake.
func Propose(
	ctx context.Context, src source.Source, before *definitions.Bound, change definitions.Change, now time.Time,
) (Proposal, error) {
	after, err := Changed(before, change)
	if err != nil {
		return Proposal{}, err
	}
	p := Proposal{Change: change, Says: Says(after, change.Set), Effects: []Effect{}}
	for _, m := range change.Set.Metrics {
		// Only the engine can tell whether a metric runs.
		if _, err := figure(ctx, src, after, Request{Metrics: []string{m.Name}}, now); err != nil && !isSlow(err) {
			return p, Mistake{errors.New("“" + m.Name + "” cannot be worked out: " + err.Error())}
		}
	}
	before, after, requests := touched(before, after, change)
	for _, request := range requests {
		was, _ := figure(ctx, src, before, request, now)
		is, err := figure(ctx, src, after, request, now)
		if failed, ok := errors.AsType[*source.QueryError](err); ok && !isSlow(err) {
			return p, Mistake{errors.New("This does not run: " + failed.Message)}
		}
		effect := Effect{Name: request.Metrics[0], Before: written(was), After: written(is)}
		if request.Period != "" {
			effect.Name += ", " + request.Period
		}
		if from, ok := was.Float(); ok && from != 0 {
			to, _ := is.Float()
			effect.Share = 1 - to/from
		}
		if isNew := len(change.Set.Metrics) > 0 && len(p.Effects) == 0; err == nil && (effect.Before != effect.After ||
			isNew) {
			if p.Effects = append(p.Effects, effect); len(p.Effects) == maxEffects {
				break
			}
		}
	}
	return p, ctx.Err()
}

// Changed returns the definitions after a change, or a Mistake if the change breaks any.
func Changed(before *definitions.Bound, change definitions.Change) (*definitions.Bound, error) {
	after, err := before.With(change)
	if mistake, ok := errors.AsType[*definitions.Mistake](err); ok {
		return nil, Mistake{errors.New(mistake.Message)}
	}
	for _, broken := range after.Broken {
		wasBroken := slices.ContainsFunc(before.Broken, func(old definitions.Broken) bool {
			return slices.Equal(old.Path, broken.Path) && old.Message == broken.Message
		})
		if !wasBroken {
			return nil, Mistake{errors.New(broken.Subject() + " would be broken. " + broken.Message)}
		}
	}
	return after, nil
}

func isSlow(err error) bool {
	failed, ok := errors.AsType[*source.QueryError](err)
	return errors.Is(err, context.DeadlineExceeded) || ok && (failed.Fault == source.TimedOut ||
		failed.Fault == source.Stopped)
}

// touched lists the figures that a change may move. Where no metric would show it, it adds guessed totals to both
// sides.
func touched(
	before, after *definitions.Bound, change definitions.Change,
) (_, _ *definitions.Bound, requests []Request) {
	moves := func(table *source.Table) bool {
		was, _ := standing.Condition(before, table)
		is, _ := standing.Condition(after, table)
		return was != is
	}
	period := ""
	if set := change.Set.Calendar; set != (definitions.Calendar{}) {
		period = "last year"
		if set.YearStarts == 0 && set.WeekStarts != "" {
			period = "last week"
		}
	}
	for _, m := range change.Set.Metrics {
		requests = append(requests, Request{Metrics: []string{m.Name}})
	}
	for _, m := range after.Measures() {
		old, _ := before.Measure(m.Name)
		isSet := slices.ContainsFunc(change.Set.Metrics, func(set definitions.Metric) bool {
			return set.Name == m.Name
		})
		if m.Err == nil && old != nil && !isSet && (UseOf(before, old) != UseOf(after, m) ||
			slices.ContainsFunc(m.Bases(), func(base *definitions.Measure) bool { return moves(base.From) })) {
			requests = append(requests, Request{Metrics: []string{m.Name}, Period: period})
		}
	}
	if len(requests) > 0 {
		return before, after, requests[:min(len(requests), 2*maxEffects)]
	}
	var totals, counts []definitions.Metric
	for _, table := range after.Schema.Readable() {
		if table.View || table.Costly || !moves(table) && (period == "" || after.MainDate(table) == "") {
			continue
		}
		if total, found := after.MainTotal(table); found {
			totals = append(totals, total)
		}
		counts = append(counts, after.RowCount(table))
	}
	guessed := definitions.Change{Set: definitions.File{Metrics: append(totals, counts...)}}
	guessed.Set.Metrics = guessed.Set.Metrics[:min(len(guessed.Set.Metrics), 2*maxEffects)]
	withBefore, unfit := before.With(guessed)
	withAfter, err := after.With(guessed)
	if cmp.Or(unfit, err) != nil {
		return before, after, nil
	}
	for _, m := range guessed.Set.Metrics {
		requests = append(requests, Request{Metrics: []string{m.Name}, Period: period})
	}
	return withBefore, withAfter, requests
}

func figure(
	ctx context.Context, src source.Source, defined *definitions.Bound, request Request, now time.Time,
) (source.Value, error) {
	ctx, cancel := context.WithTimeout(ctx, effectTime)
	defer cancel()
	src = standing.Over(src, defined)
	compiled, err := Compile(ctx, src, defined, request, now)
	if err != nil {
		return source.TextValue(""), err
	}
	rows, err := source.Collect(ctx, src, compiled.SQL, 1)
	if err != nil {
		return source.TextValue(""), err
	}
	return rows[0][0], nil
}

// Today works out a metric over all its rows, as a person reads it.
func Today(
	ctx context.Context, src source.Source, defined *definitions.Bound, name string, now time.Time,
) (string, error) {
	value, err := figure(ctx, src, defined, Request{Metrics: []string{name}}, now)
	return written(value), err
}

func written(value source.Value) string {
	if f, isNumber := value.Float(); isNumber {
		return words.Amount(f)
	} else if value.Kind == source.Null {
		return "nothing"
	}
	return words.Clip(value.Text, 60)
}
