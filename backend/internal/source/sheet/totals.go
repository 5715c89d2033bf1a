package sheet

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
)

// Totals is what came of comparing a block's own totals with its rows.
type Totals struct {
	// Agreeing counts the totals that are the sums of their rows, and Last is the last of those.
	Agreeing int
	Last     Comparison
	// Differing is the first total that is no such sum. Its Line is zero if there is none.
	Differing Comparison
	// Doubtful is the line of the first row that is labelled as a total but was kept as data, or zero.
	Doubtful int
}

// Comparison sets a total beside some rows.
type Comparison struct {
	Line, Rows           int
	Columns              []int
	IsRounded, IsVisible bool
	// Written is what the first of the Columns has on that line, and Sum what the rows add up to.
	Written string
	Sum     float64
}

// totals is the part of a body that finds the rows which are sums of others. It goes by arithmetic, backed by a
// formula, a style, an empty cell or a word. None is enough alone: 10, 20 and 30 may be chance, and a firm may be
// called Total.
type totals struct {
	ledger ledger
	// learnt holds the words that this table gives its totals, in whatever language.
	learnt []string
	// gappy marks the columns in which a row of data has had no value. hasBoldData is set if one has been bold.
	gappy       []bool
	hasBoldData bool
	// level and group are those of the latest row of data, and of the latest label in the first column.
	level int
	group []byte
	// first is a row that is called a total and stands above all others. It is judged at the end.
	first      *row
	afterTotal bool
}

var (
	totalWords = []string{
		"total", "totals", "grand total", "subtotal", "sub-total", "sub total", "sum", "summe", "gesamt",
		"gesamtsumme", "gesamtergebnis", "zwischensumme", "ergebnis", "totaal", "subtotaal", "totale", "total général",
		"total general", "sous-total", "totaux", "suma", "summa", "razem", "i alt", "итого", "всего", "合計", "合计",
		"总计", "小計", "小计",
	}
	summaryWords = append([]string{
		"average", "mean", "median", "count", "min", "max", "minimum", "maximum", "overall",
	}, totalWords...)
)

func isLabel(text string, labels []string) bool {
	text = strings.TrimRight(text, ": ")
	for _, label := range labels {
		if len(label) == len(text) && strings.EqualFold(label, text) {
			return true
		}
	}
	return false
}

// callsItselfTotal reports whether a cell begins or ends with a word for a total.
func (r *row) callsItselfTotal(learnt []string) bool {
	return slices.ContainsFunc(r.values, func(v value) bool {
		first, _, _ := strings.Cut(v.text, " ")
		last := v.text[strings.LastIndexByte(v.text, ' ')+1:]
		return v.class == word && slices.ContainsFunc([]string{first, last, v.text}, func(part string) bool {
			return isLabel(part, totalWords) || isLabel(part, learnt)
		})
	})
}

// learnTotals finds the words that stand in several rows which add up, and in no others.
func (t *totals) learnTotals(head []row) {
	var trial ledger
	counts := map[string]int{}
	for i := range head {
		r := &head[i]
		m := trial.match(r, exactly)
		addsUp := m.count > 0 && m.count == r.amounts()
		for _, v := range r.values {
			for part := range strings.FieldsSeq(strings.TrimRight(v.text, ":")) {
				if v.class == word && addsUp {
					counts[part] += one(m.rows > 1)
				} else if v.class == word {
					counts[part] = math.MinInt / 2
				}
			}
		}
		if addsUp && (m.rows > 1 || len(trial.earlier) > 0) {
			trial.mark()
		} else {
			trial.add(r)
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count < 2 })
	t.learnt = slices.Collect(maps.Keys(counts))
}

// addUp takes in a row of data.
func (b *body) addUp(r *row) {
	for len(b.gappy) < len(r.values) {
		b.gappy = append(b.gappy, b.ledger.rows > 0)
	}
	for i := range b.gappy {
		b.gappy[i] = b.gappy[i] || r.at(i).class == blank
	}
	b.ledger.add(r)
	b.level, b.hasBoldData, b.afterTotal = r.level(), b.hasBoldData || r.style.Bold, false
	if r.values[0].class == word {
		b.group = append(b.group[:0], r.values[0].text...)
	}
	if found := &b.block.Totals; found.Doubtful == 0 && !b.keepAll && r.chosen == "" &&
		isLabel(r.label().text, totalWords) {
		found.Doubtful = r.line
	}
}

// isSparse reports whether a row lacks a label that every row of data has had.
func (b *body) isSparse(r *row) bool {
	for i, isGappy := range b.gappy {
		if !isGappy && r.at(i).class == blank && (i == 0 || i >= len(b.classes) || b.classes[i] != number) {
			return true
		}
	}
	return false
}

// isTelling reports whether a match is unlikely to be chance.
func (m match) isTelling() bool {
	return m.rows > 1 && (m.largest >= 100 || m.largest != math.Trunc(m.largest) || m.rows > 2 && m.largest >= 10)
}

// takeTotal leaves a row out if it is a total, and reports whether it did.
func (b *body) takeTotal(r *row) bool {
	if b.ledger.rows == 0 && b.first == nil && len(r.style.Sums) == 0 && r.words() == 1 && r.amounts() > 0 &&
		isLabel(r.label().text, totalWords) {
		b.first = new(r.clone())
		return true
	}
	m := b.ledger.match(r, rounded)
	if !b.isTotal(r, m) {
		return false
	}
	b.flush()
	b.leaveOutTotal(r, m)
	return true
}

