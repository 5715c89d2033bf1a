package records

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"sqlqueryagent/backend/internal/base/words"
)

type worksheet struct {
	*counted
	book      *workbook
	decoder   *xml.Decoder
	record    Record
	structure Structure
	// whole is set once the sheet's closing tag is read. RawToken does not notice XML that is cut short.
	whole bool
	// hasDummies is set if the zero that each formula has is only a stand-in for its result.
	hasDummies bool
	omissions
}

// omissions counts what a workbook does not show as it is.
type omissions struct{ hiddenRows, unworked int }

func (o omissions) Remarks() (remarks []string) {
	if o.hiddenRows > 0 {
		remarks = append(remarks, fmt.Sprintf("Hidden or filtered rows are included: %s.", words.Number(o.hiddenRows)))
	}
	if o.unworked > 0 {
		remarks = append(remarks, fmt.Sprintf("Formulas that were saved without their results are empty: %s. "+
			"Open the file in your spreadsheet program, and save it again.", words.Number(o.unworked)))
	}
	return remarks
}

func (w *workbook) Open(sheet int) (Reader, error) {
	s, part := &worksheet{book: w, record: Record{Exact: []bool{}}}, w.sheetParts[sheet]
	err := s.skim(part)
	if err == nil {
		s.counted, err = w.open(part, maxUnpackedSize)
	}
	if err != nil {
		return nil, err
	}
	s.decoder, s.structure.Tables = xml.NewDecoder(s.counted), w.namedTables(part)
	return s, nil
}

func (s *worksheet) Structure() Structure { return s.structure }

const maxMerges = 1 << 20

var mergedCells = regexp.MustCompile(`ref=["']([^"']+)`)

// skim finds out what must be known before the first row, though it stands after the last: the merged cells, and
// whether any formula has a result. It only glances at each tag, which takes a fraction of the time of parsing.
func (s *worksheet) skim(part string) error {
	input, err := s.book.open(part, maxUnpackedSize)
	if err != nil {
		return err
	}
	defer input.Close()
	s.hasDummies = s.book.recalculates
	for tags, inFormula := bufio.NewReaderSize(input, chunkSize), false; ; {
		tag, err := tags.ReadSlice('<')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			// Damage is reported when the rows are read.
			return nil
		}
		name := tag[:max(bytes.IndexAny(tag, " >/\t\r\n"), 0)]
		switch string(name[bytes.IndexByte(name, ':')+1:]) {
		case "c":
			inFormula = false
		case "f":
			inFormula = true
		case "v":
			s.hasDummies = s.hasDummies && (!inFormula || bytes.HasSuffix(tag, []byte(">0<")) ||
				bytes.HasSuffix(tag, []byte("><")))
		case "mergeCell":
			if found := mergedCells.FindSubmatch(tag); found != nil && len(s.structure.Merges) < maxMerges {
				if area, ok := areaOf(string(found[1])); ok {
					s.structure.Merges = append(s.structure.Merges, area)
				}
			}
		}
	}
}

// areaOf reads a reference such as B2:D9 or $B$2.
func areaOf(reference string) (Area, bool) {
	first, last, isRange := strings.Cut(strings.ReplaceAll(reference, "$", ""), ":")
	if !isRange {
		last = first
	}
	left, top, err := excelize.CellNameToCoordinates(first)
	right, bottom, lastErr := excelize.CellNameToCoordinates(last)
	return Area{top, bottom, left - 1, right - 1}, err == nil && lastErr == nil && top <= bottom && left <= right
}

// namedTables leaves out any that cannot be read, since their cells are still in the sheet.
func (w *workbook) namedTables(part string) (tables []NamedTable) {
	links, _ := w.links(part)
	for _, found := range links {
		var table struct {
			Name     string `xml:"displayName,attr"`
			Area     string `xml:"ref,attr"`
			Headings string `xml:"headerRowCount,attr"`
			Totals   int    `xml:"totalsRowCount,attr"`
		}
		if found.Type != "table" || w.decode(found.Target, &table) != nil {
			continue
		}
		if area, ok := areaOf(table.Area); ok {
			tables = append(tables, NamedTable{area, table.Name, table.Headings != "0", table.Totals > 0})
		}
	}
	return tables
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
	s.record.Cells, s.record.Exact, s.record.Style = s.record.Cells[:0], s.record.Exact[:0], Style{}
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
		if level := attribute(element, "outlineLevel"); level != "" {
			s.record.Outline, _ = strconv.Atoi(level)
		}
		if hidden := attribute(element, "hidden"); hidden == "1" || hidden == "true" {
			s.record.Hidden, s.hiddenRows = true, s.hiddenRows+1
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
	kind, style := attribute(element, "t"), 0
	if given := attribute(element, "s"); given != "" {
		style, _ = strconv.Atoi(given)
	}
	c, err := readContent(s.decoder)
	if c.formula != "" && sumsRows(c.formula, s.record.Line, column) {
		s.record.Sums = append(s.record.Sums, column)
	}
	if c.hasFormula && (s.hasDummies || c.text == "" && (kind != "str" || !c.hasValue)) {
		s.unworked++
		return err
	}
	text, exact := c.text, false
	switch {
	case text == "":
		return err
	case column >= MaxColumns:
		return tooWide(s.record.Line)
	case kind == "s":
		index, err := strconv.Atoi(text)
		if err != nil || index < 0 || index >= len(s.book.texts) {
			return errDamaged
		}
		text = s.book.texts[index]
	case kind == "b":
		text = truth(text == "1" || text == "true")
	case kind == "" || kind == "n":
		text, exact = s.book.spell(text, style)
	}
	s.book.format(style).dress(&s.record)
	s.record.set(column, text, exact)
	return nil
}
