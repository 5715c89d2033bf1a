package smallmodel

import (
	"cmp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// likeness scores how surely a written name means a real one, from 0 to 1.
func likeness(written, actual string) float64 {
	a, b := words.Squash(written), words.Squash(actual)
	partsA, partsB := words.Stems(written), words.Stems(actual)
	within := func(some, all []string) bool {
		return len(some) > 0 &&
			!slices.ContainsFunc(some, func(part string) bool { return !slices.Contains(all, part) })
	}
	switch {
	case a == b:
		return 1
	case within(partsA, partsB) && within(partsB, partsA), min(len(a), len(b)) > 4 && words.Distance(a, b) == 1:
		return 0.9
	case within(partsA, partsB), within(partsB, partsA):
		return 0.5 + 0.2*float64(min(len(a), len(b)))/float64(max(len(a), len(b)))
	case min(len(a), len(b)) > 3 &&
		(strings.Contains(a, b) || strings.Contains(b, a) || words.Distance(a, b) <= max(len(a), len(b))/3):
		return 0.5
	}
	return 0
}

// columnLikeness is likeness for a column. Either name may repeat the table's, because a customer's name
// may be stored as name or as customer_name.
func columnLikeness(written string, field source.Field) float64 {
	table, name := field.Table.Name, field.Column.Name
	switch squashed := words.Squash(written); {
	case squashed == words.Squash(table+" "+name), words.Squash(table)+squashed == words.Squash(name):
		return 0.95
	case schema.IsLabel(field) && (squashed == words.Squash(table) || squashed == words.Squash(table)+"name"):
		return 0.85
	case field.IsKey() && (squashed == "id" || squashed == words.Squash(table)+"id"):
		return 0.85
	case schema.IsLabel(field) && squashed == "name":
		return 0.8
	}
	return likeness(written, name)
}

func (m mender) unknownTables(tree *sqltree.Tree, s *sqltree.Select) *edit {
	for _, r := range s.From {
		if r.Table != nil || r.Query != nil || r.Arguments != nil || r.Renamed != nil {
			continue
		}
		var best *source.Table
		bestScore := 0.0
		for _, table := range m.Schema.Readable() {
			score := likeness(r.Name, table.Bare())
			for e := range s.All() {
				if e.Kind == sqltree.Column && (e.Qualifier == "" || strings.EqualFold(e.Qualifier, r.Label())) &&
					e.Relation == nil && table.Column(e.Text) != nil {
					score += 0.2
				}
			}
			if score > bestScore {
				best, bestScore = table, score
			}
		}
		if best == nil {
			continue
		}
		name := m.Schema.Dialect.QuoteTable(best)
		if r.Alias == "" {
			name += " AS " + tree.Dialect.QuoteName(r.Name)
		}
		said := sprintf("Reads the table %s as %s.", words.Quoted(r.Name), words.Quoted(best.Name))
		return &edit{Mend{Said: said, Guess: likeness(r.Name, best.Bare()) < 0.9}, replace(r.NameSpan, name)}
	}
	return nil
}

func isUnbound(e *sqltree.Expr) bool {
	return e.Kind == sqltree.Column && e.Relation == nil && e.Item == nil
}

// unknownColumns points a name at the column that it most likely means, and joins that column's table
// if the query lacks it.
func (m mender) unknownColumns(_ *sqltree.Tree, s *sqltree.Select) *edit {
	for e := range s.All() {
		if !isUnbound(e) {
			continue
		}
		field, sure, found := m.meantColumn(e, s)
		if !found {
			continue
		}
		if column, join, ok := m.Schema.Reach(s, field); ok {
			said := sprintf("Reads %s as the %s of %s.", words.Quoted(e.Text), plain(field), things(field.Table))
			return &edit{Mend{Said: said, Guess: !sure}, append(replace(e.Span, column), join...)}
		}
	}
	return nil
}

// meantColumn weighs how alike the names are against how many joins it takes to reach the column. It
// is not sure if the names differ much, or if a column that holds something else fits about as well.
func (m mender) meantColumn(e *sqltree.Expr, s *sqltree.Select) (best source.Field, sure, found bool) {
	type candidate struct {
		field        source.Field
		alike, score float64
	}
	var candidates []candidate
	present, intended := s.Tables(), m.Schema.Table(e.Qualifier)
	for _, r := range s.From {
		if r.Table != nil && strings.EqualFold(r.Label(), e.Qualifier) {
			intended = r.Table
		}
	}
	for _, table := range slices.Concat(present, m.Schema.Readable()) {
		for _, field := range table.Fields() {
			alike := columnLikeness(e.Text, field)
			if alike == 0 {
				continue
			}
			path, linked := m.Schema.Keys.Path(present, table)
			score := alike - 0.12*float64(len(path))
			if table == intended {
				score += 0.1
			}
			if linked && score > 0 {
				candidates = append(candidates, candidate{field, alike, score})
			}
		}
	}
	if len(candidates) == 0 {
		return source.Field{}, false, false
	}
	top := slices.MaxFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.score, b.score) })
	rivalled := slices.ContainsFunc(candidates, func(other candidate) bool {
		return top.score-other.score < 0.06 && m.Schema.Keys.Root(other.field) != m.Schema.Keys.Root(top.field)
	})
	return top.field, top.alike >= 0.8 && !rivalled, true
}
