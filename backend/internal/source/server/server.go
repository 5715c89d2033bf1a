package server

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"math"
	"time"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/guard"
)

const (
	maxConnections = 4
	// ConnectTimeout is how long signing in may take. StopGrace is how long a stopped
	// query may spend telling the server to stop too.
	ConnectTimeout = 10 * time.Second
	StopGrace      = 600 * time.Millisecond
	// MaxRowSize is the size in bytes of the largest row that a result may hold.
	MaxRowSize     = 32 << 20
	catalogTimeout = time.Minute
)

// Engine is the part of a source that knows one kind of server.
type Engine interface {
	Dialect() source.Dialect
	Listing() source.Listing
	// Read runs a statement in a read-only transaction, and tells the server to stop when ctx ends. It returns
	// source.ErrEnough unchanged. An error from the server itself is a *source.QueryError or a *problem.Problem.
	Read(ctx context.Context, conn *sql.Conn, statement guard.Statement, sink source.Sink) error
	// SignInFailure explains why the server refused a connection. It returns nil if err is not such a refusal.
	SignInFailure(err error) error
	// Account describes the account that is signed in, using run to query the server.
	Account(run func(sql string) ([][]source.Value, error)) (Account, error)
}

// Account is what a user should know about their connection.
type Account struct {
	// Product is the server's name and version.
	Product   string
	Encrypted bool
	// Power says what the account could do beyond reading, as the end of the sentence
	// "This account …". It is empty for an account that can only read.
	Power string
	// Caveat says how answers from this server may be off. It is usually empty.
	Caveat string
}

// ErrStale marks a connection that failed before the statement was sent. Query then tries another connection.
var ErrStale = errors.New("stale connection")

// Source is a database on a server.
type Source struct {
	// Account describes the account as it was when the source was opened.
	Account Account

	engine   Engine
	address  Address
	password string
	db       *sql.DB
	open     context.Context
	close    context.CancelFunc
}

// Open signs in to the server. The password is kept only so that it can be removed from error messages.
func Open(
	ctx context.Context, engine Engine, connector driver.Connector, address Address, password string,
) (*Source, error) {
	s := &Source{engine: engine, address: address, password: password, db: sql.OpenDB(connector)}
	s.open, s.close = context.WithCancel(context.Background())
	s.db.SetMaxOpenConns(maxConnections)
	s.db.SetMaxIdleConns(maxConnections)
	s.db.SetConnMaxIdleTime(time.Minute)
	var err error
	if s.Account, err = inTime(ctx, s, 3*ConnectTimeout, engine.Account); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Source) Dialect() source.Dialect { return s.engine.Dialect() }

// Version changes once an hour. A server has no cheap way to say whether its data
// changed, and should not be profiled again for every question.
func (s *Source) Version() string { return time.Now().UTC().Format("2006-01-02 15") }

func (s *Source) Catalog(ctx context.Context) (*source.Catalog, error) {
	return inTime(ctx, s, catalogTimeout, s.engine.Listing().Read)
}

// inTime runs work, which makes the app's own queries, within a time limit. A failed query is
// reported as a problem with the connection, since the caller cannot rewrite it.
func inTime[T any](
	caller context.Context, s *Source, limit time.Duration,
	work func(run func(string) ([][]source.Value, error)) (T, error),
) (T, error) {
	ctx, cancel := context.WithTimeout(caller, limit)
	defer cancel()
	value, err := work(func(sql string) ([][]source.Value, error) { return source.Collect(ctx, s, sql, math.MaxInt) })
	if failure, ok := errors.AsType[*source.QueryError](err); ok {
		err = problem.New(problem.NoConnection, "%s could not be read: %s", s.address.Title(), failure.Message)
	} else if err != nil && ctx.Err() != nil && caller.Err() == nil {
		err = s.unreachable(ctx.Err())
	}
	return value, err
}

func (s *Source) Query(caller context.Context, sql string, sink source.Sink) error {
	statement, err := guard.Read(s.engine.Dialect().Syntax, sql)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(caller)
	defer cancel()
	defer context.AfterFunc(s.open, cancel)()

	watched := &watchedSink{Sink: sink, done: ctx.Done()}
	err = s.read(ctx, statement, watched)
	for retry := 0; retry < maxConnections && errors.Is(err, ErrStale) && ctx.Err() == nil; retry++ {
		err = s.read(ctx, statement, watched)
	}
	switch {
	case err == nil || errors.Is(err, source.ErrEnough):
		return nil
	case caller.Err() != nil:
		return caller.Err()
	case s.open.Err() != nil:
		return source.ErrClosed
	case watched.err != nil:
		return watched.err
	}
	return s.explain(err)
}

func (s *Source) read(ctx context.Context, statement guard.Statement, sink source.Sink) error {
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return s.notSignedIn(err)
	}
	defer conn.Close()
	if err = s.engine.Read(ctx, conn, statement, sink); errors.Is(err, ErrStale) {
		Discard(conn)
	}
	return err
}

// Discard keeps a connection from being used again.
func Discard(conn *sql.Conn) { _ = conn.Raw(func(any) error { return driver.ErrBadConn }) }

func (s *Source) Close() error {
	s.close()
	// Running queries get a moment to tell the server to stop, which closing the connections would cut short.
	for deadline := time.Now().Add(StopGrace); s.db.Stats().InUse > 0 && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	// Nothing was written, so a failure to close loses nothing.
	_ = s.db.Close()
	return nil
}

// watchedSink remembers a sink's error, so that it is not mistaken for the connection's. It also enforces MaxRowSize.
type watchedSink struct {
	source.Sink
	done <-chan struct{}
	err  error
}

func (w *watchedSink) Begin(columns []string) error {
	w.err = w.Sink.Begin(columns)
	return w.err
}

func (w *watchedSink) Row(row []source.Value) error {
	size := 0
	for _, value := range row {
		size += len(value.Text)
	}
	select {
	case <-w.done:
		return context.Canceled
	default:
	}
	if w.err = ErrRowTooLarge; size <= MaxRowSize {
		w.err = w.Sink.Row(row)
	}
	return w.err
}

// TimeLimit returns the time limit to set on the server, which is a little more than ctx has
// left. With it, the server ends a query even if this program is killed.
func TimeLimit(ctx context.Context) time.Duration {
	if deadline, has := ctx.Deadline(); has {
		return max(time.Until(deadline), 0) + 2*time.Second
	}
	return time.Hour
}
