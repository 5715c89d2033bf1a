package records

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// These limit the unpacked size, in bytes, of each part of a workbook's archive.
const (
	maxSheetSize   = 8 << 30
	maxStringsSize = 1 << 30
	maxIndexSize   = 64 << 20
)

var errDamaged = Flaw(
	"is damaged, or is not an Excel workbook. Open it in your spreadsheet program, and save it again as .xlsx.")

// Workbook is an open XLSX file. It is parsed here because excelize cannot tell a number or a date
// from text when it streams, and holds a whole sheet in memory when it does not.
type Workbook struct {
	Sheets []Sheet

	archive  *zip.ReadCloser
	texts    []string
	formats  []format
	from1904 bool
}

// Sheet identifies one sheet of a workbook.
type Sheet struct {
	Name   string
	Hidden bool
	part   string
}

// IsWorkbook reports whether a file is a zip archive that holds a workbook.
func IsWorkbook(file string) bool {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return false
	}
	defer archive.Close()
	_, err = fs.Stat(archive, "xl/workbook.xml")
	return err == nil
}

// OpenWorkbook reads everything but the sheets' rows. The caller must close the workbook.
func OpenWorkbook(file string) (*Workbook, error) {
	archive, err := zip.OpenReader(file)
	if _, unopened := errors.AsType[*fs.PathError](err); unopened {
		return nil, err
	} else if err != nil {
		return nil, errDamaged
	}
	w := &Workbook{archive: archive}
	if err := w.readIndex(); err != nil {
		_ = archive.Close()
		return nil, err
	}
	return w, nil
}

func (w *Workbook) Close() error { return w.archive.Close() }

// open opens a part of the archive, unless it is larger than limit. The size that the archive states
// can be trusted, because archive/zip fails on a part that unpacks to more.
func (w *Workbook) open(part string, limit int64) (*counted, error) {
	file, err := w.archive.Open(part)
	if err != nil {
		return nil, errDamaged
	}
	if info, err := file.Stat(); err == nil && info.Size() <= limit {
		return &counted{ReadCloser: file, size: info.Size()}, nil
	}
	_ = file.Close()
	return nil, Flaw(fmt.Sprintf(
		"has a part that unpacks to more than the %d MB allowed. Save the sheet that you need as CSV.", limit>>20))
}

func (w *Workbook) decode(part string, into any) error {
	input, err := w.open(part, maxIndexSize)
	if err != nil {
		return err
	}
	defer input.Close()
	if xml.NewDecoder(input).Decode(into) != nil {
		return errDamaged
	}
	return nil
}

func (w *Workbook) readIndex() error {
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if err := w.decode("xl/workbook.xml", &book); err != nil {
		return err
	}
	if err := w.decode("xl/_rels/workbook.xml.rels", &links); err != nil {
		return err
	}
	parts := map[string]string{}
	for _, link := range links.All {
		part, isAbsolute := strings.CutPrefix(link.Target, "/")
		if !isAbsolute {
			part = path.Join("xl", part)
		}
		var err error
		switch path.Base(link.Type) {
		case "worksheet":
			parts[link.ID] = part
		case "sharedStrings":
			err = w.readTexts(part)
		case "styles":
			err = w.readFormats(part)
		}
		if err != nil {
			return err
		}
	}
	for _, sheet := range book.Sheets {
		if part := parts[sheet.Link]; part != "" {
			hidden := strings.HasSuffix(strings.ToLower(sheet.State), "hidden")
			w.Sheets = append(w.Sheets, Sheet{sheet.Name, hidden, part})
		}
	}
	w.from1904 = book.Properties.From1904
	return nil
}

func (w *Workbook) readTexts(part string) error {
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
			var text string
			text, _, err = content(decoder)
			w.texts = append(w.texts, text)
		}
		if err != nil {
			return errDamaged
		}
	}
}

var escaped = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// content reads to the end of a cell or a shared string, and returns its text. It
// leaves out formulas and Japanese phonetic guides.
func content(decoder *xml.Decoder) (text string, hasFormula bool, err error) {
	var all []byte
	for depth, wanted, inGuide := 1, false, false; depth > 0; {
		token, err := decoder.RawToken()
		if err != nil || len(all) > maxRowSize {
			return "", false, errDamaged
		}
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Local
			depth, inGuide, hasFormula = depth+1, inGuide || name == "rPh", hasFormula || name == "f"
			wanted = (name == "t" || name == "v") && !inGuide
		case xml.EndElement:
			depth, wanted, inGuide = depth-1, false, inGuide && token.Name.Local != "rPh"
		case xml.CharData:
			if wanted {
				all = append(all, token...)
			}
		}
	}
	if text = string(all); strings.Contains(text, "_x") {
		text = escaped.ReplaceAllStringFunc(text, func(code string) string {
			n, _ := strconv.ParseUint(code[2:6], 16, 16)
			return string(rune(n))
		})
	}
	return text, hasFormula, nil
}
