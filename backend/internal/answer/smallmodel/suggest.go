package smallmodel

import (
	"slices"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/verify"
)

// Suggest writes a query that avoids a mistake which the checks have found, or returns "". Such a
// query means something else than the model's, so it is never run: the model is shown it, and decides.
func (a Aids) Suggest(outcome *query.Outcome) string {
	m := mender{a.Schema}
	remedies := map[string][]pass{
		verify.SuspectJoin:  {m.borrowedColumn, m.unrelatedJoins, m.unrelatedLists},
		verify.UnknownValue: {m.misplacedValues},
	}
	for _, finding := range outcome.Findings {
		if len(finding.Fix) > 0 {
			return outcome.Tree.Edited(finding.Fix...)
		}
		if found := firstEdit(outcome.Tree, remedies[finding.Kind]...); found != nil {
			return outcome.Tree.Edited(found.edits...)
		}
	}
	return ""
}

// unrelatedJoins joins anew where an ON does not follow the keys.
func (m mender) unrelatedJoins(tree *sqltree.Tree, s *sqltree.Select) *edit {
	for _, r := range s.From[min(len(s.From), 1):] {
		if slices.ContainsFunc(r.On.Conjuncts(), func(e *sqltree.Expr) bool {
			return pairsColumns(e) && !m.followsKeys(e)
		}) || len(s.Reach(r, nil)) == 1 {
			return m.rejoin(tree, s)
		}
	}
	return nil
}

// unrelatedLists makes both sides of an IN hold the same key.
func (m mender) unrelatedLists(_ *sqltree.Tree, s *sqltree.Select) *edit {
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
			return &edit{edits: slices.Concat(replace(e.Args[0].Span, subject), replace(listed.Span, column), join)}
		}
	}
	return nil
}

// borrowedColumn gives a subquery its own table's key in place of the outer column that it took by accident.
func (m mender) borrowedColumn(_ *sqltree.Tree, s *sqltree.Select) *edit {
	taken := s.Items[0].Expr
	outer, stored := taken.Origin()
	if !stored || taken.Relation == nil || taken.Relation.Select == s || len(s.Tables()) == 0 {
		return nil
	}
	for _, table := range s.Tables() {
		for _, field := range table.Fields() {
			if m.Schema.Keys.Root(field) == m.Schema.Keys.Root(outer) {
				column, _, _ := m.Schema.Reach(s, field)
				return &edit{edits: replace(taken.Span, column)}
			}
		}
	}
	if column, join, ok := m.Schema.Reach(s, outer); ok {
		return &edit{edits: append(replace(taken.Span, column), join...)}
	}
	return nil
}

// misplacedValues moves a test for a value from a column that lacks it to one that holds it.
func (m mender) misplacedValues(_ *sqltree.Tree, s *sqltree.Select) *edit {
	for e := range s.All() {
		if !e.Is("=", "<>", "IN", "LIKE") || len(e.Args) < 2 || e.Args[1].Kind != sqltree.String {
			continue
		}
		tested, stored := e.Args[0].Origin()
		sought, values := words.Fold(e.Args[1].Text), m.Schema.Read(e.Args[1].Text).Values
		if !stored || len(values) != 1 || words.Fold(values[0].Phrase) != sought {
			continue
		}
		place := nearestPlace(values[0].Places, tested, s.Tables())
		column, join, ok := m.Schema.Reach(s, place.Field)
		if ok && (place.Field != tested || words.Fold(place.Value) != sought) {
			moved := slices.Concat(replace(e.Args[0].Span, column), replace(e.Args[1].Span, place.Literal()), join)
			return &edit{edits: moved}
		}
	}
	return nil
}

// nearestPlace prefers the column that was tested, and then one in a table that the query reads.
func nearestPlace(places []schema.Place, tested source.Field, read []*source.Table) schema.Place {
	at := slices.IndexFunc(places, func(p schema.Place) bool { return p.Field == tested })
	if at < 0 {
		at = slices.IndexFunc(places, func(p schema.Place) bool { return slices.Contains(read, p.Table) })
	}
	return places[max(at, 0)]
}
