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
	if d.asks(words.HowMany) && !showsFigure && !d.showsMeasure() {
		d.doubt("it gives no count").Fix = d.counted()
		return
	}
	for _, need := range []struct {
		asked, done bool
		lack        string
	}{
		{
			d.asks(words.Counting), d.uses("COUNT", "SUM") || d.showsMeasure() || d.usesColumnCalled(
				"num", "number", "count"), "it does not count anything",
		},
		{
			d.asks(words.Averaging), d.uses("AVG", "/") || d.usesColumnCalled("average", "avg", "mean"),
			"it does not work out an average",
		},
		{
			d.asks(words.Totalling), d.uses("SUM", "TOTAL", "COUNT", "+") || d.usesColumnCalled("total") && !d.groups(),
			"it does not add anything up",
		},
		{
			d.asks(words.Sharing), d.uses("/", "AVG") || d.usesColumnCalled(
				"percent", "percentage", "pct", "share", "ratio", "rate"), "it does not work out a share",
		},
		{d.asks(words.Each) && showsFigure, d.groups() || d.uses("/"), "it gives one figure, and not one for each"},
		{d.asks(words.Sorting), d.sorts(), "it is not sorted"},
		{
			d.asks(words.Comparing), d.uses("<", "<=", ">", ">=", "BETWEEN", "-", "/", "EXISTS") || d.asks(
				words.Having) || d.groups() && d.root.Having == nil && !d.asks(words.Threshold), "it compares nothing",
		},
		{
			d.asks(words.Containing), d.uses("LIKE", "GLOB", "INSTR", "SUBSTR", "REGEXP") || !d.asks(words.Spelling),
			"it does not search within text",
		},
		{d.asks(words.Benchmark), len(d.tree.Selects) > 1, "it does not work out the figure to compare with"},
		{
			d.asks(words.Threshold) && d.countsNamedTable(),
			d.uses("COUNT") && (d.root.Having != nil || len(d.tree.Selects) > 1), "it does not count for each one",
		},
	} {
		if need.asked && !need.done {
			d.doubt("%s", need.lack)
		}
	}
	if d.asks(words.CountingDistinct) && d.uses("COUNT") && !d.groups() &&
		!strings.Contains(strings.ToUpper(d.tree.SQL), "DISTINCT") {
		doubt := d.doubt("it counts repeats too")
		if e := d.root.Items[0].Expr; e.Is("COUNT") && len(e.Args) == 1 && e.Args[0].Kind == sqltree.Column {
			doubt.Fix = []sqltree.Edit{sqltree.Insert(e.Args[0].Start, "DISTINCT ")}
		}
	}
}

// counted turns a list of things into their number.
func (d *doubter) counted() []sqltree.Edit {
	q := d.tree.Root
	if len(q.With) > 0 || len(d.root.Items) > 1 || d.asks(words.Grouping) || q.Limit != nil {
		return nil
	}
	return replace(q.Span, "SELECT COUNT(*) FROM ("+d.tree.Edited()+")")
}

// countsNamedTable reports whether a threshold is on rows ("more than 2 orders") and not on a stored amount.
func (d *doubter) countsNamedTable() bool {
	counted := words.Threshold.Last(d.question)
	return counted == "once" || slices.ContainsFunc(d.Reading.Tables, func(table *source.Table) bool {
		return slices.Contains(words.Stems(table.Name), words.Singular(counted))
	})
}

