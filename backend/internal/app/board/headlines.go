package board

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/change"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/period"
	"sqlqueryagent/backend/internal/sql/query"
)

// Movements words, for each column, how a row of headline figures has moved since the period before. It returns nil
// for any other result, and if the earlier figures cannot be had.
func (f Followed) Movements(
	ctx context.Context, runner *query.Runner, columns []chart.Column, rows [][]source.Value, now time.Time,
) (movements []string) {
	isLabel := func(column chart.Column) bool { return column.Role != chart.Measure }
	if f.within == nil || len(rows) != 1 || slices.ContainsFunc(columns, isLabel) ||
		f.Metrics != nil && f.Metrics.Compare != "" {
		return nil
	}
	days := f.Days
	step, count := days.Step()
	if tomorrow := runner.Defined().Calendar.DayOf(now).AddDate(0, 0, 1); days.End.After(tomorrow) &&
		days.Start.Before(tomorrow) {
		// A period that is still open is compared with as many days of the one before.
		days.End = tomorrow
	}
	days = days.Moved(step, -count)
	method, err := f.within(days)
	if err == nil && method.Metrics != nil {
		var compiled *metrics.Compiled
		if compiled, err = runner.Compile(ctx, *method.Metrics, now); err == nil {
			method.SQL = compiled.SQL
		}
	}
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, runner.Timeout)
	defer cancel()
	earlier, err := source.Collect(ctx, runner.Reader(), method.SQL, 2)
	if err != nil || len(earlier) != 1 {
		return nil
	}
	for i, column := range columns {
		movements = append(movements, movement(column, earlier[0][i], rows[0][i], period.Name(days)))
	}
	return movements
}

func movement(column chart.Column, earlier, later source.Value, name string) string {
	from, hadFigure := earlier.Float()
	to, hasFigure := later.Float()
	switch {
	case !hadFigure:
		return "No figure for " + name
	case !hasFigure || from == 0 && to != 0:
		return name + ": " + column.Show(earlier)
	case from == to:
		return "The same as in " + name
	case column.Fraction:
		return fmt.Sprintf("%s points on %s (%s)", change.Signed(math.Round(1000*(to-from))/10), name,
			column.Show(earlier))
	}
	sign := map[bool]string{true: "+", false: "−"}[to > from]
	return fmt.Sprintf("%s%.1f%% on %s (%s)", sign, 100*math.Abs((to-from)/from), name, column.Show(earlier))
}

// Alert asks to be told when a figure in one of a tile's columns passes a limit.
type Alert struct {
	Column string `json:"column"`
	// Above is set for a limit that must not be exceeded. Otherwise the figure must not fall below it.
	Above bool    `json:"above"`
	Limit float64 `json:"limit"`
}

// Raised words what has passed the limit, or returns "". An alert that cannot be tested says so.
func (a Alert) Raised(ctx context.Context, columns []chart.Column, rows source.Feed) string {
	at := slices.IndexFunc(columns, func(column chart.Column) bool { return column.Name == a.Column })
	if at < 0 {
		return "The alert on " + words.Quoted(a.Column) + " cannot be tested, because that column has gone."
	}
	var named []string
	figures, passed := 0, 0
	err := rows.Each(ctx, func([]string) error { return nil }, func(row []source.Value) error {
		figure, isNumber := row[at].Float()
		if isNumber {
			figures++
		}
		if isNumber && figure != a.Limit && (figure > a.Limit) == a.Above {
			if passed++; passed <= mostNamed {
				named = append(named, strings.TrimSpace(words.Clip(labelOf(columns, row), 60)+" "+
					columns[at].Show(row[at])))
			}
		}
		return nil
	})
	side := map[bool]string{true: "above", false: "below"}[a.Above]
	switch {
	case err != nil || figures == 0:
		return "The alert on " + words.Quoted(columns[at].Title) + " cannot be tested, because there is no figure."
	case passed == 0:
		return ""
	case passed > mostNamed:
		named = append(named, words.Number(passed-mostNamed)+" more")
	}
	return fmt.Sprintf("%s is %s %s: %s.", columns[at].Title, side, columns[at].Show(source.RealValue(a.Limit)),
		words.List(named, "and"))
}
