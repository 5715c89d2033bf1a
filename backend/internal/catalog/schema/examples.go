package schema

import (
	"fmt"
	"slices"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// Example is a question and the query that answers it. It may quote stored values.
type Example struct{ Question, SQL string }

// Examples makes worked examples that resemble a question, from the tables that it
// is about, with the closest last. A small model copies their form and their brevity.
func (s Schema) Examples(reading *Reading, shown []*source.Table, count int) []Example {
	shown = slices.DeleteFunc(slices.Clone(shown), func(table *source.Table) bool { return len(table.Columns) == 0 })
	if len(shown) == 0 {
		return nil
	}
	t, q := s.topicOf(reading, shown), reading.Question
	var examples []Example
	for _, pattern := range []struct {
		fits  bool
		build func() (question, sql string)
	}{
		{words.Negating.In(q), t.lacking},
		{words.Both.In(q) || len(reading.Values) > 1 && !words.Either.In(q), t.havingBoth},
		{words.Benchmark.In(q), t.aboveAverage},
		{words.OverTime.In(q), t.overTime},
		{words.Threshold.In(q), t.withSeveral},
		{words.Summing.In(q) && (words.Ranks(q) || words.Grouping.In(q)), t.largestTotals},
		{words.Commonest.In(q), t.commonest},
		{words.Grouping.In(q) && words.Counting.In(q), t.countEach},
		{words.Grouping.In(q) && !words.Sorting.In(q), t.averageEach},
		{words.Ranks(q) && !words.Commonest.In(q), t.extreme},
		{len(reading.Values) > 0 || t.other != nil, t.filtered},
		{words.Sorting.In(q), t.sorted},
		{words.Averaging.In(q) || words.Summing.In(q), t.summary},
		{words.Counting.In(q), t.count},
		{true, t.listing},
		{true, t.count},
		{true, t.summary},
	} {
		if !pattern.fits || len(examples) == count {
			continue
		}
		question, sql := pattern.build()
		if example := (Example{question, sql + ";"}); sql != "" && !slices.Contains(examples, example) {
			examples = append(examples, example)
		}
	}
	slices.Reverse(examples)
	return examples
}

var sprintf = fmt.Sprintf

func thing(table *source.Table) string { return words.Singular(words.Plain(table.Name)) }

func plain(field source.Field) string { return words.Plain(field.Column.Name) }

// join cannot fail: a topic's tables are linked.
func (t topic) join(first *source.Table, rest ...*source.Table) Join {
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
	if words.Smallest.In(t.reading.Question) {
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

func (t topic) overTime() (question, sql string) {
	date, ok := t.pick(t.isDate, t.main, t.other)
	if !ok {
		return "", ""
	}
	j, period, format := t.join(date.Table), "year", t.Dialect.Year
	if t.reading.Says("month") {
		period, format = "month", t.Dialect.Month
	}
	day, asked, figure := j.Column(date), "the number of "+things(date.Table), "COUNT(*)"
	if form := t.Profile.Column(date).Dates; !form.Sorts() || form.Numeric() ||
		t.Dialect.Typed && !date.Column.IsDate() {
		day = form.DateSQL(t.Dialect, day)
	}
	group := period
	if t.Dialect.Typed { // not all of them group by an alias
		group = "1 ORDER BY 1"
	}
	if measure, ok := t.pick(t.IsMeasure, date.Table); ok && !words.Counting.In(t.reading.Question) {
		asked, figure = "the sum of "+plain(measure), "SUM("+j.Column(measure)+")"
	}
	return sprintf("Show %s in each %s.", asked, period),
		sprintf("SELECT %s AS %s, %s FROM %s GROUP BY %s", sprintf(format, day), period, figure, j.From, group)
}

// groups is a way to split a table's rows: by the row that each belongs to, or by a column.
type groups struct {
	Join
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
	if words.Smallest.In(t.reading.Question) {
		return t.grouped("Which %s has the fewest %s?", " ORDER BY COUNT(*) ASC LIMIT 1")
	}
	return t.grouped("Which %s has the most %s?", " ORDER BY COUNT(*) DESC LIMIT 1")
}

func (t topic) withSeveral() (question, sql string) {
	return t.grouped("Show each %s that has at least 2 %s.", " HAVING COUNT(*) >= 2")
}

// measuredGroups is groups with an amount that their members have.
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

// filter is the question's first value that can be reached from a table, as a condition and in words.
func (t topic) filter(from *source.Table, also ...*source.Table) (j Join, condition, said string) {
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
	if words.Counting.In(t.reading.Question) && condition != "" {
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
