package wording

import (
	"math"
	"slices"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/sql/lineage"
)

// claims checks what a sentence says without numbers: directions, ranks and filters. It finds fault only with what
// the tables contradict.
func (c *checker) claims(s sentence, traced map[int]fact) {
	if len(c.sheets) == 0 {
		return
	}
	for i := range s {
		if s[i].mentions != nil || s[i].number != nil {
			continue
		}
		c.claimedExclusion(s, i)
		if s.around(i).has(negations) {
			continue
		}
		c.fromTo(s, i)
		for _, judge := range []func(sentence, int, *sheet, []int) verdict{movement, comparison, rank} {
			found := silent
			for _, sh := range c.sheets {
				found = max(found, judge(s, i, sh, s.measuresAt(i, sh, traced)))
			}
			if found == contradicted {
				c.fault("The result contradicts “%s” in “%s”.", s[i].word, c.quote(s, i))
			}
		}
	}
	c.claimedValues(s)
}

// verdict is what a table says of a claim. One table that bears it out outweighs any that do not.
type verdict int

const (
	silent verdict = iota
	contradicted
	borneOut
)

// judged is borneOut if a test holds for one of the columns.
func judged(columns []int, holds func(column int) bool) verdict {
	switch {
	case len(columns) == 0:
		return silent
	case slices.ContainsFunc(columns, holds):
		return borneOut
	}
	return contradicted
}

// measuresAt returns the columns that the clause at i may speak of: those that it names or takes figures from, or
// else all.
func (s sentence) measuresAt(i int, sh *sheet, traced map[int]fact) []int {
	from, to := s.clause(i)
	meant := slices.DeleteFunc(slices.Clone(sh.measures), func(column int) bool {
		return !s[from:to].names(sh, column)
	})
	for at, f := range traced {
		if len(meant) == 0 && at >= from && at < to && f.table == sh.index && s[at].isFigure() && len(f.cells) > 0 {
			meant = append(meant, f.cells[0].Column)
		}
	}
	if len(meant) == 0 || slices.ContainsFunc(meant, func(column int) bool { return sh.isNamed(column, baselines) }) {
		return sh.measures
	}
	return meant
}

func isMovement(word string) bool { return rising.has(word) || falling.has(word) }

// fromTo finds a rise from one number to a smaller, or a fall to a greater.
func (c *checker) fromTo(s sentence, i int) {
	if !isMovement(s[i].word) || s.direction(i) == 0 {
		return
	}
	ends := map[string]float64{}
	for at := i + 1; at < len(s) && !isMovement(s[at].word) && len(ends) < 2; at++ {
		word := s.word(s.beside(at, -1))
		if n := s[at].number; s[at].isFigure() && (word == "from" || word == "to") && len(n.readings) > 0 {
			if ends[word] = n.readings[0].value; n.negative || s.has(list("loss deficit rank place")) {
				return
			}
		}
	}
	if len(ends) == 2 && float64(s.direction(i))*(ends["to"]-ends["from"]) < 0 {
		c.fault("The figures contradict “%s” in “%s”.", s[i].word, c.quote(s, i))
	}
}

// movement judges "rose" or "fell" by the period that the clause names and the one before, or by the two that it names.
func movement(s sentence, i int, sh *sheet, columns []int) verdict {
	if !isMovement(s[i].word) || s.direction(i) == 0 || !sh.hasPeriods() {
		return silent
	}
	mentions := s.around(i).mentionsIn(sh)
	rows := sh.inTime(sh.rowsNamed(mentions))
	switch {
	case len(rows) == 1 && !s.around(i).has(list("after since from until before")) && !s.has(list("year")):
		rows = []int{sh.before[rows[0]], rows[0]}
	case len(rows) != 2, len(mentions) == 0 && sh.Partial:
		return silent
	}
	if rows[0] < 0 || sh.series(rows[0]) != sh.series(rows[1]) {
		return silent
	}
	return judged(columns, func(column int) bool {
		values := sh.values[column]
		direction := float64(s.direction(i))
		return !(direction*(values[rows[1]]-values[rows[0]]) <= 0) ||
			sh.isNamed(column, changes) && direction*values[rows[1]] > 0
	})
}

