package fastcopy_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/testkit"
)

var (
	firstSeed       = flag.Uint64("seed", 1, "the first seed of the random queries")
	randomDatabases = flag.Int("databases", 3, "how many random databases to make")
	randomCount     = flag.Int("queries", 300, "how many random queries to try on each database")
)

// messyColumns gives each column of the messy tables a declaration, and the values that it draws from.
var messyColumns = [][3]string{
	{"n", "INTEGER", "0|1|1|2|3|7|-7|-1|10|100|NULL"},
	{"big", "INTEGER", "9007199254740993|9007199254740992|-9223372036854775808|9223372036854775807|4000000000|1|NULL"},
	{"r", "REAL", "0|0.1|0.2|0.3|2.675|1.005|0.125|-2.5|2.5|0.285|1234.565|7|19.99|NULL"},
	{"price", "NUMERIC", "10|9.99|0|3|2.5|-7|0.05|NULL"},
	{"loose", "", "1|1.0|2|2.5|'1'|'2.5'|'a'|''|NULL"},
	{"dirty", "REAL", "1.5|20|''|'n/a'|'12abc'|-3.25|NULL"},
	{"digits", "TEXT", "'1'|'10'|'9'|'007'|'2.50'|'-3'|'1.0'|NULL"},
	{"odd", "TEXT", "' 5'|'5 '|'1e2'|'+4'|'.5'|'5.'|'0x10'|'3-4'|'12345678901234567890'|NULL"},
	{"word", "TEXT", "'a'|'A'|'ab'|'Ab '|' b'|''|'a%'|'a_b'|'a\\b'|'it''s'|NULL"},
	{"name", "VARCHAR(9)", "'Émile'|'émile'|'ÉMILE'|'ß'|'İz'|'K'|'k'|'日本'|'😀a'|'e\u0301'|NULL"},
	{"folded", "TEXT COLLATE NOCASE", "'a'|'A'|'b'|'B'|NULL"},
	{"day", "DATE", "'2024-01-31'|'2024-02-29'|'2023-12-31'|'2024-03-01'|'2021-01-03'|'9999-12-31'|NULL"},
	{"stamp", "TEXT", "'2024-01-31 23:59:59'|'2024-02-29T10:00'|'2023-12-31 23:59:59.999'|'2024-03-31T00:00:01Z'|" +
		"'1969-12-31 23:59:59.5'|'2024-03-01'|NULL"},
	{"when_", "DATETIME", "'2024-02-30'|'05/03/2024'|'2024-01-05'|20240105|'now?'|NULL"},
	{"bytes", "BLOB", "x'00'|x''|'a'|CAST(x'ff' AS TEXT)|NULL"},
}

// usualColumns are drawn more often, because a query that uses one of the others seldom runs on the copy.
const usualColumns = "n|r|price|loose|dirty|digits|word|name|day|stamp"

type generator struct {
	*rand.Rand
	// tables holds the aliases that an expression may use.
	tables []string
}

func (g generator) pick(choices string) string {
	list := strings.Split(choices, "|")
	return list[g.IntN(len(list))]
}

func (g generator) database() string {
	var declared []string
	for _, column := range messyColumns {
		declared = append(declared, column[0]+" "+column[1])
	}
	script := "BEGIN;"
	for _, table := range []struct {
		name string
		rows int
	}{{"t", 60}, {"u", 12}, {"nothing_", 0}} {
		script += fmt.Sprintf("CREATE TABLE %s (id INTEGER PRIMARY KEY, %s);", table.name, strings.Join(declared, ", "))
		for range table.rows {
			values := []string{"NULL"}
			for _, column := range messyColumns {
				values = append(values, g.pick(column[2]))
			}
			script += fmt.Sprintf("INSERT INTO %s VALUES (%s);", table.name, strings.Join(values, ", "))
		}
	}
	return script + "CREATE VIEW v AS SELECT * FROM t WHERE n IS NOT 1;" + g.pick(
		"|CREATE INDEX i ON t (n, word);CREATE INDEX j ON u (day);|CREATE INDEX i ON t (word DESC, n);") + "COMMIT"
}

