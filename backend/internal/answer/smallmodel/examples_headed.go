package smallmodel

import (
	"time"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/reconcile"
)

// headedExamples show the header lines that the question may need. A small model writes a header
// only when it has just seen one, whatever its instructions say.
func (a Aids) headedExamples(t topic) (examples []Example) {
	question := a.Reading.Question
	if cueLately.in(question) {
		examples = append(examples, t.lastMonth(a.Today)...)
	}
	if cueCharting.in(question) {
		examples = append(examples, t.charted()...)
	}
	if cuePairing.in(question) {
		examples = append(examples, t.reconciled()...)
	}
	if cueRuling.in(question) {
		return t.remembered()
	}
	if a.Follows {
		examples = append(examples, t.followUps()...)
	}
	return examples
}

// followUps gives a question that stands alone, and one that leans on the question before it.
// The standalone wording comes last: a small model that writes it first tends to copy the earlier
// question, and then answers that one.
func (t topic) followUps() []Example {
	counting, countSQL := t.count()
	g, grouped := t.groups()
	if !grouped {
		return nil
	}
	countingEach, eachSQL := t.countEach()
	total, each := Example{Question: counting, SQL: countSQL + ";"}, Example{Question: countingEach, SQL: eachSQL + ";"}
	standalone := func(whole Example) string { return "\n-- standalone: " + whole.Question }
	return []Example{
		{After: &each, Question: total.Question, SQL: total.SQL, Footer: standalone(total)},
		{
			After: &total, Question: "And for each " + g.name + "?",
			SQL: each.SQL, Footer: standalone(each),
		},
	}
}

func (t topic) lastMonth(today time.Time) []Example {
	date, ok := t.pick(t.isDate, t.main, t.other)
	if !ok {
		return nil
	}
	j := t.join(date.Table)
	first := time.Date(today.Year(), today.Month()-1, 1, 0, 0, 0, 0, time.UTC)
	return []Example{{
		Question: sprintf("How many %s were there last month?", things(date.Table)),
		Header: sprintf("-- period: %s to %s\n-- moves: month\n",
			first.Format(time.DateOnly), first.AddDate(0, 1, -1).Format(time.DateOnly)),
		SQL: sprintf("SELECT COUNT(*) FROM %s WHERE %s = '%s';",
			j.From, sprintf(t.Dialect.Month, t.day(j, date)), first.Format("2006-01")),
	}}
}

// charted gives two kinds of chart, so that the model does not take either for the only one.
func (t topic) charted() (examples []Example) {
	question, sql := t.countEach()
	if sql == "" {
		return nil
	}
	for _, kind := range []string{"pie", "bar"} {
		examples = append(examples, Example{
			Question: question + " Show it as a " + kind + " chart.",
			Header:   "-- chart: " + kind + "\n", SQL: sql + ";",
		})
	}
	return examples
}

// reconciled shows how to ask for two tables' rows to be paired, if the topic's table has a twin.
func (t topic) reconciled() []Example {
	other := reconcile.Twin(t.main, t.Readable())
	if other == nil {
		return nil
	}
	isShared := func(field source.Field) bool { return other.Column(field.Column.Name) != nil }
	key, ok := t.pick(func(field source.Field) bool {
		return isShared(field) && (t.Keys.IsIdentifier(field) || t.isText(field) && t.Profile.Column(field).Unique)
	}, t.main)
	if !ok {
		if key, ok = t.pick(isShared, t.main); !ok {
			return nil
		}
	}
	name := key.Column.Name
	return []Example{{
		Question: sprintf("Compare %s with %s by %s.", t.main.Name, other.Name, plain(key)),
		Header:   sprintf("-- reconcile: %s.%s = %s.%s", t.main.Name, name, other.Name, other.Column(name).Name),
	}}
}

// remembered shows how to ask for a rule to be kept.
func (t topic) remembered() []Example {
	const header = "-- remember: "
	examples := []Example{
		{Question: "Remember that our weeks start on Sunday.", Header: header + "{calendar: {week_starts: sunday}}"},
		{Question: "Our financial year begins in October.", Header: header + "{calendar: {year_starts: 10}}"},
	}
	if field, ok := t.pick(t.isText, t.main); ok {
		name := t.Dialect.QuoteName(field.Column.Name)
		examples = append(examples, Example{
			Question: sprintf("Remember that “open %s” is the number of %[1]s whose %s is open.", things(t.main),
				plain(field)),
			Header: header + sprintf("{metrics: {open %s: {table: %s, value: count(*), where: %q}}}", things(t.main),
				t.main.Name, name+" = 'open'"),
		}, Example{
			Question: sprintf("From now on, leave out %s whose %s is void.", things(t.main), plain(field)),
			Header:   header + sprintf("{tables: {%s: {always: %q}}}", t.main.Name, name+" <> 'void'"),
		})
	}
	return examples
}
