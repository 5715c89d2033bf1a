package metrics

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
	"sqlqueryagent/backend/internal/sql/lineage"
)

// These are names within the query. Each scan is a CTE with a prefix and its number.
const (
	periodKey  = "period_key"
	periodList = "each_period"
	keyList    = "each_group"
	current    = "totals_"
	earlier    = "earlier_"
)

// column is one of the result's.
type column struct {
	name, sql string
	// asked is how the request named it, and mayBeNull whether it must be sorted with care.
	asked     string
	mayBeNull bool
}

func (c *compiler) totalName(m *definitions.Measure) string {
	return fmt.Sprint("total_", slices.Index(c.defined.Measures(), m)+1)
}

func (c *compiler) write() error {
	var ctes, prefixes []string
	ranges := map[string]days{current: c.within}
	if prefixes = []string{current}; c.back != nil {
		prefixes, ranges[earlier] = append(prefixes, earlier), c.before()
	}
	var scans []string
	for _, prefix := range prefixes {
		for i, s := range c.scans {
			sql, err := s.query(ranges[prefix])
			if err != nil {
				return err
			}
			scans = append(scans, fmt.Sprint(prefix, i+1))
			ctes = append(ctes, scans[len(scans)-1]+" AS (\n  "+sql+"\n)")
		}
	}
	lists, from, keys, err := c.sideBySide(scans)
	if err != nil {
		return err
	}
	columns := c.groupColumns(keys)
	groups := len(columns)
	figures, err := c.figureColumns(keys)
	if err != nil {
		return err
	}
	sql, err := c.arranged(append(columns, figures...), groups, from)
	c.SQL = "WITH " + strings.Join(append(ctes, lists...), ", ") + "\n" + sql
	return err
}

// sideBySide writes the FROM that gives one row for each group and period, with every scan's totals beside it. It
// returns the CTEs that this needs, and the relation that has the keys.
func (c *compiler) sideBySide(scans []string) (ctes []string, from, keys string, err error) {
	all := slices.Clone(c.keys)
	if c.grain != "" {
		all = append(all, periodKey)
	}
	periods := c.periods()
	switch {
	case periods == "" && c.back != nil && c.grain != "" && c.covered.isClosed():
		return nil, "", "", errTooLong
	case len(all) == 0 || len(scans) == 1 && periods == "":
		return nil, strings.Join(scans, " CROSS JOIN "), scans[0], nil
	}
	var branches, groups []string
	for _, name := range scans {
		if groups = append(groups, "SELECT "+strings.Join(c.keys, ", ")+" FROM "+name); c.grain == "" ||
			strings.HasPrefix(name, current) {
			branches = append(branches, "SELECT "+strings.Join(all, ", ")+" FROM "+name)
		}
	}
	from = keyList
	if periods != "" {
		every := "SELECT " + strings.Join(all, ", ") + " FROM " + periodList
		if len(c.keys) > 0 {
			every += " CROSS JOIN (" + strings.Join(groups, " UNION ") + ") AS found"
		}
		ctes, branches = append(ctes, periodList+" AS (\n  "+periods+"\n)"), append(branches, every)
		if c.back != nil {
			from += fmt.Sprintf("\nLEFT JOIN %s ON %[1]s.%[2]s = %[3]s.%[2]s", periodList, periodKey, keyList)
		}
	}
	for _, name := range scans {
		var equalities []string
		for _, key := range all {
			if key == periodKey && strings.HasPrefix(name, earlier) && periods != "" {
				equalities = append(equalities, name+"."+key+" = "+periodList+".before_key")
			} else {
				equalities = append(equalities, c.same(name+"."+key, keyList+"."+key))
			}
		}
		from += "\nLEFT JOIN " + name + " ON " + strings.Join(equalities, " AND ")
	}
	return append(ctes, keyList+" AS (\n  "+strings.Join(branches, "\n  UNION ")+"\n)"), from, keyList, nil
}

// same compares two keys, of which two NULLs are the same.
func (c *compiler) same(a, b string) string {
	if c.dialect.Syntax == sqltoken.Postgres && c.dialect.Remote {
		// With IS NOT DISTINCT FROM, PostgreSQL would compare every pair of groups. Arrays it can join by a hash.
		return "ARRAY[" + a + "] = ARRAY[" + b + "]"
	}
	return a + " " + c.dialect.Same + " " + b
}

const (
	maxCountedPeriods = 10_000
	secondsInDay      = 24 * 60 * 60
)

