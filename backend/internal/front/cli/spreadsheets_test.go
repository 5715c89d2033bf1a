package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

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

func TestCompareTwoFiles(t *testing.T) {
	setUp(t, llmtest.Call("reconcile", `{"left": "ours", "left_key": "ref", "right": "theirs", "right_key": "Ref"}`))
	writeFiles(t, map[string]string{
		"ours.csv": "city,ref,amount,note\nRome,007,0.10,a\nRome,007,0.20,a\nOslo,AB 1,5,b\nOslo,Été,7,c\n" +
			"Bonn,C3,9,d\nBonn,D4,1,e\nBonn,,2,f\nLima,F6,3,g\nLima,F6,3,g\n",
		"theirs.csv": "Ref,City,Amount\n7,Rome,0.30\nab1,Oslo,5.00\nÉTÉ,Bern,7.5\nC3,Bonn,9\nE5,Bonn,1\nF6,Lima,3\n",
	})
	var answer struct {
		Answer            string
		Warnings, Caveats []any
		Queries           []struct{ Rows [][]any }
	}
	got := run(t, "ask", "--json", "--db", "ours.csv", "--db", "theirs.csv", "Compare these two files")
	if err := json.Unmarshal([]byte(got.stdout), &answer); err != nil || len(answer.Queries) != 1 {
		t.Fatalf("%+v", got)
	}
	var rows []string
	for _, row := range answer.Queries[0].Rows {
		rows = append(rows, fmt.Sprintf("%v|%v|%v", row[:3]...))
	}
	const want = `differs|F6|Rows: 2 in ours, 1 in theirs. Differs in amount.
differs|ÉTÉ|The key differs by zeros, case or spaces. “ÉTÉ” and “Été”. Differs in city, amount.
has no key||
matches|AB 1|The key differs by zeros, case or spaces. “AB 1” and “ab1”.
only in ours|D4|
only in theirs|E5|
repeats|007|The key differs by zeros, case or spaces. “007” and “7”. Rows: 2 in ours, 1 in theirs.
matches|C3|`
	const sentence = "Matched by ref: 2 match, 2 differ, 1 repeats but agrees in total, " +
		"1 is only in ours and 1 is only in theirs."
	if strings.Join(rows, "\n") != want || !strings.HasPrefix(answer.Answer, sentence) {
		t.Errorf("%s\n%s", answer.Answer, strings.Join(rows, "\n"))
	}
	if len(answer.Warnings) > 0 || !strings.Contains(fmt.Sprint(answer.Caveats), "note of ours") {
		t.Errorf("warnings %v, caveats %v", answer.Warnings, answer.Caveats)
	}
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
