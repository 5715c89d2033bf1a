package schema_test

import (
	"slices"
	"testing"

	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func TestFourToSixQuestionsAreSuggested(t *testing.T) {
	for name, path := range map[string]func(*testing.T) string{
		"one column": func(t *testing.T) string { return testkit.Database(t, "CREATE TABLE visits(page TEXT)") },
		"northwind":  func(t *testing.T) string { return testkit.Shared(t, "databases/northwind.sqlite") },
		"chinook":    func(t *testing.T) string { return testkit.Shared(t, "databases/chinook.sqlite") },
	} {
		t.Run(name, func(t *testing.T) {
			db, err := sqlite.Open(t.Context(), path(t), t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			defer db.Close()
			catalog, _ := db.Catalog(t.Context())
			questions := schema.New(catalog, db.Dialect(), nil).Suggest()
			t.Log(questions)
			distinct := slices.Compact(slices.Sorted(slices.Values(questions)))
			if len(distinct) != len(questions) || len(questions) < 4 || len(questions) > 6 {
				t.Errorf("got %q", questions)
			}
		})
	}
}
