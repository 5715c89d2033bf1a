package sheet

import (
	"context"
	"maps"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source/sheet/records"
)

// Pattern is the choices for a file, with what it takes to apply them to another of the same shape. It is stored as
// JSON, so the field names must not change.
type Pattern struct {
	Name    string  `json:"name"`
	Choices Choices `json:"choices"`
	// Sheets has an entry for each sheet with headings.
	Sheets []Signature `json:"sheets"`
}

// Signature is what a sheet is recognised by.
type Signature struct {
	Name  string `json:"name"`
	Place int    `json:"place"`
	// Headings is the mark of the row of headings, without the periods in it.
	Headings string `json:"headings"`
}

// headingMark is what stays the same of some headings from month to month.
func headingMark(cells []string) string {
	var kept []string
	for _, text := range cells[:min(len(cells), shownColumns)] {
		if text = tidy(text); text != "" && periodIn(text) == "" {
			kept = append(kept, strings.ToLower(string([]rune(text)[:min(len([]rune(text)), exampleRunes/2)])))
		} else if text != "" && !slices.Contains(kept, "\t") {
			kept = append(kept, "\t")
		}
	}
	return strings.Join(kept, "\n")
}

// PatternOf makes the pattern of a file whose tables were read with some choices.
func PatternOf(name string, choices Choices, tables []*Table) Pattern {
	p := Pattern{Name: name, Choices: choices}
	for _, table := range tables {
		at := slices.IndexFunc(table.Shown, func(r ShownRow) bool { return r.Line == table.Heading })
		if at >= 0 && table.Key == table.Sheet.Name {
			p.Sheets = append(p.Sheets, Signature{table.Sheet.Name, table.Place, headingMark(table.Shown[at].Cells)})
		}
	}
	return p
}

// HasShapeOf reports whether two patterns would recognise the same files.
func (p Pattern) HasShapeOf(other Pattern) bool {
	return slices.EqualFunc(p.Sheets, other.Sheets, func(a, b Signature) bool {
		return a.Place == b.Place && a.Headings == b.Headings
	})
}

// Recognise returns the choices of the first pattern whose headings a file has, adapted to that file. It looks only at
// the first rows, and reports false if there is none or the file cannot be read.
func Recognise(ctx context.Context, path string, patterns []Pattern) (choices Choices, found bool) {
	glances := map[[2]string][]glance{}
	for _, p := range patterns {
		options := [2]string{p.Choices.Encoding, p.Choices.Separator}
		if _, known := glances[options]; !known && !isFolder(path) {
			glances[options] = glanceAt(ctx, path, p.Choices)
		}
		if choices, found = p.adapted(glances[options]); found {
			break
		}
	}
	return choices, found
}

// glance is a sheet's name, and the line of each headingMark among its first rows.
type glance struct {
	name  string
	lines map[string]int
}

func glanceAt(ctx context.Context, path string, choices Choices) (sheets []glance) {
	// A failure is reported when the file is read in earnest.
	_ = withBook(ctx, path, choices, func(book records.Book) error {
		for place, sheet := range book.Sheets() {
			rows, err := openLines(ctx, book, place, func(float64) {})
			if err != nil {
				return err
			}
			g := glance{sheet.Name, map[string]int{}}
			for record, err := rows.next(); err == nil && rows.count <= headRows; record, err = rows.next() {
				if mark := headingMark(record.Cells); g.lines[mark] == 0 {
					g.lines[mark] = record.Line
				}
			}
			sheets, _ = append(sheets, g), rows.Close()
		}
		return nil
	})
	return sheets
}

func (p Pattern) adapted(sheets []glance) (Choices, bool) {
	choices := p.Choices
	choices.Like, choices.Sheets = p.Name, maps.Clone(p.Choices.Sheets)
	for _, wanted := range p.Sheets {
		if wanted.Place >= len(sheets) || sheets[wanted.Place].lines[wanted.Headings] == 0 {
			return Choices{}, false
		}
		sheet := sheets[wanted.Place]
		for key, own := range p.Choices.Sheets {
			if further, isOwn := strings.CutPrefix(key, wanted.Name); isOwn && (further == "" || further[0] == '/') {
				// Only the first table's headings have been found again.
				if own.Heading > 0 {
					own.Heading = sheet.lines[wanted.Headings] * one(further == "")
				}
				choices.Sheets[sheet.name+further] = own
			}
		}
	}
	return choices, len(p.Sheets) > 0
}
