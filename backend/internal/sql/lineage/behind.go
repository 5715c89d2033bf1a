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
	if tree == nil || len(tree.Root.Selects) > 1 {
		return "", ""
	}
	all := outputs(tree.Root.Selects[0], len(row))
	if column < 0 || column >= len(all) {
		return "", ""
	}
	t := totalOf(all[column])
	if t == nil {
		return "", ""
	}
	s := t.s
	// Aliases are replaced by their expressions, because the new query does not have the original select list.
	var edits []sqltree.Edit
	for e := range s.All() {
		if e.Item != nil {
			edits = append(edits, sqltree.Edit{Span: e.Span, Text: "(" + tree.Text(e.Item.Expr.Span) + ")"})
		}
	}
	text := func(e *sqltree.Expr) string { return "(" + tree.Text(e.Span, edits...) + ")" }

	var filter, keys, byKey, byLabel []string
	if s.Where != nil {
		filter = []string{text(s.Where)}
	}
	hiddenKeys := slices.Clone(s.GroupBy)
	for i, o := range all {
		e := t.label(o)
		if e == nil || e.Span == (sqltree.Span{}) {
			continue
		}
		condition := equals(tree.Dialect, text(e), row[i])
		isIt := func(key *sqltree.Expr) bool { return sqltree.Same(e, key) }
		if byLabel = append(byLabel, condition); slices.ContainsFunc(s.GroupBy, isIt) {
			byKey, hiddenKeys = append(byKey, condition), slices.DeleteFunc(hiddenKeys, isIt)
		}
	}
	if slices.Contains(byKey, "") || len(hiddenKeys) > 0 && slices.Contains(byLabel, "") {
		return "", ""
	}
	from, with := " FROM "+tree.Text(s.FromSpan, edits...), tree.With(s.Query, nil)
	if len(hiddenKeys) > 0 {
		// A label that is not grouped by may differ within the group. So the labels only find one
		// row of the group, and the other rows are matched by that row's keys.
		matching := from + where(slices.Concat(filter, byLabel))
		byKey = nil
		for _, key := range s.GroupBy {
			keys = append(keys, text(key))
			byKey = append(byKey, text(key)+" "+tree.Dialect.Same+" (SELECT "+text(key)+matching+" LIMIT 1)")
		}
		groups = with + "SELECT count(*) FROM (SELECT 1 AS one" + matching + " GROUP BY " +
			strings.Join(keys, ", ") + ") AS found"
	}
	return with + "SELECT *" + from + where(slices.Concat(filter, byKey, t.takenRows(text))), groups
}

// takenRows returns the condition that a row of the group goes into one of the aggregates, if not all do.
func (t *total) takenRows(text func(*sqltree.Expr) string) []string {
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
	return []string{"(" + strings.Join(either, " OR ") + ")"}
}

func isTestOrChoice(e *sqltree.Expr) bool {
	return isTest(e) || e.Kind == sqltree.Case || e.Is("IIF", "IF")
}

func where(conditions []string) string {
	if len(conditions) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(conditions, " AND ")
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
