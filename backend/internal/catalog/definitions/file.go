// Package definitions holds what the user has said that the data means: standing filters, units, spellings, labels,
// joins, a calendar and metrics. It reads and edits their YAML file, and binds them to a database's tables.
package definitions

import (
	"cmp"
	"slices"
	"strings"
)

// File is the content of a definitions file, or a part that is to be merged into one.
type File struct {
	Calendar Calendar `json:"calendar"`
	Tables   []Table  `json:"tables" tstype:"Table[] | null"`
	// Joins are many to one, each written as child.column -> parent.column.
	Joins   []string `json:"joins" tstype:"string[] | null"`
	Metrics []Metric `json:"metrics" tstype:"Metric[] | null"`
	// Reviewed holds the ids of the review's findings that the user has chosen to leave as they are.
	Reviewed []string `json:"reviewed" tstype:"string[] | null"`

	// lines holds the line of each key, by its path.
	lines map[string]int
	text  []byte
}

// Calendar says when days, weeks and years begin. An empty field is not set.
type Calendar struct {
	TimeZone   string `json:"time_zone,omitempty"`
	YearStarts int    `json:"year_starts,omitempty"`
	WeekStarts string `json:"week_starts,omitempty"`
}

// Table is what is defined of one table.
type Table struct {
	Name string `json:"name"`
	// Always is a standing filter: the condition that a row must meet to count.
	Always  string   `json:"always,omitempty"`
	Columns []Column `json:"columns,omitempty"`
}

// Column is what is defined of one column.
type Column struct {
	Name string `json:"name"`
	// A stored value times Scale is in Unit. A Scale of zero is not set.
	Unit     string     `json:"unit,omitempty"`
	Scale    float64    `json:"scale,omitempty"`
	StoredAs string     `json:"stored_as,omitempty"`
	Same     []Spelling `json:"same,omitempty"`
	Labels   []Label    `json:"labels,omitempty"`
}

// SpellingsOf lists every way in which a value is stored.
func (c Column) SpellingsOf(value string) []string {
	for _, same := range c.Same {
		if all := append([]string{same.Value}, same.Others...); slices.Contains(all, value) {
			return all
		}
	}
	return []string{value}
}

// Spelling is a value, and the other ways in which it is stored.
type Spelling struct {
	Value  string   `json:"value"`
	Others []string `json:"others"`
}

// Label is what a stored code stands for.
type Label struct {
	Code string `json:"code"`
	Text string `json:"text"`
}

// Metric is a named figure: a Value over the rows of a Table, or a Formula of other metrics.
type Metric struct {
	Name  string   `json:"name"`
	Also  []string `json:"also,omitempty"`
	About string   `json:"about,omitempty"`
	Table string   `json:"table,omitempty"`
	// Value and Where are SQL in the database's own dialect, on stored values.
	Value string `json:"value,omitempty"`
	Where string `json:"where,omitempty"`
	Date  string `json:"date,omitempty"`
	// OverTime is "last" or "first" for a level that must not be added up over time.
	OverTime string `json:"over_time,omitempty"`
	Formula  string `json:"formula,omitempty"`
	Unit     string `json:"unit,omitempty"`
}

// Declaration gives a metric's SQL on one line, for a model to read.
func (m Metric) Declaration() string {
	text := cmp.Or(m.Formula, m.Value+" FROM "+m.Table)
	for _, part := range [][2]string{
		{" WHERE ", m.Where}, {", dated by ", m.Date}, {", of each period only the ", m.OverTime},
	} {
		if part[1] != "" {
			text += part[0] + part[1]
		}
	}
	return strings.Join(strings.Fields(text), " ")
}

// Text is what the file was read from.
func (f File) Text() string { return string(f.text) }

// IsEmpty reports whether the file defines nothing.
func (f File) IsEmpty() bool {
	return f.Calendar == Calendar{} && len(f.Tables)+len(f.Joins)+len(f.Metrics) == 0
}

func pathKey(path ...string) string { return strings.ToLower(strings.Join(path, "\x00")) }

// line returns the line of a key or, if it is not written, of the nearest one above it.
func (f File) line(path ...string) int {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if line, found := f.lines[pathKey(path...)]; found {
			return line
		}
	}
	return 0
}
