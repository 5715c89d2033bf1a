// Package wording makes the words of an answer true to its result. A model refers to cells, and Check fills the
// figures in. Where the model writes plain numbers instead, Check accepts each only if it is true of the row that its
// clause names. Describe words a result without a model.
package wording

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/catalog/profile"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// Source says where a number came from.
type Source string

// The sources of a number.
const (
	FromCell Source = "cell"
	// FromArithmetic is for arithmetic on cells, or a count of rows.
	FromArithmetic Source = "arithmetic"
	// FromQuestion is for a number from the question, the query's filters, the date, or what the user was told before.
	FromQuestion Source = "question"
	Unverified   Source = "unverified"
)

// Figure is one number in a text. Scripts depend on its JSON.
type Figure struct {
	Text   string `json:"text"`
	Source Source `json:"source"`
	// Cells holds the cells that the number comes from, if they are in the first table.
	Cells []Cell `json:"cells"`
	// Table is the index of the table that the number comes from, if there is one.
	Table int `json:"-"`
}

// Cell is a place in a table, counted from zero.
type Cell struct {
	Row    int `json:"row"`
	Column int `json:"column"`
}

// Table is a query's result.
type Table struct {
	// Name is what a reference calls the table, where there are several.
	Name    string
	Columns []string
	Rows    [][]source.Value
	// Partial says that there are more rows. Total counts them all, or is zero if that is not known.
	Partial bool
	Total   int
	// Tree is the parsed query, or nil.
	Tree *sqltree.Tree
	// Remarks are the warnings and caveats that the user is given with it.
	Remarks []string
	// Units holds the unit that the user has defined for a column, by its index.
	Units map[int]string
	// Scope says which rows were taken, so that it can begin a sentence. If it is empty, Tree says so.
	Scope string
}

// Evidence is all that a text may draw on.
type Evidence struct {
	Tables   []Table
	Question string
	// Notes are the user's own, whose numbers may be repeated in the same role.
	Notes []string
	// Facts are texts that code has made, any of whose numbers may be repeated.
	Facts []string
	// Statistics holds numbers that code has worked out from the tables.
	Statistics []float64
	Earlier    []Earlier
	// Named holds the stored values that the question names.
	Named   []Named
	Profile *profile.Profile
	Today   time.Time
	// Language is the one in which figures are written, unless the text names its own. By default it is English.
	Language string
}

// Named is a stored value.
type Named struct {
	Field source.Field
	Value string
}

// Earlier is the query of an earlier answer, and its rows as lines of cells between bars.
type Earlier struct{ SQL, Rows string }

// Checked is a text with its references filled in.
type Checked struct {
	Text    string
	Figures []Figure
	// Faults say what is wrong with the text, in sentences for the model. They may quote results.
	Faults []string
}

// Untraced lists, once each, the numbers that nothing vouches for.
func (c Checked) Untraced() (texts []string) {
	for _, figure := range c.Figures {
		if figure.Source == Unverified && !slices.Contains(texts, figure.Text) {
			texts = append(texts, figure.Text)
		}
	}
	return texts
}

type checker struct {
	Evidence
	Checked
	sheets []*sheet
	given  given
}

func newChecker(evidence Evidence) *checker {
	c := &checker{Evidence: evidence, Checked: Checked{Figures: []Figure{}}}
	for i, table := range evidence.Tables {
		c.sheets = append(c.sheets, newSheet(table, i))
	}
	c.given = givenIn(evidence)
	return c
}

// Check fills in a text's references, and checks all that it says of the tables. For each number in the text it takes
// time in proportion to their cells. It fails only if ctx ends.
func Check(ctx context.Context, text string, evidence Evidence) (Checked, error) {
	c := newChecker(evidence)
	var filled []span
	c.Text, filled = c.fill(text)
	for _, s := range c.sentences(filled) {
		if err := c.sentence(ctx, s); err != nil {
			return Checked{}, err
		}
	}
	return c.Checked, nil
}

func (c *checker) sentence(ctx context.Context, s sentence) error {
	traced := map[int]fact{}
	for i, item := range s {
		if err := ctx.Err(); err != nil {
			return err
		}
		if item.number != nil {
			if f, found := c.trace(s, i); found {
				traced[i] = f
			}
		}
	}
	c.dropMisplaced(s, traced)
	for i, item := range s {
		if item.number != nil {
			c.record(s, i, traced)
		}
	}
	c.claims(s, traced)
	return nil
}

// record adds the figure for a number, and a fault if it is neither from the tables nor rightly repeated.
func (c *checker) record(s sentence, i int, traced map[int]fact) {
	n := s[i].number
	figure := Figure{Text: n.text, Source: Unverified, Cells: []Cell{}}
	f, found := traced[i]
	switch {
	case found:
		if figure.Source, figure.Table = f.source, f.table; f.table == 0 {
			figure.Cells = append(figure.Cells, f.cells...)
		}
	case s[i].filled == nil && c.isRepeated(s, i, len(traced) > 0):
		figure.Source = FromQuestion
	case n.spelled && n.counted == "":
		return
	default:
		c.fault("The result does not bear out %s in “%s”.", n.text, c.quote(s, i))
	}
	c.Figures = append(c.Figures, figure)
}

func (c *checker) fault(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(c.Faults, text) {
		c.Faults = append(c.Faults, text)
	}
}

// quote returns the clause in which an item stands.
func (c *checker) quote(s sentence, i int) string {
	from, to := s.clause(i)
	return c.Text[s[from].start:s[to-1].end]
}
