package sheet_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/source/sheet"
	"sqlqueryagent/backend/internal/testing/testkit"
)

func quiet(float64) {}

type table struct {
	*sheet.Table
	rows [][]source.Value
}

// String gives the headings and rows in the form a,b | 1,"x" | 2,null.
func (t table) String() string {
	var names []string
	for _, column := range t.Columns {
		names = append(names, column.Name)
	}
	lines := []string{strings.Join(names, ",")}
	for _, row := range t.rows {
		encoded, _ := json.Marshal(row)
		lines = append(lines, string(encoded[1:len(encoded)-1]))
	}
	return strings.Join(lines, " | ")
}

func readFile(ctx context.Context, path string, choices sheet.Choices) (tables []table, err error) {
	survey, err := sheet.Study(ctx, path, choices, quiet)
	if err != nil {
		return nil, err
	}
	planned := survey.Tables(path, choices, map[string]bool{})
	err = sheet.Read(ctx, path, choices, planned, quiet,
		func(plan *sheet.Table, each func(func([]sheet.Cell) error) error) error {
			read := table{Table: plan}
			defer func() { tables = append(tables, read) }()
			return each(func(cells []sheet.Cell) error {
				row := make([]source.Value, len(cells))
				for i, cell := range cells {
					row[i] = cell.Value()
				}
				read.rows = append(read.rows, row)
				return nil
			})
		})
	return tables, err
}

