package reconcile

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sheet/cell"
)

// These limit a table's rows, and the further columns that are shown with each.
const (
	maxRows       = 5_000_000
	maxDescribing = 12
)

// separator stands between the parts of a key, and between the values of the other columns.
const separator = "\x1f"

// entry is one row of a table.
type entry struct {
	// written is its key as it is stored, and key as it is compared. That is empty if the row has none.
	written, key string
	// others holds the values that are compared beside the amount and the date, and about those that are not.
	others, about string
	currency      string
	amount        money
	day           day
	// isUnread is set if the amount is no number.
	isUnread bool
}

// unitOf gives the currency that a column is known to be in, or "".
func (s Subject) unitOf(table *source.Table, name string) string {
	column := table.Column(name)
	if column == nil {
		return ""
	}
	known := []string{
		s.Defined.Column(source.Field{Table: table, Column: column}).Unit, strings.TrimPrefix(column.Comment, "in "),
	}
	for _, unit := range append(known, strings.FieldsFunc(name, func(r rune) bool {
		return strings.ContainsRune(" _()[]", r)
	})...) {
		if cell.IsCurrency(unit) && unit != "ALL" || slices.Contains([]string{"eur", "usd", "gbp"}, unit) {
			return currencyOf(unit)
		}
	}
	return ""
}

func (s Subject) selection(table *source.Table, columns []string) string {
	var quoted []string
	for _, name := range columns {
		quoted = append(quoted, s.Schema.Dialect.QuoteName(name))
	}
	return "SELECT " + strings.Join(quoted, ", ") + " FROM " + s.Schema.Dialect.QuoteTable(table)
}

func (s Subject) formOf(table *source.Table, name string, values []source.Value) dates.Form {
	column := table.Column(name)
	return s.Defined.Column(source.Field{Table: table, Column: column}).Form(dates.Detect(column, values, true))
}

// reader turns one table's rows into entries.
type reader struct {
	Subject
	pairing *Pairing
	side    int
	table   *source.Table
	// columns are those that are read: first the ones that are used, and then any that only describe a row.
	columns []string
	used    int
	forms   map[string]dates.Form
	same    map[string]string
}

func (s Subject) newReader(p *Pairing, side int, table *source.Table, describes bool) *reader {
	r := &reader{
		Subject: s, pairing: p, side: side, table: table, forms: map[string]dates.Form{}, same: map[string]string{},
	}
	for _, name := range p.columns(side) {
		if !slices.Contains(r.columns, *name) {
			r.columns = append(r.columns, *name)
		}
	}
	r.used = len(r.columns)
	for _, column := range table.Columns {
		if describes && !column.IsBulky() && !slices.Contains(r.columns, column.Name) &&
			len(r.columns) < r.used+maxDescribing {
			r.columns = append(r.columns, column.Name)
		}
	}
	for _, same := range p.Same {
		r.same[loose(same.Right)] = same.Left
	}
	return r
}

func (r *reader) learnDates(ctx context.Context) error {
	const sampled = 1000
	names := []string{r.pairing.side(r.side).Date}
	for _, key := range r.pairing.Keys {
		if periodLengths[key.By] > 0 {
			names = append(names, *key.at(r.side))
		}
	}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "" }) {
		sql := r.selection(r.table, []string{name}) + " WHERE " + r.Schema.Dialect.QuoteName(name) + " IS NOT NULL"
		rows, err := source.Collect(ctx, r.Source, sql, sampled)
		if err != nil {
			return err
		}
		r.forms[name] = r.formOf(r.table, name, slices.Concat(rows...))
	}
	return nil
}

func (r *reader) read(ctx context.Context) (entries []entry, err error) {
	if err := r.learnDates(ctx); err != nil {
		return nil, err
	}
	own, size := r.pairing.side(r.side), 0.0
	unit, factor, form := r.unitOf(r.table, own.Amount), [2]float64{1, r.pairing.Factor}[r.side], r.forms[own.Date]
	err = source.QueryFeed(r.Source, r.selection(r.table, r.columns)).Each(ctx, func([]string) error { return nil },
		func(row []source.Value) error {
			amount, isNumber := numberIn(r.cell(row, own.Amount))
			less, isLessNumber := numberIn(r.cell(row, own.Less))
			e := entry{currency: unit, isUnread: !isNumber || !isLessNumber}
			if !e.isUnread {
				e.amount, size = moneyOf((amount-less)*factor), size+math.Abs((amount-less)*factor)
			}
			if len(entries) == maxRows || size > maxAmount {
				return mistake("%s is too large to reconcile: the limits are %s, and amounts of %s in all.",
					r.table.Name, words.Count(maxRows, "row"), words.Amount(maxAmount))
			}
			if own.Date != "" {
				e.day = dayOf(r.cell(row, own.Date), form)
			}
			if own.Currency != "" {
				e.currency = cmp.Or(currencyOf(r.cell(row, own.Currency).Text), unit)
			}
			r.readKey(&e, row)
			r.readRest(&e, row)
			entries = append(entries, e)
			return nil
		})
	return entries, err
}

func (r *reader) cell(row []source.Value, column string) source.Value {
	if at := slices.Index(r.columns, column); at >= 0 {
		return row[at]
	}
	return source.Value{}
}

func (r *reader) readKey(e *entry, row []source.Value) {
	for i := range r.pairing.Keys {
		key := &r.pairing.Keys[i]
		name := *key.at(r.side)
		var form dates.Form
		if len(r.forms) > 0 {
			form = r.forms[name]
		}
		text := key.By.text(r.cell(row, name), form)
		folded := key.By.fold(text)
		if len(r.same) > 0 && r.side == 1 && r.same[loose(text)] != "" {
			folded = key.By.fold(r.same[loose(text)])
		}
		if i > 0 {
			text, folded = e.written+separator+text, e.key+separator+folded
		}
		e.written, e.key = text, folded
	}
	if strings.Trim(e.key, separator) == "" {
		e.key = ""
	}
}

func (r *reader) readRest(e *entry, row []source.Value) {
	for i := range r.pairing.Others {
		e.others += strings.ReplaceAll(written(r.cell(row, *r.pairing.Others[i].at(r.side))), separator, " ") +
			separator
	}
	for at := r.used; at < len(r.columns); at++ {
		if row[at].Text != "" {
			e.about += r.columns[at] + ": " + words.Clip(row[at].Text, 80) + "; "
		}
	}
}

// inParallel does some work for each of the two tables at the same time.
func inParallel(ctx context.Context, work func(ctx context.Context, side int) error) error {
	both, ctx := errgroup.WithContext(ctx)
	for side := range 2 {
		both.Go(func() (err error) {
			defer applog.Recover(&err)
			return work(ctx, side)
		})
	}
	return both.Wait()
}
