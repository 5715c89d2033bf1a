package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sheet/records"
)

// Table says how one Block is to be read.
type Table struct {
	Name    string
	Columns []Column
	// Notes tell the user what was left out or assumed.
	Notes []string
	// Questions must be answered in the Choices before the table is read.
	Questions []Question
	// Checks say how the sheet's own totals compare with its rows, where they agree.
	Checks []string
	*Block
	Skipped bool
	// CanUnpivot is set if several columns are periods, which could be turned into rows.
	CanUnpivot bool

	// periods are the columns that have been turned into rows, each named as its period.
	periods []Column
}

// AsidesOf names the Aside columns that hold parts of the given column's cells.
func (t *Table) AsidesOf(name string) (asides []string) {
	at := slices.IndexFunc(t.Columns, func(c Column) bool { return !c.Aside && strings.EqualFold(c.Name, name) })
	for _, column := range t.Columns {
		if at >= 0 && column.Aside && column.partOf == t.Columns[at].from {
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

// Tables decides how each block of the file at path is read. Each table gets a name
// that is not in taken, and that name is then added to taken.
func (s *Survey) Tables(path string, choices Choices, taken map[string]bool) (tables []*Table) {
	hasOneSheet := !slices.ContainsFunc(s.Blocks, func(b *Block) bool { return b.Place != s.Blocks[0].Place })
	for _, block := range s.Blocks {
		name, stem := block.Sheet.Name, records.Stem(path)
		if name == "" || unnamed.MatchString(name) && hasOneSheet {
			name = stem
		} else if block.Sheet.Dependent || unnamed.MatchString(name) || block.Title == "" &&
			taken[strings.ToLower(name)] &&
			!block.IsFurther {
			name = stem + " " + name
		}
		name = cmp.Or(block.Title, name)
		lower := strings.ToLower(strings.TrimSpace(name))
		if lower == "" || strings.HasPrefix(lower, "sqlite_") || strings.HasPrefix(lower, "pragma_") {
			name = "table " + name
		}
		own := choices.Sheets[block.Key]
		table := &Table{Name: Unique(name, taken), Block: block, Skipped: own.Skip, Notes: block.notes()}
		if choices.Like != "" {
			table.Notes = append(table.Notes,
				"Your corrections for "+words.Quoted(choices.Like)+" are used, since its headings are the same.")
		}
		table.settleColumns(s.Separator, choices, own)
		tables = append(tables, table)
	}
	return tables
}

// RowCount is the number of rows that Read gives.
func (t *Table) RowCount() int {
	count := t.Rows * one(t.periods == nil)
	for _, period := range t.periods {
		count += t.Evidence[period.from].Numbers.Count
	}
	return count
}

func (t *Table) settleColumns(separator string, choices Choices, own TableChoices) {
	habits := habitsOf(t.Evidence, separator, choices)
	keys, taken := map[string]bool{"_rowid_": true}, map[string]bool{"_rowid_": true}
	var asides []Column
	for i, evidence := range t.Evidence {
		if t.heading(i) == "" && evidence.filled()+evidence.Missing.Count == 0 {
			continue
		}
		column := Column{Key: Unique(cmp.Or(t.heading(i), fmt.Sprint("column ", i+1)), keys), from: i}
		column.Name = Unique(cmp.Or(strings.TrimSpace(own.Names[column.Key]), column.Key), taken)
		judge := judge{table: t, column: &column, Evidence: evidence, habits: habits}
		asides = append(asides, judge.settle(own.Readings[column.Key])...)
		judge.settleFilling(own.Fills)
		t.Columns = append(t.Columns, column)
	}
	t.checkTotals()
	for _, aside := range append(asides, t.sectionColumns()...) {
		aside.Name, aside.Key = Unique(aside.Name, taken), ""
		t.Columns = append(t.Columns, aside)
	}
	t.unpivot(own.Unpivot, taken)
}
