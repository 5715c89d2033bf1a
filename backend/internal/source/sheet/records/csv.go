package records

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"sqlqueryagent/backend/internal/base/words"
)

const chunkSize = 256 << 10

// Text reads a CSV or TSV file. Unlike encoding/csv, it keeps a line ending within quotes unchanged, accepts a lone CR
// as a line ending, and does not let a stray quote swallow the rows after it.
type Text struct {
	*decoded
	syntax

	// rest is the text that has been decoded but not yet parsed.
	rest   string
	line   int
	cells  []string
	buffer []byte
	// strays counts the rows with a quote that is not closed, and firstStray is the line of the first.
	strays, firstStray int
	// swallowing is the first line on which a quoted cell holds what look like whole rows, or zero.
	swallowing int
}

// syntax is how a text is split into cells.
type syntax struct {
	// Separator is the character between cells, whether it was given or detected.
	Separator byte
	// escapes is set if a backslash escapes a quote, as MySQL and PHP write it.
	escapes bool
	// ended is set if the text at hand reaches the end of the file.
	ended bool
}

func newText(input *decoded, separator string) (*Text, error) {
	t := &Text{decoded: input, line: 1}
	if err := t.fill(); err != nil {
		return nil, err
	}
	head := t.rest[:min(len(t.rest), 1024)]
	if strings.Count(head, "\x00") > max(len(head)/10, 2) || strings.HasPrefix(head, zipMark) {
		return nil, Flaw(
			"is not text that can be read as CSV. In your spreadsheet program, save it as “CSV UTF-8” or as .xlsx.")
	}
	// Some programs name the separator in a first line such as "sep=;", which Excel understands.
	first := t.parse(t.rest, nil)
	if cells := first.cells; len(cells) == 1 && len(cells[0]) == len("sep=;") &&
		strings.EqualFold(cells[0][:4], "sep=") {
		t.Separator, t.rest, t.line = cells[0][4], t.rest[first.size:], 2
	}
	if separator != "" {
		t.Separator = separator[0]
	} else if t.Separator == 0 {
		t.Separator = chooseSeparator(t.rest, t.syntax)
	}
	return t, nil
}

// escapedQuote matches a quote after a backslash that cannot be the end of a cell, nor half of a doubled quote.
var escapedQuote = regexp.MustCompile(`\\"(?:[^",;|\t\r\n ]| +[^ ,;|\t\r\n])`)

// fill reads more of the file. It at least doubles t.rest, so that a long row is parsed only a few times.
func (t *Text) fill() error {
	if size := max(chunkSize, len(t.rest)); len(t.buffer) < size {
		t.buffer = make([]byte, size)
	}
	n, err := io.ReadFull(t.decoded, t.buffer)
	if t.ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); err != nil && !t.ended {
		return err
	}
	t.rest += string(t.buffer[:n])
	if !t.escapes && strings.Contains(t.rest, `\"`) {
		closings := strings.Count(t.rest, `\""`)
		t.escapes = escapedQuote.MatchString(t.rest) || closings > 0 && closings == strings.Count(t.rest, `""`)
	}
	return nil
}

func (t *Text) Next() (Record, error) {
	for {
		if t.rest == "" && t.ended {
			return Record{}, io.EOF
		}
		row := t.parse(t.rest, t.cells[:0])
		switch t.cells = row.cells; {
		case len(row.cells) > MaxColumns:
			return Record{}, tooWide(t.line)
		case row.size > 0:
			record := Record{Line: t.line, Cells: row.cells}
			t.notice(row)
			t.rest, t.line = t.rest[row.size:], t.line+row.lines
			return record, nil
		case len(t.rest) > maxRowSize:
			return Record{}, Flaw(fmt.Sprintf("has a row of more than the %d MB allowed, on line %d. "+
				"Look there for a quotation mark that is never closed.", maxRowSize>>20, t.line))
		}
		if err := t.fill(); err != nil {
			return Record{}, err
		}
	}
}

