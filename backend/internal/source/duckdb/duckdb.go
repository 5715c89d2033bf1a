// Package duckdb opens a DuckDB or Parquet file as a source.Source that cannot change it.
//
// DuckDB is large and needs cgo, so it runs in a separate worker program that is installed beside this one.
package duckdb

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/subprocess"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sqltoken"
	"sqlqueryagent/backend/internal/source/worker"
)

const programName = "sql-agent-duckdb"

// One of these environment variables tells the worker program which file to read,
// or which file to create from the SQL on its standard input.
const (
	ReadVariable   = "SQL_AGENT_PRIVATE_DUCKDB_READ"
	CreateVariable = "SQL_AGENT_PRIVATE_DUCKDB_CREATE"
)

// IsDatabase and IsParquet judge a file by its first bytes.
func IsDatabase(head []byte) bool { return len(head) >= 12 && string(head[8:12]) == "DUCK" }
func IsParquet(head []byte) bool  { return bytes.HasPrefix(head, []byte("PAR1\x15")) }

type database struct {
	*worker.Pool
	path string
}

func (d database) Version() string { return source.FileVersion(d.path, ".wal") }

func (database) Dialect() source.Dialect { return Dialect() }

// Dialect returns DuckDB's dialect.
func Dialect() source.Dialect {
	return source.Dialect{
		Name: "DuckDB",
		Tips: "Use date_trunc(), strftime(date, format), year() and INTERVAL 1 MONTH for dates. " +
			"median(x) and stddev(x) exist. ILIKE ignores case.",
		Syntax: sqltoken.Postgres, QuoteName: source.QuoteWith(`"`, false), Typed: true,
		TextType: "VARCHAR", RealType: "DOUBLE", Same: "IS NOT DISTINCT FROM",
		Year: "year(%s)", Month: "strftime(%s, '%%Y-%%m')",
		FromEpoch: "CAST(epoch_ms(CAST(floor(%s) AS BIGINT) * 1000) AS DATE)", Hex: "hex(%s)",
		ToEpoch:   "epoch(%s)",
		WeekStart: "(%s - (CAST(EXTRACT(DOW FROM %[1]s) AS INTEGER) + 7 - %[2]d) %% 7)",
	}
}

func program(path string) (string, error) {
	found, err := subprocess.Find(programName)
	if err != nil {
		return "", problem.New(problem.BadFile,
			"“%s” needs the part of this app that handles DuckDB and Parquet files, the program %s, which is "+
				"missing. Install the app again, or build it with build/run.",
			filepath.Base(path), programName)
	}
	return found, nil
}

// Open checks that the file at an absolute path can be read, and returns it as a source. If
// it cannot be read, the error is a *problem.Problem of kind BadFile.
func Open(ctx context.Context, path string) (source.Source, error) {
	found, err := program(path)
	if err != nil {
		return nil, err
	}
	db := database{worker.NewPool(worker.Command{Path: found, Env: []string{ReadVariable + "=" + path}}), path}
	if _, err := source.Collect(ctx, db, "SELECT 1", 1); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Create makes a new database by running a script. The script is not guarded, so it must be the app's own.
func Create(ctx context.Context, path string, script io.Reader) error {
	found, err := program(path)
	if err != nil {
		return err
	}
	command := exec.CommandContext(ctx, found)
	command.Env = append(os.Environ(), CreateVariable+"="+path)
	command.Stdin = script
	command.SysProcAttr = subprocess.Detached()
	if output, err := command.CombinedOutput(); err != nil {
		return errors.Join(err, errors.New(strings.TrimSpace(string(output))))
	}
	return nil
}
