package smallmodel

import (
	"slices"
	"strings"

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
func (m mender) followsKeys(condition *sqltree.Expr) bool {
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
func (m mender) brokenJoins(tree *sqltree.Tree, s *sqltree.Select) *edit {
	for _, r := range s.From {
		if slices.ContainsFunc(r.On.Conjuncts(), func(e *sqltree.Expr) bool {
			return pairsColumns(e) && e.Has(isUnbound)
		}) {
			return m.rejoin(tree, s)
		}
	}
	return nil
}

// rejoin writes FROM anew. It keeps the conditions that follow keys and finds paths for the rest.
func (m mender) rejoin(tree *sqltree.Tree, s *sqltree.Select) *edit {
	if !isPlain(s) {
		return nil
	}
	from, labels := tree.Text(s.From[0].Span), map[*source.Table]string{s.From[0].Table: s.From[0].Label()}
	placed, tables := []*sqltree.Relation{s.From[0]}, []*source.Table{s.From[0].Table}
	pending := slices.Clone(s.From[1:])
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
	said := "Links the tables by their keys, because the model named a link that does not exist."
	return &edit{Mend{Said: said}, replace(s.FromSpan, from)}
}

func (m mender) keptConditions(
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
