package definitions

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// Bound is a file whose names have been found in a database. It does not change once made. A nil Bound defines nothing.
type Bound struct {
	File
	Schema   schema.Schema
	Calendar calendar.Calendar
	// Broken lists the definitions that do not fit the database.
	Broken []Broken
	// Keys holds the declared joins and those of the file. A join that was only guessed from the data is not there.
	Keys *joins.Map

	filters map[*source.Table]*Fragment
	columns map[source.Field]Column
	metrics []*Measure
}

// Broken is a definition that cannot be used.
type Broken struct {
	// Path leads to its key, as in a Change.
	Path    []string `json:"path"`
	Line    int      `json:"line"`
	Message string   `json:"message"`
	// table is the one whose figures depend on it, if that is known.
	table *source.Table
}

// Subject names the definition, so that it can begin a sentence.
func (b Broken) Subject() string {
	switch {
	case b.Path[0] == "metrics":
		return "The metric “" + b.Path[1] + "”"
	case b.Path[0] == "joins":
		return "The join " + b.Path[1]
	case b.Path[2] == "columns":
		return "The definition of " + b.Path[1] + "." + b.Path[3]
	}
	return "The standing filter on " + b.Path[1]
}

func (b Broken) Error() string {
	return fmt.Sprintf("%s is broken (line %d of the definitions). %s", b.Subject(), b.Line, b.Message)
}

// BrokenAt says why the definition at a path is broken, or returns "".
func (b *Bound) BrokenAt(path ...string) string {
	for _, broken := range b.Broken {
		if slices.Equal(broken.Path, path) {
			return broken.Message
		}
	}
	return ""
}

// Bind finds a file's names in a database.
func Bind(file File, s schema.Schema) *Bound {
	b := &Bound{
		File: file, Schema: s, Calendar: calendar.Default,
		filters: map[*source.Table]*Fragment{}, columns: map[source.Field]Column{},
	}
	b.Calendar.YearStarts = time.Month(file.Calendar.YearStarts)
	if day := slices.Index(weekdays, file.Calendar.WeekStarts); day >= 0 {
		b.Calendar.WeekStarts = time.Weekday(day)
	}
	if name := file.Calendar.TimeZone; name != "" {
		// Parse has loaded it once already.
		b.Calendar.Zone, _ = time.LoadLocation(name)
	}
	keys := map[string][]source.ForeignKey{}
	for _, join := range file.Joins {
		child, key, err := b.join(join)
		if b.breaks(err, child, "joins", join); err == nil && !slices.ContainsFunc(
			slices.Concat(child.ForeignKeys, keys[child.Name]), func(other source.ForeignKey) bool {
				return other.Table == key.Table && slices.Equal(other.Columns, key.Columns)
			}) {
			keys[child.Name] = append(keys[child.Name], key)
		}
	}
	if b.Keys = joins.New(s.Catalog, keys); len(keys) > 0 {
		b.Schema = s.WithJoins(keys)
	}
	for _, table := range file.Tables {
		b.bindTable(table)
	}
	b.bindMetrics()
	return b
}

func (b *Bound) breaks(err error, table *source.Table, path ...string) {
	if err != nil {
		b.Broken = append(b.Broken, Broken{path, b.line(path...), err.Error(), table})
	}
}

// Table finds a table that can be read, or says which is nearest.
func (b *Bound) Table(name string) (*source.Table, error) {
	table := b.Schema.Table(strings.Trim(name, "\"` "))
	if table == nil {
		return nil, noTable(b.Schema, name)
	}
	if table.Error != "" {
		return nil, errors.New(table.Name + " cannot be read. " + table.Error)
	}
	return table, nil
}

// Field finds table.column, or says which is nearest. If own is not nil, a bare name is one of its columns.
func (b *Bound) Field(name string, own *source.Table) (source.Field, error) {
	unquoted := func(text string) string { return strings.Trim(text, "\"` ") }
	if own != nil && own.Column(unquoted(name)) != nil {
		return source.Field{Table: own, Column: own.Column(unquoted(name))}, nil
	}
	// Both a table's name and a column's may have dots of their own.
	for at := len(name) - 1; at > 0; at-- {
		if table := b.Schema.Table(unquoted(name[:at])); name[at] == '.' && table != nil {
			if column := table.Column(unquoted(name[at+1:])); column != nil {
				return source.Field{Table: table, Column: column}, nil
			}
			return source.Field{Table: table}, noColumn(table, unquoted(name[at+1:]))
		}
	}
	if table, _, isQualified := strings.Cut(name, "."); isQualified {
		return source.Field{}, noTable(b.Schema, table)
	}
	if own == nil {
		return source.Field{}, errors.New("Write “" + name + "” as table.column.")
	}
	return source.Field{}, noColumn(own, name)
}

