// Package repair corrects, with no model, the mistakes that a small model makes in SQL:
// names, joins, and whatever a check or a doubt knows how to put right.
package repair

import (
	"slices"

	"sqlqueryagent/backend/internal/answer/smallmodel"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/query"
	"sqlqueryagent/backend/internal/sql/verify"
)

// maxPasses is how many corrections are made to a query before it is run again.
const maxPasses = 12

// Change is one correction.
type Change struct {
	// Guess is set where another correction might have been the right one.
	Guess bool
	// Assumption says what it takes for granted, if the user should know.
	Assumption string

	edits []sqltree.Edit
}

// Changes are the corrections made to one query.
type Changes []Change

// Guesses counts the changes that are guesses.
func (c Changes) Guesses() int {
	return len(slices.DeleteFunc(slices.Clone(c), func(change Change) bool { return !change.Guess }))
}

// Assumptions lists what the changes take for granted.
func (c Changes) Assumptions() (all []string) {
	for _, change := range c {
		if change.Assumption != "" && !slices.Contains(all, change.Assumption) {
			all = append(all, change.Assumption)
		}
	}
	return all
}

// Mender corrects queries for one question.
type Mender struct {
	Schema  schema.Schema
	Reading *schema.Reading
}

// pass looks at one select, and returns a change or nil.
type pass func(*sqltree.Tree, *sqltree.Select) *Change

// Mend returns a corrected query, or no changes if it knows of none. The result is only text, and must be run like any other.
func (m Mender) Mend(outcome *query.Outcome, doubts []smallmodel.Doubt) (string, Changes) {
	var changes Changes
	sql, passes := outcome.SQL, []pass{
		m.unknownTables, m.misspeltNames, m.borrowedFunctions, m.brokenJoins, m.unknownColumns, m.misplacedAggregates,
	}
	switch {
	case outcome.Fault == source.Syntax:
		if sql = m.inOwnDialect(sql); sql != outcome.SQL {
			changes = append(changes, Change{})
		}
	case outcome.Fault == source.Ungrouped:
		passes = append(passes, m.ungroupedLabels)
	case outcome.Error != "":
		passes = append(passes, m.needlessJoins)
	case outcome.Tree == nil:
		return "", nil
	default:
		change := m.afterRun(outcome, doubts)
		if change == nil {
			return "", nil
		}
		sql, changes = outcome.Tree.Edited(change.edits...), Changes{*change}
	}
	for range maxPasses {
		tree, err := m.Schema.Parse(sql)
		if err != nil {
			break
		}
		change := first(tree, passes...)
		if change == nil {
			break
		}
		sql, changes = tree.Edited(change.edits...), append(changes, *change)
	}
	return sql, changes
}

func first(tree *sqltree.Tree, passes ...pass) *Change {
	for _, look := range passes {
		for _, s := range tree.Selects {
			if change := look(tree, s); change != nil {
				return change
			}
		}
	}
	return nil
}

// afterRun corrects a query that ran, by what the checks and doubts made of it.
func (m Mender) afterRun(outcome *query.Outcome, doubts []smallmodel.Doubt) *Change {
	remedies := map[string][]pass{
		verify.SuspectJoin:  {m.borrowedColumn, m.unrelatedJoins, m.unrelatedLists},
		verify.UnknownValue: {m.misplacedValues},
		verify.FanOut:       {m.needlessJoins},
		verify.DroppedRows:  {m.needlessJoins},
	}
	for _, finding := range outcome.Findings {
		if len(finding.Fix) > 0 {
			return &Change{Assumption: finding.Assumption, edits: finding.Fix}
		}
		if change := first(outcome.Tree, remedies[finding.Kind]...); change != nil {
			return change
		}
	}
	for _, d := range doubts {
		if len(d.Fix) > 0 {
			return &Change{edits: d.Fix}
		}
	}
	return nil
}

func replace(span sqltree.Span, text string) []sqltree.Edit {
	return []sqltree.Edit{{Span: span, Text: text}}
}
