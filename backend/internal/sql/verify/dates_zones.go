package verify

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone files.

	"sqlqueryagent/backend/internal/source/sqltree"
)

var (
	markedUTC = regexp.MustCompile(`(?:Z|\+00(?::?00)?| UTC)$`)
	// ownShift matches a text with which a query allows for a zone itself: a modifier, or a bound within a day.
	ownShift = regexp.MustCompile(
		`(?i)localtime|hour|minute|^[+-]\d\d:\d\d$|[ T](?:0[1-9]|1\d|2[0-2]):\d\d|[ T]23:[03]0`)
	zoneName = regexp.MustCompile(`\b((?:\p{Lu}\pL+ )?\p{Lu}\pL+|local)[ -](?i:time)\b|\b([A-Z]{1,3}[SDE]T)\b`)
	// zoneAliases holds the usual names that the time zone database lacks.
	zoneAliases = map[string]string{
		"PST": "US/Pacific", "PDT": "US/Pacific", "CST": "US/Central", "CDT": "US/Central", "EDT": "US/Eastern",
		"MDT": "US/Mountain", "JST": "Japan", "IST": "Asia/Kolkata", "India": "Asia/Kolkata", "BST": "Europe/London",
		"UK": "Europe/London", "CEST": "CET", "AEST": "Australia/Sydney", "China": "Asia/Shanghai",
	}
)

// daysInUTC finds days that are cut at midnight UTC, though the question names another zone or the user lives in one.
func (c *checker) daysInUTC(s *sqltree.Select) {
	for _, cut := range c.dateCuts(s) {
		zone, name, named := c.wantedZone()
		day, _ := cut.form.Day(cut.form.Example)
		_, seconds := day.In(zone).Zone()
		local := c.inZone(cut, time.Duration(seconds)*time.Second)
		if seconds == 0 || local == "" || !cutsAtMidnight(cut) || c.hasFound(DateFormat) {
			continue
		}
		// A few rows at the edge of a month are not worth a remark, unless the zone was asked for.
		n := c.moved(s, cut, local)
		if n == 0 || !named && 100*float64(n) < c.number("%sSELECT count(*) %s", c.Tree.With(s.Query, nil),
			c.input(s, nil)) {
			continue
		}
		c.reportIf(named, Finding{
			Kind: TimeZone,
			Message: fmt.Sprintf("Days here begin at midnight UTC. In %s time, %s would be counted differently.",
				name, rowsOf(n, cut.column.Relation)),
			Advice: fmt.Sprintf("%s is in UTC. For days in %s time, use %s.", c.qualified(cut.field), name, local),
		})
	}
}

// wantedZone returns the zone that the question names, or else the calendar's, or else this computer's.
func (c *checker) wantedZone() (zone *time.Location, name string, named bool) {
	for _, match := range zoneName.FindAllStringSubmatch(c.Question, -1) {
		name := match[1] + match[2]
		// A name of two words may have caught the word before it.
		for _, name := range []string{name, name[strings.Index(name, " ")+1:]} {
			for _, area := range strings.Split(",US/,Asia/,Europe/,America/,Australia/,Africa/,Pacific/", ",") {
				place := area + strings.ReplaceAll(name, " ", "_")
				if alias, known := zoneAliases[name]; known {
					place = alias
				}
				if zone, err := time.LoadLocation(place); err == nil {
					return zone, name, true
				}
			}
		}
		named = named || name == "local"
	}
	if c.Defined != nil && c.Defined.Calendar.Zone != nil && !strings.Contains(c.Question, "UTC") {
		return c.Defined.Calendar.Zone, c.Defined.Calendar.Zone.String(), true
	}
	if strings.Contains(c.Question, "UTC") || c.Zone == nil {
		return time.UTC, "UTC", false
	}
	return c.Zone, "your local", named
}

// inZone writes a column's moments as a zone's clock shows them. It returns "" unless they are known to be in UTC.
func (c *checker) inZone(cut *dateCut, offset time.Duration) string {
	column := c.text(cut.column)
	switch {
	case cut.form.IsClock():
		return cut.form.Later(column, offset)
	case !cut.form.Timed || !markedUTC.MatchString(cut.form.Example):
	case c.isTypedDate(cut.field):
		return fmt.Sprintf("(%s + INTERVAL '%.0f' MINUTE)", column, offset.Minutes())
	case !c.dialect.Typed:
		return fmt.Sprintf("strftime('%%Y-%%m-%%d%c%%H:%%M:%%SZ', %s, '%+.0f minutes')",
			cut.form.Example[len(time.DateOnly)], column, offset.Minutes())
	}
	return ""
}

// cutsAtMidnight reports whether rows are divided by calendar days, with no allowance for a zone.
func cutsAtMidnight(cut *dateCut) bool {
	all := slices.Concat(cut.conditions, cut.groups)
	has := func(test func(*sqltree.Expr) bool) bool {
		return slices.ContainsFunc(all, func(e *sqltree.Expr) bool { return e.Has(test) })
	}
	shifts := has(func(e *sqltree.Expr) bool {
		return e.Kind == sqltree.String && ownShift.MatchString(e.Text) ||
			e.Is("AT TIME ZONE", "CONVERT_TZ", "TIMEZONE") ||
			e.Is("+", "-") && len(e.Columns()) > 0 && e.Has(func(part *sqltree.Expr) bool {
				return part.Is("INTERVAL") || part.Kind == sqltree.Number && len(part.Text) <= len("50400")
			})
	})
	return !shifts && has(func(e *sqltree.Expr) bool {
		return e.Kind == sqltree.String && isoPrefix.MatchString(e.Text) || e.Is("DATE") || e.DatePart().HasYear ||
			e.Kind == sqltree.Cast && e.Text == "DATE"
	})
}
