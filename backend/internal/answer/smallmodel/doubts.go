package smallmodel

import (
	"slices"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/query"
)

// Doubt is one way in which a query seems not to fit its question. It is a suspicion and never a
// proof, so it goes back to the model, and to the user if the model's query stays as it is.
type Doubt struct {
	// Message is a clause for the user, such as "it does not work out an average".
	Message string
	// Advice tells the model what to do if the doubt is justified. It is empty if that is not known.
	Advice string
}

type doubter struct {
	Aids
	outcome  *query.Outcome
	tree     *sqltree.Tree
	root     *sqltree.Select
	question string
	// parts holds every expression of the query, and fields every stored column that it uses.
	parts  []*sqltree.Expr
	fields []source.Field
	found  []Doubt
}

// Doubts sets a query that ran beside the question. The weightiest doubt comes first.
func (a Aids) Doubts(outcome *query.Outcome) []Doubt {
	tree := outcome.Tree
	if tree == nil {
		return nil
	}
	d := &doubter{Aids: a, outcome: outcome, tree: tree, root: tree.Root.Selects[0], question: a.Reading.Question}
	for _, s := range tree.Selects {
		for e := range s.All() {
			d.parts = append(d.parts, e)
			if field, stored := e.Origin(); stored {
				d.fields = append(d.fields, field)
			}
		}
	}
	checks := []func(){
		d.emptyRanges, d.looseColumns, d.strayColumns, d.mislabelledGroups, d.pointlessTotals, d.singleRowGroups,
		d.oneRowRepeated, d.nothingFound,
	}
	if isEnglish(d.question) {
		checks = slices.Concat([]func(){
			d.missingValues, d.otherYear, d.missingNumbers, d.looseBounds, d.inventedFilters,
			d.missingOperations, d.rankings,
			d.exclusions, d.conjunctions,
		}, checks,
			[]func(){d.missingColumns, d.missingTables, d.bareKeys, d.unshownNames, d.onlyJoinedOn})
		if d.Known == "" {
			checks = append(checks, d.unaskedOperations, d.unaskedColumns, d.idleJoins, d.unrelatedQuestion)
		}
	}
	for _, check := range checks {
		check()
	}
	return d.found
}

func (d *doubter) doubt(message, advice string) { d.found = append(d.found, Doubt{message, advice}) }

// spell writes a column as the model's query would have to.
func (d *doubter) spell(field source.Field) string {
	return d.Schema.Qualified(field.Table.Name, field.Column.Name)
}

func (d *doubter) asks(cues ...cue) bool {
	return slices.ContainsFunc(cues, func(c cue) bool { return c.in(d.question) })
}

// uses reports whether the query has one of the named operators or calls.
func (d *doubter) uses(names ...string) bool {
	return slices.ContainsFunc(d.parts, func(e *sqltree.Expr) bool { return e.Is(names...) })
}

func (d *doubter) anySelect(test func(*sqltree.Select) bool) bool {
	return slices.ContainsFunc(d.tree.Selects, test)
}

func (d *doubter) combines(operator string) bool {
	return d.anySelect(func(s *sqltree.Select) bool { return slices.Contains(s.Query.Operators, operator) })
}

// usesColumnCalled reports whether the name of a column that the query uses has one of the words.
func (d *doubter) usesColumnCalled(stems ...string) bool {
	return slices.ContainsFunc(d.fields, func(field source.Field) bool {
		return slices.ContainsFunc(words.Stems(field.Column.Name), func(stem string) bool {
			return slices.Contains(stems, stem)
		})
	})
}
