package postgres

import (
	"slices"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/server"
)

func (e engine) Account(run func(string) ([][]source.Value, error)) (server.Account, error) {
	if err := e.checkSchemas(run); err != nil {
		return server.Account{}, err
	}
	rows, err := run(`SELECT 'PostgreSQL ' || split_part(current_setting('server_version'), ' ', 1),
		CASE WHEN current_setting('is_superuser') = 'on' THEN 'is an administrator’s, and could change anything'
			WHEN EXISTS (SELECT FROM` + usable +
		` WHERE has_table_privilege(c.oid, 'DELETE, TRUNCATE') OR has_any_column_privilege(c.oid, 'INSERT, UPDATE'))
			THEN 'could change data' END`)
	if err != nil {
		return server.Account{}, err
	}
	return server.Account{Product: rows[0][0].Text, Encrypted: e.encrypted.Load(), Power: rows[0][1].Text}, nil
}

// checkSchemas fails if the address names a schema that the account cannot use. The server would skip it in
// silence, and answer from the tables of the same names in "public".
func (e engine) checkSchemas(run func(string) ([][]source.Value, error)) error {
	// These two are in the server's default path, whether or not they exist.
	wanted := slices.DeleteFunc(e.schemas(), func(name string) bool { return name == "$user" || name == "public" })
	if len(wanted) == 0 {
		return nil
	}
	return e.address.MustHave(run, "schema", `SELECT nspname FROM pg_catalog.pg_namespace
		WHERE has_schema_privilege(oid, 'USAGE') AND nspname !~ '^pg_(toast|temp)'
		ORDER BY nspname IN ('pg_catalog', 'information_schema'), 1`, wanted...)
}
