package records

import (
	"encoding/xml"
	"errors"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

const maxStringsSize = 1 << 30

// workbook is an open XLSX file. It is parsed here because excelize cannot tell a number or a date
// from text when it streams, and holds a whole sheet in memory when it does not.
type workbook struct {
	*archive
	styles
	sheets []Sheet
	// sheetParts holds the name of each sheet's part.
	sheetParts []string
	texts      []string
	// recalculates is set if the workbook asks for its formulas to be worked out when it is opened.
	recalculates bool
}

// link is a relationship from one part of a workbook to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// links lists a part's relationships, each with the last word of its type and the full name of its target.
func (a *archive) links(part string) ([]link, error) {
	folder, name := path.Split(part)
	var list struct {
		All []link `xml:"Relationship"`
	}
	err := a.decode(folder+"_rels/"+name+".rels", &list)
	for i, found := range list.All {
		list.All[i].Type = path.Base(found.Type)
		if target := strings.ReplaceAll(found.Target, `\`, "/"); !strings.HasPrefix(target, "/") {
			list.All[i].Target = path.Join(folder, target)
		}
	}
	return list.All, err
}

// workbookPart names the part that lists a workbook's sheets. It is empty for any other archive.
func (a *archive) workbookPart() string {
	links, _ := a.links("")
	for _, found := range append(links, link{Type: "officeDocument", Target: "xl/workbook.xml"}) {
		name := path.Base(partKey(found.Target))
		isWorkbook := strings.Contains(name, "workbook") && path.Ext(name) == ".xml"
		if found.Type == "officeDocument" && isWorkbook && a.has(found.Target) {
			return found.Target
		}
	}
	return ""
}

// openWorkbook reads everything but the sheets' rows.
func openWorkbook(a *archive) (Book, error) {
	var index struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad bool `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := a.decode(a.workbookPart(), &index); err != nil {
		return nil, err
	}
	w := &workbook{archive: a, recalculates: index.Calculation.OnLoad}
	links, err := a.links(a.workbookPart())
	parts := map[string]string{}
	for i := 0; i < len(links) && err == nil; i++ {
		switch found := links[i]; {
		case found.Type == "worksheet":
			parts[found.ID] = found.Target
		case found.Type == "sharedStrings" && a.has(found.Target):
			err = w.readTexts(found.Target)
		case found.Type == "styles":
			err = w.readStyles(found.Target)
		}
	}
	if err != nil {
		return nil, err
	}
	for _, sheet := range index.Sheets {
		if part := parts[sheet.Link]; part != "" {
			hidden := strings.HasSuffix(strings.ToLower(sheet.State), "hidden")
			w.sheets, w.sheetParts = append(w.sheets, Sheet{Name: sheet.Name, Hidden: hidden}), append(w.sheetParts,
				part)
		}
	}
	w.from1904 = index.Properties.From1904
	return w, nil
}

func (w *workbook) Sheets() []Sheet { return w.sheets }

func (w *workbook) readStyles(part string) error {
	var sheet struct {
		Own []struct {
			ID   int    `xml:"numFmtId,attr"`
			Code string `xml:"formatCode,attr"`
		} `xml:"numFmts>numFmt"`
		Fonts []struct {
			Bold *struct {
				Value string `xml:"val,attr"`
			} `xml:"b"`
		} `xml:"fonts>font"`
		Cells []struct {
			Format    int  `xml:"numFmtId,attr"`
			Font      uint `xml:"fontId,attr"`
			Alignment struct {
				Indent int `xml:"indent,attr"`
			} `xml:"alignment"`
		} `xml:"cellXfs>xf"`
	}
	if err := w.decode(part, &sheet); err != nil {
		return err
	}
	own := map[int]string{}
	for _, format := range sheet.Own {
		own[format.ID] = format.Code
	}
	for _, style := range sheet.Cells {
		f := numberedFormat(style.Format, own)
		if f.indent = style.Alignment.Indent; style.Font < uint(len(sheet.Fonts)) {
			bold := sheet.Fonts[style.Font].Bold
			f.bold = bold != nil && bold.Value != "0" && bold.Value != "false"
		}
		w.formats = append(w.formats, f)
	}
	return nil
}

func (w *workbook) readTexts(part string) error {
	input, err := w.open(part, maxStringsSize)
	if err != nil {
		return err
	}
	defer input.Close()
	for decoder := xml.NewDecoder(input); ; {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "si" {
			var text content
			text, err = readContent(decoder)
			w.texts = append(w.texts, text.text)
		}
		if err != nil {
			return errDamaged
		}
	}
}

// content is what a cell or a shared string holds.
type content struct {
	text, formula        string
	hasFormula, hasValue bool
}

var escaped = regexp.MustCompile(`(?:_x[0-9A-Fa-f]{4}_)+`)

// readContent reads to the end of a cell or a shared string. Inline text wins over a stored value, and Japanese
// phonetic guides are left out.
func readContent(decoder *xml.Decoder) (c content, err error) {
	var inline, value, formula []byte
	var into *[]byte
	for depth, inGuide := 1, false; depth > 0; {
		token, err := decoder.RawToken()
		if err != nil || len(inline)+len(value)+len(formula) > maxRowSize {
			return c, errDamaged
		}
		switch token := token.(type) {
		case xml.StartElement:
			switch depth++; token.Name.Local {
			case "t":
				into = &inline
			case "v":
				into, c.hasValue = &value, true
			case "f":
				into, c.hasFormula = &formula, true
			case "rPh":
				inGuide = true
			}
		case xml.EndElement:
			depth, into, inGuide = depth-1, nil, inGuide && token.Name.Local != "rPh"
		case xml.CharData:
			if into != nil && !inGuide {
				*into = append(*into, token...)
			}
		}
	}
	if len(inline) > 0 {
		value = inline
	}
	if c.text, c.formula = string(value), string(formula); strings.Contains(c.text, "_x") {
		c.text = escaped.ReplaceAllStringFunc(c.text, unescape)
	}
	return c, nil
}

// unescape reads a run of escapes together, since two of them may be the halves of one character.
func unescape(run string) string {
	var units []uint16
	for ; run != ""; run = run[len("_x0000_"):] {
		unit, _ := strconv.ParseUint(run[2:6], 16, 16)
		units = append(units, uint16(unit))
	}
	return string(utf16.Decode(units))
}
