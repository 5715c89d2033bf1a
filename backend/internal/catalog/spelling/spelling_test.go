package spelling_test

import (
	"testing"

	"sqlqueryagent/backend/internal/catalog/spelling"
)

func TestSpellingsOfOneValueShareAKey(t *testing.T) {
	for _, c := range []struct {
		column, a, b string
		same         bool
	}{
		{"country", "US", " us", true}, {"country", "US", "U.S.A.", true},
		{"ShipCountry", "USA", "United States", true},
		{"country", "UK", "GB", true}, {"country", "DE", "Germany", true}, {"city", "São Paulo", "Sao-Paulo", true},
		{"status", "cancelled", "Canceled", true}, {"status", "on_hold", "On hold", true},
		{"country", "Austria", "Australia", false}, {"country", "Niger", "Nigeria", false},
		{"state", "CA", "Canada", false}, {"grade", "A+", "A-", false}, {"grade", "A", "A-", false},
		{"language", "C", "C++", false}, {"name", "Ella", "Ela", false}, {"version", "1.10", "11.0", false},
		{"word", "はは", "ばば", false},
	} {
		if key := spelling.Of(c.column); (key(c.a) == key(c.b)) != c.same {
			t.Errorf("%s: %q gives %q and %q gives %q", c.column, c.a, key(c.a), c.b, key(c.b))
		}
	}
}
