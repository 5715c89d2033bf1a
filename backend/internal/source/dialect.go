package source

import (
	"fmt"

	"sqlqueryagent/backend/internal/source/sqltoken"
)

// Dialect describes an engine's SQL.
type Dialect struct {
	Name string
	// Tips are the sentences about this dialect that a model needs.
	Tips   string
	Syntax sqltoken.Syntax
	// QuoteName spells a name for a query, in quotes only where it needs them. For a table, use QuoteTable.
	QuoteName func(name string) string
	// RowID names the integer by which a table's rows can be found quickly, where the engine has one.
	RowID string

	// Typed is set if a column holds only values of its declared type, as in every engine but SQLite.
	Typed bool
	// Strict is set if the engine does not convert a quoted literal to a date or a number by itself.
	Strict bool
	// Remote is set for a server, which is slower to answer than a file and is shared with other users.
	Remote bool

	// TextType and RealType are the names that CAST takes for text and for a number with a fraction.
	TextType, RealType string
	// Fraction is the factor, such as 1.0, that keeps a division of integers from being
	// rounded. It is empty if the engine does not round such divisions.
	Fraction string
	// Same is the operator for equality under which NULL equals NULL.
	Same string
	// These are fmt formats that take one SQL expression. Year and Month give a date's year and its YYYY-MM,
	// FromEpoch turns seconds since 1970 into a date, and Hex gives a blob in hexadecimal.
	Year, Month, FromEpoch, Hex string
	// ToEpoch is the format that turns a moment into seconds since 1970. WeekStart takes a date and the number of a
	// weekday, where Sunday is 0, and gives the latest such day up to that date.
	ToEpoch, WeekStart string
	// UTCToEpoch is ToEpoch for a time with no zone, where ToEpoch would read that in the session's zone.
	UTCToEpoch string
}

// QuoteTable spells a table's name as a query must.
func (d Dialect) QuoteTable(table *Table) string {
	if bare := table.Bare(); bare != table.Name {
		return d.QuoteName(table.Schema) + "." + d.QuoteName(bare)
	}
	return d.QuoteName(table.Name)
}

// AsText casts an expression to text, if the engine's text functions need that.
func (d Dialect) AsText(expression string) string {
	if !d.Typed {
		return expression
	}
	return fmt.Sprintf("CAST(%s AS %s)", expression, d.TextType)
}
