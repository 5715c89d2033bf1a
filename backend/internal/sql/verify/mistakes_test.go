package verify_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/sql/verify"
	"sqlqueryagent/backend/internal/testing/testkit"
)

const clinic = `
CREATE TABLE members(id INTEGER PRIMARY KEY, name TEXT, country TEXT, tier TEXT, is_demo INTEGER, test_score INTEGER);
INSERT INTO members VALUES (1, 'Ada', 'USA', 'gold', 0, 5), (2, 'Ben', 'U.S.', NULL, 0, 6),
	(3, 'Cy', 'us', 'basic', 0, 7), (4, 'Di', 'France', 'gold', 0, 8), (5, 'Sample', 'Spain', 'basic', 1, 9);
CREATE TABLE bills(id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members, fee_pence INTEGER, currency TEXT,
	kind TEXT, issued_at TEXT, settled_at TEXT);
INSERT INTO bills VALUES
	(1, 1, 1000, 'GBP', 'visit', '2025-01-30T22:00:00Z', '2025-02-02T10:00:00Z'),
	(2, 1, 3000, 'EUR', 'visit', '2025-02-05T08:00:00Z', '2025-02-06T10:00:00Z'),
	(3, 1, 5000, 'EUR', 'scan', '2025-02-05T20:00:00Z', '2025-02-07T10:00:00Z'),
	(4, 2, 9000, 'CHF', 'visit', '2025-02-09T10:00:00Z', '2025-02-10T10:00:00Z'),
	(5, 5, 700, 'GBP', 'trial', '2025-02-11T10:00:00Z', NULL);
CREATE TABLE credits(id INTEGER PRIMARY KEY, bill_id INTEGER REFERENCES bills, amount REAL);
INSERT INTO credits VALUES (1, 1, 4), (2, 2, 5), (3, 3, 6);
CREATE TABLE rates(id INTEGER PRIMARY KEY, currency TEXT, month TEXT, to_gbp REAL);
INSERT INTO rates VALUES (1, 'GBP', '2025-01', 1), (2, 'GBP', '2025-02', 1), (3, 'EUR', '2025-01', 0.8),
	(4, 'EUR', '2025-02', 0.9);
CREATE TABLE stock(item TEXT, day TEXT, on_hand INTEGER, units_sold INTEGER);
INSERT INTO stock VALUES ('gauze', '2025-01-31', 10, 1), ('gauze', '2025-02-28', 12, 2), ('tape', '2025-01-31', 4, 3),
	('tape', '2025-02-28', 3, 1);
CREATE TABLE loans(id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members, balance REAL, start_date TEXT);
INSERT INTO loans VALUES (1, 1, 50, '2024-01-05'), (2, 1, 70, '2024-06-09');
CREATE TABLE tier_history(id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES members, tier TEXT);
INSERT INTO tier_history VALUES (1, 1, 'gold'), (2, 1, 'basic'), (3, 1, 'gold'), (4, 4, 'gold');
CREATE TABLE spend(voucher_no TEXT, ward TEXT, cost REAL);
INSERT INTO spend VALUES ('V1', 'East', 10), ('V2', 'West', 20), ('V2', 'West', 20), ('V3', 'Wst', 35),
	('V4', 'East', 1);
CREATE TABLE plan(ward TEXT, allowed REAL);
INSERT INTO plan VALUES ('East', 50), ('West', 60);
CREATE TABLE till(day TEXT, item TEXT, price REAL);
INSERT INTO till VALUES ('2025-01-02', 'tea', 2), ('2025-01-02', 'tea', 2), ('2025-01-02', 'bun', 3),
	('2025-01-03', 'tea', 2);
CREATE TABLE ZNOTE(Z_PK INTEGER PRIMARY KEY, ZCREATIONDATE TIMESTAMP, ZEDITDATE TIMESTAMP, seen_at INTEGER);
INSERT INTO ZNOTE VALUES (1, 733084200, 733184200, 1711391400000), (2, 753084200, 753184200, 1731391400000);
CREATE TABLE takings AS WITH RECURSIVE days(day) AS (
	SELECT '2023-01-20' UNION ALL SELECT date(day, '+1 day') FROM days WHERE day < '2025-05-06'
) SELECT day, 1 AS n FROM days;`

// said gives everything that the user is told of a query, each warning after its kind.
func said(report verify.Report) string {
	texts := slices.Clone(report.Caveats)
	for _, finding := range report.Findings {
		texts = append(texts, finding.Kind+": "+finding.Message)
	}
	return strings.Join(texts, "\n")
}

