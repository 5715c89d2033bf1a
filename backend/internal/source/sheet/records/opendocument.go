package records

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
)

const maxDocumentSize = 2 << 30

func (a *archive) isOpenDocument() bool {
	input, err := a.open("mimetype", 200)
	if err != nil {
		return false
	}
	defer input.Close()
	kind, _ := io.ReadAll(input)
	return strings.Contains(string(kind), "opendocument.spreadsheet")
}

// documentRow is a row of an ODS file.
type documentRow struct {
	Repeats    int    `xml:"number-rows-repeated,attr"`
	Visibility string `xml:"visibility,attr"`
	// Cells has those that a merge covers too.
	Cells []documentCell `xml:",any"`
}

type documentCell struct {
	Repeats  uint32 `xml:"number-columns-repeated,attr"`
	Lines    int    `xml:"number-rows-spanned,attr"`
	Columns  int    `xml:"number-columns-spanned,attr"`
	Style    string `xml:"style-name,attr"`
	Formula  string `xml:"formula,attr"`
	Kind     string `xml:"value-type,attr"`
	Number   string `xml:"value,attr"`
	Currency string `xml:"currency,attr"`
	Date     string `xml:"date-value,attr"`
	Time     string `xml:"time-value,attr"`
	Truth    string `xml:"boolean-value,attr"`

	Paragraphs []paragraph `xml:"p"`
}

type paragraph string

// UnmarshalXML gathers the text of the spans within a paragraph, where an element stands for a run of spaces.
func (p *paragraph) UnmarshalXML(decoder *xml.Decoder, _ xml.StartElement) error {
	var text strings.Builder
	for depth := 1; depth > 0; {
		token, err := decoder.Token()
		switch token := token.(type) {
		case nil:
			return err
		case xml.StartElement:
			depth++
			text.WriteString(map[string]string{"s": " ", "tab": "\t", "line-break": "\n"}[token.Name.Local])
		case xml.EndElement:
			depth--
		case xml.CharData:
			text.Write(token)
		}
	}
	*p = paragraph(text.String())
	return nil
}

// documentReader reads the sheets of an ODS file.
type documentReader struct {
	book  *heldBook
	sheet *grid
	// bold holds the names of the styles with bold text, and style is the one that is being read.
	bold          map[string]bool
	style         string
	line, outline int
}

func openDocument(a *archive) (Book, error) {
	input, err := a.open("content.xml", maxDocumentSize)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	d := &documentReader{book: &heldBook{}, bold: map[string]bool{}}
	for decoder := xml.NewDecoder(input); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return d.book, nil
		} else if err != nil {
			return nil, errDamaged
		}
		if end, ok := token.(xml.EndElement); ok && end.Name.Local == "table-row-group" {
			d.outline--
		} else if start, ok := token.(xml.StartElement); ok {
			if err := d.start(decoder, start); err != nil {
				return nil, err
			}
		}
	}
}

func (d *documentReader) start(decoder *xml.Decoder, element xml.StartElement) error {
	switch element.Name.Local {
	case "style":
		d.style = attribute(element, "name")
	case "text-properties":
		d.bold[d.style] = attribute(element, "font-weight") == "bold"
	case "table":
		d.sheet, d.line = d.book.add(Sheet{Name: attribute(element, "name")}), 0
	case "table-row-group":
		d.outline++
	case "table-row":
		var row documentRow
		if d.sheet == nil || decoder.DecodeElement(&row, &element) != nil {
			return errDamaged
		}
		for left := max(row.Repeats, 1); left > 0; left-- {
			if d.line++; d.sheet.rows[d.line-1] == nil && left < row.Repeats {
				// The rest of a sheet is written as one empty row, repeated a million times.
				d.line += min(left, maxHeldCells) - 1
				break
			}
			if err := d.add(row); err != nil {
				return err
			}
		}
	}
	return nil
}

// bracketed turns the references of an ODS formula, such as [.B2:.B9], into Excel's.
var bracketed = strings.NewReplacer("of:=", "", "[.", "", ":.", ":", "]", "")

func (d *documentReader) add(row documentRow) error {
	var sums []int
	column := 0
	for _, cell := range row.Cells {
		text, exact := cell.spell()
		if cell.Formula != "" && cell.Kind == "" && len(cell.Paragraphs) == 0 {
			d.sheet.unworked++
		}
		if sumsRows(bracketed.Replace(cell.Formula), d.line, column) {
			sums = append(sums, column)
		}
		d.sheet.merge(d.line, column, cell.Lines, cell.Columns)
		end := column + int(max(cell.Repeats, 1))
		for ; column < end && text != ""; column++ {
			format{bold: d.bold[cell.Style]}.dress(d.sheet.row(d.line))
			if err := d.sheet.set(d.line, column, text, exact); err != nil {
				return err
			}
		}
		column = end
	}
	if record := d.sheet.rows[d.line]; record != nil {
		record.Sums, record.Outline = sums, d.outline
		if record.Hidden = row.Visibility == "collapse" || row.Visibility == "filter"; record.Hidden {
			d.sheet.hiddenRows++
		}
	}
	return nil
}

var documentTime = regexp.MustCompile(`^(-?)PT(\d+)H(\d+)M([\d.]+)S$`)

func (c documentCell) spell() (text string, exact bool) {
	var lines []string
	for _, line := range c.Paragraphs {
		lines = append(lines, string(line))
	}
	shown := strings.Join(lines, "\n")
	switch parts := documentTime.FindStringSubmatch(c.Time); {
	case c.Number != "" && c.Kind != "string" && c.Kind != "error":
		f := format{isPercentage: c.Kind == "percentage", currency: c.Currency}
		if len(shown) > 1 && shown[0] == '0' && strings.Trim(shown, "0123456789") == "" {
			f.digits = len(shown)
		}
		return f.spell(c.Number, false)
	case c.Truth != "":
		return truth(c.Truth == "true"), false
	case parts != nil:
		days := 0.0
		for i, perDay := range []float64{24, 24 * 60, 24 * 60 * 60} {
			n, _ := strconv.ParseFloat(parts[1]+parts[2+i], 64)
			days += n / perDay
		}
		return clock(days), false
	}
	return cmp.Or(c.Date, shown), false
}
