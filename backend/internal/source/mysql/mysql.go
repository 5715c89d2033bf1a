// Package mysql opens a MySQL or MariaDB database as a source.Source that cannot change it.
package mysql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-sql-driver/mysql"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/guard"
	"sqlqueryagent/backend/internal/source/server"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

type engine struct {
	address   server.Address
	connector driver.Connector
}

// Open signs in to the server, and returns the database as a source.
func Open(ctx context.Context, address server.Address, password string) (*server.Source, error) {
	config := mysql.NewConfig()
	config.Net, config.Addr, config.DBName = "tcp", address.HostPort(), address.Database
	if address.IsSocket() {
		config.Net, config.Addr = "unix", address.Host
	}
	config.User, config.Passwd = address.User, password
	config.Timeout = server.ConnectTimeout
	config.Logger = &mysql.NopLogger{}
	config.AllowFallbackToPlaintext = address.Encryption == server.IfOffered
	var err error
	if config.TLS, err = address.TLS(); err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return server.Open(ctx, engine{address, connector}, connector, address, password)
}

func (engine) Dialect() source.Dialect {
	return source.Dialect{
		Name: "MySQL",
		Tips: "Use DATE_FORMAT(), YEAR(), DATEDIFF() and INTERVAL 1 MONTH for dates. Put text in single quotes, " +
			"where a backslash is an ordinary character. There is no FULL JOIN and no FILTER.",
		Syntax: sqltoken.MySQL, QuoteName: source.QuoteWith("`", false), Typed: true, Remote: true,
		TextType: "CHAR", RealType: "DOUBLE", Same: "<=>",
		Year: "YEAR(%s)", Month: "DATE_FORMAT(%s, '%%Y-%%m')",
		FromEpoch: "DATE('1970-01-01' + INTERVAL (%s) SECOND)", Hex: "HEX(%s)",
	}
}

// settings replace the server's sql_mode with the one that the guard assumes when it reads a statement. In
// that mode a misspelt "name" is an error instead of text, and || joins text. Without the last two
// settings, long lists would be cut short and ratios rounded, with no warning.
const settings = "SET SESSION sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI_QUOTES,PIPES_AS_CONCAT,NO_UNSIGNED_SUBTRACTION', " +
	"lock_wait_timeout = 5, sql_select_limit = 18446744073709551615, group_concat_max_len = 16777216, " +
	"div_precision_increment = 10"

func (e engine) Read(ctx context.Context, conn *sql.Conn, statement guard.Statement, sink source.Sink) error {
	called, err := checkWords(statement)
	if err != nil {
		return err
	}
	var id int64
	var version string
	if err := conn.QueryRowContext(ctx, "SELECT CONNECTION_ID(), VERSION()").Scan(&id, &version); err != nil {
		return errors.Join(server.ErrStale, err)
	}
	limit := server.TimeLimit(ctx)
	own := fmt.Sprint(", max_execution_time = ", limit.Milliseconds())
	if strings.Contains(version, "MariaDB") {
		own = fmt.Sprintf(", max_statement_time = %.3f", limit.Seconds())
	}
	if e.address.TimeZone != "" {
		own += fmt.Sprintf(", time_zone = CONVERT(x'%x' USING utf8mb4)", e.address.TimeZone)
	}
	for _, step := range []string{settings + own, "START TRANSACTION READ ONLY"} {
		if _, err := conn.ExecContext(ctx, step); err != nil {
			return explain(err)
		}
	}

	running, abandon := context.WithCancel(ctx)
	defer abandon()
	var rows *sql.Rows
	if err = checkRoutines(running, conn, called); err == nil {
		if rows, err = conn.QueryContext(running, statement.Text); err == nil {
			defer rows.Close()
			err = server.Send(rows, sink, valueOf, explain)
		} else {
			err = explain(err)
		}
	}
	ending, cancel := context.WithTimeout(context.Background(), server.StopGrace)
	defer cancel()
	// The query is killed, because dropping a connection does not stop its query, and
	// the rest of a result could take long to read.
	if ctx.Err() != nil || rows != nil && err != nil && rows.Next() {
		abandon()
		e.kill(ending, id)
		return err
	}
	if _, failure := conn.ExecContext(ending, "ROLLBACK"); failure != nil {
		server.Discard(conn)
	}
	return err
}

// kill ends the connection with the given ID, and so its query. It opens a new connection to do so, since
// all others may be busy. Failure is ignored, because the server has a time limit too.
func (e engine) kill(ctx context.Context, id int64) {
	if conn, err := e.connector.Connect(ctx); err == nil {
		_, _ = conn.(driver.ExecerContext).ExecContext(ctx, fmt.Sprint("KILL ", id), nil)
		_ = conn.Close()
	}
}

func valueOf(column *sql.ColumnType, cell any) source.Value {
	switch value := cell.(type) {
	case float32:
		return source.ApproximateValue(strconv.FormatFloat(float64(value), 'g', -1, 32))
	case float64:
		return source.RealValue(value)
	case []byte:
		switch name := column.DatabaseTypeName(); {
		case strings.HasSuffix(name, "DECIMAL"), strings.HasSuffix(name, "BIGINT"):
			return source.ExactValue(string(value))
		case name == "BIT":
			var bits uint64
			for _, b := range value {
				bits = bits<<8 | uint64(b)
			}
			return source.ExactValue(strconv.FormatUint(bits, 10))
		case strings.HasSuffix(name, "BLOB"), strings.HasSuffix(name, "BINARY"), name == "GEOMETRY", name == "VECTOR":
			return source.BlobValue(len(value))
		}
		return source.TextValue(string(value))
	}
	return source.ExactValue(fmt.Sprint(cell))
}