func TestAStrongModelsMistakeIsSaidWithItsSizeAndItsTwinIsLeftAlone(t *testing.T) {
	const (
		converted = "SELECT sum(b.fee_pence / 100.0 * r.to_gbp) FROM bills b JOIN rates r ON r.currency = b.currency "
		byMonth   = "AND r.month = substr(b.issued_at, 1, 7) "
		perMember = "WITH m AS (SELECT member_id, avg(amount) AS a, sum(amount) AS s, count(*) AS n FROM credits " +
			"JOIN (SELECT id AS b, id / 2.0 > 0.7 AS member_id FROM bills) ON b = bill_id WHERE amount > 0 GROUP BY 1) "
		perWard = "WITH a AS (SELECT ward, sum(cost) AS spent FROM (SELECT DISTINCT * FROM spend) GROUP BY 1) "
		monthly = "SELECT strftime('%Y-%m', day) AS m, sum(n) FROM takings "
	)
	d := open(t, testkit.Database(t, clinic))
	for _, c := range []struct {
		question, faulty, says string
		twins                  []string
	}{
		{"", "SELECT sum(on_hand) FROM stock", "snapshot_sum: This adds up the on hand of 2 different dates", []string{
			"SELECT sum(units_sold) FROM stock", "SELECT day, sum(on_hand) FROM stock GROUP BY day",
			"SELECT sum(on_hand) FROM stock WHERE day = (SELECT max(day) FROM stock)",
			"SELECT 1.0 * sum(on_hand) / count(DISTINCT day) FROM stock", "SELECT sum(balance) FROM loans",
			"SELECT sum(CASE WHEN day = '2025-02-28' THEN on_hand ELSE -on_hand END) FROM stock",
		}},
		{"", "WITH s AS (SELECT * FROM stock) SELECT item, sum(on_hand) FROM s GROUP BY 1", "snapshot_sum", nil},
		{"How many members have been gold?", "SELECT count(*) FROM tier_history WHERE tier = 'gold'",
			"history_count: This counts 3 rows of the tier history, which are about only 2 members", []string{
				"SELECT count(DISTINCT member_id) FROM tier_history WHERE tier = 'gold'",
				"SELECT member_id, count(*) FROM tier_history GROUP BY 1",
				"SELECT count(*) AS changes FROM tier_history",
			}},
		{"", perMember + "SELECT avg(a) FROM m", "gives 4.75 where the average over all rows is 5", []string{
			perMember + "SELECT avg(s) FROM m", perMember + "SELECT sum(a * n) / sum(n) FROM m",
		}},
		{"", "SELECT sum(cost) FROM spend", "duplicate_rows: This takes in 1 row of “spend”", []string{
			"SELECT sum(cost) FROM spend WHERE ward = 'East'", "SELECT sum(price) FROM till",
			"SELECT sum(cost) FROM (SELECT DISTINCT * FROM spend)", "SELECT count(DISTINCT voucher_no) FROM spend",
		}},
		{"", converted + "WHERE member_id = 1", "fan_out: This takes in some bills more than once (up to 2 times)",
			[]string{converted + byMonth + "WHERE member_id = 1",
				converted + "WHERE member_id = 1 AND month = '2025-02'"}},
		{"", converted + byMonth, "dropped_rows: This leaves out 1 bill with no matching rate", nil},
		{"", strings.Replace(converted, "JOIN", "LEFT JOIN", 1) + byMonth, "leaves out 1 bill with no matching rate",
			nil},
		{"", perWard + "SELECT p.ward, allowed, spent FROM plan p LEFT JOIN a ON a.ward = p.ward",
			"dropped_rows: This leaves out 35 under the ward “Wst”", []string{
				perWard + "SELECT a.ward, allowed, spent FROM a LEFT JOIN plan p ON a.ward = p.ward",
				perWard + "SELECT allowed, spent FROM plan p LEFT JOIN a ON a.ward = p.ward WHERE p.ward = 'East'",
			}},
		{"", "SELECT sum(amount) FROM credits", "different currencies (EUR and GBP)", []string{
			"SELECT sum(amount) FROM credits WHERE bill_id > 1", "SELECT count(*) FROM credits",
			"SELECT currency, sum(amount) FROM credits JOIN bills b ON b.id = bill_id GROUP BY 1",
			"SELECT avg(kind = 'scan'), avg(julianday(settled_at) - julianday(issued_at)) FROM bills",
			"SELECT 1.0 * sum(iif(kind = 'scan', fee_pence, 0)) / sum(fee_pence) FROM bills WHERE member_id = 1",
		}},
		{"", "SELECT sum(fee_pence) AS fees FROM bills WHERE currency = 'EUR'",
			"wrong_unit: The figures under “Fees” are in pence",
			[]string{
				"SELECT sum(fee_pence) / 100.0 AS fees FROM bills WHERE currency = 'EUR'",
				"SELECT sum(fee_pence) AS total_pence, count(fee_pence) AS n FROM bills WHERE currency = 'EUR'",
			}},
		{"", "SELECT name FROM members WHERE tier <> 'basic'", "leaves out 1 member with no tier", []string{
			"SELECT name FROM members WHERE tier <> 'basic' OR tier IS NULL",
			"SELECT name FROM members WHERE tier <> ''",
			"SELECT name FROM members WHERE tier IS NOT 'basic'", "SELECT name FROM members WHERE name <> 'Ada'",
		}},
		{"", "SELECT m.name, count(b.id) FROM members m LEFT JOIN bills b ON b.member_id = m.id WHERE kind = 'scan' " +
			"GROUP BY 1",
			"leaves out 4 members with no matching bill", []string{
				"SELECT m.name, count(b.id) FROM members m LEFT JOIN bills b ON b.member_id = m.id AND kind = 'scan' " +
					"WHERE is_demo = 0 GROUP BY 1",
				"SELECT kind, count(m.id) FROM bills b LEFT JOIN members m ON b.member_id = m.id WHERE name = 'Ada' " +
					"GROUP BY 1",
			}},
		{"", "SELECT name FROM members WHERE country = 'USA'",
			"leaves out 2 members whose country is written “U.S.” or “us”",
			[]string{
				"SELECT name FROM members WHERE country IN ('USA', 'us', 'U.S.')",
				"SELECT name FROM members WHERE country = 'USA' AND tier = 'gold'",
				"SELECT name FROM members WHERE country = 'France'",
			}},
		{"", "SELECT count(*) FROM members", "Includes 1 demo member.", []string{
			"SELECT count(*) FROM members WHERE NOT is_demo",
		}},
		{"", "SELECT sum(fee_pence) FROM bills WHERE currency = 'GBP'", "Includes 1 bill of demo members.", []string{
			"SELECT sum(fee_pence) FROM bills WHERE currency = 'GBP' AND member_id IN (SELECT id FROM members WHERE " +
				"NOT is_demo)",
		}},
		{"", "SELECT count(*) FROM bills WHERE issued_at >= datetime('2025-02-05 12:00')",
			"1 bill fell on the wrong side",
			[]string{"SELECT count(*) FROM bills WHERE datetime(issued_at) >= datetime('2025-02-05 12:00')"}},
		{"", "SELECT count(*) FROM bills WHERE issued_at < '2025-02-05 12:00:00'", "1 bill fell on the wrong side",
			[]string{"SELECT count(*) FROM bills WHERE issued_at < '2025-02-05T12:00:00Z'"}},
		{"Bills on 6 February, Seoul time", "SELECT count(*) FROM bills WHERE date(issued_at) = '2025-02-06'",
			"time_zone: Days here begin at midnight UTC. In Seoul time, 1 bill", []string{
				"SELECT count(*) FROM bills WHERE date(issued_at, '+9 hours') = '2025-02-06'",
				"SELECT count(*) FROM bills WHERE issued_at >= '2025-02-05T15:00:00Z' AND issued_at < " +
					"'2025-02-06T15:00:00Z'",
			}},
		{"How many bills were settled in January?", "SELECT count(*) FROM bills WHERE issued_at < '2025-02-01'",
			"date_column: This goes by the date “issued at”. By “settled at”, 1 bill", []string{
				"SELECT count(*) FROM bills WHERE settled_at < '2025-02-01'",
				"SELECT count(*) FROM bills WHERE issued_at < '2025-02-01' AND settled_at IS NOT NULL",
			}},
		{"", "SELECT date(ZCREATIONDATE, 'unixepoch') FROM ZNOTE", "seconds since 2001", []string{
			"SELECT date(ZCREATIONDATE + 978307200, 'unixepoch') FROM ZNOTE",
			"SELECT date(ZCREATIONDATE, 'unixepoch', '+31 years') FROM ZNOTE",
			"SELECT julianday(ZEDITDATE, 'unixepoch') - julianday(ZCREATIONDATE, 'unixepoch') FROM ZNOTE",
		}},
		{"", "SELECT count(*) FROM ZNOTE WHERE ZCREATIONDATE > unixepoch('2024-06-01')", "seconds since 2001", []string{
			"SELECT count(*) FROM ZNOTE WHERE ZCREATIONDATE > unixepoch('2024-06-01') - 978307200",
			"SELECT count(*) FROM ZNOTE WHERE ZCREATIONDATE > 733084300",
		}},
		{"", "SELECT count(*) FROM ZNOTE WHERE seen_at > strftime('%s', '2024-06-01')", "milliseconds since 1970",
			[]string{
				"SELECT count(*) FROM ZNOTE WHERE seen_at > strftime('%s', '2024-06-01') * 1000",
				"SELECT date(seen_at / 1000, 'unixepoch') FROM ZNOTE",
			}},
		{"", monthly + "WHERE day < '2024-01-01' GROUP BY 1",
			"January 2023 is incomplete: the data begins on 20 January",
			[]string{
				monthly + "WHERE day >= '2025-04-01' AND strftime('%d', day) <= '06' GROUP BY 1",
				"SELECT * FROM (" + monthly + "GROUP BY 1) WHERE m LIKE '2024%'",
				monthly + "GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 1",
				"SELECT strftime('%Y', day), sum(n) FROM takings WHERE day >= '2024' AND strftime('%m', day) <= '04' " +
					"GROUP BY 1",
			}},
		{"", monthly + "WHERE day BETWEEN '2024-03-15' AND '2024-06-30' GROUP BY 1", "asked for begin on 15 March",
			nil},
		{"How many members have a bill?", "SELECT count(*) FROM members m JOIN bills b ON b.member_id = m.id WHERE " +
			"NOT is_demo",
			"fan_out", nil},
	} {
		if got := said(d.check(c.faulty, c.question)); !strings.Contains(got, c.says) {
			t.Errorf("%s\nshould say %q, but says %q", c.faulty, c.says, got)
		}
		for _, twin := range c.twins {
			if report := d.check(twin, c.question); said(report) != "" || report.Incomplete {
				t.Errorf("%s\nis right, but drew %+v", twin, report)
			}
		}
	}
}

