package lineage

import (
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// total is the place where a column of a result was added up.
type total struct {
	s          *sqltree.Select
	aggregates []*sqltree.Expr
	// via lists the subqueries that passed the value on from s, outermost first.
	via []*sqltree.Relation
}

// totalOf follows a column down to the select that adds it up. It returns nil if there is none, or if the value
// may take in rows from outside its own group.
func totalOf(o output) *total {
	s, exprs, via := o.s, []*sqltree.Expr{o.expr}, slices.Clip(o.via)
	if e := o.expr; e.Kind == sqltree.Subquery && e.Text == "" && len(s.From) == 0 && len(e.Query.Selects) == 1 {
		s = e.Query.Selects[0]
		exprs = []*sqltree.Expr{s.Items[0].Expr}
	}
	for len(s.From) > 0 && !s.Distinct && !slices.ContainsFunc(exprs, reachesOut) {
		var aggregates, columns []*sqltree.Expr
		for _, e := range exprs {
			columns = append(columns, e.Columns()...)
			aggregates = append(aggregates, slices.DeleteFunc(slices.Collect(e.All()),
				func(part *sqltree.Expr) bool { return !part.IsAggregate() })...)
		}
		if len(aggregates) > 0 {
			return &total{s, aggregates, via}
		}
		if len(columns) == 0 || s.Folds() {
			return nil
		}
		r := columns[0].Relation
		if r == nil || r.Query == nil || len(r.Query.Selects) > 1 ||
			slices.ContainsFunc(columns, func(e *sqltree.Expr) bool { return e.Relation != r }) {
			return nil
		}
		s, exprs, via = r.Query.Selects[0], nil, append(via, r)
		for _, column := range columns {
			if inner := r.Output(column.Text); !slices.Contains(exprs, inner) {
				exprs = append(exprs, inner)
			}
		}
	}
	return nil
}

func reachesOut(e *sqltree.Expr) bool {
	return e.Has(func(part *sqltree.Expr) bool { return part.Windowed || part.Query != nil })
}

// label returns what another column of the result is within the total's select, or nil if it is not to be found
// there. A column that a join makes equal to one of the subquery's stands for that one.
func (t *total) label(o output) *sqltree.Expr {
	if len(o.via) > len(t.via) || !slices.Equal(o.via, t.via[:len(o.via)]) {
		return nil
	}
	e, s := o.expr, o.s
	for _, r := range t.via[len(o.via):] {
		for _, match := range r.Select.Matches() {
			for _, side := range match.Sides() {
				if e.Relation != r && side.B.Relation == r && sqltree.Same(e, side.A) {
					e = side.B
				}
			}
		}
		if e.Relation != r {
			return nil
		}
		e, s = r.Output(e.Text), r.Query.Selects[0]
	}
	if s != t.s || e.HasAggregate() || reachesOut(e) {
		return nil
	}
	return e
}

// Behind returns rows, a query for the rows that one cell of a result sums up. If the result does not show all of
// the group's keys, it also returns groups, a query that counts the groups with this row's labels; rows is then
// right only if that count is one. Both are empty if the rows cannot be identified.
func Behind(tree *sqltree.Tree, row []source.Value, column int) (rows, groups string) {
	c := CellOf(tree, row, column)
	if c == nil {
		return "", ""
	}
	return c.With + "SELECT * FROM " + c.From + Where(slices.Concat(c.Filters, c.Keys,
		c.total.takenRows(c.text))), c.Groups
}

// takenRows returns the condition that a row of the group goes into one of the aggregates, if not all do.
func (t *total) takenRows(text func(*sqltree.Expr) string) []Condition {
	var either []string
	for _, aggregate := range t.aggregates {
		var all []string
		if aggregate.Filter != nil {
			all = append(all, text(aggregate.Filter))
		}
		switch args := aggregate.Args; {
		case len(args) == 0 || args[0].Kind == sqltree.Star:
		case aggregate.Is("COUNT_IF"):
			all = append(all, text(args[0]))
		case aggregate.Is("SUM", "TOTAL") && args[0].Has(isTestOrChoice):
			all = append(all, text(args[0])+" <> 0")
		default:
			all = append(all, text(args[0])+" IS NOT NULL")
		}
		if len(all) == 0 {
			return nil
		}
		either = append(either, strings.Join(all, " AND "))
	}
	return []Condition{{SQL: "(" + strings.Join(either, " OR ") + ")"}}
}

func isTestOrChoice(e *sqltree.Expr) bool {
	return isTest(e) || e.Kind == sqltree.Case || e.Is("IIF", "IF")
}

var zonedTime = regexp.MustCompile(`^\d{4}-\d\d-\d\d [\d:.]+[+-]\d\d:\d\d$`)

// equals returns the SQL condition that an expression has a cell's value, or "" if the value has no literal.
func equals(dialect source.Dialect, expression string, value source.Value) string {
	switch _, finite := value.Float(); {
	case value.Kind == source.Null:
		return expression + " IS NULL"
	case finite, value.Kind == source.Boolean:
		return expression + " = " + value.Text
	case value.Kind == source.Text && !strings.ContainsAny(value.Text, "\uFFFD\x00"):
		if dialect.Strict && zonedTime.MatchString(value.Text) {
			return expression + " = TIMESTAMP " + sqltoken.Quote(value.Text)
		}
		if dialect.Strict {
			expression = dialect.AsText(expression)
		}
		return expression + " = " + sqltoken.Quote(value.Text)
	}
	return ""
}
