package review

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/roles"
	"sqlqueryagent/backend/internal/catalog/spelling"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/metrics"
)

func define(label string, field source.Field, column definitions.Column) option {
	column.Name = field.Column.Name
	return option{
		label, definitions.File{
			Tables: []definitions.Table{{Name: field.Table.Name, Columns: []definitions.Column{column}}},
		},
	}
}

func (r *reviewer) cents(t *table) {
	for _, field := range t.Fields() {
		unit, known := roles.Hundredths(field.Column.Name), r.known(field)
		if unit == "" || !known.Numeric || r.defined.Column(field).Scale != 0 {
			continue
		}
		largest, _ := source.ExactValue(known.Max).Float()
		r.report(t, field.Column.Name, Cents, named(field)+" of "+t.things()+" seems to be in "+unit,
			fmt.Sprintf("Its name says so. A value of %s then means %s, and a total that is taken as it stands is "+
				"100 times too large.",
				words.Amount(largest), words.Amount(largest/100)),
			define("Yes, divide by 100", field, definitions.Column{Scale: 0.01}))
	}
}

func (r *reviewer) currencies(t *table) {
	if !slices.ContainsFunc(t.Fields(), func(f source.Field) bool {
		return roles.IsMoney(f) && r.defined.Schema.IsMeasure(f)
	}) {
		return
	}
	for _, field := range t.Fields() {
		if !roles.IsCurrency(field.Column.Name) || r.known(field).Distinct < 2 || r.isHeeded(field) {
			continue
		}
		rows := r.tally(t, field)
		if len(rows) < 2 {
			continue
		}
		var parts []string
		for _, row := range rows[:min(len(rows), maxListed)] {
			parts = append(parts, words.Number(whole(row[1]))+" in "+words.Clip(row[0].Text, 20))
		}
		main := rows[0][0].Text
		r.report(t, field.Column.Name, Currencies, t.things()+" are in "+words.Count(len(rows), "currency"),
			"There are "+words.List(parts, "and")+". Their amounts cannot be added as they stand: ask for one "+
				"currency, or define a metric that converts them.",
			r.leaveOut(t, "Count only "+words.Clip(main, 20), r.keeping(field, "=", []string{main})))
	}
}

const (
	maxListed = 4
	// maxSpelled is the most values that a column may have for its spellings to be compared.
	maxSpelled = 500
)

func (r *reviewer) spellings(t *table) {
	for _, field := range t.Fields() {
		known, defined := r.known(field), r.defined.Column(field)
		if !field.Column.MayHoldText() || known.Numeric || known.Unique || known.Dates.Kind != "" ||
			known.Distinct > maxSpelled ||
			r.defined.Schema.Keys.IsIdentifier(field) {
			continue
		}
		key, first := spelling.Of(field.Column.Name), map[string]int{}
		var groups []definitions.Spelling
		strays := 0
		for _, row := range r.tally(t, field) {
			value := row[0].Text
			at, seen := first[key(value)]
			switch {
			case !seen:
				first[key(value)], groups = len(groups), append(groups, definitions.Spelling{
					Value: defined.SpellingsOf(value)[0],
				})
			case !slices.Contains(defined.SpellingsOf(groups[at].Value), value) && value != "":
				groups[at].Others, strays = append(groups[at].Others, value), strays+whole(row[1])
			}
		}
		groups = slices.DeleteFunc(groups, func(g definitions.Spelling) bool {
			return len(g.Others) == 0 || g.Value == ""
		})
		var shown []string
		for i, group := range groups {
			if bare := strings.TrimSpace(group.Value); bare != group.Value {
				// A key of the file has no spaces around it.
				groups[i].Value, groups[i].Others = bare, append(slices.DeleteFunc(group.Others, func(o string) bool {
					return o == bare
				}), group.Value)
			}
			var quoted []string
			for _, value := range append([]string{group.Value}, group.Others...) {
				quoted = append(quoted, words.Quoted(value))
			}
			shown = append(shown, words.List(quoted, "and"))
		}
		if len(groups) > 0 {
			r.report(t, field.Column.Name, Spellings,
				named(field)+" of "+t.things()+" has several spellings of one value",
				strings.Join(shown[:min(len(shown), maxListed)], "; ")+". A filter on the usual spelling misses "+
					t.some(strays)+".",
				define("Treat them as one", field, definitions.Column{Same: groups}))
		}
	}
}

const (
	maxOutliers = 5
	// leap is how many times the next largest a value must be, to stand apart from the rest.
	leap = 20
	// minRest is how many other values it takes to tell what is usual.
	minRest = 20
)

