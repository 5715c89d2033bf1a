package translate

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/duckdb"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// exactLimit is the size below which a DOUBLE holds every integer.
const exactLimit = 1 << 53

// manyPlaces stands for a number of decimal places that is large or not known.
const manyPlaces = duckdb.MaxPlaces + 1

// value is a translated expression. In SQLite its type may change from row to row, so in DuckDB it takes up to
// three expressions, which are called its lanes. The zero value is NULL.
type value struct {
	// In each row, at most one of number and text is not NULL. Each is empty if the value is never of that type.
	number, text string
	// whole is set only for numbers of the form either, and says whether SQLite holds the number as an integer.
	whole string
	form  form
	// truth, if it is set, is the value as a BOOLEAN. The value is then 0, 1 or NULL.
	truth string

	// size is at least the magnitude of any number, and places at least its decimal places.
	size   float64
	places int
	// These have the meanings that they have in duckdb.Contents.
	notASCII, notDates bool

	affinity affinity
	// collated marks text that SQLite does not compare byte by byte.
	collated bool
	// opaque marks a column whose values were not copied exactly. Its lanes only show where it is NULL.
	opaque   bool
	constant *source.Value
}

// form is the type of a value's numbers.
type form uint8

const (
	integers form = iota // a BIGINT
	reals                // a DOUBLE
	either               // a DOUBLE, whose integers are all below exactLimit
)

func integer(sql string, size float64) value { return value{number: sql, size: size} }

func fraction(sql string, size float64) value {
	return value{number: sql, form: reals, size: size, places: manyPlaces}
}

func boolean(sql string) value {
	return value{number: "CAST(" + sql + " AS BIGINT)", truth: "(" + sql + ")", size: 1}
}

func text(sql string, notASCII bool) value {
	return value{text: sql, notASCII: notASCII, notDates: true}
}

func constant(c source.Value) (v value) {
	number, isFinite := c.Float()
	switch {
	case c.Kind == source.Null:
	case c.Kind == source.Integer:
		v = integer("CAST('"+c.Text+"' AS BIGINT)", math.Abs(number))
	case isFinite:
		v = fraction("CAST('"+c.Text+"' AS DOUBLE)", math.Abs(number))
		if _, decimals, _ := strings.Cut(c.Text, "."); !strings.Contains(c.Text, "e") {
			v.places = min(len(decimals), manyPlaces)
		}
	default:
		// A Value has the replacement character in place of bytes that are not UTF-8.
		declineIf(c.Kind != source.Text || strings.ContainsAny(c.Text, "\x00\uFFFD"), "a constant that is not plain")
		v = text("CAST("+sqltoken.Quote(c.Text)+" AS VARCHAR)", strings.ContainsFunc(c.Text, isNotASCII))
		v.notDates = !duckdb.IsISODate([]byte(c.Text))
	}
	v.constant = &c
	return v
}

func isNotASCII(r rune) bool { return r > 127 }

// stored is the value of the column at an index of a copied table, which the query calls alias.
func stored(alias string, index int, contents duckdb.Contents) value {
	var used []string
	lane := func(l duckdb.Lane) string {
		if !contents.Uses[l] {
			return ""
		}
		used = append(used, alias+"."+l.Name(index)+" IS NOT NULL")
		return alias + "." + l.Name(index)
	}
	whole, fractional := lane(duckdb.Integers), lane(duckdb.Reals)
	v := value{
		number: whole, text: lane(duckdb.Texts), size: contents.Size, places: contents.Places,
		notASCII: contents.NotASCII, notDates: contents.NotDates,
	}
	switch {
	case lane(duckdb.Others) != "", contents.NotFinite, whole != "" && fractional != "" && v.size >= exactLimit:
		return value{number: sql("CASE WHEN %s THEN 1 END", strings.Join(used, " OR ")), opaque: true}
	case whole != "" && fractional != "":
		v.number, v.form = sql("coalesce(%s, CAST(%s AS DOUBLE))", fractional, whole), either
		v.whole = "(" + whole + " IS NOT NULL)"
	case fractional != "":
		v.number, v.form = fractional, reals
	}
	return v
}

// lanes lists those of number, whole and text that the value has.
func (v value) lanes() []string {
	return slices.DeleteFunc([]string{v.number, v.whole, v.text}, func(lane string) bool { return lane == "" })
}

