package privacy

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"sqlqueryagent/backend/internal/base/words"
)

// enoughShared is how many column names two tables must share before that alone is taken for more than chance.
const enoughShared = 3

// name is the name of a column, split up once so that it can be compared often.
type name struct {
	text string
	// key ignores letter case, separators and plurals.
	key   string
	stems []string
}

type names []name

func namesOf(texts []string) (all names) {
	for _, text := range texts {
		stems := words.Stems(text)
		all = append(all, name{text, cmp.Or(strings.Join(stems, ""), text), stems})
	}
	return all
}

func (all names) has(wanted name) bool {
	return slices.ContainsFunc(all, func(n name) bool { return n.key == wanted.key })
}

// includes reports whether a name has all the words of another, as "Salary (EUR)" has of "salary".
func (n name) includes(other name) bool {
	return len(other.stems) > 0 &&
		!slices.ContainsFunc(other.stems, func(word string) bool { return !slices.Contains(n.stems, word) })
}

// shape is a table as it is compared with others.
type shape struct {
	*Table
	// topic is the first word of the table's name, which staff_may and staff_2 have in common.
	topic   string
	columns names
}

func shapeOf(table *Table) shape {
	topic := table.Name[strings.LastIndex(table.Name, ".")+1:]
	stems := words.Stems(topic)
	isWord := func(stem string) bool { return strings.ContainsFunc(stem, unicode.IsLetter) }
	if at := slices.IndexFunc(stems, isWord); at >= 0 {
		topic = stems[at]
	}
	return shape{table, topic, namesOf(table.Columns)}
}

func (s *Source) shapes() (shapes []shape) {
	for i := range s.Tables {
		shapes = append(shapes, shapeOf(&s.Tables[i]))
	}
	return shapes
}

// guardedTable is a table with hidden columns, as the user saw it. It has no columns if those were not kept.
type guardedTable struct {
	shape
	hidden names
}

func (r Record) guardedTables() (tables []guardedTable) {
	for _, hidden := range r.Hidden {
		at := slices.IndexFunc(tables, func(t guardedTable) bool { return strings.EqualFold(t.Name, hidden.Table) })
		if at < 0 {
			seen := cmp.Or(r.Seen.named(hidden.Table), &Table{Name: hidden.Table})
			at, tables = len(tables), append(tables, guardedTable{shape: shapeOf(seen)})
		}
		tables[at].hidden = append(tables[at].hidden, namesOf([]string{hidden.Column})...)
	}
	return tables
}

// mayHide reports whether a column of a like table may be one of the hidden ones. If a hidden column has left no
// trace in that table, any column that is new may be it.
func (g guardedTable) mayHide(table shape, column name) bool {
	if g.hidden.has(column) || g.columns.has(column) {
		return g.hidden.has(column)
	}
	return slices.ContainsFunc(g.hidden, func(hidden name) bool {
		return column.includes(hidden) || g.columns.has(hidden) && !g.isTracedIn(table, hidden)
	})
}

// isTracedIn reports whether a table has a hidden column under its own name, or under a new and longer one.
func (g guardedTable) isTracedIn(table shape, hidden name) bool {
	return slices.ContainsFunc(table.columns, func(column name) bool {
		return column.key == hidden.key || column.includes(hidden) && !g.columns.has(column)
	})
}

// isLike reports whether a table may be a later version of the guarded one, or an extract from it. A sheet needs
// less in common, because it is often a few columns that were exported under a name of their own.
func (g guardedTable) isLike(table shape, isSheet bool) bool {
	traced := count(g.hidden, func(hidden name) bool { return g.isTracedIn(table, hidden) })
	sameTopic := g.topic == table.topic
	if g.columns == nil {
		return traced > 0 && (sameTopic || isSheet)
	}
	open := slices.DeleteFunc(slices.Clone(g.columns), g.hidden.has)
	shared := count(open, table.columns.has)
	if traced == 0 {
		return 3*shared >= 2*len(open) && (shared >= enoughShared || sameTopic)
	}
	shared, smaller := shared+traced, min(len(g.columns), len(table.columns))
	return sameTopic || shared >= enoughShared && 2*shared >= smaller || isSheet && 3*shared > 2*smaller
}

// resembles reports whether at least half of a source's tables are much like tables that were seen in another.
// The tables of two databases are compared only if their names are alike.
func resembles(now, seen *Source) bool {
	if seen == nil {
		return false
	}
	others := seen.shapes()
	alike := count(now.shapes(), func(table shape) bool {
		return slices.ContainsFunc(others, func(other shape) bool {
			sameTopic := table.topic == other.topic
			if !sameTopic && !now.Spreadsheet && !seen.Spreadsheet {
				return false
			}
			shared, own, theirs := count(table.columns, other.columns.has), len(table.columns), len(other.columns)
			return shared == max(own, theirs) || 3*shared >= 2*min(own, theirs) && (shared >= enoughShared || sameTopic)
		})
	})
	return alike > 0 && 2*alike >= len(now.Tables)
}

func count[T any](items []T, matches func(T) bool) (n int) {
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}
