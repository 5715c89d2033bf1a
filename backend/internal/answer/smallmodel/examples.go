package smallmodel

import (
	"fmt"
	"slices"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
)

// Example is a question and the reply that answers it. It may quote stored values.
type Example struct {
	Question string
	// Header holds the lines with which the reply says how it read the question, if there are any.
	Header string
	SQL    string
	// Footer holds such lines that come after the query.
	Footer string
	// After is the exchange that came before the question, if any.
	After *Example
}

// Examples makes worked examples that resemble the question, from the tables that it is about. The
// closest come last. A small model copies their form and their brevity.
func (a Aids) Examples(shown []*source.Table, count int) []Example {
	shown = slices.DeleteFunc(slices.Clone(shown), func(table *source.Table) bool { return len(table.Columns) == 0 })
	if len(shown) == 0 {
		return nil
	}
	t := topicOf(a.Schema, a.Reading, shown)
	headed := a.headedExamples(t)
	return append(t.plainExamples(max(count-len(headed), 1)), headed...)
}

func (t topic) plainExamples(count int) (examples []Example) {
	reading, q := t.reading, t.reading.Question
	for _, pattern := range []struct {
		fits  bool
		build func() (question, sql string)
	}{
		{cueNegating.in(q), t.lacking},
		{cueBoth.in(q) || len(reading.Values) > 1 && !cueEither.in(q), t.havingBoth},
		{cueBenchmark.in(q), t.aboveAverage},
		{cueOverTime.in(q), t.overTime},
		{cueThreshold.in(q), t.withSeveral},
		{cueSumming.in(q) && (words.Ranks(q) || cueGrouping.in(q)), t.largestTotals},
		{cueCommonest.in(q), t.commonest},
		{cueGrouping.in(q) && cueCounting.in(q), t.countEach},
		{cueGrouping.in(q) && !cueSorting.in(q), t.averageEach},
		{words.Ranks(q) && !cueCommonest.in(q), t.extreme},
		{len(reading.Values) > 0 || t.other != nil, t.filtered},
		{cueSorting.in(q), t.sorted},
		{cueAveraging.in(q) || cueSumming.in(q), t.summary},
		{cueCounting.in(q), t.count},
		{true, t.listing},
		{true, t.count},
		{true, t.summary},
	} {
		if !pattern.fits || len(examples) == count {
			continue
		}
		question, sql := pattern.build()
		// The question itself is no example, because a small model that is asked twice changes its reply.
		if sql == "" || words.Fold(question) == words.Fold(q) {
			continue
		}
		if example := (Example{Question: question, SQL: sql + ";"}); !slices.Contains(examples, example) {
			examples = append(examples, example)
		}
	}
	slices.Reverse(examples)
	return examples
}

var sprintf = fmt.Sprintf

func thing(table *source.Table) string { return words.Singular(words.Plain(table.Name)) }

func things(table *source.Table) string { return words.Plural(words.Plain(table.Name)) }

func plain(field source.Field) string { return words.Plain(field.Column.Name) }

// join connects tables of the topic. That cannot fail, because they are known to be linked.
func (t topic) join(first *source.Table, rest ...*source.Table) schema.Join {
	j, _ := t.Join(first, rest...)
	return j
}

func (t topic) count() (question, sql string) {
	return sprintf("How many %s are there?", things(t.main)), "SELECT COUNT(*) FROM " + t.join(t.main).From
}

func (t topic) listing() (question, sql string) {
	label, j := t.label(t.main), t.join(t.main)
	second, ok := t.pick(func(field source.Field) bool { return field != label && !field.IsKey() }, t.main)
	if !ok {
		return "", ""
	}
	return sprintf("List the %s and %s of all %s.", plain(label), plain(second), things(t.main)),
		sprintf("SELECT %s, %s FROM %s", j.Column(label), j.Column(second), j.From)
}

func (t topic) summary() (question, sql string) {
	measure, ok := t.pick(t.IsMeasure, t.main, t.other)
	if !ok {
		return "", ""
	}
	j := t.join(measure.Table)
	return sprintf("What are the average and the total %s of all %s?", plain(measure), things(measure.Table)),
		sprintf("SELECT AVG(%s), SUM(%[1]s) FROM %s", j.Column(measure), j.From)
}

func (t topic) sorted() (question, sql string) {
	measure, ok := t.pick(t.IsMeasure, t.main)
	if !ok {
		return "", ""
	}
	j, label := t.join(t.main), t.label(t.main)
	return sprintf("List the %s of %s in descending order of %s.", plain(label), things(t.main), plain(measure)),
		sprintf("SELECT %s FROM %s ORDER BY %s DESC", j.Column(label), j.From, j.Column(measure))
}

