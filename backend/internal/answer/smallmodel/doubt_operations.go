package smallmodel

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

func (d *doubter) groups() bool {
	return d.anySelect(func(s *sqltree.Select) bool { return len(s.GroupBy) > 0 })
}

func (d *doubter) sorts() bool {
	return d.anySelect(func(s *sqltree.Select) bool { return len(s.Query.OrderBy) > 0 })
}

// showsMeasure reports whether the result has a stored amount that the question speaks of.
func (d *doubter) showsMeasure() bool {
	return slices.ContainsFunc(d.root.Items, func(item *sqltree.Item) bool {
		field, stored := item.Expr.Origin()
		return stored && d.Schema.IsMeasure(field) && d.Reading.Touches(field)
	})
}

// missingOperations finds what the question's wording calls for and the query does not do.
func (d *doubter) missingOperations() {
	showsFigure := slices.ContainsFunc(d.root.Items, func(item *sqltree.Item) bool {
		return item.Expr.Definition().Has(func(e *sqltree.Expr) bool { return e.IsAggregate() || e.Query != nil })
	})
	if d.asks(cueHowMany) && !showsFigure && !d.showsMeasure() {
		d.doubt("it gives no count", "Select COUNT(*).")
		return
	}
	counts := d.uses("COUNT", "SUM") || d.showsMeasure() || d.usesColumnCalled("num", "number", "count")
	averages := d.uses("AVG", "/") || d.usesColumnCalled("average", "avg", "mean")
	adds := d.uses("SUM", "TOTAL", "COUNT", "+") || d.usesColumnCalled("total") && !d.groups()
	divides := d.uses("/", "AVG") || d.usesColumnCalled("percent", "percentage", "pct", "share", "ratio", "rate")
	compares := d.uses("<", "<=", ">", ">=", "BETWEEN", "-", "/", "EXISTS") || d.asks(cueHaving) ||
		d.groups() && d.root.Having == nil && !d.asks(cueThreshold)
	searches := d.uses("LIKE", "GLOB", "INSTR", "SUBSTR", "REGEXP")
	countsEach := d.uses("COUNT") && (d.root.Having != nil || len(d.tree.Selects) > 1)
	keepsRepeats := d.uses("COUNT") && !d.groups() && !strings.Contains(strings.ToUpper(d.tree.SQL), "DISTINCT")
	for _, need := range []struct {
		lacking         bool
		message, advice string
	}{
		{d.asks(cueCounting) && !counts, "it does not count anything", "Use COUNT(*)."},
		{d.asks(cueAveraging) && !averages, "it does not work out an average", "Use AVG."},
		{d.asks(cueTotalling) && !adds, "it does not add anything up", "Use SUM."},
		{d.asks(cueSharing) && !divides, "it does not work out a share", "Divide the part by the whole."},
		{
			d.asks(cueEach) && showsFigure && !d.groups() && !d.uses("/"),
			"it gives one figure, and not one for each", "Use GROUP BY.",
		},
		{d.asks(cueSorting) && !d.sorts(), "it is not sorted", "Use ORDER BY."},
		{d.asks(cueComparing) && !compares, "it compares nothing", "Compare with > or <, as the question does."},
		{d.asks(cueContaining) && d.asks(cueSpelling) && !searches, "it does not search within text", "Use LIKE."},
		{
			d.asks(cueBenchmark) && len(d.tree.Selects) == 1,
			"it does not work out the figure to compare with", "Work that figure out in a subquery.",
		},
		{
			d.asks(cueThreshold) && d.countsNamedTable() && !countsEach,
			"it does not count for each one", "Use GROUP BY with HAVING COUNT(*).",
		},
		{d.asks(cueCountingDistinct) && keepsRepeats, "it counts repeats too", "Use COUNT(DISTINCT column)."},
	} {
		if need.lacking {
			d.doubt(need.message, need.advice)
		}
	}
}

// countsNamedTable reports whether a threshold is on rows ("more than 2 orders") and not on a stored amount.
func (d *doubter) countsNamedTable() bool {
	counted := cueThreshold.lastWord(d.question)
	return counted == "once" || slices.ContainsFunc(d.Reading.Tables, func(table *source.Table) bool {
		return slices.Contains(words.Stems(table.Name), words.Singular(counted))
	})
}