// comparison judges "higher than" and its like between two rows, and "over budget" within one.
func comparison(s sentence, i int, sh *sheet, columns []int) verdict {
	direction := float64(s.direction(i))
	if direction == 0 || isMovement(s[i].word) {
		return silent
	}
	from, to := s.clause(i)
	before, after := s[from:i].mentionsIn(sh), s[i:to].mentionsIn(sh)
	subject := sh.rowsNamed(before)
	if len(subject) != 1 || len(before) == 0 {
		return silent
	}
	if base := sh.columnCalled(words.Singular(s.word(s.beside(i, 1)))); base >= 0 && sh.isNamed(base, baselines) {
		others := slices.DeleteFunc(slices.Clone(sh.measures), func(column int) bool {
			return column == base || sh.isNamed(column, changes) || sh.isShare(column)
		})
		if len(others) != 1 {
			return silent
		}
		return judged(others, func(column int) bool {
			return !(direction*(sh.values[column][subject[0]]-sh.values[base][subject[0]]) <= 0)
		})
	}
	base := sh.rowsNamed(after)
	if len(base) != 1 || len(after) == 0 || s[i:to].has(list("and")) {
		return silent
	}
	return judged(columns, func(column int) bool {
		a, b := sh.values[column][subject[0]], sh.values[column][base[0]]
		// To be ahead may mean a lower figure, and to lose more means a lower one.
		mayTurn := list("ahead behind beat trailed trails outperformed").has(s[i].word) && sh.mayBeBetterLow(column) ||
			min(a, b) < 0
		return !(direction*(a-b) <= 0) || mayTurn
	})
}

func (sh *sheet) mayBeBetterLow(column int) bool {
	known := sh.known[column]
	return known.Unit == lineage.Days || known.Aggregate == "AVG" || known.Aggregate == "MIN" || sh.isShare(column) ||
		sh.isNamed(column, list("time day hour minute second duration delay rank position error defect cost"))
}

// rank judges a superlative that is said of one row.
func rank(s sentence, i int, sh *sheet, columns []int) verdict {
	word, clause := s[i].word, s.around(i)
	isTop, isOpinion := highest.has(word) || leading.has(word), leading.has(word) || lagging.has(word)
	if !isTop && !isOpinion && !lowest.has(word) || len(sh.Rows) < 2 || s.has(qualifiers) && !s.isFirstSaid(i) ||
		clause.has(qualifiers) || s.word(i-1) == "at" || list("of to").has(s.word(i+1)) ||
		i+1 < len(s) && s[i+1].number != nil ||
		slices.ContainsFunc(clause, func(it item) bool { return it.number != nil && isOrdinal(s, it) }) {
		return silent
	}
	mentions := clause.mentionsIn(sh)
	if len(mentions) > 1 && slices.IndexFunc(clause, func(it item) bool { return it.mentions != nil }) < i {
		// In "A led B", it is said of the first.
		from, _ := s.clause(i)
		mentions = s[from:i].mentionsIn(sh)
	}
	rows := sh.rowsNamed(mentions)
	// With labels of several kinds, the row may be the highest only among some, such as those of one year.
	isAmongAll := !slices.ContainsFunc(mentions, func(m mention) bool { return m.axis != mentions[0].axis }) ||
		len(sh.labels) == 1 && len(mentions) == 2 && s.word(i+1) == "month"
	if len(mentions) == 0 || len(rows) != 1 || !isAmongAll {
		return silent
	}
	if clause.has(list("growth increase rise drop fall decline change jump gain gap")) &&
		!slices.ContainsFunc(columns, func(column int) bool { return sh.isNamed(column, changes) }) {
		return silent
	}
	return judged(columns, func(column int) bool {
		ranked, values := sh.ranked(column), sh.values[column]
		value := values[rows[0]]
		if math.IsNaN(value) {
			return true
		}
		isHighest, isLowest := value == values[ranked[0]], value == values[ranked[len(ranked)-1]]
		mayTurn := value < 0 || isOpinion && sh.mayBeBetterLow(column) || list("efficient affordable").has(s.word(i+1))
		return isTop && isHighest || !isTop && isLowest || mayTurn && (isHighest || isLowest)
	})
}

// isFirstSaid reports whether no qualifier comes before the word at i, so that any belongs to another row.
func (s sentence) isFirstSaid(i int) bool { return !s[:i].has(qualifiers) }

func isOrdinal(s sentence, it item) bool {
	at := slices.IndexFunc(s, func(other item) bool { return other.start == it.end })
	return at >= 0 && list("nd rd th").has(s[at].word)
}
