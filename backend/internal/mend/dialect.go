package mend

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/sqltree"
)

var (
	top      = regexp.MustCompile(`(?is)^(\s*SELECT\s+(?:DISTINCT\s+)?)TOP\s*\(?(\d+)\)?(.*?);?\s*$`)
	extract  = regexp.MustCompile(`(?i)\bEXTRACT\s*\(\s*(YEAR|MONTH|DAY)\s+FROM\s`)
	quantify = regexp.MustCompile(`(?i)([<>])(=?)\s*(ALL|ANY)\s*\(\s*SELECT\s+([\w.]+)\s+FROM\b`)
	anyOf    = regexp.MustCompile(`(?i)\s=\s*ANY\s*\(`)
	ilike    = regexp.MustCompile(`(?i)\sILIKE\s`)
)

// inOwnDialect rewrites the syntax of other engines that SQLite refuses.
func inOwnDialect(sql string) string {
	sql = top.ReplaceAllString(sql, "${1}${3} LIMIT ${2}")
	sql = extract.ReplaceAllString(sql, "${1}(")
	sql = anyOf.ReplaceAllString(ilike.ReplaceAllString(sql, " LIKE "), " IN (")
	return quantify.ReplaceAllStringFunc(sql, func(text string) string {
		parts, bound := quantify.FindStringSubmatch(text), "MIN"
		if (parts[1] == ">") == strings.EqualFold(parts[3], "ALL") {
			bound = "MAX"
		}
		return fmt.Sprintf("%s%s (SELECT %s(%s) FROM", parts[1], parts[2], bound, parts[4])
	})
}

// borrowedFunctions replaces the date functions of other engines.
func (m Mender) borrowedFunctions(tree *sqltree.Tree, s *sqltree.Select) *Change {
	for e := range s.All() {
		switch {
		case e.Is("NOW", "GETDATE", "CURDATE") && len(e.Args) == 0:
			return &Change{edits: replace(e.Span, "date('now')")}
		case e.Is("YEAR", "MONTH", "DAY") && len(e.Args) == 1:
			format := map[string]string{"YEAR": "%Y", "MONTH": "%m", "DAY": "%d"}[e.Text]
			return &Change{edits: replace(e.Span, fmt.Sprintf("CAST(strftime('%s', %s) AS INTEGER)", format, tree.Text(e.Args[0].Span)))}
		case e.Is("LEN") && len(e.Args) == 1:
			return &Change{edits: replace(e.Span, "length("+tree.Text(e.Args[0].Span)+")")}
		}
	}
	return nil
}

// misplacedAggregates gives an aggregate in WHERE a subquery of its own, and one in ORDER BY its groups.
func (m Mender) misplacedAggregates(tree *sqltree.Tree, s *sqltree.Select) *Change {
	for e := range s.Where.All() {
		if e.IsAggregate() && !e.Is("COUNT") {
			return &Change{edits: replace(e.Span, fmt.Sprintf("(SELECT %s FROM %s)", tree.Text(e.Span), tree.Text(s.FromSpan)))}
		}
	}
	shown := s.Items[0].Expr
	ranksGroups := slices.ContainsFunc(s.Ordering(), func(order sqltree.Order) bool { return order.Expr.HasAggregate() }) || s.Having != nil
	if !ranksGroups || len(s.GroupBy) > 0 || len(s.From) == 0 || shown.Kind != sqltree.Column {
		return nil
	}
	end := cmp.Or(s.Where, &sqltree.Expr{Span: s.FromSpan}).End
	return &Change{edits: []sqltree.Edit{sqltree.Insert(end, " GROUP BY "+tree.Text(shown.Span))}}
}
