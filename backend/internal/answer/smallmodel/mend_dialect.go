package smallmodel

import (
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/lazy"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
)

var (
	top      = lazy.Regexp(`(?is)^(\s*SELECT\s+(?:DISTINCT\s+)?)TOP\s*\(?(\d+)\)?(.*?);?\s*$`)
	extract  = lazy.Regexp(`(?i)\bEXTRACT\s*\(\s*(YEAR|MONTH|DAY)\s+FROM\s`)
	quantify = lazy.Regexp(`(?i)([<>])(=?)\s*(ALL|ANY)\s*\(\s*SELECT\s+([\w.]+)\s+FROM\b`)
	anyOf    = lazy.Regexp(`(?i)\s=\s*ANY\s*\(`)
	ilike    = lazy.Regexp(`(?i)\sILIKE\s`)
)

func (m mender) translated() Mend {
	return Mend{Said: "Puts words of another database’s language into those of " + m.Schema.Dialect.Name + "."}
}

// inOwnDialect rewrites the syntax of other engines that this one refuses.
func (m mender) inOwnDialect(sql string) string {
	if sql = top().ReplaceAllString(sql, "${1}${3} LIMIT ${2}"); m.Schema.Dialect.Typed {
		return sql
	}
	sql = extract().ReplaceAllString(sql, "${1}(")
	sql = anyOf().ReplaceAllString(ilike().ReplaceAllString(sql, " LIKE "), " IN (")
	return quantify().ReplaceAllStringFunc(sql, func(text string) string {
		parts, bound := quantify().FindStringSubmatch(text), "MIN"
		if (parts[1] == ">") == strings.EqualFold(parts[3], "ALL") {
			bound = "MAX"
		}
		return fmt.Sprintf("%s%s (SELECT %s(%s) FROM", parts[1], parts[2], bound, parts[4])
	})
}

// borrowedFunctions replaces the functions of other engines.
func (m mender) borrowedFunctions(tree *sqltree.Tree, s *sqltree.Select) *edit {
	for e := range s.All() {
		respell := forSQLite
		if tree.Dialect.Typed {
			respell = forTypedEngine
		}
		if text := respell(tree, e); text != "" && text != tree.Text(e.Span) {
			return &edit{m.translated(), replace(e.Span, text)}
		}
	}
	return nil
}

func forSQLite(tree *sqltree.Tree, e *sqltree.Expr) string {
	switch {
	case e.Is("NOW", "GETDATE", "CURDATE") && len(e.Args) == 0:
		return "date('now')"
	case e.Is("YEAR", "MONTH", "DAY") && len(e.Args) == 1:
		format := map[string]string{"YEAR": "%Y", "MONTH": "%m", "DAY": "%d"}[e.Text]
		return fmt.Sprintf("CAST(strftime('%s', %s) AS INTEGER)", format, tree.Text(e.Args[0].Span))
	case e.Is("LEN") && len(e.Args) == 1:
		return "length(" + tree.Text(e.Args[0].Span) + ")"
	}
	return ""
}

func forTypedEngine(tree *sqltree.Tree, e *sqltree.Expr) string {
	dialect, isPostgres := tree.Dialect, tree.Dialect.Syntax == sqltoken.Postgres
	argument := func(i int) string { return tree.Text(e.Args[i].Span) }
	switch {
	case e.Is("DATE") && len(e.Args) == 1 && e.Args[0].Kind == sqltree.String && e.Args[0].Text == "now",
		e.Is("GETDATE"):
		return "CURRENT_DATE"
	case e.Is("STRFTIME") && len(e.Args) == 2 && e.Args[0].Text == "%Y":
		return dialect.AsText(fmt.Sprintf(dialect.Year, argument(1)))
	case e.Is("STRFTIME") && len(e.Args) == 2 && e.Args[0].Text == "%Y-%m":
		return fmt.Sprintf(dialect.Month, argument(1))
	case e.Is("STRFTIME") && len(e.Args) == 2 && e.Args[0].Text == "%m":
		return "substr(" + fmt.Sprintf(dialect.Month, argument(1)) + ", 6, 2)"
	case e.Is("YEAR", "MONTH", "DAY") && len(e.Args) == 1 && isPostgres &&
		!strings.Contains(strings.ToUpper(tree.Text(e.Span)), "EXTRACT"):
		return fmt.Sprintf("EXTRACT(%s FROM %s)", e.Text, argument(0))
	case e.Is("IFNULL") && len(e.Args) == 2:
		return fmt.Sprintf("COALESCE(%s, %s)", argument(0), argument(1))
	case e.Is("LEN") && len(e.Args) == 1:
		return "length(" + argument(0) + ")"
	}
	return ""
}

// misspeltNames gives names the quotes and the letter case that an engine insists on. It also puts text
// that was written in double quotes into single ones.
func (m mender) misspeltNames(tree *sqltree.Tree, s *sqltree.Select) *edit {
	dialect := tree.Dialect
	if !dialect.Typed {
		return nil
	}
	var edits []sqltree.Edit
	respell := func(span sqltree.Span, stored string) {
		tokens := slices.DeleteFunc(slices.Collect(dialect.Syntax.All(tree.Text(span))), func(t sqltoken.Token) bool {
			return t.Is(")")
		})
		last, right := tokens[len(tokens)-1], dialect.QuoteName(stored)
		if last.Unquoted() != stored || last.Kind == sqltoken.Word && right != stored {
			start := span.Start + last.Offset
			edits = append(edits, replace(sqltree.Span{Start: start, End: start + len(last.Text)}, right)...)
		}
	}
	for _, r := range s.From {
		if r.Table != nil {
			respell(r.NameSpan, r.Table.Bare())
		}
	}
	for e := range s.All() {
		if e.Kind == sqltree.Column && e.Relation != nil && e.Relation.Table != nil &&
			e.Relation.Table.Column(e.Text) != nil {
			respell(e.Span, e.Relation.Table.Column(e.Text).Name)
		}
		if e.IsComparison() && e.Args[0].Relation != nil && isUnbound(e.Args[1]) && !e.Args[1].Ambiguous &&
			e.Args[1].Qualifier == "" && tree.SQL[e.Args[1].Start] == '"' {
			edits = append(edits, replace(e.Args[1].Span, sqltoken.Quote(e.Args[1].Text))...)
		}
	}
	if len(edits) == 0 {
		return nil
	}
	return &edit{Mend{Said: "Spells names with the capitals and quotes that this database needs."}, edits}
}
