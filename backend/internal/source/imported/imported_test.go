package imported_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/imported"
)

// fixture is one spreadsheet, sales.csv, and an empty cache.
type fixture struct {
	*testing.T
	cache imported.Cache
	path  string
}

func newFixture(t *testing.T, content string) fixture {
	f := fixture{t, imported.Cache{Dir: t.TempDir()}, filepath.Join(t.TempDir(), "sales.csv")}
	f.save(content)
	return f
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) save(content string) { f.must(os.WriteFile(f.path, []byte(content), 0o600)) }

func (f fixture) read(ctx context.Context, progress imported.Progress) (*imported.Set, error) {
	return f.cache.Open(ctx, "", []imported.File{{Path: f.path}}, f.TempDir(), progress)
}

func (f fixture) open(hidden ...source.ColumnName) source.Source {
	f.Helper()
	set, err := f.read(f.Context(), nil)
	f.must(err)
	src := set.Source(hidden...)
	f.Cleanup(func() { _ = src.Close() })
	return src
}

// wantTotal reads the catalogue and then queries, as a question does.
func (f fixture) wantTotal(src source.Source, want string) {
	f.Helper()
	_, err := src.Catalog(f.Context())
	f.must(err)
	rows, err := source.Collect(f.Context(), src, "SELECT sum(n) FROM sales", 1)
	if err != nil || rows[0][0].Text != want {
		f.Errorf("got %v (%v), want %s", rows, err, want)
	}
}

func (f fixture) cached(pattern string) []string {
	files, err := filepath.Glob(filepath.Join(f.cache.Dir, pattern))
	f.must(err)
	return files
}

func TestAnOpenSourceFollowsItsFileAndDropsOldCopies(t *testing.T) {
	f := newFixture(t, "n\n1\n")
	src := f.open()
	f.wantTotal(src, "1")
	for _, amount := range []string{"20", "300", "4000"} {
		before := src.Version()
		f.save("n\n" + amount + "\n")
		if src.Version() == before {
			t.Error("the version did not change with the file")
		}
		f.wantTotal(src, amount)
	}
	if copies := f.cached("*.db"); len(copies) != 2 {
		t.Errorf("want the present copy and the one before, got %q", copies)
	}
}

func TestAFileThatCanNoLongerBeReadGivesNoOldFigures(t *testing.T) {
	f := newFixture(t, "n\n1\n")
	src := f.open()
	f.save("n,day\n1,03/04/2024\n")
	if _, err := src.Catalog(t.Context()); !problem.Is(err, problem.Ambiguous) {
		t.Errorf("with a date that could be read in two ways: %v", err)
	}
	f.must(os.Remove(f.path))
	if _, err := src.Catalog(t.Context()); err == nil || !strings.Contains(err.Error(), "sales.csv") {
		t.Errorf("with the file deleted: %v", err)
	}
	f.save("n\n25\n")
	f.wantTotal(src, "25")
}

func TestACacheThatWasEmptiedIsFilledAgain(t *testing.T) {
	f := newFixture(t, "n\n1\n")
	src := f.open()
	f.must(os.RemoveAll(f.cache.Dir))
	f.wantTotal(src, "1")
}

func TestAStoppedImportLeavesNoPartOfACopy(t *testing.T) {
	f := newFixture(t, "n\n"+strings.Repeat("1\n", 20_000))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	_, err := f.read(ctx, func(string, float64) {
		if len(f.cached("*.partial")) > 0 {
			stop()
		}
	})
	if left := append(f.cached("*.db"), f.cached("*.partial*")...); !errors.Is(err, context.Canceled) || left != nil {
		t.Errorf("got %v, and the cache holds %q", err, left)
	}
	f.wantTotal(f.open(), "20000")
}

