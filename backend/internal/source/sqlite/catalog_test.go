package sqlite_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func catalogOf(t testing.TB, db source.Source) *source.Catalog {
	t.Helper()
	catalog, err := db.Catalog(t.Context())
	must(t, err)
	if encoded, _ := json.Marshal(catalog); strings.Contains(string(encoded), ":null") {
		t.Errorf("a list is nil in %s", encoded)
	}
	return catalog
}

func wantTables(t *testing.T, catalog *source.Catalog, want ...string) {
	t.Helper()
	var got []string
	for _, table := range catalog.Tables {
		got = append(got, table.Name)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got the tables %q, want %q", got, want)
	}
}

func wantEqual(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestCatalog(t *testing.T) {
	catalog := catalogOf(t, openScript(t, `
		CREATE TABLE Stock(Item, Shop, PRIMARY KEY (Shop, Item));
		CREATE TABLE people(Id INTEGER PRIMARY KEY AUTOINCREMENT, name VARCHAR(20) NOT NULL,
			size INT AS (length(name)));
		CREATE TABLE orders(
			Buyer REFERENCES PEOPLE(ID), shop, item,
			lost REFERENCES nowhere, astray REFERENCES people(nothing_there), half REFERENCES stock,
			FOREIGN KEY (SHOP, ITEM) REFERENCES stock);
		CREATE VIEW names AS SELECT name FROM people;
		CREATE VIRTUAL TABLE notes USING fts5(body);
		CREATE VIRTUAL TABLE boxes USING rtree(id, low, high);
		ANALYZE;`))

	wantTables(t, catalog, "boxes", "names", "notes", "orders", "people", "Stock")
	wantEqual(t, catalog.Table("people").Columns, []source.Column{
		{Name: "Id", Type: "INTEGER", PrimaryKey: true},
		{Name: "name", Type: "VARCHAR(20)", NotNull: true},
		{Name: "size", Type: "INT"},
	})
	wantEqual(t, catalog.Table("notes").Columns, []source.Column{{Name: "body"}})
	wantEqual(t, catalog.Table("orders").ForeignKeys, []source.ForeignKey{
		{Columns: []string{"Buyer"}, Table: "people", References: []string{"Id"}},
		{Columns: []string{"shop", "item"}, Table: "Stock", References: []string{"Shop", "Item"}},
	})
	for _, table := range catalog.Tables {
		if table.View != (table.Name == "names") || table.Error != "" {
			t.Errorf("got %+v", table)
		}
	}
}

func TestCatalogWithoutTables(t *testing.T) {
	wantTables(t, catalogOf(t, openScript(t, "")))
}

func TestUnusableTablesSayWhy(t *testing.T) {
	db := openScript(t, shop+`
		CREATE VIEW broken AS SELECT * FROM gone;
		CREATE VIEW custom AS SELECT their_function(a) FROM t;
		PRAGMA writable_schema = ON;
		INSERT INTO sqlite_schema VALUES ('table', 'old', 'old', 0, 'CREATE VIRTUAL TABLE old USING spellfix1(a)');`)
	catalog := catalogOf(t, db)
	wantTables(t, catalog, "broken", "custom", "old", "t")
	for name, words := range map[string]string{"broken": "gone", "custom": "their_function", "old": "spellfix1"} {
		if got := catalog.Table(name).Error; !strings.Contains(got, words) {
			t.Errorf("%s: got the reason %q, want %q in it", name, got, words)
		}
	}
	wantFault(t, db, "SELECT * FROM old", source.Failed, "no such module")
	wantRows(t, db, "SELECT count(*) FROM t", "3")
}

func TestOddNamesAreListedAndQueryable(t *testing.T) {
	names := []string{"1st", "[foo]/bar", `a"b`, "it's", "Order", "plain_2", "true", "two words", "été"}
	var script strings.Builder
	for _, name := range names {
		quoted := `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		fmt.Fprintf(&script, "CREATE TABLE %[1]s(%[1]s); INSERT INTO %[1]s VALUES (7);", quoted)
	}
	db := openScript(t, script.String())
	catalog := catalogOf(t, db)
	wantTables(t, catalog, names...)

	quote := db.Dialect().QuoteName
	for _, table := range catalog.Tables {
		wantRows(t, db, "SELECT "+quote(table.Columns[0].Name)+" FROM "+quote(table.Name), "7")
		if bare := quote(table.Name) == table.Name; bare != (table.Name == "plain_2" || table.Name == "été") {
			t.Errorf("%s is spelled %s", table.Name, quote(table.Name))
		}
	}
}

func thousandTables(t testing.TB) source.Source {
	var script strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&script, "CREATE TABLE t%03d(id INTEGER PRIMARY KEY, parent REFERENCES t000, a, b, c, d, e, f);", i)
	}
	return openScript(t, "BEGIN;"+script.String()+"COMMIT")
}

func TestThousandTables(t *testing.T) {
	catalog := catalogOf(t, thousandTables(t))
	if len(catalog.Tables) != 1000 || len(catalog.Table("t999").ForeignKeys) != 1 {
		t.Errorf("got %d tables, the last being %+v", len(catalog.Tables), catalog.Table("t999"))
	}
}

func TestEveryTableOfRealDatabasesIsReadOrExplained(t *testing.T) {
	for _, name := range []string{
		"chinook.sqlite", "northwind.sqlite", "datasette_fixtures.db", "geopackage_import_db.gpkg",
	} {
		t.Run(name, func(t *testing.T) {
			db := open(t, testkit.Shared(t, "databases/"+name))
			for _, table := range catalogOf(t, db).Tables {
				var all result
				err := db.Query(t.Context(), "SELECT * FROM "+db.Dialect().QuoteName(table.Name), &all)
				if (err != nil) != (table.Error != "") || len(all.columns) != len(table.Columns) {
					t.Errorf("got the columns %q and the error %v for %+v", all.columns, err, table)
				}
			}
		})
	}
}
