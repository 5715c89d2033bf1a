package metrics

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// scan is one pass over a table, for the metrics that take the same rows of it.
type scan struct {
	*compiler
	measures []*definitions.Measure
	table    *source.Table

	from string
	// aliases holds the alias at the end of each route that has been joined.
	aliases    map[string]string
	groups     []string
	fields     []source.Field
	conditions []string
	totals     []string
	dated      *dated
	date       string
	// err is the first failure, after which nothing that was written counts.
	err error
}

func takeSameRows(a, b *definitions.Measure) bool {
	return a.From == b.From && a.Where == b.Where && a.Dated == b.Dated && a.OverTime == b.OverTime
}

func (s *scan) fail(err error) { s.err = cmp.Or(s.err, err) }

// prepare finds the columns of the groups and the filters, and joins their tables.
func (s *scan) prepare() error {
	m := s.measures[0]
	s.table, s.from = m.From, s.dialect.QuoteTable(m.From)
	s.aliases = map[string]string{"": s.quote(m.From.Bare())}
	s.fail(s.defined.BrokenIn(m.From))
	reach := func(table *source.Table) string { return s.alias(table, "") }
	for _, measure := range s.measures {
		s.totals = append(s.totals, measure.Total.SQL(reach))
	}
	if m.Only != nil {
		s.conditions = append(s.conditions, "("+m.Only.SQL(reach)+")")
	}
	for _, name := range s.groupNames {
		if field, column := s.column(name); s.err == nil {
			s.groups, s.fields = append(s.groups, s.shown(field, column)), append(s.fields, field)
		}
	}
	for _, f := range s.rowFilters {
		if field, column := s.column(f.subject); s.err == nil {
			s.conditions = append(s.conditions, s.test(f, field, column))
		}
	}
	switch needsDate := s.grain != "" || !s.within.isOpen() || m.OverTime != ""; {
	case !needsDate || s.err != nil:
	case m.Dated.Table == nil:
		s.fail(problem.Sentence("“%s” has no date, so it cannot be limited to a period or split into periods. "+
			"Give it one in the definitions.", m.Name))
	default:
		s.date = reach(m.Dated.Table) + "." + s.quote(m.Dated.Column.Name)
		dated, err := s.datedBy(m.Dated)
		s.dated = dated
		s.fail(err)
	}
	return s.err
}

// column finds table.column, or a bare name that only one of the tables within reach has.
func (s *scan) column(name string) (source.Field, string) {
	name, via, _ := strings.Cut(name, " via ")
	field, err := s.defined.Field(strings.TrimSpace(name), s.table)
	if err != nil {
		var holders []source.Field
		for _, route := range s.defined.Routes(s.table) {
			if held, err := s.defined.Field(name, route.End(s.table)); err == nil && !slices.Contains(holders, held) {
				holders = append(holders, held)
			}
		}
		if len(holders) > 1 {
			err = problem.Sentence("Both %s and %s have a column “%s”. Write it as table.column.",
				holders[0].Table.Name, holders[1].Table.Name, name)
		}
		if len(holders) != 1 {
			s.fail(err)
			return field, ""
		}
		field = holders[0]
	}
	return field, s.alias(field.Table, strings.TrimSpace(via)) + "." + s.quote(field.Column.Name)
}

// alias joins a table if it has not been, and returns its alias. The joins are LEFT, so that a row with no parent
// stays.
func (s *scan) alias(table *source.Table, via string) string {
	route, err := s.defined.Route(s.table, table, via)
	s.fail(err)
	path := ""
	for _, link := range route {
		child, parent := s.aliases[path], link.Parent[0].Table
		if path += fmt.Sprintf("/%p>%p", link.Child[0].Column, parent); s.aliases[path] != "" {
			continue
		}
		s.fail(cmp.Or(s.defined.BrokenIn(parent), s.checkUnique(link)))
		alias := s.quote(parent.Bare())
		for _, other := range s.aliases {
			if other == alias {
				alias = s.quote(fmt.Sprint(parent.Bare(), "_", len(s.aliases)))
			}
		}
		var equalities []string
		for i := range link.Child {
			equalities = append(equalities, fmt.Sprintf("%s.%s = %s.%s", alias, s.quote(link.Parent[i].Column.Name),
				child, s.quote(link.Child[i].Column.Name)))
		}
		named := s.dialect.QuoteTable(parent)
		if named != alias {
			named += " AS " + alias
		}
		s.aliases[path], s.from = alias, s.from+"\n  LEFT JOIN "+named+" ON "+strings.Join(equalities, " AND ")
	}
	return s.aliases[path]
}

