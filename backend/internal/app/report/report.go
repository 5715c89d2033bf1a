// Package report writes a board as a file for people to read: a PDF, a web page, a deck or a workbook. It needs no
// display. Text stays text in every format.
package report

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
)

// Format is a file's type, named by its ending.
type Format string

// The formats.
const (
	PDF  Format = "pdf"
	HTML Format = "html"
	PPTX Format = "pptx"
	XLSX Format = "xlsx"
)

// Check says if f is none of the formats.
func (f Format) Check() error {
	if !slices.Contains([]Format{PDF, HTML, PPTX, XLSX}, f) {
		return problem.New(problem.BadSetting, "A report's file must end in .pdf, .html, .pptx or .xlsx.")
	}
	return nil
}

// Document is a board as it is to be read.
type Document struct {
	Title string
	// Setting words the period and the filters, and Origin says from what and when it was made.
	Setting, Origin string
	Blocks          []Block
}

// Block is a heading, a text or a tile. Just one is set.
type Block struct {
	Heading, Text string
	Tile          *Tile
}

// Tile is one answer.
type Tile struct {
	Title, Period, Sentence string
	// Alert is empty unless one was raised. Warnings are doubts about the figures, and Caveats are quieter.
	Alert             string
	Warnings, Caveats []string
	// Chart may be nil. Movements, if there are any, say for each column how its figure has moved.
	Chart     *chart.Chart
	Movements []string
	Columns   []chart.Column
	// Rows holds the first rows. There are more if IsCut is set.
	Rows  [][]source.Value
	IsCut bool
}

// Write writes a document. The notice says what the format could not hold, or is empty.
func (d Document) Write(ctx context.Context, out io.Writer, format Format) (notice string, err error) {
	switch format {
	case PDF:
		return d.writePDF(out)
	case HTML:
		return "", d.writeHTML(out)
	case PPTX:
		return "", d.writeDeck(out)
	case XLSX:
		return "", d.writeWorkbook(ctx, out)
	}
	return "", format.Check()
}

// Alerts lists those that were raised, each after its tile's title.
func (d Document) Alerts() (alerts []string) {
	for _, block := range d.Blocks {
		if block.Tile != nil && block.Tile.Alert != "" {
			alerts = append(alerts, block.Tile.Title+": "+block.Tile.Alert)
		}
	}
	return alerts
}

// Figure is a headline figure.
type Figure struct{ Name, Value, Movement string }

// Figures lists the tile's headline figures, if that is how it is shown.
func (t *Tile) Figures() (figures []Figure) {
	if t.Chart == nil || t.Chart.Kind != chart.Figure {
		return nil
	}
	for _, series := range t.Chart.Series {
		figure := Figure{Name: series.Name, Value: t.Columns[series.Column].Show(series.Values[0])}
		if series.Column < len(t.Movements) {
			figure.Movement = t.Movements[series.Column]
		}
		figures = append(figures, figure)
	}
	return figures
}

// Words is the tile's sentence, unless its figures say all of that.
func (t *Tile) Words() string {
	if len(t.Figures()) > 0 && len(t.Figures()) == len(t.Columns) {
		return ""
	}
	return t.Sentence
}

// plot returns the tile's chart, unless it has none to draw.
func (t *Tile) plot() *chart.Chart {
	if t.Chart == nil || t.Chart.Kind == chart.Figure {
		return nil
	}
	return t.Chart
}

// notes lists what is printed small below the tile.
func (t *Tile) notes() []string {
	if t.plot() == nil || t.Chart.Note == "" {
		return t.Caveats
	}
	return append([]string{t.Chart.Note}, t.Caveats...)
}

// Table is some of a tile's rows as text.
type Table struct {
	Headings []Cell
	Rows     [][]Cell
	// Note says what is left out, or is empty.
	Note string
}

// Cell is a text, which is set to the right if it is a figure.
type Cell struct {
	Text     string
	IsFigure bool
}

const maxCellLength = 200

func (t *Tile) table(mostRows, mostColumns int) (table Table) {
	columns := t.Columns[:min(len(t.Columns), mostColumns)]
	for _, column := range columns {
		table.Headings = append(table.Headings, Cell{column.Title, column.Role == chart.Measure})
	}
	for _, row := range t.Rows[:min(len(t.Rows), mostRows)] {
		cells := make([]Cell, len(columns))
		for i, column := range columns {
			cells[i] = Cell{words.Clip(column.Show(row[i]), maxCellLength), column.Role == chart.Measure}
		}
		table.Rows = append(table.Rows, cells)
	}
	if t.IsCut {
		table.Note = fmt.Sprintf("These are the first %s.", words.Count(len(table.Rows), "row"))
	} else if len(table.Rows) < len(t.Rows) {
		table.Note = fmt.Sprintf("These are the first %d of %s.", len(table.Rows), words.Count(len(t.Rows), "row"))
	}
	if len(columns) < len(t.Columns) {
		table.Note = strings.TrimSpace(table.Note + " " + words.Count(len(t.Columns)-len(columns), "further column") +
			" did not fit.")
	}
	return table
}

// shares divides a width between the columns, by how long their texts are.
func (t Table) shares(width float64) []float64 {
	lengths, sum := make([]float64, len(t.Headings)), 0.0
	for i := range lengths {
		for _, row := range append([][]Cell{t.Headings}, t.Rows...) {
			lengths[i] = max(lengths[i], min(float64(runewidth.StringWidth(row[i].Text)), 40)+3)
		}
		sum += lengths[i]
	}
	for i := range lengths {
		lengths[i] *= width / sum
	}
	return lengths
}

// The colours, as RRGGBB. Those of the series are the window's own.
const (
	ink     = "1B1C26"
	quiet   = "66687B"
	rule    = "E6E6ED"
	accent  = "4548C9"
	caution = "8A5A00"
	alarm   = "B3342B"
)

var palette = []string{"5B5FE0", "E69F00", "009E73", "CC79A7", "56B4E9", "D55E00", "55586B", "B5A800"}

func colourOf(index int) string { return palette[index%len(palette)] }

// labelsOf gives a histogram's bars names too.
func labelsOf(c *chart.Chart) (labels []string) {
	if c.Kind != chart.Histogram {
		return c.Labels
	}
	for i := range len(c.Edges) - 1 {
		labels = append(labels, c.Edges[i].String()+" to <"+c.Edges[i+1].String())
	}
	return labels
}
