package duckdb

import (
	"context"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/subprocess"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/worker"
)

// StoreVariable tells the worker program to keep a Store in the file that it names, or in memory if it is empty.
// ReadStoreVariable tells it to read such a file.
const (
	StoreVariable     = "SQL_AGENT_PRIVATE_DUCKDB_STORE"
	ReadStoreVariable = "SQL_AGENT_PRIVATE_DUCKDB_READ_STORE"
)

// ErrMissing says that the worker program is not installed.
var ErrMissing = problem.New(problem.BadSetting,
	"This needs a part of the app that is missing, the program %s. Install the app again, or build it with build/run.",
	programName)

// Store is a database of the app's own, in a worker that is given no address, no password and no other file.
// While a table is being loaded, nothing else may use the store.
type Store struct{ *worker.Pool }

// NewStore returns an empty store. With a path it is a new file, which is written at a low priority. Without one
// it is held in memory, and loses its tables whenever a call is cancelled.
func NewStore(path string) (Store, error) {
	found, err := subprocess.Find(programName)
	if err != nil {
		return Store{}, ErrMissing
	}
	return Store{worker.NewPool(worker.Command{
		Path: found, Env: []string{StoreVariable + "=" + path}, Single: true, Background: path != "",
	})}, nil
}

// Fill stores a feed's rows, in their order, as a table with a plain name. Each column is stored in lanes.
// onRows is told the size of each batch of rows, and its error ends the work.
func (s Store) Fill(
	ctx context.Context, name string, feed source.Feed, onRows func(rows, bytes int) error,
) (columns []Contents, err error) {
	err = s.Load(ctx, name, feed, onRows, &columns)
	return columns, err
}

// ReadStore returns a reader for a file that a Store has written. Its workers start as they are needed.
func ReadStore(path string) (source.Source, error) {
	found, err := subprocess.Find(programName)
	if err != nil {
		return nil, ErrMissing
	}
	command := worker.Command{Path: found, Env: []string{ReadStoreVariable + "=" + path}, Patience: time.Second}
	return database{worker.NewPool(command), path}, nil
}
