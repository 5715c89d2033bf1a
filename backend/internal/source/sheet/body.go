package sheet

import (
	"math"
	"slices"
	"strings"
)

// Reason says why rows are left out. It is a phrase that completes "They are left out, since they …".
type Reason string

const (
	aboveTable Reason = "stand above the table"
	ofUnits    Reason = "hold only units or a rule"
	repeated   Reason = "repeat the headings"
	total      Reason = "hold a total"
	remark     Reason = "hold a note"
)

const maxTrailingRows = 50

// body takes in the rows below the headings, and separates the data from totals and notes.
type body struct {
	frame
	sheet    *Sheet
	keepAll  bool
	headings []string
	// held are the latest rows that may be notes. They count as data if more data follows them.
	held []row
	// all holds the sum of each column so far, and lately its sum since the last total. Each sum
	// is kept twice: read with a decimal point, and with a decimal comma.
	all, lately [][2]float64
	sinceTotal  int
	afterTotal  bool
	// labelled counts the rows of data whose first value is a word.
	labelled int
}

func (b *body) add(r *row) {
	switch {
	case b.keepAll:
	case r.isRule(), r.isComment() && r.filled < b.usual && r.width < len(b.headings):
		b.sheet.leaveOut(r, remark)
		return
	case len(b.headings) > 1 && r.values[0].text == b.headings[0] && slices.Equal(r.texts(), b.headings):
		b.sheet.leaveOut(r, repeated)
		return
	case b.isTotal(r):
		b.flush()
		b.sheet.leaveOut(r, total)
		clear(b.lately)
		b.sinceTotal, b.afterTotal = 0, true
		return
	case b.mayTrail(r):
		if b.held = append(b.held, r.clone()); len(b.held) > maxTrailingRows {
			b.flush()
		}
		return
	}
	b.flush()
	b.keep(r)
}

func (b *body) flush() {
	for i := range b.held {
		b.keep(&b.held[i])
	}
	b.held = b.held[:0]
}

func (b *body) keep(r *row) {
	for len(b.all) < len(r.values) {
		b.all, b.lately = append(b.all, [2]float64{}), append(b.lately, [2]float64{})
	}
	for i := range r.values {
		if v := &r.values[i]; v.class == number {
			for reading, amount := range [2]float64{v.amount(false), v.amount(true)} {
				b.all[i][reading] += amount
				b.lately[i][reading] += amount
			}
		}
	}
	if b.sinceTotal, b.afterTotal = b.sinceTotal+1, false; r.label().class == word {
		b.labelled++
	}
	if isLabel(r.label().text, totalWords) && !b.keepAll && b.sheet.Doubtful == 0 {
		b.sheet.Doubtful = r.line
	}
	b.sheet.count(r)
}

var (
	totalWords = []string{
		"total", "totals", "grand total", "subtotal", "sub-total", "sub total", "sum", "summe", "gesamt",
		"gesamtsumme", "gesamtergebnis", "zwischensumme", "totaal", "totale", "total général", "total general",
		"suma", "summa", "razem", "i alt", "итого", "всего", "合計", "合计", "总计",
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

// isTotal reports whether a row is a total of the rows above it. It checks the
// arithmetic as well as the label, since a firm may be called Total.
func (b *body) isTotal(r *row) bool {
	label := r.label()
	if label.class == number {
		// A row with no label can be a total only if every row above it has a label.
		return b.labelled == b.sheet.Rows && b.sinceTotal >= 3 && b.words(r) == 0 && b.addsUp(r, 0)
	}
	first, _, _ := strings.Cut(label.text, " ")
	last := label.text[strings.LastIndexByte(label.text, ' ')+1:]
	if !isLabel(first, totalWords) && !isLabel(last, totalWords) && !isLabel(label.text, totalWords) {
		return false
	}
	return b.words(r) == 1 && b.addsUp(r, 0) && (b.sheet.Rows > 1 || r.filled < b.usual)
}

func (*body) words(r *row) (count int) {
	for _, v := range r.values {
		if v.class == word || v.class == date {
			count++
		}
	}
	return count
}

// addsUp reports whether some number in a row is the sum of the numbers above it.
// slack is the relative error that is allowed.
func (b *body) addsUp(r *row, slack float64) bool {
	for i, v := range r.values[:min(len(r.values), len(b.all))] {
		for reading, amount := range [2]float64{v.amount(false), v.amount(true)} {
			allowed := max(slack, 1e-9)*math.Abs(amount) + 0.0051
			if v.class == number && amount != 0 &&
				min(math.Abs(amount-b.all[i][reading]), math.Abs(amount-b.lately[i][reading])) <= allowed {
				return true
			}
		}
	}
	return false
}

// mayTrail reports whether a row could be a note or a summary, if it turns out to be at the end of the table.
func (b *body) mayTrail(r *row) bool {
	if isLabel(r.label().text, summaryWords) && b.words(r) == 1 {
		return true
	}
	if 2*r.filled > b.usual && r.filled > 1 || b.usual == 1 {
		return false
	}
	fitting, _ := b.fit(r)
	return fitting == 0 || r.afterGap && r.label().class == word || len(b.held) > 0 && r.label().class == word
}

var noteOpenings = []string{
	"source", "note", "*", "©", "copyright", "generated", "exported", "printed", "end of", "page ", "quelle", "# ",
}

// end finishes the table. It finds the first held row that is clearly not data,
// and leaves out that row and all after it.
func (b *body) end() {
	misplaced := slices.ContainsFunc(b.held, func(r row) bool {
		_, other := b.fit(&r)
		return other > 0 && r.at(0).class == blank
	})
	first := slices.IndexFunc(b.held, func(r row) bool {
		text := strings.ToLower(r.label().text)
		if isLabel(text, summaryWords) {
			return b.sheet.Rows > 0 && (b.afterTotal || r.afterGap || r.filled < b.usual ||
				b.addsUp(&r, 0.02) || len(b.classes) > 0 && b.classes[0] != word)
		}
		_, other := b.fit(&r)
		return b.sheet.Rows > 0 && (misplaced || other > 0 || r.afterGap || b.afterTotal ||
			slices.ContainsFunc(noteOpenings, func(opening string) bool { return strings.HasPrefix(text, opening) }))
	})
	if first >= 0 {
		for _, r := range b.held[first:] {
			b.sheet.leaveOut(&r, map[bool]Reason{true: total, false: remark}[isLabel(r.label().text, summaryWords)])
		}
		b.held = b.held[:first]
	}
	b.flush()
}
