package guard

import (
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// FuzzRead checks that a statement which Read accepts is accepted again unchanged, and that sqltree.Parse never
// panics in any syntax. The conformance suite tries the refusals on the engines themselves.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"SELECT $a$;$a$, E'\\'', x::numeric(3)[] /* /* */ */ FROM a.b AS t(c) FETCH FIRST 2 ROWS ONLY;",
		"EXPLAIN (FORMAT JSON) SELECT `a` # ;", "DESCRIBE a.b", "SELECT 1--#",
		"SELECT DISTINCT ON (a) EXTRACT(YEAR FROM d), ARRAY[1][1:2], d - INTERVAL 1 DAY " +
			"FROM t, LATERAL (SELECT t.a) l GROUP BY ALL QUALIFY a = ANY (SELECT 1)",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		for _, syntax := range []sqltoken.Syntax{sqltoken.Postgres, sqltoken.MySQL, sqltoken.Trino} {
			_, _ = sqltree.Parse(sql, &source.Catalog{}, source.Dialect{Syntax: syntax, Typed: true})
			statement, err := Read(syntax, sql)
			if err != nil {
				continue
			}
			again, err := Read(syntax, statement.Text)
			if err != nil || again.Text != statement.Text || !strings.HasSuffix(statement.Text, statement.Query) {
				t.Fatalf("%q became %q: %v", statement.Text, again.Text, err)
			}
		}
	})
}
