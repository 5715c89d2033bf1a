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
	// QuoteName returns a name as a query must spell it: bare where that is safe. For a table, use QuoteTable.
	QuoteName func(name string) string
	// RowID names the integer by which a table's rows can be found quickly, where the engine has one.
	RowID string

	// Typed is set where a column holds only its declared type, which is everywhere but in SQLite.
	Typed bool
	// Strict is set where not even a quoted literal can stand for a date or a number.
	Strict bool
	// Remote is set for a server, which is slower to answer and has other people's work to do.
	Remote bool

	// TextType and RealType are what CAST calls them.
	TextType, RealType string
	// Fraction is the factor that keeps a division from being rounded. It is empty where none is.
	Fraction string
	// Same is the operator for equality under which NULL equals NULL.
	Same string
	// These are formats of one expression: a date's year and its YYYY-MM, the date of
	// seconds since 1970, and a blob's hexadecimal.
	Year, Month, FromEpoch, Hex string
}

// QuoteTable spells a table's name as a query must.
func (d Dialect) QuoteTable(table *Table) string {
	if bare := table.Bare(); bare != table.Name {
		return d.QuoteName(table.Schema) + "." + d.QuoteName(bare)
	}
	return d.QuoteName(table.Name)
}

// AsText spells an expression so that text functions take it.
func (d Dialect) AsText(expression string) string {
	if !d.Typed {
		return expression
	}
	return fmt.Sprintf("CAST(%s AS %s)", expression, d.TextType)
}
