package cell

import (
	"fmt"
	"testing"
)

// FuzzShortcuts requires that the quick ways to read a cell agree with the general ones.
func FuzzShortcuts(f *testing.F) {
	for _, seed := range []string{
		"0.1", "12.50", "007.5", "1.234", "1.", "99999999999.999", "1234567890.1234", "0.0000000000001", "1.5e3",
		"2024-02-29", "2023-02-29", "0999-01-01", "2024-13-01", "Product 12", "USD 12", "Kr. 5", "euro5", "ab[c 5",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		number, isNumber := ParseNumber(text)
		if want, ok := parseAnyNumber(text); !number.Plain &&
			(isNumber != ok || ok && fmt.Sprint(number) != fmt.Sprint(want)) {
			t.Errorf("%q is read as %+v, want %+v", text, number, want)
		}
		date, isDate := ParseDate(text)
		if want, ok := parseAnyDate(text); isDate != ok || ok && date != want {
			t.Errorf("%q is read as %+v, want %+v", text, date, want)
		}
	})
}
