// Package stats summarises each column of a whole result: its counts, range, quartiles and commonest values.
package stats

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"

	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/source"
)

// Summary describes a result. Scripts depend on its JSON.
type Summary struct {
	Rows int `json:"rows"`
	// Whole is false if the query has more rows than could be kept.
	Whole   bool     `json:"whole"`
	Columns []Column `json:"columns"`
}

// Column describes one column. A statistic that does not apply to the column is NULL.
type Column struct {
	Name string `json:"name"`
	// Count counts the cells that have a value, and Missing the NULLs.
	Count    int `json:"count"`
	Missing  int `json:"missing"`
	Distinct int `json:"distinct"`
	// Min and Max are the smallest and largest number or, in a column with no numbers, the first and last text.
	Min    source.Value `json:"min"`
	Q1     source.Value `json:"q1"`
	Median source.Value `json:"median"`
	Mean   source.Value `json:"mean"`
	Q3     source.Value `json:"q3"`
	Max    source.Value `json:"max"`
	// Commonest holds values that occur more than once.
	Commonest []Frequency `json:"commonest"`
}

// Frequency is how often a value occurs.
type Frequency struct {
	Value source.Value `json:"value"`
	Count int          `json:"count"`
}

const (
	maxCommonest = 3
	// cellsAtOnce bounds the memory used. A larger result is read several times, for a few columns at a time.
	cellsAtOnce = 4_000_000
	pageRows    = 2000
)

// Of summarises a result. It waits for the query to end, and then reads every row.
func Of(ctx context.Context, rows *result.Result) (*Summary, error) {
	rows.Wait(ctx)
	state, err := rows.Page(0, 0)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	summary := &Summary{Rows: state.Total, Whole: state.Whole(), Columns: []Column{}}
	for names := range slices.Chunk(rows.Columns, max(cellsAtOnce/max(state.Total, 1), 1)) {
		tallies, first := make([]tally, len(names)), len(summary.Columns)
		for offset := 0; offset < state.Total; offset += pageRows {
			page, err := rows.Page(offset, pageRows)
			if err = cmp.Or(ctx.Err(), err); err != nil {
				return nil, err
			}
			for i, row := range page.Rows {
				for column := range tallies {
					tallies[column].add(row[first+column], offset+i)
				}
			}
		}
		for i, t := range tallies {
			column := t.column(names[i], state.Total)
			for _, run := range t.commonest(&column.Distinct) {
				page, err := rows.Page(run.row, 1)
				if err != nil {
					return nil, err
				}
				column.Commonest = append(column.Commonest, Frequency{page.Rows[0][first+i], run.count})
			}
			summary.Columns = append(summary.Columns, column)
		}
	}
	return summary, nil
}

var seed = maphash.MakeSeed()

// tally gathers one column's statistics. To save memory, it keeps a hash of each cell in place of its text.
type tally struct {
	cells    []cell
	numbers  []float64
	min, max source.Value
}

type cell struct {
	hash uint64
	row  int
}

func (t *tally) add(value source.Value, row int) {
	if value.Kind == source.Null {
		return
	}
	hash := maphash.Comparable(seed, value)
	f, isNumber := value.Float()
	switch {
	case isNumber:
		// A number is hashed without its kind, so that 2 and 2.0 count as one value.
		hash = maphash.String(seed, value.Text)
		if t.numbers = append(t.numbers, f); len(t.numbers) == 1 {
			t.min, t.max = value, value
		}
	case value.Kind == source.Blob:
		// Only a blob's size is known, so each blob counts as distinct.
		hash = maphash.Comparable(seed, row)
	}
	t.cells = append(t.cells, cell{hash, row})
	if isNumber || value.Kind == source.Text && len(t.numbers) == 0 {
		if t.min.Kind == source.Null || compare(value, f, t.min) < 0 {
			t.min = value
		}
		if t.max.Kind == source.Null || compare(value, f, t.max) > 0 {
			t.max = value
		}
	}
}

// compare orders value, whose number is f, against other. Two integers that round
// to the same float are told apart by their digits.
func compare(value source.Value, f float64, other source.Value) int {
	g, _ := other.Float()
	byText := cmp.Compare(value.Text, other.Text)
	if f < 0 {
		byText = -byText
	}
	return cmp.Or(cmp.Compare(f, g), byText)
}

func (t *tally) column(name string, rows int) Column {
	c := Column{
		Name: name, Count: len(t.cells), Missing: rows - len(t.cells), Min: t.min, Max: t.max, Commonest: []Frequency{},
	}
	if len(t.numbers) == 0 {
		return c
	}
	slices.Sort(t.numbers)
	sum := 0.0
	for _, f := range t.numbers {
		sum += f
	}
	c.Q1, c.Median, c.Q3 = t.quantile(0.25), t.quantile(0.5), t.quantile(0.75)
	c.Mean = source.RealValue(sum / float64(len(t.numbers)))
	return c
}

// quantile interpolates, as a spreadsheet's QUARTILE does.
func (t *tally) quantile(share float64) source.Value {
	at := share * float64(len(t.numbers)-1)
	below := int(at)
	low, high := t.numbers[below], t.numbers[min(below+1, len(t.numbers)-1)]
	return source.RealValue(low + (at-float64(below))*(high-low))
}

type run struct{ row, count int }

// commonest gives the first row of each of the commonest values, and counts the distinct ones.
func (t *tally) commonest(distinct *int) (top []run) {
	slices.SortFunc(t.cells, func(a, b cell) int { return cmp.Or(cmp.Compare(a.hash, b.hash), a.row-b.row) })
	for start, end := 0, 0; start < len(t.cells); start = end {
		for end < len(t.cells) && t.cells[end].hash == t.cells[start].hash {
			end++
		}
		if *distinct++; end-start > 1 {
			top = append(top, run{t.cells[start].row, end - start})
			slices.SortFunc(top, func(a, b run) int { return cmp.Or(b.count-a.count, a.row-b.row) })
			top = top[:min(len(top), maxCommonest)]
		}
	}
	return top
}
