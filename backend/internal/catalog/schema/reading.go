package schema

import (
	"cmp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// Reading holds the tables, columns and stored values that the words of a question seem to name.
type Reading struct {
	Question string
	// Tables holds the tables that the question seems to be about, the likeliest first.
	Tables []*source.Table
	// Fields holds the columns that the question names in full, in the order of Tables.
	Fields []source.Field
	Values []NamedValue

	stems []string
	// phrases holds each run of up to four stems, written as one word.
	phrases map[string]bool
}

// NamedValue is a phrase of a question that is found among the stored values.
type NamedValue struct {
	Phrase string
	// Exact is false if the phrase differs from the stored value by a typo or by its ending.
	Exact bool
	// Sure is false for an ordinary word that only resembles a value.
	Sure bool
	// Places holds where it is stored, the likeliest first.
	Places []Place
}

// Place is a value as one column stores it.
type Place struct {
	source.Field
	Value string
}

// Literal spells the value as a query must.
func (p Place) Literal() string { return sqltoken.Quote(p.Value) }

func newReading(question string) *Reading {
	r := &Reading{Question: question, stems: words.Stems(question), phrases: map[string]bool{}}
	for i := range r.stems {
		for end := i + 1; end <= min(i+4, len(r.stems)); end++ {
			r.phrases[strings.Join(r.stems[i:end], "")] = true
		}
	}
	return r
}

// Read matches a question against the names and values in the database.
func (s Schema) Read(question string) *Reading {
	r := newReading(question)
	score, namesakes := map[*source.Table]float64{}, map[string]int{}
	for _, table := range s.Readable() {
		score[table] = 4 * r.nameShare(table.Bare())
		for _, field := range table.Fields() {
			if r.NamesColumn(field) {
				r.Fields = append(r.Fields, field)
				namesakes[words.Squash(field.Column.Name)]++
			}
		}
	}
	for _, field := range r.Fields {
		if _, refers := s.Keys.Parent(field); !refers {
			score[field.Table] += 2 / float64(namesakes[words.Squash(field.Column.Name)])
		}
	}
	r.Values = s.namedValues(question, func(field source.Field) float64 {
		if slices.Contains(r.Fields, field) {
			return score[field.Table] + 4
		}
		return score[field.Table]
	})
	for _, value := range r.Values {
		score[value.Places[0].Table] += 2
	}
	r.Tables = slices.DeleteFunc(s.Readable(), func(table *source.Table) bool { return score[table] == 0 })
	slices.SortStableFunc(r.Tables, func(a, b *source.Table) int { return cmp.Compare(score[b], score[a]) })
	slices.SortStableFunc(r.Fields, func(a, b source.Field) int { return cmp.Compare(score[b.Table], score[a.Table]) })
	return r
}

func (s Schema) namedValues(question string, likelihood func(source.Field) float64) []NamedValue {
	var values []NamedValue
	for _, mention := range s.Profile.Mentions(question) {
		value := NamedValue{Phrase: mention.Phrase, Exact: mention.Exact, Sure: mention.Exact || mention.Marked}
		for _, stored := range mention.Stored {
			// The profile may be older than the catalogue.
			if table := s.Table(stored.Table); table != nil && table.Column(stored.Column) != nil {
				value.Places = append(value.Places,
					Place{source.Field{Table: table, Column: table.Column(stored.Column)}, stored.Value})
			}
		}
		slices.SortStableFunc(value.Places, func(a, b Place) int {
			return cmp.Compare(likelihood(b.Field), likelihood(a.Field))
		})
		if len(value.Places) > 0 {
			values = append(values, value)
		}
	}
	return values
}

// Says reports whether the question has a word from a name. It allows for a name that abbreviates the question's
// word, as num does number, and for one that is up to two letters longer.
func (r *Reading) Says(stem string) bool {
	return r.phrases[stem] || len(stem) >= 3 && slices.ContainsFunc(r.stems, func(said string) bool {
		shortened := strings.HasPrefix(said, stem) && (len(stem) > 3 || stem == "num" || stem == "max" || stem == "min")
		return shortened ||
			len(said) >= 5 && !words.IsFiller(said) && len(stem)-len(said) <= 2 && strings.HasPrefix(stem, said)
	})
}

// nameShare returns 1 if the question has all of a name's words, and otherwise half the share that it has.
func (r *Reading) nameShare(name string) float64 {
	parts := slices.DeleteFunc(words.Stems(name), func(part string) bool {
		return part == "of" || part == "in" || part == "has"
	})
	if r.phrases[words.Squash(name)] {
		return 1
	}
	said := 0.0
	for _, part := range parts {
		if r.Says(part) {
			said++
		}
	}
	if said < float64(len(parts)) {
		said /= 2
	}
	return said / float64(max(len(parts), 1))
}

// NamesTable reports whether the question has every word of a table's name.
func (r *Reading) NamesTable(table *source.Table) bool { return r.nameShare(table.Bare()) == 1 }

// NamesColumn reports whether the question has every word of a column's name. If that name begins with the
// table's, as customer_city does in customers, the rest of it is enough when the question also names the table.
func (r *Reading) NamesColumn(field source.Field) bool {
	if r.nameShare(field.Column.Name) == 1 {
		return true
	}
	own := ownName(field)
	return len(own) > 2 && r.phrases[own] && r.NamesTable(field.Table)
}

// Touches reports whether the question has any word of a column's name, other than a filler word or a word of
// the table's name.
func (r *Reading) Touches(field source.Field) bool {
	return r.NamesColumn(field) || slices.ContainsFunc(words.Stems(field.Column.Name), func(part string) bool {
		return !words.IsFiller(part) && !slices.Contains(words.Stems(field.Table.Name), part) && r.Says(part)
	})
}

// Spells reports whether the question has a name's words one after the other.
func (r *Reading) Spells(name string) bool { return r.phrases[words.Squash(name)] }

// ownName is a column's squashed name without its table's.
func ownName(field source.Field) string {
	return strings.TrimPrefix(words.Squash(field.Column.Name), words.Squash(field.Table.Name))
}
