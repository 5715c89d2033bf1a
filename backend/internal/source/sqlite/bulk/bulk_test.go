package bulk_test

import (
	"path/filepath"
	"testing"

	"sqlqueryagent/backend/internal/source/sheet"
	"sqlqueryagent/backend/internal/source/sqlite/bulk"
)

func TestAReaderThatPanicsFailsTheInsert(t *testing.T) {
	file, err := bulk.Create(filepath.Join(t.TempDir(), "new.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := file.Exec("CREATE TABLE t(a)"); err != nil {
		t.Fatal(err)
	}
	if file.Insert("t", 1, func(func([]sheet.Cell) error) error { panic("a bug") }) == nil {
		t.Error("the insert succeeded")
	}
}
