package result

import (
	"context"
	"encoding/binary"
	"fmt"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source"
)

// Copy holds the first rows of a result, in the form in which they are saved between runs of the program.
type Copy struct {
	SQL     string
	Columns []string
	// Rows holds the rows in the spool's encoding. Saved copies depend on that encoding, so it must not change.
	Rows []byte
	// Count is the number of rows in Rows. It is not saved.
	Count int
	// Notice says why some of the query's rows are missing. It is empty if none are.
	Notice string
}

// Copy takes as many rows as fit both limits. The result must have ended.
func (r *Result) Copy(maxRows, maxBytes int) (Copy, error) {
	taken := Copy{SQL: r.SQL, Columns: r.Columns}
	err := source.Feed(r.Feed).Each(context.Background(), func([]string) error { return nil },
		func(row []source.Value) error {
			longer := appendRow(taken.Rows, row)
			if taken.Count == maxRows || len(longer) > maxBytes {
				return source.ErrEnough
			}
			taken.Rows, taken.Count = longer, taken.Count+1
			return nil
		})
	page, _ := r.Page(0, 0)
	if taken.Notice = page.Notice; taken.Count < page.Total {
		of := map[bool]string{false: "at least "}[page.Whole()] + words.Count(page.Total, "row")
		taken.Notice = fmt.Sprintf("This saved copy has the first %s of %s. "+
			"Sorting, filtering and exporting read the database as it is now.", words.Number(taken.Count), of)
	}
	return taken, err
}

// isWhole reports whether Rows decodes into complete rows. It is false for a copy that was damaged on disk.
func (c Copy) isWhole() bool {
	cells := 0
	for data := c.Rows; len(data) > 0; cells++ {
		length, size := binary.Uvarint(data[1:])
		if !source.Kind(data[0]).IsKnown() || size <= 0 || length > uint64(len(data)-1-size) {
			return false
		}
		data = data[1+size+int(length):]
	}
	return len(c.Columns) > 0 && cells%len(c.Columns) == 0
}

// Restore turns a copy back into a Result. It returns ErrGone if the copy is damaged.
func (c Copy) Restore(id, dir string) (*Result, error) {
	if !c.isWhole() {
		return nil, ErrGone
	}
	r := &Result{
		ID: id, SQL: c.SQL, Columns: c.Columns, cancel: func() {}, ended: make(chan struct{}), spool: spool{dir: dir},
		notice: c.Notice,
	}
	close(r.ended)
	for data := c.Rows; len(data) > 0; {
		var row []source.Value
		row, data = decodeRow(data, len(c.Columns))
		if err := r.spool.append(row); err != nil {
			r.Close()
			return nil, err
		}
	}
	return r, nil
}
