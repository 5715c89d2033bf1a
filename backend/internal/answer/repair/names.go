package repair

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

// columnLikeness also lets either name repeat its table's: a customer's name may be name or customer_name.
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

func (m Mender) unknownTables(tree *sqltree.Tree, s *sqltree.Select) *Change {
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
		return &Change{Guess: likeness(r.Name, best.Bare()) < 0.9, edits: replace(r.NameSpan, name)}
	}
	return nil
}

func isUnbound(e *sqltree.Expr) bool {
	return e.Kind == sqltree.Column && e.Relation == nil && e.Item == nil
}

// unknownColumns points a name at the column that it most likely means, and joins that one's table if need be.
func (m Mender) unknownColumns(_ *sqltree.Tree, s *sqltree.Select) *Change {
	for e := range s.All() {
		if !isUnbound(e) {
			continue
		}
		if field, score := m.meantColumn(e, s); score > 0 {
			if column, join, ok := m.Schema.Reach(s, field); ok {
				return &Change{Guess: score < 0.8, edits: append(replace(e.Span, column), join...)}
			}
		}
	}
	return nil
}

func (m Mender) meantColumn(e *sqltree.Expr, s *sqltree.Select) (best source.Field, sureness float64) {
	present, bestScore := s.Tables(), 0.0
	var intended *source.Table
	if at := slices.IndexFunc(s.From, func(r *sqltree.Relation) bool {
		return strings.EqualFold(r.Label(), e.Qualifier)
	}); at >= 0 {
		intended = s.From[at].Table
	}
	intended = cmp.Or(intended, m.Schema.Table(e.Qualifier))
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
			if m.Reading.NamesColumn(field) {
				score += 0.05
			}
			if at := slices.Index(m.Reading.Tables, table); at >= 0 {
				score += 0.04 / float64(at+1)
			}
			if linked && score > bestScore {
				best, bestScore, sureness = field, score, alike
			}
		}
	}
	return best, sureness
}

// borrowedColumn gives a subquery its own table's key in place of the outer column that it took by accident.
func (m Mender) borrowedColumn(_ *sqltree.Tree, s *sqltree.Select) *Change {
	taken := s.Items[0].Expr
	outer, stored := taken.Origin()
	if !stored || taken.Relation == nil || taken.Relation.Select == s || len(s.Tables()) == 0 {
		return nil
	}
	for _, table := range s.Tables() {
		for _, field := range table.Fields() {
			if m.Schema.Keys.Root(field) == m.Schema.Keys.Root(outer) {
				column, _, _ := m.Schema.Reach(s, field)
				return &Change{edits: replace(taken.Span, column)}
			}
		}
	}
	if column, join, ok := m.Schema.Reach(s, outer); ok {
		return &Change{edits: append(replace(taken.Span, column), join...)}
	}
	return nil
}

// misplacedValues moves a test for a value that the question names to the column that holds it.
func (m Mender) misplacedValues(_ *sqltree.Tree, s *sqltree.Select) *Change {
	for e := range s.All() {
		if !e.Is("=", "<>", "IN", "LIKE") || len(e.Args) < 2 || e.Args[1].Kind != sqltree.String {
			continue
		}
		tested, stored := e.Args[0].Origin()
		sought := words.Fold(e.Args[1].Text)
		for _, value := range m.Reading.Values {
			place := value.Places[0]
			if sought != words.Fold(value.Phrase) && sought != words.Fold(place.Value) || !stored {
				continue
			}
			if at := slices.IndexFunc(value.Places, func(p schema.Place) bool { return p.Field == tested }); at >= 0 {
				place = value.Places[at]
			} else if at := slices.IndexFunc(value.Places, func(p schema.Place) bool {
				return slices.Contains(s.Tables(), p.Table)
			}); at >= 0 {
				place = value.Places[at]
			}
			column, join, ok := m.Schema.Reach(s, place.Field)
			if !ok || place.Field == tested && words.Fold(place.Value) == sought {
				continue
			}
			change := &Change{
				edits: slices.Concat(replace(e.Args[0].Span, column), replace(e.Args[1].Span, place.Literal()), join),
			}
			if !value.Exact {
				change.Assumption = "Takes " + words.Quoted(value.Phrase) + " to mean " +
					words.Quoted(place.Value) + "."
			}
			return change
		}
	}
	return nil
}
