package engine

import (
	"errors"
	"slices"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// This is the virtual table module that stands in for FTS3 and FTS4. It reads with statements on the same
// connection, so the authorizer judges each column that it reads, as it does for any query.

// oldSearchModule is a package-level variable because SQLite holds a pointer to it.
var oldSearchModule lib.Tsqlite3_module

// The tables and cursors that SQLite holds are in C memory. These are their Go halves, by address.
var (
	oldSearchTables  = map[uintptr]*oldSearchTable{}
	oldSearchCursors = map[uintptr]*oldSearchCursor{}
)

type oldSearchTable struct {
	oldSearchLayout
	conn    *conn
	address uintptr
	// reading is set while a row is being fetched, to catch a table whose text comes from itself.
	reading bool
}

type oldSearchCursor struct {
	table *oldSearchTable
	rows  *statement
	// clauses are those with which rows was compiled.
	clauses string
	ended   bool
}

func (c *conn) addOldSearchModules() error {
	oldSearchModule = lib.Tsqlite3_module{
		FiVersion: 3, FxShadowName: callback(isOldSearchEnding),
		// With a creating function that differs from the connecting one, the module's name is not a table too.
		FxCreate: callback(refuseToCreate), FxConnect: callback(connectOldSearch), FxBestIndex: callback(planOldSearch),
		FxDisconnect: callback(disconnectOldSearch), FxDestroy: callback(disconnectOldSearch),
		FxOpen: callback(openOldSearch), FxClose: callback(closeOldSearch),
		FxFilter: callback(startOldSearch), FxNext: callback(advanceOldSearch), FxEof: callback(hasOldSearchEnded),
		FxColumn: callback(readOldSearchColumn), FxRowid: callback(readOldSearchRowID),
	}
	for _, module := range oldSearchModules {
		name, pop := pushString(c.tls, module)
		code := lib.Xsqlite3_create_module_v2(c.tls, c.db, name, addressOf(&oldSearchModule), 0, 0)
		pop()
		if err := c.check(code); err != nil {
			return err
		}
	}
	return nil
}

func isOldSearchEnding(_ *libc.TLS, ending uintptr) int32 {
	return libc.Bool32(slices.Contains(oldSearchEndings, foldName(libc.GoString(ending))))
}

func refuseToCreate(*libc.TLS, uintptr, uintptr, int32, uintptr, uintptr, uintptr) int32 {
	return lib.SQLITE_READONLY
}

func connectOldSearch(tls *libc.TLS, db, _ uintptr, count int32, values, out, message uintptr) int32 {
	// The arguments begin with the names of the module, the database and the table.
	var arguments []string
	for _, value := range view[uintptr](values, int(count)) {
		arguments = append(arguments, libc.GoString(value))
	}
	c, name := &conn{tls: tls, db: db}, arguments[2]
	layout, err := c.layoutOf(arguments[0], name, arguments[3:])
	if err == nil {
		declaration, pop := pushString(tls, layout.declaration(name))
		err = c.check(lib.Xsqlite3_declare_vtab(tls, db, declaration))
		pop()
	}
	if err != nil {
		*at[uintptr](message) = allocateString(tls, err.Error())
		return lib.SQLITE_ERROR
	}
	// An innocuous table may be used by the file's views too.
	lib.Xsqlite3_vtab_config(tls, db, lib.SQLITE_VTAB_INNOCUOUS, 0)
	address := allocate[lib.Tsqlite3_vtab](tls)
	if *at[uintptr](out) = address; address == 0 {
		return lib.SQLITE_NOMEM
	}
	oldSearchTables[address] = &oldSearchTable{oldSearchLayout: layout, conn: c, address: address}
	return lib.SQLITE_OK
}

func disconnectOldSearch(tls *libc.TLS, table uintptr) int32 {
	delete(oldSearchTables, table)
	lib.Xsqlite3_free(tls, table)
	return lib.SQLITE_OK
}

var comparisons = map[uint8]string{
	lib.SQLITE_INDEX_CONSTRAINT_EQ: "=", lib.SQLITE_INDEX_CONSTRAINT_GT: ">", lib.SQLITE_INDEX_CONSTRAINT_GE: ">=",
	lib.SQLITE_INDEX_CONSTRAINT_LT: "<", lib.SQLITE_INDEX_CONSTRAINT_LE: "<=",
}

// planOldSearch passes on conditions and order on the row's id, so that a join does not read the whole table for
// each row. The plan is the clauses to add to the table's query.
func planOldSearch(tls *libc.TLS, table, request uintptr) int32 {
	plan := at[lib.Tsqlite3_index_info](request)
	docid := int32(len(oldSearchTables[table].columns) + 1)
	isID := func(column int32) bool { return column < 0 || column == docid }
	usage := view[lib.Tsqlite3_index_constraint_usage](plan.FaConstraintUsage, int(plan.FnConstraint))
	clauses, used, rows := " WHERE 1", int32(0), 1e6
	for i, condition := range view[lib.Tsqlite3_index_constraint](plan.FaConstraint, int(plan.FnConstraint)) {
		operator := comparisons[condition.Fop]
		if operator != "" && condition.Fusable != 0 && isID(condition.FiColumn) {
			used++
			usage[i].FargvIndex, usage[i].Fomit = used, 1
			clauses += " AND t.rowid " + operator + " ?"
			if rows /= 2; operator == "=" {
				rows = 1
			}
		}
	}
	order := view[lib.Tsqlite3_index_orderby](plan.FaOrderBy, int(plan.FnOrderBy))
	if len(order) == 1 && isID(order[0].FiColumn) {
		plan.ForderByConsumed = 1
		if clauses += " ORDER BY t.rowid"; order[0].Fdesc != 0 {
			clauses += " DESC"
		}
	}
	plan.FestimatedCost, plan.FestimatedRows = rows, int64(max(rows, 1))
	if plan.FidxStr, plan.FneedToFreeIdxStr = allocateString(tls, clauses), 1; plan.FidxStr == 0 {
		return lib.SQLITE_NOMEM
	}
	return lib.SQLITE_OK
}

func openOldSearch(tls *libc.TLS, table, out uintptr) int32 {
	address := allocate[lib.Tsqlite3_vtab_cursor](tls)
	if *at[uintptr](out) = address; address == 0 {
		return lib.SQLITE_NOMEM
	}
	oldSearchCursors[address] = &oldSearchCursor{table: oldSearchTables[table]}
	return lib.SQLITE_OK
}

func closeOldSearch(tls *libc.TLS, cursor uintptr) int32 {
	oldSearchCursors[cursor].rows.close()
	delete(oldSearchCursors, cursor)
	lib.Xsqlite3_free(tls, cursor)
	return lib.SQLITE_OK
}

func startOldSearch(tls *libc.TLS, cursor uintptr, _ int32, plan uintptr, count int32, values uintptr) int32 {
	c := oldSearchCursors[cursor]
	if c.table.reading {
		return c.table.fail(&sqliteError{lib.SQLITE_ERROR, "a search table takes its text from itself"})
	}
	if clauses := libc.GoString(plan); c.rows == nil || clauses != c.clauses {
		c.rows.close()
		var err error
		if c.rows, _, err = c.table.conn.prepare(c.table.selection() + clauses); err != nil {
			return c.table.fail(err)
		}
		c.clauses = clauses
	}
	lib.Xsqlite3_reset(tls, c.rows.handle)
	for i, value := range view[uintptr](values, int(count)) {
		if code := lib.Xsqlite3_bind_value(tls, c.rows.handle, int32(i+1), value); code != lib.SQLITE_OK {
			return code
		}
	}
	return advanceOldSearch(tls, cursor)
}

func advanceOldSearch(tls *libc.TLS, cursor uintptr) int32 {
	c := oldSearchCursors[cursor]
	c.table.reading = true
	code := lib.Xsqlite3_step(tls, c.rows.handle)
	c.table.reading, c.ended = false, code != lib.SQLITE_ROW
	if code != lib.SQLITE_ROW && code != lib.SQLITE_DONE {
		return c.table.fail(c.table.conn.check(code))
	}
	return lib.SQLITE_OK
}

func hasOldSearchEnded(_ *libc.TLS, cursor uintptr) int32 {
	return libc.Bool32(oldSearchCursors[cursor].ended)
}

func readOldSearchColumn(tls *libc.TLS, cursor, context uintptr, column int32) int32 {
	c := oldSearchCursors[cursor]
	if int(column) == len(c.table.columns) {
		// This column serves only searches. As NULL, it would make a condition on it match nothing in silence.
		call{tls, context}.fail("unable to use function MATCH in the requested context")
	} else {
		lib.Xsqlite3_result_value(tls, context, lib.Xsqlite3_column_value(tls, c.rows.handle, column))
	}
	return lib.SQLITE_OK
}

func readOldSearchRowID(tls *libc.TLS, cursor, out uintptr) int32 {
	c := oldSearchCursors[cursor]
	*at[int64](out) = lib.Xsqlite3_column_int64(tls, c.rows.handle, int32(len(c.table.columns)+1))
	return lib.SQLITE_OK
}

// fail hands SQLite the error of an inner statement, and returns its code.
func (t *oldSearchTable) fail(err error) int32 {
	message := &at[lib.Tsqlite3_vtab](t.address).FzErrMsg
	lib.Xsqlite3_free(t.conn.tls, *message)
	*message = allocateString(t.conn.tls, err.Error())
	if failure, ok := errors.AsType[*sqliteError](err); ok {
		return failure.code
	}
	return lib.SQLITE_ERROR
}
