package sqltree

import (
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/source"
)

var sameName = strings.EqualFold

// binder finds what each name in a query stands for.
type binder struct{ catalog *source.Catalog }

func (b binder) query(q *Query, outer *Select, visible []*CTE) {
	visible = slices.Clip(visible)
	for _, cte := range q.With {
		visible = append(visible, cte)
		b.query(cte.Query, outer, visible)
	}
	q.visible = visible
	for _, s := range q.Selects {
		s.Outer = outer
		for _, relation := range s.From {
			b.relation(relation, visible)
		}
		b.expressions(s)
	}
}

func (b binder) relation(r *Relation, visible []*CTE) {
	if r.Query != nil {
		outer := r.Select.Outer
		if r.Lateral {
			// A LATERAL subquery can see the relations that come before it.
			outer = &Select{Query: r.Select.Query, From: r.Select.From[:slices.Index(r.Select.From, r)], Outer: outer}
		}
		b.query(r.Query, outer, visible)
		return
	}
	for _, cte := range slices.Backward(visible) {
		if !sameName(cte.Name, r.Name) || r.Schema != "" {
			continue
		}
		// A CTE's reference to itself is left unresolved, so that following a column through CTEs always ends.
		if !cte.Holds(r.Span) {
			r.CTE, r.Query = cte, cte.Query
		} else {
			r.Arguments, r.Recursive = []*Expr{}, cte.Recursive && !cte.Query.Selects[0].Holds(r.Span)
		}
		return
	}
	if r.Arguments == nil && r.Renamed == nil {
		r.Table = b.catalog.In(r.Schema, r.Name)
	}
}

func (b binder) expressions(s *Select) {
	for _, term := range slices.Concat(s.GroupBy, orderedBy(s.Ordering())) {
		position, err := strconv.Atoi(term.Text)
		if term.Kind == Number && err == nil && position >= 1 && position <= len(s.Items) {
			term.Item = s.Items[position-1]
		}
	}
	// Only in ORDER BY does an alias take precedence over a column of the same name.
	for _, term := range orderedBy(s.Ordering()) {
		if term.Kind == Column && term.Qualifier == "" {
			term.Item = s.aliased(term)
		}
	}
	for e := range s.All() {
		switch {
		case e.Query != nil:
			b.query(e.Query, s, s.Query.visible)
		case e.Kind == Column && e.Item == nil:
			bindColumn(e, s)
		}
	}
}

// aliased finds the item that a name outside the select list refers to.
func (s *Select) aliased(name *Expr) *Item {
	for _, item := range s.Items {
		if sameName(item.Alias, name.Text) && name.Start >= s.Items[len(s.Items)-1].End {
			return item
		}
	}
	return nil
}

func bindColumn(e *Expr, s *Select) {
	for scope := s; scope != nil; scope = scope.Outer {
		var opaque *Relation
		for _, r := range scope.From {
			switch {
			case e.Qualifier != "" && !sameName(e.Qualifier, r.Label()):
			case r.Arguments != nil:
				opaque = r
			case !r.Has(e.Text):
			case e.Relation == nil:
				e.Relation = r
			case !r.Natural && !slices.ContainsFunc(r.Using, func(name string) bool { return sameName(name, e.Text) }):
				e.Relation, e.Ambiguous = nil, true
				return
			}
		}
		if e.Relation == nil && e.Qualifier == "" && scope == s {
			e.Item = s.aliased(e)
		}
		if e.Relation == nil && e.Item == nil && !e.doubleQuoted {
			e.Relation = opaque
		}
		if e.Relation != nil || e.Item != nil {
			return
		}
	}
	if e.doubleQuoted {
		e.Kind = String
	}
}

// Has reports whether the relation is known to have a column.
func (r *Relation) Has(name string) bool {
	if r.Table != nil {
		return r.Table.Column(name) != nil || sameName(name, "rowid")
	}
	return r.Output(name) != nil
}

// Output returns the expression behind a column of a subquery or CTE, or nil.
// For a compound query it is that of the first select.
func (r *Relation) Output(name string) *Expr { return r.output(name, map[*Query]bool{}) }

// output remembers the queries that it has searched. A chain of CTEs that each join
// the one before to itself would otherwise take exponential time.
func (r *Relation) output(name string, searched map[*Query]bool) *Expr {
	if r.Query == nil || searched[r.Query] {
		return nil
	}
	searched[r.Query] = true
	s := r.Query.Selects[0]
	names := r.Renamed
	if names == nil && r.CTE != nil {
		names = r.CTE.Columns
	}
	if names != nil {
		at := slices.IndexFunc(names, func(column string) bool { return sameName(column, name) })
		if at < 0 || at >= len(s.Items) {
			return nil
		}
		return s.Items[at].Expr
	}
	for _, item := range s.Items {
		if item.Expr.Kind != Star {
			if sameName(item.Name(), name) {
				return item.Expr
			}
			continue
		}
		for _, inner := range s.From {
			if item.Expr.Qualifier != "" && !sameName(item.Expr.Qualifier, inner.Label()) {
				continue
			}
			if inner.Table != nil && inner.Table.Column(name) != nil || inner.output(name, searched) != nil {
				return &Expr{Span: item.Span, Kind: Column, Text: name, Relation: inner}
			}
		}
	}
	return nil
}

// Definition follows a column through aliases, subqueries and CTEs to the stored
// column, or to the expression that computes it. It stops at a compound query.
func (e *Expr) Definition() *Expr {
	e = e.Meaning()
	for e.Kind == Column && e.Relation != nil && e.Relation.Query != nil && len(e.Relation.Query.Selects) == 1 {
		output := e.Relation.Output(e.Text)
		if output == nil {
			// A CTE that is called like a function is given every unknown name.
			break
		}
		e = output.Meaning()
	}
	return e
}

// Origin returns the stored column whose values e passes on unchanged, if there is one.
func (e *Expr) Origin() (source.Field, bool) {
	stored := e.Definition()
	if stored.Kind != Column || stored.Relation == nil || stored.Relation.Table == nil {
		return source.Field{}, false
	}
	column := stored.Relation.Table.Column(stored.Text)
	return source.Field{Table: stored.Relation.Table, Column: column}, column != nil
}