// These are the forms of the random queries. Each {word} is replaced by one of that word's forms.
var forms = map[string]string{
	"literal": "0|1|2|-1|3|10|2.5|1.0|0.1|100.0|'1'|'2.5'|'a'|'A'|''|'2024'|'2024-02-29'|" +
		"'émile'|NULL|9007199254740993|" +
		"TRUE|\"a\"|CAST('1' AS TEXT)|CAST(1 AS REAL)",
	"expr": "{column}|{column}|{column}|{column}|{number}|{number}|{text}|{date}|({test})|{literal}|" +
		"coalesce({expr}, {expr})|CASE WHEN {test} THEN {expr} ELSE {expr} END|" +
		"CASE {expr} WHEN {expr} THEN {expr} END|" +
		"nullif({expr}, {expr})|iif({test}, {expr}, {literal})|{min}({expr}, {expr})|+{column}|typeof({expr})|" +
		"CAST({expr} AS {type})|(SELECT {total} FROM u AS a WHERE {test})",
	"number": "{numeric}|({expr} {arithmetic} {expr})|({numeric} {arithmetic} {numeric})|" +
		"({numeric} {arithmetic} {literal})|" +
		"- {expr}|abs({expr})|round({expr})|round({number}, {small})|length({expr})|instr({expr}, {literal})|" +
		"floor({numeric})|ceil({numeric})",
	"text": "lower({expr})|upper({expr})|trim({expr})|rtrim({expr}, 'b ')|substr({expr}, {small}, {small})|" +
		"substr({expr}, {small})|substr({expr}, -2)|({expr} ¦¦ {expr})|" +
		"replace({expr}, 'a', 'xy')|printf('%02d-', {expr})",
	"date": "date({moment})|datetime({moment})|time({moment})|julianday({moment})|unixepoch({moment})|" +
		"strftime('{format}', {moment})|strftime('{format}', {moment})",
	"moment": "{table}.day|{table}.stamp|{table}.stamp|{table}.when_|" +
		"{table}.n * 86400000, 'unixepoch'|{moment}, {modifier}",
	"modifier": "'start of month'|'start of year'|'+1 month'|'-1 year'|'-6 days'|'weekday 1'|'+13 months'|'5 hours'|" +
		"'start of day'",
	"format": "%Y|%Y-%m|%m|%d|%w|%W|%j|%H:%M|%s|%Y-%m-01|%Y-W%W|%f",
	"test": "{expr} {comparison} {expr}|{column} {comparison} {literal}|{column} {comparison} {column}|" +
		"{expr} IS NULL|" +
		"{column} NOTNULL|{expr} IN ({literal}, {literal})|{column} NOT IN ({literal}, {expr})|{expr} LIKE {pattern}|" +
		"{column} NOT LIKE {pattern}|{column} GLOB {wildcards}|{expr} BETWEEN {literal} AND {expr}|" +
		"({test} AND {test})|({test} OR {test})|" +
		"NOT {test}|{column}|{expr} IS NOT TRUE|{column} IN (SELECT {name} FROM u)|" +
		"{column} NOT IN (SELECT {name} FROM u WHERE n > 1)|EXISTS (SELECT 1 FROM u AS z WHERE z.{name} = {column})",
	"pattern":    "'a%'|'%B%'|'_'|'É%'|'k'|'a\\b'|'%1%'|'__'|'2024%'|''",
	"wildcards":  "'a*'|'?'|'*[a-zA-Z]'|'[0-9][0-9][0-9][0-9]-*'|'*.*'|'??*'|'[^a]*'",
	"comparison": "=|=|<>|<|>=|>|<=|IS|IS NOT",
	"arithmetic": "+|-|*|/|/|%",
	"type":       "INTEGER|REAL|TEXT|NUMERIC|DECIMAL(10, 2)|DOUBLE PRECISION|FLOATING POINT|VARCHAR(3)",
	"small":      "1|2|2|3|0",
	"min":        "min|max",
	"numeric":    "{table}.n|{table}.r|{table}.price|{table}.id",
	"column":     "{table}.{name}",
	"total": "count(*)|count({expr})|count(DISTINCT {expr})|sum({expr})|sum({number})|avg({expr})|total({number})|" +
		"{min}({expr})|sum(DISTINCT {expr})|count(*) FILTER (WHERE {test})|round({total}, 2)|" +
		"({total} {arithmetic} {total})",
	"window": "rank() OVER ({over})|row_number() OVER ({over}, a.id)|row_number() OVER ({over})|" +
		"sum({number}) OVER ({over})|" +
		"lag({expr}) OVER ({over}, a.id)|avg({numeric}) OVER ({over}, a.id ROWS 2 PRECEDING)|count(*) OVER ()|" +
		"{min}({expr}) OVER ({over})",
	"over":      "ORDER BY {column}{direction}|PARTITION BY {column} ORDER BY {column}",
	"direction": "|| DESC| DESC| NULLS LAST| DESC NULLS FIRST",
	"where":     "| WHERE {test}",
	"limit":     "|| LIMIT {small}| LIMIT 5 OFFSET {small}| LIMIT -1 OFFSET 2",
	"order":     "| ORDER BY 1{direction}| ORDER BY y{direction}| ORDER BY 2{direction}, 1{direction}",
	"source": "t|t|t|t|v|nothing_|(SELECT * FROM t ORDER BY n, id LIMIT 20)|" +
		"(SELECT * FROM t UNION ALL SELECT * FROM u)",
	"from": "FROM {source} AS a",
	"join": "FROM t AS a {joiner} u AS b ON a.n = b.id|FROM t AS a {joiner} u AS b ON a.{name} = b.{name}|" +
		"FROM u AS a {joiner} u AS b ON {test}|FROM t AS a {joiner} u AS b USING ({name})|FROM u AS a, u AS b",
	"joiner": "JOIN|JOIN|LEFT JOIN|LEFT JOIN|RIGHT JOIN|FULL JOIN",
	"query": "SELECT {expr} AS x, {expr} AS y {from}{where}{order}{limit}|" +
		"SELECT a.id, {expr} AS y {from} ORDER BY {expr}{direction}{limit}|" +
		"SELECT DISTINCT {expr} AS x, {column} AS y {from}{where}{order}{limit}|" +
		"SELECT {total}, {total} {from}{where}|" +
		"SELECT {expr} AS x, {total} AS y {from}{where} GROUP BY 1{order}{limit}|" +
		"SELECT {column} AS x, {total} AS y {from} GROUP BY x, {column} HAVING {total} > 1{order}{limit}|" +
		"SELECT {expr} AS x, {total} AS y {from} GROUP BY {column}{order}{limit}|" +
		"SELECT a.id, {window} AS y {from} ORDER BY 1|" +
		"SELECT {column} AS x, {expr} AS y {from} {compound} SELECT {column}, {expr} {from}{order}{limit}|" +
		"WITH g AS (SELECT {expr} AS x, {total} AS y {from} GROUP BY 1) SELECT {min}(x), sum(y) FROM g " +
		"WHERE x {comparison} {literal}|" +
		"SELECT count(*), {min}(y) FROM (SELECT {expr} AS x, {expr} AS y {from}{order}{limit}) WHERE x {comparison} y",
	"compound": "UNION|UNION ALL|EXCEPT|INTERSECT",
}

