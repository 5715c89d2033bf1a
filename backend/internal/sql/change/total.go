package change

import (
	"context"
	"math"
	"slices"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/lineage"
	"sqlqueryagent/backend/internal/sql/query"
)

// Total is a figure together with the rows that it is worked out from.
type Total struct {
	cell  *lineage.Cell
	known lineage.Column
	// source is the database as the figure's query saw it.
	source source.Source
}

var errNoRows = problem.New(problem.BadInput,
	"The rows behind this figure cannot be told apart, so it cannot be split. Ask for it as a plain total instead.")

// totalIn finds the total in one cell of a query's result.
func totalIn(ctx context.Context, runner *query.Runner, sql string, row []source.Value, column int) (Total, error) {
	tree, err := runner.Schema.Parse(sql)
	if err != nil {
		return Total{}, errNoRows
	}
	t := Total{cell: lineage.CellOf(tree, row, column), source: runner.Reader()}
	if t.cell == nil {
		return Total{}, errNoRows
	}
	if t.known = lineage.Of(tree, len(row))[column]; t.cell.Groups != "" {
		if count, err := source.Collect(ctx, t.source, t.cell.Groups, 1); err != nil || count[0][0].Text != "1" {
			return Total{}, errNoRows
		}
	}
	return t, nil
}

func (t Total) conditions() []lineage.Condition { return slices.Concat(t.cell.Filters, t.cell.Keys) }

// valueWhere works the figure out over the rows that meet some conditions. Over no rows it is zero.
func (t Total) valueWhere(ctx context.Context, conditions []lineage.Condition) (value float64, rows int, err error) {
	c := t.cell
	found, err := source.Collect(ctx, t.source,
		c.With+"SELECT "+c.Value()+", count(*) FROM "+c.From+lineage.Where(conditions), 1)
	if err != nil {
		return 0, 0, err
	}
	value, _ = found[0][0].Float()
	count, _ := found[0][1].Float()
	return value, int(count), nil
}

// gives reports whether a value is the one that was shown, allowing for the query's rounding.
func (t Total) gives(value, shown float64) bool {
	return math.Abs(value-shown) <= t.known.Step/2+1e-9*max(math.Abs(shown), 1)
}

// amount is a group's figure, and how much of something that figure is of.
type amount struct{ value, weight float64 }

// maxGroups is the most values that a column may have, for a figure to be split by it.
const maxGroups = 20_000

// by works the figure and a weight out for each group. It returns nil if there are too many.
func (t Total) by(ctx context.Context, g grouping, weight string) (map[string]amount, error) {
	c := t.cell
	rows, err := source.Collect(ctx, t.source, c.With+"SELECT "+g.sql+", "+c.Value()+", "+weight+" FROM "+c.From+g.join+
		lineage.Where(t.conditions())+" GROUP BY 1", maxGroups+1)
	if err != nil || len(rows) > maxGroups {
		return nil, err
	}
	groups := map[string]amount{}
	for _, row := range rows {
		var own amount
		own.value, _ = row[1].Float()
		own.weight, _ = row[2].Float()
		label := g.label(row[0])
		// Two spellings of one value are one group.
		if other, isKnown := groups[label]; isKnown && c.Weight() == "" {
			own = amount{own.value + other.value, own.weight + other.weight}
		} else if both := own.weight + other.weight; isKnown && both != 0 {
			own = amount{(own.value*own.weight + other.value*other.weight) / both, both}
		}
		groups[label] = own
	}
	return groups, nil
}