func (t topic) extreme() (question, sql string) {
	measure, ok := t.pick(t.IsMeasure, t.main, t.other)
	if !ok {
		return "", ""
	}
	j, label := t.join(t.main, measure.Table), t.label(t.main)
	end, direction := "highest", "DESC"
	if cueSmallest.in(t.reading.Question) {
		end, direction = "lowest", "ASC"
	}
	return sprintf("What is the %s of the %s with the %s %s?", plain(label), thing(t.main), end, plain(measure)),
		sprintf("SELECT %s, %s FROM %s ORDER BY %[2]s %[4]s LIMIT 1", j.Column(label), j.Column(measure),
			j.From, direction)
}

func (t topic) aboveAverage() (question, sql string) {
	measure, ok := t.pick(t.IsMeasure, t.main, t.other)
	if !ok {
		return "", ""
	}
	j, label := t.join(measure.Table), t.label(measure.Table)
	return sprintf("Which %s have a %s above the average?", things(measure.Table), plain(measure)),
		sprintf("SELECT %s FROM %s WHERE %s > (SELECT AVG(%[3]s) FROM %[2]s)", j.Column(label), j.From,
			j.Column(measure))
}

// day spells a date column so that the engine's date functions can read it.
func (t topic) day(j schema.Join, date source.Field) string {
	form := t.Profile.Column(date).Dates
	if !form.Sorts() || form.Numeric() || t.Dialect.Typed && !date.Column.IsDate() {
		return form.DateSQL(t.Dialect, j.Column(date))
	}
	return j.Column(date)
}

func (t topic) overTime() (question, sql string) {
	date, ok := t.pick(t.isDate, t.main, t.other)
	if !ok {
		return "", ""
	}
	j, period, format := t.join(date.Table), "year", t.Dialect.Year
	if t.reading.Says("month") {
		period, format = "month", t.Dialect.Month
	}
	day, asked, figure := t.day(j, date), "the number of "+things(date.Table), "COUNT(*)"
	group := period
	// Not every typed engine can group by an alias.
	if t.Dialect.Typed {
		group = "1 ORDER BY 1"
	}
	if measure, ok := t.pick(t.IsMeasure, date.Table); ok && !cueCounting.in(t.reading.Question) {
		asked, figure = "the sum of "+plain(measure), "SUM("+j.Column(measure)+")"
	}
	return sprintf("Show %s in each %s.", asked, period),
		sprintf("SELECT %s AS %s, %s FROM %s GROUP BY %s", sprintf(format, day), period, figure, j.From, group)
}

// groups is a way to split a table's rows: by the row that each belongs to, or by a column.
type groups struct {
	schema.Join
	name, members string
	shown, key    string
}

func (t topic) groups() (groups, bool) {
	if parent, child, path, ok := t.family(); ok {
		j := t.join(parent, child)
		shown, key := j.Column(t.label(parent)), j.Column(path[0].Parent[0])
		if t.Dialect.Typed && shown != key {
			key += ", " + shown
		}
		return groups{j, thing(parent), things(child), shown, key}, true
	}
	by, ok := t.pick(t.isGrouping, t.main)
	if !ok {
		return groups{}, false
	}
	j := t.join(t.main)
	return groups{j, plain(by), things(t.main), j.Column(by), j.Column(by)}, true
}

func (t topic) grouped(questionForm, sqlForm string) (question, sql string) {
	g, ok := t.groups()
	if !ok {
		return "", ""
	}
	return sprintf(questionForm, g.name, g.members),
		sprintf("SELECT %s, COUNT(*) FROM %s GROUP BY %s", g.shown, g.From, g.key) + sqlForm
}

func (t topic) countEach() (question, sql string) {
	return t.grouped("For each %s, how many %s are there?", "")
}

func (t topic) commonest() (question, sql string) {
	if cueSmallest.in(t.reading.Question) {
		return t.grouped("Which %s has the fewest %s?", " ORDER BY COUNT(*) ASC LIMIT 1")
	}
	return t.grouped("Which %s has the most %s?", " ORDER BY COUNT(*) DESC LIMIT 1")
}

func (t topic) withSeveral() (question, sql string) {
	if strictBound().MatchString(words.Fold(t.reading.Question)) {
		return t.grouped("Show each %s that has more than 2 %s.", " HAVING COUNT(*) > 2")
	}
	return t.grouped("Show each %s that has at least 2 %s.", " HAVING COUNT(*) >= 2")
}