func write(t testing.TB, content string) string {
	path := filepath.Join(t.TempDir(), "sales.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, path string, choices sheet.Choices) []table {
	t.Helper()
	tables, err := readFile(t.Context(), path, choices)
	if err != nil {
		t.Fatal(err)
	}
	return tables
}

func TestFilesComeOutAsMeant(t *testing.T) {
	t.Setenv("LC_ALL", "da_DK.UTF-8")
	for _, c := range []struct{ content, want, note string }{
		{"\uFEFFzip\n00601\n10115\n", `zip | "00601" | "10115"`, ""},
		{"a\n18500.00\n", "a | 18500", ""},
		{"a;b\n1,5;2\n", "a,b | 1.5,2", ""},
		{"amount\n1,5\n2,25\n", "amount | 1.5 | 2.25", ""},
		{"sep=|\ra|b\r1|x,y\r", `a,b | 1,"x,y"`, ""},
		{"a\tb\n 1 \t \"x\ty\"\n", `a,b | 1,"x\ty"`, ""},
		{"n,card\n1,12345678901234567890\n2,5\n", `n,card | 1,"12345678901234567890" | 2,"5"`, ""},
		{"n,call\n1,+4915112345678\n2,=\"0049\"\n", `n,call | 1,"+4915112345678" | 2,"0049"`, ""},
		{"n;v\n1;1.234,50\n2;1.000\n3;12\n", "n,v | 1,1234.5 | 2,1000 | 3,12", ""},
		{"n;v;w\n1;1.234;0,5\n", "n,v,w | 1,1234,0.5", ""},
		{"n,v\n1,\"1,234\"\n2,776\n", "n,v | 1,1234 | 2,776", "“1,234” is read as thousands"},
		{"n|v\n1|1 234,5\n2|1'000\n3|1,23,456.5\n", "n,v | 1,1234.5 | 2,1000 | 3,123456.5", ""},
		{"n,v\n1,£5\n2,(£1.50)\n3,-£2\n4,3.5-\n5,−4\n", "n,v | 1,5 | 2,-1.5 | 3,-2 | 4,-3.5 | 5,-4", ""},
		{"n,v\n1,$5\n2,7 EUR\n", `n,v,v currency | 1,5,"$" | 2,7,"EUR"`, "in $ and EUR"},
		{"n,v\n1,7%\n2,12.5 %\n", "n,v | 1,0.07 | 2,0.125", ""},
		{"n,v\n1,12E4\n2,ALL5\n", `n,v | 1,"12E4" | 2,"ALL5"`, ""},
		{"c,v\nNA,NA\nFR,1.5e3\n", `c,v | "NA",null | "FR",1500`, "“NA” is read as empty"},
		{
			"n,v\n1,1\n2,2\n3,3\n4,tbd\n", `n,v,v as text | 1,1,null | 2,2,null | 3,3,null | 4,null,"tbd"`,
			"“tbd” on line 5",
		},
		{"n,code\n1,1\n2,2\n3,3\n4,A7\n", `n,code | 1,"1" | 2,"2" | 3,"3" | 4,"A7"`, ""},
		{"d\n03/04/2024\n25/04/2024\n", `d | "2024-04-03" | "2024-04-25"`, ""},
		{"d\n3/4/24 1:05 PM\n4/25/24\n", `d | "2024-03-04 13:05:00" | "2024-04-25 00:00:00"`, "years of two digits"},
		{"d\n03.04.2024\n", `d | "2024-04-03"`, "with the day first"},
		{
			"n;d\n1;5 Mar 2024\n2;March 6th, 2024\n3;7. März 2024\n4;2024/3/8\n",
			`n,d | 1,"2024-03-05" | 2,"2024-03-06" | 3,"2024-03-07" | 4,"2024-03-08"`, "",
		},
		{
			"d\n2024-03-05T10:00:00.50Z\n2024-03-05 10:00+0530\n",
			`d | "2024-03-05 10:00:00.5+00:00" | "2024-03-05 10:00:00+05:30"`, "",
		},
		{"date,due date\n20240305,45356\n", `date,due date | "2024-03-05","2024-03-05"`, "count days"},
		{"v\n1.2.10\n1.3.11\n", `v | "1.2.10" | "1.3.11"`, ""},
		{
			"Sales,,\n,,\na,b,c\nx,1,2\n\ny,3,4\n", `a,b,c | "x",1,2 | "y",3,4`,
			"Line 1 is left out, since it stands above the table: “Sales”",
		},
		{"Report:,Sales\nMade:,2024\n\nname,n\nx,1\ny,2\n", `name,n | "x",1 | "y",2`, "2 rows are left out"},
		{"List\nname,city\nx,y\n", `name,city | "x","y"`, "Line 1"},
		{"name,weight\n,(kg)\nx,1\n", `name,weight | "x",1`, "Line 2"},
		{",2023,,2024,\nname,n,v,n,v\nx,1,2,3,4\n", `name,2023 n,2023 v,2024 n,2024 v | "x",1,2,3,4`, ""},
		{"country,2019,2020\nx,5,9\ny,6,3\n", `country,2019,2020 | "x",5,9 | "y",6,3`, ""},
		{"name,target\nx,2000\ny,15000\n", `name,target | "x",2000 | "y",15000`, ""},
		{"name,from,to\nx,2000,2010\ny,1990,2015\n", `name,from,to | "x",2000,2010 | "y",1990,2015`, ""},
		{"a,A,,d,\n1,2,3,,\n", "a,A 2,column 3,d | 1,2,3,null", ""},
		{"x,1\ny,2\n", `column 1,column 2 | "x",1 | "y",2`, "no headings"},
		{"name,n\nx,1\nname,n\ny,2\n", `name,n | "x",1 | "y",2`, "repeats the headings"},
		{"name,n\nx,1\ny,2\nTotal,3\n", `name,n | "x",1 | "y",2`, "Line 4 is left out, since it holds a total"},
		{
			"g,name,n\na,x,1\na,y,2\na Total,,3\nb,z,4\nb Total,,4\nGrand total,,7\nSource: us\n",
			`g,name,n | "a","x",1 | "a","y",2 | "b","z",4`, "3 rows are left out",
		},
		{"name,n\nx,1\ny,2\nz,4\n,7\n", `name,n | "x",1 | "y",2 | "z",4`, "holds a total"},
		{"firm,n\nShell,1\nTotal,5\nBP,2\n", `firm,n | "Shell",1 | "Total",5 | "BP",2`, "is not the sum"},
		{"name,a,b\nx,1,2\nZoe,,\n", `name,a,b | "x",1,2 | "Zoe",null,null`, ""},
		{
			"name,n\nx,1\ny,2,3\nz,4\n", `name,n,column 3 | "x",1,null | "y",2,3 | "z",4,null`,
			"more values than headings",
		},
		{"name,n\n", "name,n", ""},
		{"size,n\n5\" pipe,1\n", `size,n | "5\" pipe",1`, ""},
	} {
		got := read(t, write(t, c.content), sheet.Choices{})[0]
		notes := strings.Join(got.Notes, " ")
		if got.String() != c.want || !strings.Contains(notes, c.note) ||
			c.note == "" && strings.Contains(notes, "left out") || len(got.Questions) > 0 {
			t.Errorf("%q:\n got %s\nwant %s\n%s %v", c.content, got, c.want, notes, got.Questions)
		}
	}
}

func TestWhatCannotBeToldIsAsked(t *testing.T) {
	for _, c := range []struct {
		content string
		answer  sheet.Choices
		want    string
	}{
		{"d\n03/04/2024\n05/05/2024\n", sheet.Choices{DateOrder: sheet.MonthFirst}, `d | "2024-03-04" | "2024-05-05"`},
		{
			"d\n03/04/2024\n25/04/2024\n04/26/2024\n", sheet.Choices{DateOrder: sheet.DayFirst},
			`d,d as text | "2024-04-03",null | "2024-04-25",null | null,"04/26/2024"`,
		},
		{"n;v\n1;1.234\n", sheet.Choices{Decimal: sheet.Comma}, "n,v | 1,1234"},
		{"n,v\n1,€1.234\n", sheet.Choices{Decimal: sheet.Comma}, "n,v | 1,1234"},
	} {
		path := write(t, c.content)
		if asked := read(t, path, sheet.Choices{})[0].Questions; len(asked) != 1 || asked[0].Example.Number != 2 {
			t.Errorf("%q: asked %v", c.content, asked)
		}
		if got := read(t, path, c.answer)[0]; got.String() != c.want || len(got.Questions) > 0 {
			t.Errorf("%q: %s", c.content, got)
		}
	}
}

func TestCorrections(t *testing.T) {
	choices := sheet.Choices{Sheets: map[string]sheet.TableChoices{
		"": {Heading: 2, KeepAll: true, Readings: map[string]sheet.Reading{"n": sheet.AsText}},
	}}
	got := read(t, write(t, "old,new\nname,n\nx,1\ny,2\nTotal,3\n"), choices)[0]
	if got.String() != `name,n | "x","1" | "y","2" | "Total","3"` {
		t.Error(got)
	}
}

func TestTheLastRowDecidesTypeAndEncoding(t *testing.T) {
	text := "zip,n,d,name\n" + strings.Repeat("10115,2,01/02/2024,plain\n", 30_000) + "01234,1.6,01/22/2024,Zoë €"
	western, _ := charmap.Windows1252.NewEncoder().String(text)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, content := range []string{text, western, wide} {
		rows := read(t, write(t, content), sheet.Choices{})[0].rows
		got := fmt.Sprint(rows[0], rows[len(rows)-1])
		if got != "[10115 2 2024-01-02 plain] [01234 1.6 2024-01-22 Zoë €]" || rows[0][0].Kind != source.Text {
			t.Error(got)
		}
	}
	polish, _ := charmap.Windows1250.NewEncoder().String("city\nŁódź\n")
	guessed := read(t, write(t, polish), sheet.Choices{})[0]
	if !strings.Contains(guessed.Notes[0], "choose another encoding") {
		t.Error(guessed.Notes)
	}
	if got := read(t, write(t, polish), sheet.Choices{Encoding: "windows-1250"})[0]; got.String() != `city | "Łódź"` {
		t.Error(got)
	}
}

func TestBadFilesAreRefusedWithTheCause(t *testing.T) {
	for content, want := range map[string]string{
		"": "is empty",
		"a,b\n1,\"" + strings.Repeat("x", 40<<20): "more than the 16 MB allowed, on line 2",
		strings.Repeat("a,", 3000) + "\n":         "more than the 2000 columns",
		strings.Repeat("\x00\x01", 100):           "is not text",
	} {
		_, err := readFile(t.Context(), write(t, content), sheet.Choices{})
		if !problem.Is(err, problem.BadFile) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: %v", content, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := readFile(ctx, write(t, strings.Repeat("1\n", 10_000)), sheet.Choices{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("stopped: %v", err)
	}
}

func TestCSVSpectrum(t *testing.T) {
	folder := testkit.Shared(t, "csv_spectrum")
	paths, _ := filepath.Glob(filepath.Join(folder, "csvs", "*.csv"))
	for _, path := range paths {
		var want []map[string]string
		content, _ := os.ReadFile(filepath.Join(folder, "json", strings.TrimSuffix(filepath.Base(path), "csv")+"json"))
		if err := json.Unmarshal(content, &want); err != nil {
			t.Fatal(err)
		}
		table := read(t, path, sheet.Choices{})[0]
		var got []map[string]string
		for _, row := range table.rows {
			cells := map[string]string{}
			for i, value := range row {
				cells[table.Columns[i].Name] = value.Text
			}
			got = append(got, cells)
		}
		if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
			t.Errorf("%s: got %q, want %q", filepath.Base(path), got, want)
		}
	}
	if len(paths) < 11 {
		t.Errorf("only %d files", len(paths))
	}
}

