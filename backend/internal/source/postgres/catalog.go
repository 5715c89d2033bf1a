package postgres

import "sqlqueryagent/backend/internal/source"

// usable is a FROM clause for the tables that the account can read. It leaves out
// partitions, which are read through their parent.
const usable = `
	pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
		AND n.nspname !~ '^(pg_|information_schema$)'
		AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')`

// Listing waits for no lock: it reads only system tables, and does without views' definitions while a table is locked.
// A view, a partitioned or foreign table, or a table of more than 100 MB is costly.
func (engine) Listing() source.Listing {
	return source.Listing{
		Tables: `SELECT n.nspname, c.relname, pg_table_is_visible(c.oid), c.relkind = 'v',
				obj_description(c.oid, 'pg_class'),
				(SELECT coalesce(string_agg(DISTINCT quote_ident(used.relname), ' '), ' ') FROM pg_catalog.pg_rewrite r
					LEFT JOIN pg_catalog.pg_depend d ON d.objid = r.oid AND d.classid = 'pg_rewrite'::regclass
						AND d.refobjid <> c.oid
					LEFT JOIN pg_catalog.pg_class used ON used.oid = d.refobjid
					WHERE r.ev_class = c.oid AND r.ev_type = '1' GROUP BY r.oid),
				c.relkind IN ('p', 'v', 'f') OR c.relpages > 12800,
				CASE WHEN c.relkind = 'v' AND NOT EXISTS (SELECT FROM pg_catalog.pg_locks
					WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock') THEN pg_get_viewdef(c.oid, true) END
			FROM` + usable,
		Columns: `SELECT n.nspname, c.relname, a.attname, format_type(a.atttypid, a.atttypmod),
				EXISTS (SELECT FROM pg_catalog.pg_index i
					WHERE i.indrelid = c.oid AND i.indisprimary AND a.attnum = ANY (i.indkey)),
				a.attnotnull, col_description(c.oid, a.attnum), a.attgenerated <> ''
			FROM` + usable +
			` JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
			WHERE has_column_privilege(c.oid, a.attnum, 'SELECT') ORDER BY c.oid, a.attnum`,
		Keys: `SELECT n.nspname, c.relname, k.oid, a.attname, pn.nspname, p.relname, pa.attname
			FROM` + usable + ` JOIN pg_catalog.pg_constraint k ON k.conrelid = c.oid AND k.contype = 'f'
			CROSS JOIN unnest(k.conkey, k.confkey) WITH ORDINALITY AS pair(child, parent, place)
			JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = pair.child
			JOIN pg_catalog.pg_class p ON p.oid = k.confrelid JOIN pg_catalog.pg_namespace pn ON pn.oid = p.relnamespace
			JOIN pg_catalog.pg_attribute pa ON pa.attrelid = p.oid AND pa.attnum = pair.parent
			ORDER BY k.oid, pair.place`,
		Zone: "SELECT current_setting('TimeZone')",
	}
}
