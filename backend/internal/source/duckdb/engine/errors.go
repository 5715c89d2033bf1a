//go:build cgo

package engine

import (
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/guard"
	"sqlqueryagent/backend/internal/source/worker"
)

var symptoms = []source.Symptom{
	{
		Pattern: regexp.MustCompile(`^Catalog Error: Table with name "?(.*?)"? does not exist`),
		Fault:   source.UnknownTable,
	},
	{
		Pattern: regexp.MustCompile(`^Binder Error: (?:Referenced column|.* does not have a column named) "(.*?)"`),
		Fault:   source.UnknownColumn,
	},
	{
		Pattern: regexp.MustCompile(`^Binder Error: Ambiguous reference to column name "(.*?)"`),
		Fault:   source.AmbiguousColumn,
	},
	{
		Pattern: regexp.MustCompile(
			`^Catalog Error: .*Function with name|^Binder Error: (?:No function matches|Could not choose)`),
		Fault: source.UnknownFunction,
	},
	{Pattern: regexp.MustCompile(`must appear in the GROUP BY`), Fault: source.Ungrouped},
	{Pattern: regexp.MustCompile(`^Parser Error`), Fault: source.Syntax},
}

func explain(path string, err error) error {
	cause, ok := errors.AsType[failure](err)
	if !ok {
		return err
	}
	// Only the first line is kept. The later ones repeat the query and guess at names.
	message, _, _ := strings.Cut(cause.message, "\n")
	switch kind, _, _ := strings.Cut(message, " Error"); kind {
	case "Out of Memory":
		return worker.OutOfMemory()
	case "Permission":
		return guard.Would(guard.OpensFile)
	case "IO", "FATAL", "Serialization", "Data Corruption":
		return unreadable(path, failure{message: message})
	}
	diagnosed := source.Diagnose(message, symptoms)
	diagnosed.QuotesData = cause.running
	return diagnosed
}

func unreadable(path string, err error) error {
	message, _, _ := strings.Cut(err.Error(), "\n")
	reason := "could not be read (" + message + "). If it is damaged, copy or download it again."
	switch {
	case errors.Is(err, fs.ErrNotExist):
		reason = "could not be found. Check that it has not been moved, renamed or deleted, then open it again."
	case strings.Contains(message, "Could not set lock"), strings.Contains(message, "used by another process"):
		reason = "is open for writing in another program, and DuckDB then lets nobody read it. " +
			"Close it there, and try again."
	}
	return problem.New(problem.BadFile, "“%s” %s", filepath.Base(path), reason)
}
