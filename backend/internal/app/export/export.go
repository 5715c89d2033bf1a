// Package export writes rows for other programs. Text stays text in every format, and never becomes a formula.
package export

import (
	"bufio"
	"cmp"
	"context"
	"io"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
)

// Format is a file's type, named by its ending.
type Format string

// The formats.
const (
	CSV  Format = "csv"
	XLSX Format = "xlsx"
	JSON Format = "json"
)

// Outcome is what was written.
type Outcome struct {
	Rows int
	// Notice says what the format could not hold as it was, or is empty.
	Notice string
}

type writer interface {
	source.Sink
	finish() (notice string, err error)
}

const rowsBetweenReports = 2048

// Rows writes every row of a feed to out. It calls heading to turn each column's name into its heading,
// and progress now and then with the number of rows so far.
func Rows(
	ctx context.Context, out io.Writer, format Format, feed source.Feed,
	heading func(name string) string, progress func(rows int),
) (done Outcome, err error) {
	buffered := bufio.NewWriterSize(stoppable{ctx, out}, 256<<10)
	var w writer
	switch format {
	case CSV:
		w = newCSV(buffered)
	case JSON:
		w = &jsonWriter{out: buffered}
	case XLSX:
		book := newWorkbook(buffered, excelRows)
		defer book.file.Close()
		w = book
	default:
		return done, problem.New(problem.BadInput, "Rows can be saved as CSV, XLSX or JSON, not as %q.", format)
	}
	err = feed.Each(ctx, func(columns []string) error {
		headings := make([]string, len(columns))
		for i, name := range columns {
			headings[i] = heading(name)
		}
		return w.Begin(headings)
	}, func(row []source.Value) error {
		if done.Rows++; done.Rows%rowsBetweenReports == 0 {
			progress(done.Rows)
		}
		return w.Row(row)
	})
	if err == nil {
		done.Notice, err = w.finish()
	}
	return done, cmp.Or(ctx.Err(), err, buffered.Flush())
}

// stoppable is a writer that fails once its context has ended. It lets a cancel interrupt the long last
// step of a workbook, which reads no rows.
type stoppable struct {
	ctx context.Context
	io.Writer
}

func (s stoppable) Write(data []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.Writer.Write(data)
}
