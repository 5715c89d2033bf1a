// Package postgres opens a PostgreSQL database as a source.Source that cannot change it.
package postgres

import (
	"cmp"
	"context"
	"crypto/tls"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/guard"
	"sqlqueryagent/backend/internal/source/server"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

type engine struct {
	address server.Address
	// encrypted describes our own latest connection. Behind a pooler, the server knows only of the pooler's.
	encrypted *atomic.Bool
}

// Open signs in to the server, and returns the database as a source. With no
// password, it uses PGPASSWORD and ~/.pgpass as libpq would.
func Open(ctx context.Context, address server.Address, password string) (*server.Source, error) {
	place := url.Values{"host": {address.Host}, "port": {fmt.Sprint(address.Port)}, "sslmode": {"disable"}}
	for name, value := range map[string]string{"user": address.User, "dbname": address.Database} {
		if value != "" {
			place.Set(name, value)
		}
	}
	config, err := pgx.ParseConfig("postgresql:///?" + strings.ReplaceAll(place.Encode(), "+", "%20"))
	if err != nil {
		return nil, problem.New(problem.BadSetting,
			"The connection could not be set up (%v). Check the variables that begin with PG.", errors.Unwrap(err))
	}
	if config.TLSConfig, err = address.TLS(); err != nil {
		return nil, err
	}
	if config.TLSConfig != nil && address.Encryption == server.IfOffered {
		config.Fallbacks = []*pgconn.FallbackConfig{{Host: config.Host, Port: config.Port}}
	}
	config.Password, config.ConnectTimeout = cmp.Or(password, config.Password), server.ConnectTimeout
	config.RuntimeParams["application_name"], config.RuntimeParams["client_encoding"] = "SQL Query Agent", "UTF8"
	address.User, address.Database = config.User, cmp.Or(config.Database, config.User)
	e := engine{address, new(atomic.Bool)}
	connector := stdlib.GetConnector(*config, stdlib.OptionAfterConnect(func(_ context.Context, conn *pgx.Conn) error {
		_, encrypted := conn.PgConn().Conn().(*tls.Conn)
		e.encrypted.Store(encrypted)
		return nil
	}))
	return server.Open(ctx, e, connector, address, config.Password)
}

func (engine) Dialect() source.Dialect {
	return source.Dialect{
		Name: "PostgreSQL",
		Tips: "Use date_trunc(), to_char(), EXTRACT and INTERVAL '1 month' for dates. " +
			"Multiply by 1.0 before dividing. " +
			"Write round(x::numeric, 2). Keep the double quotes around names that have them. ILIKE ignores case.",
		Syntax: sqltoken.Postgres, QuoteName: source.QuoteWith(`"`, true), Typed: true, Remote: true,
		TextType: "TEXT", RealType: "NUMERIC", Fraction: "1.0", Same: "IS NOT DISTINCT FROM",
		Year: "EXTRACT(YEAR FROM %s)", Month: "to_char(%s, 'YYYY-MM')",
		FromEpoch: "(DATE '1970-01-01' + CAST(floor(%s / 86400) AS INTEGER))", Hex: "encode(%s, 'hex')",
		ToEpoch:   "EXTRACT(EPOCH FROM %s)",
		WeekStart: "(%s - (CAST(EXTRACT(DOW FROM %[1]s) AS INTEGER) + 7 - %[2]d) %% 7)",
	}
}

func (e engine) Read(ctx context.Context, conn *sql.Conn, statement guard.Statement, sink source.Sink) error {
	return conn.Raw(func(raw any) error {
		s := session{raw.(*stdlib.Conn).Conn().PgConn()}
		defer s.end()
		if err := s.Exec(ctx, e.opening(ctx)).Close(); err != nil {
			if s.IsClosed() {
				return errors.Join(server.ErrStale, err)
			}
			return explain(err, false)
		}
		return s.read(ctx, statement, sink)
	})
}

// opening returns the SQL that begins a read-only transaction, with the settings that the guard and valueOf assume.
func (e engine) opening(ctx context.Context) string {
	opening := fmt.Sprintf(
		`BEGIN READ ONLY; SET LOCAL standard_conforming_strings = on; SET LOCAL DateStyle = 'ISO, YMD';
		SET LOCAL bytea_output = hex; SET LOCAL extra_float_digits = 3; SET LOCAL cursor_tuple_fraction = 1;
		SET LOCAL lock_timeout = '5s'; SET LOCAL statement_timeout = %d;`, server.TimeLimit(ctx).Milliseconds())
	if path := e.schemas(); len(path) > 0 {
		for i, name := range path {
			path[i] = source.Quoted(name, `"`)
		}
		opening += "SET LOCAL search_path = " + strings.Join(path, ", ") + ", public;"
	}
	if zone := e.address.TimeZone; zone != "" {
		opening += "SET LOCAL TimeZone = " + source.Quoted(zone, `"`)
	}
	return opening
}

// schemas returns the names in the address's schema, which may be a list as in a search_path.
func (e engine) schemas() (names []string) {
	for name := range strings.SplitSeq(e.address.Schema, ",") {
		if name = strings.Trim(name, `" `); name != "" {
			names = append(names, name)
		}
	}
	return names
}

type session struct{ *pgconn.PgConn }

// end leaves nothing of the query on the server. If the query's context has ended, pgconn has closed
// the connection and is asking the server to cancel, and end waits for that.
func (s session) end() {
	ctx, cancel := context.WithTimeout(context.Background(), server.StopGrace)
	defer cancel()
	if !s.IsClosed() && s.Exec(ctx, "ROLLBACK").Close() == nil && s.Exec(ctx, "DISCARD ALL").Close() == nil {
		return
	}
	_ = s.Close(ctx)
	select {
	case <-s.CleanupDone():
	case <-ctx.Done():
	}
}

// read runs a query through a cursor, because the server accepts a cursor only for
// a SELECT that has no INTO and no WITH clause that writes.
func (s session) read(ctx context.Context, statement guard.Statement, sink source.Sink) error {
	if err := s.checkNames(ctx, statement); err != nil {
		return err
	}
	if statement.Query != "" {
		declare := "DECLARE answer NO SCROLL CURSOR FOR " + statement.Query
		if _, err := s.ExecParams(ctx, declare, nil, nil, nil, nil).Close(); err != nil {
			return explain(err, false)
		}
	}
	if statement.Query != statement.Text {
		_, err := s.send(ctx, statement.Text, sink, true)
		return err
	}
	for batch, first := 256, true; ; first = false {
		started := time.Now()
		count, err := s.send(ctx, fmt.Sprintf("FETCH %d FROM answer", batch), sink, first)
		if err != nil || count < batch {
			return err
		}
		// Batches grow only while they are quick. The server gathers a whole batch before it sends any of
		// it, and a reader that has enough rows must still wait for the batch to end.
		if time.Since(started) < 50*time.Millisecond {
			batch = min(2*batch, 16384)
		}
	}
}

// send runs a statement and passes its rows to sink. It uses ExecParams, which
// accepts only one statement, where Exec would accept several.
func (s session) send(ctx context.Context, sql string, sink source.Sink, first bool) (count int, err error) {
	// The limit is doubled because a blob arrives as hexadecimal.
	s.Frontend().SetMaxBodyLen(2 * server.MaxRowSize)
	reader := s.ExecParams(ctx, sql, nil, nil, nil, nil)
	fields := reader.FieldDescriptions()
	begin := func() error {
		names := make([]string, len(fields))
		for i, field := range fields {
			names[i] = field.Name
		}
		first = false
		return sink.Begin(names)
	}
	for err == nil && reader.NextRow() {
		if first {
			err = begin()
		}
		row := make([]source.Value, len(fields))
		for i, text := range reader.Values() {
			row[i] = valueOf(fields[i].DataTypeOID, text)
		}
		if count++; err == nil {
			err = sink.Row(row)
		}
	}
	if _, failure := reader.Close(); err == nil && failure != nil {
		return count, explain(failure, true)
	}
	if err == nil && first {
		err = begin()
	}
	return count, err
}
