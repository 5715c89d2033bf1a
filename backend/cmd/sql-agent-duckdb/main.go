//go:build cgo

// Command sql-agent-duckdb reads DuckDB and Parquet files, keeps fast copies and joins sources. The window and
// sql-agent start it when they need it.
package main

import (
	"fmt"
	"io"
	"os"

	"sqlqueryagent/backend/internal/source/duckdb"
	"sqlqueryagent/backend/internal/source/duckdb/engine"
	"sqlqueryagent/backend/internal/source/worker"
)

// goMemory caps the memory for rows on their way to the app. DuckDB has a cap of its own.
const goMemory = 256 << 20

func main() {
	if path := os.Getenv(duckdb.ReadVariable); path != "" {
		worker.Serve(engine.New(path), goMemory)
	}
	if path := os.Getenv(duckdb.ReadStoreVariable); path != "" {
		worker.Serve(engine.NewStoreReader(path), goMemory)
	}
	if path, isSet := os.LookupEnv(duckdb.StoreVariable); isSet {
		worker.Serve(engine.NewStore(path), goMemory)
	}
	path := os.Getenv(duckdb.CreateVariable)
	if path == "" {
		fmt.Fprintln(os.Stderr,
			"This program is a part of SQL Query Agent, which starts it when it is needed. Run sql-agent instead.")
		os.Exit(2)
	}
	script, err := io.ReadAll(os.Stdin)
	if err == nil {
		err = engine.Create(path, string(script))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
