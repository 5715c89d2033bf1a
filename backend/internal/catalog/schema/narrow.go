package schema

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// Narrow chooses fewer tables than Fit, for a model that reads slowly. If a few tables account for every word of the
// question, it gives those and the ones that join them. Otherwise it gives the fitted tables without the views that
// the question does not name, and lists the views last, so that the start of a prompt stays the same.
func (s Schema) Narrow(reading *Reading, fitted []*source.Table) []*source.Table {
	if few := s.accountingFor(reading); few != nil {
		return slices.DeleteFunc(s.Readable(), func(table *source.Table) bool { return !slices.Contains(few, table) })
	}
	var tables, views []*source.Table
	for _, table := range fitted {
		if !table.View {
			tables = append(tables, table)
		} else if reading.NamesTable(table) || !s.isOfTablesAlone(table) {
			views = append(views, table)
		}
	}
	return append(tables, views...)
}

// isOfTablesAlone reports whether a view is known to read listed tables, so that a query can do without it.
func (s Schema) isOfTablesAlone(view *source.Table) bool { return len(s.Mentioned(view.Query())) > 0 }

// AccountsFor reports whether each word of a question is a name or a stored value, in tables that are linked.
func (s Schema) AccountsFor(reading *Reading) bool { return s.accountingFor(reading) != nil }

// accountingFor returns nil if the question has a word, such as "revenue", that no chosen table has.
func (s Schema) accountingFor(reading *Reading) (chosen []*source.Table) {
	take := func(table *source.Table) bool {
		path, isJoined := s.Keys.Path(chosen, table)
		for _, link := range path {
			chosen = append(chosen, link.Child[0].Table, link.Parent[0].Table)
		}
		isFirst := len(chosen) == 0
		chosen = append(chosen, table)
		return isJoined || isFirst
	}
	for _, table := range reading.Tables {
		if reading.NamesTable(table) && !take(table) {
			return nil
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	var known []string
	for _, value := range reading.Values {
		if !value.Sure || !take(value.Places[0].Table) {
			return nil
		}
		known = append(known, words.Stems(value.Phrase)...)
	}
	for _, table := range chosen {
		known = append(known, words.Stems(table.Bare())...)
		for _, column := range table.Columns {
			known = append(known, words.Stems(column.Name)...)
		}
	}
	for _, word := range words.Split(reading.Question) {
		// "Name" may stand in any table, and "order" and "total" may be what the question is about.
		isEmpty := words.IsFiller(word) && !slices.Contains([]string{"name", "names", "order", "total"}, word)
		if !isEmpty && !slices.Contains(known, words.Singular(word)) && strings.Trim(word, "0123456789") != "" {
			return nil
		}
	}
	return s.withLinked(chosen)
}

// withLinked adds the tables that hold the labels for the chosen ones' ids, and those that link two chosen ones.
func (s Schema) withLinked(chosen []*source.Table) []*source.Table {
	all, linked := slices.Clone(chosen), map[*source.Table]*source.Table{}
	for _, table := range chosen {
		for _, link := range s.Keys.Links(table) {
			all = append(all, link.Parent[0].Table)
			child := link.Child[0].Table
			if linked[child] != nil && linked[child] != table {
				all = append(all, child)
			}
			linked[child] = table
		}
	}
	return all
}
