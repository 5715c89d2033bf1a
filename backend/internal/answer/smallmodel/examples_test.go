package smallmodel_test

import (
	"slices"
	"testing"

	"sqlqueryagent/backend/internal/answer/smallmodel"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func TestTheQuestionIsNotItsOwnExample(t *testing.T) {
	known := open(t, testkit.Database(t, shop)).Schema
	for question, wantCount := range map[string]bool{
		"How many products are there?":   false,
		"how many products are there":    false,
		"What is the count of products?": true,
	} {
		aids := smallmodel.Aids{Schema: known, Reading: known.Read(question)}
		examples := aids.Examples([]*source.Table{known.Table("products")}, 3)
		hasCount := slices.ContainsFunc(examples, func(example smallmodel.Example) bool {
			return example.Question == "How many products are there?"
		})
		if hasCount != wantCount || len(examples) == 0 {
			t.Errorf("%s: got the examples %+v", question, examples)
		}
	}
}
