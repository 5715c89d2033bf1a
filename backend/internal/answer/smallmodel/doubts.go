// Package smallmodel sets an English question beside the query that should answer it, and finds
// where the two do not fit. It is an aid for small models: a doubt is a hint, never a proof.
package smallmodel

import (
	"fmt"
	"slices"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/query"
)

// Doubt is one way in which a query does not fit its question.
type Doubt struct {
	// Message is a clause in plain words: "it does not work out an average".
	Message string
	// Fix makes the query fit, where the question shows how.
	Fix []sqltree.Edit
}

// Subject is a query that was tried for a question.
type Subject struct {
	Schema  schema.Schema
	Reading *schema.Reading
	// Earlier is the conversation so far and the notes that were given, from which a query may take anything.
	Earlier string
	Outcome *query.Outcome
}

type doubter struct {
	Subject
	tree     *sqltree.Tree
	root     *sqltree.Select
	question string
	// parts holds every expression of the query, and fields every stored column that it uses.
	parts  []*sqltree.Expr
	fields []source.Field
	found  []Doubt
}

// Find lists the doubts about a query, the weightiest first. It has none about one that did not run.
func Find(subject Subject) []Doubt {
	tree := subject.Outcome.Tree
	if tree == nil {
		return nil
	}
	d := &doubter{Subject: subject, tree: tree, root: tree.Root.Selects[0], question: subject.Reading.Question}
	for _, s := range tree.Selects {
		for e := range s.All() {
			d.parts = append(d.parts, e)
			if field, stored := e.Origin(); stored {
				d.fields = append(d.fields, field)
			}
		}
	}
	checks := []func(){
		d.looseColumns, d.mislabelledGroups, d.pointlessTotals, d.singleRowGroups, d.oneRowRepeated, d.nothingFound,
	}
	if words.IsEnglish(d.question) {
		checks = slices.Concat([]func(){
			d.missingValues, d.otherYear, d.missingNumbers, d.inventedFilters, d.missingOperations, d.rankings,
			d.exclusions, d.conjunctions,
		}, checks,
			[]func(){d.missingColumns, d.missingTables, d.bareKeys})
		if d.Earlier == "" {
			checks = append(checks, d.unaskedOperations, d.unaskedColumns, d.unrelatedQuestion)
		}
	}
	for _, check := range checks {
		check()
	}
	return d.found
}

// doubt records a doubt, and returns it so that a fix can be added.
func (d *doubter) doubt(format string, args ...any) *Doubt {
	d.found = append(d.found, Doubt{Message: fmt.Sprintf(format, args...)})
	return &d.found[len(d.found)-1]
}

func (d *doubter) asks(cues ...words.Cue) bool {
	return slices.ContainsFunc(cues, func(cue words.Cue) bool { return cue.In(d.question) })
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

func (d *doubter) isSimple() bool { return len(d.tree.Root.Selects) == 1 && len(d.root.Tables()) > 0 }

func replace(span sqltree.Span, text string) []sqltree.Edit {
	return []sqltree.Edit{{Span: span, Text: text}}
}

func plain(field source.Field) string { return words.Plain(field.Column.Name) }
