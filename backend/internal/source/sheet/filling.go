package sheet

import (
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source/sheet/records"
)

// These limit the columns that may be filled down unasked, and the labels that are kept to see whether one comes again.
const (
	maxOutlined    = 4
	maxKnownLabels = 200
)

// outline is the part of a body that looks for labels which are written only on the first row of their group.
type outline struct {
	labels  map[string]bool
	hasGaps bool
}

// narrow returns how many of the first columns can still be such labels, given a further row and the count before it.
// The outermost label is never written twice, and where a label is written, so are those within it.
func (o *outline) narrow(r *row, columns, rowsAbove int) int {
	if columns == 0 {
		return 0
	}
	switch label := r.at(0); {
	case label.class == blank:
		o.hasGaps = true
	case o.labels[label.text], !o.hasGaps && rowsAbove > maxKnownLabels:
		return 0
	case o.labels == nil:
		o.labels = map[string]bool{strings.Clone(label.text): true}
	case len(o.labels) < maxKnownLabels:
		o.labels[strings.Clone(label.text)] = true
	}
	for i := range columns {
		if r.at(i).class == blank && (rowsAbove == 0 || i > 0 && r.at(i-1).class != blank) {
			return i
		}
	}
	return columns
}

var (
	remarkWords = strings.Fields("note notes comment comments remark remarks flag memo prefix title nickname")
	periodWords = strings.Fields("year quarter month week invoice order jahr année año")
)

const filledDown = "each empty cell takes the value above it, as in a pivot table."

// settleFilling decides whether a column's empty cells take the label above them.
func (j *judge) settleFilling(chosen map[string]bool) {
	t, c := j.table, j.column
	isFull := func(e Evidence) bool { return e.filled()+e.Missing.Count == t.Rows }
	isLabel := c.Type != "REAL" && (c.Type != "INTEGER" || j.isNamed(codeWords) || j.isNamed(periodWords))
	outerFill := !slices.ContainsFunc(t.Columns, func(outer Column) bool { return !outer.Fills })
	empty := t.Rows - j.filled() - j.Missing.Count
	fills, isChosen := chosen[c.Key]
	if !isChosen {
		fills = c.from < t.Outlined && outerFill && isLabel && !j.mentions(remarkWords) && 4*empty >= t.Rows &&
			slices.ContainsFunc(t.Evidence[c.from+1:], isFull)
	}
	if c.Fills = fills && empty > 0; c.Fills {
		j.note(filledDown)
	}
}

// completer returns a function that gives each row in turn the labels that are filled down, and its sections.
func (t *Table) completer() func(records.Record) records.Record {
	var filled []int
	for _, column := range t.Columns {
		if column.Fills && !column.Aside {
			filled = append(filled, column.from)
		}
	}
	width, sections := len(t.Evidence), t.Sections
	if len(filled)+len(sections) == 0 {
		return func(record records.Record) records.Record { return record }
	}
	size := width + t.sectionDepth()
	whole := records.Record{Cells: make([]string, size), Exact: make([]bool, size)}
	return func(record records.Record) records.Record {
		for i := range width {
			text := ""
			if i < len(record.Cells) {
				text = record.Cells[i]
			}
			if tidy(text) != "" || !slices.Contains(filled, i) {
				whole.Cells[i], whole.Exact[i] = text, i < len(record.Exact) && record.Exact[i]
			}
		}
		for ; len(sections) > 0 && sections[0].Line <= record.Line; sections = sections[1:] {
			clear(whole.Cells[width:])
			copy(whole.Cells[width:], sections[0].Path)
		}
		whole.Line = record.Line
		return whole
	}
}
