package review

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/catalog/roles"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/metrics"
)

// leaveOut is the option of a standing filter. It brings the joins that were found in the data and lead to the
// table, so that what belongs to its rows goes too.
func (r *reviewer) leaveOut(t *table, label, kept string) option {
	o := option{label, definitions.File{Tables: []definitions.Table{{Name: t.Name, Always: kept}}}}
	for reached, i := []*source.Table{t.Table}, 0; i < len(reached); i++ {
		for _, link := range r.defined.Schema.Keys.Links(reached[i]) {
			if child := link.Child[0].Table; link.Parent[0].Table == reached[i] && !slices.Contains(reached, child) {
				if reached = append(reached, child); r.isGuessed(link) {
					o.set.Joins = append(o.set.Joins, joinText(link))
				}
			}
		}
	}
	return o
}

func (r *reviewer) isGuessed(link joins.Link) bool {
	_, declared := r.defined.Keys.Parent(link.Child[0])
	return !declared
}

func joinText(link joins.Link) string {
	child, parent := link.Child[0], link.Parent[0]
	return child.Table.Name + "." + child.Column.Name + " -> " + parent.Table.Name + "." + parent.Column.Name
}

// keeping writes the condition that a column has one of some values, or none of them. NULL passes both.
func (r *reviewer) keeping(field source.Field, operator string, values []string) string {
	test, _ := metrics.Compose(r.defined, metrics.Pick{
		Table: field.Table.Name, Column: field.Column.Name, Operation: operator, Values: values,
	})
	if operator == "=" && !field.Column.NotNull {
		return test + " OR " + r.quote(field.Column.Name) + " IS NULL"
	}
	return strings.TrimSuffix(strings.TrimPrefix(test, "("), ")")
}

// flaggedRows finds rows that are marked as tests or as deleted or, where there is no such mark, named like tests.
func (r *reviewer) flaggedRows(t *table) {
	hasTestFlag := false
	for _, field := range t.Fields() {
		mark, name := roles.Mark(field), r.quote(field.Column.Name)
		if mark == "" {
			continue
		}
		kind, kept, marked := DeletedRows, name+" IS NULL", 0
		if roles.TestWord(field) != "" {
			kind, hasTestFlag = TestRows, true
		}
		var off []string
		for _, row := range r.tally(t, field) {
			if slices.Contains(roles.Unset, strings.ToLower(row[0].Text)) {
				off = append(off, row[0].Text)
			} else {
				marked += whole(row[1])
			}
		}
		if len(off) > 0 {
			kept = r.keeping(field, "=", off)
		}
		if marked > 0 && marked < t.rows {
			r.report(t, field.Column.Name, kind, fmt.Sprintf("%s %s marked as %s", t.some(marked),
				verb(marked, "is", "are"),
				strings.Replace(mark, "test", verb(marked, "a test", "tests"), 1)),
				"The column "+named(field)+" is set on them.", r.leaveOut(t, "Leave them out", kept))
		}
	}
	if !hasTestFlag {
		r.namedLikeTests(t)
	}
}

func (r *reviewer) namedLikeTests(t *table) {
	for _, field := range t.Fields() {
		if !field.Column.MayHoldText() || !schema.IsLabel(field) && !roles.Has(field.Column.Name, "email") {
			continue
		}
		name := r.quote(field.Column.Name)
		var tests []string
		for _, pattern := range []string{
			"test", "test %", "% test", "test@%", "%@test.%", "%+test@%", "demo %", "dummy %",
		} {
			tests = append(tests, fmt.Sprintf("lower(%s) LIKE '%s'", name, pattern))
		}
		isTest := strings.Join(tests, " OR ")
		rows := r.read(t, "SELECT %s FROM %s WHERE %s", name, t.from, isTest)
		// Where many are so named, testing is what the table is about.
		if len(rows) == 0 || 4*len(rows) > t.rows {
			continue
		}
		var examples []string
		for _, row := range rows[:min(len(rows), 3)] {
			examples = append(examples, words.Quoted(row[0].Text))
		}
		r.report(t, field.Column.Name, TestRows, t.some(len(rows))+verb(len(rows), " looks like a test",
			" look like tests"),
			"This is a guess from "+named(field)+", as in "+words.List(examples, "and")+".",
			r.leaveOut(t, "Leave them out", name+" IS NULL OR NOT ("+isTest+")"))
		return
	}
}

