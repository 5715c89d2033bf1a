package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sheet/cell"
)

// Column says how one column is read.
type Column struct {
	Name string
	// Type is INTEGER, REAL, DATE, DATETIME or TEXT.
	Type    string
	Reading Reading
	// Comment says what the numbers stand for, such as their unit, if the cells showed that.
	Comment string
	// Aside is set for an extra column that holds what does not fit another column's type, such as its units.
	Aside bool

	// Key is the name that the file gives the column, by which the choices know it.
	Key string
	// Fills is set if an empty cell takes the value above it.
	Fills bool

	// from is the column's place in a row. An Aside column is hidden along with the one whose from is its partOf.
	from, partOf int
	// credit and debit are the signs of the amounts that are marked so.
	credit, debit float64
	// isPast is set if no date in the column can lie in the future.
	isPast bool
	// takes is the part of a cell that the column holds.
	takes part
	// countsDays is set if the numbers in the column stand for dates.
	countsDays bool
}

const restEnding, unitEnding, currencyEnding = " as text", " unit", " currency"

// AsideEndings are the endings that are added to a column's name to name its Aside columns.
var AsideEndings = []string{restEnding, unitEnding, currencyEnding}

type part uint8

const (
	theValue part = iota
	theUnit
	// theRest is the cell's text, taken only if it cannot be read as the column's type.
	theRest
)

// habits holds the hints for reading a column whose own values could be read in two ways.
type habits struct {
	chosen Choices
	// mark and order are the decimal mark and the date order that the other columns show, if they agree.
	mark, order Reading
	separator   string
}

func habitsOf(columns []Evidence, separator string, choices Choices) habits {
	var point, comma, dayFirst, monthFirst int
	for _, e := range columns {
		if e.mostly(e.Numbers.Count) && e.Codes == 0 {
			point, comma = point+e.Point, comma+e.Comma
		}
		if e.mostly(e.Dates.Count) {
			dayFirst, monthFirst = dayFirst+e.DayFirst, monthFirst+e.MonthFirst
		}
	}
	return habits{
		choices, only(Point, point, Comma, comma), only(DayFirst, dayFirst, MonthFirst, monthFirst), separator,
	}
}

// only returns whichever of two readings has evidence for it. If both or neither have, it returns "".
func only(first Reading, forFirst int, second Reading, forSecond int) Reading {
	switch {
	case forFirst > 0 && forSecond == 0:
		return first
	case forSecond > 0 && forFirst == 0:
		return second
	}
	return ""
}

func (e Evidence) filled() int { return e.Words.Count + e.Numbers.Count + e.Dates.Count }

// mostly reports whether a count is at least three in four of the column's values.
func (e Evidence) mostly(count int) bool { return count > 0 && 4*count >= 3*e.filled() }

// judge decides how one column is read, from the evidence of its cells and the habits of its table.
type judge struct {
	Evidence
	habits
	table  *Table
	column *Column
}

var (
	codeWords = strings.Fields(`id code no nr zip zipcode postcode postal plz phone tel telephone mobile fax sku ean
		upc isbn iban account ref reference version ip`)
	dateWords   = strings.Fields("date datum fecha dob day dated timestamp datetime at on")
	amountWords = strings.Fields(`amount amt price cost total value balance sales revenue qty quantity units count rate
		weight hours fee tax salary debit credit cents betrag preis menge montant prix importe`)
	durationWords = strings.Fields("duration hours hrs worked spent elapsed length overtime dauer stunden durée heures")
	birthWords    = strings.Fields("birth birthday birthdate born dob geburtsdatum geboren naissance nacimiento " +
		"nascita")
)

func (j *judge) isNamed(names []string) bool {
	parts := words.Split(j.column.Key)
	return len(parts) > 0 && (slices.Contains(names, parts[len(parts)-1]) ||
		len(parts) == 2 && parts[1] == "number" && slices.Contains(names, parts[0]))
}

func (j *judge) mentions(names []string) bool {
	return slices.ContainsFunc(words.Split(j.column.Key), func(part string) bool {
		return slices.Contains(names, part)
	})
}

// isCode reports whether a column's numbers are identifiers, which must be kept as they are written.
func (j *judge) isCode() bool {
	if len(j.Units) > 0 && j.Huge == 0 || j.Credits+j.Debits > 0 {
		return false
	}
	if j.isNamed(codeWords) && !j.mentions([]string{"of", "per"}) {
		hasOddNumbers := j.Plain+j.Marked < j.Numbers.Count && !strings.HasPrefix(j.Numbers.First.Text, "-")
		return j.Codes > 0 || j.Words.Count > 0 || j.Fraction > 0 || hasOddNumbers
	}
	// Old systems pad amounts with zeros.
	return j.Huge > 0 || j.Codes > 0 && !j.isNamed(amountWords)
}

