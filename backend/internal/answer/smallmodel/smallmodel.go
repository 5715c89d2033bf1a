// Package smallmodel holds the aids for a model that writes its SQL as text, which is most often a
// small one: worked examples, mends for a query that does not run, and doubts about one that does.
//
// Only a mend changes a query, and mends never see the question. The word lists that read the
// question choose examples and raise doubts, and the model decides what to do about either.
package smallmodel

import (
	"time"

	"sqlqueryagent/backend/internal/catalog/schema"
)

// Aids are the aids for one question.
type Aids struct {
	Schema  schema.Schema
	Reading *schema.Reading
	Today   time.Time
	// Known is the text of the conversation so far and of the notes that the model was given. A query
	// may take any value from it without being doubted.
	Known string
	// Follows says that earlier questions were asked in this conversation.
	Follows bool
}
