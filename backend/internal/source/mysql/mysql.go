// Package mysql opens a MySQL or MariaDB database as a source.Source that cannot change it.
package mysql

import (
	"context"
	"crypto/tls"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/go-sql-driver/mysql"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/guard"
	"sqlqueryagent/backend/internal/source/server"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

type engine struct {
	address   server.Address
	connector driver.Connector
	// encrypted is set by our own handshake. Behind a proxy, the server knows only of the proxy's connection.
	encrypted *atomic.Bool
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
	encrypted := new(atomic.Bool)
	if config.TLS != nil {
		verify := config.TLS.VerifyConnection
		config.TLS.VerifyConnection = func(state tls.ConnectionState) error {
			if encrypted.Store(true); verify == nil {
				return nil
			}
			return verify(state)
		}
	}
	// Accounts that sign in through LDAP, PAM or a cloud's tokens hand the server the password itself.
	config.AllowCleartextPasswords = address.Identifies()
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return server.Open(ctx, engine{address, connector, encrypted}, connector, address, password)
}

func (engine) Dialect() source.Dialect {
	return source.Dialect{
		Name: "MySQL",
		Tips: "Use DATE_FORMAT(), YEAR(), DATEDIFF() and INTERVAL 1 MONTH for dates. Put text in single quotes, " +
			"where a backslash is an ordinary character. There is no FULL JOIN and no FILTER. " +
			"GROUP BY every selected column that is not aggregated.",
		Syntax: sqltoken.MySQL, QuoteName: source.QuoteWith("`", false), Typed: true, Remote: true,
		TextType: "CHAR", RealType: "DOUBLE", Same: "<=>",
		Year: "YEAR(%s)", Month: "DATE_FORMAT(%s, '%%Y-%%m')",
		FromEpoch: "DATE('1970-01-01' + INTERVAL (%s) SECOND)", Hex: "HEX(%s)", ToEpoch: "UNIX_TIMESTAMP(%s)",
		UTCToEpoch: "TIMESTAMPDIFF(SECOND, '1970-01-01', %s)",
		WeekStart:  "(%s - INTERVAL ((DAYOFWEEK(%[1]s) + 6 - %[2]d) %% 7) DAY)",
	}
}

func (e engine) Read(ctx context.Context, conn *sql.Conn, statement guard.Statement, sink source.Sink) error {
	called, err := checkWords(statement)
	if err != nil {
		return err
	}
	id, err := e.begin(ctx, conn)
	if err != nil {
		return err
	}

	running, abandon := context.WithCancel(ctx)
	defer abandon()
	var rows *sql.Rows
	if err = checkRoutines(running, conn, called); err == nil {
		err = checkZones(running, conn, statement)
	}
	if err == nil {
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
