package report

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"sqlqueryagent/backend/internal/app/export"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
)

const frontSheet = "Report"

// book is a workbook that is being written. It keeps its first failure.
type book struct {
	*excelize.File
	// row is the next free one on the front sheet.
	row int
	err error
}

func (b *book) try(err error) { b.err = cmp.Or(b.err, err) }

func (b *book) style(style excelize.Style) int {
	if style.Font != nil {
		style.Font.Family, style.Font.Size = "Calibri", cmp.Or(style.Font.Size, 11)
	}
	id, err := b.NewStyle(&style)
	b.try(err)
	return id
}

func cellName(column, row int, absolute bool) string {
	name, _ := excelize.CoordinatesToCellName(column, row, absolute) // A result has fewer columns than a sheet.
	return name
}

// writeWorkbook puts the words and the charts on a front sheet, and each tile's rows on a sheet of its own.
func (d Document) writeWorkbook(ctx context.Context, out io.Writer) error {
	b := &book{File: excelize.NewFile(), row: 1}
	defer b.Close()
	b.try(b.SetSheetName("Sheet1", frontSheet))
	b.try(b.SetColWidth(frontSheet, "A", "D", 30))
	b.try(b.SetSheetView(frontSheet, 0, &excelize.ViewOptions{ShowGridLines: new(false)}))
	b.try(b.SetSheetProps(frontSheet, &excelize.SheetPropsOptions{FitToPage: new(true)}))
	b.try(b.SetPageLayout(frontSheet, &excelize.PageLayoutOptions{FitToHeight: new(0), FitToWidth: new(1)}))
	b.line(d.Title, excelize.Font{Bold: true, Size: 20})
	b.line(d.Setting, excelize.Font{Size: 12})
	b.line(d.Origin, excelize.Font{Color: quiet})
	for _, alert := range d.Alerts() {
		b.line(alert, excelize.Font{Bold: true, Color: alarm})
	}
	for _, block := range d.Blocks {
		b.row++
		b.line(block.Heading, excelize.Font{Bold: true, Size: 15, Color: accent})
		b.line(block.Text, excelize.Font{})
		if block.Tile != nil && ctx.Err() == nil {
			b.tile(block.Tile)
		}
	}
	if err := cmp.Or(b.err, ctx.Err()); err != nil {
		return err
	}
	return b.Write(out)
}

// line writes a text across the front sheet. Merged cells do not grow by themselves, so the height is set here.
func (b *book) line(text string, font excelize.Font) {
	if text == "" {
		return
	}
	font.Size = cmp.Or(font.Size, 11)
	lines := 0
	for line := range strings.Lines(text) {
		lines += 1 + int(float64(len(line))*font.Size/1400)
	}
	first, last := cellName(1, b.row, false), cellName(4, b.row, false)
	b.try(b.SetCellStr(frontSheet, first, text))
	b.try(b.MergeCell(frontSheet, first, last))
	b.try(b.SetCellStyle(frontSheet, first, first, b.style(excelize.Style{
		Font: &font, Alignment: &excelize.Alignment{WrapText: true, Vertical: "top"},
	})))
	b.try(b.SetRowHeight(frontSheet, b.row, min(1.4*font.Size*float64(lines), excelize.MaxRowHeight)))
	b.row++
}

func (b *book) tile(t *Tile) {
	b.line(t.Title, excelize.Font{Bold: true, Size: 12})
	b.line(t.Period, excelize.Font{Color: quiet})
	b.line(t.Words(), excelize.Font{})
	b.line(t.Alert, excelize.Font{Bold: true, Color: alarm})
	for _, warning := range t.Warnings {
		b.line("Warning: "+warning, excelize.Font{Color: caution})
	}
	if len(t.Columns) == 0 {
		return
	}
	sheet := export.SheetName(b.SheetCount, t.Title)
	_, err := b.NewSheet(sheet)
	b.try(err)
	b.grid(sheet, 1, t.Columns, t.Rows)
	if t.plot() != nil {
		b.chart(sheet, len(t.Columns)+2, t.Chart)
	}
	for i, figure := range t.Figures() {
		series := t.Chart.Series[i]
		b.put(frontSheet, i+1, b.row, figure.Name, excelize.Style{Font: &excelize.Font{Color: quiet}})
		b.put(frontSheet, i+1, b.row+1, export.NumberOrText(series.Values[0]), excelize.Style{
			Font:         &excelize.Font{Bold: true, Size: 18, Color: accent},
			Alignment:    &excelize.Alignment{Horizontal: "left"},
			CustomNumFmt: new(numberFormat(series.Fraction, series.Values)),
		})
		b.put(frontSheet, i+1, b.row+2, figure.Movement, excelize.Style{Font: &excelize.Font{Size: 9, Color: quiet}})
	}
	if t.Figures() != nil {
		b.try(b.SetRowHeight(frontSheet, b.row+1, 26))
		b.row += 3
	}
	where := "The rows are on the sheet " + words.Quoted(sheet) + "."
	if t.IsCut {
		where = fmt.Sprintf("The first %s are on the sheet %s.", words.Count(len(t.Rows), "row"), words.Quoted(sheet))
	}
	for _, note := range append(slices.Clone(t.notes()), where) {
		b.line(note, excelize.Font{Size: 9, Color: quiet})
	}
}

