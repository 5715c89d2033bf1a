package postgres

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source/guard"
)

var (
	// harmless lists the functions that PostgreSQL marks as volatile although they change nothing.
	harmless = strings.Fields(
		`random random_normal gen_random_uuid uuidv4 uuidv7 clock_timestamp timeofday pg_sleep bernoulli system
		pg_relation_size pg_total_relation_size pg_table_size pg_indexes_size pg_database_size`)
	// runners lists functions from extensions that run a query given as text, yet are not marked as volatile.
	runners = strings.Fields("crosstab crosstab2 crosstab3 crosstab4 connectby xpath_table")
	secrets = strings.Fields("pg_authid pg_shadow pg_user_mapping pg_user_mappings user_mapping_options " +
		"pg_subscription pg_hba_file_rules pg_file_settings")
)

// firstVolatile is a query that finds a function which may have side effects, among the names that a statement
// calls ($1) and those that follow a dot ($2). A name after a dot calls a function too, unless it is a column's. A
// user's own overload of a function such as round does not bar the built-in one.
const firstVolatile = `
	SELECT p.proname FROM pg_catalog.pg_proc p
	WHERE p.provolatile = 'v'
	AND (p.proname = ANY (ARRAY(SELECT pg_catalog.json_array_elements_text($1::json)::name))
		OR p.proname = ANY (ARRAY(SELECT pg_catalog.json_array_elements_text($2::json)::name)) AND p.pronargs > 0
			AND (p.pronamespace = 'pg_catalog'::regnamespace
				OR NOT EXISTS (SELECT FROM pg_catalog.pg_attribute WHERE attname = p.proname)))
	AND (p.pronamespace = 'pg_catalog'::regnamespace
		OR NOT EXISTS (SELECT FROM pg_catalog.pg_proc own
			WHERE own.proname = p.proname AND own.pronamespace = 'pg_catalog'::regnamespace))
	LIMIT 1`

// checkNames refuses the harmful functions that a read-only transaction would allow, such as those that read the
// server's files, end sessions or reach other servers. It also refuses the tables that hold passwords.
func (s session) checkNames(ctx context.Context, statement guard.Statement) error {
	called, dotted := []string{}, []string{}
	for name := range statement.Names() {
		switch {
		case slices.Contains(secrets, name.Text):
			return guard.Would(guard.ReadsPasswords)
		case slices.Contains(runners, name.Text) && (name.Called || name.Dotted):
			return guard.Calls(name.Text)
		case slices.Contains(harmless, name.Text):
		case name.Called:
			called = append(called, name.Text)
		case name.Dotted:
			dotted = append(dotted, name.Text)
		}
	}
	if len(called)+len(dotted) == 0 {
		return nil
	}
	// Marshal cannot fail on a list of strings.
	first, _ := json.Marshal(called)
	second, _ := json.Marshal(dotted)
	found := s.ExecParams(ctx, firstVolatile, [][]byte{first, second}, nil, nil, nil).Read()
	if found.Err != nil {
		return explain(found.Err, false)
	}
	if len(found.Rows) > 0 {
		return guard.Calls(string(found.Rows[0][0]))
	}
	return nil
}
