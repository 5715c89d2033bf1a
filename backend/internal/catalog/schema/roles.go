package schema

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// IsLabel reports whether a column holds the names by which people know its table's rows.
func IsLabel(field source.Field) bool {
	name := words.Squash(field.Column.Name)
	return strings.HasSuffix(name, "name") || strings.HasSuffix(name, "title") || name == words.Squash(field.Table.Name)
}

// IsMeasure reports whether a column holds amounts.
func (s Schema) IsMeasure(field source.Field) bool {
	declared, known := strings.ToLower(field.Column.Type), s.Profile.Column(field)
	numeric := known.Numeric || known.Distinct == 0 && slices.ContainsFunc(
		[]string{"int", "real", "num", "dec", "float", "double"}, func(kind string) bool {
			return strings.Contains(declared, kind)
		})
	return numeric && !s.Keys.IsIdentifier(field)
}
