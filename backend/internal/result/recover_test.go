package result_test

import (
	"context"
	"testing"
	"time"

	"sqlqueryagent/backend/internal/result"
	"sqlqueryagent/backend/internal/source"
)

func TestAFeedThatPanicsNeverGivesAWholeResult(t *testing.T) {
	feed := func(_ context.Context, sink source.Sink) error {
		_ = sink.Begin([]string{"n"})
		_ = sink.Row([]source.Value{{Kind: source.Integer, Text: "1"}})
		panic("a bug")
	}
	options := result.Options{Dir: t.TempDir(), Timeout: time.Minute, Preview: 2, MaxBytes: result.DefaultMaxBytes}
	if _, err := result.Fill(t.Context(), feed, "", options); err == nil {
		t.Error("a panic before the preview gave no error")
	}

	options.Preview = 1
	rows, err := result.Fill(t.Context(), feed, "", options)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	rows.Wait(t.Context())
	if page, err := rows.Page(0, 10); err != nil || page.Total != 1 || page.Whole() {
		t.Errorf("a panic after the preview gave %+v (%v)", page, err)
	}
}