// rankings checks a question for the most or the least of something.
func (d *doubter) rankings() {
	if !words.Ranks(d.question) {
		return
	}
	picks := d.uses("MAX", "MIN", "RANK", "DENSE_RANK", "ROW_NUMBER") ||
		d.anySelect(func(s *sqltree.Select) bool { return s.Query.Limit != nil && len(s.Query.OrderBy) > 0 })
	switch q := d.tree.Root; {
	case !picks && len(q.OrderBy) > 0 && (d.asks(words.Sorting) || len(numbersIn(d.question)) > 0):
	case !picks && len(q.OrderBy) > 0:
		d.doubt("it does not pick the first one").Fix = []sqltree.Edit{sqltree.Insert(q.End, " LIMIT 1")}
	case !picks &&
		!d.usesColumnCalled("highest", "lowest", "max", "min", "maximum", "minimum", "first", "last", "top", "best"):
		doubt, shown := d.doubt("it does not pick the highest or lowest"), d.root.Items[0].Expr
		if high := d.asks(words.Largest); d.isSimple() && len(d.root.Items) == 1 && d.showsMeasure() &&
			high != d.asks(words.Smallest) && !d.groups() {
			doubt.Fix = replace(shown.Span,
				map[bool]string{true: "MAX(", false: "MIN("}[high]+d.tree.Text(shown.Span)+")")
		}
	case d.asks(words.Commonest) && d.ranksByCount() && !d.groups() && !d.uses("COUNT"):
		d.doubt("it does not count for each one")
	}
	d.direction()
}

// ranksByCount reports whether "most" is followed by things to count.
func (d *doubter) ranksByCount() bool {
	next := words.Singular(words.Commonest.Next(d.question))
	return slices.Contains([]string{"common", "popular", "frequent", "frequently", "often", "time"}, next) ||
		slices.ContainsFunc(d.Reading.Tables, func(table *source.Table) bool {
			return slices.Contains(words.Stems(table.Name), next)
		})
}

// direction finds a ranking that starts from the wrong end.
func (d *doubter) direction() {
	order := d.tree.Root.OrderBy
	if len(order) == 0 || d.tree.Root.Limit == nil || len(d.tree.Selects) > 1 {
		return
	}
	high, low := d.asks(words.Largest), d.asks(words.Smallest)
	if field, stored := order[0].Expr.Origin(); stored && slices.Contains(words.Stems(field.Column.Name), "age") {
		high, low = d.Reading.Says("oldest"), d.Reading.Says("youngest")
	} else if stored && slices.ContainsFunc(
		words.Stems(field.Column.Name), func(stem string) bool { return stem == "rank" || stem == "ranking" }) {
		return
	}
	if high != low && high != order[0].Descending {
		d.doubt("it starts from the wrong end").Fix = replace(order[0].Span,
			d.tree.Text(order[0].Expr.Span)+map[bool]string{true: " DESC"}[high])
	}
}

// unaskedOperations finds what the query does though nothing in the question calls for it.
func (d *doubter) unaskedOperations() {
	ranks := words.Ranks(d.question)
	onlyFigures := !slices.ContainsFunc(d.root.Items, func(item *sqltree.Item) bool {
		return !item.Expr.HasAggregate()
	})
	shows := func(names ...string) bool {
		return slices.ContainsFunc(d.root.Items, func(item *sqltree.Item) bool { return item.Expr.Is(names...) })
	}
	switch {
	case onlyFigures && shows("COUNT") && !d.asks(words.Counting, words.Summing, words.Sharing):
		d.doubt("it gives a count, which you did not ask for")
	case onlyFigures && shows("AVG") && !d.asks(words.Averaging, words.Sharing):
		d.doubt("it gives an average, which you did not ask for")
	case onlyFigures && shows("SUM") && !d.asks(words.Counting, words.Summing):
		d.doubt("it gives a total, which you did not ask for")
	case onlyFigures && shows("MAX", "MIN") && (!ranks || d.asks(words.Which)):
		d.doubt("it gives only the highest or lowest figure")
	case onlyFigures && len(d.root.GroupBy) > 0 && !ranks && !d.asks(words.Grouping):
		d.doubt("it gives a figure for each group, where you asked for one")
	case !onlyFigures && d.asks(words.HowMany) && len(d.root.GroupBy) > 0 && !ranks &&
		!d.asks(words.Grouping, words.OverTime):
		d.doubt("it gives a figure for each group, where you asked for one")
	case d.tree.Root.Limit != nil && !ranks && len(numbersIn(d.question)) == 0:
		d.doubt("it keeps only the first rows").Fix = replace(d.tree.Root.LimitSpan, "")
	}
}