// measuredGroups returns groups together with an amount that their members have.
func (t topic) measuredGroups() (g groups, measure source.Field, ok bool) {
	members := t.main
	if _, child, _, linked := t.family(); linked {
		members = child
	}
	g, grouped := t.groups()
	measure, measured := t.pick(t.IsMeasure, members)
	return g, measure, grouped && measured
}

func (t topic) averageEach() (question, sql string) {
	g, measure, ok := t.measuredGroups()
	if !ok {
		return "", ""
	}
	return sprintf("What is the average %s for each %s?", plain(measure), g.name),
		sprintf("SELECT %s, AVG(%s) FROM %s GROUP BY %s", g.shown, g.Column(measure), g.From, g.key)
}

func (t topic) largestTotals() (question, sql string) {
	g, measure, ok := t.measuredGroups()
	if !ok {
		return "", ""
	}
	sql = sprintf("SELECT %s, SUM(%s) FROM %s GROUP BY %s", g.shown, g.Column(measure), g.From, g.key)
	if !words.Ranks(t.reading.Question) {
		return sprintf("What is the sum of %s for each %s?", plain(measure), g.name), sql
	}
	return sprintf("Which 3 %s have the highest sum of %s?", words.Plural(g.name), plain(measure)), sql +
		sprintf(" ORDER BY SUM(%s) DESC LIMIT 3", g.Column(measure))
}

// filter takes the first value in the question that can be reached from a table. It returns the join, the
// condition, and the condition in words.
func (t topic) filter(from *source.Table, also ...*source.Table) (j schema.Join, condition, said string) {
	for _, value := range t.reading.Values {
		place := value.Places[0]
		if j, ok := t.Join(from, append(also, place.Table)...); ok {
			return j, " WHERE " + j.Column(place.Field) + " = " +
				place.Literal(), sprintf(" with the %s %s", plain(place.Field), place.Value)
		}
	}
	return t.join(from, also...), "", ""
}

func (t topic) filtered() (question, sql string) {
	j, condition, said := t.filter(t.main)
	if cueCounting.in(t.reading.Question) && condition != "" {
		return sprintf("How many %s are there%s?", things(t.main), said), "SELECT COUNT(*) FROM " + j.From + condition
	}
	if label := t.label(t.main); condition != "" {
		return sprintf("Show the %s of %s%s.", plain(label), things(t.main), said),
			sprintf("SELECT %s FROM %s%s", j.Column(label), j.From, condition)
	}
	if t.other == nil {
		return "", ""
	}
	j = t.join(t.main, t.other)
	return sprintf("Show the %s with their %s.", things(t.main), things(t.other)),
		sprintf("SELECT %s, %s FROM %s", j.Column(t.label(t.main)), j.Column(t.label(t.other)), j.From)
}

func (t topic) lacking() (question, sql string) {
	parent, child, path, ok := t.family()
	if links := t.Keys.Links(t.main); !ok && len(t.reading.Values) == 0 {
		for at := range links {
			if links[at].Parent[0].Table == t.main && links[at].Child[0].Table != t.main {
				parent, child, path, ok = t.main, links[at].Child[0].Table, links[at:at+1], true
			}
		}
	}
	if !ok {
		return "", ""
	}
	outer := t.join(parent)
	inner, condition, said := t.filter(path[0].Child[0].Table)
	if len(t.reading.Values) > 0 && t.reading.Values[0].Places[0].Table == parent {
		return "", ""
	}
	return sprintf("Which %s have no %s%s?", things(parent), things(child), said),
		sprintf("SELECT %s FROM %s WHERE %s NOT IN (SELECT %s FROM %s%s)",
			outer.Column(t.label(parent)), outer.From, outer.Column(path[0].Parent[0]), inner.Column(path[0].Child[0]),
			inner.From, condition)
}

func (t topic) havingBoth() (question, sql string) {
	values := t.reading.Values
	if len(values) < 2 || values[0].Places[0].Field != values[1].Places[0].Field {
		return "", ""
	}
	first, second, subject := values[0].Places[0], values[1].Places[0], t.main
	if subject == first.Table && t.other != nil {
		subject = t.other
	}
	j, ok := t.Join(subject, first.Table)
	if !ok || subject == first.Table {
		return "", ""
	}
	half := sprintf("SELECT %s FROM %s WHERE %s = ", j.Column(t.label(subject)), j.From, j.Column(first.Field))
	return sprintf("Which %s have both the %s %s and %s?", things(subject), plain(first.Field),
			first.Value, second.Value),
		half + first.Literal() + " INTERSECT " + half + second.Literal()
}
