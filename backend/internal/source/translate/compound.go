package translate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/source/sqltree"
)

// compound translates selects that are joined by UNION and its like, with their ORDER BY.
func (s *scope) compound(q *sqltree.Query) (r rows) {
	keepsAll := q.Operators[0] == "UNION ALL"
	differs := func(operator string) bool { return (operator == "UNION ALL") != keepsAll }
	declineIf(slices.ContainsFunc(q.Operators, differs), "UNION ALL beside another operator")
	var arms []rows
	for _, from := range q.Selects {
		arms = append(arms, (&scope{translator: s.translator, tree: s.tree, outer: s.outer}).selection(from))
	}
	// Each arm has one more item, which is its number in a UNION ALL.
	place, items := s.newName(), make([][]string, len(arms))
	for i := range arms[0].columns {
		shape, widened := commonColumn(arms, i, keepsAll, q == s.root)
		shape = shape.through(func(string) string { return s.newName() })
		for arm, v := range widened {
			for lane, name := range shape.lanes() {
				items[arm] = append(items[arm], v.lanes()[lane]+" AS "+name)
			}
		}
		r.columns = append(r.columns, column{value: shape, name: arms[0].columns[i].name})
	}
	for i, arm := range arms {
		number := "0"
		if keepsAll {
			number = strconv.Itoa(i)
		}
		own := sql("(SELECT %s%s)", strings.Join(append(items[i], number+" AS "+place), ", "), s.from(arm))
		if i > 0 {
			// SQLite's operators all bind alike, from left to right.
			own = sql("(%s %s %s)", r.sql, q.Operators[i-1], own)
		}
		r.sql = own
	}
	for _, term := range q.OrderBy {
		r.order = append(r.order, sortKeys(compoundTerm(term.Expr, q.Selects[0], r.columns), term)...)
	}
	if keepsAll {
		r.order = append(r.order, sortKey{sql: place})
		r.complete = !slices.ContainsFunc(arms, func(arm rows) bool { return !arm.complete || len(arm.order) > 0 })
		return r
	}
	// SQLite finds equal rows by sorting them on all their columns.
	for _, c := range r.columns {
		r.order = append(r.order, sortKeys(c.value, sqltree.Order{})...)
	}
	return r
}

// commonColumn gives the arms' columns at an index the same lanes.
func commonColumn(arms []rows, index int, keepsAll, isRoot bool) (shape value, widened []value) {
	var values []value
	for _, arm := range arms {
		declineIf(len(arm.columns) != len(arms[0].columns), "columns that SQLite counts otherwise")
		values = append(values, arm.columns[index].comparable())
	}
	shape, widened = alike(values)
	declineIf(!keepsAll && shape.form == either, "equal numbers of two types")
	// An outer query may see the affinity of any arm, and may convert the values to it.
	shape.affinity = values[0].affinity
	declineIf(!isRoot && slices.ContainsFunc(values, func(v value) bool { return v.affinity != shape.affinity }),
		"arms of different affinities")
	return shape, widened
}

// compoundTerm knows a position, and the name of an item of the first select.
func compoundTerm(e *sqltree.Expr, first *sqltree.Select, columns []column) value {
	at := -1
	if position, err := strconv.Atoi(e.Text); e.Kind == sqltree.Number && err == nil {
		at = position - 1
	} else if e.Kind == sqltree.Column && e.Qualifier == "" && len(first.Items) == len(columns) {
		at = slices.IndexFunc(first.Items, func(item *sqltree.Item) bool { return sameName(item.Alias, e.Text) })
		if at < 0 {
			at = slices.IndexFunc(first.Items, func(item *sqltree.Item) bool { return sameName(item.Name(), e.Text) })
		}
	}
	declineIf(at < 0 || at >= len(columns), fmt.Sprintf("a compound query in the order of %q", e.Text))
	return columns[at].value
}
