package joined

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/duckdb"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// These are the types that a joined table's columns have.
const (
	bigint      = "BIGINT"
	decimal     = "DECIMAL"
	double      = "DOUBLE"
	boolean     = "BOOLEAN"
	date        = "DATE"
	timestamp   = "TIMESTAMP"
	timestampTZ = "TIMESTAMP WITH TIME ZONE"
	varchar     = "VARCHAR"
)

// typeRules gives the type for a declaration in capitals. The first rule that matches counts, and VARCHAR is for all
// the rest, such as times of day, lists and JSON.
var typeRules = []struct {
	declared *regexp.Regexp
	name     string
}{
	{regexp.MustCompile(`\]$`), varchar},
	{regexp.MustCompile(`^(U?(TINY|SMALL|MEDIUM|BIG|HUGE)?INT(EGER|[248])?|YEAR|OID)\b`), bigint},
	{regexp.MustCompile(`^(NUMERIC|DECIMAL|MONEY|NUMBER)\b`), decimal},
	{regexp.MustCompile(`^(REAL|DOUBLE|FLOAT[48]?)\b`), double},
	{regexp.MustCompile(`^BOOL(EAN)?$`), boolean},
	{regexp.MustCompile(`^DATE$`), date},
	{regexp.MustCompile(`^TIMESTAMP(TZ|.* WITH TIME ZONE)`), timestampTZ},
	{regexp.MustCompile(`^(TIMESTAMP|DATETIME)`), timestamp},
}

func declaredType(column source.Column) string {
	for _, rule := range typeRules {
		if rule.declared.MatchString(strings.ToUpper(column.Type)) {
			return rule.name
		}
	}
	return varchar
}

var (
	binaryType = regexp.MustCompile(`(?i)^(\w*BLOB|BYTEA|(VAR)?BINARY)\b[^\]]*$`)
	textType   = regexp.MustCompile(`(?i)^(N?(VAR)?CHAR|CHARACTER|\w*TEXT)\b[^\]]*$`)
)

// sampledTypes holds the types of a SQLite member's columns, by table, for one version of its data.
type sampledTypes struct {
	version string
	tables  map[string][]string
}

// typesOf gives each of a member's columns its type. SQLite's declarations bind nothing, so there the first rows
// decide.
func (s *Source) typesOf(ctx context.Context, member int, catalog *source.Catalog) map[string][]string {
	src := s.members[member]
	now := sampledTypes{src.Version(), map[string][]string{}}
	s.mu.Lock()
	earlier := s.typed[member]
	s.mu.Unlock()
	for _, table := range catalog.Tables {
		types := earlier.tables[table.Name]
		if src.Dialect().Typed || earlier.version != now.version || len(types) != len(table.Columns) {
			types = nil
			rows := sample(ctx, src, &table)
			for i, column := range table.Columns {
				types = append(types, sampledType(declaredType(column), rows, i))
			}
		}
		now.tables[table.Name] = types
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() == nil {
		s.typed[member] = now
	}
	return now.tables
}

const sampleTime = time.Second

// sample returns the first rows of a SQLite table, with long texts cut short. It returns none if they cannot be had.
func sample(ctx context.Context, src source.Source, table *source.Table) [][]source.Value {
	const size = 1000
	dialect := src.Dialect()
	if dialect.Typed || len(table.Columns) == 0 {
		return nil
	}
	// A view may take long to give its first row.
	ctx, cancel := context.WithTimeout(ctx, sampleTime)
	defer cancel()
	var cells []string
	for _, column := range table.Columns {
		cells = append(cells, fmt.Sprintf("iif(length(%s) > 40, 'long', %[1]s)", dialect.QuoteName(column.Name)))
	}
	rows, _ := source.Collect(ctx, src, "SELECT "+strings.Join(cells, ", ")+" FROM "+dialect.QuoteTable(table), size)
	return rows
}

func sampledType(declared string, rows [][]source.Value, column int) string {
	var values []source.Value
	for _, row := range rows {
		if row[column].Kind != source.Null {
			values = append(values, row[column])
		}
	}
	all := func(test func(source.Value) bool) bool {
		return !slices.ContainsFunc(values, func(v source.Value) bool { return !test(v) })
	}
	switch {
	case len(values) == 0:
		return declared
	case all(func(v source.Value) bool { return v.Kind == source.Integer }) &&
		declared != double && declared != decimal:
		return bigint
	case all(func(v source.Value) bool { return v.Kind.IsNumber() }):
		return double
	case !all(func(v source.Value) bool { return duckdb.IsISODate([]byte(v.Text)) }):
		return varchar
	case all(func(v source.Value) bool { return len(v.Text) == len("YYYY-MM-DD") }) && declared != timestamp:
		return date
	}
	return timestamp
}

// maxScale is the most decimal places that are kept exactly. A decimal with more becomes a DOUBLE.
const maxScale = 12

// typed writes the column at an index of a fetched table, in its type. A value that does not fit the type fails the
// query if it is used, because dropping it or reading it in another way would give a wrong figure.
func typed(column source.Column, index int, contents duckdb.Contents) string {
	name := column.Type
	isExact := name == bigint || name == decimal
	switch {
	case name == date && contents.HasTimes:
		name = timestamp
	case isExact && (contents.Uses[duckdb.Reals] || contents.Scale > maxScale):
		name = double
	case name == decimal, name == bigint && contents.Uses[duckdb.Texts]:
		name = fmt.Sprintf("DECIMAL(38, %d)", contents.Scale)
	}
	misfit := sqltoken.Quote(fmt.Sprintf("Some values of %s are not of its type, %s. Ask about that source by itself.",
		column.Name, column.Type))
	choice := "CASE WHEN false THEN CAST(NULL AS " + name + ")"
	for lane := range duckdb.LaneCount {
		stored := lane.Name(index)
		converted := fmt.Sprintf("coalesce(TRY_CAST(%s AS %s), error(%s))", stored, name, misfit)
		switch isNumbers := lane == duckdb.Integers || lane == duckdb.Reals; {
		case !contents.Uses[lane]:
			continue
		case lane == duckdb.Others, lane == duckdb.Texts && isExact && contents.NotDecimals:
			converted = "error(" + misfit + ")"
		case name == varchar || name == lane.Type() || isNumbers && name == double:
			converted = fmt.Sprintf("CAST(%s AS %s)", stored, name)
		}
		choice += fmt.Sprintf(" WHEN %s IS NOT NULL THEN %s", stored, converted)
	}
	return choice + " END"
}
