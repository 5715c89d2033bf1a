// Package sample writes a made-up shop's database, for trying the app without
// data of one's own.
package sample

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"sqlqueryagent/backend/internal/problem"
)

// Questions returns questions that the sample answers well: the first with a
// single figure, the next two with bars, the last with a line.
func Questions() []string {
	return []string{
		"How many orders were placed last month?",
		"Which five products have sold the most units?",
		"How many customers are there in each country?",
		"What was the total of paid orders in each month?",
	}
}

// Write creates the sample at path, with any missing parent folders. Its orders
// cover three whole calendar years and the current one up to today. Within a
// year, a later today only adds rows and settles pending orders.
//
// The file appears complete or not at all. Without overwrite, an existing file
// is left alone and reported as problem.BadInput.
func Write(ctx context.Context, path string, today time.Time, overwrite bool) error {
	if info, err := os.Stat(path); err == nil {
		if info.IsDir() {
			return problem.New(problem.BadInput, "%s is a folder. Give the name of a file to write.", path)
		}
		if !overwrite {
			return problem.New(problem.BadInput, "%s already exists. Choose another name, or add --overwrite to replace it.", path)
		}
	}
	err := replace(ctx, path, simulate(today))
	if ctx.Err() != nil && err != nil {
		return ctx.Err()
	}
	if err != nil {
		return problem.New(problem.BadFile, "The sample could not be written to %s (%v). Choose another place.", path, err)
	}
	return nil
}

func replace(ctx context.Context, path string, s *shop) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	// A folder rather than a temporary file, so that the database gets ordinary permissions.
	scratch, err := os.MkdirTemp(folder, ".sample-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	draft := filepath.Join(scratch, "sample.db")
	if err := store(ctx, draft, s); err != nil {
		return err
	}
	// SQLite would replay an earlier database's journal into the new one.
	for _, suffix := range []string{"-wal", "-shm", "-journal"} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.Rename(draft, path)
}