// notice keeps what Remarks says of a row's quotes.
func (t *Text) notice(row parsed) {
	if row.hasStray {
		if t.strays++; t.strays == 1 {
			t.firstStray = t.line
		}
	}
	if row.lines < 3 || len(row.cells) < 3 || t.swallowing > 0 {
		return
	}
	for line := range strings.Lines(t.rest[:row.size]) {
		if strings.Count(line, string(rune(t.Separator))) != len(row.cells)-1 {
			return
		}
	}
	t.swallowing = t.line
}

func (t *Text) Remarks() []string {
	remarks := t.decoded.Remarks()
	if t.strays > 0 {
		remarks = append(remarks, fmt.Sprintf("A quotation mark is never closed in %s, the first on line %d. "+
			"It is read as part of the text. Check that the file is whole.", words.Count(t.strays,
			"row"), t.firstStray))
	}
	if t.swallowing > 0 {
		remarks = append(remarks, fmt.Sprintf("A value in quotation marks that begins on line %d holds lines that "+
			"look "+
			"like rows. If they are, remove the mark that opens it.", t.swallowing))
	}
	return remarks
}

// parsed is a row of text. Its size, in bytes, is zero if the row does not end within the text at hand.
type parsed struct {
	cells       []string
	size, lines int
	hasStray    bool
}

// parse reads the row at the start of s, and appends its cells. As in Excel, a quote counts only at the start of a
// cell.
func (x syntax) parse(s string, cells []string) parsed {
	row := parsed{lines: 1}
	for at := 0; len(cells) <= MaxColumns; at++ {
		quoted, opening := "", at
		for opening < len(s) && s[opening] == ' ' && x.Separator != ' ' {
			opening++
		}
		if opening < len(s) && s[opening] == '"' {
			text, end := x.unquote(s, opening)
			switch lines := strings.Count(text, "\n"); {
			case end == 0 && !x.ended:
				return parsed{cells: cells}
			case end == 0, (lines > 0 || strings.Contains(text, "\r")) && !x.endsCell(s[end:]):
				row.hasStray = true
			default:
				quoted, at, row.lines = text, end, row.lines+lines
			}
		}
		start := at
		for at < len(s) && s[at] != x.Separator && s[at] != '\n' && s[at] != '\r' {
			at++
		}
		text := s[start:at]
		if quoted != "" {
			text = quoted + text
		}
		switch cells = append(cells, text); {
		case at == len(s) && x.ended:
			row.size = at
		case at == len(s), s[at:] == "\r" && !x.ended:
		case strings.HasPrefix(s[at:], "\r\n"):
			row.size = at + 2
		case s[at] != x.Separator:
			row.size = at + 1
		default:
			continue
		}
		break
	}
	row.cells = cells
	return row
}

func (x syntax) endsCell(rest string) bool {
	if x.Separator != ' ' {
		rest = strings.TrimLeft(rest, " ")
	}
	return rest == "" || rest[0] == x.Separator || rest[0] == '\n' || rest[0] == '\r'
}

var (
	undoubled = strings.NewReplacer(`""`, `"`)
	unescaped = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `""`, `"`)
)

// unquote returns the quoted text that begins at s[opening], and the index after its
// closing quote. The index is zero if the quote is never closed.
func (x syntax) unquote(s string, opening int) (text string, end int) {
	hasQuotes := false
	for end = opening + 1; ; hasQuotes = true {
		next := strings.IndexByte(s[end:], '"')
		if next < 0 {
			return "", 0
		}
		before := s[end : end+next]
		if end += next + 1; x.escapes && (len(before)-len(strings.TrimRight(before, `\`)))%2 == 1 {
			continue
		}
		if end == len(s) || s[end] != '"' {
			break
		}
		end++
	}
	if text = s[opening+1 : end-1]; x.escapes {
		text = unescaped.Replace(text)
	} else if hasQuotes {
		text = undoubled.Replace(text)
	}
	return text, end
}

// SplitsAt returns the separator.
func (t *Text) SplitsAt() string { return string(rune(t.Separator)) }