func (b *body) isTotal(r *row, m match) bool {
	isSparse, isHeavier := b.isSparse(r), r.style.Bold && !b.hasBoldData || r.level() < b.level
	column := r.labelColumn()
	isMisplaced := r.label().class == word && column < len(b.classes) && b.classes[column] != word
	switch {
	case r.line == b.totalLine, len(r.style.Sums) > 0 && (m.count > 0 || isSparse || r.words() <= 1):
		return true
	case b.ledger.rows == 0, m.count == 0 && !isSparse && !isHeavier && !isMisplaced:
		return false
	}
	holdsMost, holdsAll := 2*m.count >= r.amounts() && m.count > 0, m.count == r.amounts() && m.count > 0
	if r.callsItselfTotal(b.learnt) {
		isPlain := slices.ContainsFunc(r.values, func(v value) bool { return isLabel(v.text, totalWords) })
		looksSo := r.words() == 1 && r.filled > 1 && (isSparse && (isPlain || m.count > 0) || isHeavier || isMisplaced)
		return looksSo || holdsMost && (m.rows > 1 || isSparse || b.block.Totals.Agreeing > 0 ||
			isPlain && r.words() > 1)
	}
	label := r.values[0].text
	extendsGroup := len(b.group) > 0 && strings.Contains(" "+label+" ", " "+string(b.group)+" ") &&
		len(label) > len(b.group)
	switch {
	case m.isRounded && !isHeavier:
		return false
	case isHeavier || extendsGroup && isSparse:
		return holdsMost && (m.rows > 1 || isSparse || b.block.Totals.Agreeing > 0)
	case isSparse || isMisplaced:
		return holdsMost && m.isTelling() || holdsAll && r.words() == 0 && m.rows > 1
	}
	return holdsAll && m.count > 1 && m.rows > 2
}

// mayClose reports whether a row would be a total if no data followed it.
func (b *body) mayClose(r *row) bool {
	if r.values[0].class != word || b.ledger.rows < 3 {
		return false
	}
	m := b.ledger.matchSince(checkpoint{}, r, exactly)
	return m.isTelling() && m.count == r.amounts() && r.words() == 1
}

func (b *body) leaveOutTotal(r *row, m match) {
	b.block.leaveOut(r, total)
	found := &b.block.Totals
	column := slices.IndexFunc(r.values, func(v value) bool { return v.isAmount() })
	if m.count > 0 {
		found.Agreeing++
		found.Last = Comparison{
			Line: r.line, Rows: m.rows, Columns: m.columns, IsRounded: m.isRounded, IsVisible: m.isVisible,
			Written: strings.Clone(r.values[m.columns[0]].text),
		}
	} else if column >= 0 && found.Differing.Line == 0 && b.ledger.rows > 0 && r.callsItselfTotal(nil) {
		var start checkpoint
		if last := len(b.ledger.earlier) - 1; last >= 0 && b.ledger.earlier[last].rows < b.ledger.rows {
			start = b.ledger.earlier[last]
		}
		found.Differing = Comparison{
			Line: r.line, Rows: b.ledger.rows - start.rows, Columns: []int{column},
			Written: strings.Clone(r.values[column].text), Sum: b.ledger.all.at(column, 0) - start.all.at(column, 0),
		}
	}
	b.leave(m.rows)
	b.ledger.mark()
	b.afterTotal = true
}

// settleFirst judges a total that stands above its rows.
func (b *body) settleFirst() {
	if b.first == nil {
		return
	}
	if m := b.ledger.matchSince(checkpoint{}, b.first, rounded); m.count > 0 && m.rows > 1 {
		b.leaveOutTotal(b.first, m)
		return
	}
	b.block.Outlined = 0
	b.addUp(b.first)
	b.block.count(b.first)
}

// checkTotals says how the block's own totals compare with its rows.
func (t *Table) checkTotals() {
	named := func(c Comparison) string {
		var names []string
		for _, column := range t.Columns {
			if slices.Contains(c.Columns, column.from) {
				names = append(names, words.Quoted(column.Name))
			}
		}
		return words.Clip(words.List(names, "and"), 200)
	}
	found := t.Totals
	if last := found.Last; found.Agreeing > 0 {
		check := fmt.Sprintf("The sheet’s own total on line %d agrees with the sum of its %s in %s", last.Line,
			words.Count(last.Rows, "row"), named(last))
		if len(last.Columns) == 1 {
			check += ": " + last.Written
		}
		if last.IsRounded {
			check += ", apart from rounding"
		}
		if last.IsVisible {
			check += ", if the hidden rows are left out"
		}
		if check += "."; found.Agreeing > 1 {
			check += " " + words.Count(found.Agreeing-1, "other total") + " agreed too."
		}
		t.Checks = append(t.Checks, check)
	}
	if differing := found.Differing; differing.Line > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("The sheet’s own total on line %d is %s in %s, but the %s above it "+
			"add up "+
			"to %s. Check whether rows are missing.", differing.Line, differing.Written, named(differing),
			words.Count(differing.Rows, "row"), words.Amount(differing.Sum)))
	}
	if found.Doubtful > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("Line %d is called a total, but is not the sum of the rows above it. "+
			"It is kept, and counts in every sum.", found.Doubtful))
	}
}
