package sheet

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sheet/records"
)

const (
	sampleRows   = 8
	topRows      = 20
	exampleRunes = 60
	// These limit what a preview shows of a block: its rows of data, its other rows, and its columns.
	shownData    = 100
	shownOthers  = 100
	shownColumns = 60
)

// Block is what Study found of one table in a sheet.
type Block struct {
	Sheet records.Sheet
	// Place is the sheet's place in its file, and Key is what the choices know the block by.
	Place int
	Key   string
	// IsFurther is set unless the block is its sheet's main table. Title is its own name, if it has one.
	IsFurther bool
	Title     string
	// isNamed is set if the workbook declares the table.
	isNamed bool
	// Area holds the block with its titles and notes. Holes are the named tables within it, which are blocks too.
	Area  records.Area
	Holes []records.Area

	// Heading is the line of the Headings, or NoHeadings.
	Heading  int
	Headings []string
	Rows     int
	// Evidence has an entry for each column.
	Evidence []Evidence
	// LeftOut holds the numbers of the lines that are not data, and Omissions counts
	// them by reason. Empty lines are in neither.
	LeftOut   []int
	Omissions map[Reason]*Tally
	Totals    Totals
	// Sections says which section each run of rows is in. SectionColumn is where the sections' labels stand.
	Sections      []Section
	SectionColumn int
	// Outlined counts the first columns that could name each group of rows only once, as a pivot table does.
	Outlined int
	// Overlong counts the rows with a value beyond the last heading.
	Overlong Tally
	Remarks  []string

	// Top holds the first lines, Shown the rows for a preview, and Sample the first rows of data.
	Top    []Line
	Shown  []ShownRow
	Sample []records.Record
}

// Line is a line of the file: its number, and the start of its text.
type Line struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
}

// Role is what a row was taken for.
type Role string

// The roles of a row.
const (
	HeadingRole Role = "heading"
	DataRole    Role = "data"
	TotalRole   Role = "total"
	SectionRole Role = "section"
	NoteRole    Role = "note"
	DroppedRole Role = "dropped"
)

// ShownRow is a row as the file has it.
type ShownRow struct {
	Line  int      `json:"line"`
	Cells []string `json:"cells"`
	Role  Role     `json:"role"`
	// Mark is for a LineChoice.
	Mark string `json:"mark"`
}

// Reason says why rows are left out. It is a phrase that completes "They are left out, since they …".
type Reason string

const (
	aboveTable Reason = "stand above the table"
	ofUnits    Reason = "hold only units or a rule"
	repeated   Reason = "repeat the headings"
	total      Reason = "hold a total"
	section    Reason = "name a section"
	remark     Reason = "hold a note"
	byChoice   Reason = "match a row that you dropped"
)

var roles = map[Reason]Role{
	aboveTable: NoteRole, ofUnits: NoteRole, remark: NoteRole, repeated: HeadingRole, total: TotalRole,
	section: SectionRole, byChoice: DroppedRole,
}

func (b *Block) heading(column int) string {
	if column < len(b.Headings) {
		return b.Headings[column]
	}
	return ""
}

func (b *Block) show(r *row, role Role) {
	if role == DataRole && b.Rows > shownData && r.chosen == "" || len(b.Shown) >= shownData+shownOthers {
		return
	}
	cells := r.texts()[:min(len(r.values), shownColumns)]
	for i, text := range cells {
		cells[i] = strings.Clone(words.Clip(strings.TrimSuffix(text, " 00:00:00"), exampleRunes))
	}
	b.Shown = append(b.Shown, ShownRow{r.line, cells, role, r.mark()})
}

func (b *Block) leaveOut(r *row, why Reason) {
	if b.Omissions[why] == nil {
		b.Omissions[why] = &Tally{}
	}
	b.Omissions[why].add(r.line, r.summary())
	b.LeftOut = append(b.LeftOut, r.line)
	b.show(r, roles[why])
}

// count adds a row of data.
func (b *Block) count(r *row) {
	if b.Rows++; len(b.Sample) < sampleRows {
		sample := records.Record{Line: r.line}
		for _, v := range r.values {
			sample.Cells = append(sample.Cells, strings.Clone(words.Clip(v.text, 2*exampleRunes)))
			sample.Exact = append(sample.Exact, v.class == number && v.number.Point == v.number.Comma)
		}
		b.Sample = append(b.Sample, sample)
	}
	for len(b.Evidence) < len(r.values) {
		b.Evidence = append(b.Evidence, Evidence{})
	}
	if len(r.values) > len(b.Headings) && b.Headings != nil {
		b.Overlong.add(r.line, r.values[len(r.values)-1].text)
	}
	for i := range r.values {
		b.Evidence[i].add(r.line, &r.values[i])
	}
	b.show(r, DataRole)
}

// notes says what was assumed of the block's rows.
func (b *Block) notes() []string {
	notes := slices.Clone(b.Remarks)
	if b.Sheet.Hidden {
		notes = append(notes, "This sheet is hidden in the workbook.")
	}
	for _, why := range []Reason{aboveTable, ofUnits, repeated, total, section, remark, byChoice} {
		switch rows := b.Omissions[why]; {
		case rows == nil:
		case rows.Count == 1:
			verb, rest, _ := strings.Cut(string(why), " ")
			notes = append(notes, fmt.Sprintf("Line %d is left out, since it %s %s: %s.",
				rows.First.Number, words.Plural(verb), rest, words.Quoted(rows.First.Text)))
		default:
			notes = append(notes, fmt.Sprintf("%s are left out, since they %s. The first is line %d: %s.",
				words.Count(rows.Count, "row"), why, rows.First.Number, words.Quoted(rows.First.Text)))
		}
	}
	if b.Heading == NoHeadings {
		notes = append(notes, "There are no headings, so the columns are numbered.")
	}
	if b.Overlong.Count > 0 && b.Overlong.Count < b.Rows {
		notes = append(notes, fmt.Sprintf("There are more values than headings in %s, the first on line %d. "+
			"Check that no value has slipped into the next column.",
			words.Count(b.Overlong.Count, "row"), b.Overlong.First.Number))
	}
	return notes
}
