package export

import (
	"bufio"
	"encoding/csv"
	"regexp"
	"strings"

	"sqlqueryagent/backend/internal/source"
)

// byteOrderMark is how Excel knows that a CSV file is UTF-8.
const byteOrderMark = "\ufeff"

var signedNumber = regexp.MustCompile(`^-\d+(?:\.\d+)?$`)

// spelled returns a cell's text for a spreadsheet to read. Text that would start a formula gets an
// apostrophe in front.
func spelled(value source.Value) string {
	if value.Kind == source.Blob {
		return value.String()
	}
	start := strings.TrimLeft(value.Text, " \t\r\n")
	startsFormula := start != "" && strings.IndexByte("=+-@", start[0]) >= 0
	if _, finite := value.Float(); startsFormula && !finite && !signedNumber.MatchString(value.Text) {
		return "'" + value.Text
	}
	return value.Text
}

type csvWriter struct {
	out    *bufio.Writer
	csv    *csv.Writer
	record []string
}

func newCSV(out *bufio.Writer) *csvWriter { return &csvWriter{out: out, csv: csv.NewWriter(out)} }

func (w *csvWriter) Begin(columns []string) error {
	// The buffer remembers a failure, and reports it on the next write.
	_, _ = w.out.WriteString(byteOrderMark)
	return w.Row(texts(columns))
}

func texts(all []string) (row []source.Value) {
	for _, text := range all {
		row = append(row, source.TextValue(text))
	}
	return row
}

func (w *csvWriter) Row(row []source.Value) error {
	// A bare empty line is skipped by most readers.
	if len(row) == 1 && row[0].Text == "" {
		_, err := w.out.WriteString("\"\"\n")
		return err
	}
	w.record = w.record[:0]
	for _, value := range row {
		w.record = append(w.record, spelled(value))
	}
	return w.csv.Write(w.record)
}

func (w *csvWriter) finish() (string, error) {
	w.csv.Flush()
	return "", w.csv.Error()
}

// Clipboard returns rows as text that a spreadsheet can paste, with the user's decimal separator.
// Headings may be nil.
func Clipboard(headings []string, rows [][]source.Value, decimal string) string {
	if headings != nil {
		rows = append([][]source.Value{texts(headings)}, rows...)
	}
	lines := make([]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(row))
		for j, value := range row {
			switch cells[j] = spelled(value); {
			case value.Kind.IsFraction():
				cells[j] = strings.Replace(cells[j], ".", decimal, 1)
			case strings.ContainsAny(cells[j], "\t\r\n") || strings.HasPrefix(cells[j], `"`):
				cells[j] = `"` + strings.ReplaceAll(cells[j], `"`, `""`) + `"`
			}
		}
		lines[i] = strings.Join(cells, "\t")
	}
	return strings.Join(lines, "\n")
}