// checkUnique makes sure that a join finds at most one row, unless a primary key does.
func (c *compiler) checkUnique(link joins.Link) error {
	parent := link.Parent[0].Table
	var names, present []string
	keyed := 0
	for _, field := range link.Parent {
		names, present = append(names, c.quote(field.Column.Name)), append(present,
			c.quote(field.Column.Name)+" IS NOT NULL")
		if field.Column.PrimaryKey {
			keyed++
		}
	}
	if keyed > 0 && keyed == len(parent.PrimaryKey()) {
		return nil
	}
	rows, err := c.read(fmt.Sprintf("SELECT 1 FROM %s WHERE %s GROUP BY %s HAVING count(*) > 1 LIMIT 1",
		c.dialect.QuoteTable(parent), strings.Join(present, " AND "), strings.Join(names, ", ")))
	if len(rows) > 0 {
		return problem.Sentence("%s has several rows with the same %s, so the join from %s would count rows twice. "+
			"Correct the "+
			"join, or leave the copies out with a standing filter.",
			parent.Name, link.Parent[0].Column.Name, link.Child[0].Table.Name)
	}
	return err
}

// shown writes a column as the user knows its values: each in one spelling, and a code as its label.
func (s *scan) shown(field source.Field, column string) string {
	defined := s.defined.Column(field)
	var cases string
	for _, label := range defined.Labels {
		cases += fmt.Sprintf(" WHEN %s IN (%s) THEN %s", column, s.literals(field, storedAs(defined, label.Code)),
			sqltoken.Quote(label.Text))
	}
	for _, same := range defined.Same {
		if len(same.Others) > 0 {
			cases += fmt.Sprintf(" WHEN %s IN (%s) THEN %s", column, s.literals(field, same.Others),
				sqltoken.Quote(same.Value))
		}
	}
	switch {
	case cases == "":
		return column
	case !field.Column.MayHoldText():
		column = fmt.Sprintf("CAST(%s AS %s)", column, s.dialect.TextType)
	}
	return "CASE" + cases + " ELSE " + column + " END"
}

// storedAs lists the stored values that a value or a label stands for.
func storedAs(defined definitions.Column, value string) []string {
	var codes, stored []string
	for _, label := range defined.Labels {
		if strings.EqualFold(label.Text, value) {
			codes = append(codes, label.Code)
		}
	}
	if codes == nil {
		codes = []string{value}
	}
	for _, code := range codes {
		stored = append(stored, defined.SpellingsOf(code)...)
	}
	return stored
}

func (c *compiler) literals(field source.Field, values []string) string {
	var all []string
	for _, value := range values {
		all = append(all, Literal(c.dialect, field, value))
	}
	return strings.Join(all, ", ")
}

// Literal spells a value so that a column can be compared with it.
func Literal(dialect source.Dialect, field source.Field, value string) string {
	number := source.ExactValue(value)
	_, unreadDay := time.Parse(time.DateOnly, value)
	switch truth, unreadTruth := strconv.ParseBool(value); {
	case strings.HasPrefix(strings.ToUpper(field.Column.Type), "BOOL") && dialect.Typed && unreadTruth == nil:
		return strings.ToUpper(strconv.FormatBool(truth))
	case (number.Kind == source.Integer || number.Kind == source.Decimal) && (!field.Column.MayHoldText() ||
		field.Column.Type == ""):
		return number.Text
	case dialect.Typed && field.Column.IsDate() && unreadDay == nil:
		return "DATE " + sqltoken.Quote(value)
	}
	return sqltoken.Quote(value)
}