func TestACountOfChildrenBesideTheirParentIsRight(t *testing.T) {
	d := open(t, testkit.Database(t, shop))
	for _, question := range []string{"", "How many order items are there?"} {
		if got := d.check("SELECT count(*) FROM orders o JOIN items i ON i.order_id = o.id",
			question); len(got.Findings) > 0 {
			t.Errorf("%q drew %+v", question, got)
		}
	}
}

func TestDaysInUTCAreRemarkedOnOnlyInAnotherZone(t *testing.T) {
	d := open(t, testkit.Database(t, clinic))
	for hours, want := range map[int]string{0: "", 9: "Days here begin at midnight UTC. In your local time, 2 bills"} {
		got := said(verify.Check(t.Context(), verify.Subject{
			Source: d.Source, Keys: d.keys, Tree: d.parse("SELECT date(issued_at), count(*) FROM bills GROUP BY 1"),
			Zone: time.FixedZone("", hours*3600), Budget: time.Minute,
		}))
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("at %d hours from UTC it says %q", hours, got)
		}
	}
}

func TestChecksReadPastTheFirstRowsOrSayThatTheyDidNot(t *testing.T) {
	d := open(t, testkit.Database(t, `CREATE TABLE sales(receipt TEXT, day TEXT, amount REAL);
		INSERT INTO sales WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 102000)
		SELECT 'R' || i, iif(i > 100000, '25/03/2024', date('2024-01-01', '+' || (i % 366) || ' days')), 1 FROM n`))
	for sql, want := range map[string]string{
		"SELECT receipt FROM sales WHERE strftime('%Y', day) = '2024'": "About 2% of the values of day, such as " +
			"“25/03/2024”",
		"SELECT receipt FROM sales WHERE day >= '2024-06-01'": "text in several forms",
	} {
		if got := said(d.check(sql, "")); !strings.Contains(got, want) {
			t.Errorf("%s says %q", sql, got)
		}
	}
	if got := d.check("SELECT sum(amount) FROM sales", "").Samples; len(got) != 1 ||
		!strings.Contains(got[0], "100,000") {
		t.Errorf("the search for duplicates says %q", got)
	}
}