// through returns the value with a change made to each lane. The change must keep what is known of the values.
func (v value) through(change func(lane string) string) value {
	for _, lane := range []*string{&v.number, &v.whole, &v.text} {
		if *lane != "" {
			*lane = change(*lane)
		}
	}
	v.truth, v.constant = "", nil
	return v
}

// computed returns the value as the result of a function, which has no affinity and no collation.
func (v value) computed() value {
	v.affinity, v.collated = noAffinity, false
	return v
}

func (v value) usable() value {
	declineIf(v.opaque, "a column of blobs or of odd values")
	return v
}

func (v value) comparable() value {
	declineIf(v.collated && v.text != "", "a collation")
	return v.usable()
}

func (v value) sameAs(other value) bool {
	return v.number == other.number && v.whole == other.whole && v.text == other.text
}

func (v value) isNull() bool { return v.number == "" && v.text == "" }

// present writes the condition that the value is not NULL.
func (v value) present() string {
	switch {
	case v.isNull():
		return "false"
	case v.number == "" || v.text == "":
		return sql("(%s%s IS NOT NULL)", v.number, v.text)
	}
	return sql("(%s IS NOT NULL OR %s IS NOT NULL)", v.number, v.text)
}

// isWhole writes the condition that the number is an integer to SQLite.
func (v value) isWhole() string {
	if v.form == either {
		return v.whole
	}
	return strconv.FormatBool(v.form == integers)
}

// double writes the number as a DOUBLE, which rounds a large integer.
func (v value) double() string {
	if v.form == integers {
		return sql("CAST(%s AS DOUBLE)", v.number)
	}
	return v.number
}

// exactDouble is double for where no digit may be lost.
func (v value) exactDouble() string {
	if v.form == reals || v.size < exactLimit {
		return v.double()
	}
	return failUnless(sql("NOT %s OR abs(%s) < %d", v.isWhole(), v.number, exactLimit), v.double(), "a large integer")
}

// only returns the value where a condition holds, and NULL elsewhere.
func (v value) only(condition string) value {
	return v.through(func(lane string) string { return sql("CASE WHEN %s THEN %s END", condition, lane) })
}

// alike gives values the same lanes, so that one expression can choose among them. The shape has those lanes too,
// and describes all the values together.
func alike(values []value) (shape value, widened []value) {
	for _, v := range values {
		if v.usable().number != "" {
			if shape.number != "" && shape.form != v.form {
				v.form = either
			}
			shape.number, shape.form = "CAST(NULL AS DOUBLE)", v.form
		}
		if v.text != "" {
			shape.text = "CAST(NULL AS VARCHAR)"
		}
		shape.size, shape.places = max(shape.size, v.size), max(shape.places, v.places)
		shape.notASCII, shape.notDates = shape.notASCII || v.notASCII, shape.notDates || v.notDates
	}
	if shape.form == either {
		shape.whole = "false"
	} else if shape.number != "" && shape.form == integers {
		shape.number = "CAST(NULL AS BIGINT)"
	}
	for _, v := range values {
		wide := shape
		if wide.number = v.number; v.number == "" {
			wide.number = shape.number
		} else if shape.form == either && v.form != either {
			wide.number, wide.whole = v.exactDouble(), v.isWhole()
		} else {
			wide.whole = v.whole
		}
		if v.text != "" {
			wide.text = v.text
		}
		widened = append(widened, wide)
	}
	return shape, widened
}

// choose is a CASE. There is an outcome for each condition, and perhaps one more for when none holds.
func choose(conditions []string, outcomes []value) value {
	shape, outcomes := alike(outcomes)
	lane := -1
	return shape.through(func(string) string {
		lane++
		choice := "CASE"
		for i, outcome := range outcomes {
			if i < len(conditions) {
				choice = sql("%s WHEN %s THEN %s", choice, conditions[i], outcome.lanes()[lane])
			} else {
				choice = sql("%s ELSE %s", choice, outcome.lanes()[lane])
			}
		}
		return choice + " END"
	})
}

// firstPresent is coalesce.
func firstPresent(values ...value) value {
	if len(values) == 1 {
		return values[0].computed()
	}
	var conditions []string
	for _, v := range values[:len(values)-1] {
		conditions = append(conditions, v.present())
	}
	return choose(conditions, values)
}
