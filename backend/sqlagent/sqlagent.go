// Package sqlagent lets a Go program ask plain-language questions about a
// database, which is only ever read.
//
// Queries run in a worker process: your own program, started again. Importing
// this package is enough for that, and your main function never runs in it.
package sqlagent

import (
	"context"
	"crypto/rand"
	"errors"

	"sqlqueryagent/backend/internal/answer/agent"
	"sqlqueryagent/backend/internal/answer/planner"
	"sqlqueryagent/backend/internal/app/config"
	"sqlqueryagent/backend/internal/app/service"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source/sheet"
)

// Options choose the model. An empty field, and the key, come from where the
// command line finds them: the environment, a .env file or the app's settings.
type Options struct {
	// Provider is "openrouter", "openai", "gemini", "anthropic" or "local".
	Provider string
	Model    string
	BaseURL  string
	// MaxRows caps the rows that the model sees and an Answer holds. The default is 100.
	MaxRows int
	// Share is what the model may see: "schema", "samples" or "results". The default is the app's setting for
	// the database.
	Share string
	// Hide names further columns to keep from the model, as table.column.
	Hide []string
	// Spreadsheets are CSV or XLSX files to join to a SQLite database or to another spreadsheet.
	Spreadsheets []string
	// DateOrder is "dmy" or "mdy", and Decimal "point" or "comma", for spreadsheets whose values do not show which.
	DateOrder, Decimal string
}

// Database is an open database and the conversation about it so far.
type Database struct {
	service      *service.Service
	database     *service.Database
	conversation *service.Conversation
}

// Open opens a SQLite, DuckDB, Parquet, CSV or XLSX file, or the URL of a PostgreSQL, MySQL or Trino
// database. It does not contact the model. The database's notes and skill cards are used, and none are written.
func Open(ctx context.Context, path string, options Options) (*Database, error) {
	cfg, err := config.Load(config.Overrides{
		Provider: options.Provider, Model: options.Model, BaseURL: options.BaseURL, MaxRows: options.MaxRows,
		Share: options.Share, Hide: options.Hide,
		Reading: sheet.Choices{DateOrder: sheet.Reading(options.DateOrder), Decimal: sheet.Reading(options.Decimal)},
	})
	if err != nil {
		return nil, err
	}
	svc := service.New(cfg)
	database, err := svc.Open(ctx, service.Opening{Location: path, Added: options.Spreadsheets})
	if err != nil {
		return nil, errors.Join(err, svc.Close())
	}
	return &Database{svc, database, database.NewConversation()}, nil
}

// Ask answers a question, which may follow on from earlier ones. Ending ctx
// stops it, with ctx's error. Any other error's text is fit to show to a person.
func (d *Database) Ask(ctx context.Context, question string) (*Answer, error) {
	var answer *agent.Answer
	for event := range d.service.Ask(ctx, rand.Text(), d.conversation, question) {
		if ended, ok := event.What.(agent.Ended); ok {
			answer = ended.Answer
		}
	}
	defer answer.Close()
	if err := failure(ctx, answer); err != nil {
		return nil, err
	}
	return newAnswer(answer), nil
}

// Plan investigates a broad goal by asking questions. If ctx ends after something was found, the report holds
// what was found, with a warning.
func (d *Database) Plan(ctx context.Context, goal string) (*Report, error) {
	var found *planner.Report
	for event := range d.service.Plan(ctx, rand.Text(), d.conversation, goal) {
		found = event.Report
	}
	defer found.Close()
	if err := failure(ctx, found.Answer); err != nil {
		return nil, err
	}
	summary := newAnswer(found.Answer)
	report := &Report{Text: summary.Text, Warnings: summary.Warnings, Caveats: summary.Caveats}
	for _, finding := range found.Findings {
		report.Findings = append(report.Findings,
			Finding{finding.Question, newAnswer(finding.Answer), failure(context.WithoutCancel(ctx), finding.Answer)})
	}
	return report, nil
}

func failure(ctx context.Context, answer *agent.Answer) error {
	switch {
	case answer.Status != agent.Failed:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return &problem.Problem{Kind: answer.ErrorKind, Message: answer.Error}
}

// Remarks says what was left out of any spreadsheets or taken for granted, and whether a server's account could write.
func (d *Database) Remarks() []string { return d.database.Remarks() }

// Close ends running queries and the worker processes.
func (d *Database) Close() error { return errors.Join(d.database.Close(), d.service.Close()) }