func (b *book) put(sheet string, column, row int, value any, style excelize.Style) {
	name := cellName(column, row, false)
	b.try(b.SetCellValue(sheet, name, value))
	b.try(b.SetCellStyle(sheet, name, name, b.style(style)))
}

func numberFormat(isFraction bool, values []source.Value) string {
	if isFraction {
		return "0.0%"
	} else if slices.ContainsFunc(values, func(v source.Value) bool { f, _ := v.Float(); return f != math.Trunc(f) }) {
		return "#,##0.00"
	}
	return "#,##0"
}

// grid writes rows under their headings, from a column on.
func (b *book) grid(sheet string, first int, columns []chart.Column, rows [][]source.Value) {
	for i, column := range columns {
		b.put(sheet, first+i, 1, column.Title, excelize.Style{
			Font:      &excelize.Font{Bold: true},
			Alignment: &excelize.Alignment{Horizontal: map[bool]string{true: "right"}[column.Role == chart.Measure]},
		})
		letter, _ := excelize.ColumnNumberToName(first + i)
		b.try(b.SetColWidth(sheet, letter, letter, 22))
		var values []source.Value
		for at, row := range rows {
			values = append(values, row[i])
			b.try(b.SetCellValue(sheet, cellName(first+i, at+2, false), export.NumberOrText(row[i])))
		}
		if column.Role == chart.Measure && len(rows) > 0 {
			b.try(b.SetCellStyle(sheet, cellName(first+i, 2, false), cellName(first+i, len(rows)+1, false),
				b.style(excelize.Style{CustomNumFmt: new(numberFormat(column.Fraction, values))})))
		}
	}
}

// drawn writes a chart's own values, which may be gathered otherwise than the result's rows, from a column on.
func (b *book) drawn(sheet string, first int, c *chart.Chart) {
	columns := []chart.Column{{Title: cmp.Or(c.Axis, "Label")}}
	for _, series := range c.Series {
		columns = append(columns, chart.Column{Title: series.Name, Role: chart.Measure, Fraction: series.Fraction})
	}
	var rows [][]source.Value
	for place, label := range labelsOf(c) {
		row := []source.Value{source.TextValue(label)}
		for _, series := range c.Series {
			row = append(row, series.Values[place])
		}
		rows = append(rows, row)
	}
	b.grid(sheet, first, columns, rows)
}

var chartTypes = map[chart.Kind]excelize.ChartType{
	chart.Bar: excelize.Col, chart.Horizontal: excelize.Bar, chart.Stacked: excelize.ColStacked,
	chart.Line: excelize.Line, chart.Area: excelize.AreaStacked, chart.Pie: excelize.Pie,
	chart.Scatter: excelize.Scatter, chart.Histogram: excelize.Col,
}

func (b *book) chart(sheet string, first int, c *chart.Chart) {
	// A chart's size is in pixels, and excelize takes a row of 17 points for 20 of them.
	const rowHeight, rowPoints = 20, 17
	b.drawn(sheet, first, c)
	count := len(labelsOf(c))
	cells := func(column int) string {
		return fmt.Sprintf("'%s'!%s:%s", sheet, cellName(first+column, 2, true), cellName(first+column, count+1, true))
	}
	native := &excelize.Chart{
		Type: chartTypes[c.Kind], VaryColors: new(c.Kind == chart.Pie), ShowBlanksAs: "gap",
		Dimension: excelize.ChartDimension{Width: 820, Height: 320}, Legend: excelize.ChartLegend{Position: "none"},
		XAxis: excelize.ChartAxis{ReverseOrder: c.Kind == chart.Horizontal},
		YAxis: excelize.ChartAxis{MajorGridLines: true},
	}
	native.XAxis.Font.Color, native.YAxis.Font.Color = quiet, quiet
	if startsAtZero(c) {
		native.YAxis.Minimum = new(0.0)
	}
	if c.Kind == chart.Horizontal {
		native.Dimension.Height = uint(max(320, count*rowHeight+60))
	}
	if c.Kind == chart.Pie || len(c.Series) > 1 && c.Kind != chart.Scatter {
		native.Legend.Position = "bottom"
	}
	for i := range c.Series {
		series := excelize.ChartSeries{
			Name: fmt.Sprintf("'%s'!%s", sheet, cellName(first+i+1, 1, true)), Categories: cells(0),
			Values: cells(i + 1),
		}
		if c.Kind != chart.Pie {
			series.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{colourOf(i)}}
			series.Marker = excelize.ChartMarker{Symbol: "circle", Size: 4, Fill: series.Fill}
		}
		native.Series = append(native.Series, series)
	}
	if c.Kind == chart.Scatter {
		native.Series = native.Series[1:]
		native.Series[0].Categories = cells(1)
	}
	below := b.row + int(native.Dimension.Height)/rowHeight + 1
	for row := b.row; row < below; row++ {
		b.try(b.SetRowHeight(frontSheet, row, rowPoints))
	}
	b.try(b.AddChart(frontSheet, cellName(1, b.row, false), native))
	b.row = below
}
