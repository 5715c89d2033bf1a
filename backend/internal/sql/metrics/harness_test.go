package metrics_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/sql/metrics"
	"sqlqueryagent/backend/internal/sql/standing"
	"sqlqueryagent/backend/internal/testing/testkit"
)

var now = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

type database struct {
	testing.TB
	source  source.Source
	defined *definitions.Bound
}

func open(t testing.TB, script, yaml string) database {
	t.Helper()
	src, err := sqlite.Open(t.Context(), testkit.Database(t, script), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = src.Close() })
	catalog, err := src.Catalog(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	file, err := definitions.Parse([]byte(yaml))
	if err != nil {
		t.Fatal(err)
	}
	return database{t, src, definitions.Bind(file, schema.New(catalog, src.Dialect(), nil))}
}

func (d database) rows(request metrics.Request) ([][]source.Value, error) {
	src := standing.Over(d.source, d.defined)
	compiled, err := metrics.Compile(d.Context(), src, d.defined, request, now)
	if err != nil {
		return nil, err
	}
	return source.Collect(d.Context(), src, compiled.SQL, 100_000)
}

// text gives a request's rows with a bar between them, or its error.
func (d database) text(request metrics.Request) string {
	rows, err := d.rows(request)
	if err != nil {
		return err.Error()
	}
	var lines []string
	for _, row := range rows {
		lines = append(lines, strings.Trim(fmt.Sprint(row), "[]"))
	}
	return strings.Join(lines, " | ")
}
