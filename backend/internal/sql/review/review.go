// Package review finds what an analyst would want to know of a database before trusting a total, with no model. Each
// finding comes with its evidence and with definitions that would settle it. Nothing binds until the user picks one.
package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/profile"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/standing"
)

// Finding is one thing to know. Scripts depend on its JSON.
type Finding struct {
	// ID stays the same from one review to the next.
	ID     string `json:"id"`
	Kind   string `json:"kind"`
	Table  string `json:"table"`
	Column string `json:"column"`
	// Title says what was found, Evidence shows it, and Effect says what it does to the main totals.
	Title    string `json:"title"`
	Evidence string `json:"evidence"`
	Effect   string `json:"effect"`
	// Sampled is set if only the table's first rows were read.
	Sampled bool `json:"sampled"`
	// Weight ranks the findings, the heaviest first.
	Weight  float64  `json:"weight"`
	Choices []Choice `json:"choices"`
}

// Choice is a way to settle a finding.
type Choice struct {
	Label            string `json:"label"`
	metrics.Proposal `tstype:",extends"`
}

// The kinds of finding. Scripts depend on them.
const (
	TestRows      = "test_rows"
	DeletedRows   = "deleted_rows"
	CancelledRows = "cancelled_rows"
	Duplicates    = "duplicates"
	Orphans       = "orphans"
	Join          = "join"
	Gaps          = "gaps"
	FutureDates   = "future_dates"
	Outliers      = "outliers"
	Spellings     = "spellings"
	Cents         = "cents"
	Currencies    = "currencies"
	Snapshots     = "snapshots"
	History       = "history"
	DateForm      = "date_form"
	Metric        = "metric"
	// Unread is for a table that could not be reviewed in full.
	Unread = "unread"
)

// weights says how far each kind of finding is likely to throw a total off. The share that it touches is added.
var weights = map[string]float64{
	TestRows: 3, DeletedRows: 2.5, Cents: 2.9, Snapshots: 2.8, Currencies: 2.7, CancelledRows: 2, Duplicates: 2.4,
	Spellings: 2.2, Outliers: 1.9, DateForm: 1.8, Orphans: 1.6, History: 1.5, Gaps: 1.4, FutureDates: 1.3, Join: 1.2,
	Metric: 1,
}

// Rank sorts findings, the heaviest first.
func Rank(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Weight, a.Weight) })
}

// Proposed returns the text of the definitions with the first choice of each finding, and whether that adds any.
// Choices that would leave out real rows are a matter of judgement, and are not among them.
func Proposed(defined *definitions.Bound, findings []Finding) (text string, changed bool) {
	for _, f := range findings {
		if len(f.Choices) == 0 || slices.Contains([]string{Currencies, Orphans, Outliers}, f.Kind) {
			continue
		}
		if after, err := metrics.Changed(defined, f.Choices[0].Change); err == nil {
			defined, changed = after, true
		}
	}
	return defined.Text(), changed
}

const (
	// maxRows is how many of a table's rows are read.
	maxRows   = 200_000
	probeTime = 10 * time.Second
)

// Subject is what is reviewed.
type Subject struct {
	// Source applies no standing filter.
	Source source.Source
	// Defined must be bound to a schema with a profile.
	Defined *definitions.Bound
	Now     time.Time
	// Wait, if set, is called before each reading, and may hold the review up.
	Wait func()
}

type reviewer struct {
	ctx context.Context
	// raw applies no standing filter. Probes go through filtered, so that what is settled is not found again.
	raw, filtered source.Source
	defined       *definitions.Bound
	dialect       source.Dialect
	quote         func(string) string
	now           time.Time
	wait          func()
	emit          func(Finding)
}

func newReviewer(ctx context.Context, s Subject, emit func(Finding)) *reviewer {
	if s.Wait == nil {
		s.Wait = func() {}
	}
	return &reviewer{
		ctx: ctx, raw: s.Source, filtered: standing.Over(s.Source, s.Defined), defined: s.Defined,
		dialect: s.Defined.Schema.Dialect, quote: s.Defined.Schema.Dialect.QuoteName, now: s.Now, wait: s.Wait,
		emit: emit,
	}
}

// table is one that is under review.
type table struct {
	*source.Table
	// from reads it, or its first rows, as "reviewed".
	from    string
	rows    int
	sampled bool
	unread  bool
}

// Run reviews every table, and calls emit with each finding as it is made.
func Run(ctx context.Context, subject Subject, emit func(Finding)) error {
	r := newReviewer(ctx, subject, emit)
	var tables []*table
	for _, stored := range r.defined.Schema.Readable() {
		if !stored.View && ctx.Err() == nil {
			tables = append(tables, r.open(stored))
		}
	}
	// What needs least reading and matters most comes first.
	for _, find := range []func(*table){
		r.cents, r.dateForms, r.flaggedRows, r.snapshots, r.statuses, r.currencies, r.spellings, r.joins, r.histories,
		r.outliers, r.dateSpans, r.duplicates, r.orphans, r.mainTotal, r.unreadTable,
	} {
		for _, t := range tables {
			if err := ctx.Err(); err != nil {
				return err
			}
			if t.rows > 0 || t.unread {
				find(t)
			}
		}
	}
	return ctx.Err()
}