var arrow = regexp.MustCompile(`\s*(?:->|→)\s*`)

// join reads child.column -> parent.column. A key of several columns has them between commas.
func (b *Bound) join(text string) (child *source.Table, key source.ForeignKey, err error) {
	sides := arrow.Split(text, -1)
	if len(sides) != 2 {
		return nil, key, problem.Sentence("Write it as child.column -> parent.column.")
	}
	var tables [2]*source.Table
	var names [2][]string
	for i, side := range sides {
		for name := range strings.SplitSeq(side, ",") {
			field, err := b.Field(strings.TrimSpace(name), tables[i])
			if tables[i] = cmp.Or(tables[i], field.Table); err != nil {
				return tables[0], key, err
			}
			names[i] = append(names[i], field.Column.Name)
		}
	}
	if len(names[0]) != len(names[1]) {
		return tables[0], key, problem.Sentence("Its two sides must have as many columns.")
	}
	return tables[0], source.ForeignKey{Columns: names[0], Table: tables[1].Name, References: names[1]}, nil
}

func (b *Bound) bindTable(defined Table) {
	table, missing := b.Table(defined.Name)
	if defined.Always != "" {
		err := missing
		if err == nil {
			b.filters[table], err = b.condition(table, defined.Always)
		}
		if err == nil && len(b.filters[table].Others()) > 0 {
			err = problem.Sentence("It may test only this table’s columns. Put a test of another under that table.")
		}
		if b.breaks(err, table, "tables", defined.Name, "always"); err != nil {
			delete(b.filters, table)
		}
	}
	for _, column := range defined.Columns {
		err := missing
		if err == nil && table.Column(column.Name) == nil {
			err = noColumn(table, column.Name)
		}
		if b.breaks(err, table, "tables", defined.Name, "columns", column.Name); err == nil {
			b.columns[source.Field{Table: table, Column: table.Column(column.Name)}] = column
		}
	}
}

func (b *Bound) condition(table *source.Table, text string) (*Fragment, error) {
	f, err := ReadFragment(b.Schema, table, text)
	if err == nil && f.Expr.Has(func(e *sqltree.Expr) bool { return e.IsAggregate() || e.Windowed }) {
		err = problem.Sentence("A condition tests one row at a time, so it cannot have a total.")
	}
	return f, err
}

// Filter returns a table's own standing filter, or nil.
func (b *Bound) Filter(table *source.Table) *Fragment { return b.filters[table] }

// Column returns what is defined of a column, which may be nothing.
func (b *Bound) Column(field source.Field) Column {
	if b == nil {
		return Column{}
	}
	return b.columns[field]
}

// Parents lists the joins from a table to the tables that its rows belong to.
func (b *Bound) Parents(table *source.Table) []joins.Link {
	return slices.DeleteFunc(slices.Clone(b.Keys.Links(table)), func(link joins.Link) bool {
		return link.Child[0].Table != table || link.Parent[0].Table == table
	})
}

// BrokenFilter returns a broken definition without which it cannot be told which of a table's rows count. A filter
// whose table is gone may have been meant for any.
func (b *Bound) BrokenFilter(table *source.Table) error {
	hasFilters := slices.ContainsFunc(b.Tables, func(t Table) bool { return t.Always != "" })
	for _, broken := range b.Broken {
		decides := broken.Path[0] == "tables" && broken.Path[2] == "always" ||
			broken.Path[0] == "joins" && hasFilters
		if decides && (broken.table == nil || broken.table == table) {
			return broken
		}
	}
	return nil
}

// BrokenIn returns a broken join or column of a table.
func (b *Bound) BrokenIn(table *source.Table) error {
	for _, broken := range b.Broken {
		if broken.Path[0] != "metrics" && broken.table == table {
			return broken
		}
	}
	return nil
}