func TestCellsSetAsideFromAHiddenColumnAreHiddenToo(t *testing.T) {
	long := strings.Repeat("x", 198)
	for _, c := range []struct{ hidden, content, want string }{
		{"pay", "n,pay\n1 kg,1\n2 kg,2\n3 lb,3\n4 lb,about 90k\n", "[n n unit]"},
		// The usual name for the new column is taken in the first of these, and too long in the second.
		{"pay", "n,pay,pay currency\n1,$5,x\n2,7 EUR,y\n", "[n]"},
		{long, "n," + long + "\n1,1\n2,2\n3,3\n4,about 90k\n", "[n]"},
	} {
		f := newFixture(t, c.content)
		catalog, err := f.open(source.ColumnName{Table: "sales", Column: c.hidden}).Catalog(t.Context())
		f.must(err)
		var names []string
		for _, column := range catalog.Table("sales").Columns {
			names = append(names, column.Name)
		}
		if fmt.Sprint(names) != c.want {
			t.Errorf("%q: the columns are %q", c.content, names)
		}
	}
}

func TestPruneDeletesOnlyWhatIsAbandoned(t *testing.T) {
	const day = 24 * time.Hour
	f := newFixture(t, "")
	for name, age := range map[string]time.Duration{
		"forgotten.db": 31 * day, "killed.partial": 2 * time.Hour, "recent.db": 29 * day, "running.partial": 0,
	} {
		path := filepath.Join(f.cache.Dir, name)
		f.must(os.WriteFile(path, nil, 0o600))
		f.must(os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
	}
	f.cache.Prune()
	left := f.cached("*")
	if len(left) != 2 || filepath.Base(left[0]) != "recent.db" || filepath.Base(left[1]) != "running.partial" {
		t.Errorf("the cache holds %q", left)
	}
}

func TestAFileRewrittenWithItsSizeAndTimeIsReadAgain(t *testing.T) {
	f := newFixture(t, "n\n1\n")
	src := f.open()
	before, err := os.Stat(f.path)
	f.must(err)
	// A file system's clock may tick only every few milliseconds.
	time.Sleep(20 * time.Millisecond)
	f.save("n\n2\n")
	f.must(os.Chtimes(f.path, time.Time{}, before.ModTime()))
	f.wantTotal(src, "2")
}

func TestAFolderFollowsItsFiles(t *testing.T) {
	f := newFixture(t, "")
	f.path = strings.TrimSuffix(f.path, ".csv")
	f.must(os.Mkdir(f.path, 0o700))
	f.must(os.WriteFile(filepath.Join(f.path, "jan.csv"), []byte("n\n1\n"), 0o600))
	src := f.open()
	f.must(os.WriteFile(filepath.Join(f.path, "feb.csv"), []byte("n\n2\n"), 0o600))
	f.wantTotal(src, "3")
}

func TestTheWidestSheetIsRead(t *testing.T) {
	headings := "n"
	for i := range 1999 {
		headings += fmt.Sprint(",c", i)
	}
	rows := strings.Repeat("\n1"+strings.Repeat(",7", 1999), 4)
	f := newFixture(t, headings+rows)
	f.wantTotal(f.open(), "4")

	f.save(headings + rows + "\n1,tbd" + strings.Repeat(",7", 1998))
	if _, err := f.read(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "2000 columns") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheFileThatChangedIsReadAgain(t *testing.T) {
	// Progress is reported only on files of some length.
	long := "n\n" + strings.Repeat("1\n", 5000)
	f, other := newFixture(t, long), filepath.Join(t.TempDir(), "other.csv")
	f.must(os.WriteFile(other, []byte(long), 0o600))
	set, err := f.cache.Open(t.Context(), "", []imported.File{{Path: f.path}, {Path: other}}, t.TempDir(), nil)
	f.must(err)
	f.must(os.WriteFile(other, []byte(long+"2\n"), 0o600))
	read := map[string]bool{}
	f.must(set.Refresh(t.Context(), func(name string, _ float64) { read[name] = true }))
	if len(read) != 1 || !read["other.csv"] {
		t.Errorf("read %v", read)
	}
	src := set.Source()
	defer src.Close()
	f.wantTotal(src, "5000")
}