func TestPublicFiles(t *testing.T) {
	for name, want := range map[string]struct{ shape, cell string }{
		"FY09_EDU_Recipients_by_State.csv": {"FY09_EDU_Recipients_by_State 52x9", `"ALABAMA","AL","01",6718,`},
		"avengers.csv":                     {"avengers 173x21", "theæM'Kraan"},
		"bad-drivers.csv":                  {"bad-drivers 51x8", `"Wyoming",17.4,42`},
		"penguins_raw.csv":                 {"penguins_raw 344x17", `"2007-11-11",39.1,18.7,181,3750,"MALE",null,null`},
		"ks_1033_data.csv":                 {"ks_1033_data 1575x14", `499,499,"2006-05-19",10`},
		"ne_1033_data.xlsx":                {"1036x14", `138,138,"2008-07-11"`},
		"datasets.xlsx":                    {"mtcars 32x11, chickwts 71x2, quakes 1000x5", "21,6,160,110,3.9,2.875"},
		"deaths.xlsx": {
			"arts 10x6, other 10x6", `"David Bowie","musician",69,"TRUE","1947-01-08","2016-01-10"`,
		},
	} {
		var shapes []string
		tables := read(t, testkit.Shared(t, "files/"+name), sheet.Choices{})
		for _, table := range tables {
			shapes = append(shapes, fmt.Sprintf("%s %dx%d", table.Name, len(table.rows), len(table.Columns)))
		}
		shape := strings.Join(shapes, ", ")
		if !strings.HasSuffix(shape, want.shape) || !strings.Contains(tables[0].String(), want.cell) ||
			slices.ContainsFunc(tables, func(t table) bool { return len(t.Questions) > 0 }) {
			t.Errorf("%s: %s %v\n%.600s", name, shape, tables[0].Notes, tables[0])
		}
	}
}

