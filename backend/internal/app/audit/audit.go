// Package audit keeps a log of the queries that were tried, with one line of JSON for each.
package audit

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/sql/query"
)

// Log is the audit log's file, with the fields that all its lines share. With no Path it writes nothing.
type Log struct {
	Path                      string
	Provider, Model, Database string
}

// line is one line of the log. Scripts depend on its JSON.
type line struct {
	Timestamp  string `json:"timestamp"`
	SQL        string `json:"sql"`
	DurationMS int64  `json:"duration_ms"`
	RowCount   int    `json:"row_count"`
	Truncated  bool   `json:"truncated"`
	Provider   string `json:"provider"`
	Model      string `json:"model"`
	Database   string `json:"database"`
	Status     string `json:"status"`
	ErrorType  string `json:"error_type"`
	Error      string `json:"error"`
}

// Check makes sure, before any query runs, that the log can be written.
func (l Log) Check() error { return l.write(nil) }

// Record adds a query's line.
func (l Log) Record(outcome *query.Outcome, started time.Time) error {
	entry := line{
		Timestamp: started.UTC().Format("2006-01-02T15:04:05.000Z"), SQL: cmp.Or(outcome.Ran, outcome.SQL),
		DurationMS: time.Since(started).Milliseconds(),
		RowCount:   outcome.RowCount, Truncated: outcome.Truncated, Provider: l.Provider, Model: l.Model,
		Database: l.Database, Status: "success",
	}
	switch {
	case outcome.Error != "":
		entry.Status, entry.ErrorType, entry.Error = "error", string(outcome.Fault), outcome.ErrorWithoutData()
	case outcome.DryRun:
		entry.Status = "dry_run"
	}
	encoded, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	return l.write(append(encoded, '\n'))
}

// write appends in one call, so that the lines of two programs do not mix.
func (l Log) write(content []byte) error {
	if l.Path == "" {
		return nil
	}
	// If the folder cannot be made, opening the file reports why.
	_ = os.MkdirAll(filepath.Dir(l.Path), 0o700)
	file, err := os.OpenFile(l.Path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		_, err = file.Write(content)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return problem.New(problem.BadSetting,
			"The audit log cannot be written (%v). Name another file with --audit-log or SQL_AGENT_AUDIT_LOG_FILE.",
			err)
	}
	return nil
}
