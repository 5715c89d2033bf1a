package wording

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/lazy"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// given holds what a text may repeat though it is no result.
type given struct {
	// queries is the SQL of every table, in lower case.
	queries string
	// bounds holds the literals of the queries, the names of their columns, the user's notes and the remarks.
	bounds []string
	days   []time.Time
	// isRelative is set if a query goes by today's date, so that its days are not written in it.
	isRelative    bool
	mentionsCents bool
}

var relative = lazy.Regexp(`'now'|\bnow\(|current_(?:date|timestamp)|curdate|\bmax\(`)

func givenIn(e Evidence) given {
	g := given{bounds: slices.Clone(e.Notes), days: []time.Time{e.Today}}
	for _, table := range e.Tables {
		g.bounds = slices.Concat(g.bounds, table.Columns, table.Remarks)
		for _, row := range table.Rows {
			for _, cell := range row {
				if cell.Kind == source.Text && period().MatchString(cell.Text) {
					g.days = append(g.days, daysIn(cell.Text)...)
				}
			}
		}
		if table.Tree == nil {
			continue
		}
		g.queries += strings.ToLower(table.Tree.SQL) + "\n"
		for _, s := range table.Tree.Selects {
			for e := range s.All() {
				for _, arg := range e.Args {
					// The numbers of arithmetic, of rounding and of a CASE's outcomes are no bounds.
					if e.Kind != sqltree.Row && arg.IsLiteral() &&
						(e.IsComparison() || e.Is("BETWEEN", "IN", "LIKE", "INTERVAL") || !isNumeral(arg.Text)) {
						g.bounds = append(g.bounds, arg.Text)
					}
				}
			}
			if limit := s.Query.Limit; limit != nil {
				g.bounds = append(g.bounds, limit.Text)
			}
		}
	}
	all := strings.Join(slices.Concat(g.bounds, e.Facts), "\n") + "\n" + e.Question
	g.days, g.isRelative = append(g.days, daysIn(all)...), relative().MatchString(g.queries)
	g.mentionsCents = slices.Contains(words.Stems(strings.Join(e.Notes, " ")), "cent")
	return g
}

// OnlyRepeats reports whether every number in a text is one by which a query filters.
func OnlyRepeats(text string, tree *sqltree.Tree) bool {
	bounds := givenIn(Evidence{Tables: []Table{{Tree: tree}}}).bounds
	return !slices.ContainsFunc(scan(text), func(n number) bool {
		return !slices.ContainsFunc(bounds, n.isIn) && (!n.spelled || n.counted != "")
	})
}

