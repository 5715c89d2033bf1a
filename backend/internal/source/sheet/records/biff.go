package records

import (
	"encoding/binary"
	"unicode/utf16"
)

// biffRecord is one record of an Excel 97–2003 workbook, with the records that continue it. Reading past its end gives
// zeros, and sets short.
type biffRecord struct {
	kind  int
	data  []byte
	more  [][]byte
	short bool
}

const continuing = 0x3C

// nextRecord cuts the first record off a stream. Its kind is -1 if the stream ends within it.
func nextRecord(stream []byte) (record *biffRecord, rest []byte) {
	for len(stream) >= 4 {
		kind, end := int(binary.LittleEndian.Uint16(stream)), 4+int(binary.LittleEndian.Uint16(stream[2:]))
		if end > len(stream) || record != nil && kind != continuing {
			break
		}
		if record == nil {
			record = &biffRecord{kind: kind, data: stream[4:end]}
		} else {
			record.more = append(record.more, stream[4:end])
		}
		stream = stream[end:]
	}
	if record == nil {
		record = &biffRecord{kind: -1}
	}
	return record, stream
}

// advance moves on to the next continuation if the present one is used up, and reports whether it did.
func (r *biffRecord) advance() bool {
	if len(r.data) > 0 || len(r.more) == 0 {
		return false
	}
	r.data, r.more = r.more[0], r.more[1:]
	return true
}

// bits reads a little-endian number of some bytes.
func (r *biffRecord) bits(size int) (n uint64) {
	for i := 0; i < size && !r.short; i++ {
		if r.advance(); len(r.data) == 0 {
			r.short = true
		} else {
			n, r.data = n|uint64(r.data[0])<<(8*i), r.data[1:]
		}
	}
	return n
}

func (r *biffRecord) number(size int) int { return int(r.bits(size)) }

// text reads a string whose length takes some bytes. Its characters have one byte or two, which each continuation
// within it says anew.
func (r *biffRecord) text(lengthSize int) string {
	const wide, phonetic, rich = 1, 4, 8
	length, flags, trailing := r.number(lengthSize), r.number(1), 0
	if flags&rich != 0 {
		trailing += 4 * r.number(2)
	}
	if flags&phonetic != 0 {
		trailing += r.number(4)
	}
	units := make([]uint16, 0, min(length, len(r.data)))
	for len(units) < length && !r.short {
		if r.advance() {
			flags = r.number(1)
		}
		units = append(units, uint16(r.bits(1+flags&wide)))
	}
	r.bits(trailing)
	return string(utf16.Decode(units))
}
