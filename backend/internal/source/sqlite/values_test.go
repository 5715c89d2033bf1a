package sqlite_test

import (
	"path/filepath"
	"slices"
	"testing"

	"sqlqueryagent/backend/internal/source"
)

func TestValuesComeAsStored(t *testing.T) {
	db := openScript(t, `CREATE TABLE e(at DATETIME); INSERT INTO e VALUES ('2024-01-31-05:00'), (0), ('2024-03-05')`)
	integer := func(s string) source.Value { return source.Value{Kind: source.Integer, Text: s} }
	float := func(s string) source.Value { return source.Value{Kind: source.Real, Text: s} }
	text := func(s string) source.Value { return source.Value{Kind: source.Text, Text: s} }

	for sql, want := range map[string][]source.Value{
		"SELECT 9007199254740993, -9223372036854775808": {integer("9007199254740993"), integer("-9223372036854775808")},
		"SELECT 9e999, -9e999, 0.1 + 0.2": {
			float("Infinity"), float("-Infinity"), float("0.30000000000000004"),
		},
		"SELECT zeroblob(5000000), x''":                {source.BlobValue(5000000), source.BlobValue(0)},
		"VALUES ('a'), (CAST(x'c328' AS TEXT)), ('ü')": {text("a"), text("\uFFFD("), text("ü")},
		"SELECT NULL, '', 'a' || char(0) || 'b'":       {{}, text(""), text("a\x00b")},
		"SELECT at FROM e":                             {text("2024-01-31-05:00"), integer("0"), text("2024-03-05")},
	} {
		if got := slices.Concat(query(t, db, sql).rows...); !slices.Equal(got, want) {
			t.Errorf("%s\ngot  %#v\nwant %#v", sql, got, want)
		}
	}
}

func TestUTF16Database(t *testing.T) {
	path := filepath.Join(t.TempDir(), "wide.db")
	owner(t, path, "PRAGMA encoding = 'UTF-16le'; CREATE TABLE t AS SELECT 'Zoë' AS a")
	wantRows(t, open(t, path), "SELECT a, a REGEXP 'ë$', encoding FROM t, pragma_encoding", "Zoë,1,UTF-16le")
}

func TestColumnNames(t *testing.T) {
	db := openScript(t, shop)
	for sql, want := range map[string][]string{
		"SELECT 1 a, 2 a":             {"a", "a"},
		"SELECT * FROM t WHERE 0":     {"id", "a", "amount"},
		`SELECT sum("amount") FROM t`: {`sum("amount")`},
	} {
		if got := query(t, db, sql).columns; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
	wantRows(t, db, "SELECT 1 a, 2 a", "1,2")
}
