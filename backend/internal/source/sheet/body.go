package sheet

import (
	"cmp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sheet/records"
)

const maxTrailingRows = 50

// body takes in the rows below the headings, and separates the data from totals, sections and notes.
type body struct {
	frame
	block    *Block
	keepAll  bool
	headings []string
	// totalLine is that of a named table's own totals, or zero.
	totalLine int
	// held are the latest rows that may be notes. They count as data or sections if more data follows them.
	held []row

	totals
	sections
	outline
}

// beginBody starts a block on its first rows. It returns how many of them stand above the body.
func (s *stream) beginBody(head []row) (*body, int) {
	block, own := s.newBlock()
	block.Area, block.Holes = records.Area{Top: head[0].line, Left: s.left, Right: s.right}, s.holes
	b := &body{block: block, keepAll: own.KeepAll || s.sheet.Tidy}
	switch named := s.named; {
	case s.sheet.Tidy:
		own.Heading = 1
	case named != nil:
		block.Title, block.isNamed, b.totalLine = named.Name, true, named.Bottom*one(named.Totalled)
		own.Heading = cmp.Or(own.Heading, named.Top*one(named.Headed), NoHeadings)
	}
	b.frame = findFrame(head, own.Heading)
	first, last := -1, -1
	if b.heading >= 0 {
		t := tiers{&b.frame, head, s.spans, s.left}
		first, last = t.find(own.Heading != 0)
		b.body, b.headings = max(b.body, last+1), head[b.heading].texts()
		block.Heading, block.Headings = head[b.heading].line, t.join(head[first:last+1])
		if s.separator != "" && !s.sheet.Tidy && first == last && lacksFirstHeading(head[last], head[b.body:]) {
			block.Headings = slices.Insert(block.Headings, 0, "row name")
			block.Remarks = append(block.Remarks, "Each row has one value more than there are headings, so its first "+
				"is read as the row’s name.")
		}
		block.Evidence = make([]Evidence, len(block.Headings))
	}
	for i := range head[:min(len(head), topRows)] {
		block.Top = append(block.Top, Line{head[i].line, words.Clip(head[i].summary(), exampleRunes)})
	}
	for i := range head[:b.body] {
		switch r := &head[i]; {
		case first <= i && i <= last:
			block.LeftOut = append(block.LeftOut, r.line)
			block.show(r, HeadingRole)
		case i > last && last >= 0:
			block.leaveOut(r, ofUnits)
		default:
			if block.leaveOut(r, aboveTable); r.isLone() && i == first-1 && !block.isNamed {
				b.title, block.Title = r.label().text, words.Clip(r.label().text, exampleRunes)
			}
		}
		block.Area.Bottom = head[i].line
	}
	block.Outlined = maxOutlined * one(!b.keepAll)
	b.learnTotals(head[b.body:])
	b.learnSections(head[b.body:])
	return b, b.body
}

func (b *body) add(r *row) {
	if b.block.Area.Bottom = r.line; b.isNested {
		b.gather(r)
	} else {
		b.sort(r)
	}
}

// sort decides what a row is.
func (b *body) sort(r *row) {
	switch {
	case r.chosen == Dropped:
		b.block.leaveOut(r, byChoice)
	case b.keepAll || r.chosen == Kept:
		b.flush()
		b.keep(r)
	case r.isRule(), r.isComment() && r.filled < b.usual && r.width < len(b.headings):
		b.block.leaveOut(r, remark)
	case len(b.headings) > 1 && r.values[0].text == b.headings[0] && slices.Equal(r.texts(), b.headings):
		b.repeatHeadings(r)
	case r.leads && (b.block.Rows == 0 || len(b.block.Sections) > 0):
		b.flush()
		b.lead(r)
	case b.takeTotal(r):
	case b.mayTrail(r):
		if b.held = append(b.held, r.clone()); len(b.held) > maxTrailingRows {
			b.flush()
		}
	default:
		b.flush()
		b.keep(r)
	}
}

func (b *body) flush() {
	for i := range b.held {
		if r := &b.held[i]; b.isSection(r) {
			b.enter(r, section)
		} else {
			b.keep(r)
		}
	}
	b.held = b.held[:0]
}

func (b *body) keep(r *row) {
	b.place(r)
	b.addUp(r)
	b.block.Outlined = b.narrow(r, b.block.Outlined, b.block.Rows)
	b.block.count(r)
}

// mayTrail reports whether a row could be a note or a summary, if it turns out to be at the end of the table.
func (b *body) mayTrail(r *row) bool {
	if isLabel(r.label().text, summaryWords) && r.words() == 1 || b.mayClose(r) {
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
	b.sortGroup()
	misplaced := slices.ContainsFunc(b.held, func(r row) bool {
		_, other := b.fit(&r)
		return other > 0 && r.at(0).class == blank
	})
	first := slices.IndexFunc(b.held, func(r row) bool {
		text := strings.ToLower(r.label().text)
		if isLabel(text, summaryWords) {
			return b.block.Rows > 0 && (b.afterTotal || r.afterGap || r.filled < b.usual ||
				b.ledger.match(&r, roughly).count > 0 || len(b.classes) > 0 && b.classes[0] != word)
		}
		_, other := b.fit(&r)
		return b.block.Rows > 0 && (misplaced || other > 0 || r.afterGap || b.afterTotal || b.mayClose(&r) ||
			b.isSection(&r) ||
			slices.ContainsFunc(noteOpenings, func(opening string) bool { return strings.HasPrefix(text, opening) }))
	})
	var trailing []row
	if first >= 0 {
		b.held, trailing = b.held[:first], b.held[first:]
	}
	b.flush()
	for i := range trailing {
		if r := &trailing[i]; isLabel(r.label().text, summaryWords) || b.mayClose(r) {
			b.leaveOutTotal(r, b.ledger.match(r, rounded))
		} else {
			b.block.leaveOut(r, remark)
		}
	}
	b.settleFirst()
	slices.Sort(b.block.LeftOut)
	slices.SortFunc(b.block.Shown, func(a, b ShownRow) int { return cmp.Compare(a.Line, b.Line) })
}
