// Package trino opens one catalogue of a Trino server as a source.Source that cannot change it.
package trino

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/trinodb/trino-go-client/trino"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/guard"
	"sqlqueryagent/backend/internal/source/server"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

type engine struct {
	address   server.Address
	encrypted bool
}

// Open signs in to the server, and returns the catalogue as a source. An HTTP server cannot offer to encrypt, so
// server.IfOffered means HTTPS if there is a password or the port is 443 or 8443, and plain HTTP otherwise.
func Open(ctx context.Context, address server.Address, password string) (*server.Source, error) {
	if address.Encryption == server.IfOffered {
		if address.Encryption = server.Never; password != "" || address.Port == 443 || address.Port == 8443 {
			address.Encryption = server.Verified
		}
	}
	encryption, err := address.TLS()
	if err != nil {
		return nil, err
	}
	link := url.URL{Scheme: "https", Host: address.HostPort(), User: url.User(cmp.Or(address.User, "sql-query-agent"))}
	switch {
	case encryption == nil && password != "":
		return nil, problem.New(problem.BadSetting,
			"Trino takes a password only over an encrypted connection. Turn encryption on, or leave the password out.")
	case encryption == nil:
		link.Scheme = "http"
	case password != "":
		link.User = url.UserPassword(link.User.Username(), password)
	}
	connector, err := trino.NewConnector(&trino.Config{
		ServerURI: link.String(), Source: "sql-query-agent", Catalog: address.Database, Schema: address.Schema,
		TimeZone: address.TimeZone, RequestRetryMaxAttempts: new(3),
		HTTPClient: &http.Client{Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, TLSClientConfig: encryption, IdleConnTimeout: time.Minute,
			DialContext: (&net.Dialer{Timeout: server.ConnectTimeout}).DialContext,
			// Trino replies within seconds even while a query runs, and nothing else limits the wait for a rollback.
			ResponseHeaderTimeout: time.Minute,
		}},
	})
	if err != nil {
		// The error is not shown, since it may quote the URL with its password.
		return nil, problem.New(problem.BadSetting,
			"The connection could not be set up. Check the server’s name and the time zone.")
	}
	return server.Open(ctx, engine{address, encryption != nil}, connector, address, password)
}

func (engine) Dialect() source.Dialect {
	return source.Dialect{
		Name: "Trino",
		Tips: "Write dates as DATE '2024-01-31', " +
			"and use date_trunc(), date_format(), date_diff() and INTERVAL '1' MONTH. " +
			"Multiply by 1e0 before dividing. GROUP BY takes no alias. CAST before you compare different types.",
		Syntax: sqltoken.Trino, QuoteName: source.QuoteWith(`"`, false), Typed: true, Strict: true, Remote: true,
		TextType: "VARCHAR", RealType: "DOUBLE", Fraction: "1e0", Same: "IS NOT DISTINCT FROM",
		Year: "year(%s)", Month: "date_format(%s, '%%Y-%%m')", FromEpoch: "date(from_unixtime(%s, 'UTC'))",
		Hex: "to_hex(%s)", ToEpoch: "to_unixtime(%s)", UTCToEpoch: "to_unixtime(with_timezone(%s, 'UTC'))",
		WeekStart: "date_add('day', -((day_of_week(%s) + 7 - %[2]d) %% 7), %[1]s)",
	}
}

// Read runs a statement in a read-only transaction. It refuses table functions, which
// can hand any statement to the database behind a catalogue.
func (engine) Read(caller context.Context, conn *sql.Conn, statement guard.Statement, sink source.Sink) error {
	for name := range statement.Names() {
		if name.Bare && name.Text == "table" && name.Called {
			return guard.Refuse("Table functions are not allowed, since one may do more than read.")
		}
	}
	ctx, abandon := context.WithCancel(caller)
	defer abandon()
	// Only the wait for the transaction ends with ctx. Once begun, it must last until its query has been cancelled.
	lasting, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	begun := context.AfterFunc(ctx, giveUp)
	tx, err := conn.BeginTx(lasting, &sql.TxOptions{ReadOnly: true})
	if begun(); err != nil {
		return explain(err)
	}
	defer func() { _ = tx.Rollback() }()
	rows, err := tx.QueryContext(ctx, statement.Text,
		sql.Named("X-Trino-Session", fmt.Sprintf("query_max_run_time=%.0fs", server.TimeLimit(ctx).Seconds())))
	if err != nil {
		return explain(err)
	}
	// Closing the rows makes the server cancel the query.
	defer rows.Close()
	return server.Send(rows, sink, valueOf, explain)
}

