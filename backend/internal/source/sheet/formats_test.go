package sheet_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source/sheet"
)

func saved(t testing.TB, folder, name, content string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// zipped takes names and contents in turn. Writing to memory cannot fail.
func zipped(parts ...string) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for i := 0; i < len(parts); i += 2 {
		part, _ := archive.Create(parts[i])
		_, _ = part.Write([]byte(parts[i+1]))
	}
	_ = archive.Close()
	return packed.String()
}

func gzipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return packed.String()
}

// The two files were written with the Python libraries xlwt and odfpy.
func TestOldAndOpenWorkbooks(t *testing.T) {
	const want = "Sales: region,shop,day,amount,share | North,a,2024-03-04,-10,0.25 | " +
		"North,b,2024-03-05,1234.56,0.5 | " +
		"Süd €,東京,2024-03-06,0.123456789,0.25"
	for _, name := range []string{"sales.xls", "sales.ods"} {
		tables := read(t, "testdata/"+name, sheet.Choices{})
		if got, notes := described(tables[:1]); got != want || !strings.Contains(notes, "line 6 agrees") ||
			!sheet.Recognises("testdata/"+name) {
			t.Errorf("%s: %s\n%s", name, got, notes)
		}
	}
	// These texts run over the end of a record, and the formulas beside them have no results.
	texts := read(t, "testdata/sales.xls", sheet.Choices{})[1]
	if texts.rows[1][0].Text != strings.Repeat("東", 3000)+"2" ||
		texts.rows[2][0].Text != strings.Repeat("é", 3000)+"3" ||
		!strings.Contains(strings.Join(texts.Notes, " "), "without their results are empty: 3") {
		t.Errorf("%.200s %s", texts, texts.Notes)
	}
}

func TestEachFormatGivesTheSameTable(t *testing.T) {
	const (
		want  = "sales: shop,amount | Zoë,1234.5 | b,7"
		plain = "shop,amount\nZoë,1234.5\nb,7\n"
		items = `[{"shop": "Zoë", "amount": 1234.5}, {"amount": 7e0, "shop": "b"}]`
		lines = "{\"shop\": \"Zoë\", \"amount\": 1234.5}\r\n\r\n{\"shop\": \"b\", \"amount\": 7}\r\n"
		page  = `<html><style>td {}</style><table><tr><td><table><tr><th>shop<th>amount
			<tr><td> Zo&euml;</td><td>1,234.50&nbsp;</td><tr><td><b>b</b><script>x</script><td>7</table></table>`
		excel2003 = `<?xml version="1.0"?><Workbook><Worksheet ss:Name="Sheet1"><Table><Row><Cell ss:Index="2">
			<Data>shop</Data></Cell><Cell><Data>amount</Data></Cell></Row><Row><Cell/><Cell><Data>Zoë</Data></Cell>
			<Cell><Data ss:Type="Number">1234.5</Data></Cell></Row><Row><Cell/><Cell><Data>b</Data></Cell>
			<Cell><Data ss:Type="Number">7</Data></Cell></Row></Table></Worksheet></Workbook>`
	)
	wide := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	western, _ := charmap.Windows1252.NewEncoder().String(strings.Replace(page, "&euml;", "ë", 1))
	inline := func(text string) string { return `<c t="inlineStr"><is><t>` + text + `</t></is></c>` }
	link := func(kind, target string) string {
		return `<Relationships><Relationship Id="1" Type="x/` + kind + `" Target="` + target + `"/></Relationships>`
	}
	for _, file := range [][2]string{
		{"sales.json", items}, {"sales.JSON", "\uFEFF" + items}, {"sales.json", wide(items)}, {"sales.jsonl", lines},
		{"sales.json", lines}, {"sales.json", `{"data": ` + items + `}`},
		{"sales.xls", page}, {"sales.xls", western}, {"sales.html", wide(page)}, {"sales.xls", excel2003},
		{"sales.xls", strings.ReplaceAll(plain, ",", "\t")},
		{"sales.csv.gz", gzipped(plain)}, {"sales.jsonl.gz", gzipped(lines)}, {"sales.csv", gzipped(plain)},
		{"sales.zip", zipped("a/export.csv", plain, "__MACOSX/a/._export.csv", "\x00", "read me.pdf", "")},
		{"sales.json.zip", zipped("export.json", items)},
		{"sales.xlsx", zipped("_rels/.rels", link("officeDocument", "/Workbook.xml"),
			"workbook.xml", `<workbook><sheets><sheet name="Sheet1" id="1"/></sheets></workbook>`,
			"_rels/workbook.xml.rels", link("worksheet", "sheets/one.xml"),
			`Sheets\One.XML`, "<worksheet><row>"+inline("shop")+inline("amount")+"</row><row>"+inline("Zoë")+
				"<c><v>1234.5</v></c></row><row>"+inline("b")+"<c><v>7</v></c></row></worksheet>")},
	} {
		path := saved(t, t.TempDir(), file[0], file[1])
		if got, _ := described(read(t, path, sheet.Choices{})); got != want || !sheet.Recognises(path) {
			t.Errorf("%s, %.40q: %s", file[0], file[1], got)
		}
	}
}

