package cell_test

import (
	"fmt"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/source/sheet/cell"
)

func TestNumbers(t *testing.T) {
	// Each want has the value with a decimal point, the value with a decimal comma, and the unit.
	for _, c := range []struct{ text, want string }{
		{"1,234", "1234 1.234"},
		{"0,125", "NaN 0.125"},
		{"1234,567", "NaN 1234.567"},
		{"12,34", "NaN 12.34"},
		{"1\u202f234,5", "NaN 1234.5"},
		{".5", "0.5 NaN"},
		{"-.5", "-0.5 NaN"},
		{"1.5E-3", "0.0015 NaN"},
		{"0.07%", "0.0007 NaN %"},
		{"(12%)", "-0.12 -0.12 %"},
		{"$-5", "-5 -5 $"},
		{"$ (5)", "-5 -5 $"},
		{"5,- €", "5 5 €"},
		{"€ 5,-", "5 5 €"},
		{"Rs.500", "500 500 Rs."},
		{"USD 100", "100 100 USD"},
		{"-3 °C", "-3 -3 °C"},
		{"１２３円", "123 123 円"},
	} {
		n, ok := cell.ParseNumber(c.text)
		if got := strings.TrimSpace(fmt.Sprint(n.Point, n.Comma, " ", n.Unit)); !ok || got != c.want || n.Code {
			t.Errorf("%q: got %+v (%t), want %s", c.text, n, ok, c.want)
		}
	}
}

func TestWhatOnlyLooksLikeANumber(t *testing.T) {
	for _, text := range []string{
		"", "10-20", "1/2", "12:30", "1.2.3", "1,23,4", "12 34", "1,000 000", "192.168.0.1", "65+", "<5", "--5", "-(5)",
		"5k", "$5m", "USD-100", "$5 €", "1e+999", "NaN",
	} {
		if n, ok := cell.ParseNumber(text); ok {
			t.Errorf("%q was read as %+v", text, n)
		}
	}
}

func TestANumberThatWouldLoseDigitsIsACode(t *testing.T) {
	for text, want := range map[string]bool{
		"0": false, "0.5": false, "+15": false, "999999999999999": false,
		"007": true, "-007": true, "+4512345678": true, "9007199254740993": true, "-9007199254740993": true,
	} {
		if n, ok := cell.ParseNumber(text); !ok || n.Code != want {
			t.Errorf("%q: got %+v (%t)", text, n, ok)
		}
	}
}

func TestDates(t *testing.T) {
	for _, c := range []struct {
		text                 string
		dayFirst, monthFirst int
		clock                string
	}{
		{"29/02/2024", 20240229, 0, ""},
		{"12-31-99", 0, 19991231, ""},
		{"05-Mar-24", 20240305, 20240305, ""},
		{"Tuesday, 5th of March 2024", 20240305, 20240305, ""},
		{"1er août 2024", 20240801, 20240801, ""},
		{"5 de marzo de 2024", 20240305, 20240305, ""},
		{"2024年3月5日", 20240305, 20240305, ""},
		{"March 2024", 20240300, 20240300, ""},
		{"3/4/2024 12:05 AM", 20240403, 20240304, "00:05:00"},
		{"3/4/2024 12:05 p.m.", 20240403, 20240304, "12:05:00"},
		{"Mar 5, 2024 at 9:07\u202fPM", 20240305, 20240305, "21:07:00"},
		{"2024-03-05T23:59:59.000-08", 20240305, 20240305, "23:59:59-08:00"},
	} {
		d, ok := cell.ParseDate(c.text)
		if !ok || d.DayFirst != c.dayFirst || d.MonthFirst != c.monthFirst || d.Clock != c.clock {
			t.Errorf("%q: got %+v (%t)", c.text, d, ok)
		}
	}
	if got := cell.ISO(20240300); got != "2024-03" {
		t.Errorf("a month without a day is written as %s", got)
	}
}

func TestWhatOnlyLooksLikeADate(t *testing.T) {
	for _, text := range []string{
		"29/02/2023", "31/04/2024", "13/13/2024", "0000-00-00", "2024-31-12", "1/2-2024", "12 10 2024", "1-2-3-2024",
		"555-12-3456", "Mar 24", "5 Main 2024", "12:30:45", "2024-03-05 25:00", "2024-03-05 10:60",
		// An abbreviation can stand for several time zones, so the time is not guessed.
		"2024-03-05 10:00 CST",
	} {
		if d, ok := cell.ParseDate(text); ok {
			t.Errorf("%q was read as %+v", text, d)
		}
	}
}

func TestMissingValues(t *testing.T) {
	for text, want := range map[string]bool{
		"N/A": true, "#DIV/0!": true, "(Blank)": true, "—": true, `\N`: true, "0": false, "no": false, "nana": false,
	} {
		if got := cell.IsMissing(text); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}