func isNumeral(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// isDatePart reports whether a number is a whole date or time, or the day of a month that stands beside it.
func (cl claim) isDatePart() bool {
	if cl.readings == nil {
		return true
	}
	if value := cl.readings[0].value; len(cl.digits) > 2 || value < 1 || value > 31 || cl.percent ||
		cl.currency() != nil {
		return false
	}
	s := cl.s
	joins := list("- – — . to and through until bis au al of de st nd rd th")
	for _, step := range []int{-1, 1} {
		at := cl.at + step
		for joins.has(s.word(at)) || at >= 0 && at < len(s) && s[at].isFigure() && len(s[at].word) <= 2 {
			at += step
		}
		isMonth := monthOf(s.word(at)) > 0 && (s[at].capital || s[at].word != "may")
		if isMonth && (step == 1 || cl.counted == "") {
			return true
		}
	}
	return strings.HasPrefix(s.word(cl.at+1), "日") || strings.HasPrefix(s.word(cl.at+1), "月")
}

// isRepeated reports whether the number at i comes from the question, a note or the query, and keeps its role there.
// hasResult says that the sentence also gives a figure from the tables.
func (c *checker) isRepeated(s sentence, i int, hasResult bool) bool {
	cl := s.claimAt(i)
	inAny := func(texts ...string) bool { return slices.ContainsFunc(texts, cl.isIn) }
	isBound := bounding.has(s.word(s.beside(i, -1))) || timeUnits.has(cl.unit) ||
		timeUnits.has(words.Singular(s.word(s.beside(i, 1)))) || list("or + target threshold goal").has(s.word(i+1))
	hasFigures := slices.ContainsFunc(c.sheets, func(sh *sheet) bool { return len(sh.measures) > 0 })
	switch {
	case inAny(c.Facts...):
		return true
	case cl.isDatePart():
		return c.knowsDate(cl)
	case isYear(cl.text) && cl.currency() == nil &&
		(cl.counted == "" || !english.has(s.word(i-1)) || s.word(i-1) == "the"):
		return c.knowsYear(cl)
	case cl.isGroupedYear() && !inAny(c.Question), !isBound && len(c.sheets) == 0:
		return false
	case len(c.sheets) == 0:
		return inAny(c.Question) || inAny(c.Notes...) || timeUnits.has(cl.unit)
	case c.isFromEarlier(cl):
		return true
	case inAny(c.given.bounds...) || cl.percent && slices.ContainsFunc(c.given.bounds, cl.isPercentOf):
		return isBound || hasResult || !hasFigures || c.isRemarked(cl)
	}
	return inAny(c.Question) && (isBound || hasResult && cl.counted == "")
}

// isRemarked reports whether a warning or a caveat has the number with the same word after it.
func (c *checker) isRemarked(cl claim) bool {
	return slices.ContainsFunc(c.Tables, func(table Table) bool {
		return strings.Contains(strings.ToLower(strings.Join(table.Remarks, " ")), cl.text+" "+cl.s.word(cl.at+1))
	})
}

func (c *checker) knowsDate(cl claim) bool {
	parts := wholeNumbersIn(cl.text)
	if c.given.isRelative || strings.Contains(cl.text, ":") || cl.readings != nil && cl.isIn(c.Question) {
		return true
	}
	if cl.readings != nil {
		parts = []int{int(cl.readings[0].value)}
		if slices.ContainsFunc(c.given.bounds, func(bound string) bool { return isNumeral(bound) && cl.isIn(bound) }) ||
			parts[0] == 1 && c.given.queries != "" {
			return true
		}
	}
	return strings.Contains(c.Question, cl.text) || slices.ContainsFunc(c.given.days, func(day time.Time) bool {
		known := []int{day.Day(), day.Year(), day.Year() % 100}
		if cl.readings == nil || strings.HasPrefix(cl.s.word(cl.at+1), "月") {
			known = append(known, int(day.Month()))
		}
		return !slices.ContainsFunc(parts, func(part int) bool { return !slices.Contains(known, part) })
	})
}

// knowsYear reports whether a year is one that the query covers. The question's year is not, if the query takes all
// the rows of a table that has other years too.
func (c *checker) knowsYear(cl claim) bool {
	year, _ := strconv.Atoi(cl.text)
	isWritten := slices.ContainsFunc(c.given.bounds, cl.isIn) || strings.Contains(c.given.queries, cl.text)
	if isWritten || slices.ContainsFunc(c.given.days[1:], func(day time.Time) bool { return day.Year() == year }) {
		return true
	}
	isNear := year == c.Today.Year() || year == c.Today.Year()-1
	return (isNear || cl.isIn(c.Question)) && (len(c.sheets) == 0 || !c.coversOtherYears(c.sheets[0], cl.text))
}

func (c *checker) coversOtherYears(sh *sheet, year string) (covers bool) {
	if sh.Tree == nil {
		return false
	}
	for _, s := range sh.Tree.Selects {
		for e := range s.All() {
			if field, stored := e.Origin(); stored && (c.Profile.Column(field).Dates.Kind != "" ||
				slices.Contains(words.Stems(field.Column.Name), "year")) {
				return false
			}
		}
		for _, table := range s.Tables() {
			for _, field := range table.Fields() {
				known := c.Profile.Column(field)
				covers = covers || !table.View && known.Dates.Kind != "" && known.Min != "" &&
					(known.Min[:4] != year || known.Max[:4] != year)
			}
		}
	}
	return covers
}

// isFromEarlier reports whether the number was in an earlier result, and its clause names what it was of then.
func (c *checker) isFromEarlier(cl claim) bool {
	clause := cl.s.around(cl.at)
	for _, turn := range c.Earlier {
		for line := range strings.Lines(turn.Rows) {
			names := strings.Split(strings.TrimSpace(line), " | ")
			if !slices.ContainsFunc(names, func(cell string) bool { return isNumeral(cell) && cl.isIn(cell) }) {
				continue
			}
			for token := range sqltoken.All(turn.SQL) {
				if token.Kind == sqltoken.Literal && !strings.Contains(c.given.queries, strings.ToLower(token.Text)) {
					names = append(names, token.Unquoted())
				}
			}
			text := c.Text[clause[0].start:clause[len(clause)-1].end]
			if clause.has(list("earlier before previous previously from versus vs")) &&
				len(clause.mentionsIn(c.sheets[0])) == 0 ||
				slices.ContainsFunc(names, func(name string) bool {
					return (isYear(name) || !isNumeral(name)) && len(occurrences(text, lowered(text), name)) > 0
				}) {
				return true
			}
		}
	}
	return false
}
