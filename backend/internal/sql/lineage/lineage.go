// Package lineage works out from a parsed query what the columns of its result are: which may be added up, and which
// are totals of rows that can be shown. It also writes follow-up queries, for the rows behind a total and for the
// bytes of a blob. These are only text, and run through the guard like any other query.
package lineage

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// outputs returns the expression of each of a result's columns, or nil if they
// cannot be identified. The tree may be nil.
func outputs(tree *sqltree.Tree, width int) (all []*sqltree.Expr) {
	if tree == nil || len(tree.Root.Selects) > 1 {
		return nil
	}
	for _, item := range tree.Root.Selects[0].Items {
		all = append(all, item.Expr)
	}
	if len(all) != width || slices.ContainsFunc(all, func(e *sqltree.Expr) bool { return e.Kind == sqltree.Star }) {
		return nil
	}
	return all
}

// Adding reports for each column whether its values may be added up. Sums and counts may be, but averages may not.
func Adding(tree *sqltree.Tree, width int) []bool {
	adding := make([]bool, width)
	for i, e := range outputs(tree, width) {
		adding[i] = adds(e)
	}
	return adding
}

func adds(e *sqltree.Expr) bool {
	// A subquery's column does not add up after a join, which may repeat one group's sum in several rows.
	if e.Kind == sqltree.Column && e.Relation != nil && len(e.Relation.Select.From) > 1 {
		return false
	}
	switch e = e.Definition(); {
	case e.Is("SUM", "TOTAL", "COUNT"):
		return !e.Distinct && !e.Windowed
	case e.Kind == sqltree.Cast, e.Is("ROUND", "COALESCE", "IFNULL") && len(e.Args) > 0:
		return adds(e.Args[0])
	case e.Is("+", "-"):
		return !slices.ContainsFunc(e.Args, func(arg *sqltree.Expr) bool { return !adds(arg) })
	case e.Is("*", "/"):
		return e.Args[1].Kind == sqltree.Number && adds(e.Args[0]) ||
			e.Is("*") && e.Args[0].Kind == sqltree.Number && adds(e.Args[1])
	}
	return false
}

// LeavesGroupsOut reports whether LIMIT or HAVING may have left some groups out,
// so that the result's rows do not add up to the whole.
func LeavesGroupsOut(tree *sqltree.Tree) bool {
	return tree != nil && slices.ContainsFunc(tree.Selects, func(s *sqltree.Select) bool {
		return s.Query.Limit != nil || s.Having != nil
	})
}

// over begins a query that reads another's result as "earlier", with the columns c0, c1 and so on.
func over(dialect source.Dialect, sql string, width int) string {
	end := 0
	for token := range dialect.Syntax.All(sql) {
		if !token.Is(";") {
			end = token.Offset + len(token.Text)
		}
	}
	names := make([]string, width)
	for i := range names {
		names[i] = fmt.Sprintf("c%d", i)
	}
	return fmt.Sprintf("WITH earlier(%s) AS (\n%s\n)\n", strings.Join(names, ", "), sql[:end])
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

// Bytes returns a query for the content, in hexadecimal, of each blob that a cell may be. A result holds
// only a blob's size, so the blob is found by that size and the other cells of its row.
func Bytes(dialect source.Dialect, sql string, row []source.Value, column int) string {
	const maxClues, maxClueLength = 50, 200
	hex := fmt.Sprintf(dialect.Hex, fmt.Sprint("c", column))
	conditions := []string{fmt.Sprintf("length(%s) = 2 * %s", hex, row[column].Text)}
	if !dialect.Typed {
		// SQLite knows a blob's length without reading it.
		conditions[0] = fmt.Sprintf("length(c%d) = %s", column, row[column].Text)
	}
	for i, value := range row {
		cell := fmt.Sprint("c", i)
		if value.Kind == source.Text {
			// The cell is compared as text, because it may be JSON, which has no equality operator.
			cell = dialect.AsText(cell)
		}
		condition := equals(dialect, cell, value)
		if condition != "" && len(value.Text) <= maxClueLength && len(conditions) < maxClues {
			conditions = append(conditions, condition)
		}
	}
	return over(dialect, sql, len(row)) +
		fmt.Sprintf("SELECT DISTINCT %s FROM earlier WHERE %s", hex, strings.Join(conditions, " AND "))
}
