package profile_test

import (
	"context"
	"testing"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqlite"
	"sqlqueryagent/backend/internal/testing/testkit"
)

// buggy is a source that panics at every query.
type buggy struct{ source.Source }

func (buggy) Query(context.Context, string, source.Sink) error { panic("a bug") }

func TestAPanicLeavesTheDatabaseWithoutAProfile(t *testing.T) {
	src, err := sqlite.Open(t.Context(), testkit.Database(t, shop), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer src.Close()
	if got := finished(t, buggy{src}, t.TempDir()); got != nil {
		t.Errorf("got %+v, want no profile", got)
	}
}
