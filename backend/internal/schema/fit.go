package schema

import (
	"cmp"
	"slices"

	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/words"
)

// Fit chooses every table if describing them takes no more than budget tokens,
// and else those that the question seems to be about.
func (s Schema) Fit(question string, budget int) (chosen, others []*source.Table) {
	tables := s.Readable()
	if llm.EstimateTokens(s.Describe(tables)) <= budget {
		return tables, nil
	}
	left := budget
	for _, table := range byRelevance(tables, question) {
		if cost := llm.EstimateTokens(s.Describe([]*source.Table{table})); cost <= left {
			chosen, left = append(chosen, table), left-cost
		} else {
			others = append(others, table)
		}
	}
	return chosen, others
}

func byRelevance(tables []*source.Table, question string) []*source.Table {
	asked := map[string]bool{}
	for _, word := range words.Split(question) {
		asked[words.Singular(word)] = true
	}
	overlap := func(name string) (share float64) {
		parts := words.Split(name)
		for _, part := range parts {
			if asked[words.Singular(part)] {
				share += 1 / float64(len(parts))
			}
		}
		return share
	}
	score := map[*source.Table]float64{}
	for _, table := range tables {
		score[table] = 4 * overlap(table.Name)
		for _, column := range table.Columns {
			score[table] += overlap(column.Name)
		}
	}
	return slices.SortedStableFunc(slices.Values(tables), func(a, b *source.Table) int { return cmp.Compare(score[b], score[a]) })
}
