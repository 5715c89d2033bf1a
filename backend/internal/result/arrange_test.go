package result_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/source"
)

func arranged(t *testing.T, a result.Arrangement, maxBytes int, cells ...source.Value) (got []source.Value, err error) {
	t.Helper()
	rows := slices.Collect(slices.Chunk(cells, 1))
	feed := a.Apply(source.RowsFeed([]string{"a"}, rows), []result.Content{result.Texts}, maxBytes)
	err = feed.Each(t.Context(), func([]string) error { return nil }, func(row []source.Value) error {
		got = append(got, row[0])
		return nil
	})
	return got, err
}

var mixed = []source.Value{
	source.TextValue("Zoë"), {}, source.IntegerValue(9007199254740993), source.RealValue(1200.5),
	source.TextValue("ábc"), source.IntegerValue(9007199254740992), source.IntegerValue(-3),
	source.TextValue("2024-03-31 10:00"), source.TextValue("90"),
}

func TestSorting(t *testing.T) {
	for descending, want := range map[bool]string{
		false: "[-3 90 1200.5 9007199254740992 9007199254740993 2024-03-31 10:00 ábc Zoë NULL]",
		true:  "[Zoë ábc 2024-03-31 10:00 9007199254740993 9007199254740992 1200.5 90 -3 NULL]",
	} {
		arrangement := result.Arrangement{Sort: &result.Sort{Descending: descending}}
		if got, err := arranged(t, arrangement, 1<<20, mixed...); fmt.Sprint(got) != want || err != nil {
			t.Errorf("got %v, %v", got, err)
		}
	}
}

func TestASortThatRunsOutOfRoomGivesTheTrueFirstRowsAndSaysSo(t *testing.T) {
	var cells []source.Value
	for _, n := range rand.New(rand.NewPCG(1, 2)).Perm(5000) {
		cells = append(cells, source.IntegerValue(int64(n)))
	}
	got, err := arranged(t, result.Arrangement{Sort: &result.Sort{}}, 20_000, cells...)
	if err == nil || len(got) < 100 {
		t.Fatalf("got %d rows, %v", len(got), err)
	}
	for i, value := range got {
		if value != source.IntegerValue(int64(i)) {
			t.Fatalf("row %d is %v", i, value)
		}
	}
}

func FuzzRestore(f *testing.F) {
	f.Add([]byte("\x01\x017\x03\x02ab"))
	f.Add([]byte("\x01\x09a"))
	f.Fuzz(func(t *testing.T, stored []byte) {
		saved := result.Copy{Columns: []string{"a", "b"}, Rows: stored}
		if rows, err := saved.Restore("id", t.TempDir()); err == nil {
			defer rows.Close()
			if _, err := rows.Page(0, 100); err != nil {
				t.Error(err)
			}
		}
	})
}
