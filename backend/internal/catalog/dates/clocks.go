package dates

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// clock is a way to store a moment as a count of units since some day.
type clock struct {
	kind      Kind
	perSecond int64
	// start is the moment from which it counts, in seconds since 1970.
	start int64
	// from and to bound the counts that are taken for this clock's.
	from, to float64
}

// Core Data's counts look like seconds since 1970, so it has no range of its own. See isCoreData.
var clocks = []clock{
	{EpochSeconds, 1, 0, 1e8, 7e9},
	{EpochMillis, 1e3, 0, 1e11, 7e12},
	{EpochMicros, 1e6, 0, 1e14, 7e15},
	{CoreData, 1, 978_307_200, 0, 0},
	{WebKit, 1e6, -11_644_473_600, 1.17e16, 1.87e16},
	{Ticks, 1e7, -62_135_596_800, 5.99e17, 6.94e17},
}

func (f Form) clock() (clock, bool) {
	at := slices.IndexFunc(clocks, func(c clock) bool { return c.kind == f.Kind })
	return clocks[max(at, 0)], at >= 0
}

// IsClock reports whether dates are stored as a count of seconds, or of parts of a second. Such moments are in UTC.
func (f Form) IsClock() bool {
	_, found := f.clock()
	return found
}

// Clocks lists the forms for which IsClock holds.
func Clocks() []Form {
	forms := make([]Form, len(clocks))
	for i, c := range clocks {
		forms[i].Kind = c.kind
	}
	return forms
}

func (c clock) moment(count float64) time.Time {
	return time.Unix(int64(count/float64(c.perSecond))+c.start, 0)
}

// secondsSQL returns the expression that turns a column into seconds since 1970.
func (c clock) secondsSQL(column string) string {
	if c.perSecond > 1 {
		column = fmt.Sprintf("%s / %d", column, c.perSecond)
	}
	switch {
	case c.start > 0:
		return fmt.Sprintf("(%s + %d)", column, c.start)
	case c.start < 0:
		return fmt.Sprintf("(%s - %d)", column, -c.start)
	}
	return column
}

// Seconds returns the expression that turns a clock's column into seconds since 1970.
func (f Form) Seconds(column string) string {
	c, _ := f.clock()
	return c.secondsSQL(column)
}

// Count returns the number as which a clock stores a moment.
func (f Form) Count(moment time.Time) string {
	c, _ := f.clock()
	return strconv.FormatInt((moment.Unix()-c.start)*c.perSecond, 10)
}

// Later returns the expression for a clock's column, moved on by some time.
func (f Form) Later(column string, by time.Duration) string {
	c, _ := f.clock()
	return fmt.Sprintf("(%s + (%d))", column, int64(by.Seconds())*c.perSecond)
}

var (
	// Core Data names each column Z and then its attribute, in capitals.
	coreDataName = regexp.MustCompile(`^Z[A-Z0-9_]{3,}$`)
	appEvents    = []string{"created", "creation", "updated", "modified", "modification", "visit", "sent", "read"}
)

// lastCoreData is the start of 2036 in Core Data. As seconds since 1970 it is in 2005.
const lastCoreData = 1.1045e9

// isCoreData decides whether counts of seconds begin in 2001 and not in 1970. A column's name can show that. Without
// such a name it is a guess, from values that would put a program's own records before 2005.
func isCoreData(column *source.Column, values []source.Value) (likely, sure bool) {
	hasFractions := false
	for _, value := range values {
		n, _ := strconv.ParseFloat(value.Text, 64)
		if n >= lastCoreData && n < 7e9 {
			return false, false
		}
		hasFractions = hasFractions || n != math.Trunc(n)
	}
	sure = coreDataName.MatchString(column.Name)
	return sure || hasFractions || slices.ContainsFunc(words.Split(column.Name), func(word string) bool {
		return slices.Contains(appEvents, word)
	}), sure
}
