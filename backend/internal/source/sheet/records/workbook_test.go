package records

import (
	"archive/zip"
	"bytes"
	"errors"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// readSheet writes a workbook of one sheet, and reads it. Its style 1 is the given number format, and its
// styles 2 and 3 are Excel's built-in date and percentage.
func readSheet(t *testing.T, sheet, format string) (rows, remarks string, err error) {
	t.Helper()
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for name, content := range map[string]string{
		"xl/workbook.xml": `<workbook><sheets><sheet name="Sales" id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="1" Type="worksheet" Target="/xl/sheet.xml"/>
			<Relationship Type="styles" Target="styles.xml"/><Relationship Type="sharedStrings" Target="texts.xml"/>
			</Relationships>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="200" formatCode="` + html.EscapeString(format) +
			`"/></numFmts><cellXfs><xf/><xf numFmtId="200"/><xf numFmtId="14"/><xf numFmtId="9"/></cellXfs>
			</styleSheet>`,
		"xl/texts.xml": `<sst><si><r><t>Net </t></r><r><t>sales</t></r></si>
			<si><t>東京</t><rPh><t>トウキョウ</t></rPh></si></sst>`,
		"xl/sheet.xml": sheet,
	} {
		// Writing to memory cannot fail.
		part, _ := archive.Create(name)
		_, _ = part.Write([]byte(content))
	}
	path := filepath.Join(t.TempDir(), "book.xlsx")
	if err := errors.Join(archive.Close(), os.WriteFile(path, zipped.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	book, err := OpenWorkbook(path)
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	reader, err := book.Open(book.Sheets[0])
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	all, err := readAll(reader)
	return strings.Join(all, " "), strings.Join(reader.Remarks(), " "), err
}

func sheetOf(rows, merges string) string {
	return "<worksheet><sheetData>" + rows + "</sheetData>" + merges + "</worksheet>"
}

func TestAFormatSaysWhatANumberMeans(t *testing.T) {
	for _, c := range []struct{ format, stored, want string }{
		{`0 "days"`, "45356", "45356"},
		{`[Red]0.0\h`, "7.5", "7.5"},
		{`0"%"`, "7", "7"},
		{`#,##0,"k"`, "12345", "12345"},
		{`"£"#,##0.00`, "-2.125", "-2.125 £"},
		{`[$-409]mmm\-yy`, "45356.75", "2024-03-05 18:00:00"},
		{"yyyy-mm-dd", "59", "1900-02-28 00:00:00"},
		{"yyyy-mm-dd", "61", "1900-03-01 00:00:00"},
		{"mm:ss", "0.0010416666666666667", "00:01:30"},
		{"[mm]", "0.0625", "01:30:00"},
		{"General", "12345678901234567890", "12345678901234567890"},
	} {
		got, _, err := readSheet(t, sheetOf(`<row><c s="1"><v>`+c.stored+`</v></c></row>`, ""), c.format)
		if err != nil || got != "1:"+c.want {
			t.Errorf("%s as %s: got %q (%v), want %q", c.stored, c.format, got, err, c.want)
		}
	}
}

func TestCellsKeepTheirPlacesAndGapsAreRemarkedOn(t *testing.T) {
	for _, c := range []struct{ rows, merges, want, remark string }{
		{`<row r="3"><c r="B3"><v>1</v></c><c r="D3"><v>2</v></c></row><row><c/><c><v>3</v></c></row>`, "",
			"3:|1||2 4:|3", ""},
		{`<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>`, "", "1:Net sales|東京", ""},
		{`<row><c s="2"><v>45356</v></c><c s="3"><v>0.07</v></c></row>`, "", "1:2024-03-05 00:00:00|7%", ""},
		{`<row><c><f>1+2</f><v>3</v></c><c t="e"><f>1/0</f><v>#DIV/0!</v></c></row>`, "", "1:3|#DIV/0!", ""},
		{`<row><c t="str"><f>""</f><v/></c><c><v>1</v></c></row>`, "", "1:|1", ""},
		{`<row><c><f>1+2</f></c><c><v>1</v></c></row>`, "", "1:|1", "without their results are empty: 1"},
		{`<row><c><v>1</v></c></row>`, `<mergeCell ref="A1:C1"/>`, "1:1", ""},
		{`<row><c><v>1</v></c></row>`, `<mergeCell ref="A1:A3"/>`, "1:1", "merged over several rows"},
	} {
		got, remarks, err := readSheet(t, sheetOf(c.rows, c.merges), "")
		if err != nil || got != c.want || !strings.Contains(remarks, c.remark) || c.remark == "" && remarks != "" {
			t.Errorf("%s%s: got %q, %q, %v", c.rows, c.merges, got, remarks, err)
		}
	}
}

func TestADamagedSheetIsRefused(t *testing.T) {
	for name, sheet := range map[string]string{
		"a text that is missing": sheetOf(`<row><c t="s"><v>2</v></c></row>`, ""),
		"cut off in a cell":      `<worksheet><sheetData><row><c><v>1`,
		"cut off after a cell":   `<worksheet><sheetData><row><c><v>1</v></c>`,
		"cut off after a row":    `<worksheet><sheetData><row><c><v>1</v></c></row>`,
	} {
		if rows, _, err := readSheet(t, sheet, ""); !errors.Is(err, errDamaged) {
			t.Errorf("%s: got %q, %v", name, rows, err)
		}
	}
}
