package sheet

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
)

// These limit how deeply sections nest, and how many rows are held to see whether they add up to the one above them.
const (
	maxSectionDepth = 4
	maxGroupRows    = 20_000
)

// Section gives the labels of the sections that the rows from a line on are in, the outermost first.
type Section struct {
	Line int
	Path []string
}

// sections is the part of a body that finds the lines which name the rows below them. Such a line stands alone, as in a
// statement, or has the sums of those rows, as in a pivot table.
type sections struct {
	// title is the text just above the headings.
	title string
	// isSectioned is set if the table's first rows show that a lone text names a section, and isNested if they show
	// sums above their rows. used marks the columns in which its first rows of data have something.
	isSectioned, isNested bool
	used                  []bool
	gathered              []row
	open                  []openSection
	hasMoved              bool
}

type openSection struct {
	label string
	// start is the number of rows of data above the section.
	level, start int
	hasSums      bool
}

func (b *body) learnSections(head []row) {
	lone, isTotalled := 0, false
	for i := range head {
		r := &head[i]
		if r.isLone() {
			lone++
			isTotalled = isTotalled || slices.ContainsFunc(head[i+1:], func(later row) bool {
				return later.callsItselfTotal(nil) && strings.Contains(words.Fold(later.summary()),
					words.Fold(r.label().text))
			})
		} else if !r.callsItselfTotal(nil) {
			b.used = append(b.used, make([]bool, max(len(r.values)-len(b.used), 0))...)
			for column := range r.values {
				b.used[column] = b.used[column] || r.values[column].class != blank
			}
		}
		b.isNested = b.isNested || !b.keepAll && rowsLed(head[i:]) > 1
	}
	b.isSectioned = isTotalled || lone > 1 && head[0].isLone() && len(head) >= 3*lone-1
}

// rowsLed counts the rows below the first whose sums it holds. They are the outermost of those that stand within it.
func rowsLed(rows []row) int {
	leader := &rows[0]
	end := 1 + slices.IndexFunc(append(rows[1:len(rows):len(rows)], *leader), func(r row) bool {
		return r.level() <= leader.level()
	})
	if end == 1 || leader.words() != 1 {
		return 0
	}
	var within ledger
	for i := 1; i < end; i++ {
		if rows[i].level() <= rows[1].level() {
			within.add(&rows[i])
		}
	}
	if m := within.match(leader, rounded); m.count > 0 && 2*m.count >= leader.amounts() {
		return m.rows
	}
	return 0
}

// gather holds a row until the group that it is in has ended.
func (b *body) gather(r *row) {
	if len(b.gathered) > 0 && r.level() <= b.gathered[0].level() || len(b.gathered) == maxGroupRows {
		b.sortGroup()
	}
	b.gathered = append(b.gathered, r.clone())
}

func (b *body) sortGroup() {
	for i := range b.gathered {
		r := &b.gathered[i]
		r.leads = i+1 < len(b.gathered) && b.gathered[i+1].level() > r.level() && rowsLed(b.gathered[i:]) > 0
		b.sort(r)
	}
	b.gathered = b.gathered[:0]
}

// lead takes a row that has the sums of those below it.
func (b *body) lead(r *row) {
	if isLabel(r.label().text, totalWords) {
		b.block.leaveOut(r, total)
	} else {
		b.enter(r, total)
	}
}

func (b *body) isSection(r *row) bool {
	column := r.labelColumn()
	isMisplaced := column >= len(b.used) || !b.used[column] || column < len(b.classes) && b.classes[column] != word
	return r.isLone() && b.usual > 1 && column < len(b.used) &&
		(b.isSectioned || isMisplaced || r.style.Bold && !b.hasBoldData || strings.HasSuffix(r.label().text, ":"))
}

func (b *body) enter(r *row, why Reason) {
	b.block.leaveOut(r, why)
	b.open = slices.DeleteFunc(b.open, func(s openSection) bool { return s.level >= r.level()+r.labelColumn()<<20 })
	label := words.Clip(strings.TrimRight(r.label().text, ": "), 200)
	b.open = append(b.open, openSection{label, r.level() + r.labelColumn()<<20, b.ledger.rows, why == total})
	b.hasMoved, b.block.SectionColumn = true, r.labelColumn()
	b.ledger.mark()
}

// leave ends the sections whose rows a total has added up.
func (b *body) leave(rows int) {
	b.closeSections(func(s openSection) bool { return rows > 0 && s.start >= b.ledger.rows-rows && !s.hasSums })
}

func (b *body) closeSections(isOver func(openSection) bool) {
	if at := slices.IndexFunc(b.open, isOver); at >= 0 {
		b.open, b.hasMoved = b.open[:at], true
	}
}

// place notes which sections a row of data is in.
func (b *body) place(r *row) {
	b.closeSections(func(s openSection) bool { return s.hasSums && s.level >= r.level()+r.labelColumn()<<20 })
	if !b.hasMoved {
		return
	}
	var path []string
	for _, s := range b.open[:min(len(b.open), maxSectionDepth)] {
		path = append(path, s.label)
	}
	b.block.Sections, b.hasMoved = append(b.block.Sections, Section{r.line, path}), false
}

// repeatHeadings takes a row that repeats the headings. A text just above it names a section, as the title did.
func (b *body) repeatHeadings(r *row) {
	if last := len(b.held) - 1; last >= 0 && b.held[last].isLone() && b.title != "" &&
		b.held[last].label().text != b.title {
		name := b.held[last]
		b.held = b.held[:last]
		if b.flush(); len(b.block.Sections) == 0 {
			b.block.Sections = []Section{{Path: []string{b.title}}}
		}
		b.enter(&name, section)
	}
	b.block.leaveOut(r, repeated)
}

func (b *Block) sectionDepth() (depth int) {
	for _, s := range b.Sections {
		depth = max(depth, len(s.Path))
	}
	return depth
}

func sectionName(depth int) string { return strings.TrimSuffix(fmt.Sprint("section ", depth+1), " 1") }

func (t *Table) sectionColumns() (columns []Column) {
	for depth := range t.sectionDepth() {
		columns = append(columns, Column{
			Name: sectionName(depth), Type: "TEXT", Reading: AsText, Aside: true, from: len(t.Evidence) + depth,
			partOf: t.SectionColumn, Comment: "the line in the sheet that this row stands under",
		})
	}
	if len(columns) > 0 {
		t.Notes = append(t.Notes, "The column “section” says which line each row stands under.")
	}
	return columns
}
