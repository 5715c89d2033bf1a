//go:build unix

package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/metrics"
)

const shopDefinitions = `
calendar: {year_starts: 3, week_starts: sunday}
joins: [orders.customer_id -> customers.id]
tables:
  customers:
    always: secret <> 'b-222'
    columns:
      country: {same: {Iberia: [Spain]}}
      id: {labels: {1: first}}
metrics:
  revenue: {table: orders, value: sum(amount), where: status = 'paid', date: placed_at}
  orders: {table: orders, value: count(*), date: placed_at}
  customers: {table: customers, value: count(*)}
  latest: {table: orders, value: sum(id), date: placed_at, over_time: last}
  orders each: {formula: '{orders} / {customers}'}`

func (s *suite) defined(t *testing.T, yaml string, flags config.Overrides) *service.Database {
	path := filepath.Join(t.TempDir(), "definitions.yaml")
	must(t, os.WriteFile(path, []byte(yaml), 0o600))
	db, err := newService(t, flags).Open(t.Context(), service.Opening{
		Location: s.location, Added: s.added, Definitions: path,
	})
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// rounded writes rows the same way whatever types an engine gives their numbers.
func rounded(rows [][]source.Value) string {
	var lines []string
	for _, row := range rows {
		var cells []string
		for _, cell := range row {
			if f, isNumber := cell.Float(); isNumber {
				cell = source.TextValue(fmt.Sprintf("%.4g", f))
			}
			cells = append(cells, cell.String())
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return strings.Join(lines, " | ")
}

func (s *suite) metrics(t *testing.T) {
	db := s.defined(t, shopDefinitions, config.Overrides{})
	list := func(items ...string) []string { return items }
	check := func(db *service.Database, want string, request metrics.Request) {
		t.Helper()
		got, err := db.Metric(t.Context(), request, false)
		if err != nil {
			t.Errorf("%+v: %v", request, err)
		} else if rounded(got.Rows) != want || got.Error != "" || len(got.Warnings) > 0 &&
			got.Warnings[0].Kind != "partial_period" {
			t.Errorf("%+v gives %q %s %v, want %q", request, rounded(got.Rows), got.Error, got.Warnings, want)
		}
	}
	for want, request := range map[string]metrics.Request{
		"152 68 22.67": {Metrics: list("revenue", "orders", "orders each")},
		"France 34 1 | Iberia 33 1 | NULL 1 0 | Peru 0 1": {
			Metrics: list("orders", "customers"), By: list("customers.country"), Order: "orders",
		},
		"2023-12 0 | 2024-01 46.6": {
			Metrics: list("revenue"), By: list("month"), From: "2023-12-01", To: "2024-01-31",
		},
		"2023/24-Q4 41 60 | 2024/25-Q1 27 100": {Metrics: list("orders", "latest"), By: list("quarter")},
		"2023-12-24 0 | 2023-12-31 4": {
			Metrics: list("orders"), By: list("week"), From: "2023-12-24", To: "2024-01-06",
		},
		"21 19 0.1053": {Metrics: list("orders"), Period: "2024-03", Compare: "previous"},
		"first 34 0.5": {Metrics: list("orders"), By: list("customers.id"), Share: true, Limit: 1},
		"2024-02 Cy 10 10 0": {
			Metrics: list("orders"), By: list("month", "name"), Filters: list("country = Iberia"), Period: "2024-02",
			Compare: "previous",
		},
	} {
		check(db, want, request)
	}

	// Noon in UTC is the next day on Kiritimati.
	zoned := strings.NewReplacer("year_starts: 3", "time_zone: Pacific/Kiritimati",
		"tables:", "tables:\n  orders: {columns: {placed_at: {stored_as: iso_utc}}}").Replace(shopDefinitions)
	check(s.defined(t, zoned, config.Overrides{}), "2024-01-01 0 | 2024-01-02 1",
		metrics.Request{Metrics: list("orders"), By: list("day"), From: "2024-01-01", To: "2024-01-02"})

	// The filter holds for free SQL, even if it tests a column that is hidden.
	hiding := s.defined(t, shopDefinitions, config.Overrides{Hide: list("customers.secret")})
	for want, sql := range map[string]string{
		"68": "SELECT count(*) FROM orders",
		"3":  "SELECT count(DISTINCT c.id) FROM orders o RIGHT JOIN customers c ON c.id = o.customer_id",
	} {
		answer := answerBy(t, hiding, sql)
		if final := answer.FinalQuery(); final == nil || rounded(final.Rows) != want {
			t.Errorf("%s gives %s%s, want %s", sql, answer.Text, answer.Error, want)
		}
		answer.Close()
	}
	if got, err := db.Query(t.Context(), "SELECT count(*) FROM contacts", false); s.declares &&
		(err != nil || rounded(got.Rows) != "3") {
		t.Errorf("through a view: %+v %v", got, err)
	}
}
