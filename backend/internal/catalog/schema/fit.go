package schema

import (
	"slices"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// maxJoined is how many of the likeliest tables are described together with the tables that they are linked to.
const maxJoined = 6

// Fit chooses the tables to describe within a budget of tokens. If they do not all fit, it prefers those that the
// question is about, then the ones that join them, then their neighbours. It chooses one even if that is too large.
func (s Schema) Fit(reading *Reading, budget int) (chosen, others []*source.Table) {
	if tables := s.Readable(); words.ModelTokens(s.Describe(tables)) <= budget {
		return tables, nil
	}
	for _, table := range s.byRelevance(reading) {
		if cost := words.ModelTokens(s.Describe([]*source.Table{table})); cost <= budget || len(chosen) == 0 {
			chosen, budget = append(chosen, table), budget-cost
		} else {
			others = append(others, table)
		}
	}
	return chosen, others
}

// byRelevance lists every readable table, beginning with those that the question most likely needs.
func (s Schema) byRelevance(reading *Reading) []*source.Table {
	var ordered []*source.Table
	taken := map[*source.Table]bool{}
	take := func(tables ...*source.Table) {
		for _, table := range tables {
			if !taken[table] && table.Error == "" {
				ordered, taken[table] = append(ordered, table), true
			}
		}
	}
	likeliest := reading.Tables[:min(len(reading.Tables), maxJoined)]
	for _, table := range likeliest {
		path, _ := s.Keys.Path(ordered, table)
		take(table)
		for _, link := range path {
			take(link.Child[0].Table, link.Parent[0].Table)
		}
	}
	for _, table := range slices.Clone(ordered) {
		for _, link := range s.Keys.Links(table) {
			take(link.Parent[0].Table)
		}
	}
	take(reading.Tables...)
	for _, table := range likeliest {
		for _, link := range s.Keys.Links(table) {
			take(link.Across(table))
		}
	}
	take(s.Readable()...)
	return ordered
}
