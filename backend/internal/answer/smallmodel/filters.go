package smallmodel

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/schema"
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
		doubt, place := d.doubt("it does not look for %s", words.Quoted(value.Phrase)), value.Places[0]
		if at := slices.IndexFunc(value.Places, func(p schema.Place) bool {
			return slices.Contains(d.root.Tables(), p.Table)
		}); at >= 0 {
			place = value.Places[at]
		}
		column, join, ok := d.Schema.Reach(d.root, place.Field)
		alone := !d.root.Where.Has(func(e *sqltree.Expr) bool {
			field, _ := e.Origin()
			return field == place.Field || e.Query != nil
		})
		if ok && d.isSimple() && alone && !d.asks(words.Negating, words.Both, words.Sharing) {
			doubt.Fix = slices.Concat(join, addCondition(d.root, column+" = "+place.Literal()))
		}
	}
}

func addCondition(s *sqltree.Select, condition string) []sqltree.Edit {
	switch {
	case s.Where == nil:
		return []sqltree.Edit{sqltree.Insert(s.FromSpan.End, " WHERE "+condition)}
	case s.Where.Is("OR"):
		return []sqltree.Edit{sqltree.Insert(s.Where.Start, "("), sqltree.Insert(s.Where.End, ") AND "+condition)}
	}
	return []sqltree.Edit{sqltree.Insert(s.Where.End, " AND "+condition)}
}

var numeral = regexp.MustCompile(`\b\d+(?:,\d{3})*(?:\.\d+)?`)

func numbersIn(text string) (numbers []float64) {
	for _, digits := range numeral.FindAllString(text, -1) {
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

// alike allows for "more than 2" as >= 3, for percentages, and for "5 million".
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
			d.doubt("it does not use the number %s", strconv.FormatFloat(asked, 'f', -1, 64))
		}
	}
}

var year = regexp.MustCompile(`\b(?:19|20)\d\d\b`)

// otherYear finds a filter that equals another year than the only one asked about, as when it is copied from an earlier query.
func (d *doubter) otherYear() {
	asked := year.FindAllString(d.question, -1)
	if len(asked) != 1 || strings.Contains(d.tree.SQL, asked[0]) || d.asks(words.Comparing) {
		return
	}
	for _, test := range d.parts {
		if !test.Is("=", "LIKE") || !test.Args[1].IsLiteral() {
			continue
		}
		if literal := d.tree.Text(test.Args[1].Span); year.MatchString(literal) {
			d.doubt("it looks at %s, and not at %s", year.FindString(literal),
				asked[0]).Fix = replace(test.Args[1].Span, year.ReplaceAllString(literal, asked[0]))
			return
		}
	}
}

// inventedFilters finds a test against a value that nobody mentioned.
func (d *doubter) inventedFilters() {
	for _, s := range d.tree.Selects {
		conditions := s.Where.Conjuncts()
		for i, condition := range slices.Concat(conditions, s.Having.Conjuncts()) {
			for test := range condition.All() {
				if !test.IsComparison() && !test.Is("IN", "LIKE", "BETWEEN") {
					continue
				}
				at := slices.IndexFunc(test.Args, func(arg *sqltree.Expr) bool {
					return arg.IsLiteral() && !d.accountsFor(test, arg)
				})
				if at < 0 {
					continue
				}
				doubt := d.doubt("it filters on %s, which you did not ask for", words.Quoted(test.Args[at].Text))
				if test == condition && i < len(conditions) && !test.Has(d.isAccountedFor(test)) &&
					!d.namesSubjectOf(test) && !d.hasLooseName() {
					doubt.Fix = d.withoutCondition(s, i)
				}
				return
			}
		}
	}
}

func (d *doubter) isAccountedFor(test *sqltree.Expr) func(*sqltree.Expr) bool {
	return func(e *sqltree.Expr) bool { return e.IsLiteral() && d.accountsFor(test, e) }
}

// hasLooseName reports whether the question has a capitalised word that the data does not explain, and that a filter may stand for.
func (d *doubter) hasLooseName() bool {
	return slices.ContainsFunc(words.Tokens(d.question)[1:], func(word string) bool {
		return word != strings.ToLower(word) && !words.IsFiller(strings.ToLower(word)) &&
			!d.covers(word) && !d.seeks(word)
	})
}

func (d *doubter) namesSubjectOf(test *sqltree.Expr) bool {
	field, stored := test.Args[0].Origin()
	return !stored || d.Reading.Touches(field) && d.asks(words.Comparing, words.Negating)
}

func (d *doubter) withoutCondition(s *sqltree.Select, at int) []sqltree.Edit {
	var kept []string
	for _, condition := range slices.Delete(s.Where.Conjuncts(), at, at+1) {
		kept = append(kept, d.tree.Text(condition.Span))
	}
	if len(kept) == 0 {
		return replace(sqltree.Span{Start: s.FromSpan.End, End: s.Where.End}, "")
	}
	return replace(s.Where.Span, strings.Join(kept, " AND "))
}

func (d *doubter) accountsFor(test, literal *sqltree.Expr) bool {
	said := d.question + " " + d.Earlier
	field, stored := test.Args[0].Origin()
	if stored && d.Reading.Touches(field) && d.Schema.Profile.Column(field).Distinct <= 2 &&
		d.Schema.Profile.Column(field).IsCategory() {
		return true
	}
	if n, err := strconv.ParseFloat(literal.Text, 64); err == nil {
		return slices.ContainsFunc(numbersIn(said), func(asked float64) bool { return alike(asked, n) }) ||
			n <= 2 && (test.Args[0].Meaning().Is("COUNT") || test.Args[0].Query != nil) ||
			d.asks(words.Dating) && (n > 1900 || !stored)
	}
	if d.asks(words.Dating) && len(literal.Text) >= 7 && literal.Text[4] == '-' {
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
