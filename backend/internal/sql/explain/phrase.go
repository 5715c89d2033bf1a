package explain

import (
	"cmp"
	"fmt"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/lineage"
)

const maxDepth = 12

var (
	infixes = map[string]string{
		"=": "is", "<>": "is not", "<": "is below", "<=": "is at most", ">": "is above", ">=": "is at least",
		"AND": "and", "OR": "or", "+": "+", "-": "−", "*": "×", "/": "÷", "%": "modulo", "||": "followed by",
	}
	dateInfixes = map[string]string{"<": "is before", "<=": "is on or before", ">": "is after", ">=": "is on or after"}
	calls       = map[string]string{
		"SUM": "the total of %s", "TOTAL": "the total of %s", "AVG": "the average of %s",
		"MIN": "the lowest %s", "MAX": "the highest %s", "MEDIAN": "the median of %s",
		"STDDEV": "the standard deviation of %s", "GROUP_CONCAT": "the list of %s",
		"LENGTH": "the length of %s", "ABS": "the size of %s",
		"LAG": "%s in the row before", "LEAD": "%s in the row after", "NOT": "it is not so that %s",
		"ROUND": "%s", "LOWER": "%s", "UPPER": "%s", "TRIM": "%s", "COLLATE": "%s", "NULLIF": "%s", "JULIANDAY": "%s",
	}
	dateParts = map[string]string{
		"%Y": "year", "%m": "month", "%Y-%m": "month", "%d": "day", "%Y-%m-%d": "day",
		"%w": "weekday", "%W": "week", "%Y-%W": "week", "%H": "hour",
		"YYYY": "year", "MM": "month", "YYYY-MM": "month", "YYYY-MM-DD": "day",
	}
	constants = map[string]string{"NULL": "empty", "CURRENT_DATE": "today", "CURRENT_TIMESTAMP": "now"}
)

func (e *explainer) phrases(all []*sqltree.Expr) (worded []string) {
	for _, x := range all {
		worded = append(worded, e.phrase(x))
	}
	return worded
}

// phrase words an expression.
func (e *explainer) phrase(x *sqltree.Expr) string {
	if e.depth++; e.depth > maxDepth {
		e.depth--
		return "…"
	}
	defer func() { e.depth-- }()
	switch x = x.Meaning(); x.Kind {
	case sqltree.Column:
		return e.column(x)
	case sqltree.Star:
		return "rows"
	case sqltree.String:
		return words.Quoted(x.Text)
	case sqltree.Number:
		return x.Text
	case sqltree.Constant:
		return cmp.Or(constants[x.Text], strings.ToLower(x.Text))
	case sqltree.Cast:
		return e.phrase(x.Args[0])
	case sqltree.Case:
		return e.choice(x)
	case sqltree.Subquery:
		return e.subquery(x.Query, x.Text == "EXISTS")
	case sqltree.Operator:
		return e.operator(x)
	case sqltree.Call:
		if part := e.conditional(x); part != "" {
			return part
		}
		if x.Filter != nil {
			return e.call(x) + " where " + e.phrase(x.Filter)
		}
		return e.call(x)
	default:
		return words.List(e.phrases(x.Args), "and")
	}
}

// conditional words a total that takes only some rows, as sum(CASE WHEN … THEN amount END) does, or returns "".
func (e *explainer) conditional(x *sqltree.Expr) string {
	if !x.IsAggregate() || !x.Is("SUM", "TOTAL", "COUNT", "AVG") || x.Filter != nil || x.Distinct ||
		len(x.Args) != 1 || x.Args[0].Kind == sqltree.Column {
		return ""
	}
	total, arg := lineage.Value(&sqltree.Select{}, x), x.Args[0]
	isChoice := arg.Kind == sqltree.Case && arg.Text != "OF" || arg.Is("IIF", "IF")
	// A count takes a zero too, and an average of amounts is pulled down by it.
	hasElse := isChoice && len(arg.Args) == 3 && arg.Args[2].Kind != sqltree.Constant
	if len(total.Conditions) != 1 || total.Factor != 1 || x.Is("COUNT") && (hasElse || !isChoice) {
		return ""
	}
	where := " where " + e.phrase(total.Conditions[0])
	switch {
	case total.Unit == lineage.Fraction && (hasElse || !isChoice):
		return "the share of rows" + where
	case total.Unit == lineage.Count:
		return "the number of rows" + where
	case x.Is("SUM", "TOTAL") && isChoice && len(arg.Args) <= 3:
		return "the total of " + e.phrase(arg.Args[1]) + where
	}
	return ""
}