func (r *reviewer) open(stored *source.Table) *table {
	var names []string
	for _, column := range stored.Columns {
		names = append(names, r.quote(column.Name))
	}
	name := r.dialect.QuoteTable(stored)
	t := &table{Table: stored, from: name + " AS reviewed"}
	if stored.Copied {
		t.rows = r.count(t, "SELECT count(*) FROM %s", name)
		return t
	}
	t.rows = r.count(t, "SELECT count(*) FROM (SELECT 1 AS one FROM %s LIMIT %d) AS head", name, maxRows+1)
	if t.sampled = t.rows > maxRows; t.sampled {
		t.rows, t.from = maxRows, fmt.Sprintf("(SELECT %s FROM %s LIMIT %d) AS reviewed", strings.Join(names, ", "),
			name, maxRows)
	}
	return t
}

const maxProbeRows = 5000

// read runs a probe on a table. If that fails it gives no rows, and the table is reported as not fully read.
func (r *reviewer) read(t *table, format string, args ...any) [][]source.Value {
	r.wait()
	ctx, cancel := context.WithTimeout(r.ctx, probeTime)
	defer cancel()
	rows, err := source.Collect(ctx, r.filtered, fmt.Sprintf(format, args...), maxProbeRows)
	if err != nil {
		t.unread = true
		return nil
	}
	return rows
}

func (r *reviewer) count(t *table, format string, args ...any) int {
	if rows := r.read(t, format, args...); len(rows) > 0 {
		return whole(rows[0][0])
	}
	return 0
}

func whole(value source.Value) int {
	n, _ := value.Float()
	return int(n)
}

// tally counts the rows for each of a column's values, the commonest first.
func (r *reviewer) tally(t *table, field source.Field) [][]source.Value {
	return r.read(t, "SELECT %s, count(*) FROM %s WHERE %[1]s IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1",
		r.quote(field.Column.Name), t.from)
}

func (r *reviewer) known(field source.Field) *profile.Column {
	return r.defined.Schema.Profile.Column(field)
}

func (t *table) thing() string { return words.Singular(words.Plain(t.Bare())) }

func (t *table) things() string { return words.Plural(t.thing()) }

// some words a count of rows, which in a sample is only a least.
func (t *table) some(n int) string {
	if t.sampled {
		return "at least " + words.Count(n, t.thing())
	}
	return words.Count(n, t.thing())
}

// verb picks the form of a verb that agrees with a count.
func verb(n int, one, several string) string {
	if n == 1 {
		return one
	}
	return several
}

func named(field source.Field) string { return words.Quoted(words.Plain(field.Column.Name)) }

// option is a Choice before its effects have been worked out.
type option struct {
	label string
	set   definitions.File
}

// report makes a finding about a table, or about one of its columns, unless the user has put it aside.
func (r *reviewer) report(t *table, column, kind, title, evidence string, options ...option) {
	f := Finding{
		ID: strings.TrimSuffix(kind+":"+t.Name+"."+column, "."), Kind: kind, Table: t.Name, Column: column,
		Title: words.Capitalize(title) + ".", Evidence: evidence, Sampled: t.sampled, Weight: weights[kind],
		Choices: []Choice{},
	}
	if slices.Contains(r.defined.Reviewed, f.ID) {
		return
	}
	for _, o := range options {
		r.wait()
		proposal, err := metrics.Propose(r.ctx, r.raw, r.defined, definitions.Change{Set: o.set, Adds: true}, r.now)
		if err == nil {
			f.Choices = append(f.Choices, Choice{o.label, proposal})
		}
	}
	leftOut := "They"
	if kind == Currencies {
		leftOut = "Those in the rarer currencies"
	}
	if len(f.Choices) > 0 && len(f.Choices[0].Effects) > 0 {
		switch effect := f.Choices[0].Effects[0]; {
		case effect.Before == "":
			f.Effect = "Today that is " + effect.After + "."
		case effect.Share > 0 && effect.Share <= 1:
			f.Effect = fmt.Sprintf("%s hold %s of the %s, which would go from %s to %s.", leftOut,
				percent(effect.Share),
				effect.Name, effect.Before, effect.After)
			f.Weight += effect.Share
		default:
			f.Effect = fmt.Sprintf("The %s would go from %s to %s.", effect.Name, effect.Before, effect.After)
		}
	}
	if (kind != Metric || len(f.Choices) > 0) && r.ctx.Err() == nil {
		r.emit(f)
	}
}

func percent(share float64) string {
	if share < 0.01 {
		return "under 1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func (r *reviewer) unreadTable(t *table) {
	if t.unread {
		r.report(t, "", Unread, "not everything about "+t.things()+" could be looked into",
			"Some of the reading failed, or took too long. There may be more to find.")
	}
}