var slot = regexp.MustCompile(`\{\w+\}`)

func (g generator) expand(form string, depth int) string {
	return slot.ReplaceAllStringFunc(form, func(word string) string {
		switch word = strings.Trim(word, "{}"); {
		case word == "table":
			return g.tables[g.IntN(len(g.tables))]
		case word == "name":
			return g.pick(usualColumns + strings.Repeat("|"+messyColumns[g.IntN(len(messyColumns))][0], 3))
		case word == "from" && len(g.tables) > 1:
			word = "join"
		case depth > 3 && (word == "expr" || word == "number" || word == "test"):
			word = "column"
		}
		return g.expand(g.pick(forms[word]), depth+1)
	})
}

func (g generator) query() string {
	g.tables = strings.Fields(g.pick("a|a|a b"))
	return strings.ReplaceAll(g.expand("{query}", 0), "¦", "|")
}

func TestRandomQueriesGiveTheSameRowsOnTheCopy(t *testing.T) {
	testkit.WithDuckDB(t)
	databases := *randomDatabases
	reasons, fast := map[string]int{}, 0
	for seed := *firstSeed; seed < *firstSeed+uint64(databases); seed++ {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
		path, order := testkit.Database(t, g.database()), plenty
		p := uncopied(t, path)
		// Each third database is read as a spreadsheet is, whose sums are rounded.
		if order.RoundsSums = seed%3 == 0; order.RoundsSums {
			db, err := sqlite.OpenImported(t.Context(), "", path, t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			p = pairOf(t, db, path)
		}
		p.make(order)
		p.beEager(true)
		for range *randomCount {
			sql := g.query()
			if p.compare(sql, true) {
				fast++
				continue
			}
			reasons[fmt.Sprintf("%.60s", p.declined)]++
			if strings.Contains(p.declined.Error(), "Parser Error") {
				t.Errorf("%s\nwas translated into what DuckDB cannot read: %v", sql, p.declined)
			}
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(reasons)) {
		t.Logf("%5d stay on SQLite: %s", reasons[reason], reason)
	}
	t.Logf("%d of %d ran on the copy", fast, databases**randomCount)
	if 4*fast < databases**randomCount {
		t.Error("too few queries ran on the copy for this test to show much")
	}
}
