package smallmodel

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
)

// topic is the tables and columns from which examples for one question are made.
type topic struct {
	schema.Schema
	reading *schema.Reading
	// other is a second table that the question is about and that joins main, or nil.
	main, other *source.Table
}

func topicOf(s schema.Schema, reading *schema.Reading, shown []*source.Table) topic {
	t := topic{Schema: s, reading: reading, main: shown[0]}
	about := slices.DeleteFunc(slices.Clone(reading.Tables), func(table *source.Table) bool {
		return !slices.Contains(shown, table)
	})
	if len(about) == 0 {
		return t
	}
	t.main = about[0]
	for _, table := range about[1:] {
		if _, linked := s.Keys.Path(about[:1], table); linked && t.adds(table) {
			t.other = table
			break
		}
	}
	return t
}

// adds reports whether the question names something in a table that the main one lacks.
func (t topic) adds(table *source.Table) bool {
	inMain := func(name string) bool {
		return slices.ContainsFunc(t.main.Fields(), func(field source.Field) bool {
			return t.reading.NamesColumn(field) && !t.Keys.IsIdentifier(field) &&
				strings.Contains(words.Squash(field.Column.Name), words.Squash(name))
		})
	}
	holdsValue := slices.ContainsFunc(t.reading.Values, func(value schema.NamedValue) bool {
		return value.Places[0].Table == table &&
			!slices.ContainsFunc(value.Places, func(place schema.Place) bool { return place.Table == t.main })
	})
	return holdsValue || t.reading.NamesTable(table) && !inMain(table.Name) ||
		slices.ContainsFunc(table.Fields(), func(field source.Field) bool {
			return t.reading.NamesColumn(field) && !t.Keys.IsIdentifier(field) && !inMain(field.Column.Name) &&
				field != t.label(table)
		})
}

// pick returns a column that fits, preferring one that the question names.
func (t topic) pick(fits func(source.Field) bool, tables ...*source.Table) (source.Field, bool) {
	for _, preferred := range []func(source.Field) bool{
		t.reading.NamesColumn, t.reading.Touches, func(source.Field) bool { return true },
	} {
		for _, table := range slices.DeleteFunc(slices.Clone(tables), func(table *source.Table) bool {
			return table == nil
		}) {
			if at := slices.IndexFunc(table.Fields(), func(field source.Field) bool {
				return fits(field) && preferred(field)
			}); at >= 0 {
				return table.Fields()[at], true
			}
		}
	}
	return source.Field{}, false
}

// label returns the column by which people know a table's rows, or else its first.
func (t topic) label(table *source.Table) source.Field {
	if field, ok := t.pick(schema.IsLabel, table); ok {
		return field
	}
	if field, ok := t.pick(func(field source.Field) bool {
		return t.isText(field) && t.Profile.Column(field).Unique
	}, table); ok {
		return field
	}
	return table.Fields()[0]
}

func (t topic) isText(field source.Field) bool {
	return !t.IsMeasure(field) && !t.Keys.IsIdentifier(field) && !t.isDate(field)
}

func (t topic) isDate(field source.Field) bool {
	return t.Profile.Column(field).Dates.SQL(t.Dialect, "x") != ""
}

// isGrouping reports whether rows may sensibly be grouped by a column.
func (t topic) isGrouping(field source.Field) bool {
	if t.reading.NamesColumn(field) && !field.IsKey() && !schema.IsLabel(field) && !t.IsMeasure(field) {
		return true
	}
	return t.isText(field) && !schema.IsLabel(field) && !t.Profile.Column(field).Unique
}

// family returns two linked tables of the topic: one whose rows each have many rows of the other.
func (t topic) family() (parent, child *source.Table, path []joins.Link, ok bool) {
	other := t.other
	if other == nil {
		return nil, nil, nil, false
	}
	path, _ = t.Keys.Path([]*source.Table{t.main}, other)
	if path[0].Parent[0].Table == t.main {
		return t.main, other, path, true
	}
	path, _ = t.Keys.Path([]*source.Table{other}, t.main)
	return other, t.main, path, path[0].Parent[0].Table == other
}
