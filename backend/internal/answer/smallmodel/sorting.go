package smallmodel

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sqlqueryagent/backend/internal/llm"
)

// The kinds of message that need no query.
const (
	AboutMethod     = "method"
	AboutDifference = "difference"
	AboutSummary    = "summary"
	AboutThanks     = "thanks"
	AsksForReview   = "review"
)

const asksForData = "question"

// Sorting asks a model what kind of message it has been sent. A small model can tell that when it is asked nothing
// else, but beside a schema it writes a query for anything.
type Sorting struct {
	Instructions string
	Examples     []Example
	Shape        []llm.Parameter
}

// Sorting returns nil unless the message may need no query. Its words only choose which kinds the model is offered,
// and an ordinary question is always among them.
func (a Aids) Sorting(mayLookBack, mayDraft bool) *Sorting {
	offered := []string{asksForData}
	s := &Sorting{Instructions: "Sort the user's message. It follows an answer about their data. The kinds:\n" +
		asksForData + ": asks for figures or rows from the data"}
	for _, kind := range []struct {
		name, means string
		isOffered   bool
		cue         cue
	}{
		{AboutMethod, "asks how the last answer was worked out", mayLookBack, cueMethod},
		{AboutDifference, "asks why the last two figures are not the same", mayLookBack, cueDiffering},
		{AboutSummary, "asks for the last answer in other words, such as an email", mayLookBack, cueRewording},
		{AboutThanks, "only thanks", mayLookBack, cueThanking},
		{AsksForReview, "asks to make a monthly report or dashboard", mayDraft, cueReviewing},
	} {
		s.Instructions += "\n" + kind.name + ": " + kind.means
		if kind.isOffered && kind.cue.in(a.Reading.Question) {
			offered = append(offered, kind.name)
		}
	}
	if len(offered) == 1 {
		return nil
	}
	for _, pair := range [][2]string{
		{"Great, thank you!", AboutThanks},
		{"How many tickets include a refund?", asksForData},
		{"What did you count in that?", AboutMethod},
		{"Write that up as a short note.", AboutSummary},
		{"Thanks. And for each city?", asksForData},
		{"Why does that differ from the one before?", AboutDifference},
		{"Build a report for each month.", AsksForReview},
		{"What is the difference between May and June?", asksForData},
	} {
		s.Examples = append(s.Examples, Example{Question: pair[0], Header: `{"kind":"` + pair[1] + `"}`})
	}
	s.Shape = []llm.Parameter{{Name: "kind", OneOf: offered}}
	return s
}

// Read returns the kind that a reply names. It is empty for an ordinary question, and for a kind that was not offered.
func (s *Sorting) Read(reply string) string {
	kind := gjson.Get(reply[max(strings.IndexByte(reply, '{'), 0):], "kind").Str
	if kind == asksForData || !slices.Contains(s.Shape[0].OneOf, kind) {
		return ""
	}
	return kind
}
