package reconcile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// Bridge leads from the left table's total to the right one's. It is stored, and scripts depend on its JSON.
type Bridge struct {
	Pairing Pairing `json:"pairing"`
	// Lines begins with the left total and ends with the right one, which is the sum of all those before it.
	Lines  []Line   `json:"lines"`
	Likely []Likely `json:"likely"`
}

// Line is a total, or a class of rows with what it adds to the left total.
type Line struct {
	// Class is empty for a total.
	Class     Class  `json:"class"`
	Title     string `json:"title"`
	LeftRows  int    `json:"left_rows"`
	RightRows int    `json:"right_rows"`
	// Amount has exact digits. It is empty if no amounts were compared.
	Amount string `json:"amount"`
}

// Reconciliation is two tables that have been read and paired.
type Reconciliation struct {
	Bridge
	// SQL shows the pairing and the two queries. It is not one statement.
	SQL string
	// Caveats names what was not compared.
	Caveats []string

	matcher matcher
	// groups counts those of each class, and respelled the ones whose keys are not written the same.
	groups    map[Class]int
	respelled int
}

const statementOpening = "-- reconcile: "

// Run reads and pairs two tables. With describes, it also reads the columns that Rows shows beside those compared.
func Run(ctx context.Context, s Subject, pairing Pairing, describes bool) (*Reconciliation, error) {
	p, tables, err := pairing.bind(s.Schema)
	if err != nil {
		return nil, err
	} else if err := p.check(); err != nil {
		return nil, err
	}
	r := &Reconciliation{Bridge: Bridge{Pairing: p}, SQL: statement(s, p), groups: map[Class]int{}, Caveats: []string{}}
	r.matcher.Pairing = &r.Pairing
	err = inParallel(ctx, func(ctx context.Context, side int) (err error) {
		r.matcher.entries[side], err = s.newReader(&p, side, tables[side], describes).read(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	r.build()
	r.addCaveats(tables)
	return r, ctx.Err()
}

// statement shows how a pairing reads its tables.
func statement(s Subject, p Pairing) string {
	var keys, queries [2]string
	for side := range keys {
		var names []string
		for _, key := range p.Keys {
			names = append(names, *key.at(side))
		}
		table := s.Schema.Table(p.side(side).Table)
		keys[side] = strings.TrimSuffix(table.Name+"."+strings.Join(names, ", "), ".")
		queries[side] = s.selection(table, s.newReader(&p, side, table, false).columns)
	}
	heading := strings.Join(strings.Fields(keys[0]+" = "+keys[1]), " ")
	return statementOpening + heading + "\n" + queries[0] + ";\n" + queries[1]
}

func (p Pairing) title(class Class) string {
	if len(p.compared()) == 0 && (class == Agrees || class == InTotal) {
		return map[Class]string{Agrees: "In both", InTotal: "In both, on several rows"}[class]
	}
	return map[Class]string{
		OnlyLeft: "Only in " + p.Left.Table, OnlyRight: "Only in " + p.Right.Table, Differs: "Amounts differ",
		Duplicates: "Duplicates", Timing: "Timing", OtherCurrency: "Currencies differ",
		Tolerated:    "Within the tolerance",
		OthersDiffer: "Other columns differ", InTotal: "Agree in total, on several rows", Agrees: "Agree",
	}[class]
}

func (r *Reconciliation) build() {
	type tally struct {
		rows   [2]int
		amount money
	}
	p, tallies := r.Pairing, make([]tally, len(classes))
	var alone [2][]unpaired
	var totals [2]money
	r.matcher.visit = func(class Class, g group, _ string) {
		t := &tallies[slices.Index(classes, class)]
		t.amount += g.difference()
		r.groups[class]++
		for side := range g {
			t.rows[side], totals[side] = t.rows[side]+len(g[side]), totals[side]+g.sum(side)
			if len(g[1-side]) == 0 && class != Duplicates && g[side][0].key != "" && len(alone[side]) < maxUnpaired {
				alone[side] = append(alone[side], unpaired{strings.Split(g[side][0].written, separator), g.sum(side)})
			}
		}
		if len(g[0]) > 0 && len(g[1]) > 0 && g[0][0].written != g[1][0].written &&
			loose(g[0][0].written) == loose(g[1][0].written) {
			r.respelled++
		}
	}
	r.matcher.run()
	line := func(class Class, title string, t tally) {
		l := Line{Class: class, Title: title, LeftRows: t.rows[0], RightRows: t.rows[1]}
		if p.Left.Amount != "" {
			l.Amount = t.amount.value().Text
		}
		r.Lines = append(r.Lines, l)
	}
	line("", "Total of "+p.Left.Table, tally{[2]int{len(r.matcher.entries[0]), 0}, totals[0]})
	for i, class := range classes {
		if r.groups[class] > 0 {
			line(class, p.title(class), tallies[i])
		}
	}
	line("", "Total of "+p.Right.Table, tally{[2]int{0, len(r.matcher.entries[1])}, totals[1]})
	hasParts := func(u unpaired) bool { return len(u.parts) != len(p.Keys) }
	r.Likely = likelyMatches([2][]unpaired{
		slices.DeleteFunc(alone[0], hasParts), slices.DeleteFunc(alone[1], hasParts),
	})
}

func (r *Reconciliation) addCaveats(tables [2]*source.Table) {
	var left, currencies []string
	for side, table := range tables {
		used, unused := r.Pairing.columns(side), []string{}
		for _, column := range table.Columns {
			if !slices.ContainsFunc(used, func(name *string) bool { return *name == column.Name }) {
				unused = append(unused, column.Name)
			}
		}
		if table.HidesColumns {
			unused = append(unused, "whatever is hidden")
		}
		if len(unused) > 0 {
			left = append(left, words.Clip(words.List(unused, "and"), 200)+" in "+table.Name)
		}
		for _, e := range r.matcher.entries[side] {
			if e.currency != "" && len(currencies) < 5 && !slices.Contains(currencies, e.currency) {
				currencies = append(currencies, e.currency)
			}
		}
	}
	if len(currencies) > 1 && r.Pairing.Left.Amount != "" {
		r.Caveats = append(r.Caveats, "The totals take amounts in "+words.List(currencies, "and")+" as they stand, "+
			"and convert none.")
	}
	if left != nil {
		r.Caveats = append(r.Caveats, "Not compared: "+strings.Join(left, "; ")+".")
	}
}

// Sentence words the outcome. It counts keys, or rows where there are none.
func (r *Reconciliation) Sentence() string {
	p, compared := r.Pairing, words.Clip(words.List(r.Pairing.compared(), "and"), 200)
	text := ""
	if left, right := r.Lines[0], r.Lines[len(r.Lines)-1]; left.Amount != "" {
		a, _ := numberIn(source.TextValue(left.Amount))
		b, _ := numberIn(source.TextValue(right.Amount))
		text = fmt.Sprintf("The total is %s in %s and %s in %s. ", words.Amount(a), p.Left.Table, words.Amount(b),
			p.Right.Table)
	}
	agreeing := [2]string{"agrees in " + compared, "agree in " + compared}
	inTotal := [2]string{"agrees only in total", "agree only in total"}
	if compared == "" {
		agreeing, inTotal = [2]string{"is in both", "are in both"}, [2]string{"repeats", "repeat"}
	}
	verbs := map[Class][2]string{
		Agrees: agreeing, InTotal: inTotal, Differs: {"differs in amount", "differ in amount"},
		OnlyLeft:   {"is only in " + p.Left.Table, "are only in " + p.Left.Table},
		OnlyRight:  {"is only in " + p.Right.Table, "are only in " + p.Right.Table},
		Duplicates: {"has a duplicate", "have duplicates"}, Timing: {"differs in timing", "differ in timing"},
		OtherCurrency: {"differs in currency", "differ in currency"},
		Tolerated:     {"is within the tolerance", "are within the tolerance"},
		OthersDiffer:  {"differs in another column", "differ in other columns"},
	}
	var parts []string
	for _, class := range classes {
		if count := r.groups[class]; count > 0 {
			parts = append(parts, words.Number(count)+" "+verbs[class][min(count-1, 1)])
		}
	}
	if parts == nil {
		return "Neither table has any rows."
	}
	if text += "Paired by " + p.pairedBy() + ": " + words.List(parts, "and") + "."; compared == "" {
		text += " No values were compared."
	}
	if r.respelled > 0 {
		text += " Keys that differ only by zeros, case or spaces were paired: " + words.Number(r.respelled) + "."
	}
	return text
}

// Table gives the bridge as rows.
func (b Bridge) Table() source.Feed {
	columns := []string{"Line", "Rows in " + b.Pairing.Left.Table, "Rows in " + b.Pairing.Right.Table}
	if b.Pairing.Left.Amount != "" {
		columns = append(columns, "Amount")
	}
	var rows [][]source.Value
	for _, l := range b.Lines {
		row := []source.Value{
			source.TextValue(l.Title), source.IntegerValue(int64(l.LeftRows)), source.IntegerValue(int64(l.RightRows)),
		}
		if l.Amount != "" {
			row = append(row, source.ExactValue(l.Amount))
		}
		rows = append(rows, row)
	}
	return source.RowsFeed(columns, rows)
}

// Method gives the outcome, the pairing and the caveats, a sentence on each row.
func (r *Reconciliation) Method() source.Feed {
	var rows [][]source.Value
	for _, sentence := range slices.Concat([]string{r.Sentence()}, r.Pairing.Says(), r.Caveats) {
		rows = append(rows, []source.Value{source.TextValue(sentence)})
	}
	return source.RowsFeed([]string{"How this was worked out"}, rows)
}

// Rows gives the rows of one class, with those that belong together next to each other. The first of them has the
// difference that they make, so that this column adds up to the class's line. It is not safe for concurrent use.
func (r *Reconciliation) Rows(class Class) source.Feed {
	p := r.Pairing
	columns := []string{"Table", "Key", "Date", "Amount", "Difference", "Remark", "Other columns"}
	isShown := []bool{true, len(p.Keys) > 0, p.Left.Date != "", p.Left.Amount != "", p.Left.Amount != "", true, true}
	return func(ctx context.Context, sink source.Sink) error {
		err := sink.Begin(only(columns, isShown))
		r.matcher.visit = func(found Class, g group, remark string) {
			difference := g.difference().value()
			for side := 0; side < len(g) && found == class; side++ {
				for i := 0; i < len(g[side]) && err == nil && ctx.Err() == nil; i++ {
					err = sink.Row(only(r.row(side, g[side][i], difference, remark), isShown))
					difference, remark = source.Value{}, ""
				}
			}
		}
		r.matcher.run()
		if err == nil {
			return ctx.Err()
		}
		return source.Enough(err)
	}
}

func (r *Reconciliation) row(side int, e *entry, difference source.Value, remark string) []source.Value {
	var date, amount source.Value
	if e.day != 0 {
		date = source.TextValue(e.day.String())
	}
	if !e.isUnread {
		amount = e.amount.value()
	}
	about := ""
	for i, text := range strings.Split(e.others, separator)[:len(r.Pairing.Others)] {
		about += *r.Pairing.Others[i].at(side) + ": " + text + "; "
	}
	return []source.Value{
		source.TextValue(r.Pairing.side(side).Table), source.TextValue(strings.ReplaceAll(e.written, separator, ", ")),
		date, amount, difference, source.TextValue(remark), source.TextValue(strings.TrimSuffix(about+e.about, "; ")),
	}
}

func only[T any](all []T, isShown []bool) (shown []T) {
	for i, item := range all {
		if isShown[i] {
			shown = append(shown, item)
		}
	}
	return shown
}
