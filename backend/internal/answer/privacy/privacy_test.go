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
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
)

var strict = privacy.Policy{Share: privacy.Schema, Hidden: []source.ColumnName{{Table: "people", Column: "pay"}}}

func newPath(t *testing.T) string { return filepath.Join(t.TempDir(), "privacy.json") }

func wantStored(t *testing.T, path string, want privacy.Policy) {
	t.Helper()
	if got, err := privacy.Load(path); err != nil || !got.Equal(want) {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
}

func TestEachLevelLetsThroughOnlyItsOwnParts(t *testing.T) {
	parts := []llm.Part{{Tag: llm.Schema, Text: "a"}, {Tag: llm.Sample, Text: "b"}, {Tag: llm.Result, Text: "c"}}
	for level, want := range map[privacy.Level]string{
		privacy.Schema: "a", privacy.Samples: "ab", privacy.Results: "abc", "": "", "everything": "",
	} {
		if got := llm.Shared(parts, level.Tag()); got != want || level.Valid() != (want != "") {
			t.Errorf("%q lets %q through, want %q; valid: %v", level, got, want, level.Valid())
		}
	}
}

func TestWithNoFileEverythingIsShared(t *testing.T) {
	wantStored(t, newPath(t), privacy.Policy{Share: privacy.Results})
}

func TestAPolicyIsStoredPrivatelyAndReadsBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "privacy.json")
	if err := strict.Save(path); err != nil {
		t.Fatal(err)
	}
	wantStored(t, path, strict)
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file is not private (%v)", err)
	}
	if files, _ := os.ReadDir(filepath.Dir(path)); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
}

func TestAFileThatCannotBeUsedSharesNothingUntilItIsReplaced(t *testing.T) {
	for _, content := range []string{
		``, `{"version": 1, "sha`, `{"version": 1}`, `{"share": "results"}`, `{"version": 2, "share": "results"}`,
		`{"version": 1, "share": "all"}`, `{"version": 1, "share": "results", "hidden": "people.pay"}`,
	} {
		path := newPath(t)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := privacy.Load(path); !problem.Is(err, problem.BadSetting) || got.Share.Valid() {
			t.Errorf("%q gave %+v (%v)", content, got, err)
		}
		if privacy.Update(path, func(p *privacy.Policy) { p.Share = privacy.Results }) == nil {
			t.Errorf("%q was updated", content)
		}
		if err := strict.Save(path); err != nil {
			t.Fatal(err)
		}
		wantStored(t, path, strict)
	}
}

func TestAFailedSaveChangesNothing(t *testing.T) {
	path := newPath(t)
	if err := strict.Save(path); err != nil {
		t.Fatal(err)
	}
	if err := (privacy.Policy{Share: "all"}).Save(path); !problem.Is(err, problem.BadSetting) {
		t.Errorf("an unknown level gave %v", err)
	}
	if err := strict.Save(filepath.Join(path, "inside a file")); !problem.Is(err, problem.BadSetting) {
		t.Errorf("a place that cannot be written gave %v", err)
	}
	wantStored(t, path, strict)
}

func TestColumnsThatAreHiddenAtOnceAllStayHidden(t *testing.T) {
	const count = 20
	path := newPath(t)
	var updates sync.WaitGroup
	for i := range count {
		updates.Go(func() {
			column := source.ColumnName{Table: "t", Column: fmt.Sprint(i)}
			err := privacy.Update(path, func(p *privacy.Policy) { p.Hidden = append(p.Hidden, column) })
			if err != nil {
				t.Error(err)
			}
		})
	}
	updates.Wait()
	if got, err := privacy.Load(path); err != nil || len(got.Hidden) != count {
		t.Errorf("%d of %d are hidden (%v)", len(got.Hidden), count, err)
	}
}

func TestPoliciesDifferByLevelOrByColumn(t *testing.T) {
	if strict.Equal(privacy.Policy{Share: strict.Share}) ||
		strict.Equal(privacy.Policy{Share: privacy.Samples, Hidden: strict.Hidden}) {
		t.Error("different policies are equal")
	}
}
