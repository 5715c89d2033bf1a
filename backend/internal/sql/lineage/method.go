package lineage

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source/sqltree"
)

// SameMethod reports whether other works its figures out just as first does: from the same tables, with the same
// conditions, groups and aggregates. Aliases, order, rounding, wrappers and further columns make no difference.
func SameMethod(first, other *sqltree.Tree) bool {
	a, b := methodOf(first), methodOf(other)
	return slices.Equal(a.rows, b.rows) && !slices.ContainsFunc(a.aggregates, func(aggregate string) bool {
		return !slices.Contains(b.aggregates, aggregate)
	})
}

// method lists, in a spelling of its own, what decides a query's rows and what it works out from them.
type method struct {
	rows, aggregates []string
	// names holds a digest of each expression, which keeps the spelling of a deeply nested one short.
	names map[*sqltree.Expr]string
}

func methodOf(tree *sqltree.Tree) method {
	m := method{names: map[*sqltree.Expr]string{}}
	for _, s := range tree.Selects {
		for _, r := range s.From {
			if r.Table != nil {
				m.rows = append(m.rows, fmt.Sprint("table ", r.Table.Name, r.Join))
			}
		}
		for _, match := range s.Matches() {
			m.rows = append(m.rows, m.spell(&sqltree.Expr{
				Kind: sqltree.Operator, Text: "=", Args: []*sqltree.Expr{match.A, match.B},
			}))
		}
		for _, e := range slices.Concat(s.Filters(), s.Having.Conjuncts()) {
			if len(e.Columns()) > 0 || e.HasAggregate() || e.Query != nil {
				m.rows = append(m.rows, m.spell(e))
			}
		}
		for _, key := range s.GroupBy {
			m.rows = append(m.rows, "group "+m.spell(key))
		}
		if s.Query.Limit != nil && (len(s.GroupBy) > 0 || len(s.Aggregates()) == 0) {
			m.rows = append(m.rows, "limit "+s.Query.Limit.Text)
		}
		for e := range s.All() {
			if e.IsAggregate() || e.Windowed {
				m.aggregates = append(m.aggregates, m.spell(e))
			}
		}
	}
	slices.Sort(m.rows)
	return m
}

func (m method) spell(e *sqltree.Expr) string {
	e = e.Definition()
	if name, known := m.names[e]; known {
		return name
	}
	var parts []string
	for _, part := range append(slices.Clone(e.Args), e.Filter.Conjuncts()...) {
		parts = append(parts, m.spell(part))
	}
	field, stored := e.Origin()
	name := strings.Replace(e.Text, "TOTAL", "SUM", 1)
	switch {
	case stored:
		name = field.Table.Name + "." + field.Column.Name
	case e.Is("ROUND", "COALESCE", "IFNULL") && len(parts) > 0, e.Kind == sqltree.Cast:
		return parts[0]
	case e.Is("COUNT") && !e.Distinct && e.Filter == nil && (len(e.Args) == 0 || neverNull(e.Args[0])):
		parts = nil
	case e.Is("=", "<>", "+", "*", "AND", "OR", "IN"):
		slices.Sort(parts)
	}
	m.names[e] = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, name, e.Not, e.Distinct, parts)))
	return m.names[e]
}

func neverNull(e *sqltree.Expr) bool {
	field, stored := e.Origin()
	return e.Kind == sqltree.Star || e.IsLiteral() || stored && field.IsKey()
}