// periods writes a query for the label of every period that is shown, with that of the one it is compared with. It
// is empty if there are no periods, or too many to list.
func (c *compiler) periods() string {
	if c.grain == "" || !c.covered.isClosed() {
		return ""
	}
	most := maxListedPeriods
	if c.grain.Months() == 0 {
		most = maxCountedPeriods
	}
	starts := startsIn(c.defined.Calendar, c.grain, c.covered, most)
	if starts == nil {
		c.Caveats = append(c.Caveats, "There are too many periods to list those that have no rows.")
		return ""
	}
	row := func(start time.Time, label func(time.Time) string) string {
		if c.back == nil {
			return "SELECT " + label(start) + " AS " + periodKey
		}
		return "SELECT " + label(start) + " AS " + periodKey + ", " + label(c.back(start)) + " AS before_key"
	}
	if c.grain.Months() > 0 {
		var rows []string
		for _, start := range starts {
			rows = append(rows, row(start, func(day time.Time) string {
				return sqltoken.Quote(c.defined.Calendar.Label(c.grain, day))
			}))
		}
		return strings.Join(rows, " UNION ALL ")
	}
	number, digits := counting(len(starts))
	step := secondsInDay * calendar.DaysBetween(starts[0], c.grain.Add(starts[0], 1))
	return row(starts[0], func(day time.Time) string {
		return c.dialect.AsText(fmt.Sprintf(c.dialect.FromEpoch, fmt.Sprintf("(%d + (%s) * %de0)", day.Unix(), number,
			step)))
	}) + fmt.Sprintf("\n  FROM %s WHERE %s < %d", digits, number, len(starts))
}

// counting writes a FROM with a row for each number from zero to at least n, and the expression for that number.
func counting(n int) (number, from string) {
	digit := "SELECT 0 AS n"
	for i := 1; i < 10; i++ {
		digit += fmt.Sprint(" UNION ALL SELECT ", i)
	}
	var terms, tables []string
	for power := 1; power < max(n, 2); power *= 10 {
		terms = append(terms, fmt.Sprintf("%d * by_%[1]d.n", power))
		tables = append(tables, fmt.Sprintf("(%s) AS by_%d", digit, power))
	}
	return strings.Join(terms, " + "), strings.Join(tables, " CROSS JOIN ")
}

func (c *compiler) groupColumns(keys string) (columns []column) {
	next := 0
	for _, asked := range c.Request.By {
		if grain := grainNamed(asked); grain != "" {
			columns = append(columns, column{name: string(grain), sql: keys + "." + periodKey, asked: asked})
			continue
		}
		field := c.scans[0].fields[next]
		name := field.Column.Name
		if slices.ContainsFunc(columns, func(other column) bool { return strings.EqualFold(other.name, name) }) ||
			slices.ContainsFunc(c.Measures, func(m *definitions.Measure) bool {
				return strings.EqualFold(m.Name, name)
			}) {
			name = strings.TrimSpace(asked)
		}
		columns, next = append(columns, column{name: name, sql: keys + "." + c.keys[next], asked: asked}), next+1
	}
	return columns
}

func (c *compiler) figureColumns(keys string) (columns []column, err error) {
	for _, m := range c.Measures {
		now := c.value(m, current)
		columns = append(columns, column{name: m.Name, sql: now, asked: m.Name, mayBeNull: !startsAtZero(m)})
		if c.back != nil {
			before := c.value(m, earlier)
			columns = append(columns, column{name: m.Name + " before", sql: before, mayBeNull: true},
				column{
					name: m.Name + " change", sql: c.divided("("+now+" - "+before+")", "abs("+before+")"),
					mayBeNull: true,
				})
		}
		if !c.Request.Share {
			continue
		}
		if !Adds(m) || len(c.keys) == 0 && (c.grain == "" || m.Bases()[0].OverTime != "") {
			return nil,
				problem.Sentence("“%s” has no shares here. That needs a sum or a count, and groups to share it.",
					m.Name)
		}
		within := ""
		if c.grain != "" && len(c.keys) > 0 {
			within = "PARTITION BY " + keys + "." + periodKey
		}
		columns = append(columns, column{
			name: m.Name + " share", sql: c.divided(now, "sum("+now+") OVER ("+within+")"), mayBeNull: true,
		})
	}
	return columns, nil
}

// divided keeps the fraction, and gives a gap in place of a division by zero.
func (c *compiler) divided(a, b string) string {
	if c.dialect.Fraction != "" {
		a += " * " + c.dialect.Fraction
	}
	return "(" + a + " / nullif(" + b + ", 0))"
}

// value writes a metric from the totals of the scans with a prefix.
func (c *compiler) value(m *definitions.Measure, prefix string) string {
	if m.Computed != nil {
		return c.computed(m, m.Computed.Selects[0].Items[0].Expr, prefix)
	}
	at := slices.IndexFunc(c.scans, func(s *scan) bool { return slices.Contains(s.measures, m) })
	total := fmt.Sprintf("%s%d.%s", prefix, at+1, c.totalName(m))
	if startsAtZero(m) {
		return "coalesce(" + total + ", 0)"
	}
	return total
}

