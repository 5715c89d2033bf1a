// Package worker runs a database engine in child processes, because some queries
// cannot be interrupted and none may take the program down.
//
// The program holds a Pool; the child calls Serve. They exchange frames over the
// child's standard input and output, one request at a time:
//
//	query             -> [columns, rows...] end
//	any other request -> [answer] end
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

// MaxMessage is the largest size of a frame in bytes, and therefore of one row of a result.
const MaxMessage = 32 << 20

// greeting marks the start of the worker's frames. Anything that the process
// printed while starting comes before it, and is skipped.
const greeting = "\x00sql-agent worker 1\x00"

type frameKind byte

const (
	// frameQuery holds the statement to run.
	frameQuery frameKind = iota + 1
	// frameCatalog asks for the catalogue, and is empty.
	frameCatalog
	// frameStop asks the running request to end, and is empty.
	frameStop
	// frameColumns holds the names of the columns, as one row of text cells.
	frameColumns
	// frameRows holds the cells of one or more whole rows.
	frameRows
	// frameAnswer holds what was asked for, in JSON.
	frameAnswer
	// frameEnd ends an answer. It is empty on success, and otherwise holds a failure in JSON.
	frameEnd
	// framePlan holds a planRequest in JSON.
	framePlan
	// These three call the methods of a Loader.
	frameBeginTable
	frameCells
	frameEndTable
)

// headerSize is the size of what precedes a frame's payload: one byte for its kind, and four for its length.
const headerSize = 5

var errMalformed = errors.New("malformed message")

func writeFrame(w *bufio.Writer, kind frameKind, payload []byte) {
	header := binary.LittleEndian.AppendUint32(append(w.AvailableBuffer(), byte(kind)), uint32(len(payload)))
	// Errors are ignored here, because a bufio.Writer keeps the first one and Flush returns it.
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
		// Discard cannot fail after a successful Peek.
		_, _ = r.input.Discard(1)
	}
	return errMalformed
}
