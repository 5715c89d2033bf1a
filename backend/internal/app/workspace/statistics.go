package workspace

import (
	"context"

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
