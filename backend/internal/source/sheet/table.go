package sheet

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
)

// Table says how one sheet is to be read.
type Table struct {
	Name    string
	Columns []Column
	// Notes tell the user what was left out or assumed.
	Notes []string
	// Questions must be answered in the Choices before the table is read.
	Questions []Question
	*Sheet
	Skipped bool
}

// AsidesOf names the Aside columns that hold parts of the given column's cells.
func (t *Table) AsidesOf(name string) (asides []string) {
	at := slices.IndexFunc(t.Columns, func(c Column) bool { return !c.Aside && strings.EqualFold(c.Name, name) })
	for _, column := range t.Columns {
		if at >= 0 && column.Aside && column.from == t.Columns[at].from {
			asides = append(asides, column.Name)
		}
	}
	return asides
}

// noteOn begins a note on one column.
func noteOn(column string) string { return "In " + words.Quoted(column) + ", " }

// ColumnOf names the column that one of the Notes is about. It is empty for a note on rows.
func (t *Table) ColumnOf(note string) string {
	for _, column := range t.Columns {
		if strings.HasPrefix(note, noteOn(column.Name)) {
			return column.Name
		}
	}
	return ""
}

// Question asks the user about a column that can be read in two ways.
type Question struct {
	Column string `json:"column"`
	// About is "date_order" or "decimal", the field of Choices that answers it.
	About   string `json:"about" tstype:"'date_order' | 'decimal'"`
	Example Line   `json:"example"`
}

// DayOrMonth is the end of the sentence for a Question about dates.
const DayOrMonth = "could have the day or the month first"

func (q Question) String() string {
	doubt := DayOrMonth
	if q.About == "decimal" {
		doubt = "could be a fraction or a number of thousands"
	}
	return fmt.Sprintf("%s in the column %s (line %d) %s", words.Quoted(q.Example.Text), words.Quoted(q.Column),
		q.Example.Number, doubt)
}

var unnamed = regexp.MustCompile(
	`^(?i:sheet|tabelle|feuil|feuille|hoja|foglio|blad|ark|planilha|folha|arkusz|лист)\s?\d*$`)

// Tables decides how each sheet of the file at path is read. Each table gets a name
// that is not in taken, and that name is then added to taken.
func (s *Survey) Tables(path string, choices Choices, taken map[string]bool) []*Table {
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	var tables []*Table
	for _, sheet := range s.Sheets {
		name := sheet.Name
		if name == "" || unnamed.MatchString(name) && len(s.Sheets) == 1 {
			name = stem
		} else if taken[strings.ToLower(name)] || unnamed.MatchString(name) {
			name = stem + " " + name
		}
		lower := strings.ToLower(strings.TrimSpace(name))
		if lower == "" || strings.HasPrefix(lower, "sqlite_") || strings.HasPrefix(lower, "pragma_") {
			name = "table " + name
		}
		own := choices.Sheets[sheet.Name]
		table := &Table{
			Name: Unique(name, taken), Sheet: sheet, Skipped: own.Skip,
			Notes: slices.Concat(sheet.Remarks, sheet.rowNotes()),
		}
		table.settleColumns(s.Separator, choices, own.Readings)
		tables = append(tables, table)
	}
	return tables
}

func (s *Sheet) rowNotes() (notes []string) {
	if s.Hidden {
		notes = append(notes, "This sheet is hidden in the workbook.")
	}
	for _, why := range []Reason{aboveTable, ofUnits, repeated, total, remark} {
		switch rows := s.Omissions[why]; {
		case rows == nil:
		case rows.Count == 1:
			verb, rest, _ := strings.Cut(string(why), " ")
			notes = append(notes, fmt.Sprintf("Line %d is left out, since it %ss %s: %s.",
				rows.First.Number, verb, rest, words.Quoted(rows.First.Text)))
		default:
			notes = append(notes, fmt.Sprintf("%s are left out, since they %s. The first is line %d: %s.",
				words.Count(rows.Count, "row"), why, rows.First.Number, words.Quoted(rows.First.Text)))
		}
	}
	if s.Doubtful > 0 {
		notes = append(notes, fmt.Sprintf("Line %d is called a total, but is not the sum of the rows above it. "+
			"It is kept, and counts in every sum.", s.Doubtful))
	}
	if s.Heading == NoHeadings {
		notes = append(notes, "There are no headings, so the columns are numbered.")
	}
	if s.Overlong.Count > 0 && s.Overlong.Count < s.Rows {
		notes = append(notes, fmt.Sprintf("There are more values than headings in %s, the first on line %d. "+
			"Check that no value has slipped into the next column.",
			words.Count(s.Overlong.Count, "row"), s.Overlong.First.Number))
	}
	return notes
}

func (t *Table) settleColumns(separator string, choices Choices, readings map[string]Reading) {
	habits := habitsOf(t.Sheet.Columns, separator, choices)
	taken := map[string]bool{"_rowid_": true}
	var asides []Column
	for i := range max(len(t.Headings), len(t.Sheet.Columns)) {
		var heading string
		var evidence Evidence
		if i < len(t.Headings) {
			heading = t.Headings[i]
		}
		if i < len(t.Sheet.Columns) {
			evidence = t.Sheet.Columns[i]
		}
		if heading == "" && evidence.filled()+evidence.Missing.Count == 0 {
			continue
		}
		column := Column{Name: Unique(cmp.Or(heading, fmt.Sprint("column ", i+1)), taken), from: i}
		judge := judge{table: t, column: &column, Evidence: evidence, habits: habits}
		asides = append(asides, judge.settle(readings[column.Name])...)
		t.Columns = append(t.Columns, column)
	}
	for _, aside := range asides {
		aside.Name = Unique(aside.Name, taken)
		t.Columns = append(t.Columns, aside)
	}
}
