package lineage

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// Totals reports for each column of a result whether it is an aggregate of rows that Behind can find.
func Totals(tree *sqltree.Tree, width int) []bool {
	totals, columns := make([]bool, width), outputs(tree, width)
	if columns == nil || len(tree.Root.Selects[0].From) == 0 || tree.Root.Selects[0].Distinct {
		return totals
	}
	for i, e := range columns {
		totals[i] = e.HasAggregate() && !e.Has(reachesOut)
	}
	return totals
}

// reachesOut reports whether an expression may read rows outside its own group.
func reachesOut(e *sqltree.Expr) bool { return e.Windowed || e.Query != nil }

// Behind returns rows, a query for the rows that one row of a result sums up. If the result does not show all of
// the group's keys, it also returns groups, a query that counts the groups with this row's labels; rows is then
// right only if that count is one. Both are empty if the rows cannot be identified.
func Behind(tree *sqltree.Tree, row []source.Value) (rows, groups string) {
	if !slices.Contains(Totals(tree, len(row)), true) {
		return "", ""
	}
	s := tree.Root.Selects[0]
	// Aliases are replaced by their expressions, because the new query does not have the original select list.
	var edits []sqltree.Edit
	for e := range s.All() {
		if e.Item != nil {
			edits = append(edits, sqltree.Edit{Span: e.Span, Text: "(" + tree.Text(e.Item.Expr.Span) + ")"})
		}
	}
	text := func(e *sqltree.Expr) string { return "(" + tree.Text(e.Span, edits...) + ")" }

	var conditions, keys []string
	if s.Where != nil {
		conditions = append(conditions, text(s.Where))
	}
	columns, allShown := outputs(tree, len(row)), true
	for _, key := range s.GroupBy {
		keys = append(keys, text(key))
		allShown = allShown && slices.ContainsFunc(columns, func(e *sqltree.Expr) bool { return sqltree.Same(e, key) })
	}
	for i, e := range columns {
		isKey := slices.ContainsFunc(s.GroupBy, func(key *sqltree.Expr) bool { return sqltree.Same(e, key) })
		if !isKey && (allShown || e.HasAggregate() || e.Has(reachesOut)) {
			continue
		}
		condition := equals(tree.Dialect, text(e), row[i])
		if conditions = append(conditions, condition); condition == "" {
			return "", ""
		}
	}
	from, with := " FROM "+tree.Text(s.FromSpan, edits...), tree.With(tree.Root, nil)
	matching := from + where(conditions)
	if allShown {
		return with + "SELECT *" + matching, ""
	}
	// A label that is not grouped by may differ within the group. So the labels only find one
	// row of the group, and the other rows are matched by that row's keys.
	list, first := strings.Join(keys, ", "), conditions[:0]
	if s.Where != nil {
		first = conditions[:1]
	}
	inGroup := slices.Clone(first)
	for _, key := range keys {
		inGroup = append(inGroup, key+" "+tree.Dialect.Same+" (SELECT "+key+matching+" LIMIT 1)")
	}
	rows = with + "SELECT *" + from + where(inGroup)
	groups = with + "SELECT count(*) FROM (SELECT 1 AS one" + matching + " GROUP BY " + list + ") AS found"
	return rows, groups
}

func where(conditions []string) string {
	if len(conditions) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(conditions, " AND ")
}
