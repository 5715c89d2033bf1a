package duckdb_test

import (
	"regexp"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/source/duckdb"
)

var isoForm = regexp.MustCompile(`^([1-9]\d{3}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(?:(:\d\d)(?:\.\d{1,9})?Z?)?)?$`)

func FuzzIsISODate(f *testing.F) {
	for _, seed := range []string{
		"2024-02-29", "2023-02-29", "1900-02-29", "0999-01-01", "2024-04-31", "2024-1-05", "2024-01-05T23:59",
		"2024-01-05 24:00", "2024-01-05 10:00Z", "2024-01-05 10:00:60", "2024-01-05 10:00:00.5Z",
		"2024-01-05 10:00:00.", "2024-01-05 10:00:00+01:00", "2024-01-05 10:00:005", "",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parts := isoForm.FindStringSubmatch(text)
		want := parts != nil
		if want {
			clock := parts[2] + parts[3]
			_, err := time.Parse(time.DateTime, parts[1]+" "+clock+"00:00:00"[len(clock):])
			want = err == nil
		}
		if got := duckdb.IsISODate([]byte(text)); got != want {
			t.Errorf("%q gives %v", text, got)
		}
	})
}
