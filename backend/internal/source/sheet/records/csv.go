package records

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

const chunkSize = 256 << 10

// Text reads a CSV or TSV file. Unlike encoding/csv, it keeps a line ending within
// quotes unchanged, and accepts a lone CR as a line ending.
type Text struct {
	*counted
	// Separator is the character between cells, whether it was given or detected.
	Separator byte

	decoder *decoder
	guessed bool
	// rest is the text that has been decoded but not yet parsed. ended is set if the file has nothing after it.
	rest   string
	ended  bool
	line   int
	cells  []string
	buffer []byte
}

// OpenText opens a text file. It detects the encoding and the separator, unless they are given.
func OpenText(path, encoding, separator string) (*Text, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	t, err := newText(&counted{ReadCloser: file, size: info.Size()}, encoding, separator)
	if err != nil {
		_ = file.Close()
	}
	return t, err
}

func newText(input *counted, encoding, separator string) (t *Text, err error) {
	t = &Text{counted: input, line: 1, guessed: encoding == ""}
	if t.decoder, err = newDecoder(input, encoding); err != nil {
		return nil, err
	}
	if err := t.fill(); err != nil {
		return nil, err
	}
	t.rest = strings.TrimPrefix(t.rest, "\uFEFF")
	head := t.rest[:min(len(t.rest), 1024)]
	if strings.Count(head, "\x00") > max(len(head)/10, 2) || strings.HasPrefix(head, "PK\x03\x04") {
		return nil, Flaw(
			"is not text that can be read as CSV. In your spreadsheet program, save it as “CSV UTF-8” or as .xlsx.")
	}
	// Some programs name the separator in a first line such as "sep=;", which Excel understands.
	first, size, _ := parse(t.rest, 0, t.ended, nil)
	if len(first) == 1 && len(first[0]) == len("sep=;") && strings.EqualFold(first[0][:4], "sep=") {
		t.Separator, t.rest, t.line = first[0][4], t.rest[size:], 2
	}
	if separator != "" {
		t.Separator = separator[0]
	} else if t.Separator == 0 {
		t.Separator = chooseSeparator(t.rest, t.ended)
	}
	return t, nil
}

// fill reads more of the file. It at least doubles t.rest, so that a long row is parsed only a few times.
func (t *Text) fill() error {
	if size := max(chunkSize, len(t.rest)); len(t.buffer) < size {
		t.buffer = make([]byte, size)
	}
	n, err := io.ReadFull(t.decoder, t.buffer)
	if t.ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); err != nil && !t.ended {
		return err
	}
	t.rest += string(t.buffer[:n])
	return nil
}

func (t *Text) Next() (Record, error) {
	for {
		if t.rest == "" && t.ended {
			return Record{}, io.EOF
		}
		cells, size, lines := parse(t.rest, t.Separator, t.ended, t.cells[:0])
		switch t.cells = cells; {
		case len(cells) > MaxColumns:
			return Record{}, tooWide(t.line)
		case size > 0:
			record := Record{Line: t.line, Cells: cells}
			t.rest, t.line = t.rest[size:], t.line+lines
			return record, nil
		case t.ended:
			return Record{}, Flaw(fmt.Sprintf("has a quotation mark in the row on line %d that is never closed. "+
				"Close or remove it, and save the file again.", t.line))
		case len(t.rest) > maxRowSize:
			return Record{}, Flaw(fmt.Sprintf("has a row of more than the %d MB allowed, on line %d. "+
				"Look there for a quotation mark that is never closed.", maxRowSize>>20, t.line))
		}
		if err := t.fill(); err != nil {
			return Record{}, err
		}
	}
}

func (t *Text) Remarks() []string {
	if t.guessed && t.decoder.name == "windows-1252" {
		return []string{
			"The file does not say how its letters are stored, and is read as Western European. " +
				"If accents look wrong, choose another encoding.",
		}
	}
	return nil
}

// parse reads the row at the start of s. The size is zero if the row does not end within s; ended says that s reaches
// the end of the file, which ends a row too. As in Excel, a quote counts only at the start of a cell.
func parse(s string, separator byte, ended bool, cells []string) (_ []string, size, lines int) {
	for at := 0; len(cells) <= MaxColumns; at++ {
		quoted, opening := "", at
		for opening < len(s) && s[opening] == ' ' && separator != ' ' {
			opening++
		}
		if opening < len(s) && s[opening] == '"' {
			if quoted, at = unquote(s, opening); at == 0 {
				return cells, 0, 0
			}
			lines += strings.Count(quoted, "\n")
		}
		start := at
		for at < len(s) && s[at] != separator && s[at] != '\n' && s[at] != '\r' {
			at++
		}
		switch cells = append(cells, quoted+s[start:at]); {
		case at == len(s) && ended:
			return cells, at, lines + 1
		case at == len(s), s[at:] == "\r" && !ended:
			return cells, 0, 0
		case strings.HasPrefix(s[at:], "\r\n"):
			return cells, at + 2, lines + 1
		case s[at] != separator:
			return cells, at + 1, lines + 1
		}
	}
	return cells, 0, 0
}

// unquote returns the quoted text that begins at s[opening], and the index after its
// closing quote. The index is zero if the quote is never closed.
func unquote(s string, opening int) (text string, end int) {
	doubled := false
	for end = opening + 1; ; end++ {
		next := strings.IndexByte(s[end:], '"')
		if next < 0 {
			return "", 0
		}
		if end += next + 1; end == len(s) || s[end] != '"' {
			break
		}
		doubled = true
	}
	if text = s[opening+1 : end-1]; doubled {
		text = strings.ReplaceAll(text, `""`, `"`)
	}
	return text, end
}
