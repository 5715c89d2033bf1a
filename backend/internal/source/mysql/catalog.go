package mysql

import (
	"regexp"
	"strings"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/server"
)

// Listing covers the database in the address or, if it names none, every database that the
// account can see. A view, or a table of more than 100 MB, is costly.
func (e engine) Listing() source.Listing {
	scope := "t.table_schema = DATABASE()"
	if e.address.Database == "" {
		scope = "t.table_schema NOT IN ('mysql', 'information_schema', 'performance_schema', 'sys')"
	}
	return source.Listing{
		Tables: `SELECT t.table_schema, t.table_name, t.table_schema <=> DATABASE(), t.table_type = 'VIEW',
				IF(t.table_type = 'VIEW', '', t.table_comment),
				(SELECT v.view_definition FROM information_schema.views v
					WHERE t.table_type = 'VIEW' AND v.table_schema = t.table_schema AND v.table_name = t.table_name
					LIMIT 1),
				t.table_type = 'VIEW' OR t.data_length > 1e8
			FROM information_schema.tables t WHERE t.table_type <> 'SEQUENCE' AND ` + scope,
		Columns: `SELECT t.table_schema, t.table_name, t.column_name, CAST(t.column_type AS CHAR),
				t.column_key = 'PRI', t.is_nullable = 'NO', CAST(t.column_comment AS CHAR), t.extra LIKE '% GENERATED%'
			FROM information_schema.columns t WHERE ` + scope + " ORDER BY t.ordinal_position",
		Keys: `SELECT t.table_schema, t.table_name, t.constraint_name, t.column_name,
				t.referenced_table_schema, t.referenced_table_name, t.referenced_column_name
			FROM information_schema.key_column_usage t WHERE t.referenced_table_name IS NOT NULL AND ` + scope +
			" ORDER BY 1, 2, 3, t.ordinal_position",
		Zone: "SELECT IF(@@time_zone = 'SYSTEM', @@system_time_zone, @@time_zone)",
	}
}

var writing = regexp.MustCompile(`insert|update`)

// Account describes the signed-in account. It looks at the rights on each column,
// because those include the rights that come from roles.
func (e engine) Account(run func(string) ([][]source.Value, error)) (account server.Account, err error) {
	rows, err := run(`SELECT VERSION(), @@time_zone, CONCAT_WS(',',
		(SELECT GROUP_CONCAT(DISTINCT privileges) FROM information_schema.columns
			WHERE table_schema = COALESCE(DATABASE(), table_schema) AND table_schema <> 'performance_schema'),
		(SELECT 'update' FROM (SELECT grantee, privilege_type FROM information_schema.user_privileges
			UNION SELECT grantee, privilege_type FROM information_schema.schema_privileges
			UNION SELECT grantee, privilege_type FROM information_schema.table_privileges) AS granted
			WHERE privilege_type IN ('DELETE', 'DROP', 'ALTER', 'FILE', 'SUPER')
				AND REPLACE(grantee, '''', '') = CURRENT_USER() LIMIT 1))`)
	if err != nil {
		return account, err
	}
	version, rest, _ := strings.Cut(rows[0][0].Text, "-")
	if account.Product = "MySQL " + version; strings.Contains(rest, "MariaDB") {
		account.Product = "MariaDB " + version
	}
	if writing.MatchString(rows[0][2].Text) {
		account.Power = "could change data"
	}
	account.Encrypted, account.Caveat = e.encrypted.Load(), zoneCaveat(e.address.TimeZone, rows[0][1].Text)
	return account, nil
}
