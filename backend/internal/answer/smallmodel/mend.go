package smallmodel

import (
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/query"
)

// maxPasses is how many edits are made to a query before it is run again.
const maxPasses = 12

// Mend is one change that lets a query run as the model meant it.
type Mend struct {
	// Said describes the change to the user, in a sentence.
	Said string
	// Guess is set where another change might have been the one that was meant.
	Guess bool
}

// edit is a Mend with the changes to the text that carry it out.
type edit struct {
	Mend
	edits []sqltree.Edit
}

// mender works from a query and the tables alone. It has no way to see the question.
type mender struct{ Schema schema.Schema }

// pass looks at one select, and returns an edit or nil.
type pass func(*sqltree.Tree, *sqltree.Select) *edit

// Mend rewrites a query that the engine could not run: a misspelt name, a missing join, or another
// dialect's words. It returns no mends if it knows of none. The new query is only text, and must pass
// the guard like any other.
func (a Aids) Mend(failed *query.Outcome) (sql string, mends []Mend) {
	m := mender{a.Schema}
	sql, passes := failed.SQL, []pass{
		m.unknownTables, m.misspeltNames, m.borrowedFunctions, m.brokenJoins, m.unknownColumns, m.misplacedAggregates,
	}
	switch failed.Fault {
	case source.Refused, source.TimedOut, source.TooLarge:
		return sql, nil
	case source.Syntax:
		if sql = m.inOwnDialect(sql); sql != failed.SQL {
			mends = append(mends, m.translated())
		}
	case source.Ungrouped:
		passes = append(passes, m.ungroupedLabels)
	}
	for range maxPasses {
		tree, err := a.Schema.Parse(sql)
		if err != nil {
			break
		}
		next := firstEdit(tree, passes...)
		if next == nil {
			break
		}
		sql, mends = tree.Edited(next.edits...), append(mends, next.Mend)
	}
	return sql, mends
}

func firstEdit(tree *sqltree.Tree, passes ...pass) *edit {
	for _, look := range passes {
		for _, s := range tree.Selects {
			if found := look(tree, s); found != nil {
				return found
			}
		}
	}
	return nil
}

func replace(span sqltree.Span, text string) []sqltree.Edit {
	return []sqltree.Edit{{Span: span, Text: text}}
}