// statuses finds rows that were cancelled, or never came about.
func (r *reviewer) statuses(t *table) {
	for _, field := range t.Fields() {
		if !roles.IsStatus(field) || !slices.ContainsFunc(r.known(field).Values, roles.IsUnsettled) ||
			roles.IsHistory(t.Table) ||
			r.isHeeded(field) {
			continue
		}
		var values, parts []string
		unsettled := 0
		for _, row := range r.tally(t, field) {
			if roles.IsUnsettled(row[0].Text) {
				values, parts = append(values, row[0].Text), append(parts,
					words.Number(whole(row[1]))+" "+words.Quoted(row[0].Text))
				unsettled += whole(row[1])
			}
		}
		if unsettled == 0 || unsettled == t.rows {
			continue
		}
		options := []option{r.leaveOut(t, "Leave them out", r.keeping(field, "<>", values))}
		if at := slices.IndexFunc(values, func(value string) bool {
			return strings.HasPrefix(words.Fold(value), "cancel")
		}); at >= 0 && len(values) > 1 {
			options = append(options, r.leaveOut(t, "Leave out only "+words.Quoted(values[at]),
				r.keeping(field, "<>", values[at:at+1])))
		}
		r.report(t, field.Column.Name, CancelledRows, t.some(unsettled)+" may not be meant to count",
			"Their "+words.Plain(field.Column.Name)+": "+words.List(parts, "and")+".", options...)
	}
}

// duplicates finds rows that are the same in all but their number, though some column should tell them apart.
func (r *reviewer) duplicates(t *table) {
	var names, counts []string
	number := ""
	for _, field := range t.Fields() {
		_, refers := r.defined.Schema.Keys.Parent(field)
		switch known := r.known(field); {
		case field.IsKey() && !field.Column.MayHoldText():
			number = r.quote(field.Column.Name)
			continue
		case field.Column.PrimaryKey || field.Column.IsBulky():
			return
		case !refers && (roles.IsReference(field) || known.Dates.Timed || field.Column.MayHoldText() &&
			known.Dates.Kind == ""):
			counts = append(counts, "count(DISTINCT "+r.quote(field.Column.Name)+")")
		}
		names = append(names, r.quote(field.Column.Name))
	}
	if len(names) < 3 || len(counts) == 0 {
		return
	}
	all := strings.Join(names, ", ")
	rows := r.read(t, "SELECT count(*), %s FROM (SELECT DISTINCT %s FROM %s) AS different", strings.Join(counts, ", "),
		all, t.from)
	if len(rows) == 0 || whole(rows[0][0]) >= t.rows || !slices.ContainsFunc(rows[0][1:], func(n source.Value) bool {
		return 10*whole(n) >= 9*whole(rows[0][0])
	}) {
		return
	}
	if number == "" && r.dialect.RowID != "" {
		number = "rowid"
	}
	var options []option
	if number != "" {
		options = append(options, r.leaveOut(t, "Count each once",
			fmt.Sprintf("%s IN (SELECT min(%[1]s) FROM %s GROUP BY %s)", number, r.dialect.QuoteTable(t.Table), all)))
	}
	copies := t.rows - whole(rows[0][0])
	r.report(t, "", Duplicates, t.some(copies)+verb(copies, " is a copy of another", " are copies of others"),
		"They are the same in every detail, and so may have been entered twice.", options...)
}

// joins proposes each join that the data shows and nobody has declared.
func (r *reviewer) joins(t *table) {
	for _, link := range r.defined.Schema.Keys.Links(t.Table) {
		if link.Child[0].Table == t.Table && r.isGuessed(link) {
			r.report(t, link.Child[0].Column.Name, Join,
				"each "+t.thing()+" seems to belong to one "+words.Singular(words.Plain(link.Parent[0].Table.Bare())),
				"Most values of "+named(link.Child[0])+" are found in "+named(link.Parent[0])+" there.",
				option{"Yes, join them", definitions.File{Joins: []string{joinText(link)}}})
		}
	}
}

// orphans finds rows that refer to a row which is not there.
func (r *reviewer) orphans(t *table) {
	for _, link := range r.defined.Schema.Keys.Links(t.Table) {
		if link.Child[0].Table != t.Table || len(link.Child) > 1 || link.Parent[0].Table.Costly {
			continue
		}
		child, parent := r.quote(link.Child[0].Column.Name), link.Parent[0]
		found := fmt.Sprintf("%s IN (SELECT %s FROM %s)", child, r.quote(parent.Column.Name),
			r.dialect.QuoteTable(parent.Table))
		rows := r.read(t, "SELECT count(*), min(%s) FROM %s WHERE %[1]s IS NOT NULL AND CASE WHEN %[3]s THEN 1 "+
			"ELSE 0 END = 0",
			child, t.from, found)
		// A parent that is left out is not missing, and under a join that only the data shows its rows would seem to
		// be.
		if len(rows) == 0 || whole(rows[0][0]) == 0 || parent.Table == t.Table && r.defined.Filter(t.Table) != nil ||
			r.isGuessed(link) && r.defined.Filter(parent.Table) != nil {
			continue
		}
		n, other := whole(rows[0][0]), words.Singular(words.Plain(parent.Table.Bare()))
		r.report(t, link.Child[0].Column.Name, Orphans, t.some(n)+verb(n, " refers", " refer")+" to no "+other+
			" that exists",
			"One has "+words.Quoted(rows[0][1].Text)+" in "+named(link.Child[0])+
				". They count in totals, but under no "+other+".",
			r.leaveOut(t, "Leave them out", child+" IS NULL OR "+found))
	}
}
