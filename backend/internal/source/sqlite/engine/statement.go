package engine

import (
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"sqlqueryagent/backend/internal/source/worker"
)

type statement struct {
	conn   *conn
	handle uintptr
}

// query runs the caller's statement, if the guard allows it, and sends its rows.
func (c *conn) query(sql string, result *worker.Result) error {
	s, err := c.prepareRead(sql)
	if err != nil {
		return err
	}
	defer s.close()

	columns := s.columnNames()
	if err := result.Begin(columns, c.file.verify); err != nil {
		return err
	}
	var row worker.Row
	running.stepping = true
	err = s.run(func(s *statement) error {
		if err := s.readRow(&row, len(columns)); err != nil {
			return err
		}
		return result.Add(&row)
	})
	if err != nil {
		return err
	}
	return result.Flush()
}

// run calls visit at each row.
func (s *statement) run(visit func(*statement) error) error {
	for {
		switch code := lib.Xsqlite3_step(s.conn.tls, s.handle); code {
		case lib.SQLITE_ROW:
			if err := visit(s); err != nil {
				return err
			}
		case lib.SQLITE_DONE:
			return nil
		default:
			return s.conn.check(code)
		}
	}
}

// close releases the statement's lock on the file. It does nothing for a nil statement.
func (s *statement) close() {
	if s != nil {
		lib.Xsqlite3_finalize(s.conn.tls, s.handle)
	}
}

func (s *statement) columnNames() []string {
	names := make([]string, lib.Xsqlite3_column_count(s.conn.tls, s.handle))
	for i := range names {
		names[i] = libc.GoString(lib.Xsqlite3_column_name(s.conn.tls, s.handle, int32(i)))
	}
	return names
}

func (s *statement) readRow(row *worker.Row, width int) error {
	tls := s.conn.tls
	row.Reset()
	for i := range int32(width) {
		value := lib.Xsqlite3_column_value(tls, s.handle, i)
		switch lib.Xsqlite3_value_type(tls, value) {
		case lib.SQLITE_INTEGER:
			row.Integer(lib.Xsqlite3_value_int64(tls, value))
		case lib.SQLITE_FLOAT:
			row.Real(lib.Xsqlite3_value_double(tls, value))
		case lib.SQLITE_BLOB:
			row.Blob(int(lib.Xsqlite3_value_bytes(tls, value)))
		case lib.SQLITE_TEXT:
			text, ok := textOf(tls, value)
			if !ok {
				return worker.OutOfMemory()
			}
			row.Text(text)
		default:
			row.Null()
		}
	}
	return nil
}

// textOf returns the text of a value that is not NULL. The bytes are valid only until
// the statement's next step. It reports false if memory ran out.
func textOf(tls *libc.TLS, value uintptr) ([]byte, bool) {
	address := lib.Xsqlite3_value_text(tls, value)
	return view[byte](address, int(lib.Xsqlite3_value_bytes(tls, value))), address != 0
}

func (s *statement) text(column int32) string {
	return libc.GoString(lib.Xsqlite3_column_text(s.conn.tls, s.handle, column))
}

func (s *statement) integer(column int32) int {
	return int(lib.Xsqlite3_column_int(s.conn.tls, s.handle, column))
}