// FuzzRead checks that no file causes a panic, and that each line that is not
// empty becomes a row or a heading, or is reported as left out.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"a;b\n1,5;2\n", "a,b,,c,d\nx,1,,y,2\n\nT\ne,f\nN,3\n  p,1\n  q,2\n", "T\n\na,b\n\"x\r\n\",(£1)\nTotal,1\n",
		"d\n3/4/24 1:05 PM\n5 Mar 2024\n", "\xff\xfea\x00",
		",2023,\nn,n,n\n1,2,3",
	} {
		f.Add(seed)
	}
	path := write(f, "")
	f.Fuzz(func(t *testing.T, content string) {
		_ = os.WriteFile(path, []byte(content), 0o600)
		tables, err := readFile(t.Context(), path, sheet.Choices{})
		if err != nil && (!problem.Is(err, problem.BadFile) || strings.Contains(err.Error(), "was changed")) {
			t.Fatal(err)
		}
		for _, table := range tables {
			told := 0
			for _, omitted := range table.Omissions {
				told += omitted.Count
			}
			_, err := json.Marshal(table.rows)
			if len(table.rows) != table.Rows || len(table.LeftOut) > told+4 || len(table.Columns) == 0 || err != nil {
				t.Fatalf("%s: %d rows, %v left out", table, table.Rows, table.LeftOut)
			}
		}
	})
}