func (j *judge) note(format string, args ...any) {
	j.table.Notes = append(j.table.Notes, noteOn(j.column.Name)+fmt.Sprintf(format, args...))
}

// settle decides the column's type and reading. It returns the Aside columns for what does not fit that type.
func (j *judge) settle(chosen Reading) (asides []Column) {
	numbers, dates := j.Numbers.Count, j.Dates.Count
	isDay := j.isNamed(dateWords) || strings.HasPrefix(strings.ToLower(j.column.Key), "date")
	countsDays := max(j.Compact, j.Serial) == numbers && numbers > 0 && (isDay || dates > numbers)
	isCode := j.isCode()
	switch {
	case chosen == Hours || chosen == "" && j.mostly(j.Durations) && (j.Overlong > 0 || j.mentions(durationWords)):
		j.column.Type, j.column.Reading, j.column.Comment = "REAL", Hours, inHours
		j.note("values such as 7:30 are read as hours and minutes, and become 7.5 hours.")
		return j.setAside(Tally{Count: j.Words.Count - j.Durations + dates}, "hours")
	case chosen == DayFirst || chosen == MonthFirst || chosen == "" && j.mostly(dates+numbers*one(countsDays)):
		j.asDates(chosen, countsDays)
		strays := j.Words
		if !countsDays {
			strays = Tally{strays.Count + numbers, cmp.Or(strays.First, j.Numbers.First)}
		}
		strays.Count += map[Reading]int{DayFirst: j.MonthFirst, MonthFirst: j.DayFirst}[j.column.Reading]
		return j.setAside(strays, "dates")
	case chosen == Point || chosen == Comma || chosen == "" && j.mostly(numbers) && !isCode:
		strays := Tally{j.Words.Count + dates, cmp.Or(j.Words.First, j.Dates.First)}
		return append(j.asNumbers(chosen), j.setAside(strays, "numbers")...)
	}
	j.column.Type, j.column.Reading = "TEXT", AsText
	if j.Padded > 0 && j.Padded < j.Words.Count {
		j.note("the spaces around %s were removed.", words.Count(j.Padded, "value"))
	}
	if j.Garbled > 0 {
		j.note("some letters could not be read in %s. Choose another encoding.", words.Count(j.Garbled, "value"))
	}
	if chosen == "" && !isCode && 2*(numbers+dates) > j.filled() {
		j.note("numbers or dates stand among text, so it is all read as text.")
	}
	return nil
}

// setAside returns an Aside column for the values that do not fit this column's type, if
// there are any. They then stay out of sums, but can still be queried.
func (j *judge) setAside(strays Tally, kind string) []Column {
	if j.Missing.Count > 0 {
		j.note("%s such as %s %s read as empty.", words.Count(j.Missing.Count, "value"),
			words.Quoted(j.Missing.First.Text), isOrAre(j.Missing.Count))
	}
	if strays.Count == 0 {
		return nil
	}
	aside := *j.column
	aside.Name, aside.Type, aside.Aside, aside.takes = j.column.Name+restEnding, "TEXT", true, theRest
	aside.partOf = aside.from
	aside.Comment = "what stands in place of " + kind + " in " + j.column.Name
	example := ""
	if strays.First.Number > 0 {
		example = fmt.Sprintf(", such as %s on line %d,", words.Quoted(strays.First.Text), strays.First.Number)
	}
	j.note("%s%s could not be read as %s, and %s kept in the column %s.", words.Count(strays.Count, "value"), example,
		kind, isOrAre(strays.Count), words.Quoted(aside.Name))
	return []Column{aside}
}

func isOrAre(count int) string {
	if count == 1 {
		return "is"
	}
	return "are"
}

func (j *judge) ask(about string, example Tally) {
	j.table.Questions = append(j.table.Questions, Question{j.column.Name, about, example.First})
}

func (j *judge) asDates(chosen Reading, countsDays bool) {
	own, doubtful := only(DayFirst, j.DayFirst, MonthFirst, j.MonthFirst), j.EitherOrder
	order := cmp.Or(chosen, own, j.chosen.DateOrder)
	switch isMixed := j.DayFirst > 0 && j.MonthFirst > 0; {
	case order != "":
	case doubtful.Count == 0:
		order = map[bool]Reading{true: DayFirst, false: MonthFirst}[j.DayFirst >= j.MonthFirst]
	case !isMixed && j.order != "":
		order = j.order
		j.note("%s is read with the %s first, as the other dates are.", words.Quoted(doubtful.First.Text),
			map[Reading]string{DayFirst: "day", MonthFirst: "month"}[order])
	case !isMixed && j.Dotted == doubtful.Count:
		order = DayFirst
		j.note("%s is read with the day first, as dates with dots are written.", words.Quoted(doubtful.First.Text))
	default:
		order = DayFirst
		j.ask("date_order", doubtful)
	}
	if j.column.Type, j.column.Reading = "DATE", order; j.Timed > 0 || countsDays && j.Fraction > 0 {
		j.column.Type = "DATETIME"
	}
	if j.column.countsDays = countsDays; countsDays && j.Serial > 0 {
		j.note("numbers such as %s are read as a spreadsheet’s way to count days.", j.Numbers.First.Text)
	}
	if j.column.isPast = j.mentions(birthWords); j.ShortYear > 0 && j.column.isPast {
		j.note("years of two digits are read as lying in the past, as births do.")
	} else if j.ShortYear > 0 {
		j.note("years of two digits are read as %d to %d.", cell.LatestShortYear()-99, cell.LatestShortYear())
	}
}