// looseColumns finds a column beside a total, with no groups to say which row it comes from.
func (d *doubter) looseColumns() {
	s := d.root
	loose := slices.IndexFunc(s.Items, func(item *sqltree.Item) bool { return item.Expr.Kind == sqltree.Column })
	totals := slices.DeleteFunc(s.Aggregates(), func(e *sqltree.Expr) bool {
		return e.Is("MIN", "MAX") && !d.asks(words.Each)
	})
	if loose < 0 || len(totals) == 0 || len(s.GroupBy) > 0 ||
		s.Where.Has(func(e *sqltree.Expr) bool { return sqltree.Same(e, s.Items[loose].Expr) }) {
		return
	}
	doubt, end := d.doubt("it shows one %s beside a figure for all of them", words.Plain(s.Items[loose].Expr.Text)),
		s.FromSpan.End
	if s.Where != nil {
		end = s.Where.End
	}
	if d.asks(words.Grouping, words.Commonest) && d.isSimple() {
		doubt.Fix = []sqltree.Edit{sqltree.Insert(end, " GROUP BY "+d.tree.Text(s.Items[loose].Expr.Span))}
	}
}

// mislabelledGroups finds groups that go by one column and are labelled with a finer one, such as countries by a customer's name.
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
		doubt := d.doubt("it labels each %s with just one %s", plain(key), plain(shown))
		if d.Reading.Touches(key) && !d.Reading.Touches(shown) {
			doubt.Fix = replace(item.Span, d.tree.Text(s.GroupBy[0].Span))
		}
		return
	}
}

// pointlessTotals finds arithmetic on what is no amount, and an amount compared with a figure of another kind.
func (d *doubter) pointlessTotals() {
	for _, e := range d.parts {
		if e.Is("SUM", "AVG") && len(e.Args) == 1 {
			if field, stored := e.Args[0].Origin(); stored && !d.Schema.IsMeasure(field) &&
				d.Schema.Profile.Column(field).Distinct > 2 {
				d.doubt("it does arithmetic on %s, which is not an amount", plain(field))
			}
		}
	}
}

// singleRowGroups finds a count of groups that each have one row.
func (d *doubter) singleRowGroups() {
	for _, s := range d.tree.Selects {
		ranksCount := s.Having.HasAggregate() || slices.ContainsFunc(
			s.Ordering(), func(order sqltree.Order) bool { return order.Expr.Meaning().Is("COUNT") })
		if !ranksCount && !d.asks(words.Each) ||
			!slices.ContainsFunc(s.Aggregates(), func(e *sqltree.Expr) bool { return e.Is("COUNT") }) {
			continue
		}
		for _, group := range s.GroupBy {
			field, stored := group.Origin()
			if r := group.Meaning().Relation; stored && r != nil && d.Schema.Profile.Column(field).Unique &&
				s.Pins(r) && (ranksCount || field.IsKey()) {
				d.doubt("it counts each %s only once", words.Singular(words.Plain(field.Table.Name)))
				return
			}
		}
	}
}

func (d *doubter) oneRowRepeated() {
	rows := d.Outcome.Rows
	if len(rows) > 2 && len(d.root.From) > 1 &&
		!slices.ContainsFunc(rows, func(row []source.Value) bool { return !slices.Equal(row, rows[0]) }) {
		d.doubt("all its rows are the same, which a wrong join often causes")
	}
}

func (d *doubter) nothingFound() {
	rows := d.Outcome.Rows
	if d.Outcome.Empty() || len(
		rows) == 1 && len(rows[0]) == 1 && rows[0][0].Text == "0" && (len(d.root.From) > 1 || len(d.tree.Selects) > 1) {
		d.doubt("finding nothing often means that the question was misread").Fix = d.outerJoin()
	}
}
