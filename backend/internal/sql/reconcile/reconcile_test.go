package reconcile_test

import (
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/sql/reconcile"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func open(t *testing.T, script string) (source.Source, schema.Schema) {
	t.Helper()
	src, err := sqlite.Open(t.Context(), testkit.Database(t, script), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = src.Close() })
	catalog, err := src.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return src, schema.New(catalog, src.Dialect(), nil)
}

func TestTheSentenceCountsTheOutcomes(t *testing.T) {
	for name, c := range map[string]struct{ left, right, key, leftRows, rightRows, want string }{
		"a key of two columns is not run together": {
			"x INT, y INT, n INT", "x INT, y INT, n INT", "x, y", "(1, 23, 5), (4, 5, 6)", "(12, 3, 5), (4, 5, 6)",
			"Matched by x and y: 1 matches, 1 is only in a and 1 is only in b. This compares n.",
		},
		"names with commas, quotes and percent signs": {
			`"k, 1" TEXT, "it's ""5%s""" INT`, `"k, 1" TEXT, "it's ""5%s""" INT`, "k, 1", "('p', 1)", "('p', 2)",
			`Matched by k, 1: 1 differs. This compares it's "5%s".`,
		},
		"an empty amount is not zero": {
			"k INT, n REAL", "k INT, n INT", "k", "(1, NULL), (2, NULL), (3, 5.0)", "(1, 0), (2, NULL), (3, 5)",
			"Matched by k: 2 match and 1 differs. This compares n.",
		},
		"a cent counts in a large amount": {
			"k INT, n REAL", "k INT, n REAL", "k", "(1, 123456789012.34)", "(1, 123456789012.35)",
			"Matched by k: 1 differs. This compares n.",
		},
		"references are not added up": {
			"k INT, account INT", "k INT, account INT", "k", "(1, 10), (1, 20), (2, 7), (2, 7)", "(1, 30), (2, 7)",
			"Matched by k: 1 differs and 1 repeats. 1 of those that differ or stand alone has several rows. " +
				"This compares account.",
		},
		"rows without a key are not paired": {
			"k TEXT, n INT", "k TEXT, n INT", "k", "(NULL, 1), ('0', 2)", "(' ', 1), ('0', 2)",
			"Matched by k: 1 matches. This compares n. Rows with no key could not be matched.",
		},
		"a whole number pairs with the same number stored as a fraction": {
			"k INT, n INT", "k REAL, n INT", "k", "(100, 1), (2, 1)", "(100, 1), (2.5, 1)",
			"Matched by k: 1 matches, 1 is only in a and 1 is only in b. " +
				"1 key differs only by zeros, case or spaces, and was paired all the same. This compares n.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			src, tables := open(t, "CREATE TABLE a("+c.left+"); INSERT INTO a VALUES "+c.leftRows+
				"; CREATE TABLE b("+c.right+"); INSERT INTO b VALUES "+c.rightRows)
			left, right := reconcile.Side{Table: "a", Key: c.key}, reconcile.Side{Table: "b", Key: c.key}
			comparison, err := reconcile.New(tables, left, right)
			if err != nil {
				t.Fatal(err)
			}
			got, err := comparison.Sentence(t.Context(), source.QueryFeed(src, comparison.SQL()))
			if err != nil || got != c.want {
				t.Errorf("got %q (%v)\nwant %q", got, err, c.want)
			}
			if !reconcile.IsQuery(comparison.SQL()) {
				t.Error("IsQuery does not recognise the query")
			}
		})
	}
}

func TestComparingIsSuggestedWhenTheLastFileHasATwin(t *testing.T) {
	_, tables := open(t, `CREATE TABLE ours("Invoice no", amount, note); CREATE TABLE theirs(InvoiceNo, Amount);
		CREATE TABLE rates(currency, amount)`)
	for files, want := range map[string]string{"ours theirs": "Compare ours with theirs", "theirs rates": "", "": ""} {
		if got := reconcile.Suggest(tables.Readable(), strings.Fields(files)); got != want {
			t.Errorf("%q: got %q, want %q", files, got, want)
		}
	}
}
