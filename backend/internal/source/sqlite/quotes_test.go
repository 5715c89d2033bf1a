package sqlite_test

import (
	"encoding/json"
	"os"
	"testing"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func TestDoubleQuotedValuesAreStrings(t *testing.T) {
	db := openScript(t, shop)
	for condition, want := range map[string]string{
		`a = "x"`:                                    "1",
		`"a" == "it's"`:                              "3",
		`a <> "x" AND a != "y"`:                      "3",
		`(a IS NOT "x") AND a IS "y"`:                "2",
		`a = "X" COLLATE NOCASE`:                     "1",
		`a NOT LIKE "%s" ESCAPE "!"`:                 "1; 2",
		`a GLOB "[xy]" AND a REGEXP "^y"`:            "2",
		`a IN ("x", lower('Y'), "z")`:                "1; 2",
		`a NOT IN ("x")`:                             "2; 3",
		`a BETWEEN "w" AND "xx" AND id > 0`:          "1",
		`date('2024-01-0' || id) > "2024-01-02"`:     "3",
		`CASE a WHEN "x" THEN 0 WHEN "y" THEN 1 END`: "2",
		`CASE WHEN a = "x" THEN 1 END`:               "1",
		`json_object('k', a) ->> 'k' = "y"`:          "2",
		`id * 10 = "amount"`:                         "1; 2; 3",
		`id IN (SELECT "id" FROM t WHERE a = "y")`:   "2",
		`a = /* "c" */ "x" -- "d"`:                   "1",
	} {
		wantRows(t, db, "SELECT id FROM t WHERE "+condition, want)
	}
}

func TestMisspeltQuotedColumnIsAnError(t *testing.T) {
	db := openScript(t, shop+`CREATE VIEW v AS SELECT "I-" AS p`)
	for _, sql := range []string{
		`SELECT sum("amout") FROM t`,
		`SELECT "amout" FROM t`,
		`SELECT id, "amout", a FROM t, v`,
		`SELECT 1 FROM t WHERE "amout" > 5`,
		`SELECT 1 FROM t WHERE "amout" = "x"`,
		`SELECT 1 FROM t WHERE 5 < "amout"`,
		`SELECT 1 FROM t WHERE 5 = "amout"`,
		`SELECT 1 FROM t WHERE 5 NOT IN ("amout")`,
		`SELECT 1 FROM t WHERE 5 BETWEEN id AND "amout"`,
		`SELECT 1 FROM t WHERE id < "amout"`,
		`SELECT 1 FROM t WHERE id = "amout" / 10`,
		`SELECT 1 FROM t WHERE id = -"amout"`,
		`SELECT 1 FROM t WHERE NOT "amout"`,
		`SELECT 1 FROM t WHERE id BETWEEN 1 AND 2 AND "amout"`,
		`SELECT 1 FROM t WHERE id IN (SELECT "amout" FROM t)`,
		`SELECT 1 FROM t WHERE (id, a) IN (SELECT id, "amout" FROM t)`,
		`SELECT 1 FROM t WHERE id IN (1, abs("amout"))`,
		`SELECT CASE WHEN "amout" THEN 1 END FROM t`,
		`SELECT sum(CASE a WHEN "x" THEN "amout" END) FROM t`,
		`SELECT count(*) FROM t GROUP BY "amout"`,
		`SELECT id FROM t ORDER BY "amout" DESC`,
		`WITH c AS (SELECT "amout" AS x FROM t) SELECT * FROM c`,
	} {
		if got := wantFault(t, db, sql, source.UnknownColumn, "no such column: amout"); got != "amout" {
			t.Errorf("%s: got the name %q", sql, got)
		}
	}
	wantFault(t, db, `SELECT strftime("%Y", 'now')`, source.UnknownColumn, "single quotes")
}

func TestViewsMayWriteStringsInDoubleQuotes(t *testing.T) {
	db := openScript(t, shop+`CREATE VIEW v AS SELECT "I-" AS p`)
	wantRows(t, db, `SELECT * FROM v`, "I-")
	wantRows(t, db, `SELECT "p" FROM "v" WHERE p = "I-"`, "I-")
}

func TestQuotesInsideNames(t *testing.T) {
	db := openScript(t, "CREATE TABLE t AS SELECT 1 AS [a\"b], 2 AS [c`d]")
	wantRows(t, db, "SELECT \"a\"\"b\"`x`, \"c`d\", [a\"b] FROM t", "1,2,1")
}

func TestEveryGoldQueryIsAccepted(t *testing.T) {
	for _, set := range []string{"spider", "bird", "defog"} {
		t.Run(set, func(t *testing.T) {
			questions, err := os.Open(testkit.Shared(t, set+"/questions.jsonl"))
			must(t, err)
			defer questions.Close()
			databases, count := map[string]source.Source{}, 0
			for decoder := json.NewDecoder(questions); decoder.More(); {
				var question struct {
					ID, DB, SQL  string
					Alternatives []string `json:"sql_alternatives"`
				}
				must(t, decoder.Decode(&question))
				if databases[question.DB] == nil {
					databases[question.DB] = open(t, testkit.Shared(t, set+"/db/"+question.DB+".sqlite"))
				}
				for _, sql := range append(question.Alternatives, question.SQL) {
					count++
					if err := databases[question.DB].Query(t.Context(), sql, &result{}); err != nil {
						t.Errorf("%s: %v\n%s", question.ID, err, sql)
					}
				}
			}
			if count == 0 {
				t.Error("found no query")
			}
			t.Logf("ran %d queries", count)
		})
	}
}