func TestListsInJSONBecomeTables(t *testing.T) {
	path := saved(t, t.TempDir(), "orders.json", `[
		{"id": "007", "to": {"city": "Oslo"}, "lines": [{"n": 1, "tags": ["a", "b"]}, {"n": 2}]},
		{"id": "Total", "to": null, "lines": [{"n": 3, "big": 12345678901234567890}]}]`)
	wantRead(t, path, sheet.Choices{}, "orders: id,to.city,to,item row id | 007,Oslo,null,1 | Total,null,null,2 || "+
		"orders lines: n,big,item row id,lines row id | 1,null,1,1 | 2,null,1,2 | 3,12345678901234567890,2,3 || "+
		"orders lines tags: value,lines row id | a,1 | b,1", "")
}

func TestAPageMayMergeCellsAndHoldSeveralTables(t *testing.T) {
	path := saved(t, t.TempDir(), "bank.xls", `<table><tr><td>Account:<td>123</table>
		<table><tr><th>day<th>text<th>amount<tr><td rowspan=2>2024-03-04<td>a<td>5<tr><td>b<td>7
		<tr><td colspan=2>Total<td>12</table>`)
	wantRead(t, path, sheet.Choices{}, "day,text,amount | 2024-03-04,a,5 | 2024-03-04,b,7", "agrees")
}

func TestAFolderIsOneTableForEachSetOfHeadings(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "2024")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	if sheet.Recognises(folder) {
		t.Error("an empty folder was recognised")
	}
	saved(t, folder, "01.csv", "January\nshop,zip,n\na,10115,1\nb,10115,5\nTotal,,6\n")
	saved(t, folder, "02.csv.gz", gzipped("N;Shop;Zip\n2,5;a;00601\n"))
	saved(t, folder, "targets.csv", "shop,target\na,9\n")
	saved(t, folder, "~$01.csv", "locked")
	saved(t, folder, "notes.md", "text")
	wantRead(t, folder, sheet.Choices{}, "2024: shop,zip,n,file | a,10115,1,01.csv | b,10115,5,01.csv | "+
		"a,00601,2.5,02.csv.gz || targets: shop,target,file | a,9,targets.csv", "01.csv: Line 5 is left out")
}

func TestDamagedFormatsAreRefusedWithTheCause(t *testing.T) {
	long, old := gzipped("n\n"+strings.Repeat("12345\n", 9000)), ""
	if content, err := os.ReadFile("testdata/sales.xls"); err == nil {
		old = string(content)
	}
	for _, c := range [][3]string{
		{"a.csv.gz", long[:len(long)-20], "cut short"},
		{"a.json", `[{"a": 1}, {"a": `, "not valid JSON after item 1"},
		{"a.json", `[{"a": 1}`, "not valid JSON"},
		{"a.json", `[{"a": 1}] x`, "not valid JSON"},
		{"a.json", `[]`, "is empty"},
		{"a.json", strings.Repeat(`{"a":`, 40) + "1" + strings.Repeat("}", 40), "32 levels"},
		{"a.xls", "<html><p>Please sign in", "no table"},
		{"a.xls", old[:len(old)/2], ""},
		{"a.ods", zipped("mimetype", "opendocument.spreadsheet", "content.xml", `<table><table-row `+
			`number-rows-repeated="999999999"><c number-columns-repeated="1999"><p>x</p></c></table-row></table>`),
			"10 million cells"},
	} {
		_, err := readFile(t.Context(), saved(t, t.TempDir(), c[0], c[1]), sheet.Choices{})
		if !problem.Is(err, problem.BadFile) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s, %.30q: %v", c[0], c[1], err)
		}
	}
}

// FuzzFormats checks that no file of any format causes a panic, or is read differently the second time.
func FuzzFormats(f *testing.F) {
	old, _ := os.ReadFile("testdata/sales.xls")
	f.Add(string(old), uint8(0))
	f.Add(`<table><tr><td rowspan=2 colspan=2>a<td>1<tr><td>2`, uint8(0))
	f.Add(`[{"a": {"b": [1, [2]]}, "c": [{"d": null}]}, [3]]`, uint8(1))
	f.Add(`<table name="a"><table-row number-rows-repeated="2"><c value="1" number-rows-spanned="2"/>`+
		`</table-row></table>`, uint8(2))
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, content string, format uint8) {
		if format %= 3; format == 2 {
			content = zipped("mimetype", "opendocument.spreadsheet", "content.xml", content)
		}
		path := saved(t, folder, []string{"a.xls", "a.json", "a.ods"}[format], content)
		_, err := readFile(t.Context(), path, sheet.Choices{})
		if err != nil && (!problem.Is(err, problem.BadFile) || strings.Contains(err.Error(), "was changed")) {
			t.Fatal(err)
		}
	})
}
