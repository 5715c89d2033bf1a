package sqlite

import (
	"unicode"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite/engine"
)

func (database) Dialect() source.Dialect { return Dialect() }

// Dialect returns the dialect of every SQLite source.
func Dialect() source.Dialect {
	return source.Dialect{
		Name: "SQLite",
		Tips: "Use strftime() and date() for dates. Multiply by 1.0 before dividing. " +
			"median(x) and stddev(x) exist.",
		RowID:     "_rowid_",
		QuoteName: quoteName,
		TextType:  "TEXT", RealType: "REAL", Fraction: "1.0", Same: "IS",
		Year: "strftime('%%Y', %s)", Month: "strftime('%%Y-%%m', %s)",
		FromEpoch: "date(%s, 'unixepoch')", Hex: "hex(%s)", ToEpoch: "unixepoch(%s)",
		WeekStart: "date(%s, '-6 days', 'weekday %d')",
	}
}

func quoteName(name string) string {
	if isPlainWord(name) && !engine.IsKeyword(name) {
		return name
	}
	return source.Quoted(name, `"`)
}

func isPlainWord(name string) bool {
	for i, r := range name {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return name != ""
}
