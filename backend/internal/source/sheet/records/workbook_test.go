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
	book, err := Open(path, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	reader, err := book.Open(0)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	all, err := readAll(reader)
	return strings.Join(all, " "), strings.Join(reader.Remarks(), " "), err
}

func sheetOf(rows string) string {
	return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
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
		{"[mm]", "0.0625", "1.5 h"},
		{"General", "12345678901234567890", "12345678901234567890"},
	} {
		got, _, err := readSheet(t, sheetOf(`<row><c s="1"><v>`+c.stored+`</v></c></row>`), c.format)
		if err != nil || got != "1:"+c.want {
			t.Errorf("%s as %s: got %q (%v), want %q", c.stored, c.format, got, err, c.want)
		}
	}
}

func TestCellsKeepTheirPlacesAndGapsAreRemarkedOn(t *testing.T) {
	for _, c := range []struct{ rows, want, remark string }{
		{`<row r="3"><c r="B3"><v>1</v></c><c r="D3"><v>2</v></c></row><row><c/><c><v>3</v></c></row>`,
			"3:|1||2 4:|3", ""},
		{`<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>`, "1:Net sales|東京", ""},
		{`<row><c s="2"><v>45356</v></c><c s="3"><v>0.07</v></c></row>`, "1:2024-03-05 00:00:00|7%", ""},
		{`<row><c><f>1+2</f><v>3</v></c><c t="e"><f>1/0</f><v>#DIV/0!</v></c></row>`, "1:3|#DIV/0!", ""},
		{`<row><c t="str"><f>""</f><v/></c><c><v>1</v></c></row>`, "1:|1", ""},
		{`<row><c><f>1+2</f></c><c><v>1</v></c></row>`, "1:|1", "without their results are empty: 1"},
		{`<row><c t="str"><f>A2+B2</f></c><c><v>1</v></c></row>`, "1:|1", "without their results are empty: 1"},
		{`<row><c><f>1-1</f><v>0</v></c></row>`, "1:0", ""},
		{`<row><c t="inlineStr"><v>2.0</v><is><t>2.</t></is></c></row>`, "1:2.", ""},
		{`<row><c t="inlineStr"><is><t>a_xD83D__xDE00_ _x005F_x0041_</t></is></c></row>`, "1:a😀 _x0041_", ""},
	} {
		got, remarks, err := readSheet(t, sheetOf(c.rows), "")
		if err != nil || got != c.want || !strings.Contains(remarks, c.remark) || c.remark == "" && remarks != "" {
			t.Errorf("%s: got %q, %q, %v", c.rows, got, remarks, err)
		}
	}
}

func TestADamagedSheetIsRefused(t *testing.T) {
	for name, sheet := range map[string]string{
		"a text that is missing": sheetOf(`<row><c t="s"><v>2</v></c></row>`),
		"cut off in a cell":      `<worksheet><sheetData><row><c><v>1`,
		"cut off after a cell":   `<worksheet><sheetData><row><c><v>1</v></c>`,
		"cut off after a row":    `<worksheet><sheetData><row><c><v>1</v></c></row>`,
	} {
		if rows, _, err := readSheet(t, sheet, ""); !errors.Is(err, errDamaged) {
			t.Errorf("%s: got %q, %v", name, rows, err)
		}
	}
}

func TestOnlyAFormulaThatAddsUpItsOwnColumnMarksATotal(t *testing.T) {
	// Each formula stands in B9.
	for formula, want := range map[string]bool{
		"SUM(B2:B8)": true, "SUBTOTAL(109,$B$2:$B$8)": true, "B4+B8": true, "B4-B8": true, "ROUND(SUM(B2:B8),2)": true,
		"SUM(B10:B20)": true, "SUBTOTAL(109,Sales[Amount])": true,
		"SUM(A$2:A9)": false, "B8+A9": false, "B8*1.05": false, "B8+1": false, "B8*$B$1": false, "SUM(C9:F9)": false,
		"SUM(Costs!B2:B8)": false, "-B8": false, "SUM(Sales[@[Jan]:[Mar]])": false,
	} {
		if sumsRows(formula, 9, 1) != want {
			t.Errorf("%s: want %v", formula, want)
		}
	}
}
