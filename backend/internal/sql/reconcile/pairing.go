// Package reconcile finds out why two tables do not agree. It pairs their rows, sorts every difference into a class,
// and builds a bridge from one table's total to the other's. The rows are matched in memory, so it works the same on
// every engine.
package reconcile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
)

// Subject is the database that holds the two tables. Defined may be nil.
type Subject struct {
	Source  source.Source
	Schema  schema.Schema
	Defined *definitions.Bound
}

// Pairing says how two tables are compared. It is stored, and scripts depend on its JSON.
type Pairing struct {
	Left  Side `json:"left"`
	Right Side `json:"right"`
	// Keys pair the rows. With none, rows are paired by their amounts and dates.
	Keys []Key `json:"keys"`
	// Factor turns the right table's amounts into the left one's, as -1 does for opposite signs.
	Factor float64 `json:"factor"`
	// Tolerance is how far two amounts may be apart, and Days how far two dates.
	Tolerance float64 `json:"tolerance"`
	Days      int     `json:"days"`
	// Others are further columns whose values are compared.
	Others []Pair `json:"others"`
	// Same holds values of a key that the user has confirmed to mean the same.
	Same []Pair `json:"same"`
}

// Side is one table, with its columns that have a part to play. Those that it lacks are empty.
type Side struct {
	Table string `json:"table"`
	// A row's amount is Amount minus Less, as for debit and credit.
	Amount   string `json:"amount"`
	Less     string `json:"less"`
	Date     string `json:"date"`
	Currency string `json:"currency"`
}

// Pair is a column, or a value, of each table.
type Pair struct {
	Left  string `json:"left"`
	Right string `json:"right"`
}

// Key is a column of each table that identifies a row, alone or with others.
type Key struct {
	Pair `tstype:",extends"`
	By   Way `json:"by"`
}

// Way is how the values of a Key are compared.
type Way string

// The ways. Loosely ignores letter case, spaces and zeros in front. InLeft and InRight look for the other table's key
// within that table's text.
const (
	Loosely Way = "loosely"
	Exactly Way = "exactly"
	ByDay   Way = "day"
	ByMonth Way = "month"
	ByYear  Way = "year"
	InLeft  Way = "in_left"
	InRight Way = "in_right"
)

var wayWords = map[Way]string{
	Loosely: "", Exactly: ", letter for letter", ByDay: "", ByMonth: ", by month", ByYear: ", by year",
	InLeft: "", InRight: "",
}

// within returns the side in whose text the key is looked for, or -1.
func (w Way) within() int { return slices.Index([]Way{InLeft, InRight}, w) }

func (p *Pair) at(side int) *string { return [2]*string{&p.Left, &p.Right}[side] }

func (p *Pairing) side(side int) *Side { return [2]*Side{&p.Left, &p.Right}[side] }

// columns points to each name of a column that the pairing has for one table.
func (p *Pairing) columns(side int) []*string {
	s := p.side(side)
	names := []*string{&s.Amount, &s.Less, &s.Date, &s.Currency}
	for i := range p.Keys {
		names = append(names, p.Keys[i].at(side))
	}
	for i := range p.Others {
		names = append(names, p.Others[i].at(side))
	}
	return slices.DeleteFunc(names, func(name *string) bool { return *name == "" })
}

// Mistake is the error for a pairing that does not fit the tables. It reveals only names.
type Mistake struct{ error }

func mistake(format string, args ...any) error { return Mistake{problem.Sentence(format, args...)} }

// quotes are the characters that a model may put around a name.
const quotes = "\"`[] "

// named finds a column by its exact name or else by a spelling of it, such as InvoiceNo for "Invoice no".
func named(table *source.Table, name string) *source.Column {
	if column := cmp.Or(table.Column(name), table.Column(strings.Trim(name, quotes))); column != nil {
		return column
	}
	for i, column := range table.Columns {
		if words.Squash(name) != "" && words.Squash(column.Name) == words.Squash(name) {
			return &table.Columns[i]
		}
	}
	return nil
}

// bind returns a copy of the pairing with the tables' own spelling of each name, and those tables.
func (p Pairing) bind(s schema.Schema) (Pairing, [2]*source.Table, error) {
	var tables [2]*source.Table
	p.Keys, p.Others, p.Same = append([]Key{}, p.Keys...), append([]Pair{}, p.Others...), append([]Pair{}, p.Same...)
	for side := range tables {
		name := p.side(side).Table
		table := cmp.Or(s.Table(name), s.Table(strings.Trim(name, quotes)))
		if table == nil || table.Error != "" {
			return p, tables, mistake("There is no table called %s to reconcile.", words.Quoted(name))
		}
		tables[side], p.side(side).Table = table, table.Name
		for _, name := range p.columns(side) {
			column := named(table, *name)
			if column == nil {
				return p, tables, noColumn(table, *name)
			}
			*name = column.Name
		}
	}
	if tables[0] == tables[1] {
		return p, tables, mistake("Name two different tables.")
	}
	return p, tables, nil
}

