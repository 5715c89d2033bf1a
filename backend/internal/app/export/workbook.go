package export

import (
	"cmp"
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
	// measuredRows are held back, because a sheet's widths come before its rows.
	measuredRows = 100
)

// workbook continues on a further sheet when one is full.
type workbook struct {
	out       io.Writer
	file      *excelize.File
	sheetRows int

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
			w.widths[i] = max(w.widths[i],
				float64(min(runewidth.StringWidth(words.Clip(value.String(), 100)), 50)+3), 10)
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
	if w.sheet != nil {
		_, err = w.file.NewSheet(name)
		err = cmp.Or(err, w.sheet.Flush())
	}
	if err != nil {
		return err
	}
	if w.sheet, err = w.file.NewStreamWriter(name); err != nil {
		return err
	}
	cells := make([]any, len(w.headings))
	for i, heading := range w.headings {
		cells[i], err = excelize.Cell{StyleID: w.bold, Value: heading},
			cmp.Or(err, w.sheet.SetColWidth(i+1, i+1, w.widths[i]))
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

func (w *workbook) cell(value source.Value) any {
	switch f, finite := value.Float(); {
	case value.Kind == source.Null:
		return nil
	case value.Kind == source.Boolean:
		return value.Text == "true"
	// Digits far behind the point, as an average has them, are no loss.
	case finite && (value.Kind == source.Real || len(
		strings.TrimPrefix(value.Text, "-")) <= excelDigits || value.Kind == source.Decimal && math.Abs(f) < 1e11):
		return f
	case value.Kind != source.Text:
		return value.String()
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

// readDate takes only what Excel can hold unchanged: no zone, and no day before its calendar is right.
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
