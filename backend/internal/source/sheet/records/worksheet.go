package records

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"

	"sqlqueryagent/backend/internal/base/words"
)

type worksheet struct {
	*counted
	book    *Workbook
	decoder *xml.Decoder
	record  Record
	// whole is set once the sheet's closing tag is read. RawToken does not notice XML that is cut short.
	whole bool
	// These count the hidden rows, the formulas without results and the merged ranges that Remarks reports.
	hiddenRows, unworked, merged int
}

// Open begins to read a sheet's rows.
func (w *Workbook) Open(sheet Sheet) (Reader, error) {
	input, err := w.open(sheet.part, maxSheetSize)
	if err != nil {
		return nil, err
	}
	return &worksheet{counted: input, book: w, decoder: xml.NewDecoder(input)}, nil
}

func attribute(element xml.StartElement, name string) string {
	for _, attribute := range element.Attr {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

func (s *worksheet) Next() (Record, error) {
	s.record.Cells, s.record.Exact = s.record.Cells[:0], s.record.Exact[:0]
	for column := 0; ; {
		token, err := s.decoder.RawToken()
		if errors.Is(err, io.EOF) && s.whole {
			return Record{}, err
		} else if err != nil {
			return Record{}, errDamaged
		}
		switch element := token.(type) {
		case xml.EndElement:
			if element.Name.Local == "row" {
				return s.record, nil
			}
			s.whole = s.whole || element.Name.Local == "worksheet"
		case xml.StartElement:
			if column, err = s.start(element, column); err != nil {
				return Record{}, err
			}
		}
	}
}

// start handles the start of an XML element. It takes the number of the last
// column that was read, and returns that number updated.
func (s *worksheet) start(element xml.StartElement, column int) (int, error) {
	switch element.Name.Local {
	case "row":
		line, _ := strconv.Atoi(attribute(element, "r"))
		s.record.Line = max(line, s.record.Line+1)
		if hidden, _ := strconv.ParseBool(attribute(element, "hidden")); hidden {
			s.hiddenRows++
		}
	case "mergeCell":
		first, last, _ := strings.Cut(attribute(element, "ref"), ":")
		if strings.TrimLeftFunc(first, unicode.IsLetter) != strings.TrimLeftFunc(last, unicode.IsLetter) {
			s.merged++
		}
	case "c":
		if named, _, err := excelize.CellNameToCoordinates(attribute(element, "r")); err == nil {
			column = max(named-1, column)
		}
		return column + 1, s.readCell(element, column)
	}
	return column, nil
}

func (s *worksheet) readCell(element xml.StartElement, column int) error {
	kind, style := attribute(element, "t"), attribute(element, "s")
	text, hasFormula, err := content(s.decoder)
	if text == "" {
		if hasFormula && kind != "str" {
			s.unworked++
		}
		return err
	}
	exact := false
	switch kind {
	case "s":
		index, err := strconv.Atoi(text)
		if err != nil || index < 0 || index >= len(s.book.texts) {
			return errDamaged
		}
		text = s.book.texts[index]
	case "b":
		text = map[bool]string{true: "TRUE", false: "FALSE"}[text == "1" || text == "true"]
	case "", "n":
		text, exact = s.book.spell(text, style)
	}
	if column >= MaxColumns {
		return tooWide(s.record.Line)
	}
	for len(s.record.Cells) <= column {
		s.record.Cells, s.record.Exact = append(s.record.Cells, ""), append(s.record.Exact, false)
	}
	s.record.Cells[column], s.record.Exact[column] = text, exact
	return nil
}

func (s *worksheet) Remarks() (remarks []string) {
	if s.hiddenRows > 0 {
		remarks = append(remarks, fmt.Sprintf("Hidden or filtered rows are included: %s.", words.Number(s.hiddenRows)))
	}
	if s.unworked > 0 {
		remarks = append(remarks, fmt.Sprintf("Formulas that were saved without their results are empty: %s. "+
			"Open the file in your spreadsheet program, and save it again.", words.Number(s.unworked)))
	}
	if s.merged > 0 {
		remarks = append(remarks,
			"Some cells are merged over several rows. Only the first of those rows has the value.")
	}
	return remarks
}
