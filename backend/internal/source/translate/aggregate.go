package translate

import (
	"math"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source/duckdb"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// maxRows is more than the number of rows that any query could go through.
const maxRows = 1 << 40

// folder takes a call of one of DuckDB's aggregates, and returns an expression for its result.
type folder func(call string) string

func (s *scope) aggregate(e *sqltree.Expr, rows *scope, fold folder) value {
	declineIf(len(e.Args) > 1 || !e.Windowed && len(e.Others) > 0, "the aggregate "+e.Text)
	v := integer("1", 1)
	if len(e.Args) == 1 && e.Args[0].Kind != sqltree.Star {
		v = rows.anyValue(e.Args[0])
	}
	declineIf(!e.Windowed && !s.owns(e), "an aggregate of an outer query")
	if e.Filter != nil {
		v = v.only(rows.value(e.Filter).asTruth())
	}
	if e.Is("COUNT") {
		return count(v, e.Distinct, fold)
	}
	declineIf(e.Distinct && !e.Is("MIN", "MAX") && (v.text != "" || v.form != integers), "a sum of distinct reals")
	switch v = v.usable(); {
	case e.Is("MIN", "MAX"):
		return outermost(v.comparable(), e.Text, fold)
	case e.Distinct:
		plain := fold
		fold = func(call string) string { return plain(strings.Replace(call, "(", "(DISTINCT ", 1)) }
		declineIf(v.size > smallInteger, "a sum of distinct large numbers")
	}
	switch terms := asTerms(v); {
	case e.Is("SUM") && s.copied.RoundsSums:
		return toPlaces(sum(terms, fold), terms, fold)
	case e.Is("SUM"):
		return sum(terms, fold)
	case e.Is("TOTAL"):
		return firstPresent(sum(terms, fold).asReal(), fraction("CAST(0 AS DOUBLE)", 0))
	case e.Is("AVG"):
		mean := arithmetic(sum(terms, fold).asReal(), "/", count(terms, false, fold))
		mean.size = terms.size * (1 + 1e-9)
		return mean
	}
	panic(declined("the aggregate " + e.Text))
}

// owns reports whether an aggregate is this select's. One that reads only outer columns belongs to the outer select.
func (s *scope) owns(e *sqltree.Expr) bool {
	isOwn := func(part *sqltree.Expr) bool {
		found, ok := s.resolve(part)
		return part.Kind == sqltree.Column && ok && slices.Contains(s.relations, found.relation)
	}
	return s.outer == nil || e.Has(isOwn) ||
		!e.Has(func(part *sqltree.Expr) bool { return part.Kind == sqltree.Column || part.Query != nil })
}

func count(v value, distinct bool, fold folder) value {
	word := ""
	if distinct {
		v, word = v.comparable(), "DISTINCT "
	}
	total := "CAST(0 AS BIGINT)"
	for _, lane := range []string{v.number, v.text} {
		if lane != "" {
			total = sql("(%s + %s)", total, fold(sql("count(%s%s)", word, lane)))
		}
	}
	return integer(total, maxRows)
}

// outermost is min or max. Every number is less than every text.
func outermost(v value, function string, fold folder) value {
	of := func(lane string) string { return fold(sql("%s(%s)", function, lane)) }
	numbers, texts := v.numbers().computed().through(of), v.texts().through(of)
	if v.form == either {
		// If the number is there both as an integer and as a real, SQLite gives whichever it met first.
		isAmong := func(condition string) string {
			return sql("coalesce(%s = %s, false)", of(v.only(condition).number), numbers.number)
		}
		numbers.whole = failUnless(sql("NOT (%s AND %s)", isAmong(v.whole), isAmong("NOT "+v.whole)), isAmong(v.whole),
			"a number in two types")
	}
	switch {
	case v.text == "":
		return numbers
	case v.number == "":
		return texts
	case function == "MIN":
		return firstPresent(numbers, texts)
	}
	return firstPresent(texts, numbers)
}

// asTerms converts text as a sum does, to which only text that is an integer as a whole is an integer.
func asTerms(v value) value {
	if v.text == "" {
		return v
	}
	read := v.texts().asNumber()
	// SQLite overlooks spaces after the digits.
	read.whole = sql(`regexp_full_match(%s, '-?\d+[\s\v]*')`, v.text)
	return firstPresent(v.numbers(), read)
}

// smallInteger is a size of which 2^31 terms cannot overflow.
const smallInteger = 1 << 32

func sum(terms value, fold folder) value {
	size := terms.size * maxRows
	switch {
	case terms.isNull():
		return value{}
	case terms.form == integers:
		total := sql("CAST(%s AS BIGINT)", fold(sql("sum(%s)", terms.number)))
		if terms.size > smallInteger {
			// SQLite fails if the sum overflows on the way, even if later terms would bring it back.
			total = failUnless(sql("%s <= %d", fold(sql("sum(abs(%s))", terms.number)), math.MaxInt64),
				total, "overflow")
		}
		return integer(total, size)
	case terms.form == reals:
		return fraction(sumOfReals(terms, fold), size)
	}
	total := fraction(sumOfReals(terms, fold), size)
	allWhole := fold(sql("bool_and(%s)", terms.only(terms.present()).whole))
	whole := terms.only(terms.whole).asInteger()
	whole.size = min(whole.size, exactLimit)
	return choose([]string{allWhole}, []value{sum(whole, fold), total})
}

// sumOfReals adds up nearly without rounding, as SQLite does, so that the order of addition hardly ever shows. Each
// term is split into a multiple of a coarse step, whose sum is exact, and a small remainder.
func sumOfReals(terms value, fold folder) string {
	const coarseBits = 22
	size, add := terms.size, "sum"
	if size > 1e12 || size == 0 {
		// Such a bound says little of the real sizes. The step is then a fine one, and Kahan's sum does the rest.
		size, add = 1, "fsum"
	}
	_, exponent := math.Frexp(size)
	// Adding this number and taking it away again rounds a term to the step.
	shifter := sql("CAST('%v' AS DOUBLE)", math.Ldexp(1.5, exponent-coarseBits+52))
	coarse := sql("((%s + %s) - %[2]s)", terms.number, shifter)
	total := sql("(%s + %s)", fold(sql("%s(%s)", add, coarse)), fold(sql("sum(%s - %s)", terms.number, coarse)))
	if math.IsInf(terms.size*maxRows, 0) {
		return failUnless(sql("isfinite(%s)", total), total, "an infinite sum")
	}
	return total
}

// toPlaces rounds a sum to the decimal places of its terms, unless they have more than duckdb.MaxPlaces.
func toPlaces(total, terms value, fold folder) value {
	if terms.form == integers {
		return total
	}
	scale := sql("CAST(%v AS DOUBLE)", math.Pow10(terms.places))
	if terms.places > duckdb.MaxPlaces {
		needed := sql("CASE WHEN %s IS NULL THEN 1", terms.number)
		for places := range duckdb.MaxPlaces + 1 {
			needed = sql("%s WHEN round(%s * %v) / %[3]v = %[2]s THEN %[3]v", needed, terms.number, math.Pow10(places))
		}
		scale = fold(sql("max(%s ELSE 1e300 END)", needed))
	}
	total.number = sql(
		"CASE WHEN %s < 1e300 AND abs(%s) * %[1]s < %[3]d THEN round(%[2]s * %[1]s) / %[1]s ELSE %[2]s END",
		scale, total.number, exactLimit/2)
	return total
}