var faults = map[string]source.Fault{
	"TABLE_NOT_FOUND":              source.UnknownTable,
	"SCHEMA_NOT_FOUND":             source.UnknownTable,
	"MISSING_SCHEMA_NAME":          source.UnknownTable,
	"COLUMN_NOT_FOUND":             source.UnknownColumn,
	"AMBIGUOUS_NAME":               source.AmbiguousColumn,
	"FUNCTION_NOT_FOUND":           source.UnknownFunction,
	"SYNTAX_ERROR":                 source.Syntax,
	"TYPE_MISMATCH":                source.UnknownFunction,
	"EXPRESSION_NOT_AGGREGATE":     source.Ungrouped,
	"READ_ONLY_VIOLATION":          source.Refused,
	"EXCEEDED_LOCAL_MEMORY_LIMIT":  source.TooLarge,
	"EXCEEDED_GLOBAL_MEMORY_LIMIT": source.TooLarge,
}

var (
	position = regexp.MustCompile(`^line \d+:\d+: `)
	symptoms = []source.Symptom{{Pattern: regexp.MustCompile(`^(?:Table|Column) '(.*?)' `)}}
)

func explain(err error) error {
	cause, ok := errors.AsType[*trino.ErrTrino](err)
	if !ok {
		return err
	}
	failure := source.Diagnose(position.ReplaceAllString(cause.Message, ""), symptoms)
	if failure.Fault = faults[cause.ErrorName]; failure.Fault == "" {
		failure.Fault, failure.QuotesData = source.Failed, true
	}
	return failure
}

func (e engine) SignInFailure(err error) error {
	cause, ok := errors.AsType[*trino.ErrQueryFailed](err)
	if ok && (cause.StatusCode == http.StatusUnauthorized || cause.StatusCode == http.StatusForbidden) {
		return e.address.WrongPassword()
	}
	return nil
}

// Listing covers the schema in the address or, if it names none, the whole catalogue. The
// sizes of tables are not known, so every table counts as costly.
func (e engine) Listing() source.Listing {
	scope := "t.table_schema = current_schema"
	if e.address.Schema == "" {
		scope = "t.table_schema <> 'information_schema'"
	}
	return source.Listing{
		Tables: `SELECT t.table_schema, t.table_name, t.table_schema = current_schema, t.table_type = 'VIEW',
			c.comment, v.view_definition, true
			FROM information_schema.tables t
			LEFT JOIN information_schema.views v ON v.table_schema = t.table_schema AND v.table_name = t.table_name
			LEFT JOIN system.metadata.table_comments c ON c.catalog_name = current_catalog
				AND c.schema_name = t.table_schema AND c.table_name = t.table_name
			WHERE ` + scope,
		Columns: `SELECT t.table_schema, t.table_name, t.column_name, t.data_type, false,
			t.is_nullable = 'NO', t.comment, false
			FROM information_schema.columns t WHERE ` + scope + " ORDER BY t.ordinal_position",
		Zone: "SELECT current_timezone()",
	}
}

func (e engine) Account(run func(string) ([][]source.Value, error)) (server.Account, error) {
	if err := e.address.MustHave(run, "catalogue", "SHOW CATALOGS", strings.ToLower(e.address.Database)); err != nil {
		return server.Account{}, err
	}
	if e.address.Schema != "" {
		if err := e.address.MustHave(run, "schema", "SHOW SCHEMAS", strings.ToLower(e.address.Schema)); err != nil {
			return server.Account{}, err
		}
	}
	rows, err := run("SELECT version()")
	if err != nil {
		return server.Account{}, err
	}
	return server.Account{
		Product: "Trino " + rows[0][0].Text, Encrypted: e.encrypted,
		Power: "may be able to change data: Trino does not say",
	}, nil
}
