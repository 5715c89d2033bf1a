package records

import (
	"bufio"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// decoder converts a file to UTF-8. charset.DetermineEncoding looks at only a kilobyte, so the decoder
// waits to call it until the first byte that is not ASCII, however late that comes.
type decoder struct {
	input *bufio.Reader
	// name is the name of the encoding. It and decoded are unset until the encoding is known.
	name    string
	decoded io.Reader
}

func newDecoder(input io.Reader, label string) (*decoder, error) {
	d := &decoder{input: bufio.NewReaderSize(input, chunkSize)}
	if label != "" {
		encoding, name := charset.Lookup(label)
		if encoding == nil {
			return nil, Flaw("cannot be read as “" + label + "”, which is no known encoding. " +
				"Choose one such as utf-8 or windows-1250.")
		}
		d.name, d.decoded = name, encoding.NewDecoder().Reader(d.input)
	}
	return d, nil
}

func (d *decoder) Read(p []byte) (int, error) {
	if d.decoded != nil {
		return d.decoded.Read(p)
	}
	ahead, _ := d.input.Peek(min(len(p), chunkSize))
	switch plain := slices.IndexFunc(ahead, func(b byte) bool { return b >= utf8.RuneSelf }); {
	case plain < 0:
		return d.input.Read(p[:max(len(ahead), min(len(p), 1))])
	case plain > 0:
		return d.input.Read(p[:plain])
	}
	ahead, _ = d.input.Peek(1024)
	// A newline is added because DetermineEncoding ignores the last character as
	// possibly cut short, even when the file really ends there.
	encoding, name, _ := charset.DetermineEncoding(append(slices.Clone(ahead), '\n'), "")
	d.name, d.decoded = name, encoding.NewDecoder().Reader(d.input)
	return d.decoded.Read(p)
}
