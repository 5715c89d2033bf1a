package schema

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// Join is a FROM clause that connects tables along their keys.
type Join struct {
	// From is what follows the word FROM.
	From string

	schema  Schema
	aliases map[*source.Table]string
}

// Join connects tables by the fewest links. It fails if one cannot be reached.
func (s Schema) Join(first *source.Table, rest ...*source.Table) (Join, bool) {
	j := Join{schema: s, aliases: map[*source.Table]string{first: "T1"}}
	joined, from := []*source.Table{first}, s.Dialect.QuoteTable(first)+" AS T1"
	for _, goal := range rest {
		path, ok := s.Keys.Path(joined, goal)
		if !ok {
			return Join{}, false
		}
		for _, link := range path {
			near, far := link.Child, link.Parent
			if j.aliases[near[0].Table] == "" {
				near, far = far, near
			}
			table := far[0].Table
			joined = append(joined, table)
			j.aliases[table] = fmt.Sprint("T", len(joined))
			var on []string
			for i := range near {
				on = append(on, j.Column(near[i])+" = "+j.Column(far[i]))
			}
			from += fmt.Sprintf(" JOIN %s AS %s ON %s", s.Dialect.QuoteTable(table), j.aliases[table],
				strings.Join(on, " AND "))
		}
	}
	if len(joined) == 1 {
		return Join{From: s.Dialect.QuoteTable(first), schema: s}, true
	}
	j.From = from
	return j, true
}

// Column spells a column of one of the joined tables.
func (j Join) Column(field source.Field) string {
	name := j.schema.Dialect.QuoteName(field.Column.Name)
	if alias := j.aliases[field.Table]; alias != "" {
		return alias + "." + name
	}
	return name
}

// On spells the condition of a link, given what the query calls its two tables.
func (s Schema) On(link joins.Link, labels map[*source.Table]string) string {
	var equalities []string
	for i, child := range link.Child {
		parent := link.Parent[i]
		left := s.Qualified(labels[parent.Table], parent.Column.Name)
		right := s.Qualified(labels[child.Table], child.Column.Name)
		equalities = append(equalities, left+" = "+right)
	}
	return strings.Join(equalities, " AND ")
}

// Reach spells a column for use in a select, with the edit that joins its table if that is not there yet.
func (s Schema) Reach(in *sqltree.Select, field source.Field) (column string, join []sqltree.Edit, ok bool) {
	labels := map[*source.Table]string{}
	for _, r := range slices.Backward(in.From) {
		labels[r.Table] = r.Label()
	}
	path, ok := s.Keys.Path(in.Tables(), field.Table)
	for _, link := range path {
		table := link.Child[0].Table
		if labels[table] != "" {
			table = link.Parent[0].Table
		}
		labels[table] = table.Name
		join = append(join,
			sqltree.Insert(in.FromSpan.End, " JOIN "+s.Dialect.QuoteTable(table)+" ON "+s.On(link, labels)))
	}
	return s.Qualified(labels[field.Table], field.Column.Name), join, ok
}