func (c *compiler) computed(m *definitions.Measure, e *sqltree.Expr, prefix string) string {
	var args []string
	for _, arg := range e.Args {
		args = append(args, c.computed(m, arg, prefix))
	}
	switch {
	case e.Kind == sqltree.Column:
		part, _ := strconv.Atoi(e.Text[1:])
		return c.value(m.Parts[part], prefix)
	case e.Kind == sqltree.Number:
		return "(" + e.Text + ")"
	case e.Kind == sqltree.Call:
		return strings.ToLower(e.Text) + "(" + strings.Join(args, ", ") + ")"
	case e.Is("/"):
		return c.divided(args[0], args[1])
	case len(args) == 1:
		return "(" + e.Text + args[0] + ")"
	}
	return "(" + strings.Join(args, " "+e.Text+" ") + ")"
}

// startsAtZero reports whether a metric is zero where there are no rows, as a sum or a count is. A level with no
// snapshot is not known.
func startsAtZero(m *definitions.Measure) bool {
	if m.Computed != nil || m.OverTime != "" {
		return false
	}
	total := lineage.Value(m.Total.Select, m.Total.Expr)
	return total.Adds || total.Aggregate == "COUNT" && total.Unit == lineage.Count && total.Distinct
}

// Adds reports whether a metric's groups add up to its total.
func Adds(m *definitions.Measure) bool {
	if m.Computed == nil {
		return lineage.Value(m.Total.Select, m.Total.Expr).Adds
	}
	return !slices.ContainsFunc(m.Parts, func(part *definitions.Measure) bool { return !Adds(part) }) &&
		!m.Computed.Selects[0].Items[0].Expr.Has(func(e *sqltree.Expr) bool {
			return e.Kind != sqltree.Column && !e.Is("+", "-")
		})
}

// arranged writes the last SELECT, with its filters on metrics, its order and its limit.
func (c *compiler) arranged(columns []column, groups int, from string) (string, error) {
	var items, tests []string
	for _, own := range columns {
		items = append(items, own.sql+" AS "+c.quote(own.name))
	}
	for _, f := range c.metricFilters {
		m, _ := c.measure(f.subject)
		if _, isNumber := source.ExactValue(f.values[0]).Float(); !isNumber || len(f.values) > 1 {
			return "", problem.Sentence("Compare “%s” with one plain number.", m.Name)
		}
		tests = append(tests, c.value(m, current)+" "+f.operator+" "+source.ExactValue(f.values[0]).Text)
	}
	if len(tests) > 0 && c.Request.Share {
		return "",
			problem.Sentence("Shares are of all the groups, so they cannot go with a filter on a metric. Ask for one.")
	}
	sql := "SELECT " + strings.Join(items, ",\n  ") + "\nFROM " + from + strings.Replace(where(tests), "\n  ", "\n", 1)
	order, err := c.order(columns, groups)
	if len(order) > 0 {
		sql += "\nORDER BY " + strings.Join(order, ", ")
	}
	if c.Request.Limit > 0 {
		sql += fmt.Sprint("\nLIMIT ", c.Request.Limit)
	}
	return sql, err
}

var orderForm = regexp.MustCompile(`(?is)^\s*(-?)(.*?)(?:(?:^|\s+)(asc|desc)(?:ending)?)?\s*$`)

// order sorts by what was asked for, and then by the groups. A limit alone takes the highest of the first metric.
func (c *compiler) order(columns []column, groups int) (terms []string, err error) {
	if parts := orderForm.FindStringSubmatch(c.Request.Order); groups > 0 && (c.Request.Order != "" ||
		c.Request.Limit > 0) {
		name := parts[2]
		if m, unknown := c.defined.Measure(name); unknown == nil {
			name = m.Name
		}
		var names []string
		for _, own := range columns {
			names = append(names, own.name)
		}
		at := slices.IndexFunc(columns, func(own column) bool {
			return words.Fold(own.name) == words.Fold(name) || name != "" && strings.EqualFold(own.asked, name)
		})
		if name == "" {
			at = groups
		} else if at < 0 {
			return nil, problem.Sentence("The order “%s” is not a column of the result. Choose %s.", name,
				words.List(names, "or"))
		}
		if columns[at].mayBeNull {
			terms = append(terms, "CASE WHEN "+columns[at].sql+" IS NULL THEN 1 ELSE 0 END")
		}
		terms = append(terms, strconv.Itoa(at+1))
		if parts[1] != "" || strings.EqualFold(parts[3], "desc") || parts[3] == "" && at >= groups {
			terms[len(terms)-1] += " DESC"
		}
	}
	for i := range groups {
		terms = append(terms, strconv.Itoa(i+1))
	}
	return terms, nil
}
