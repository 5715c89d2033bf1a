// Package verify looks for the mistakes that let a query run and still give a wrong
// figure. The query's shape raises each suspicion, and a probe query confirms it.
package verify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/catalog/joins"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltree"
)

// The kinds of finding. Scripts depend on them.
const (
	FanOut          = "fan_out"
	DroppedRows     = "dropped_rows"
	SuspectJoin     = "suspect_join"
	UnknownValue    = "unknown_value"
	IntegerDivision = "integer_division"
	DateFormat      = "date_format"
	NumberAsText    = "number_as_text"
	Rounding        = "rounding"
	PartialPeriod   = "partial_period"
	Truncated       = "truncated"
)

// Finding is a likely mistake in a query.
type Finding struct {
	Kind string
	// Message is for someone who reads no SQL, and Advice for the model.
	Message, Advice string
	// Fix is a change that would avoid the mistake. It changes what the query means, so it is only
	// suggested to the model and never applied, unless Respelling is set.
	Fix []sqltree.Edit
	// Respelling is set when Fix only gives a value the letter case that it is stored in. It is the
	// sentence that tells the user of that change.
	Respelling string
}

// Report holds what the checks found in a query.
type Report struct {
	Findings []Finding
	// Caveats say what a total includes, or what a ranking hides. They are not mistakes.
	Caveats []string
	// Incomplete is set when a probe failed, time ran out or a check panicked.
	Incomplete bool
}

// Subject is a query that has run, and what is needed to check it.
type Subject struct {
	Source source.Source
	Keys   *joins.Map
	Tree   *sqltree.Tree
	// Question is what the query should answer, if anyone asked.
	Question string
	// Budget is the time for all probes together.
	Budget time.Duration
}

type checker struct {
	Subject
	Report
	ctx     context.Context
	dialect source.Dialect
	quote   func(string) string
	probed  map[string][][]source.Value
	aliases int
}

// Check runs every check. It never fails: if the checks cannot finish, the report holds what they found
// so far and is marked Incomplete, so that the query keeps its result.
func Check(ctx context.Context, subject Subject) Report {
	ctx, cancel := context.WithTimeout(ctx, subject.Budget)
	defer cancel()
	c := &checker{
		Subject: subject, ctx: ctx, dialect: subject.Tree.Dialect, quote: subject.Tree.Dialect.QuoteName,
		probed: map[string][][]source.Value{},
	}
	if err := c.runChecks(); err != nil {
		c.Incomplete = true
	}
	return c.Report
}

// runChecks stops with an error when time runs out or a check panics.
func (c *checker) runChecks() (err error) {
	defer applog.Recover(&err)
	// The cheap checks come first, in case time runs out.
	for _, check := range []func(*sqltree.Select){
		c.suspectJoins, c.dateLogic, c.unknownValues, c.notInNulls, c.fanOut, c.integerDivision,
		c.numbersAsText, c.roundingNoise, c.droppedByJoin, c.partialPeriod, c.cutOff, c.contents,
	} {
		for _, s := range c.Tree.Selects {
			if err := c.ctx.Err(); err != nil {
				return err
			}
			check(s)
		}
	}
	return nil
}

// report adds a finding. If an earlier one has the same message, it only adds the fix to that one.
func (c *checker) report(finding Finding) {
	if at := slices.IndexFunc(c.Findings, func(f Finding) bool { return f.Message == finding.Message }); at >= 0 {
		c.Findings[at].Fix = append(c.Findings[at].Fix, finding.Fix...)
		return
	}
	c.Findings = append(c.Findings, finding)
}

func (c *checker) caveat(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(c.Caveats, text) {
		c.Caveats = append(c.Caveats, text)
	}
}
