package result

import (
	"encoding/binary"
	"fmt"
	"os"
	"sort"

	"sqlqueryagent/backend/internal/source"
)

const blockSize = 64 << 10

// spool stores rows in blocks. The last block stays in memory, so a small result never
// touches the disk. A cell is encoded as its kind, its length and its text.
type spool struct {
	dir     string
	file    *os.File
	blocks  []block
	written int64
	tail    []byte
	// tailRow is the index of the first row in tail.
	tailRow int
	rows    int
}

type block struct {
	firstRow, endRow int
	offset           int64
	length           int
}

func (s *spool) size() int64 { return s.written + int64(len(s.tail)) }

func (s *spool) append(row []source.Value) error {
	if len(s.tail) >= blockSize {
		if err := s.flush(); err != nil {
			return err
		}
	}
	s.tail = appendRow(s.tail, row)
	s.rows++
	return nil
}

func (s *spool) flush() error {
	if s.file == nil {
		if err := os.MkdirAll(s.dir, 0o700); err != nil {
			return err
		}
		file, err := createScratch(s.dir)
		if err != nil {
			return err
		}
		s.file = file
	}
	if _, err := s.file.WriteAt(s.tail, s.written); err != nil {
		return err
	}
	s.blocks = append(s.blocks, block{s.tailRow, s.rows, s.written, len(s.tail)})
	s.written += int64(len(s.tail))
	s.tail, s.tailRow = s.tail[:0], s.rows
	return nil
}

func (s *spool) read(offset, limit, width int) ([][]source.Value, error) {
	rows := [][]source.Value{}
	next := sort.Search(len(s.blocks), func(i int) bool { return s.blocks[i].endRow > offset })
	for ; next <= len(s.blocks) && len(rows) < limit; next++ {
		data, row := s.tail, s.tailRow
		if next < len(s.blocks) {
			stored := s.blocks[next]
			data, row = make([]byte, stored.length), stored.firstRow
			if _, err := s.file.ReadAt(data, stored.offset); err != nil {
				return nil, fmt.Errorf("read stored rows: %w", err)
			}
		}
		for ; len(data) > 0 && len(rows) < limit; row++ {
			var values []source.Value
			if values, data = decodeRow(data, width); row >= offset {
				rows = append(rows, values)
			}
		}
	}
	return rows, nil
}

func appendRow(data []byte, row []source.Value) []byte {
	for _, value := range row {
		data = append(data, byte(value.Kind))
		data = binary.AppendUvarint(data, uint64(len(value.Text)))
		data = append(data, value.Text...)
	}
	return data
}

func decodeRow(data []byte, width int) (row []source.Value, rest []byte) {
	row = make([]source.Value, width)
	for i := range row {
		length, size := binary.Uvarint(data[1:])
		start := 1 + size
		end := start + int(length)
		row[i] = source.Value{Kind: source.Kind(data[0]), Text: string(data[start:end])}
		data = data[end:]
	}
	return row, data
}

func (s *spool) discard() {
	if s.file != nil {
		_ = s.file.Close()
	}
	*s = spool{}
}
