// Package profile learns what a database holds: each column's values, range and form, and the joins
// that nobody declared. A Profiler samples the tables in the background and caches the resulting
// Profile, in which the values that a question mentions can then be looked up.
package profile

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/source"
)

const (
	maxValueLength  = 80
	maxColumnValues = 20_000
	maxCategories   = 20
)

// Profile is what was learnt about one version of a database. It does not change once
// it is handed out. A nil Profile is valid, and knows nothing.
type Profile struct {
	Format  int               `json:"format"`
	Version string            `json:"version"`
	Tables  map[string]*Table `json:"tables"`
	// Joins holds the undeclared keys of each table.
	Joins map[string][]source.ForeignKey `json:"joins"`
	// Copy names the fast copy that there was when it was made, if any.
	Copy string `json:"copy,omitempty"`
	// Finished is false for a profile that was interrupted, and can be continued.
	Finished bool `json:"finished"`

	indexed sync.Once
	index   *index
}

// Table is the profile of one table.
type Table struct {
	// Rows counts the rows that were read; Sampled says that there are more.
	Rows    int                `json:"rows"`
	Sampled bool               `json:"sampled"`
	Columns map[string]*Column `json:"columns"`
	// FromCopy is set once the table's fast copy has been read.
	FromCopy bool `json:"from_copy,omitempty"`
}

// Column is the profile of one column, over the rows that were read.
type Column struct {
	NullShare float64 `json:"null_share"`
	Distinct  int     `json:"distinct"`
	Unique    bool    `json:"unique"`
	// Numeric is set if the values are numbers. AsText is set if some of those numbers are stored as text.
	Numeric bool       `json:"numeric"`
	AsText  bool       `json:"as_text"`
	Dates   dates.Form `json:"dates"`
	// Min and Max are the smallest and largest number, or the first and last date as YYYY-MM-DD.
	Min string `json:"min"`
	Max string `json:"max"`
	// Values holds the column's short texts, or its integers if there are only a few, with the commonest first.
	Values []string `json:"values"`
}

// Column returns what is known of a field, which may be nothing. It is never nil.
func (p *Profile) Column(field source.Field) *Column {
	if p != nil && p.Tables[field.Table.Name] != nil {
		if column := p.Tables[field.Table.Name].Columns[field.Column.Name]; column != nil {
			return column
		}
	}
	return &Column{}
}

// Whole reports whether every row of a table was read.
func (p *Profile) Whole(table *source.Table) bool {
	return p != nil && p.Tables[table.Name] != nil && !p.Tables[table.Name].Sampled
}

// IsCategory reports whether the column has a few values, all of which are in Values.
func (c *Column) IsCategory() bool {
	return c.Distinct > 0 && c.Distinct <= maxCategories && c.Distinct == len(c.Values)
}

// Summarise profiles a column from its values.
func Summarise(declared *source.Column, values []source.Value) *Column {
	counts := map[source.Value]int{}
	for _, value := range values {
		if value.Kind != source.Null {
			counts[value]++
		}
	}
	return summarise(declared, counts, len(values))
}

// summarise takes the number of rows that have each value other than NULL, and the number of all rows.
func summarise(declared *source.Column, counts map[source.Value]int, rows int) *Column {
	nulls := rows
	for _, count := range counts {
		nulls -= count
	}
	distinct := slices.SortedFunc(maps.Keys(counts), func(a, b source.Value) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a.Text, b.Text))
	})
	c := &Column{
		NullShare: float64(nulls) / float64(max(rows, 1)),
		Distinct:  len(distinct), Unique: len(distinct) > 0 && len(distinct) == rows-nulls,
		Dates: dates.Detect(declared, distinct, dates.Suggested(declared)),
	}
	if c.Dates.Kind != "" {
		c.learnPeriod(distinct)
		return c
	}
	c.learnNumbers(distinct)
	for _, value := range distinct {
		isLabel := value.Kind == source.Text && (!c.Numeric || len(distinct) <= maxCategories) ||
			value.Kind == source.Integer && len(distinct) <= maxCategories
		if isLabel && utf8.RuneCountInString(value.Text) <= maxValueLength && len(c.Values) < maxColumnValues {
			c.Values = append(c.Values, value.Text)
		}
	}
	return c
}

func (c *Column) learnPeriod(distinct []source.Value) {
	var days []time.Time
	for _, value := range distinct {
		if day, ok := c.Dates.Day(value.Text); ok {
			days = append(days, day)
		}
	}
	if len(days) > 0 {
		c.Min = slices.MinFunc(days, time.Time.Compare).Format(time.DateOnly)
		c.Max = slices.MaxFunc(days, time.Time.Compare).Format(time.DateOnly)
	}
}

// learnNumbers decides whether the column is numeric, and finds its range. A few words such as "n/a" may stand
// among the numbers. A leading zero means that the values are codes, and not numbers.
func (c *Column) learnNumbers(distinct []source.Value) {
	var numbers []float64
	texts := 0
	for _, value := range distinct {
		text := strings.TrimSpace(value.Text)
		if len(text) > 1 && text[0] == '0' && text[1] != '.' {
			return
		}
		if n, finite := (source.Value{Kind: source.Real, Text: text}).Float(); finite && value.Kind != source.Blob {
			if numbers = append(numbers, n); value.Kind == source.Text {
				texts++
			}
		}
	}
	if others := len(distinct) - len(numbers); len(numbers) > 2*others && others <= max(2, len(distinct)/20) {
		c.Numeric, c.AsText = true, texts > 0
		c.Min = strconv.FormatFloat(slices.Min(numbers), 'f', -1, 64)
		c.Max = strconv.FormatFloat(slices.Max(numbers), 'f', -1, 64)
	}
}
