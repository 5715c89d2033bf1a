// Package lineage makes further queries from the one behind an answer. They are only text, and run through the guard like any other.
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

// outputs returns the expression of each of a result's columns, or nil if they cannot be told. The tree may be nil.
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

// Adding says for each column whether its values may be added up, as sums and counts may, and averages may not.
func Adding(tree *sqltree.Tree, width int) []bool {
	adding := make([]bool, width)
	for i, e := range outputs(tree, width) {
		adding[i] = adds(e)
	}
	return adding
}

func adds(e *sqltree.Expr) bool {
	// Through a join, one group's sum may stand in several rows.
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

// LeavesGroupsOut reports whether a result may lack some groups, so that its rows are no whole.
func LeavesGroupsOut(tree *sqltree.Tree) bool {
	return tree != nil && slices.ContainsFunc(
		tree.Selects, func(s *sqltree.Select) bool { return s.Query.Limit != nil || s.Having != nil })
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

// equals is the condition that an expression has a cell's value. It is empty for a value that has no literal.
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

// Bytes finds, as hexadecimal, each blob that a cell may be. A result holds only its size, so it is found by the rest of its row.
func Bytes(dialect source.Dialect, sql string, row []source.Value, column int) string {
	const maxClues, maxClueLength = 50, 200
	hex := fmt.Sprintf(dialect.Hex, fmt.Sprint("c", column))
	conditions := []string{fmt.Sprintf("length(%s) = 2 * %s", hex, row[column].Text)}
	if !dialect.Typed { // SQLite knows a blob's length without reading it
		conditions[0] = fmt.Sprintf("length(c%d) = %s", column, row[column].Text)
	}
	for i, value := range row {
		cell := fmt.Sprint("c", i)
		if value.Kind == source.Text { // JSON has no equality
			cell = dialect.AsText(cell)
		}
		if condition := equals(dialect, cell, value); condition != "" && len(value.Text) <= maxClueLength &&
			len(conditions) < maxClues {
			conditions = append(conditions, condition)
		}
	}
	return over(dialect, sql, len(row)) +
		fmt.Sprintf("SELECT DISTINCT %s FROM earlier WHERE %s", hex, strings.Join(conditions, " AND "))
}
