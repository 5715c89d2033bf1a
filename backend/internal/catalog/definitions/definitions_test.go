package definitions_test

import (
	"fmt"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
)

var tables = schema.New(&source.Catalog{Tables: []source.Table{
	{Name: "accounts", Columns: []source.Column{{Name: "id", PrimaryKey: true}, {Name: "country"}, {Name: "fee"}}},
	{Name: "orders", Columns: []source.Column{{Name: "account_id"}, {Name: "amount"}, {Name: "day"}}},
}}, sqlite.Dialect(), nil)

func TestAWrongFileIsToldItsLineAndTheNearestName(t *testing.T) {
	const metric = "metrics:\n  m:\n    table: orders\n    value: "
	for text, want := range map[string]string{
		"version: 1\nmetircs: {}": "line 2: There is no key called “metircs” here. " +
			"Did you mean metrics?",
		"version: 2":                            "line 1: This app reads version 1",
		"tables:\n\torders: {}":                 "line 2: This is not YAML",
		"calendar:\n  time_zone: Europe/Pariss": "line 2: There is no time zone",
		"calendar: {week_starts: mondy}":        "Did you mean monday?",
		"metrics:\n  a: {formula: x}\n  a: {}":  "line 3: “a” is given twice",
		"metrics:\n  a:\n    formula: {b} / 2":  "This is not YAML",
		"tables:\n  order:\n    always: amount > 0": "line 3 of the definitions). There is no table " +
			"called “order”. Did",
		"joins:\n  - orders.acount_id -> accounts.id": "line 2 of the definitions). orders has no column",
		metric + "sum(amout)": "line 4 of the definitions). orders has no " +
			"column called “amout”. Did",
		metric + "count(*)\n    wehre: amount > 0": "line 5: There is no key called “wehre” here. " +
			"Did you mean where?",
		metric + `sum("amout")`:                                   "Did you mean amount?",
		metric + "sum()":                                          "must be a total",
		metric + "amount":                                         "must be a total",
		metric + "sum(accounts.fee)":                              "many times",
		metric + "sum(amount)) FROM orders; --":                   "not one expression",
		metric + "count(*)\n    date: dya":                        "line 5 of the definitions)",
		"metrics: {a: {formula: '{b}'}, b: {formula: '{a} + 1'}}": "made from itself",
	} {
		file, err := definitions.Parse([]byte(text))
		if broken := definitions.Bind(file, tables).Broken; len(broken) > 0 {
			err = broken[0]
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

const written = `# Ours.
version: 1
metrics:
  # The one that matters.
  revenue:
    table: orders
    value: sum(amount) # before tax
  count: {table: orders, value: count(*)}
tables:
  accounts:
    always: fee > 0 OR id = 1
`

func TestAFileAsPeopleSaveItReadsTheSame(t *testing.T) {
	want, _ := definitions.Parse([]byte(written))
	for _, text := range []string{
		"\uFEFF" + strings.ReplaceAll(written, "\n", "\r\n"), "---\n" + written + "\n\n",
		strings.NewReplacer("metrics:", "Metrics:", "value:", "VALUE:").Replace(written),
	} {
		got, err := definitions.Parse([]byte(text))
		if err != nil || fmt.Sprint(got.Metrics, got.Tables) != fmt.Sprint(want.Metrics, want.Tables) {
			t.Errorf("%q gives %v %v", text, got.Metrics, err)
		}
	}
}

func TestSavingKeepsCommentsAndOrder(t *testing.T) {
	got, err := definitions.Change{
		Remove: [][]string{{"metrics", "count"}}, Adds: true,
		Set: definitions.File{
			Metrics: []definitions.Metric{{Name: "revenue", Table: "orders", Value: "sum(amount) * 2", Unit: "no"}},
			Tables:  []definitions.Table{{Name: "accounts", Always: "country <> 'a: #b'"}},
		},
	}.Apply([]byte(written))
	want := strings.NewReplacer("sum(amount) #", "sum(amount) * 2 #",
		"  count: {table: orders, value: count(*)}", "    unit: no",
		"fee > 0 OR id = 1", `'(fee > 0 OR id = 1) AND country <> ''a: #b'''`).Replace(written)
	if err != nil || strings.Replace(string(got), `"no"`, "no", 1) != want {
		t.Errorf("got %v\n%s\nwant\n%s", err, got, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(written)
	f.Add("metrics: {a: {other}}")
	f.Add("a: &a [1]\ntables: {orders: &t {columns: {day: {same: {a: *a}}}}, accounts: *t}")
	f.Add("{joins: a.b -> c.d, metrics: {x: {formula: '{y} / 2'}, y: {table: orders, value: 'max(day)'}}}")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := definitions.Parse([]byte(text))
		if err != nil {
			return
		}
		definitions.Bind(file, tables)
		edited, err := definitions.Change{Set: definitions.File{Reviewed: []string{"x"}}}.Apply([]byte(text))
		if again, _ := definitions.Parse(edited); err == nil && fmt.Sprint(again.Metrics) != fmt.Sprint(file.Metrics) {
			t.Errorf("an edit changed %v into %v", file.Metrics, again.Metrics)
		}
	})
}
