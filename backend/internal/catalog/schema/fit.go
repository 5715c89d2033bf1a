package schema

import (
	"slices"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// maxJoined is how many of the likeliest tables bring along those that join them.
const maxJoined = 6

// Fit chooses every table if describing them takes no more than budget tokens. Else it
// takes those that the question is about, then the ones between them, then their neighbours.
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

// byRelevance lists every readable table.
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
