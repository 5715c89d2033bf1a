package sample_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/app/sample"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
)

// The rows beside each question are model-labelled. They were worked out for this day by plain loops, with no SQL.
const labelledOn = "2026-12-29"

func TestTheMessyQuestionsQueriesGiveTheirLabelledRows(t *testing.T) {
	path := filepath.Join(t.TempDir(), "messy.db")
	day, _ := time.Parse(time.DateOnly, labelledOn)
	messy, err := sample.Find("messy")
	if err == nil {
		err = messy.Write(t.Context(), path, day, false)
	}
	if err != nil {
		t.Fatal(err)
	}
	src, err := sqlite.Open(t.Context(), path, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer src.Close()
	lines, err := os.ReadFile("testdata/messy/questions.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(lines)) {
		var question struct {
			ID, SQL string
			Rows    [][]any
		}
		if err := json.Unmarshal([]byte(line), &question); err != nil {
			t.Fatal(err)
		}
		rows, err := source.Collect(t.Context(), src, strings.ReplaceAll(question.SQL, "'now'", "'"+labelledOn+"'"),
			100)
		got := spelled(rows, func(value source.Value) any {
			if number, isNumber := value.Float(); isNumber && value.Kind != source.Text {
				return number
			}
			return value.Text
		})
		if want := spelled(question.Rows, func(value any) any { return value }); err != nil ||
			!slices.Equal(got, want) {
			t.Errorf("%s gave %q (%v), want %q", question.ID, got, err, want)
		}
	}
}

// spelled writes rows out in sorted order, with their numbers to the cent.
func spelled[Cell any](rows [][]Cell, plain func(Cell) any) (lines []string) {
	for _, row := range rows {
		line := ""
		for _, cell := range row {
			if number, isNumber := plain(cell).(float64); isNumber {
				line += fmt.Sprintf("%.2f ", number)
			} else {
				line += fmt.Sprint(plain(cell), " ")
			}
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}
