package schema

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/source"
)

// Grouping is a column by which a total can be split.
type Grouping struct {
	source.Field
	// Name can follow the word "by".
	Name string
	// Rank is lower for a column that people are more likely to want.
	Rank int
	// IsName is set for the column that names its table's rows, and so may have many values.
	IsName bool
}

const maxGroups = 50

// Grouping reports whether a column is a category, or the name of a thing that other rows belong to.
func (s Schema) Grouping(field source.Field) (Grouping, bool) {
	column, parts := s.Profile.Column(field), words.Split(field.Column.Name)
	if len(parts) == 0 || column.Numeric || column.Dates.Kind != "" || field.Column.IsDate() ||
		s.Keys.IsIdentifier(field) || column.NullShare > 0.5 {
		return Grouping{}, false
	}
	g, last := Grouping{Field: field, Name: words.Plain(field.Column.Name), Rank: 2}, parts[len(parts)-1]
	if len(parts) == 1 && !strings.HasSuffix(thing(field.Table), last) {
		g.Name = thing(field.Table) + " " + g.Name
	}
	isFamiliar := slices.Contains(groupingWords, last) && last != "city"
	if isFamiliar {
		g.Rank = 0
	}
	if s.nameOf(field.Table) == field.Column {
		// The names in a table of categories are categories themselves.
		if g.Name, g.Rank = thing(field.Table), 0; !slices.Contains(groupingWords, g.Name) {
			g.Rank, g.IsName = 1, true
		}
		return g, true
	}
	// A view has no profile, so only its names can tell.
	if s.Profile == nil || s.Profile.Tables[field.Table.Name] == nil {
		return g, isFamiliar
	}
	isRepeated := column.Distinct > 1 && (!column.Unique || isFamiliar)
	return g, isRepeated && (column.Distinct <= maxGroups || isFamiliar || slices.Contains(thingWords, last))
}

// thingWords name columns that are worth grouping by, however many values they have.
var thingWords = []string{"product", "item", "customer", "client", "account", "supplier", "vendor", "store"}

// nameOf returns the column that names a table's rows, if other tables refer to them.
func (s Schema) nameOf(table *source.Table) *source.Column {
	if !slices.ContainsFunc(s.Keys.Links(table), func(link joins.Link) bool { return link.Parent[0].Table == table }) {
		return nil
	}
	for _, field := range table.Fields() {
		parts := words.Split(field.Column.Name)
		if len(parts) > 0 && (parts[len(parts)-1] == "name" || len(parts) == 1 && parts[0] == "title") &&
			!slices.Contains([]string{"first", "ship", "user", "file"}, parts[0]) {
			return field.Column
		}
	}
	return nil
}

// Kind is the same for groupings that would tell much the same, such as two that are places.
func (g Grouping) Kind() string {
	last := g.Name[strings.LastIndexByte(g.Name, ' ')+1:]
	if last == "country" || slices.Contains(placeWords, last) {
		return "place"
	}
	return last
}
