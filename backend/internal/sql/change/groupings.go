package change

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// grouping is a column by which a total's rows can be grouped.
type grouping struct {
	schema.Grouping
	// sql gives the column once join has been added to the total's FROM.
	sql, join string
	defined   definitions.Column
}

func (g grouping) label(value source.Value) string {
	text := strings.Join(strings.Fields(value.String()), " ")
	for _, spelling := range g.defined.Same {
		if slices.Contains(spelling.Others, value.Text) {
			text = spelling.Value
		}
	}
	for _, label := range g.defined.Labels {
		if label.Code == value.Text {
			text = label.Text
		}
	}
	if value.Kind == source.Null || text == "" {
		return "(none)"
	}
	return words.Clip(text, 60)
}

// reached is a stored column, with the SQL by which a select can name it.
type reached struct {
	source.Field
	sql string
}

func columnsOf(s *sqltree.Select, quote func(string) string) (all []reached) {
	for _, r := range s.From {
		var names []string
		if r.Table != nil {
			for _, column := range r.Table.Columns {
				names = append(names, column.Name)
			}
		} else if r.Query != nil {
			for _, item := range r.Query.Selects[0].Items {
				names = append(names, item.Name())
			}
		}
		for _, name := range names {
			if field, stored := r.Column(name).Origin(); stored && r.Label() != "" {
				all = append(all, reached{field, quote(r.Label()) + "." + quote(name)})
			}
		}
	}
	return all
}

// maxHops is how many joins away a grouping may be.
const maxHops = 2

// groupings lists the columns of the total's own tables, and of those that its rows belong to, the likeliest first.
func (t Total) groupings(defined *definitions.Bound) (all []grouping) {
	s, dialect := defined.Schema, defined.Schema.Dialect
	add := func(field source.Field, sql, join string) {
		found, is := s.Grouping(field)
		if is && !slices.ContainsFunc(all, func(other grouping) bool { return other.Field == field }) {
			all = append(all, grouping{found, sql, join, defined.Column(field)})
		}
	}
	own := columnsOf(t.cell.Select, dialect.QuoteName)
	for _, column := range own {
		add(column.Field, column.sql, "")
	}
	// A parent is joined as a subquery with names of its own, so that it makes none of the query's ambiguous.
	var climb func(start reached, key, from string, parent source.Field, hops int)
	climb = func(start reached, key, from string, parent source.Field, hops int) {
		alias := fmt.Sprint("parent_", hops)
		for _, field := range parent.Table.Fields() {
			column := alias + "." + dialect.QuoteName(field.Column.Name)
			add(field, "split.split_group", fmt.Sprintf(
				" LEFT JOIN (SELECT %s AS split_key, %s AS split_group FROM %s) AS split ON split.split_key = %s",
				key, column, from, start.sql))
			if next, has := parentOf(defined, field); has && hops < maxHops {
				climb(start, key, fmt.Sprintf("%s LEFT JOIN %s AS parent_%d ON parent_%[3]d.%s = %s", from,
					dialect.QuoteTable(next.Table), hops+1, dialect.QuoteName(next.Column.Name), column), next, hops+1)
			}
		}
	}
	for _, column := range own {
		if parent, has := parentOf(defined, column.Field); has {
			climb(column, "parent_1."+dialect.QuoteName(parent.Column.Name),
				dialect.QuoteTable(parent.Table)+" AS parent_1", parent, 1)
		}
	}
	slices.SortStableFunc(all, func(a, b grouping) int { return a.Rank - b.Rank })
	return all
}

func parentOf(defined *definitions.Bound, field source.Field) (source.Field, bool) {
	parent, has := defined.Keys.Parent(field)
	if !has {
		parent, has = defined.Schema.Keys.Parent(field)
	}
	return parent, has && parent.Table != field.Table
}
