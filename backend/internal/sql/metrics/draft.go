package metrics

import (
	"cmp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/roles"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
)

var errNoDraft = problem.Sentence("This figure is worked out in several steps, so it cannot be turned into one " +
	"metric. " +
	"Add each of its totals as a metric, and then a formula.")

// Draft makes a metric of a result's column: its total, on the same rows, for any period.
func Draft(defined *definitions.Bound, tree *sqltree.Tree, column int, name string) (definitions.Metric, error) {
	if tree == nil || len(tree.Root.Selects) > 1 || column >= len(tree.Root.Selects[0].Items) {
		return definitions.Metric{}, errNoDraft
	}
	total := tree.Root.Selects[0].Items[column].Expr.Definition()
	for total.Is("ROUND", "COALESCE", "IFNULL") && len(total.Args) > 0 {
		total = total.Args[0].Definition()
	}
	at := slices.IndexFunc(tree.Selects, func(s *sqltree.Select) bool {
		return slices.ContainsFunc(s.Items, func(item *sqltree.Item) bool { return item.Holds(total.Span) }) &&
			slices.ContainsFunc(s.Aggregates(), func(e *sqltree.Expr) bool { return total.Holds(e.Span) })
	})
	if at < 0 || len(tree.Selects[at].Tables()) != len(tree.Selects[at].From) {
		return definitions.Metric{}, errNoDraft
	}
	s := tree.Selects[at]
	own := slices.IndexFunc(s.From, func(r *sqltree.Relation) bool { return s.Pins(r) })
	if own < 0 {
		return definitions.Metric{}, errNoDraft
	}
	table := s.From[own].Table
	spell := func(e *sqltree.Expr) string {
		var edits []sqltree.Edit
		for _, c := range e.Columns() {
			if field, stored := c.Origin(); stored {
				edits = append(edits, sqltree.Edit{Span: c.Span, Text: fieldSQL(defined, table, field)})
			}
		}
		return tree.Text(e.Span, edits...)
	}
	m := definitions.Metric{
		Name: words.Plain(name), Table: table.Name, Value: spell(total), Date: defined.MainDate(table),
	}
	for i, e := range slices.Concat(s.GroupBy, s.Filters()) {
		columns := e.Meaning().Columns()
		dated := slices.IndexFunc(columns, func(c *sqltree.Expr) bool {
			field, stored := c.Origin()
			return stored && roles.IsPeriod(field) && !e.Is("IS")
		})
		if dated >= 0 {
			field, _ := columns[dated].Origin()
			m.Date = strings.TrimPrefix(field.Table.Name+"."+field.Column.Name, table.Name+".")
		} else if i >= len(s.GroupBy) {
			m.Where = definitions.Both(m.Where, spell(e))
		}
	}
	return m, nil
}

func fieldSQL(defined *definitions.Bound, own *source.Table, field source.Field) string {
	quote := defined.Schema.Dialect.QuoteName
	if field.Table == own {
		return quote(field.Column.Name)
	}
	return quote(field.Table.Bare()) + "." + quote(field.Column.Name)
}

// Pick is what a form's menus say, for someone who writes no SQL.
type Pick struct {
	Table  string `json:"table"`
	Column string `json:"column"`
	// Operation is a total (sum, avg, min, max, count or distinct) or a test (=, <>, <, <=, >, >=, empty or filled).
	Operation string `json:"operation"`
	// Values are those of a test. With = and <> there may be several.
	Values []string `json:"values"`
	// After is a condition that a test is joined to.
	After string `json:"after"`
}

// Compose writes the SQL for a Pick.
func Compose(defined *definitions.Bound, pick Pick) (string, error) {
	table, err := defined.Table(pick.Table)
	if err != nil || pick.Operation == "count" {
		return "count(*)", err
	}
	field, err := defined.Field(pick.Column, table)
	if err != nil {
		return "", err
	}
	dialect, column := defined.Schema.Dialect, fieldSQL(defined, table, field)
	switch pick.Operation {
	case "distinct":
		return "count(DISTINCT " + column + ")", nil
	case "sum", "avg", "min", "max":
		total := pick.Operation + "(" + column + ")"
		if scale := defined.Column(field).Scale; scale != 0 {
			total += " * " + source.RealValue(scale).Text
		}
		return total, nil
	case "empty":
		return definitions.Both(pick.After, column+" IS NULL"), nil
	case "filled":
		return definitions.Both(pick.After, column+" IS NOT NULL"), nil
	}
	if operatorWords[pick.Operation] == "" || len(pick.Values) == 0 {
		return "", problem.Sentence("Choose a test, and give its value.")
	}
	f := filter{operator: pick.Operation}
	for _, value := range pick.Values {
		f.values = append(f.values, sqltoken.Quote(value))
	}
	s := &scan{compiler: &compiler{defined: defined, dialect: dialect}}
	return definitions.Both(pick.After, s.test(f, field, column)), s.err
}

// AddedFilters lists the tests of one table's columns against plain values that a query has and an earlier one
// lacked. Tests of dates are left out, since they are about one question.
func AddedFilters(defined *definitions.Bound, earlier, later *sqltree.Tree) (added []definitions.Table) {
	had := plainTests(defined, earlier)
	for _, test := range plainTests(defined, later) {
		at := slices.IndexFunc(added, func(table definitions.Table) bool { return table.Name == test.Name })
		switch {
		case slices.ContainsFunc(had, func(old definitions.Table) bool {
			return old.Name == test.Name && strings.EqualFold(old.Always, test.Always)
		}):
		case at < 0:
			added = append(added, test)
		case !strings.Contains(added[at].Always, test.Always):
			added[at].Always = definitions.Both(added[at].Always, test.Always)
		}
	}
	return added
}

func plainTests(defined *definitions.Bound, tree *sqltree.Tree) (tests []definitions.Table) {
	for _, s := range tree.Selects {
		for _, e := range s.Filters() {
			var table *source.Table
			var edits []sqltree.Edit
			isPlain := !e.Has(func(e *sqltree.Expr) bool { return e.Query != nil })
			for _, column := range e.Columns() {
				field, stored := column.Origin()
				if isPlain = isPlain && stored && cmp.Or(table, field.Table) == field.Table && !roles.IsPeriod(field) ||
					isPlain && stored && e.Is("IS"); isPlain {
					table = field.Table
					edits = append(edits, sqltree.Edit{Span: column.Span, Text: fieldSQL(defined, table, field)})
				}
			}
			if isPlain && table != nil {
				tests = append(tests, definitions.Table{Name: table.Name, Always: tree.Text(e.Span, edits...)})
			}
		}
	}
	return tests
}
