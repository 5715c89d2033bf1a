package workspace

import (
	"context"
	"maps"
	"slices"

	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/result/stats"
	"sqlqueryagent/backend/internal/source"
)

// Statistics sums up a result. Whole is false when the result ends before its query's last row.
type Statistics struct {
	Rows    int                `json:"rows"`
	Whole   bool               `json:"whole"`
	Columns []ColumnStatistics `json:"columns"`
}

// ColumnStatistics sums up one column. Spread holds the minimum, the three quartiles and the maximum.
// A figure that does not apply is a null cell.
type ColumnStatistics struct {
	Count     int         `json:"count"`
	Missing   int         `json:"missing"`
	Distinct  int         `json:"distinct"`
	Spread    []Cell      `json:"spread"`
	Mean      Cell        `json:"mean"`
	Commonest []Frequency `json:"commonest"`
}

// Frequency says how often a value occurs.
type Frequency struct {
	Value Cell `json:"value"`
	Count int  `json:"count"`
}

// Statistics sums up every row of a result.
func (w *Workspace) Statistics(ctx context.Context, ref Ref) (*Statistics, error) {
	_, rows, err := w.result(ref)
	if err != nil {
		return nil, err
	}
	summary, err := stats.Of(ctx, rows)
	if err != nil {
		return nil, err
	}
	view := &Statistics{Rows: summary.Rows, Whole: summary.Whole, Columns: []ColumnStatistics{}}
	for _, c := range summary.Columns {
		column := ColumnStatistics{
			c.Count, c.Missing, c.Distinct, cells([]source.Value{c.Min, c.Q1, c.Median, c.Q3, c.Max}),
			cell(c.Mean), []Frequency{},
		}
		for _, frequency := range c.Commonest {
			column.Commonest = append(column.Commonest, Frequency{cell(frequency.Value), frequency.Count})
		}
		view.Columns = append(view.Columns, column)
	}
	return view, nil
}

// maxDistinct is how many of a column's values can be ticked.
const maxDistinct = 1000

// Distinct lists a column's values in order. IsWhole is false if it has more than can be listed.
type Distinct struct {
	Values  []Frequency `json:"values"`
	IsWhole bool        `json:"is_whole"`
}

// Distinct finds the values in one column of a result.
func (w *Workspace) Distinct(job Job, id string, column int) (Distinct, error) {
	return await(w, job, func(ctx context.Context, _ *run) (Distinct, error) {
		d, rows, err := w.result(Ref{job.Database, id})
		if err != nil {
			return Distinct{}, err
		}
		found, counts := Distinct{Values: []Frequency{}, IsWhole: true}, map[string]int{}
		err = d.whole(ctx, rows).Each(ctx, func([]string) error { return nil }, func(row []source.Value) error {
			text := row[min(max(column, 0), len(row)-1)].Text
			if counts[text] > 0 || len(counts) < maxDistinct && len(text) <= maxCellLength {
				counts[text]++
			} else {
				found.IsWhole = false
			}
			return nil
		})
		for _, text := range slices.SortedFunc(maps.Keys(counts), result.CompareTexts) {
			found.Values = append(found.Values, Frequency{cell(source.TextValue(text)), counts[text]})
		}
		return found, plainly(err)
	})
}
