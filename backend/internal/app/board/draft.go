package board

import (
	"context"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/sql/change"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/query"
)

// Drafted is a tile of a review or, with no Request, a heading.
type Drafted struct {
	Title   string
	Request *metrics.Request
	Wide    bool
}

const (
	maxHeadlines  = 4
	maxTrends     = 2
	maxBreakdowns = 4
	topRows       = 10
)

// Draft lays out a monthly review of the first metrics that have a date: headline figures, trends, and the leading
// metric by a few groups. Its month is the last one, unless the data ends before that.
func Draft(ctx context.Context, runner *query.Runner, now time.Time) (items []Drafted, month string, err error) {
	defined := runner.Defined()
	dated := slices.DeleteFunc(slices.Clone(defined.Measures()), func(m *definitions.Measure) bool {
		return m.Err != nil || isUndated(runner, m.Name)
	})
	if len(dated) == 0 {
		return nil, "", problem.New(problem.BadInput, "A review is drafted from your metrics, and none has a date "+
			"yet. "+
			"Add one under Definitions, or choose “Save as a metric” under a total.")
	}
	dated = dated[:min(len(dated), maxHeadlines)]
	const lastMonth = "last month"
	headlines := &metrics.Request{Period: lastMonth}
	for _, m := range dated {
		headlines.Metrics = append(headlines.Metrics, m.Name)
	}
	items = []Drafted{{"The month in figures", headlines, true}, {Title: "Trends"}}
	for _, m := range dated[:min(len(dated), maxTrends)] {
		items = append(items, Drafted{Title: words.Capitalize(m.Name) + " by month", Request: &metrics.Request{
			Metrics: []string{m.Name}, By: []string{string(calendar.Month)}, Period: "last 12 months",
		}})
	}
	lead := dated[max(slices.IndexFunc(dated, metrics.Adds), 0)]
	if parts := breakdowns(ctx, runner, lead, now); len(parts) > 0 {
		items = append(append(items, Drafted{Title: "Where it came from"}), parts...)
	}
	today := defined.Calendar.DayOf(now)
	latest := change.LatestMonth(runner, lead.Bases()[0].Dated, today)
	if month = lastMonth; latest.End.Before(defined.Calendar.Start(calendar.Month, today)) {
		month = latest.Start.Format("2006-01")
	}
	return items, month, nil
}

// breakdowns takes some categories and some names, each of another kind.
func breakdowns(ctx context.Context, runner *query.Runner, m *definitions.Measure, now time.Time) (items []Drafted) {
	var found []schema.Grouping
	from := m.Bases()[0].From
	for _, route := range runner.Defined().Routes(from) {
		for _, field := range route.End(from).Fields() {
			if g, is := runner.Schema.Grouping(field); is && !slices.Contains(found, g) {
				found = append(found, g)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b schema.Grouping) int { return a.Rank - b.Rank })
	var taken []schema.Grouping
	for _, g := range found {
		alike := slices.DeleteFunc(slices.Clone(taken), func(other schema.Grouping) bool {
			return other.IsName != g.IsName
		})
		isRepeat := slices.ContainsFunc(taken, func(other schema.Grouping) bool { return other.Kind() == g.Kind() })
		request := metrics.Request{
			Metrics: []string{m.Name}, By: []string{g.Table.Name + "." + g.Column.Name}, Period: "last month",
			Order: m.Name + " desc",
		}
		title := words.Capitalize(m.Name) + " by " + g.Name
		if g.IsName {
			request.Limit, title = topRows, "Top "+words.Plural(g.Name)+" by "+m.Name
		}
		if isRepeat || len(alike) == maxBreakdowns/2 {
			continue
		}
		if _, err := runner.Compile(ctx, request, now); err == nil {
			taken, items = append(taken, g), append(items, Drafted{Title: title, Request: &request})
		}
	}
	return items
}
