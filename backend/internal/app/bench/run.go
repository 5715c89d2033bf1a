package bench

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
)

const (
	maxComparedRows = 1_000_000
	goldTimeout     = time.Minute
)

// Verdict is how an answer compares with the known one.
type Verdict string

// The verdicts.
const (
	Right    Verdict = "right"
	Wrong    Verdict = "wrong"
	NoResult Verdict = "no_result"
)

// Record is the outcome of one question.
type Record struct {
	ID      string  `json:"id"`
	Verdict Verdict `json:"verdict"`
	// Warnings holds the kind of each warning that the answer carried.
	Warnings []string    `json:"warnings"`
	SQL      string      `json:"sql"`
	Usage    agent.Usage `json:"usage"`
	Seconds  float64     `json:"seconds"`
}

// Run asks each question that the log has no record of, and calls progress after each.
// It stops at a failure that is not the model's doing, such as a dead server.
func Run(
	ctx context.Context, svc *service.Service, set *Set, log *Log, progress func(done int, record Record),
) ([]Record, error) {
	var records []Record
	var pending [][]Question
	for _, q := range set.byDatabase() {
		if record, done := log.records[q.ID]; done {
			records = append(records, record)
		} else if last := len(pending) - 1; last >= 0 && pending[last][0].Database == q.Database {
			pending[last] = append(pending[last], q)
		} else {
			pending = append(pending, []Question{q})
		}
	}
	for _, questions := range pending {
		database, err := svc.Open(ctx, service.Opening{
			Location: set.DatabasePath(questions[0]), Definitions: set.Definitions,
		})
		if err != nil {
			return records, err
		}
		database.Study(ctx)()
		for _, q := range questions {
			var record Record
			if record, err = ask(ctx, svc, database, q, log); err != nil {
				break
			}
			records = append(records, record)
			progress(len(records), record)
		}
		if err = errors.Join(err, database.Close()); err != nil {
			return records, err
		}
	}
	return records, nil
}

func ask(ctx context.Context, svc *service.Service, database *service.Database, q Question, log *Log) (Record, error) {
	gold, err := goldRows(ctx, database, q)
	if err != nil {
		return Record{}, err
	}
	started := time.Now()
	var answer *agent.Answer
	for event := range svc.Ask(ctx, rand.Text(), database.NewConversation(), strings.TrimSpace(q.Text+" "+q.Evidence)) {
		if ended, ok := event.What.(agent.Ended); ok {
			answer = ended.Answer
		}
	}
	defer answer.Close()
	if answer.Status == agent.Failed && answer.ErrorKind != problem.NoQuery && answer.ErrorKind != problem.OutOfTime {
		return Record{}, &problem.Problem{Kind: answer.ErrorKind, Message: answer.Error}
	}

	record := Record{
		ID: q.ID, Warnings: []string{}, Usage: answer.Usage,
		Seconds: time.Since(started).Round(time.Millisecond).Seconds(),
	}
	for _, warning := range answer.Warnings {
		record.Warnings = append(record.Warnings, warning.Kind)
	}
	if final := answer.FinalQuery(); final != nil {
		record.SQL = final.SQL
	}
	if record.Verdict, err = judge(answer, gold); err != nil {
		return Record{}, err
	}
	return record, log.add(q, record, answer)
}

func goldRows(ctx context.Context, database *service.Database, q Question) (gold [][][]source.Value, err error) {
	if q.SQL == "" {
		return nil, nil
	}
	limited, cancel := context.WithTimeout(ctx, goldTimeout)
	defer cancel()
	for _, sql := range append([]string{q.SQL}, q.Alternatives...) {
		rows, err := database.Rows(limited, sql, maxComparedRows)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			return nil, problem.New(problem.BadInput,
				"The known query of %s does not run: %v. Correct it, or take the question out.", q.ID, err)
		}
		gold = append(gold, rows)
	}
	return gold, nil
}

// judge compares an answer with the known results. If there are none, the right answer is to decline.
func judge(answer *agent.Answer, gold [][][]source.Value) (Verdict, error) {
	final := answer.FinalQuery()
	switch {
	case len(gold) == 0 && answer.Status == agent.Answered:
		return Wrong, nil
	case len(gold) == 0 && answer.Status != agent.Failed:
		return Right, nil
	case answer.Status != agent.Answered:
		return NoResult, nil
	case final == nil:
		return Wrong, nil
	}
	page, err := final.Result.Page(0, maxComparedRows)
	if slices.ContainsFunc(gold, func(rows [][]source.Value) bool { return source.Holds(page.Rows, rows) }) {
		return Right, err
	}
	return Wrong, err
}
