package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/djherbis/times"
	lib "modernc.org/sqlite/lib"

	"sqlqueryagent/backend/internal/source"
)

// steadyRows is how many rows a trial must give for the statement to count as one that streams.
const steadyRows = 1000

// Plan serves source.Planner.
func (e *Engine) Plan(ctx context.Context, sql string, trialSteps int) (plan *source.Plan, err error) {
	if err := refuseEarly(sql); err != nil {
		return nil, err
	}
	// The stamp opens and closes the file, which would drop this process's locks. None is held between calls.
	stamp := e.stamp()
	err = e.read(ctx, func() bool { return true }, func(c *conn) error {
		s, err := c.prepareRead(sql)
		if err != nil {
			return err
		}
		defer s.close()
		plan = &source.Plan{Columns: s.columnNames(), Stamp: stamp, Quick: trialSteps > 0 && s.isQuick(trialSteps)}
		return c.each("EXPLAIN QUERY PLAN "+sql, func(row *statement) error {
			plan.Steps = append(plan.Steps, source.PlanStep{Detail: row.text(3), Nested: row.integer(1) != 0})
			return nil
		})
	})
	return plan, err
}

func (s *statement) isQuick(steps int) bool {
	running.trialSteps = steps
	defer func() { running.trialSteps = 0 }()
	defer lib.Xsqlite3_reset(s.conn.tls, s.handle)
	rows := 0
	err := s.run(func(*statement) error {
		if rows++; rows == steadyRows {
			return source.ErrEnough
		}
		return nil
	})
	return err == nil || errors.Is(err, source.ErrEnough)
}

// stamp is Plan.Stamp. A database of spreadsheets never changes, so its name stands for it.
func (e *Engine) stamp() string {
	state := []any{e.imported}
	if e.path != e.imported {
		own, ok := stateOfFile(e.path)
		if state = append(state, own...); !ok {
			return ""
		}
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendln(nil, state...)))
}

// stateOfFile lists what any change to a database alters. A program can set a file's time of modification back,
// but not its time of change, and SQLite counts its own commits in the headers of the file and of the log's index.
func stateOfFile(path string) (state []any, ok bool) {
	const indexHeaderSize = 48
	path, _ = filepath.EvalSymlinks(path)
	info, err := os.Stat(path)
	if err != nil {
		return nil, false
	}
	changed := info.ModTime()
	if all, err := times.Stat(path); err == nil && all.HasChangeTime() {
		changed = all.ChangeTime()
	}
	header, err := readHead(path, headerSize)
	state = []any{info.Size(), info.ModTime().UnixNano(), changed.UnixNano(), header}
	if log, err := os.Stat(path + "-wal"); err == nil && log.Size() > logHeaderSize {
		logHeader, _ := readHead(path+"-wal", logHeaderSize)
		indexHeader, _ := readHead(path+"-shm", indexHeaderSize)
		state = append(state, log.Size(), log.ModTime().UnixNano(), logHeader, indexHeader)
	}
	return state, err == nil && isPast(changed)
}

// isPast reports whether the disk's clock has moved on from a file's time.
func isPast(changed time.Time) bool {
	grain := clockGrain
	if changed.Nanosecond() != 0 {
		grain = 20 * time.Millisecond
	}
	return time.Since(changed).Abs() > grain
}
