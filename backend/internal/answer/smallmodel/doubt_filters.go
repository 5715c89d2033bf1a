package smallmodel

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/base/lazy"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

func (d *doubter) seeks(text string) bool {
	return slices.ContainsFunc(d.parts, func(e *sqltree.Expr) bool {
		written := words.Fold(e.Text)
		return e.Kind == sqltree.String && written != "" &&
			(strings.Contains(written, words.Fold(text)) || strings.Contains(words.Fold(text), written))
	})
}

// missingValues finds a stored value that the question names and the query does not look for.
func (d *doubter) missingValues() {
	for _, value := range d.Reading.Values {
		if !value.Sure || d.seeks(value.Phrase) ||
			slices.ContainsFunc(value.Places, func(place schema.Place) bool { return d.seeks(place.Value) }) {
			continue
		}
		place := nearestPlace(value.Places, source.Field{}, d.root.Tables())
		d.doubt("it takes no account of "+words.Quoted(value.Phrase),
			sprintf("Test %s against %s, as the question says.", d.spell(place.Field), place.Literal()))
	}
}

var numeral = lazy.Regexp(`\b\d+(?:,\d{3})*(?:\.\d+)?`)

func numbersIn(text string) (numbers []float64) {
	for _, digits := range numeral().FindAllString(text, -1) {
		n, _ := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64)
		numbers = append(numbers, n)
	}
	for _, word := range words.Split(text) {
		if n, spelled := words.Numeral(word); spelled {
			numbers = append(numbers, float64(n))
		}
	}
	return numbers
}

// alike reports whether a number in a query may stand for one in the question. It allows for "more than 2"
// written as >= 3, for percentages, and for "5 million".
func alike(asked, written float64) bool {
	return math.Abs(asked-written) <= 1 && (asked == written || asked < 100 || asked > 1800 && asked < 2200) ||
		slices.ContainsFunc([]float64{0.01, 1e3, 1e6, 1e9}, func(scale float64) bool {
			return math.Abs(asked*scale-written) < 1e-9
		})
}

func (d *doubter) missingNumbers() {
	written := numbersIn(strings.NewReplacer(",", " ", "_", " ").Replace(d.tree.SQL))
	for _, asked := range numbersIn(d.question) {
		if asked > 1 && !slices.ContainsFunc(written, func(n float64) bool { return alike(asked, n) }) {
			number := strconv.FormatFloat(asked, 'f', -1, 64)
			d.doubt("it does not use the number "+number, "Use the number "+number+", as the question does.")
		}
	}
}

var strictBound = lazy.Regexp(`\b(?:(?:more|less|fewer|\w+er) than|above|below|over|under) (\w+)`)

// looseBounds finds "more than 3" written as >= 3.
func (d *doubter) looseBounds() {
	for _, match := range strictBound().FindAllStringSubmatch(words.Fold(d.question), -1) {
		for _, test := range d.parts {
			if test.Is(">=", "<=") && test.Args[1].IsLiteral() && len(numbersIn(match[1])) == 1 &&
				slices.Equal(numbersIn(match[1]), numbersIn(test.Args[1].Text)) {
				d.doubt("it includes "+test.Args[1].Text+" itself",
					sprintf("Use %s, not %s.", test.Text[:1], test.Text))
				return
			}
		}
	}
}

var year = lazy.Regexp(`\b(?:19|20)\d\d\b`)

// otherYear finds a filter on another year than the only one that is asked about. That happens when
// the model copies an earlier query.
func (d *doubter) otherYear() {
	asked := year().FindAllString(d.question, -1)
	if len(asked) != 1 || strings.Contains(d.tree.SQL, asked[0]) || d.asks(cueComparing) {
		return
	}
	for _, test := range d.parts {
		if !test.Is("=", "LIKE") || !test.Args[1].IsLiteral() {
			continue
		}
		if written := year().FindString(test.Args[1].Text); written != "" {
			d.doubt(sprintf("it looks at %s, and not at %s", written, asked[0]), "Use the year "+asked[0]+".")
			return
		}
	}
}

// inventedFilters finds a test against a value that nobody mentioned.
func (d *doubter) inventedFilters() {
	for _, s := range d.tree.Selects {
		for _, condition := range slices.Concat(s.Where.Conjuncts(), s.Having.Conjuncts()) {
			for test := range condition.All() {
				if literal := d.inventedValue(test); literal != nil {
					d.doubt(sprintf("it filters on %s, which the question does not name", words.Quoted(literal.Text)),
						sprintf("Do not test against %s, unless the question means that.", d.tree.Text(literal.Span)))
					return
				}
			}
		}
	}
}

func (d *doubter) inventedValue(test *sqltree.Expr) *sqltree.Expr {
	if !test.IsComparison() && !test.Is("IN", "LIKE", "BETWEEN") {
		return nil
	}
	for _, arg := range test.Args {
		if arg.IsLiteral() && !d.accountsFor(test, arg) && !d.mayTranslate(test, arg) {
			return arg
		}
	}
	return nil
}

// maxStates is the most values that a column such as a status has.
const maxStates = 8

// mayTranslate reports whether a filter may put a word of the question into the data's own terms,
// as status = 'open' does for "unpaid".
func (d *doubter) mayTranslate(test, literal *sqltree.Expr) bool {
	field, stored := test.Args[0].Origin()
	if !stored {
		return false
	}
	column := d.Schema.Profile.Column(field)
	if column.Numeric || column.Distinct > maxStates || !slices.Contains(column.Values, literal.Text) {
		return false
	}
	return slices.ContainsFunc(words.Stems(d.question), func(word string) bool {
		return !words.IsFiller(word) && !d.covers(word) && !d.seeks(word) && len(numbersIn(word)) == 0
	})
}

// accountsFor reports whether the question, or what came before it, gives a reason for a literal.
func (d *doubter) accountsFor(test, literal *sqltree.Expr) bool {
	said := d.question + " " + d.Known
	field, stored := test.Args[0].Origin()
	if stored && d.Reading.Touches(field) && d.Schema.Profile.Column(field).Distinct <= 2 &&
		d.Schema.Profile.Column(field).IsCategory() {
		return true
	}
	if n, err := strconv.ParseFloat(literal.Text, 64); err == nil {
		isID := stored && test.Is("=") && d.Schema.Keys.IsIdentifier(field)
		return slices.ContainsFunc(numbersIn(said), func(asked float64) bool {
			return asked == n || !isID && alike(asked, n)
		}) ||
			n <= 2 && (test.Args[0].Meaning().Is("COUNT") || test.Args[0].Query != nil) ||
			n == 0 && d.asks(cueNegating) ||
			words.NamesDate(d.question) && (n > 1900 || !stored)
	}
	if words.NamesDate(d.question) && len(literal.Text) >= 7 && literal.Text[4] == '-' {
		return true
	}
	_, misspelt := words.Nearest(literal.Text, words.Tokens(said))
	named := misspelt && len(literal.Text) > 4 ||
		slices.ContainsFunc(d.Reading.Values, func(value schema.NamedValue) bool {
			return slices.ContainsFunc(value.Places, func(place schema.Place) bool {
				return strings.EqualFold(place.Value, literal.Text)
			})
		})
	folded := words.Fold(literal.Text)
	return named || folded == "" || strings.Contains(words.Fold(said), folded) ||
		slices.ContainsFunc(words.Stems(literal.Text), d.Reading.Says) ||
		len(folded) == 1 && stored && d.Schema.Profile.Column(field).Distinct <= 3
}
