package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/mattn/go-runewidth"
	"github.com/xuri/excelize/v2"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

const (
	excelRows   = excelize.TotalRows
	excelDigits = 15
	// measuredRows is how many rows are held back to size the columns, because a sheet's widths must be
	// written before its rows.
	measuredRows = 100
)

// workbook writes an Excel file, and continues on a further sheet when one is full.
type workbook struct {
	out       io.Writer
	file      *excelize.File
	sheetRows int

	// name is that of the present table's sheets, or is empty if they are numbered.
	name                 string
	headings             []string
	held                 [][]source.Value
	widths               []float64
	bold, day, moment    int
	sheet                *excelize.StreamWriter
	sheets, row, tooLong int
}

func newWorkbook(out io.Writer, sheetRows int) *workbook {
	return &workbook{out: out, file: excelize.NewFile(), sheetRows: sheetRows}
}

func (w *workbook) Begin(columns []string) error {
	var errs [3]error
	w.headings = columns
	w.bold, errs[0] = w.file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	w.day, errs[1] = w.file.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd")})
	w.moment, errs[2] = w.file.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd hh:mm:ss")})
	return cmp.Or(errs[:]...)
}

func (w *workbook) Row(row []source.Value) error {
	if w.widths != nil {
		return w.write(row)
	}
	if w.held = append(w.held, row); len(w.held) == measuredRows {
		return w.release()
	}
	return nil
}

func (w *workbook) release() error {
	w.widths = make([]float64, len(w.headings))
	for _, row := range append(w.held, texts(w.headings)) {
		for i, value := range row {
			width := min(runewidth.StringWidth(words.Clip(value.String(), 100)), 50) + 3
			w.widths[i] = max(w.widths[i], float64(width), 10)
		}
	}
	err := w.nextSheet()
	for _, row := range w.held {
		err = cmp.Or(err, w.write(row))
	}
	return err
}

func (w *workbook) nextSheet() (err error) {
	w.sheets++
	name := "Sheet" + strconv.Itoa(w.sheets)
	if w.name != "" {
		name = strings.TrimSuffix(w.name+" "+strconv.Itoa(w.sheets), " 1")
	}
	if w.sheet != nil {
		_, err = w.file.NewSheet(name)
		err = cmp.Or(err, w.sheet.Flush())
	} else {
		err = w.file.SetSheetName("Sheet1", name)
	}
	// A sheet's size stands before its rows, and is not known yet. Without one, a streaming reader reads them all.
	if err = cmp.Or(err, w.file.SetSheetDimension(name, "")); err != nil {
		return err
	}
	if w.sheet, err = w.file.NewStreamWriter(name); err != nil {
		return err
	}
	cells := make([]any, len(w.headings))
	for i, heading := range w.headings {
		cells[i] = excelize.Cell{StyleID: w.bold, Value: heading}
		err = cmp.Or(err, w.sheet.SetColWidth(i+1, i+1, w.widths[i]))
	}
	w.row = 1
	return cmp.Or(err,
		w.sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		w.sheet.SetRow("A1", cells))
}

func (w *workbook) write(row []source.Value) error {
	if w.row == w.sheetRows {
		if err := w.nextSheet(); err != nil {
			return err
		}
	}
	cells := make([]any, len(row))
	for i, value := range row {
		cells[i] = w.cell(value)
	}
	w.row++
	return w.sheet.SetRow("A"+strconv.Itoa(w.row), cells)
}

// NumberOrText gives a value as a workbook's cell holds it. A number that would lose digits there stays a text.
func NumberOrText(value source.Value) any {
	f, finite := value.Float()
	fitsWhole := len(strings.TrimPrefix(value.Text, "-")) <= excelDigits
	// A smallish decimal loses only digits far behind the point, as in an average, which does no harm.
	fitsNearly := value.Kind == source.Decimal && math.Abs(f) < 1e11
	switch {
	case value.Kind == source.Null:
		return nil
	case value.Kind == source.Boolean:
		return value.Text == "true"
	case finite && (value.Kind == source.Real || fitsWhole || fitsNearly):
		return f
	}
	return value.String()
}

func (w *workbook) cell(value source.Value) any {
	if value.Kind != source.Text {
		return NumberOrText(value)
	}
	if t, ok := readDate(value.Text); ok {
		style := w.moment
		if len(value.Text) == len(time.DateOnly) {
			style = w.day
		}
		return excelize.Cell{StyleID: style, Value: t}
	}
	if len(value.Text) > excelize.TotalCellChars && len(utf16.Encode([]rune(value.Text))) > excelize.TotalCellChars {
		w.tooLong++
	}
	return value.Text
}

// readDate accepts only dates that Excel can hold unchanged. Excel has no time zones, and its calendar is
// wrong before March 1900.
func readDate(text string) (time.Time, bool) {
	if len(text) < len(time.DateOnly) || text[4] != '-' || text < "1900-03-01" {
		return time.Time{}, false
	}
	for _, layout := range []string{time.DateOnly, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

func (w *workbook) finish() (notice string, err error) {
	if w.widths == nil {
		if err := w.release(); err != nil {
			return "", err
		}
	}
	if w.sheets > 1 {
		notice = fmt.Sprintf("They fill %d sheets, since one holds %s. ", w.sheets, words.Count(w.sheetRows, "row"))
	}
	if w.tooLong > 0 {
		notice += fmt.Sprintf("Excel cuts text at %s characters, which shortened %s. CSV and JSON keep it all.",
			words.Number(excelize.TotalCellChars), words.Count(w.tooLong, "cell"))
	}
	return strings.TrimSpace(notice), cmp.Or(w.sheet.Flush(), w.file.Write(w.out))
}

// Sheet is one table of a workbook.
type Sheet struct {
	Name string
	Rows source.Feed
}

var unfitInNames = strings.NewReplacer(":", " ", `\`, " ", "/", " ", "?", " ", "*", " ", "[", " ", "]", " ", "'", "’")

// SheetName fits a title into the 31 characters that a sheet's name may have. The number keeps two apart.
func SheetName(number int, title string) string {
	const most = 28
	name := strconv.Itoa(number) + " " + unfitInNames.Replace(title)
	for length := most; len(utf16.Encode([]rune(name))) > most; length-- {
		name = words.Clip(name, length)
	}
	return name
}

// Workbook writes several tables to one Excel file. The notice says what it could not hold as it was, or is empty.
func Workbook(ctx context.Context, out io.Writer, sheets []Sheet) (notice string, err error) {
	w := newWorkbook(stoppable{ctx, out}, excelRows)
	defer w.file.Close()
	for i, sheet := range sheets {
		w.name = SheetName(i+1, sheet.Name)
		w.sheets, w.widths, w.held = 0, nil, nil
		if err = sheet.Rows.Each(ctx, w.Begin, w.Row); err == nil && w.widths == nil {
			err = w.release()
		}
		if err != nil {
			return "", err
		}
	}
	return w.finish()
}
