package worker

import (
	"bufio"
	"bytes"
	"errors"
	"testing"
	"unicode/utf8"

	"sqlqueryagent/backend/internal/source"
)

// strictSink fails the test if it is used against the contract of a source.Sink.
type strictSink struct {
	t     *testing.T
	width int
}

func (s *strictSink) Begin(columns []string) error {
	if s.width != 0 {
		s.t.Error("Begin came twice")
	}
	s.width = len(columns)
	return nil
}

func (s *strictSink) Row(row []source.Value) error {
	if len(row) != s.width || cap(row) != s.width {
		s.t.Errorf("got %d cells with room for %d, under %d columns", len(row), cap(row), s.width)
	}
	for _, cell := range row {
		if !cell.Kind.IsKnown() || !utf8.ValidString(cell.Text) {
			s.t.Errorf("got the cell %#v", cell)
		}
	}
	return nil
}

func FuzzFrames(f *testing.F) {
	var names, row Row
	names.Text([]byte("a"))
	row.Null()
	row.Integer(-1)
	row.Real(0.5)
	row.Text([]byte("\xc3("))
	row.Blob(9)
	row.Exact([]byte("1.10"))
	row.Boolean(true)
	var stream bytes.Buffer
	w := bufio.NewWriter(&stream)
	writeFrame(w, frameColumns, names.cells)
	writeFrame(w, frameRows, row.cells)
	writeFrame(w, frameEnd, encodeFailure(OutOfMemory()))
	w.Flush()
	f.Add(stream.Bytes())

	f.Fuzz(func(t *testing.T, stream []byte) {
		frames, decoder := newFrameReader(bytes.NewReader(stream)), resultDecoder{sink: &strictSink{t: t}}
		for {
			kind, payload, err := frames.next()
			if err != nil {
				return
			}
			if kind == frameEnd && (decodeFailure(payload) == nil) != (len(payload) == 0) {
				t.Errorf("%q was taken as success", payload)
			}
			// The error does not matter here. The sink checks whatever gets through.
			_ = decoder.receive(kind, payload)
		}
	})
}

func TestOversizedFrameIsNotRead(t *testing.T) {
	_, _, err := newFrameReader(bytes.NewReader([]byte{byte(frameRows), 0xff, 0xff, 0xff, 0xff})).next()
	if !errors.Is(err, errMalformed) {
		t.Errorf("got %v", err)
	}
}
