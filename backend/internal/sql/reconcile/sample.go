package reconcile

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/catalog/roles"
	"sqlqueryagent/backend/internal/source"
)

// These limit what a proposal reads of each table.
const (
	sampledRows    = 10_000
	sampledColumns = 40
)

// sample is a table's first rows, column by column.
type sample struct {
	table   *source.Table
	columns []*sampled
	rows    int
}

type sampled struct {
	source.Field
	values []source.Value
	form   dates.Form
	// period is the finest Way that suits the column's dates, or is empty if it has none.
	period Way
	// isNumeric is set if each value is a number, and hasFractions if one is not whole.
	isNumeric, hasFractions bool
	// texts holds the values as they are compared in each Way that has been asked for.
	texts map[Way][]string
	sets  map[Way]map[string]bool
}

var monthText = regexp.MustCompile(`^\d{4}-\d\d$`)

func (s Subject) sampleOf(ctx context.Context, table *source.Table, wanted []*string) (*sample, error) {
	var names []string
	for _, column := range table.Columns {
		isWanted := slices.ContainsFunc(wanted, func(name *string) bool { return *name == column.Name })
		if isWanted || !column.IsBulky() && len(names) < sampledColumns {
			names = append(names, column.Name)
		}
	}
	rows, err := source.Collect(ctx, s.Source, s.selection(table, names), sampledRows)
	found := &sample{table: table, rows: len(rows)}
	for i, name := range names {
		c := &sampled{
			Field: source.Field{Table: table, Column: table.Column(name)}, texts: map[Way][]string{},
			sets: map[Way]map[string]bool{},
		}
		var filled []source.Value
		for _, row := range rows {
			if c.values = append(c.values, row[i]); row[i].Text != "" {
				filled = append(filled, row[i])
			}
		}
		c.form = s.formOf(table, name, filled[:min(len(filled), 1000)])
		c.study(filled)
		found.columns = append(found.columns, c)
	}
	return found, err
}

func (c *sampled) study(filled []source.Value) {
	isAll := func(test func(source.Value) bool) bool {
		return len(filled) > 0 && !slices.ContainsFunc(filled, func(v source.Value) bool { return !test(v) })
	}
	c.isNumeric = isAll(func(v source.Value) bool { return v.Kind.IsNumber() }) ||
		roles.IsMoney(c.Field) && isAll(func(v source.Value) bool { _, isNumber := numberIn(v); return isNumber })
	c.hasFractions = c.isNumeric && !isAll(func(v source.Value) bool { return !strings.Contains(written(v), ".") })
	switch {
	case c.isNumeric && roles.Has(c.Column.Name, "year") && isAll(func(v source.Value) bool {
		return len(v.Text) == 4
	}):
		c.period = ByYear
	case isAll(func(v source.Value) bool { return monthText.MatchString(v.Text) }):
		c.period = ByMonth
	case c.isNumeric && !dates.Suggested(c.Column), !isAll(func(v source.Value) bool { return dayOf(v, c.form) != 0 }):
	case len(filled) > 1 && isAll(func(v source.Value) bool {
		return strings.HasSuffix(dayOf(v, c.form).String(), "-01")
	}):
		c.period = ByMonth
	default:
		c.period = ByDay
	}
}

func (s *sample) column(name string) *sampled {
	if at := slices.IndexFunc(s.columns, func(c *sampled) bool { return c.Column.Name == name }); at >= 0 {
		return s.columns[at]
	}
	return nil
}

func (c *sampled) folded(way Way) []string {
	if way.within() >= 0 {
		way = Loosely
	}
	if c.texts[way] == nil {
		for _, value := range c.values {
			c.texts[way] = append(c.texts[way], way.fold(way.text(value, c.form)))
		}
	}
	return c.texts[way]
}

func (c *sampled) set(way Way) map[string]bool {
	if c.sets[way] == nil {
		c.sets[way] = setOf(c.folded(way))
	}
	return c.sets[way]
}

// isAmount reports whether a column holds figures that could be added up.
func (c *sampled) isAmount() bool {
	return c.isNumeric && c.period == "" && (c.hasFractions || roles.IsMoney(c.Field) ||
		!c.Column.PrimaryKey && !roles.Has(c.Column.Name, "id", "no", "nr", "number", "code", "ref", "invoice",
			"account"))
}

// amounts lists the ways to take a row's amount: each column of figures, and each two that are never both filled.
func (s *sample) amounts() (found []Side) {
	const most = 6
	var figures []*sampled
	for _, c := range s.columns {
		if c.isAmount() && len(figures) < most {
			figures = append(figures, c)
		}
	}
	for i, a := range figures {
		for _, b := range figures[i+1:] {
			both, each := 0, [2]int{}
			for row := range s.rows {
				x, _ := numberIn(a.values[row])
				y, _ := numberIn(b.values[row])
				switch {
				case x != 0 && y != 0:
					both++
				case x != 0:
					each[0]++
				case y != 0:
					each[1]++
				}
			}
			if both == 0 && each[0] > 0 && each[1] > 0 {
				found = append(found, Side{Amount: a.Column.Name, Less: b.Column.Name})
			}
		}
	}
	for _, c := range figures {
		found = append(found, Side{Amount: c.Column.Name})
	}
	return found
}

// sums adds a way of taking amounts up for each key.
func (s *sample) sums(keys []string, amount Side) map[string]money {
	sums, plus, less := map[string]money{}, s.column(amount.Amount), s.column(amount.Less)
	for row, key := range keys {
		n, _ := numberIn(plus.values[row])
		if less != nil {
			taken, _ := numberIn(less.values[row])
			n -= taken
		}
		sums[key] += moneyOf(n)
	}
	delete(sums, "")
	return sums
}