// test writes a filter. One that rules some values out keeps the rows that have none.
func (s *scan) test(f filter, field source.Field, column string) string {
	var stored []string
	namesNull := false
	for _, item := range f.values {
		if value, isNull := unquoted(item); isNull {
			namesNull = true
		} else {
			stored = append(stored, storedAs(s.defined.Column(field), value)...)
		}
	}
	listed := column + " IN (" + s.literals(field, stored) + ")"
	ruledOut := column + " NOT IN (" + s.literals(field, stored) + ")"
	if len(stored) == 1 {
		listed, ruledOut = column+" = "+s.literals(field, stored), column+" <> "+s.literals(field, stored)
	}
	switch isEquality := f.operator == "=" || f.operator == "<>"; {
	case !isEquality && len(stored) != 1:
		s.fail(errors.New("A filter with " + f.operator + " needs one value."))
	case !isEquality:
		return column + " " + f.operator + " " + s.inStoredUnit(field, stored[0])
	case len(stored) == 0 && f.operator == "=":
		return column + " IS NULL"
	case len(stored) == 0:
		return column + " IS NOT NULL"
	case f.operator == "=" && namesNull:
		return "(" + listed + " OR " + column + " IS NULL)"
	case f.operator == "<>" && namesNull:
		return "(" + ruledOut + " AND " + column + " IS NOT NULL)"
	case f.operator == "<>":
		return "(" + ruledOut + " OR " + column + " IS NULL)"
	}
	return listed
}

// inStoredUnit writes a bound that was given in a column's unit, as 100 dollars is for a column of cents.
func (s *scan) inStoredUnit(field source.Field, value string) string {
	if n, err := strconv.ParseFloat(value, 64); err == nil && s.defined.Column(field).Scale != 0 {
		value = source.RealValue(n / s.defined.Column(field).Scale).String()
	}
	return Literal(s.dialect, field, value)
}

func where(conditions []string) string {
	if len(conditions) == 0 {
		return ""
	}
	return "\n  WHERE " + strings.Join(conditions, " AND ")
}

// extent returns the first and the last day of the rows. It is open if none has a date.
func (s *scan) extent() (found days, err error) {
	ends := "min(%s), max(%[1]s)"
	subject, conditions := s.dated.storedDay(s.date), slices.Concat(s.conditions, s.dated.within(s.date, s.within))
	if s.dated.isShifted() {
		subject = s.dated.seconds(s.date)
	} else if !s.dialect.Typed && !s.dated.form.Numeric() {
		conditions = append(conditions, subject+" BETWEEN '1' AND '9999-99'")
	}
	rows, err := s.read("SELECT " + fmt.Sprintf(ends, subject) + " FROM " + s.from + where(conditions))
	if err != nil {
		return found, err
	}
	for i, end := range []*time.Time{&found.first, &found.last} {
		*end, _ = time.Parse(time.DateOnly, rows[0][i].Text)
		if seconds, isNumber := rows[0][i].Float(); isNumber {
			*end = s.defined.Calendar.DayOf(time.Unix(int64(seconds), 0))
		}
	}
	if !found.isClosed() {
		return days{}, nil
	}
	return found, nil
}

// query writes the scan for a range of days. Its columns are the groups, then the period, and then the totals.
func (s *scan) query(within days) (string, error) {
	var items, positions []string
	add := func(expression, name string) { items = append(items, expression+" AS "+name) }
	for i, group := range s.groups {
		add(group, s.keys[i])
	}
	conditions, period := slices.Clone(s.conditions), ""
	if s.dated != nil {
		conditions = append(conditions, s.dated.within(s.date, within)...)
	}
	if s.grain != "" {
		var err error
		if period, err = s.dated.label(s.date, s.grain); err != nil {
			return "", err
		}
		add(period, periodKey)
	}
	for i := range items {
		positions = append(positions, strconv.Itoa(i+1))
	}
	for i, total := range s.totals {
		add(total, s.totalName(s.measures[i]))
	}
	if pick := map[string]string{"last": "max", "first": "min"}[s.measures[0].OverTime]; pick != "" {
		conditions = append(conditions, s.isSnapshot(pick, period, within))
	}
	sql := "SELECT " + strings.Join(items, ", ") + "\n  FROM " + s.from + where(conditions)
	if len(positions) > 0 {
		sql += "\n  GROUP BY " + strings.Join(positions, ", ")
	}
	return sql, nil
}

// isSnapshot holds for the rows of each period's last day, or first. That day is the same for every group and
// filter, so that a thing which has left the snapshots no longer counts.
func (s *scan) isSnapshot(pick, period string, within days) string {
	day, from := s.dated.day(s.date), s.from
	if s.dated.field.Table == s.table {
		from = s.dialect.QuoteTable(s.table)
	}
	picked := fmt.Sprintf("SELECT %s(%s) FROM %s%s", pick, day, from, where(s.dated.within(s.date, within)))
	if period != "" && s.grain != calendar.Day {
		picked += " GROUP BY " + period
	} else if period != "" {
		return s.date + " IS NOT NULL"
	}
	return day + " IN (" + picked + ")"
}
