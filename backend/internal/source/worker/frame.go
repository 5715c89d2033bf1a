// Package worker runs a database engine in child processes, because some queries
// cannot be interrupted and none may take the program down.
//
// The program holds a Pool; the child calls Serve. They exchange frames over the
// child's standard input and output, one request at a time:
//
//	query   -> [columns, rows...] end
//	catalog -> [tables] end
//
// A stop frame asks the running request to reach its end frame early.
package worker

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"slices"
)

// MaxMessage caps a frame, and with it one row of a result.
const MaxMessage = 32 << 20

// greeting opens the worker's output. Whatever the program printed while it started comes before it.
const greeting = "\x00sql-agent worker 1\x00"

type frameKind byte

const (
	frameQuery   frameKind = iota + 1 // the statement
	frameCatalog                      // empty
	frameStop                         // empty
	frameColumns                      // the names, as one row of text cells
	frameRows                         // the cells of whole rows
	frameTables                       // a source.Catalog in JSON
	frameEnd                          // empty, or a failure in JSON
)

// A frame is its kind, the length of its payload in four bytes, and the payload.
const headerSize = 5

var errMalformed = errors.New("malformed message")

func writeFrame(w *bufio.Writer, kind frameKind, payload []byte) {
	header := binary.LittleEndian.AppendUint32(append(w.AvailableBuffer(), byte(kind)), uint32(len(payload)))
	// A bufio.Writer keeps its first error for Flush.
	_, _ = w.Write(header)
	_, _ = w.Write(payload)
}

type frameReader struct {
	input  *bufio.Reader
	buffer []byte
}

func newFrameReader(input io.Reader) *frameReader {
	return &frameReader{input: bufio.NewReader(input)}
}

// next returns a frame whose payload is valid until the following call.
func (r *frameReader) next() (frameKind, []byte, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r.input, header[:]); err != nil {
		return 0, nil, err
	}
	size := binary.LittleEndian.Uint32(header[1:])
	if size > MaxMessage {
		return 0, nil, errMalformed
	}
	r.buffer = slices.Grow(r.buffer[:0], int(size))[:size]
	_, err := io.ReadFull(r.input, r.buffer)
	return frameKind(header[0]), r.buffer, err
}

func (r *frameReader) skipToGreeting() error {
	const maxNoise = 1 << 20
	for range maxNoise {
		ahead, err := r.input.Peek(len(greeting))
		if err != nil {
			return err
		}
		if string(ahead) == greeting {
			_, err = r.input.Discard(len(greeting))
			return err
		}
		_, _ = r.input.Discard(1) // cannot fail after Peek
	}
	return errMalformed
}
