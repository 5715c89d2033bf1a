package repair

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// isPlain reports whether a select joins stored tables with ON alone, so that its FROM can be written anew.
func isPlain(s *sqltree.Select) bool {
	return len(s.From) > 1 && !slices.ContainsFunc(s.From, func(r *sqltree.Relation) bool {
		return r.Table == nil || r.Join > sqltree.Left || r.Natural || r.Using != nil
	})
}

// followsKeys reports whether a condition equates two columns that hold the same key.
func (m Mender) followsKeys(condition *sqltree.Expr) bool {
	if !condition.Is("=") {
		return false
	}
	a, hasA := condition.Args[0].Origin()
	b, hasB := condition.Args[1].Origin()
	return hasA && hasB && a != b && m.Schema.Keys.Root(a) == m.Schema.Keys.Root(b)
}

func pairsColumns(condition *sqltree.Expr) bool {
	return condition.Is("=") && condition.Args[0].Kind == sqltree.Column && condition.Args[1].Kind == sqltree.Column
}

// brokenJoins joins anew where an ON names a column that is not there.
func (m Mender) brokenJoins(tree *sqltree.Tree, s *sqltree.Select) *Change {
	for _, r := range s.From {
		if slices.ContainsFunc(r.On.Conjuncts(), func(e *sqltree.Expr) bool {
			return pairsColumns(e) && e.Has(isUnbound)
		}) {
			return m.rejoin(tree, s, s.From)
		}
	}
	return nil
}

// unrelatedJoins joins anew where an ON does not follow the keys.
func (m Mender) unrelatedJoins(tree *sqltree.Tree, s *sqltree.Select) *Change {
	for _, r := range s.From[min(len(s.From), 1):] {
		if slices.ContainsFunc(r.On.Conjuncts(), func(e *sqltree.Expr) bool {
			return pairsColumns(e) && !m.followsKeys(e)
		}) || len(s.Reach(r, nil)) == 1 {
			return m.rejoin(tree, s, s.From)
		}
	}
	return nil
}

// needlessJoins drops a table that the query takes nothing from, and that the question has no word for.
func (m Mender) needlessJoins(tree *sqltree.Tree, s *sqltree.Select) *Change {
	for _, r := range s.From {
		rest := slices.DeleteFunc(slices.Clone(s.From), func(other *sqltree.Relation) bool { return other == r })
		if isPlain(s) && !tree.TakesFrom(r) && !m.isSpokenOf(r.Table, rest) && len(s.Reach(rest[0], r)) == len(rest) {
			return m.rejoin(tree, s, rest)
		}
	}
	return nil
}

// isSpokenOf reports whether the question names a table, or has a word of its name that the others do not explain.
func (m Mender) isSpokenOf(table *source.Table, others []*sqltree.Relation) bool {
	return m.Reading.NamesTable(table) || slices.ContainsFunc(words.Stems(table.Name), func(stem string) bool {
		return m.Reading.Says(stem) && !words.IsFiller(stem) && !slices.ContainsFunc(
			others, func(r *sqltree.Relation) bool { return slices.Contains(words.Stems(r.Table.Name), stem) })
	})
}

// rejoin writes FROM for the given relations. It keeps the conditions that follow keys and finds paths for the rest.
func (m Mender) rejoin(tree *sqltree.Tree, s *sqltree.Select, relations []*sqltree.Relation) *Change {
	if !isPlain(s) {
		return nil
	}
	from, labels := tree.Text(relations[0].Span), map[*source.Table]string{relations[0].Table: relations[0].Label()}
	placed, tables := []*sqltree.Relation{relations[0]}, []*source.Table{relations[0].Table}
	pending := slices.Clone(relations[1:])
	for len(pending) > 0 {
		at := max(slices.IndexFunc(pending, func(r *sqltree.Relation) bool {
			return len(m.keptConditions(tree, s, r, placed)) > 0
		}), 0)
		r := pending[at]
		table, on := r.Table, m.keptConditions(tree, s, r, placed)
		if len(on) == 0 {
			path, _ := m.Schema.Keys.Path(tables, r.Table)
			if len(path) == 0 {
				return nil
			}
			if table = path[0].Child[0].Table; labels[table] != "" {
				table = path[0].Parent[0].Table
			}
			labels[table], r = table.Name, nil
			if at = slices.IndexFunc(pending, func(r *sqltree.Relation) bool { return r.Table == table }); at >= 0 {
				labels[table], r = pending[at].Label(), pending[at]
			}
			on = []string{m.Schema.On(path[0], labels)}
		}
		if tables = append(tables, table); r == nil {
			from += " JOIN " + m.Schema.Dialect.QuoteTable(table) + " ON " + on[0]
			continue
		}
		for _, condition := range r.On.Conjuncts() {
			if !pairsColumns(condition) {
				on = append(on, tree.Text(condition.Span))
			}
		}
		from += map[bool]string{true: " LEFT"}[r.Join == sqltree.Left] + " JOIN " + tree.Text(r.Span) + " ON " +
			strings.Join(on, " AND ")
		labels[table], placed, pending = r.Label(), append(placed, r), slices.Delete(pending, at, at+1)
	}
	return &Change{edits: replace(s.FromSpan, from)}
}

func (m Mender) keptConditions(
	tree *sqltree.Tree, s *sqltree.Select, r *sqltree.Relation, placed []*sqltree.Relation,
) (kept []string) {
	for _, match := range s.Matches() {
		for _, side := range match.Sides() {
			if side.A.Relation == r && slices.Contains(placed, side.B.Relation) && m.followsKeys(match.Condition) {
				kept = append(kept, tree.Text(match.Condition.Span))
			}
		}
	}
	return kept
}

// unrelatedLists makes both sides of an IN hold the same key.
func (m Mender) unrelatedLists(_ *sqltree.Tree, s *sqltree.Select) *Change {
	for e := range s.Where.All() {
		if !e.Is("IN") || e.Query == nil || len(e.Query.Selects) > 1 {
			continue
		}
		inner := e.Query.Selects[0]
		listed := inner.Items[0].Expr
		a, hasA := e.Args[0].Origin()
		b, hasB := listed.Origin()
		if !hasA || !hasB || m.Schema.Keys.Root(a) == m.Schema.Keys.Root(b) {
			continue
		}
		path, _ := m.Schema.Keys.Path([]*source.Table{a.Table}, b.Table)
		if len(path) == 0 {
			continue
		}
		near, far := path[0].Child[0], path[0].Parent[0]
		if near.Table != a.Table {
			near, far = far, near
		}
		subject, _, hasSubject := m.Schema.Reach(s, near)
		if column, join, ok := m.Schema.Reach(inner, far); ok && hasSubject {
			return &Change{edits: slices.Concat(replace(e.Args[0].Span, subject), replace(listed.Span, column), join)}
		}
	}
	return nil
}