func (e *explainer) column(x *sqltree.Expr) string {
	name := words.Plain(x.Text)
	if made := x.Definition(); made.Kind != sqltree.Column && !isTelling(x.Text) {
		// A name such as "r" gives way to what it stands for, if that is short. Through several steps it would not be.
		if !made.Has(func(part *sqltree.Expr) bool { return part.Definition() != part }) {
			return e.phrase(made)
		}
	}
	if strings.HasPrefix(name, "is ") || strings.HasPrefix(name, "has ") {
		// Without quotes, "is test is 0" would not read as a test of a column.
		name = words.Quoted(name)
	}
	if field, stored := x.Origin(); stored && e.several {
		if owner := words.Singular(words.Plain(field.Table.Name)); !strings.Contains(name, owner) {
			return owner + " " + name
		}
	}
	return name
}

func (e *explainer) choice(x *sqltree.Expr) string {
	branches, subject := e.phrases(x.Args), ""
	if x.Text == "OF" {
		branches, subject = branches[1:], branches[0]+" is "
	}
	var parts []string
	for ; len(branches) > 1; branches = branches[2:] {
		parts = append(parts, branches[1]+" if "+subject+branches[0])
	}
	return "(" + strings.Join(append(parts, branches...), ", else ") + ")"
}

func (e *explainer) subquery(q *sqltree.Query, exists bool) string {
	var parts []string
	for _, s := range q.Selects {
		text := e.phrase(s.Items[0].Expr)
		switch {
		case len(s.From) > 0 && exists:
			text = "there are " + e.things(s.From[0])
		case len(s.From) > 0:
			text += " among " + e.things(s.From[0])
		}
		if filters := e.filters(s); filters != "" {
			text += " where " + filters
		}
		if s.Having != nil {
			text += " for which " + e.phrase(s.Having)
		}
		parts = append(parts, text)
	}
	text := parts[0]
	for i, operator := range q.Operators {
		text += " " + cmp.Or(map[string]string{"INTERSECT": "and also", "EXCEPT": "but not"}[operator], "or") +
			" " + parts[i+1]
	}
	if q.Limit != nil {
		text += fmt.Sprintf(", the first %s by %s", e.phrase(q.Limit), cmp.Or(e.order(q), "no order"))
	}
	return "(" + text + ")"
}

func (e *explainer) operator(x *sqltree.Expr) string {
	args, is := e.phrases(x.Args), " is "
	if x.Not {
		is = " is not "
	}
	for i, arg := range x.Args {
		if arg.Is("+", "-") && x.Is("*", "/", "-") || arg.Is("*", "/") && x.Is("/") && i > 0 {
			args[i] = "(" + args[i] + ")"
		}
	}
	switch {
	case x.Is("IN") && x.Query != nil:
		return args[0] + is + "one of " + e.subquery(x.Query, false)
	case x.Is("IN", "IS"):
		return args[0] + is + words.List(args[1:], "or")
	case x.Is("BETWEEN"):
		return args[0] + is + "from " + args[1] + " to " + args[2]
	case x.Is("LIKE") && x.Args[1].Kind == sqltree.String:
		return args[0] + " " + likeness(x.Args[1].Text, x.Not)
	case x.Is("OR"):
		return "(" + strings.Join(args, " or ") + ")"
	case len(args) == 1:
		return fmt.Sprintf(cmp.Or(calls[x.Text], strings.ReplaceAll(x.Text, "%", "")+"%s"), args[0])
	case x.Is("*") && x.Args[1].Text == "1.0":
		return args[0]
	case dateInfixes[x.Text] != "" && isDate(x.Args[1]):
		return args[0] + " " + dateInfixes[x.Text] + " " + args[1]
	case x.Not:
		return args[0] + " does not match " + args[1]
	}
	return args[0] + " " + cmp.Or(infixes[x.Text], "matches") + " " + args[1]
}

