package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func writeFiles(t *testing.T, files map[string]string) {
	t.Helper()
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSpreadsheets(t *testing.T) {
	setUp(t)
	db := testkit.Database(t, numbers)
	writeFiles(t, map[string]string{
		"a.csv": "k,amount\nx,0.10\nx,0.20\n", "b.CSV": "k,amount\nx,0.30\n",
		"t.tsv": "Title\n\nid\tday\n1\t03/04/2024\n", "parts.csv": "a,b,c\n0.1,0.2,0.3\n",
	})
	for _, c := range []struct {
		args           []string
		status         int
		stdout, stderr string
	}{
		{
			[]string{"--db", "a.csv", "--db", "b.CSV",
				"SELECT (SELECT sum(amount) FROM a) - (SELECT sum(amount) FROM b)"}, 0, `"rows":[[0]]`, "",
		},
		{[]string{"--db", "parts.csv", "SELECT * FROM parts WHERE a + b <> c"}, 0, `"kind":"rounding"`, ""},
		{
			[]string{"--db", "t.tsv", "SELECT 1"}, 1,
			"(line 4) could have the day or the month first. Say which with --date-order", "",
		},
		{
			[]string{"--db", "t.tsv", "--db", db, "--date-order", "DMY",
				`SELECT day, amount FROM t JOIN "t 2" USING (id)`}, 0, `[["2024-04-03",1.5]]`, "Line 1 is left out",
		},
		{[]string{"--db", "nothing.db", "--db", db, "SELECT count(*) FROM t"}, 0, "[[3]]", ""},
		{[]string{"--db", "a.csv", "--date-order", "ymd", "SELECT 1"}, 2, "--date-order must be", ""},
		{[]string{"--db", "a.csv", "--encoding", "morse", "SELECT 1"}, 1, "no known encoding", ""},
	} {
		got := run(t, append([]string{"query", "--json"}, c.args...)...)
		if got.status != c.status || !strings.Contains(got.stdout, c.stdout) ||
			!strings.Contains(got.stderr, c.stderr) {
			t.Errorf("%v: %+v", c.args, got)
		}
	}
	if left, _ := filepath.Glob("*"); len(left) != 4 {
		t.Errorf("the folder now holds %v", left)
	}
}

func TestReconcilingTwoFiles(t *testing.T) {
	setUp(t, llmtest.Call("reconcile", `{"left": "ours", "right": "theirs"}`))
	writeFiles(t, map[string]string{
		"ours.csv": "city,ref,amount,note\nRome,007,0.10,a\nRome,007,0.20,a\nOslo,AB 1,5,b\nOslo,Été,7,c\n" +
			"Bonn,C3,9,d\nBonn,D4,1,e\nBonn,,2,f\nLima,F6,3,g\nLima,F6,3,g\n",
		"theirs.csv": "Ref,City,Paid\n7,Rome,0.30\nab1,Oslo,5.00\nÉTÉ,Bern,7.5\nC3,Bern,9\nE5,Bonn,1\nF6,Lima,3\n",
	})
	const want = "The total is 30.30 in ours and 25.80 in theirs. Paired by “ref”: 2 are only in ours, 1 is only in " +
		"theirs, 1 differs in amount, 1 has a duplicate, 1 differs in another column, 1 agrees only in total and 2 " +
		"agree"
	both := func(args ...string) outcome { return run(t, append(args, "--db", "ours.csv", "--db", "theirs.csv")...) }
	contains(t, both("ask", "Compare these two files").stdout, want, "Not compared: note in ours")
	contains(t, both("reconcile", "--line", "duplicates", "--xlsx", "out.xlsx").stdout, want, "note: g")

	writeFiles(t, map[string]string{
		"saved.json": both("reconcile", "--propose", "--json", "--tolerance", "0.5").stdout,
	})
	contains(t, both("reconcile", "--pairing", "saved.json", "--json").stdout, `"class":"only_left"`, `"tolerance":0.5`)
	if got := both("reconcile", "theirs", "ours", "--key", "Ref=nope"); got.status != 1 {
		t.Errorf("%+v", got)
	}

	book, err := excelize.OpenFile("out.xlsx")
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	rows, _ := book.GetRows("3 Only in ours")
	if len(book.GetSheetList()) != 9 || len(rows) != 3 || rows[1][1] != "D4" {
		t.Errorf("got %v with %v", book.GetSheetList(), rows)
	}
}

func TestAmountsInTwoCurrenciesDoNotAgree(t *testing.T) {
	setUp(t)
	writeFiles(t, map[string]string{"a.csv": "ref,amount\nx,€100\n", "b.csv": "ref,amount\nx,$100\n"})
	contains(t, run(t, "reconcile", "--db", "a.csv", "--db", "b.csv").stdout, "“ref”: 1 differs in currency.")
}

func TestCorrectionsAreTakenFromAFile(t *testing.T) {
	setUp(t)
	for name, content := range map[string]string{
		"plan.csv":   "shop,2024,2025\na,1,2\nb,5,9\n",
		"right.json": "\uFEFF" + `{"sheets": {"": {"unpivot": true, "names": {"shop": "store"}}}}`,
		"wrong.json": `{"sheets": {"": {"unpivt": true}}}`,
	} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	query := []string{
		"query", "--json", "--db", "plan.csv", "SELECT sum(value) FROM plan WHERE store = 'b'", "--reading",
	}
	contains(t, run(t, append(query, "right.json")...).stdout, `"rows":[[14]]`)
	contains(t, run(t, append(query, "wrong.json")...).stdout, "unpivt")
}

func TestATargetIsNotTakenForAnID(t *testing.T) {
	setUp(t)
	db := testkit.Database(t, firmScript)
	writeFiles(t, map[string]string{"plan.csv": "Status,Target accounts,Lead account\nopen,3,1\nshut,2,2\n"})
	for column, want := range map[string]string{"Target accounts": "suspect_join", "Lead account": `"warnings":[]`} {
		sql := `SELECT Status, country FROM plan JOIN accounts ON id = "` + column + `"`
		contains(t, run(t, "query", "--json", "--db", db, "--db", "plan.csv", sql).stdout, want)
	}
}
