package privacy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
)

func save(t *testing.T, folder string, policy privacy.Policy) {
	t.Helper()
	if err := (privacy.Record{Policy: policy, Folder: folder}).Save(); err != nil {
		t.Fatal(err)
	}
}

func wantStored(t *testing.T, folder string, want privacy.Policy) {
	t.Helper()
	if got, found := privacy.Load(folder); !found || got.Unreadable != nil || !got.Equal(want) {
		t.Errorf("got %+v (%v), want %+v", got, found, want)
	}
}

func TestWithNoFileEverythingIsShared(t *testing.T) {
	if got, found := privacy.Load(t.TempDir()); found || got.Restricts() {
		t.Errorf("got %+v (%v)", got, found)
	}
	if got, err := privacy.LoadAll(filepath.Join(t.TempDir(), "none")); err != nil || len(got) > 0 {
		t.Errorf("got %+v (%v)", got, err)
	}
}

func TestARecordIsStoredPrivatelyAndReadsBack(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new")
	save(t, folder, strict)
	wantStored(t, folder, strict)
	info, err := os.Stat(filepath.Join(folder, "privacy.json"))
	if err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file is not private (%v)", err)
	}
	if files, _ := os.ReadDir(folder); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestAFileThatCannotBeUsedSharesNothingUntilItIsReplaced(t *testing.T) {
	for _, content := range []string{
		``, `{"version": 1, "sha`, `{"version": 1}`, `{"share": "results"}`, `{"version": 2, "share": "results"}`,
		`{"version": 1, "share": "all"}`, `{"version": 1, "share": "results", "hidden": "people.pay"}`,
	} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, "privacy.json"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, _ := privacy.Load(folder); !problem.Is(got.Unreadable, problem.BadSetting) || !got.Restricts() {
			t.Errorf("%q gave %+v", content, got)
		}
		if privacy.Update(folder, func(r *privacy.Record) { r.Share = privacy.Results }) == nil {
			t.Errorf("%q was updated", content)
		}
		save(t, folder, strict)
		wantStored(t, folder, strict)
	}
}

func TestAFailedSaveChangesNothing(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, strict)
	for name, record := range map[string]privacy.Record{
		"an unknown level":               {Policy: privacy.Policy{Share: "all"}, Folder: folder},
		"a place that cannot be written": {Policy: strict, Folder: filepath.Join(folder, "privacy.json")},
	} {
		if err := record.Save(); !problem.Is(err, problem.BadSetting) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	wantStored(t, folder, strict)
}

func TestColumnsThatAreHiddenAtOnceAllStayHidden(t *testing.T) {
	const count = 20
	folder := t.TempDir()
	var updates sync.WaitGroup
	for i := range count {
		updates.Go(func() {
			column := source.ColumnName{Table: "t", Column: fmt.Sprint(i)}
			err := privacy.Update(folder, func(r *privacy.Record) { r.Hidden = append(r.Hidden, column) })
			if err != nil {
				t.Error(err)
			}
		})
	}
	updates.Wait()
	if got, _ := privacy.Load(folder); len(got.Hidden) != count {
		t.Errorf("%d of %d are hidden (%v)", len(got.Hidden), count, got.Unreadable)
	}
}
