package translate

import (
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// affinity is the type that SQLite prefers for a column or a CAST, and that it gives to what is compared with them.
type affinity uint8

const (
	noAffinity affinity = iota
	blobAffinity
	textAffinity
	// The rest are numeric.
	numericAffinity
	integerAffinity
	realAffinity
)

// affinityOf follows the rules in section 3.1 of "Datatypes In SQLite".
func affinityOf(declared string) affinity {
	declared = foldName(declared)
	switch has := func(part string) bool { return strings.Contains(declared, part) }; {
	case has("int"):
		return integerAffinity
	case has("char"), has("clob"), has("text"):
		return textAffinity
	case has("blob"), declared == "":
		return blobAffinity
	case has("real"), has("floa"), has("doub"): //nolint:misspell // SQLite looks for just these letters.
		return realAffinity
	}
	return numericAffinity
}

const (
	// plainNumber matches the numbers that both engines read alike, because they have at most 15 digits.
	plainNumber = `-?(?:\d{1,9}\.\d{1,6}|\d{1,15})`
	plainSize   = 1e15
	// numberStart matches any text in which SQLite might find a number.
	numberStart = `^[\s\v]*[-+.\d]`
	// numberLike matches any text that SQLite might take for a number as a whole.
	numberLike = `[-+.\deE\s\v]*\d[-+.\deE\s\v]*`
)

// parsed is the value of a VARCHAR that is NULL or matches plainNumber.
func parsed(digits string) value {
	return value{
		number: sql("CAST(%s AS DOUBLE)", digits), whole: sql("NOT contains(%s, '.')", digits), form: either,
		size: plainSize, places: manyPlaces,
	}
}

func (v value) numbers() value {
	v.text = ""
	return v
}

func (v value) texts() value {
	return value{text: v.text, notASCII: v.notASCII, notDates: v.notDates}
}

// asNumber converts text as arithmetic does: to the number at its start, or else to 0.
func (v value) asNumber() value {
	if v.usable().text == "" {
		return v
	}
	start := sql(`regexp_extract(%s, '^(%s)(?:$|[^\d.eE])', 1)`, v.text, plainNumber)
	read := parsed(sql("CASE WHEN %s <> '' THEN %[1]s WHEN NOT regexp_matches(%s, '%s') THEN '0' "+
		"WHEN %[2]s IS NOT NULL THEN error('an odd number in text') END", start, v.text, numberStart))
	if v.number == "" {
		return read
	}
	return firstPresent(v.numbers(), read)
}

// asText converts integers to text. A real is declined, because the engines spell it in different ways.
func (v value) asText() value {
	if v.usable().number == "" {
		return v
	}
	declineIf(v.form == reals, "a real as text")
	digits := sql("CAST(CAST(%s AS BIGINT) AS VARCHAR)", v.number)
	if v.form == either {
		digits = failUnless(sql("%s OR %s IS NULL", v.whole, v.number), digits, "a real as text")
	}
	if v.text != "" {
		digits = sql("coalesce(%s, %s)", v.text, digits)
	}
	return text(digits, v.notASCII)
}

// asInteger converts as CAST does. A real that is too large fails the query.
func (v value) asInteger() value {
	if v = v.asNumber(); v.number == "" || v.form == integers {
		return v.computed()
	}
	return integer(sql("CAST(trunc(%s) AS BIGINT)", v.number), v.size)
}

func (v value) asReal() value {
	if v = v.asNumber(); v.number == "" {
		return value{}
	}
	return value{number: v.double(), form: reals, size: v.size, places: v.places}
}

// asTruth writes the value as a BOOLEAN.
func (v value) asTruth() string {
	switch {
	case v.truth != "":
		return v.truth
	case v.isNull():
		return "CAST(NULL AS BOOLEAN)"
	}
	return sql("(%s <> 0)", v.asNumber().number)
}

func cast(v value, declared string) (result value) {
	target := affinityOf(declared)
	switch target {
	case integerAffinity:
		result = v.asInteger()
	case realAffinity:
		result = v.asReal()
	case textAffinity:
		result = v.asText()
	default:
		declineIf(target == blobAffinity || v.text != "", "a cast to "+declared)
		result = v
	}
	result.affinity, result.collated = target, v.collated
	return result
}

// withAffinities converts the two sides of a comparison, by section 4.2 of "Datatypes In SQLite".
func (t *translator) withAffinities(a, b value) (value, value) {
	switch a, b = a.comparable(), b.comparable(); {
	case a.affinity >= numericAffinity || b.affinity >= numericAffinity:
		return t.preferNumber(a), t.preferNumber(b)
	case a.affinity == textAffinity && b.affinity == noAffinity:
		return a, t.preferText(b)
	case b.affinity == textAffinity && a.affinity == noAffinity:
		return t.preferText(a), b
	}
	return a, b
}

func (t *translator) preferText(v value) value {
	if v.constant != nil && v.constant.Kind == source.Integer {
		return constant(source.TextValue(v.constant.Text))
	}
	return v.asText()
}

// preferNumber converts the texts that are numbers as a whole, and leaves other texts alone.
func (t *translator) preferNumber(v value) value {
	switch {
	case v.text == "", v.affinity >= numericAffinity, !v.notDates:
		return v
	case v.constant != nil:
		return t.constantOf(sql("CASE WHEN %s = CAST(%[1]s AS NUMERIC) THEN CAST(%[1]s AS NUMERIC) ELSE %[1]s END",
			sqltoken.Quote(v.constant.Text)))
	}
	isPlain := sql("regexp_full_match(%s, '%s')", v.text, plainNumber)
	others := v.texts().through(func(lane string) string {
		return failUnless(sql("NOT regexp_full_match(%s, '%s') OR regexp_matches(%[1]s, '\\d-\\d')", lane, numberLike),
			lane, "an odd number in text")
	})
	converted := choose([]string{isPlain}, []value{parsed(v.text), others})
	if v.number == "" {
		return converted
	}
	return choose([]string{v.numbers().present()}, []value{v.numbers(), converted})
}
