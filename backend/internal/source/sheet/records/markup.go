package records

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"golang.org/x/net/html"
)

// markupReader takes the tables out of a web page, or out of Excel 2003's XML, which differs only in its names. A
// page's tables go one below the other, with an empty line between them.
type markupReader struct {
	book  *heldBook
	sheet *grid
	// line and column are where the next cell may go, and taken holds the last line that is merged into each column.
	line, column int
	taken        [MaxColumns]int
	// cell is the text of the open cell, which lies at the given column. It is nil between cells.
	cell        *strings.Builder
	at          int
	exact, bold bool
	inCode      bool
	hasTable    bool
}

func openMarkup(text *decoded) (Book, error) {
	m, input := &markupReader{book: &heldBook{}}, &io.LimitedReader{R: text, N: maxHeldSize + 1}
	m.sheet = m.book.add(Sheet{})
	for tokens := html.NewTokenizer(input); tokens.Next() != html.ErrorToken || !errors.Is(tokens.Err(), io.EOF); {
		if err := tokens.Err(); err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if err := m.take(tokens.Token()); err != nil {
			return nil, err
		}
	}
	switch m.book.remarks = text.Remarks(); {
	case input.N == 0:
		return nil, errTooLargeToHold
	case !m.hasTable:
		return nil, Flaw("is a web page with no table in it. If you downloaded it, sign in and export it again.")
	}
	return m.book, m.endCell()
}

func (m *markupReader) take(token html.Token) (err error) {
	if token.Type == html.TextToken {
		if m.cell != nil && !m.inCode {
			m.cell.WriteString(token.Data)
		}
		return nil
	}
	opens := token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken
	switch name := strings.TrimPrefix(token.Data, "ss:"); {
	case token.Type == html.CommentToken:
	case name == "script" || name == "style" || name == "comment":
		m.inCode = token.Type == html.StartTagToken
	case name == "worksheet" && opens:
		err = m.endCell()
		m.sheet, m.line, m.taken = m.book.add(Sheet{Name: attributeOf(token, "ss:name")}), 0, [MaxColumns]int{}
	case name == "table":
		if err, m.hasTable = m.endCell(), true; m.sheet.rows[m.line] != nil {
			m.line++
		}
	case name == "tr" || name == "row":
		if err = m.endCell(); opens {
			m.line, m.column = max(m.line+1, countOf(token, "ss:index")), 0
		}
	case name == "td" || name == "th" || name == "cell":
		if err = m.endCell(); opens {
			m.startCell(token)
		}
	case name == "data" && opens:
		m.exact = attributeOf(token, "ss:type") == "Number"
	case name == "b" || name == "strong":
		m.bold = true
	case m.cell != nil && (name == "br" || name == "p" || name == "div"):
		m.cell.WriteByte(' ')
	}
	return err
}

func (m *markupReader) startCell(token html.Token) {
	m.line, m.column = max(m.line, 1), max(m.column, countOf(token, "ss:index")-1)
	for m.column < MaxColumns && m.taken[m.column] >= m.line {
		m.column++
	}
	lines := max(countOf(token, "rowspan"), countOf(token, "ss:mergedown")+1)
	columns := max(countOf(token, "colspan"), countOf(token, "ss:mergeacross")+1)
	m.sheet.merge(m.line, m.column, lines, columns)
	m.cell, m.at, m.exact, m.bold = &strings.Builder{}, m.column, false, token.Data == "th"
	for m.column += columns; columns > 0; columns-- {
		m.taken[min(m.column-columns, MaxColumns-1)] = m.line + lines - 1
	}
}

func (m *markupReader) endCell() error {
	if m.cell == nil {
		return nil
	}
	text := strings.Join(strings.Fields(m.cell.String()), " ")
	if m.cell = nil; text != "" {
		format{bold: m.bold}.dress(m.sheet.row(m.line))
	}
	return m.sheet.set(m.line, m.at, text, m.exact)
}

func attributeOf(token html.Token, name string) string {
	for _, attribute := range token.Attr {
		if attribute.Key == name {
			return attribute.Val
		}
	}
	return ""
}

// countOf reads an attribute that counts lines or columns. A missing or absurd one is zero.
func countOf(token html.Token, name string) int {
	count, err := strconv.ParseUint(attributeOf(token, name), 10, 16)
	if err != nil {
		return 0
	}
	return int(count)
}
