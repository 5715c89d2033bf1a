package sheet

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source/sheet/cell"
	"sqlqueryagent/backend/internal/source/sheet/records"
)

// lines reads a sheet's rows, and gives each row the labels that are merged down into it. Every so often it reports
// progress, and checks whether the context has ended.
type lines struct {
	records.Reader
	ctx      context.Context
	progress Progress
	count    int
	// waiting are the merges of several lines that begin further down, and open those that reach the present line.
	waiting []records.Area
	open    []mergedLabel
	// hasAmounts is set once a number has been found merged over several lines.
	hasAmounts bool
}

type mergedLabel struct {
	records.Area
	text string
}

func openLines(ctx context.Context, book records.Book, sheet int, progress Progress) (*lines, error) {
	reader, err := book.Open(sheet)
	if err != nil {
		return nil, err
	}
	tall := slices.DeleteFunc(slices.Clone(reader.Structure().Merges), func(m records.Area) bool {
		return m.Top == m.Bottom
	})
	slices.SortFunc(tall, func(a, b records.Area) int { return cmp.Compare(a.Top, b.Top) })
	return &lines{Reader: reader, ctx: ctx, progress: progress, waiting: tall}, nil
}

func (l *lines) next() (records.Record, error) {
	if l.count++; l.count%2048 == 0 {
		if l.progress(l.Done()); l.ctx.Err() != nil {
			return records.Record{}, l.ctx.Err()
		}
	}
	record, err := l.Next()
	if err == nil && len(l.waiting)+len(l.open) > 0 && len(record.Cells) > 0 {
		record = l.unmerge(record)
	}
	return record, err
}

func (l *lines) unmerge(record records.Record) records.Record {
	l.open = slices.DeleteFunc(l.open, func(m mergedLabel) bool { return m.Bottom < record.Line })
	for _, m := range l.open {
		record = withCell(record, m.Left, m.text)
	}
	for ; len(l.waiting) > 0 && l.waiting[0].Top <= record.Line; l.waiting = l.waiting[1:] {
		m := l.waiting[0]
		if m.Top < record.Line || m.Left >= len(record.Cells) || len(l.open) >= records.MaxColumns {
			continue
		}
		// An amount that was repeated would be counted several times. In the first column, a number is a label.
		text := tidy(record.Cells[m.Left])
		if n, isNumber := cell.ParseNumber(text); isNumber && (m.Left > 0 || !n.Plain) {
			l.hasAmounts = true
		} else if text != "" {
			l.open = append(l.open, mergedLabel{m, strings.Clone(text)})
		}
	}
	return record
}

func (l *lines) remarks() []string {
	if l.hasAmounts {
		return append(l.Remarks(), "A number that is merged over several rows counts once, in the first of them.")
	}
	return l.Remarks()
}

// withCell returns a copy of a record with one cell changed.
func withCell(record records.Record, column int, text string) records.Record {
	width := max(len(record.Cells), column+1)
	cells, exact := make([]string, width), make([]bool, width)
	copy(cells, record.Cells)
	copy(exact, record.Exact)
	cells[column], exact[column] = text, false
	record.Cells, record.Exact = cells, exact
	return record
}

// cropped returns the part of a record that lies within an area's columns.
func cropped(record records.Record, area records.Area) records.Record {
	from, to := min(area.Left, len(record.Cells)), min(area.Right+1, len(record.Cells))
	if record.Cells = record.Cells[from:to]; record.Exact != nil {
		record.Exact = record.Exact[from:to]
	}
	return record
}

// without returns a record with the cells of some areas emptied.
func without(record records.Record, holes []records.Area) records.Record {
	for _, hole := range holes {
		if hole.Top <= record.Line && record.Line <= hole.Bottom {
			record.Cells = slices.Clone(record.Cells)
			clear(cropped(record, hole).Cells)
		}
	}
	return record
}
