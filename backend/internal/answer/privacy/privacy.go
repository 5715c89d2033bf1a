// Package privacy decides what a model may see of the data.
//
// The user's choices are kept in one Record for each file or server. Assess applies all the records to what is
// open now, and raises a doubt wherever a choice may have failed to reach a column that it was meant for.
package privacy

import (
	"cmp"
	"slices"

	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
)

// Level is how much is shared with a model. Each level includes those before it.
type Level string

// The levels.
const (
	Schema  Level = "schema"
	Samples Level = "samples"
	Results Level = "results"
)

var tags = map[Level]llm.Tag{Schema: llm.Schema, Samples: llm.Sample, Results: llm.Result}

// Valid reports whether l is one of the levels.
func (l Level) Valid() bool { return tags[l] != llm.Words }

// Tag is the most revealing tag that the level lets through.
func (l Level) Tag() llm.Tag { return tags[l] }

func stricter(a, b Level) Level {
	if b.Tag() < a.Tag() {
		return b
	}
	return a
}

// Policy says how much is shared, and which columns are hidden.
type Policy struct {
	Share  Level               `json:"share"`
	Hidden []source.ColumnName `json:"hidden"`
}

// Equal reports whether two policies are the same.
func (p Policy) Equal(other Policy) bool {
	return p.Share == other.Share && slices.Equal(p.Hidden, other.Hidden)
}

// Restricts reports whether the policy keeps anything from a model.
func (p Policy) Restricts() bool { return p.Share != Results || len(p.Hidden) > 0 }

// With returns the stricter level of two policies, and the hidden columns of both, sorted and each once.
func (p Policy) With(other Policy) Policy {
	hidden := append(append([]source.ColumnName{}, p.Hidden...), other.Hidden...)
	slices.SortFunc(hidden, func(a, b source.ColumnName) int {
		return cmp.Or(cmp.Compare(a.Table, b.Table), cmp.Compare(a.Column, b.Column))
	})
	return Policy{stricter(p.Share, other.Share), slices.Compact(hidden)}
}
