package sqltree

import (
	"slices"

	"sqlqueryagent/backend/internal/source"
)

// Match is an equality between columns of two of a select's relations.
type Match struct {
	A, B *Expr
	// Condition is nil for USING and NATURAL, whose columns have no span.
	Condition *Expr
}

// Sides gives the match in both directions.
func (m Match) Sides() [2]Match { return [2]Match{m, {m.B, m.A, m.Condition}} }

// Matches lists the equalities that join the select's relations.
func (s *Select) Matches() []Match {
	var matches []Match
	own := func(e *Expr) bool { return e.Kind == Column && e.Relation != nil && e.Relation.Select == s }
	for _, condition := range s.Conditions() {
		if condition.Is("=") && own(condition.Args[0]) && own(condition.Args[1]) &&
			condition.Args[0].Relation != condition.Args[1].Relation {
			matches = append(matches, Match{condition.Args[0], condition.Args[1], condition})
		}
	}
	for i, right := range s.From {
		names := slices.Clone(right.Using)
		if right.Natural && right.Table != nil {
			for _, column := range right.Table.Columns {
				names = append(names, column.Name)
			}
		}
		for _, name := range names {
			left := slices.IndexFunc(s.From[:i], func(r *Relation) bool { return r.Has(name) })
			if left >= 0 && right.Has(name) {
				matches = append(matches, Match{A: s.From[left].Column(name), B: right.Column(name)})
			}
		}
	}
	return matches
}

// Filters lists the select's conditions other than its Matches.
func (s *Select) Filters() []*Expr {
	matches := s.Matches()
	return slices.DeleteFunc(s.Conditions(), func(condition *Expr) bool {
		return slices.ContainsFunc(matches, func(m Match) bool { return m.Condition == condition })
	})
}

// Column makes a reference to one of the relation's columns. It has no span.
func (r *Relation) Column(name string) *Expr { return &Expr{Kind: Column, Text: name, Relation: r} }

// Reach lists the relations that matches connect to start, itself included, without passing through barrier.
func (s *Select) Reach(start, barrier *Relation) []*Relation {
	reached, matches := []*Relation{start}, s.Matches()
	for i := 0; i < len(reached); i++ {
		for _, match := range matches {
			for _, side := range match.Sides() {
				next := side.B.Relation
				if side.A.Relation == reached[i] && next != barrier && !slices.Contains(reached, next) {
					reached = append(reached, next)
				}
			}
		}
	}
	return reached
}

// Pins reports whether primary keys guarantee that a row of the given relations joins at most
// one row of each other relation, so that the joins cannot repeat it.
func (s *Select) Pins(relations ...*Relation) bool {
	pinned, matches := slices.Clone(relations), s.Matches()
	follows := func(r *Relation) bool {
		if r.Table == nil || slices.Contains(pinned, r) {
			return false
		}
		open := r.Table.PrimaryKey()
		keyed := len(open) > 0
		for _, match := range matches {
			for _, side := range match.Sides() {
				if side.A.Relation == r && slices.Contains(pinned, side.B.Relation) {
					open = slices.DeleteFunc(open, func(name string) bool { return sameName(name, side.A.Text) })
				}
			}
		}
		return keyed && len(open) == 0
	}
	for next := slices.IndexFunc(s.From, follows); next >= 0; next = slices.IndexFunc(s.From, follows) {
		pinned = append(pinned, s.From[next])
	}
	return len(pinned) == len(s.From)
}

// Uses lists the relations that the columns within a span come from, leaving out those of subqueries within it.
func (t *Tree) Uses(span Span) []*Relation {
	var used []*Relation
	for _, s := range t.Selects {
		if s.Query.End < span.Start || s.Start > span.End {
			continue
		}
		for e := range s.All() {
			if !span.Holds(e.Span) {
				continue
			}
			for _, column := range append([]*Expr{e}, e.itemColumns()...) {
				if r := column.Relation; r != nil && !span.Holds(r.Span) && !slices.Contains(used, r) {
					used = append(used, r)
				}
			}
		}
	}
	return used
}

func (e *Expr) itemColumns() []*Expr {
	if e.Item == nil {
		return nil
	}
	return e.Item.Expr.Columns()
}

// Transparent returns the select of a subquery or CTE that passes its rows on one for one. It returns nil for
// one that merges rows, is a compound query, or is a CTE with its own list of column names.
func (r *Relation) Transparent() *Select {
	if r.Query == nil || len(r.Query.Selects) > 1 || r.Query.Selects[0].Folds() ||
		r.CTE != nil && r.CTE.Columns != nil {
		return nil
	}
	return r.Query.Selects[0]
}

// Tables lists the stored tables in the select's FROM.
func (s *Select) Tables() (tables []*source.Table) {
	for _, r := range s.From {
		if r.Table != nil {
			tables = append(tables, r.Table)
		}
	}
	return tables
}

// TakesFrom reports whether the query uses a relation's columns for anything but joining it.
func (t *Tree) TakesFrom(r *Relation) bool {
	matches := r.Select.Matches()
	for _, s := range t.Selects {
		for e := range s.All() {
			joins := slices.ContainsFunc(matches, func(m Match) bool { return m.A == e || m.B == e })
			if e.Relation == r && !joins {
				return true
			}
		}
	}
	return slices.ContainsFunc(r.Select.Items, func(item *Item) bool { return item.Expr.Kind == Star })
}