func noColumn(table *source.Table, name string) error {
	var names []string
	for _, column := range table.Columns {
		names = append(names, column.Name)
	}
	return mistake("%s has no column called %s. It has: %s.", table.Name, words.Quoted(name),
		words.Clip(strings.Join(names, ", "), 400))
}

// check finds what is amiss in a pairing that is to be run.
func (p Pairing) check() error {
	for _, key := range p.Keys {
		if _, known := wayWords[key.By]; !known || key.Left == "" || key.Right == "" {
			return mistake("Each key needs a column of each table, and a way to compare them.")
		} else if key.By.within() >= 0 && len(p.Keys) > 1 {
			return mistake("A key that stands within a text must be the only key.")
		}
	}
	switch isOneSided := func(left, right string) bool { return (left == "") != (right == "") }; {
	case isOneSided(p.Left.Amount, p.Right.Amount), isOneSided(p.Left.Date, p.Right.Date),
		slices.ContainsFunc(p.Others, func(o Pair) bool { return o.Left == "" || o.Right == "" }):
		return mistake("Name the amount, the date and each other column in both tables, or in neither.")
	case len(p.Keys) == 0 && p.Left.Amount == "":
		return mistake("Nothing was found by which to pair the rows of %s and %s. Name a key in each.",
			p.Left.Table, p.Right.Table)
	case !(p.Tolerance >= 0 && p.Tolerance < maxAmount) || p.Days < 0 || p.Factor == 0 ||
		!(math.Abs(p.Factor) < maxAmount):
		return mistake("The tolerance and the days must be zero or more, and the factor must not be zero.")
	}
	return nil
}

func (p Pair) String() string {
	if words.Squash(p.Left) == words.Squash(p.Right) {
		return words.Quoted(p.Left)
	}
	return words.Quoted(p.Left) + " against " + words.Quoted(p.Right)
}

func (s Side) amount() string { return strings.TrimSuffix(s.Amount+" − "+s.Less, " − ") }

// pairedBy completes "The rows are paired by".
func (p Pairing) pairedBy() string {
	var keys []string
	for _, key := range p.Keys {
		if side := key.By.within(); side >= 0 {
			return words.Quoted(*key.at(1 - side)) + ", as found within " + words.Quoted(*key.at(side))
		}
		keys = append(keys, key.String()+wayWords[key.By])
	}
	switch {
	case keys != nil:
		return words.List(keys, "and")
	case p.Left.Date != "":
		return "amount and date, since they share no key"
	}
	return "amount alone, since they share no key"
}

// compared names what is compared of two rows that have been paired.
func (p Pairing) compared() (names []string) {
	if p.Left.Amount != "" {
		names = append(names, Pair{p.Left.amount(), p.Right.amount()}.String())
	}
	if p.Left.Date != "" && p.Days > 0 {
		names = append(names, fmt.Sprintf("%s to within %s", Pair{p.Left.Date, p.Right.Date},
			words.Count(p.Days, "day")))
	} else if p.Left.Date != "" {
		names = append(names, Pair{p.Left.Date, p.Right.Date}.String())
	}
	for _, other := range p.Others {
		names = append(names, other.String())
	}
	return names
}

// Says puts the pairing into sentences.
func (p Pairing) Says() []string {
	says := []string{fmt.Sprintf("Pairs the rows of %s and %s by %s.", p.Left.Table, p.Right.Table, p.pairedBy())}
	if compared := p.compared(); compared != nil {
		says = append(says, "Compares "+words.List(compared, "and")+
			". Where a key has several rows, they are added up.")
	}
	if p.Factor == -1 {
		says = append(says, "Turns the signs of the amounts in "+p.Right.Table+" round.")
	} else if p.Factor != 1 {
		says = append(says, fmt.Sprintf("Multiplies the amounts in %s by %v.", p.Right.Table, p.Factor))
	}
	if p.Tolerance > 0 {
		says = append(says, fmt.Sprintf("Lets amounts be up to %v apart.", p.Tolerance))
	}
	for _, same := range p.Same {
		says = append(says, "Takes "+words.Quoted(same.Right)+" for "+words.Quoted(same.Left)+", as you confirmed.")
	}
	return says
}
