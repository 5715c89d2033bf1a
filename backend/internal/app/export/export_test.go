package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/testing/testkit"
)

var awkward = [][]source.Value{
	{source.TextValue("£5"), source.TextValue("=1+1")},
	{source.IntegerValue(9007199254740993), source.RealValue(-1.5)},
	{source.TextValue("2022-08-05"), source.TextValue("00601")},
	{{}, source.TextValue("a,\"b\"\nc")},
	{source.BlobValue(512), source.RealValue(math.Inf(-1))},
}

func written(t *testing.T, format Format, columns []string, rows [][]source.Value) (string, Outcome) {
	t.Helper()
	var out bytes.Buffer
	done, err := Rows(t.Context(), &out, format, source.RowsFeed(columns, rows), strings.ToLower, func(int) {})
	if err != nil || done.Rows != len(rows) {
		t.Fatalf("got %+v, %v", done, err)
	}
	return out.String(), done
}

func TestText(t *testing.T) {
	for format, want := range map[Format]string{
		CSV: "\ufeff'=a,'=a\n£5,'=1+1\n9007199254740993,-1.5\n2022-08-05,00601\n,\"a,\"\"b\"\"\nc\"\n" +
			"<512 bytes>,'-Infinity\n",
		JSON: `[
{"=a":"£5","=a (2)":"=1+1"},
{"=a":9007199254740993,"=a (2)":-1.5},
{"=a":"2022-08-05","=a (2)":"00601"},
{"=a":null,"=a (2)":"a,\"b\"\nc"},
{"=a":{"bytes":512},"=a (2)":"-Infinity"}
]
`} {
		if got, _ := written(t, format, []string{"=A", "=a"}, awkward); got != want {
			t.Errorf("%s: got %q", format, got)
		}
	}
	nullThenOne := [][]source.Value{{{}}, {source.IntegerValue(1)}}
	if got, _ := written(t, CSV, []string{"a"}, nullThenOne); got != "\ufeffa\n\"\"\n1\n" {
		t.Errorf("an empty cell alone: got %q", got)
	}
	got := Clipboard([]string{"a", "b"}, awkward[:4], ",")
	if got != "a\tb\n£5\t'=1+1\n9007199254740993\t-1,5\n2022-08-05\t00601\n\t\"a,\"\"b\"\"\nc\"" {
		t.Errorf("the clipboard: got %q", got)
	}
}

func TestAWorkbookHasRealNumbersAndDatesAndNoFormula(t *testing.T) {
	content, done := written(t, XLSX, []string{"a", "b"},
		append(awkward, []source.Value{source.TextValue(strings.Repeat("x", 40_000)), {}}))
	book, err := excelize.OpenReader(strings.NewReader(content))
	if err != nil || !strings.Contains(done.Notice, "shortened 1 cell") {
		t.Fatal(err, done)
	}
	for cell, want := range map[string]string{
		"A2": "text £5", "B2": "text =1+1", "A3": "text 9007199254740993", "B3": "number -1.5", "A4": "number 44778",
		"B4": "text 00601",
	} {
		kind, _ := book.GetCellType("Sheet1", cell)
		value, _ := book.GetCellValue("Sheet1", cell, excelize.Options{RawCellValue: true})
		formula, _ := book.GetCellFormula("Sheet1", cell)
		stored := "number "
		if kind == excelize.CellTypeInlineString {
			stored = "text "
		}
		if got := stored + value + formula; got != want {
			t.Errorf("%s: got %q, want %q", cell, got, want)
		}
	}
}

func TestAFullSheetIsContinued(t *testing.T) {
	var out bytes.Buffer
	w := newWorkbook(&out, 3)
	rows := [][]source.Value{texts([]string{"a"}), texts([]string{"b"}), texts([]string{"c"})}
	err := source.RowsFeed([]string{"n"}, rows)(t.Context(), w)
	notice, finishErr := w.finish()
	book, openErr := excelize.OpenReader(&out)
	if err := errors.Join(err, finishErr, openErr); err != nil {
		t.Fatal(err)
	}
	first, _ := book.GetRows("Sheet1")
	second, _ := book.GetRows("Sheet2")
	if got := fmt.Sprint(first, second); got != "[[n] [a] [b]] [[n] [c]]" || !strings.Contains(notice, "2 sheets") {
		t.Errorf("got %s, %q", got, notice)
	}
}

func TestNoDatabaseIsOverwrittenAndACancelLeavesTheOldFile(t *testing.T) {
	db := testkit.Database(t, "CREATE TABLE t(a)")
	link, old := filepath.Join(filepath.Dir(db), "link.csv"), filepath.Join(filepath.Dir(db), "old.csv")
	if err := errors.Join(os.Link(db, link), os.WriteFile(old, []byte("old"), 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{db, link, db + "-wal", old} {
		err := ToFile(path, []string{old}, func(io.Writer) error { return nil })
		if err == nil || !strings.Contains(err.Error(), "never overwritten") {
			t.Errorf("%s: got %v", path, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	err := ToFile(old, nil, func(out io.Writer) error {
		_, err := Rows(ctx, out, CSV, source.RowsFeed([]string{"a", "b"}, slices.Repeat(awkward, 1000)),
			strings.ToLower, func(int) { cancel() })
		return err
	})
	content, _ := os.ReadFile(old)
	files, _ := os.ReadDir(filepath.Dir(db))
	if !errors.Is(err, context.Canceled) || string(content) != "old" || len(files) != 3 {
		t.Errorf("got %v, %q and %v", err, content, files)
	}
}
