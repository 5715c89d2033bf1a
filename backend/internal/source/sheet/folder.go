package sheet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sheet/records"
)

// These limit a folder's files, and how many of their notes are passed on.
const (
	maxMembers     = 1000
	maxMemberNotes = 12
)

var errTooManyFiles = records.Flaw(fmt.Sprintf(
	"holds more than the %d spreadsheets allowed. Put those that you need into a folder of their own.", maxMembers))

// Members lists the spreadsheets that lie directly in a folder, by name. Hidden files and Excel's locks are left out.
func Members(folder string) (paths []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || strings.IndexAny(entry.Name(), ".~") == 0 ||
			!records.Recognises(path) {
			continue
		}
		if paths = append(paths, path); len(paths) > maxMembers {
			return nil, errTooManyFiles
		}
	}
	return paths, err
}

// folder is a book with a sheet for each set of headings that its files have. A sheet holds the data of those files,
// each without its own titles and totals, and a column that names the file.
type folder struct {
	ctx       context.Context
	choices   Choices
	separator string
	stacks    []*stack
}

type stack struct {
	// headings are in the order of the first file, and shape is the same for any order and letter case.
	headings []string
	shape    string
	members  []member
}

type member struct {
	path string
	*Table
}

// ownColumns lists a table's columns without those that only hold what does not fit another's type.
func (t *Table) ownColumns() []Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c Column) bool { return c.takes != theValue })
}

func openFolder(ctx context.Context, path string, choices Choices) (records.Book, error) {
	paths, err := Members(path)
	if err != nil {
		return nil, err
	}
	f := &folder{ctx: ctx, choices: choices}
	for _, path := range paths {
		survey, err := Study(ctx, path, choices, func(float64) {})
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		f.separator = cmp.Or(f.separator, survey.Separator)
		for _, table := range survey.Tables(path, choices, map[string]bool{}) {
			f.add(member{path, table})
		}
	}
	slices.SortStableFunc(f.stacks, func(a, b *stack) int { return len(b.members) - len(a.members) })
	return f, nil
}

func (f *folder) add(m member) {
	var keys []string
	for _, column := range m.Columns {
		if !column.Aside {
			keys = append(keys, strings.ToLower(column.Key))
		}
	}
	slices.Sort(keys)
	shape := strings.Join(keys, "\n")
	at := slices.IndexFunc(f.stacks, func(s *stack) bool { return s.shape == shape })
	if at < 0 {
		at, f.stacks = len(f.stacks), append(f.stacks, &stack{shape: shape})
	}
	s := f.stacks[at]
	s.members = append(s.members, m)
	for _, column := range m.ownColumns() {
		if s.place(column) < 0 {
			s.headings = append(s.headings, column.Name)
		}
	}
}

func (s *stack) place(column Column) int {
	return slices.IndexFunc(s.headings, func(heading string) bool { return strings.EqualFold(heading, column.Name) })
}

func (f *folder) Sheets() (sheets []records.Sheet) {
	for i, s := range f.stacks {
		sheet := records.Sheet{Tidy: true}
		if i > 0 {
			sheet.Name = s.members[0].Name
		}
		sheets = append(sheets, sheet)
	}
	return sheets
}

func (*folder) Close() error { return nil }

func (f *folder) Open(sheet int) (records.Reader, error) {
	r := &stackReader{folder: f, stack: f.stacks[sheet]}
	r.next, r.stop = iter.Pull(func(emit func(records.Record) bool) {
		if emit(records.Record{Line: 1, Cells: append(slices.Clone(r.headings), "file")}) {
			r.err = r.each(emit)
		}
	})
	return r, nil
}

type stackReader struct {
	*folder
	*stack
	next func() (records.Record, bool)
	stop func()
	read int
	err  error
}

var errEnough = errors.New("no more rows are wanted")

func (r *stackReader) each(emit func(records.Record) bool) error {
	width := len(r.headings) + 1
	joined := records.Record{Line: 1, Cells: make([]string, width), Exact: make([]bool, width)}
	for _, m := range r.members {
		places := map[int]int{}
		for _, column := range m.ownColumns() {
			places[column.from] = r.place(column)
		}
		visit := func(record records.Record) error {
			clear(joined.Cells)
			for from, text := range record.Cells {
				if to, isUsed := places[from]; isUsed {
					joined.Cells[to], joined.Exact[to] = text, record.Exact != nil && record.Exact[from]
				}
			}
			if joined.Cells[width-1], joined.Line = filepath.Base(m.path), joined.Line+1; !emit(joined) {
				return errEnough
			}
			return nil
		}
		err := withBook(r.ctx, m.path, r.choices, func(book records.Book) error {
			return m.eachRecord(r.ctx, book, func(float64) {}, visit)
		})
		if r.read++; err != nil {
			return err
		}
	}
	return nil
}

func (r *stackReader) Next() (records.Record, error) {
	if record, found := r.next(); found {
		return record, nil
	}
	return records.Record{}, cmp.Or(r.err, io.EOF)
}

func (r *stackReader) SplitsAt() string { return r.separator }

func (*stackReader) Structure() records.Structure { return records.Structure{} }

func (r *stackReader) Done() float64 { return float64(r.read) / float64(len(r.members)) }

func (r *stackReader) Remarks() (remarks []string) {
	for _, m := range r.members {
		for _, note := range m.Notes {
			// The types of the columns are decided anew for all the files together.
			if m.ColumnOf(note) == "" || strings.HasSuffix(note, filledDown) {
				remarks = append(remarks, filepath.Base(m.path)+": "+note)
			}
		}
	}
	if more := len(remarks) - maxMemberNotes; more > 0 {
		remarks = append(remarks[:maxMemberNotes], "The other files have "+words.Count(more, "more note")+
			". Open one by itself to see how it is read.")
	}
	return remarks
}

func (r *stackReader) Close() error {
	r.stop()
	return nil
}
