package privacy

import (
	"fmt"
	"slices"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

func (a *assessment) doubt(format string, arguments ...any) {
	if doubt := fmt.Sprintf(format, arguments...); !slices.Contains(a.Doubts, doubt) {
		a.Doubts = append(a.Doubts, doubt)
	}
}

// compare raises the doubts that a record suggests about a part. The part's undecided columns come with it.
func (a *assessment) compare(part Part, undecided []undecidedTable, record Record) {
	isNew, isKin, here := a.own(part) == nil, slices.Contains(part.Kin, record.Folder), words.Quoted(part.Name)
	if record.Unreadable != nil {
		// Nobody can tell what the record was about, so it may have been about this.
		if isNew {
			a.Share = Schema
			a.doubt("The privacy choices in %s cannot be read, and may have been meant for %s.", record.path(), here)
		}
		return
	}
	there := "data that you opened before"
	if record.Seen != nil {
		there = words.Quoted(record.Seen.Name)
	}
	suspects := a.suspects(part, undecided, record, isKin)
	switch {
	case len(suspects) > 0 && record.binds(part):
		a.doubt("%s may hold what you hid.", listed(suspects))
	case len(suspects) > 0:
		a.doubt("%s in %s may hold what you hid in %s.", listed(suspects), here, there)
	case isNew && isKin && len(record.Hidden) > 0 && !record.binds(part):
		a.doubt("%s resembles %s, where you hid %s.", here, there, listed(record.Hidden))
	}
	a.Hidden = append(a.Hidden, suspects...)
	if isNew && record.Share.Tag() < a.Share.Tag() &&
		(isKin || len(suspects) > 0 || resembles(&part.Source, record.Seen)) {
		a.Share = record.Share
		a.doubt("%s resembles %s, where you limited what the model sees.", here, there)
	}
}

func listed(columns []source.ColumnName) string {
	const most = 5
	var quoted []string
	for _, column := range columns {
		if name := words.Quoted(column.Column); !slices.Contains(quoted, name) {
			quoted = append(quoted, name)
		}
	}
	if len(quoted) > most {
		quoted = append(quoted[:most-1], words.Count(len(quoted)-most+1, "other column"))
	}
	return words.List(quoted, "and")
}

// suspects finds the undecided columns that may hold what a record hides, and are not hidden yet. In a source that
// is open beside the record's, or is a version of it, the same name in any table is enough.
func (a *assessment) suspects(
	part Part, undecided []undecidedTable, record Record, isKin bool,
) (found []source.ColumnName) {
	isClose, binds := isKin || slices.ContainsFunc(a.parts, record.binds), record.binds(part)
	for _, guarded := range record.guardedTables() {
		var same *Table
		if binds && guarded.columns != nil {
			same = part.counterpart(record.Seen, guarded.Table)
		}
		for _, table := range undecided {
			// A view that reads a hidden column of its own database is hidden with it.
			if table.View && binds {
				continue
			}
			isLike := table.Table == same || guarded.isLike(table.shape, part.Spreadsheet)
			for _, column := range table.unseen {
				name := source.ColumnName{Table: table.Name, Column: column.text}
				if (isLike && guarded.mayHide(table.shape, column) || isClose && guarded.hidden.has(column)) &&
					!slices.Contains(a.Hidden, name) && !slices.Contains(found, name) {
					found = append(found, name)
				}
			}
		}
	}
	return found
}

// undecidedTable is a table with the columns that the user did not see when choosing for it.
type undecidedTable struct {
	shape
	unseen names
}

func (a *assessment) undecided(part Part) (tables []undecidedTable) {
	var seen *Source
	if own := a.own(part); own != nil {
		// The first release did not keep what the user saw. It is taken to be what is there now, unless a hidden
		// column has gone.
		if seen = own.Seen; seen == nil && own.Unreadable == nil && len(a.lost(part, *own)) == 0 {
			return nil
		}
	}
	for _, table := range part.shapes() {
		before := seen.counterpart(&part.Source, table.Table)
		wasSeen := func(column name) bool { return before.has(column.text) }
		if unseen := slices.DeleteFunc(slices.Clone(table.columns), wasSeen); len(unseen) > 0 {
			tables = append(tables, undecidedTable{table, unseen})
		}
	}
	return tables
}
