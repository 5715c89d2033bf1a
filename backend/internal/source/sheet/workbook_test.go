package sheet_test

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source/sheet"
)

func workbook(t *testing.T, fill func(*excelize.File)) string {
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "book.xlsx")
	fill(book)
	if err := book.SaveAs(path); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAWorkbooksFormatsAreHeeded(t *testing.T) {
	for _, from1904 := range []bool{false, true} {
		got := read(t, workbook(t, func(book *excelize.File) {
			_ = book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904})
			_ = book.SetSheetRow("Sheet1", "B3",
				&[]any{"zip", "share", "price", "when", "took", "paid", "mixed", "noise"})
			_ = book.SetSheetRow("Sheet1", "B4", &[]any{
				601, 0.07, 1234.5, time.Date(2024, 3, 4, 0, 0, 0, 0, time.UTC), 1.25, true, 1.234, 0.30000000000000004,
			})
			_ = book.SetCellValue("Sheet1", "H5", "1.234,5")
			_ = book.SetCellValue("Sheet1", "B5", "10115")
			for cell, code := range map[string]string{
				"B4": "00000", "C4": "0.0%", "D4": `#,##0\ [$€-407];[Red]\-0`, "E4": "mm/dd/yy", "F4": "[h]:mm",
			} {
				style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
				_ = book.SetCellStyle("Sheet1", cell, cell, style)
			}
		}), sheet.Choices{})[0]
		const want = `zip,share,price,when,took,paid,mixed,noise | ` +
			`"00601",0.07,1234.5,"2024-03-04",30,"TRUE",1.234,0.3 | ` +
			`"10115",null,null,null,null,null,1234.5,null`
		if got.String() != want || got.Name != "book" || got.Columns[2].Comment != "in €" {
			t.Errorf("%s %+v", got, got.Columns)
		}
	}
}

func TestTwoSheetsWithTextAmongNumbers(t *testing.T) {
	tables := read(t, workbook(t, func(book *excelize.File) {
		_, _ = book.NewSheet("Empty")
		_, _ = book.NewSheet("Costs")
		_ = book.SetSheetCol("Sheet1", "A1", &[]any{"n", 1, 2})
		_ = book.SetSheetCol("Costs", "A1", &[]any{"amount", 1, 2, 3, 4, 5, 6, "see note", 8})
		_ = book.SetRowVisible("Costs", 3, false)
	}), sheet.Choices{})
	if len(tables) != 2 || tables[0].Name != "book Sheet1" ||
		!strings.HasSuffix(tables[1].String(), `6,null | null,"see note" | 8,null`) ||
		!strings.Contains(strings.Join(tables[1].Notes, " "), "Hidden or filtered rows are included: 1") {
		t.Errorf("%v", tables)
	}
}

func FuzzWorksheet(f *testing.F) {
	f.Add(`<row r="1"><c r="B1" t="inlineStr"><is><t>a_x000D_</t></is></c></row>`+
		`<row><c s="1"><f/><v>45356</v></c><c t="s"><v>0</v></c></row>`, "d")
	path := filepath.Join(f.TempDir(), "book.xlsx")
	f.Fuzz(func(t *testing.T, rows, format string) {
		file, _ := os.Create(path)
		archive := zip.NewWriter(file)
		for name, content := range map[string]string{
			"xl/workbook.xml": `<w><sheets><sheet name="s" id="1"/></sheets></w>`,
			"xl/s.xml":        "<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
			"xl/_rels/workbook.xml.rels": `<r><Relationship Id="1" Type="worksheet" Target="s.xml"/>` +
				`<Relationship Type="styles" Target="f.xml"/></r>`,
			"xl/f.xml": `<s><numFmts><numFmt numFmtId="200" formatCode="` + format +
				`"/></numFmts><cellXfs><xf/><xf numFmtId="200"/></cellXfs></s>`,
		} {
			part, _ := archive.CreateHeader(&zip.FileHeader{Name: name})
			_, _ = part.Write([]byte(content))
		}
		_, _ = archive.Close(), file.Close()
		_, err := readFile(t.Context(), path, sheet.Choices{})
		if err != nil && (!problem.Is(err, problem.BadFile) || strings.Contains(err.Error(), "was changed")) {
			t.Fatal(err)
		}
	})
}
