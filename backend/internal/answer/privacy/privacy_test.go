package privacy_test

import (
	"testing"

	"sqlqueryagent/backend/internal/answer/privacy"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
)

var strict = privacy.Policy{Share: privacy.Schema, Hidden: []source.ColumnName{{Table: "people", Column: "pay"}}}

func TestEachLevelLetsThroughOnlyItsOwnParts(t *testing.T) {
	parts := []llm.Part{{Tag: llm.Schema, Text: "a"}, {Tag: llm.Sample, Text: "b"}, {Tag: llm.Result, Text: "c"}}
	for level, want := range map[privacy.Level]string{
		privacy.Schema: "a", privacy.Samples: "ab", privacy.Results: "abc", "": "", "everything": "",
	} {
		if got := llm.Shared(parts, level.Tag()); got != want || level.Valid() != (want != "") {
			t.Errorf("%q lets %q through, want %q; valid: %v", level, got, want, level.Valid())
		}
	}
}

func TestPoliciesDifferByLevelOrByColumn(t *testing.T) {
	if strict.Equal(privacy.Policy{Share: strict.Share}) ||
		strict.Equal(privacy.Policy{Share: privacy.Samples, Hidden: strict.Hidden}) {
		t.Error("different policies are equal")
	}
}
