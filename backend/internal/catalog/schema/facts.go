package schema

import (
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

const maxDefinitionLength = 600

// originNote says where a table's rows come from: a view's query, or a file and what was assumed in reading it.
func (Schema) originNote(table *source.Table) string {
	var facts []string
	if query := table.Query(); table.View && query != "" {
		facts = append(facts, "a view of "+words.Clip(query, maxDefinitionLength))
	}
	if table.File != "" {
		facts = append(facts, "from the file "+table.File+".")
	} else if table.Source != "" {
		facts = append(facts, "from "+table.Source+".")
	}
	for _, assumed := range table.Assumptions {
		facts = append(facts, assumed.Text)
	}
	return strings.Join(strings.Fields(strings.Join(facts, " ")), " ")
}

func (s Schema) sizeNote(table *source.Table) string {
	if s.Profile == nil || s.Profile.Tables[table.Name] == nil {
		return ""
	}
	switch known := s.Profile.Tables[table.Name]; {
	case !known.Sampled:
		return words.Count(known.Rows, "row")
	case known.Rows > 0:
		return "more than " + words.Count(known.Rows, "row")
	}
	return ""
}
