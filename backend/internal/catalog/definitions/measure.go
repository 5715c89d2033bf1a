package definitions

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// Measure is a metric whose names have been found.
type Measure struct {
	Metric
	// Err says why the metric is broken. The fields below are then not to be used.
	Err error

	From        *source.Table
	Total, Only *Fragment
	// Dated is the zero Field for a metric with no date.
	Dated source.Field

	// Computed is a formula in which the column pN stands for Parts[N]. It is nil for a metric with a table.
	Computed *sqltree.Tree
	Parts    []*Measure
}

// Bases lists the metrics with a table that a metric is made from, which for one of those is itself.
func (m *Measure) Bases() (bases []*Measure) {
	if m.Computed == nil {
		return []*Measure{m}
	}
	for _, part := range m.Parts {
		for _, base := range part.Bases() {
			if !slices.Contains(bases, base) {
				bases = append(bases, base)
			}
		}
	}
	return bases
}

// Names lists the metric's name and its other names.
func (m Metric) Names() []string { return append([]string{m.Name}, m.Also...) }

// Measures lists the metrics, broken ones too, in the order of the file.
func (b *Bound) Measures() []*Measure {
	if b == nil {
		return nil
	}
	return b.metrics
}

func spelled(name string) string { return words.Fold(strings.ReplaceAll(name, "_", " ")) }

// Measure finds a metric by any of its names, or says which is nearest.
func (b *Bound) Measure(name string) (*Measure, error) {
	var names []string
	for _, m := range b.Measures() {
		if slices.ContainsFunc(m.Names(), func(own string) bool { return spelled(own) == spelled(name) }) {
			return m, nil
		}
		names = append(names, m.Name)
	}
	return nil, errors.New("There is no metric called “" + name + "”. " + suggest(name, names))
}

// NamedIn lists the metrics whose names a text has. A name within a longer one does not count.
func (b *Bound) NamedIn(text string) (named []*Measure) {
	type name struct {
		words string
		of    *Measure
	}
	var names []name
	for _, m := range b.Measures() {
		for _, own := range m.Names() {
			names = append(names, name{" " + strings.Join(words.Stems(own), " ") + " ", m})
		}
	}
	slices.SortStableFunc(names, func(a, b name) int { return len(b.words) - len(a.words) })
	left := " " + strings.Join(words.Stems(text), " ") + " "
	for _, n := range names {
		if strings.Contains(left, n.words) && n.words != "  " {
			if left = strings.ReplaceAll(left, n.words, " | "); !slices.Contains(named, n.of) {
				named = append(named, n.of)
			}
		}
	}
	return named
}

func (b *Bound) bindMetrics() {
	owners := map[string]*Measure{}
	for _, metric := range b.Metrics {
		m := &Measure{Metric: metric}
		b.metrics = append(b.metrics, m)
		for _, name := range metric.Names() {
			if owner := owners[spelled(name)]; owner != nil && owner != m {
				b.breakMetric(m, "also", problem.Sentence("“%s” is a name of “%s” already.", name, owner.Name))
			}
			owners[spelled(name)] = m
		}
		if m.Formula == "" && m.Err == nil {
			key, err := b.bindBase(m)
			b.breakMetric(m, key, err)
		}
	}
	for _, m := range b.metrics {
		b.bindFormula(m, nil)
	}
}

func (b *Bound) breakMetric(m *Measure, key string, err error) {
	if err != nil && m.Err == nil {
		broken := Broken{[]string{"metrics", m.Name}, b.line("metrics", m.Name, key), err.Error(), nil}
		b.Broken, m.Err = append(b.Broken, broken), broken
	}
}

// bindBase returns the key that is at fault with its error.
func (b *Bound) bindBase(m *Measure) (key string, err error) {
	if m.From, err = b.Table(m.Table); err != nil {
		return "table", err
	}
	if m.Total, err = ReadFragment(b.Schema, m.From, m.Value); err != nil {
		return "value", err
	}
	if err := checkTotal(m.Total); err != nil {
		return "value", err
	}
	if m.Where != "" {
		if m.Only, err = b.condition(m.From, m.Where); err != nil {
			return "where", err
		}
	}
	if m.Date != "" {
		m.Dated, err = b.Field(m.Date, m.From)
	}
	return "date", err
}

// checkTotal makes sure that a value folds its table's rows into one, and takes no other table's row twice.
func checkTotal(f *Fragment) error {
	aggregates := f.Select.Aggregates()
	isOwn := func(e *sqltree.Expr) bool { return e.Relation != nil && e.Relation.Select == f.Select }
	for e := range f.Expr.All() {
		isLoose := e.Kind == sqltree.Column && !slices.ContainsFunc(aggregates, func(a *sqltree.Expr) bool {
			return a.Holds(e.Span)
		})
		adds := e.IsAggregate() && e.Is("SUM", "TOTAL", "AVG")
		switch {
		case len(aggregates) == 0 || isLoose || e.Windowed || adds && len(e.Args) == 0:
			return problem.Sentence("The value must be a total, such as sum(amount) or count(*).")
		case adds && !e.Distinct && e.Args[0].Kind == sqltree.Column && e.Args[0].Relation != nil && !isOwn(e.Args[0]):
			return problem.Sentence("This would take a row of %s many times. Make that the metric’s table.",
				e.Args[0].Relation.Name)
		}
	}
	return nil
}

var part = regexp.MustCompile(`\{([^{}]*)\}`)

// maxFormulaDepth keeps formulas that each use the one before twice from growing without bound.
const maxFormulaDepth = 8

func (b *Bound) bindFormula(m *Measure, within []*Measure) {
	if m.Formula == "" || m.Err != nil || m.Computed != nil {
		return
	}
	var err error
	var parts []*Measure
	sql := part.ReplaceAllStringFunc(m.Formula, func(braced string) string {
		inner, unknown := b.Measure(braced[1 : len(braced)-1])
		switch {
		case unknown != nil:
			err = unknown
		case inner == m || slices.Contains(within, inner):
			err = problem.Sentence("It is made from itself.")
		default:
			if b.bindFormula(inner, append(within, m)); inner.Err != nil {
				err = problem.Sentence("It is made from “%s”, which is broken.", inner.Name)
			}
		}
		parts = append(parts, inner)
		return fmt.Sprintf(" p%d ", len(parts)-1)
	})
	tree, unread := sqltree.Parse("SELECT "+sql, &source.Catalog{}, b.Schema.Dialect)
	if err == nil && (unread != nil || len(parts) == 0 || !isArithmetic(tree, len(parts))) {
		err = problem.Sentence("A formula has metrics in braces, numbers, + - * / and brackets, as in {revenue} / " +
			"{orders}.")
	}
	if m.Parts = parts; err == nil && m.depth() > maxFormulaDepth {
		err = problem.Sentence("It goes through more than %d formulas.", maxFormulaDepth)
	}
	if b.breakMetric(m, "formula", err); m.Err == nil {
		m.Computed = tree
	}
}

func (m *Measure) depth() (deepest int) {
	for _, inner := range m.Parts {
		deepest = max(deepest, inner.depth()+1)
	}
	return deepest
}

func isArithmetic(tree *sqltree.Tree, parts int) bool {
	s := tree.Selects[0]
	e := s.Items[0].Expr
	return len(tree.Selects) == 1 && e.End == tree.Root.End && len(e.Columns()) == parts &&
		!e.Has(func(e *sqltree.Expr) bool {
			return e.Kind != sqltree.Column && e.Kind != sqltree.Number &&
				(!e.Is("+", "-", "*", "/", "ABS", "ROUND", "COALESCE", "NULLIF") || e.Windowed)
		})
}