func (j *judge) asNumbers(chosen Reading) (asides []Column) {
	j.column.Type, j.column.Reading = "INTEGER", cmp.Or(chosen, only(Point, j.Point, Comma, j.Comma), Point)
	if chosen == "" && j.EitherMark.Count > 0 {
		j.column.Reading = j.settleMark()
	}
	groupsOnly := j.EitherMark.Count == j.Marked &&
		strings.Contains(j.EitherMark.First.Text, map[Reading]string{Point: ",", Comma: "."}[j.column.Reading])
	if j.Fraction > 0 && !groupsOnly || j.Marked > 0 && !groupsOnly && !j.isNamed(codeWords) || len(j.Units) > 0 {
		j.column.Type = "REAL"
	}
	j.settleSides()
	if j.Codes > 0 && chosen == "" {
		j.note("the zeros in front of %s are dropped, so that they add up.", words.Count(j.Codes, "number"))
	}
	switch {
	case len(j.Units) > 1:
		aside := Column{
			Name: j.column.Name + unitEnding, Type: "TEXT", Reading: j.column.Reading, Aside: true,
			from: j.column.from, partOf: j.column.from, takes: theUnit,
		}
		if !slices.ContainsFunc(j.Units, func(unit string) bool { return !cell.IsCurrency(unit) }) {
			aside.Name = j.column.Name + currencyEnding
		}
		j.column.Comment = "in different units, which must not be added together: see " + aside.Name
		j.note("the amounts are in %s. The column %s says which.", words.List(j.Units, "and"), words.Quoted(aside.Name))
		return []Column{aside}
	case slices.Equal(j.Units, []string{"%"}):
		j.column.Comment = "a fraction: 0.15 means 15%"
	case slices.Equal(j.Units, []string{"h"}), slices.Equal(j.Units, []string{"hrs"}):
		j.column.Comment = inHours
	case len(j.Units) == 1:
		j.column.Comment = "in " + j.Units[0]
	}
	return nil
}

const inHours = "in hours"

// settleSides gives a sign to amounts that are marked CR or DR. Where only one mark is used, it marks the exception.
func (j *judge) settleSides() {
	switch j.column.credit, j.column.debit = 1, -1; {
	case j.Credits > 0 && j.Debits == 0 && j.Credits < j.Numbers.Count:
		j.column.credit = -1
		j.note("amounts that are marked CR are read as negative, and the others as positive.")
	case j.Credits+j.Debits > 0:
		j.note("amounts that are marked DR are read as negative, and the others as positive.")
	}
}

// settleMark decides whether the point or the comma is the decimal mark in numbers such as 1,234 and 1.234.
func (j *judge) settleMark() Reading {
	example := j.EitherMark.First.Text
	hasPoint, isMoney := strings.Contains(example, "."), slices.ContainsFunc(j.Units, cell.IsCurrency)
	var usual Reading
	switch {
	case isMoney && hasPoint:
		// Money seldom has three decimals, so the point may well separate thousands. Neither reading is assumed.
	case isMoney, j.separator == ",", hasPoint && j.separator != ";" && j.separator != "":
		usual = Point
	}
	own := only(Point, j.Point, Comma, j.Comma)
	expected := cmp.Or(j.chosen.Decimal, j.mark, usual)
	// A few mistyped cells must not make a whole column a thousand times larger or smaller.
	isWeak := 20*(j.Point+j.Comma) < j.EitherMark.Count
	switch {
	case own != "" && (!isWeak || own == usual):
		return own
	case j.chosen.Decimal != "":
		return j.chosen.Decimal
	case j.Point+j.Comma > 0 || expected == "":
		j.ask("decimal", j.EitherMark)
		return cmp.Or(own, Point)
	case j.mark == "":
		meaning := "thousands, and not as a fraction"
		if hasPoint {
			meaning = "a fraction, and not as thousands"
		}
		j.note("%s is read as %s.", words.Quoted(example), meaning)
	}
	return expected
}
