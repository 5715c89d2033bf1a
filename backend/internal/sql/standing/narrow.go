package standing

import (
	"errors"
	"fmt"
	"slices"

	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// ErrUnreached says that some rows which a query adds up do not belong to a row of the table in question.
var ErrUnreached = errors.New("the query's rows do not all lead to that column")

// Narrow keeps only the rows whose field passes a test, and the rows of other tables that belong to those. Unlike a
// standing filter, it also leaves out a row that has no parent.
func Narrow(
	defined *definitions.Bound, sql string, field source.Field, test func(column string) string,
) (string, error) {
	n := &narrowing{field: field, test: test}
	a := &applier{Bound: defined, quote: defined.Schema.Dialect.QuoteName, narrowing: n}
	narrowed, err := a.rewrite(sql, 0)
	if err != nil || narrowed == sql || n.missed {
		return "", ErrUnreached
	}
	return narrowed, nil
}

type narrowing struct {
	field source.Field
	test  func(column string) string
	// missed is set once a select has been met whose figures the test does not bear on.
	missed bool
}

// narrows writes the condition on a relation's rows, or returns "" if it needs none or cannot have one.
func (a *applier) narrows(r *sqltree.Relation, table *source.Table, alias string) string {
	field := a.narrowing.field
	isJoined := slices.ContainsFunc(r.Select.From, func(other *sqltree.Relation) bool {
		return other.Table == field.Table && other.Join == sqltree.Inner
	})
	route, err := a.Route(table, field.Table, "")
	if err != nil || isJoined && table != field.Table {
		return ""
	}
	aliases := []string{alias}
	for range route {
		aliases = append(aliases, a.newName())
	}
	condition := a.narrowing.test(aliases[len(route)] + "." + a.quote(field.Column.Name))
	for i, link := range slices.Backward(route) {
		from := a.Schema.Dialect.QuoteTable(link.Parent[0].Table) + " AS " + aliases[i+1]
		child := func(at int) string { return aliases[i] + "." + a.quote(link.Child[at].Column.Name) }
		parent := func(at int) string { return aliases[i+1] + "." + a.quote(link.Parent[at].Column.Name) }
		if len(link.Child) == 1 {
			condition = fmt.Sprintf("%s IN (SELECT %s FROM %s WHERE %s)", child(0), parent(0), from, condition)
			continue
		}
		for at := range link.Child {
			condition += " AND " + parent(at) + " = " + child(at)
		}
		condition = "EXISTS (SELECT 1 FROM " + from + " WHERE " + condition + ")"
	}
	return condition
}

// addsUpAlone reports whether a select works figures out from stored tables only, and not as a part of a condition.
func addsUpAlone(s *sqltree.Select) bool {
	isInCondition := s.Outer != nil && !slices.ContainsFunc(s.Outer.Items, func(item *sqltree.Item) bool {
		return item.Holds(s.Span)
	})
	return s.Folds() && len(s.From) > 0 && len(s.Tables()) == len(s.From) && !isInCondition
}
