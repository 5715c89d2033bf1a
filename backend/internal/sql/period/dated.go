package period

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/lineage"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/standing"
)

// These say why a query cannot be set to another period.
var (
	ErrNoDates = errors.New("it does not go by a date")
	ErrUnclear = errors.New("it uses its dates in a way that cannot be moved safely")
)

// Subject is the database that a query reads.
type Subject struct {
	Source  source.Source
	Defined *definitions.Bound
}

// Dated is a query that goes by one column of dates, and so can be set to any period.
type Dated struct {
	Field source.Field
	// Days are those that its filters keep. An end that is open is zero.
	Days calendar.Period
	// Grain is the length of the periods by which it groups, or is empty.
	Grain calendar.Grain
	Dates metrics.Dates

	subject Subject
	tree    *sqltree.Tree
	bounds  []*sqltree.Expr
}

// Read finds the date that a query goes by: the one that it filters or groups by, or else the one that the user's
// metrics have for its tables. With mayGuess, a table's first date will do. The tree may be nil.
func (s Subject) Read(ctx context.Context, tree *sqltree.Tree, mayGuess bool) (*Dated, error) {
	if tree == nil {
		return nil, ErrUnclear
	}
	d := &Dated{subject: s, tree: tree}
	if err := d.readBounds(ctx); err != nil {
		return nil, err
	}
	d.readGroups()
	if d.Field = cmp.Or(d.Field, s.usualDate(tree, mayGuess)); d.Field.Table == nil {
		return nil, ErrNoDates
	}
	var err error
	if d.Dates, err = metrics.DatesIn(ctx, s.Source, s.Defined, d.Field); err != nil {
		return nil, cmp.Or(ctx.Err(), ErrUnclear)
	}
	return d, nil
}

// FieldsOf lists the stored columns that an expression is made from.
func FieldsOf(e *sqltree.Expr) (fields []source.Field) {
	const maxDepth = 8 // A recursive query may define a column by itself.
	var collect func(e *sqltree.Expr, depth int)
	collect = func(e *sqltree.Expr, depth int) {
		for _, column := range e.Meaning().Columns() {
			if field, stored := column.Origin(); stored && !slices.Contains(fields, field) {
				fields = append(fields, field)
			} else if !stored && depth < maxDepth {
				collect(column.Definition(), depth+1)
			}
		}
	}
	collect(e, 0)
	return fields
}

func (s Subject) isDate(field source.Field) bool {
	return field.Column.IsDate() || s.Defined.Schema.Profile.Column(field).Dates.Kind != "" ||
		s.Defined.Column(field).StoredAs != ""
}

func (d *Dated) readBounds(ctx context.Context) error {
	evaluate := func(expression string) string {
		if rows, err := source.Collect(ctx, d.subject.Source, "SELECT "+expression, 1); err == nil && len(rows) == 1 {
			return rows[0][0].Text
		}
		return ""
	}
	var all span
	var blanks []sqltree.Edit
	for _, s := range d.tree.Selects {
		r, before := reader{tree: d.tree, evaluate: evaluate}, len(d.bounds)
		for _, condition := range s.Filters() {
			fields := FieldsOf(condition)
			switch {
			case len(fields) == 1 && r.read(condition):
				if d.Field = cmp.Or(d.Field, fields[0]); d.Field != fields[0] {
					return ErrUnclear
				}
				d.bounds, blanks = append(d.bounds, condition), append(blanks, sqltree.Edit{Span: condition.Span})
			case len(fields) == 1 && d.subject.isDate(fields[0]) && !condition.Is("IS"):
				return ErrUnclear
			}
		}
		if len(d.bounds) == before {
			continue
		}
		kept, ok := r.kept()
		if !ok || before > 0 && kept != all {
			return ErrUnclear
		}
		all = kept
	}
	if hasOtherDates(d.tree, blanks) {
		return ErrUnclear
	}
	d.Days = calendar.Period{Start: all.first, End: all.end}
	return nil
}

var takesWeek = regexp.MustCompile(`%[WUV]|(?i)week`)

// readGroups finds the shortest period by which the query groups the dates that it goes by.
func (d *Dated) readGroups() {
	for _, s := range d.tree.Selects {
		for _, key := range s.GroupBy {
			fields, months := FieldsOf(key), lineage.Value(s, key.Meaning()).Months
			if len(fields) != 1 || months == 0 && !d.subject.isDate(fields[0]) {
				continue
			}
			if d.Field = cmp.Or(d.Field, fields[0]); d.Field != fields[0] {
				continue
			}
			grain := map[int]calendar.Grain{0: calendar.Day, 1: calendar.Month, 3: calendar.Quarter,
				12: calendar.Year}[months]
			if months == 0 && takesWeek.MatchString(d.tree.Text(key.Definition().Span)) {
				grain = calendar.Week
			}
			if d.Grain == "" || slices.Index(calendar.Grains, grain) < slices.Index(calendar.Grains, d.Grain) {
				d.Grain = grain
			}
		}
	}
}

// usualDate returns the zero Field unless the tables have just one date.
func (s Subject) usualDate(tree *sqltree.Tree, mayGuess bool) source.Field {
	var defined, guessed []source.Field
	for _, selected := range tree.Selects {
		for _, table := range selected.Tables() {
			for _, m := range s.Defined.Measures() {
				if m.Err == nil && m.From == table && m.Dated.Table != nil && !slices.Contains(defined, m.Dated) {
					defined = append(defined, m.Dated)
				}
			}
			for _, route := range s.Defined.Routes(table) {
				if end := route.End(table); len(route) < 2 && s.Defined.MainDate(end) != "" {
					guessed = append(guessed, source.Field{Table: end, Column: end.Column(s.Defined.MainDate(end))})
				}
			}
		}
	}
	switch {
	case len(defined) == 1:
		return defined[0]
	case mayGuess && len(defined)+len(guessed) > 0:
		return append(defined, guessed...)[0]
	}
	return source.Field{}
}

// Within returns the query with a period in place of its own days. One end of the period may be open.
func (d *Dated) Within(p calendar.Period) (string, error) {
	var edits []sqltree.Edit
	isInPlace := len(d.bounds) > 0
	for i, bound := range d.bounds {
		edit, column := sqltree.Edit{Span: bound.Span, Text: "1 = 1"}, bound.Columns()[0]
		_, isStored := column.Origin()
		isRepeat := i > 0 && sqltree.Same(d.bounds[i-1].Columns()[0], column)
		if isInPlace = isInPlace && isStored; isStored && !isRepeat {
			edit.Text = d.Dates.Within(d.tree.Text(column.Span), p)
		} else if isRepeat && d.tree.Text(sqltree.Span{Start: d.bounds[i-1].End, End: bound.Start}) == " AND " {
			edit = sqltree.Edit{Span: sqltree.Span{Start: d.bounds[i-1].End, End: bound.End}}
		}
		edits = append(edits, edit)
	}
	if isInPlace {
		return d.tree.Edited(edits...), nil
	}
	sql, err := standing.Narrow(d.subject.Defined, d.tree.Edited(edits...), d.Field, func(column string) string {
		return d.Dates.Within(column, p)
	})
	if err != nil {
		return "", ErrUnclear
	}
	return sql, nil
}

// Name words a period, of which one end may be open.
func Name(p calendar.Period) string { return span{p.Start, p.End}.String() }
