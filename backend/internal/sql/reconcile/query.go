package reconcile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// These are the outcomes that a key can have. The method only gives the outcome of a key that one table lacks.
const (
	differs = "differs"
	repeats = "repeats"
	noKey   = "has no key"
	matches = "matches"
	// inBoth stands for matches and repeats when there is no column to compare.
	inBoth = "in both"
)

const (
	respelled  = "The key differs by zeros, case or spaces. "
	maxColumns = 200
)

func (c *Comparison) only(side int) string { return "only in " + c.tables[side].Name }

const opening = "WITH sides AS (\n  SELECT 1 AS side,"

// IsQuery reports whether a statement was written by Comparison.SQL. The rows of such a query make no chart.
func IsQuery(sql string) bool { return strings.HasPrefix(sql, opening) }

// SQL writes a query with one row for each key: its outcome, the key, a remark, and each shared column from both
// tables. Keys that match with nothing to remark on come last. Where a key repeats, its amounts are added up.
func (c *Comparison) SQL() string {
	var sides [2]string
	for side, table := range c.tables {
		var loose, written, items []string
		for _, t := range c.key {
			name := c.quote(t[side].Name)
			loose = append(loose, "coalesce(loose_key("+name+"), '')")
			written = append(written, "coalesce("+name+", '')")
		}
		for i, t := range c.compared() {
			items = append(items, fmt.Sprintf(", %s AS c%d", c.quote(t[side].Name), i))
		}
		sides[side] = fmt.Sprintf("  SELECT %d AS side, %s AS loose, '' || %s AS written%s FROM %s",
			side+1, strings.Join(loose, " || char(31) || "), strings.Join(written, " || ', ' || "),
			strings.Join(items, ""), c.quote(table.Name))
	}
	var folded, changes, shown string
	for i, t := range c.compared() {
		unequal := fmt.Sprintf("'' || a%d IS NOT '' || b%[1]d OR mixed%[1]d", i)
		if t.isAmount() {
			folded += fmt.Sprintf(
				",\n    sum(c%d) FILTER (WHERE side = 1) AS a%[1]d, sum(c%[1]d) FILTER (WHERE side = 2) AS b%[1]d", i)
			unequal = fmt.Sprintf("round(a%d, 9) IS NOT round(b%[1]d, 9)", i)
		} else {
			folded += fmt.Sprintf(
				",\n    min(c%d) FILTER (WHERE side = 1) AS a%[1]d, min(c%[1]d) FILTER (WHERE side = 2) AS b%[1]d,"+
					" max('' || c%[1]d) FILTER (WHERE side = 1) IS NOT max('' || c%[1]d) FILTER (WHERE side = 2)"+
					" AS mixed%[1]d", i)
		}
		changes += fmt.Sprintf("\n    || iif(%s, %s, '')", unequal, sqltoken.Quote(", "+t[0].Name))
		for side, letter := range "ab" {
			shown += fmt.Sprintf(",\n  %c%d AS %s", letter, i,
				c.quote(words.Capitalize(t[0].Name)+" in "+c.tables[side].Name))
		}
	}
	text, repeated, same := sqltoken.Quote, repeats, matches
	if len(c.others) == 0 {
		repeated, same = inBoth, inBoth
	}
	return fmt.Sprintf(`WITH sides AS (
%s
  UNION ALL
%s
), paired AS (
  SELECT loose, min(written) AS first_key, max(written) AS last_key,`+
		` sum(side = 1) AS left_rows, sum(side = 2) AS right_rows%s
  FROM sides GROUP BY loose
), judged AS (
  SELECT *, substr(''%s, 3) AS changed FROM paired
)
SELECT CASE WHEN trim(loose, char(31)) = '' THEN %s WHEN right_rows = 0 THEN %s WHEN left_rows = 0 THEN %s
    WHEN changed <> '' THEN %s WHEN left_rows + right_rows > 2 THEN %s ELSE %s END AS outcome,
  first_key AS %s,
  trim(iif(first_key <> last_key, %s || '“' || first_key || '” and “' || last_key || '”. ', '')
    || iif(max(left_rows, right_rows) > 1, 'Rows: ' || left_rows || %s || right_rows || %s, '')
    || iif(changed <> '' AND min(left_rows, right_rows) > 0, 'Differs in ' || changed || '.', '')) AS remark%s
FROM judged
ORDER BY outcome = %[10]s AND remark = '', outcome, length(loose), loose`,
		sides[0], sides[1], folded, changes,
		text(noKey), text(c.only(0)), text(c.only(1)), text(differs), text(repeated), text(same),
		c.quote(strings.Join(names(c.key), ", ")),
		text(respelled), text(" in "+c.tables[0].Name+", "), text(" in "+c.tables[1].Name+". "), shown)
}

