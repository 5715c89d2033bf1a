package mysql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sqlqueryagent/backend/internal/source/guard"
	"sqlqueryagent/backend/internal/source/sqltoken"
)

// forbidden holds the prefixes of functions that do more than read, yet are allowed in a
// read-only transaction. It includes those of well-known plug-ins.
var forbidden = strings.Fields(
	`load_file get_lock release_lock release_all_locks nextval setval master_ source_pos_wait wait_for_executed
	sys_ service_ version_tokens_ keyring_ group_replication_ asynchronous_connection_ audit_ spider_
	mroonga_ http_ jfile_ jbin_file json_file bson_file`)

// checkWords refuses the harmful statements that a read-only transaction would allow. It
// returns the names that the statement calls, for checkRoutines to look up.
func checkWords(statement guard.Statement) (called []string, err error) {
	if slices.ContainsFunc(statement.Tokens, func(t sqltoken.Token) bool { return t.Is(":=") }) {
		return nil, guard.Would(guard.ChangesSetting)
	}
	isShow := statement.Tokens[0].Is("SHOW")
	for name := range statement.Names() {
		word, isKeyword := strings.ToLower(name.Text), name.Bare && !name.Dotted
		switch {
		case name.Bare && (word == "outfile" || word == "dumpfile"):
			return nil, guard.Would(guard.OpensFile)
		case isKeyword && (word == "for" && name.Next.Is("UPDATE", "SHARE") || word == "lock"):
			return nil, guard.Would(guard.LocksRows)
		case name.Bare && word == "into",
			isKeyword && !isShow && (word == "procedure" || word == "update" || word == "delete"):
			return nil, guard.Would(guard.Effect(word))
		case word == "mysql" && name.Next.Is("."),
			isShow && (word == "grants" || word == "create" && name.Next.Is("USER")):
			return nil, guard.Would(guard.ReadsPasswords)
		case name.Called &&
			slices.ContainsFunc(forbidden, func(prefix string) bool { return strings.HasPrefix(word, prefix) }):
			return nil, guard.Calls(word)
		case name.Called && !slices.Contains(called, word) && !isBuiltIn(name):
			called = append(called, word)
		}
	}
	return called, nil
}

// common holds frequent keywords and built-in functions, which spare most queries the look-up in
// checkRoutines. A stored function can have such a name only in quotes or after a dot.
var common = strings.Fields(
	`select from where and or not in as on join exists values using over by when then else union all
	coalesce round avg if ifnull nullif lower upper length concat abs year month date_format datediff`)

func isBuiltIn(name guard.Name) bool {
	return name.Bare && !name.Dotted && slices.Contains(common, name.Text)
}

// checkRoutines refuses calls of stored functions that are not declared to only
// read, since such a function may change settings or write files.
func checkRoutines(ctx context.Context, conn *sql.Conn, called []string) error {
	if len(called) == 0 {
		return nil
	}
	names := make([]string, len(called))
	for i, name := range called {
		names[i] = sqltoken.Quote(name)
	}
	var found string
	err := conn.QueryRowContext(ctx, fmt.Sprintf(`SELECT routine_name FROM information_schema.routines
		WHERE routine_type = 'FUNCTION' AND routine_name IN (%s) AND sql_data_access NOT IN ('NO SQL', 'READS SQL DATA')
		AND (is_deterministic = 'NO' OR sql_data_access = 'MODIFIES SQL DATA') LIMIT 1`,
		strings.Join(names, ", "))).Scan(&found)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil
	case err != nil:
		return explain(err)
	}
	return guard.Calls(found)
}