// rankings doubts the query for a question that asks for the most or the least of something.
func (d *doubter) rankings() {
	if !words.Ranks(d.question) {
		return
	}
	picks := d.uses("MAX", "MIN", "RANK", "DENSE_RANK", "ROW_NUMBER") || d.anySelect(func(s *sqltree.Select) bool {
		return s.Query.Limit != nil && len(s.Query.OrderBy) > 0
	})
	isStored := d.usesColumnCalled(
		"highest", "lowest", "max", "min", "maximum", "minimum", "first", "last", "top", "best")
	switch sorted := len(d.tree.Root.OrderBy) > 0; {
	case !picks && sorted && (d.asks(cueSorting) || len(numbersIn(d.question)) > 0):
	case !picks && sorted:
		d.doubt("it does not pick the first one", "If only one is asked for, end with LIMIT 1.")
	case !picks && !isStored:
		d.doubt("it does not pick the highest or lowest", "Use MAX or MIN, or ORDER BY with LIMIT.")
	case d.asks(cueCommonest) && d.ranksByCount() && !d.uses("COUNT") && (!d.groups() || d.asks(cueCounting)):
		d.doubt("it does not count for each one", "Use GROUP BY and ORDER BY COUNT(*).")
	}
	d.direction()
}

// ranksByCount reports whether "most" is followed by things to count.
func (d *doubter) ranksByCount() bool {
	next := words.Singular(cueCommonest.nextWord(d.question))
	return slices.Contains([]string{"common", "popular", "frequent", "frequently", "often", "time"}, next) ||
		slices.ContainsFunc(d.Reading.Tables, func(table *source.Table) bool {
			return next != "" && strings.HasSuffix(words.Squash(table.Name), next) ||
				slices.Contains(words.Stems(table.Name), next)
		})
}

// direction finds a ranking that seems to start from the wrong end.
func (d *doubter) direction() {
	order := d.tree.Root.OrderBy
	if len(order) == 0 || d.tree.Root.Limit == nil || len(d.tree.Selects) > 1 {
		return
	}
	high, low := d.asks(cueLargest), d.asks(cueSmallest)
	if field, stored := order[0].Expr.Origin(); stored {
		switch stems := words.Stems(field.Column.Name); {
		case slices.Contains(stems, "age"):
			high, low = d.Reading.Says("oldest"), d.Reading.Says("youngest")
		case slices.Contains(stems, "rank"), slices.Contains(stems, "ranking"):
			return
		}
	}
	switch {
	case high && !low && !order[0].Descending:
		d.doubt("it starts from the low end", "For the highest, sort with DESC.")
	case low && !high && order[0].Descending:
		d.doubt("it starts from the high end", "For the lowest, sort with ASC.")
	}
}

// unaskedOperations finds what the query does though nothing in the question calls for it.
func (d *doubter) unaskedOperations() {
	ranks, grouped := words.Ranks(d.question), len(d.root.GroupBy) > 0
	onlyFigures := !slices.ContainsFunc(d.root.Items, func(item *sqltree.Item) bool {
		return !item.Expr.HasAggregate()
	})
	shows := func(names ...string) bool {
		return slices.ContainsFunc(d.root.Items, func(item *sqltree.Item) bool { return item.Expr.Is(names...) })
	}
	wantsOneFigure := !ranks && !d.asks(cueGrouping) && (onlyFigures || d.asks(cueHowMany) && !d.asks(cueOverTime))
	switch {
	case onlyFigures && shows("COUNT") && !d.asks(cueCounting, cueSumming, cueSharing):
		d.doubt("it gives a count, which you did not ask for", "Do not select COUNT.")
	case onlyFigures && shows("AVG") && !d.asks(cueAveraging, cueSharing):
		d.doubt("it gives an average, which you did not ask for", "Do not select AVG.")
	case onlyFigures && shows("SUM") && !d.asks(cueCounting, cueSumming) && !words.NamesDate(d.question):
		d.doubt("it gives a total, which you did not ask for", "Do not select SUM.")
	case onlyFigures && shows("MAX", "MIN") && (!ranks || d.asks(cueWhich)):
		d.doubt("it gives only the highest or lowest figure", "Select what the question asks for, and use ORDER BY.")
	case grouped && wantsOneFigure:
		d.doubt("it gives a figure for each group, where you asked for one", "Do not use GROUP BY.")
	case d.tree.Root.Limit != nil && !ranks && len(numbersIn(d.question)) == 0:
		d.doubt("it keeps only the first rows", "Do not use LIMIT.")
	}
}

