package wording_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/answer/wording"
	"sqlqueryagent/backend/internal/source"
)

func row(country, revenue, share, orders string) []source.Value {
	return []source.Value{
		{Kind: source.Text, Text: country}, {Kind: source.Real, Text: revenue}, {Kind: source.Real, Text: share},
		{Kind: source.Integer, Text: orders},
	}
}

var evidence = wording.Evidence{
	Question: "Which countries had over 750 visits in 2019?",
	Today:    time.Date(2025, 3, 4, 0, 0, 0, 0, time.UTC),
	Tables: []wording.Table{{
		Columns: []string{"country", "revenue", "share", "orders"}, Total: 3,
		Rows: [][]source.Value{
			row("France", "1234567.891", "0.4567", "41"), row("Peru", "800.5", "0.31", "41"),
			row("Japan", "45.25", "0.2333", "18"),
		},
	}},
}

func TestEachFigureNamesItsSource(t *testing.T) {
	for text, want := range map[string]wording.Source{
		"It took 1,234,567.89.":      wording.FromCell,
		"It took $1.2M.":             wording.FromCell,
		"It took 1.23 million.":      wording.FromCell,
		"Es sind 1.234.567,89 Euro.": wording.FromCell,
		"Its share is 45.7%.":        wording.FromCell,
		"That was in 2019.":          wording.FromQuestion,
		"They had 100 orders.":       wording.FromArithmetic,
		"Japan took 755.25 less.":    wording.FromArithmetic,
		"There are 3 countries.":     wording.FromArithmetic,
		"It took 1,243,567.":         wording.Unverified,
		"It took $1.3M.":             wording.Unverified,
		"Its share is 47.9%.":        wording.Unverified,
		"There are seven countries.": wording.Unverified,
	} {
		if traced := check(t, text, evidence).Figures; len(traced) != 1 || traced[0].Source != want {
			t.Errorf("%q: got %+v, want one from %s", text, traced, want)
		}
	}
}

func TestEqualNumbersPointAtTheRowThatIsNamed(t *testing.T) {
	var cells []wording.Cell
	for _, figure := range check(t, "Peru had 41 orders, and France had 41.", evidence).Figures {
		cells = append(cells, figure.Cells...)
	}
	if want := []wording.Cell{{Row: 1, Column: 3}, {Row: 0, Column: 3}}; !slices.Equal(cells, want) {
		t.Errorf("got %v", cells)
	}
}

func TestALongIntegerMustBeExact(t *testing.T) {
	id := wording.Evidence{Tables: []wording.Table{{
		Columns: []string{"id"},
		Rows:    [][]source.Value{{{Kind: source.Integer, Text: "9007199254740993"}}},
		Total:   1,
	}}}
	for text, want := range map[string]wording.Source{
		"9007199254740993": wording.FromCell, "9007199254740992": wording.Unverified,
	} {
		if got := check(t, "It is "+text+".", id).Figures[0].Source; got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, seed := range []string{
		"1,234.5 and 45%", "−3 of twenty-one", "1 234,5 € on 2024-03-01", "9e999 $.5k", "\xff1.",
		"61万7,085 on 1.2.2024",
		"Peru fell {change: revenue@France | revenue@Peru | up | # down}, {count: orders > 20}{language: ar}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checked := check(t, text, evidence)
		text = checked.Text
		for _, figure := range checked.Figures {
			_, rest, found := strings.Cut(text, figure.Text)
			if !found || figure.Text == "" {
				t.Fatalf("%q is not next in %q", figure.Text, text)
			}
			text = rest
		}
	})
}

func wide(columns int) wording.Evidence {
	table := wording.Table{Rows: make([][]source.Value, 100), Total: 100}
	for column := range columns {
		table.Columns = append(table.Columns, fmt.Sprint("c", column))
		for row := range table.Rows {
			table.Rows[row] = append(table.Rows[row], source.RealValue(float64(row*columns+column)+0.25))
		}
	}
	return wording.Evidence{Tables: []wording.Table{table}}
}

const untraceable = "It rose by 123,456,789.5, or 987,654.3%, to 555,444,333."

func TestTheCheckStopsOnASignal(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := wording.Check(stopped, untraceable, wide(10)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// Ten times the columns should take about ten times as long.
func BenchmarkCheck(b *testing.B) {
	for _, columns := range []int{100, 1000} {
		b.Run(fmt.Sprint(columns, " columns"), func(b *testing.B) {
			for evidence := wide(columns); b.Loop(); {
				check(b, untraceable, evidence)
			}
		})
	}
}