func isDate(x *sqltree.Expr) bool {
	return x.Is("DATE", "DATETIME") || x.Kind == sqltree.String && len(x.Text) >= 7 && x.Text[4] == '-'
}

func likeness(pattern string, negated bool) string {
	verbs := [2]string{"is like", "is not like"}
	text := strings.Trim(pattern, "%")
	switch open, closed := strings.HasPrefix(pattern, "%"), strings.HasSuffix(pattern, "%"); {
	case open && closed:
		verbs = [2]string{"contains", "does not contain"}
	case open:
		verbs = [2]string{"ends with", "does not end with"}
	case closed:
		verbs = [2]string{"begins with", "does not begin with"}
	}
	if negated {
		return verbs[1] + " " + words.Quoted(text)
	}
	return verbs[0] + " " + words.Quoted(text)
}

func (e *explainer) call(x *sqltree.Expr) string {
	args := e.phrases(x.Args)
	switch {
	case x.Is("COUNT") && (len(args) == 0 || x.Args[0].Kind == sqltree.Star):
		return "the number of rows"
	case len(args) == 0:
		return "the " + words.Plain(strings.ToLower(x.Text))
	case x.Is("COUNT") && x.Distinct:
		return "the number of different values of " + args[0]
	case x.Is("COUNT"):
		return "the number of rows that have " + args[0]
	case x.Is("STRFTIME") && len(args) > 1 && dateParts[x.Args[0].Text] != "":
		return dateParts[x.Args[0].Text] + " of " + moment(x.Args[1:], args[1])
	case x.Is("STRFTIME", "TO_CHAR", "DATE_FORMAT") && len(args) == 2 && dateParts[x.Args[1].Text] != "":
		return dateParts[x.Args[1].Text] + " of " + args[0]
	case x.Is("INTERVAL"):
		written := strings.ToLower(e.tree.Text(x.Span))
		return strings.TrimSpace(strings.NewReplacer("interval", "", "'", "").Replace(written))
	case x.Is("DATE_TRUNC", "DATE_PART") && len(args) == 2:
		return strings.ToLower(x.Args[0].Text) + " of " + args[1]
	case x.Is("YEAR", "QUARTER", "MONTH", "WEEK", "DAY"):
		return strings.ToLower(x.Text) + " of " + args[0]
	case x.Is("DATE", "DATETIME"):
		return moment(x.Args, args[0])
	case x.Is("COALESCE", "IFNULL") && len(args) > 1:
		return args[0] + " (or else " + strings.Join(args[1:], ", ") + ")"
	case x.Is("SUBSTR", "SUBSTRING") && len(args) == 3 && args[1] == "1":
		return "first " + args[2] + " characters of " + args[0]
	case x.Is("MIN", "MAX") && len(args) > 1:
		return fmt.Sprintf(calls[x.Text], "of "+words.List(args, "and"))
	case calls[x.Text] != "" && x.Distinct:
		return fmt.Sprintf(calls[x.Text], "the different values of "+args[0])
	case calls[x.Text] != "":
		return fmt.Sprintf(calls[x.Text], args[0])
	}
	return fmt.Sprintf("the %s of %s", words.Plain(strings.ToLower(x.Text)), words.List(args, "and"))
}

// moment words a time value with its modifiers: today (start of month, -1 month).
func moment(args []*sqltree.Expr, base string) string {
	if args[0].Kind == sqltree.String && args[0].Text == "now" {
		base = "today"
	}
	var moves []string
	for _, modifier := range args[1:] {
		if modifier.Text != "unixepoch" {
			moves = append(moves, modifier.Text)
		}
	}
	if len(moves) == 0 {
		return base
	}
	return base + " (" + strings.Join(moves, ", ") + ")"
}