// outliers finds a few amounts that are far beyond all the others.
func (r *reviewer) outliers(t *table) {
	for _, field := range t.Fields() {
		if known := r.known(field); !r.defined.Schema.IsMeasure(field) || !known.Numeric || known.AsText ||
			known.Distinct < 5 || t.rows < minRest {
			continue
		}
		name := r.quote(field.Column.Name)
		rows := r.read(t, "SELECT %s FROM %s WHERE %[1]s IS NOT NULL ORDER BY abs(%[1]s) DESC LIMIT %[3]d", name,
			t.from, minRest+maxOutliers)
		size := func(i int) float64 {
			f, _ := rows[i][0].Float()
			return math.Abs(f)
		}
		for n := min(maxOutliers, len(rows)-minRest); n > 0; n-- {
			if size(len(rows)-1) == 0 || size(n-1) < leap*size(n) {
				continue
			}
			limit := math.Pow(10, math.Floor(math.Log10(size(n)))+1)
			r.report(t, field.Column.Name, Outliers, t.some(n)+verb(n, " has ", " have ")+named(field)+
				" far out of range",
				fmt.Sprintf("The largest is %s, while all the others are within %s.", words.Amount(size(0)),
					words.Amount(size(n))),
				r.leaveOut(t, "Leave out those beyond "+words.Amount(limit),
					fmt.Sprintf("%s IS NULL OR abs(%[1]s) <= %s", name, source.RealValue(limit).Text)))
			break
		}
	}
}

func (r *reviewer) hasMetricOn(t *table) bool {
	return slices.ContainsFunc(r.defined.Measures(), func(m *definitions.Measure) bool { return m.From == t.Table })
}

// isHeeded reports whether a metric of a column's table goes by that column, or by the table that it refers to.
func (r *reviewer) isHeeded(field source.Field) bool {
	parent, _ := r.defined.Keys.Parent(field)
	return slices.ContainsFunc(r.defined.Measures(), func(m *definitions.Measure) bool {
		return m.Err == nil && m.From == field.Table && (m.Only.Reads(field) || m.Total.Reads(field) ||
			slices.Contains(m.Total.Others(), parent.Table))
	})
}

func defineMetric(m definitions.Metric) option {
	return option{"Define " + words.Quoted(m.Name), definitions.File{Metrics: []definitions.Metric{m}}}
}

func (r *reviewer) snapshots(t *table) {
	total, found := r.defined.MainTotal(t.Table)
	if !found || total.OverTime == "" || r.hasMetricOn(t) {
		return
	}
	if n := r.count(t, "SELECT count(DISTINCT %s) FROM %s", r.quote(total.Date), t.from); n > 1 {
		r.report(t, "", Snapshots, words.Quoted(t.Name)+" seems to hold snapshots",
			fmt.Sprintf("It has the %s at each of %s dates. Adding those up would count the same thing again and "+
				"again, "+
				"so only the last should count.", total.Name, words.Number(n)), defineMetric(total))
	}
}

func (r *reviewer) histories(t *table) {
	total, _ := r.defined.MainTotal(t.Table)
	if !roles.IsHistory(t.Table) || total.OverTime != "" {
		return
	}
	for _, link := range r.defined.Schema.Keys.Links(t.Table) {
		other := words.Singular(words.Plain(link.Parent[0].Table.Bare()))
		if link.Child[0].Table != t.Table {
			continue
		}
		if n := r.count(t, "SELECT count(DISTINCT %s) FROM %s", r.quote(link.Child[0].Column.Name),
			t.from); n < t.rows {
			r.report(t, "", History, words.Quoted(t.Name)+" has several rows for one "+other,
				fmt.Sprintf("Its %s are about %s, so a count of its rows is not a count of %s.",
					words.Count(t.rows, "row"),
					words.Count(n, other), words.Plural(other)))
		}
		return
	}
}

// mainTotal proposes a first metric for a table of amounts.
func (r *reviewer) mainTotal(t *table) {
	if total, found := r.defined.MainTotal(t.Table); found && total.OverTime == "" && !r.hasMetricOn(t) {
		r.suggest(t, total, "This is a guess from the column’s name.")
	}
}

func (r *reviewer) suggest(t *table, m definitions.Metric, origin string) {
	if _, unknown := r.defined.Measure(m.Name); unknown == nil {
		return
	}
	o := defineMetric(m)
	if after, err := metrics.Changed(r.defined, definitions.Change{Set: o.set}); err == nil {
		r.report(t, m.Name, Metric, words.Quoted(m.Name)+" could be a metric",
			strings.Join(metrics.Says(after, o.set), " ")+" "+origin, o)
	}
}

// Suggest makes a finding of each metric that a model has proposed, unless it does not run or is defined already.
func Suggest(ctx context.Context, subject Subject, proposed []definitions.Metric) []Finding {
	findings := []Finding{}
	r := newReviewer(ctx, subject, func(f Finding) { findings = append(findings, f) })
	for _, m := range proposed {
		if stored, err := r.defined.Table(m.Table); err == nil {
			r.suggest(&table{Table: stored}, m, "The AI proposed this.")
		}
	}
	return findings
}