// looseColumns finds a column beside a total, with no groups to say which row it comes from.
func (d *doubter) looseColumns() {
	s := d.root
	at := slices.IndexFunc(s.Items, func(item *sqltree.Item) bool { return item.Expr.Kind == sqltree.Column })
	totals := slices.DeleteFunc(s.Aggregates(), func(e *sqltree.Expr) bool {
		return e.Is("MIN", "MAX") && !d.asks(cueEach)
	})
	if at < 0 || len(totals) == 0 || len(s.GroupBy) > 0 {
		return
	}
	if loose := s.Items[at].Expr; !s.Where.Has(func(e *sqltree.Expr) bool { return sqltree.Same(e, loose) }) {
		d.doubt(sprintf("it shows one %s beside a figure for all of them", words.Plain(loose.Text)),
			sprintf("For a figure for each, use GROUP BY %s.", d.tree.Text(loose.Span)))
	}
}

// mislabelledGroups finds groups that go by one column and are labelled with a finer one, such as
// countries that are labelled with a customer's name.
func (d *doubter) mislabelledGroups() {
	s := d.root
	if len(s.GroupBy) != 1 ||
		slices.ContainsFunc(s.Aggregates(), func(e *sqltree.Expr) bool { return e.Is("MIN", "MAX") }) ||
		slices.ContainsFunc(s.Items, func(item *sqltree.Item) bool { return sqltree.Same(item.Expr, s.GroupBy[0]) }) {
		return
	}
	key, stored := s.GroupBy[0].Origin()
	for _, item := range s.Items {
		shown, isColumn := item.Expr.Origin()
		if !stored || !isColumn || shown.Table != key.Table ||
			d.Schema.Profile.Column(shown).Distinct <= d.Schema.Profile.Column(key).Distinct {
			continue
		}
		d.doubt(sprintf("it labels each %s with just one %s", plain(key), plain(shown)),
			"Select the column that you group by.")
		return
	}
}

// pointlessTotals finds a sum or an average of a column that holds no amounts.
func (d *doubter) pointlessTotals() {
	for _, e := range d.parts {
		if e.Is("SUM", "AVG") && len(e.Args) == 1 {
			if field, stored := e.Args[0].Origin(); stored && !d.Schema.IsMeasure(field) &&
				d.Schema.Profile.Column(field).Distinct > 2 {
				d.doubt("it does arithmetic on "+plain(field)+", which is not an amount",
					"Do not add up or average "+d.spell(field)+".")
			}
		}
	}
}

// singleRowGroups finds a count of groups that each have one row.
func (d *doubter) singleRowGroups() {
	for _, s := range d.tree.Selects {
		ranksCount := s.Having.HasAggregate() || slices.ContainsFunc(
			s.Ordering(), func(order sqltree.Order) bool { return order.Expr.Meaning().Is("COUNT") })
		if !ranksCount && !d.asks(cueEach) ||
			!slices.ContainsFunc(s.Aggregates(), func(e *sqltree.Expr) bool { return e.Is("COUNT") }) {
			continue
		}
		for _, group := range s.GroupBy {
			field, stored := group.Origin()
			if r := group.Meaning().Relation; stored && r != nil && d.Schema.Profile.Column(field).Unique &&
				s.Pins(r) && (ranksCount || field.IsKey()) {
				d.doubt("it counts each "+thing(field.Table)+" only once",
					"Count in a table that has many rows for each.")
				return
			}
		}
	}
}

func (d *doubter) oneRowRepeated() {
	rows := d.outcome.Rows
	if len(rows) > 2 && len(d.root.From) > 1 &&
		!slices.ContainsFunc(rows, func(row []source.Value) bool { return !slices.Equal(row, rows[0]) }) {
		d.doubt("all its rows are the same, which a wrong join often causes", "")
	}
}

func (d *doubter) nothingFound() {
	// A count of zero from one table is an ordinary answer.
	isJoined := len(d.root.From) > 1 || len(d.tree.Selects) > 1
	if d.outcome.Empty() || d.outcome.FoundNothing() && isJoined {
		d.doubt("finding nothing often means that the question was misread", "")
	}
}