func (c *Comparison) compared() []twin { return c.others[:min(len(c.others), maxColumns)] }

// keyName names the key, with the other table's name for a column where that differs.
func (c *Comparison) keyName() string {
	var all []string
	for _, t := range c.key {
		if words.Squash(t[0].Name) == words.Squash(t[1].Name) {
			all = append(all, t[0].Name)
		} else {
			all = append(all, t[0].Name+" ("+t[1].Name+" in "+c.tables[1].Name+")")
		}
	}
	return words.List(all, "and")
}

func names(twins []twin) (all []string) {
	for _, t := range twins {
		all = append(all, t[0].Name)
	}
	return all
}

// Sentence words the answer. It counts the outcomes in rows, which must be the result of the query from SQL.
func (c *Comparison) Sentence(ctx context.Context, rows source.Feed) (string, error) {
	counts, spellings, repeated := map[string]int{}, 0, 0
	err := rows.Each(ctx, func([]string) error { return nil }, func(row []source.Value) error {
		outcome, remark := row[0].Text, row[2].Text
		counts[outcome]++
		if outcome != noKey && strings.HasPrefix(remark, respelled) {
			spellings++
		}
		if outcome != repeats && outcome != inBoth && outcome != noKey && strings.Contains(remark, "Rows: ") {
			repeated++
		}
		return nil
	})
	var parts []string
	say := func(count int, one, many string) {
		if count > 0 {
			parts = append(parts, words.Number(count)+" "+map[bool]string{true: one, false: many}[count == 1])
		}
	}
	say(counts[matches], "matches", "match")
	say(counts[differs], "differs", "differ")
	say(counts[inBoth], "is in both", "are in both")
	if slices.ContainsFunc(c.compared(), twin.isAmount) {
		say(counts[repeats], "repeats but agrees in total", "repeat but agree in total")
	} else {
		say(counts[repeats], "repeats", "repeat")
	}
	for side := range c.tables {
		say(counts[c.only(side)], "is "+c.only(side), "are "+c.only(side))
	}
	sentence := fmt.Sprintf("Matched by %s: %s.", c.keyName(),
		cmp.Or(words.List(parts, "and"), "there are no rows to match"))
	parts = nil
	say(repeated, "of those that differ or stand alone has several rows.",
		"of those that differ or stand alone have several rows.")
	say(spellings, "key differs only by zeros, case or spaces, and was paired all the same.",
		"keys differ only by zeros, case or spaces, and were paired all the same.")
	if len(c.others) == 0 {
		parts = append(parts, "No values were compared, because no other column has the same name in both.")
	} else {
		parts = append(parts, "This compares "+words.Clip(words.List(names(c.compared()), "and"), 200)+".")
	}
	if counts[noKey] > 0 {
		parts = append(parts, "Rows with no key could not be matched.")
	}
	return strings.Join(append([]string{sentence}, parts...), " "), err
}

// Explanation says how the rows were paired and which columns were compared.
func (c *Comparison) Explanation() []string {
	lines := []string{fmt.Sprintf(
		"Pairs the rows of %s and %s by %s. To pair them by another column, ask to compare them by that.",
		c.tables[0].Name, c.tables[1].Name, c.keyName())}
	if len(c.others) > 0 {
		columns := words.List(names(c.compared()), "and")
		lines = append(lines, "Compares "+columns+". Where a key has several rows, their amounts are added up.")
	}
	return lines
}

// Caveats names the columns of each table that were not compared.
func (c *Comparison) Caveats() []string {
	caveats := []string{}
	for side, table := range c.tables {
		used := map[*source.Column]bool{}
		for _, t := range slices.Concat(c.compared(), c.key) {
			used[t[side]] = true
		}
		var left []string
		for i, column := range table.Columns {
			if !used[&table.Columns[i]] {
				left = append(left, column.Name)
			}
		}
		if len(left) > 0 {
			caveats = append(caveats,
				fmt.Sprintf("Does not compare %s of %s: it has no counterpart in the other table.",
					words.Clip(words.List(left, "and"), 200), table.Name))
		}
	}
	return caveats
}
