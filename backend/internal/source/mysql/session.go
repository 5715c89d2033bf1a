package mysql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"sqlqueryagent/backend/internal/source/server"
)

var settings = []string{
	// The guard assumes this mode when it reads a statement. In it a misspelt "name" is an error instead of text,
	// || joins text, and a column that is neither grouped nor aggregated is an error instead of some row's value.
	"sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI_QUOTES,PIPES_AS_CONCAT,NO_UNSIGNED_SUBTRACTION,ONLY_FULL_GROUP_BY'",
	"lock_wait_timeout = 5",
	// Without these, results and long lists would be cut short and ratios rounded, with no warning.
	"sql_select_limit = 18446744073709551615", "group_concat_max_len = 16777216", "div_precision_increment = 10",
	// The result of a CAST has the connection's collation, and cannot be compared with a column that has another.
	"collation_connection = IF(@@character_set_database = 'utf8mb4', @@collation_database, @@collation_connection)",
}

// begin sets a connection up and starts a read-only transaction on it. It returns the connection's ID.
func (e engine) begin(ctx context.Context, conn *sql.Conn) (id int64, err error) {
	var version, optimizer string
	err = conn.QueryRowContext(ctx, "SELECT CONNECTION_ID(), VERSION(), @@optimizer_switch").
		Scan(&id, &version, &optimizer)
	if err != nil {
		return 0, errors.Join(server.ErrStale, err)
	}
	limit := server.TimeLimit(ctx)
	own := []string{fmt.Sprint("max_execution_time = ", limit.Milliseconds())}
	if strings.Contains(version, "MariaDB") {
		own = []string{fmt.Sprintf("max_statement_time = %.3f", limit.Seconds())}
	}
	// To push a condition into a subquery, Oracle's MySQL prints it with backslash escapes and parses it again.
	// Under NO_BACKSLASH_ESCAPES, an apostrophe is then a syntax error, and a backslash matches the wrong rows.
	if strings.Contains(optimizer, "derived_condition_pushdown") {
		own = append(own, "optimizer_switch = 'derived_condition_pushdown=off'")
	}
	if e.address.TimeZone != "" {
		own = append(own, "time_zone = "+zoneOrOffset(e.address.TimeZone))
	}
	set := "SET SESSION " + strings.Join(settings, ", ") + ", " + strings.Join(own, ", ")
	for _, step := range []string{set, "START TRANSACTION READ ONLY"} {
		if _, err := conn.ExecContext(ctx, step); err != nil {
			return 0, explain(err)
		}
	}
	return id, nil
}
