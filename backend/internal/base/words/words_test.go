package words_test

import (
	"testing"

	"sqlqueryagent/backend/internal/base/words"
)

func TestWording(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{words.Plain("InvoiceLine"), "invoice line"},
		{words.Plain("order_items"), "order items"},
		{words.Plain("customerID"), "customer id"},
		{words.Plain("XMLParser"), "xml parser"},
		{words.Plain("OrderIDs"), "order ids"},
		{words.Plain("ÜberGröße"), "über größe"},
		{words.Plain("***"), "***"},
		{words.Plural("category"), "categories"},
		{words.Plural("orders"), "orders"},
		{words.Plural("address"), "addresses"},
		{words.Plural("status"), "statuses"},
		{words.Singular("countries"), "country"},
		{words.Singular("statuses"), "status"},
		{words.Count(1, "row"), "1 row"},
		{words.Count(1234567, "row"), "1,234,567 rows"},
		{words.Number(-123), "-123"},
		{words.List([]string{"a", "b", "c"}, "or"), "a, b or c"},
		{words.Clip("äöüß", 4), "äöüß"},
		{words.Clip("äöüßx", 4), "äöü…"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestNearest(t *testing.T) {
	names := []string{"id", "amount", "CustomerId"}
	for name, want := range map[string]string{"amout": "amount", "customer_id": "CustomerId", "revenue": "", "x": ""} {
		if got, _ := words.Nearest(name, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}
