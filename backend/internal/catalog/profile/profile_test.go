package profile_test

import (
	"os"
	"slices"
	"testing"

	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/catalog/profile"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const shop = `
CREATE TABLE customers(id INTEGER PRIMARY KEY, city TEXT, country TEXT, staff TEXT, zip TEXT);
CREATE TABLE orders(id INTEGER PRIMARY KEY, customer_id INTEGER, created_at INTEGER, note TEXT);
CREATE TABLE tickets(id INTEGER PRIMARY KEY, customer_id INTEGER);
INSERT INTO customers VALUES (1, 'São Paulo', 'Brazil', '98', '00601'),
	(2, 'Zürich', 'Switzerland', '230', '8001'), (3, 'Recife', 'Brazil', '7', '5000');
INSERT INTO orders VALUES (1, 1, 1704103200, NULL), (2, 1, 1711391400, 'late'),
	(3, 2, 1706781600, NULL), (4, 3, 1706781601, NULL);
INSERT INTO tickets VALUES (1, 701), (2, 702);`

func learn(t *testing.T, path, cache string) *profile.Profile {
	t.Helper()
	src, err := sqlite.Open(t.Context(), path, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = src.Close() })
	return finished(t, src, cache)
}

func finished(t *testing.T, src source.Source, cache string) *profile.Profile {
	t.Helper()
	profiler := profile.NewProfiler(src, cache, "shop")
	defer profiler.Close()
	profiler.Start()
	profiler.Wait(t.Context())
	return profiler.Current(t.Context())
}

func TestWhatIsLearnt(t *testing.T) {
	p := learn(t, testkit.Database(t, shop), t.TempDir())
	customers, orders := p.Tables["customers"].Columns, p.Tables["orders"].Columns
	country := customers["country"]
	if !country.IsCategory() || !slices.Equal(country.Values, []string{"Brazil", "Switzerland"}) {
		t.Errorf("country: %+v", country)
	}
	staff := customers["staff"]
	if !staff.AsText || staff.Min != "7" || staff.Max != "230" || customers["zip"].Numeric {
		t.Errorf("staff: %+v, zip: %+v", staff, customers["zip"])
	}
	created := orders["created_at"]
	if created.Dates.Kind != dates.EpochSeconds || created.Min != "2024-01-01" || created.Max != "2024-03-25" {
		t.Errorf("created_at: %+v", created)
	}
	if share := orders["note"].NullShare; share != 0.75 {
		t.Errorf("NULL share: %v", share)
	}
	if joins := p.Joins["orders"]; len(joins) != 1 || joins[0].Table != "customers" || len(p.Joins["tickets"]) > 0 {
		t.Errorf("only the join that the values bear out should be found: %+v", p.Joins)
	}
}

func TestMentionsForgiveCaseAccentsAndTypos(t *testing.T) {
	p := learn(t, testkit.Database(t, shop), t.TempDir())
	for question, want := range map[string][]string{
		"How many customers are in sao paulo?":  {"São Paulo"},
		"Compare ZURICH with Recife":            {"Zürich", "Recife"},
		"Orders from Switzerlamd":               {"Switzerland"},
		"Count our Brazilian customers":         {"Brazil"},
		"Which country has the most customers?": nil,
	} {
		var got []string
		for _, mention := range p.Mentions(question) {
			got = append(got, mention.Stored[0].Value)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q mentions %q, want %q", question, got, want)
		}
	}
}

func TestALargeTableIsSampledToItsEnd(t *testing.T) {
	p := learn(t, testkit.Database(t, `CREATE TABLE readings AS
		WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 120000)
		SELECT i / 1000 AS level FROM n`), t.TempDir())
	if table := p.Tables["readings"]; !table.Sampled || table.Rows >= 120000 || table.Columns["level"].Max != "120" {
		t.Errorf("read %d rows, up to %s", table.Rows, table.Columns["level"].Max)
	}
}

func TestTheCacheHoldsUntilTheFileChanges(t *testing.T) {
	path, cache := testkit.Database(t, shop), t.TempDir()
	learn(t, path, cache)

	src, err := sqlite.Open(t.Context(), path, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	_ = src.Close()
	if p := finished(t, src, cache); p == nil || p.Tables["orders"] == nil {
		t.Errorf("a source that cannot be read should get the cached profile, got %+v", p)
	}

	if err := os.Rename(testkit.Database(t, "CREATE TABLE zebras(stripes)"), path); err != nil {
		t.Fatal(err)
	}
	if p := learn(t, path, cache); p.Tables["zebras"] == nil || p.Tables["orders"] != nil {
		t.Errorf("the changed file has the tables %v", p.Tables)
	}
}
