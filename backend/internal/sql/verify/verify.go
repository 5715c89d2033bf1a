// Package verify looks for the mistakes that let a query run and still give a wrong
// figure. The query's shape raises each suspicion, and a probe query confirms it.
package verify

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/base/applog"
	"sqlqueryagent/backend/internal/catalog/definitions"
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

	SnapshotSum       = "snapshot_sum"
	HistoryCount      = "history_count"
	AverageOfAverages = "average_of_averages"
	DuplicateRows     = "duplicate_rows"
	OtherSpellings    = "other_spellings"
	WrongUnit         = "wrong_unit"
	DateColumn        = "date_column"
	TimeZone          = "time_zone"
	Definition        = "definition"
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
	// Advice tells the model how to avoid those caveats that another query could.
	Advice []string
	// Samples holds a sentence for each check that read only some of the rows.
	Samples []string
	// Incomplete is set when a probe failed, time ran out or a check panicked.
	Incomplete bool
}

// Subject is a query that has run, and what is needed to check it.
type Subject struct {
	Source source.Source
	Keys   *joins.Map
	Tree   *sqltree.Tree
	// Rows, if set, waits for the query's result, and reports whether it returns all of it.
	Rows func() (rows [][]source.Value, isWhole bool)
	// Defined holds the user's definitions, bound to the same tables as Tree. It may be nil.
	Defined *definitions.Bound
	// Question is what the query should answer, if anyone asked. Earlier holds the questions before it.
	Question, Earlier string
	// Zone is the user's time zone. If it is nil, that is UTC.
	Zone *time.Location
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
		c.suspectJoins, c.namedMetrics, c.hundredths, c.dateLogic, c.unknownValues, c.excludedNulls, c.fanOut,
		c.integerDivision,
		c.numbersAsText, c.roundingNoise, c.droppedByJoin, c.lookups, c.undoneLeftJoin, c.unmatchedAmounts,
		c.snapshotSum, c.historyCount, c.averageOfAverages, c.chosenDate, c.daysInUTC, c.partialPeriod, c.cutOff,
		c.currencies, c.contents, c.otherSpellings, c.duplicateRows,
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

// reportIf reports a finding that is sure enough, and otherwise only remarks on it.
func (c *checker) reportIf(sure bool, finding Finding) {
	if sure {
		c.report(finding)
	} else {
		c.remark(finding)
	}
}

// remark adds a caveat about something that may well be meant, with advice in case it is not.
func (c *checker) remark(finding Finding) {
	c.Caveats, c.Advice = with(c.Caveats, finding.Message), with(c.Advice, finding.Advice)
}

func (c *checker) caveat(format string, args ...any) {
	c.Caveats = with(c.Caveats, fmt.Sprintf(format, args...))
}

func (c *checker) sampled(format string, args ...any) {
	c.Samples = with(c.Samples, fmt.Sprintf(format, args...))
}

func with(texts []string, text string) []string {
	if slices.Contains(texts, text) {
		return texts
	}
	return append(texts, text)
}

func (c *checker) hasFound(kinds ...string) bool {
	return slices.ContainsFunc(c.Findings, func(f Finding) bool { return slices.Contains(kinds, f.Kind) })
}
