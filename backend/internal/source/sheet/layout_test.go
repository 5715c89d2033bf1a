package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"sqlqueryagent/backend/internal/source/sheet"
)

// described gives each table as "name: headings | rows", and then all their notes and checks.
func described(tables []table) (content, notes string) {
	var all, said []string
	for _, t := range tables {
		all, said = append(all, t.Name+": "+t.String()), append(append(said, t.Notes...), t.Checks...)
	}
	return strings.ReplaceAll(strings.Join(all, " || "), `"`, ""), strings.Join(said, " ")
}

// wantRead checks a file. One that is to have no note is a right twin, and must be left alone.
func wantRead(t *testing.T, path string, choices sheet.Choices, want, note string) {
	t.Helper()
	got, notes := described(read(t, path, choices))
	if _, plain, _ := strings.Cut(got, ": "); plain != want && got != want || !strings.Contains(notes, note) ||
		note == "" && notes != "" {
		t.Errorf("\n got %s\nwant %s\nnotes: %s", got, want, notes)
	}
}

func lines(text string) string { return strings.ReplaceAll(text, "/", "\n") + "\n" }

func TestReportsInText(t *testing.T) {
	const shops = "r,s,n | N,a,10 | N,b,20 | S,c,40 | S,d,50"
	for name, c := range map[string]struct{ content, want, note string }{
		"subtotals beside their group": {
			"r,s,n/N,a,10/N,b,20/N,Subtotal,30/S,c,40/S,d,50/S,Subtotal,90/Total,,120", shops,
			"total on line 8 agrees with the sum of its 4 rows in “n”: 120. 2 other totals agreed too.",
		},
		"totals named after their group": {
			"r,s,n/N,a,10/N,b,20/Total N,,30/S,c,40/S,d,50/Total S,,90", shops, "2 rows",
		},
		"an unknown word after the group": {
			"r,s,n/N,a,10/N,b,20/N Celkem,,30/S,c,40/S,d,50/S Celkem,,90", shops, "2 rows",
		},
		"an unknown word that comes again": {
			"s,n/a,1/b,2/Välisumma,3/c,4/d,5/Välisumma,9", "s,n | a,1 | b,2 | c,4 | d,5", "2 rows",
		},
		"an unknown word at the end": {"s,n/a,11/b,25/c,40/Toplam,76", "s,n | a,11 | b,25 | c,40", "holds a total"},
		"subtotals of subtotals": {
			"y,r,n/1,a,1/1,a,2/,Total a,3/1,b,4/1,b,6/,Total b,10/,Total 1,13/2,a,7/2,a,1/,Total a,8/,Total,21",
			"y,r,n | 1,a,1 | 1,a,2 | 1,b,4 | 1,b,6 | 2,a,7 | 2,a,1", "4 other totals",
		},
		"a rounded total":     {"s,n/a,10.4/b,20.4/Total,31/c,5", "s,n | a,10.4 | b,20.4 | c,5", "apart from rounding"},
		"a total above":       {"s,n/Total,30/a,10/b,20", "s,n | a,10 | b,20", "holds a total"},
		"a firm called Total": {"s,n/Total,35/a,10/b,20", "s,n | Total,35 | a,10 | b,20", "is not the sum"},
		"a total that is wrong": {
			"Date,Symbol,Amount/2023-11-20,A,$2.00/2023-11-21,B,$3.00/Transactions Total,,$9.00",
			"Date,Symbol,Amount | 2023-11-20,A,2 | 2023-11-21,B,3",
			"is $9.00 in “Amount”, but the 2 rows above it add up to 5",
		},
		"sums by chance":       {"s,n/a,10/b,20/c,30/d,5", "s,n | a,10 | b,20 | c,30 | d,5", ""},
		"a last row by chance": {"s,n/a,10/b,20/c,30", "s,n | a,10 | b,20 | c,30", ""},
		"ids and counts by chance": {
			"id,s,t,n/1,a,x,1/2,b,y,1/3,c,,2", "id,s,t,n | 1,a,x,1 | 2,b,y,1 | 3,c,null,2", "",
		},
		"a shop with Total in name": {
			"s,t,n/a,x,1/b,y,5/Total Wine,,9", "s,t,n | a,x,1 | b,y,5 | Total Wine,null,9", "",
		},

		"labels left blank": {"r,s,n/N,a,10/,b,20/S,c,40/,d,50", shops, "takes the value above it"},
		"two levels of labels": {
			"y,r,s,n/A,N,a,1/,,b,5/,S,a,2/,,b,9/B,N,a,4", "y,r,s,n | A,N,a,1 | A,N,b,5 | A,S,a,2 | A,S,b,9 | B,N,a,4",
			"above it",
		},
		"a label that is optional": {
			"t,s,n/Dr,a,1/,b,5/Dr,c,2/,d,9", "t,s,n | Dr,a,1 | null,b,5 | Dr,c,2 | null,d,9", "",
		},
		"an amount that is optional": {"debit,s/5,a/,b/7,c/,d", "debit,s | 5,a | null,b | 7,c | null,d", ""},

		"sections in a statement": {
			"Date,Text,Amount/Pending ones are not shown./Posted/2023-07-13,a,1.5/2023-07-14,b,2.5",
			"Date,Text,Amount,section | 2023-07-13,a,1.5,Posted | 2023-07-14,b,2.5,Posted", "name a section",
		},
		"sections with totals": {
			"item,n/Income,/a,10/b,25/Total income,35/Costs,/c,4/d,7/Total costs,11/Tax,3",
			"item,n,section | a,10,Income | b,25,Income | c,4,Costs | d,7,Costs | Tax,3,null", "name a section",
		},
		"sums above indented rows": {
			"item,n/N,30/  a,10/  b,20/S,7/  c,7/Grand Total,37", "item,n,section | a,10,N | b,20,N | c,7,S",
			"line 7 agrees",
		},
		"headings repeated under titles": {
			"N,/s,n/a,1/b,5//S,/s,n/c,2", "s,n,section | a,1,N | b,5,N | c,2,S", "repeats the headings",
		},
		"a row with only a name": {"s,a,b/x,1,2/Zoe,,/y,3,5", "s,a,b | x,1,2 | Zoe,null,null | y,3,5", ""},

		"tables one below the other": {
			"p,units/pen,10/ink,20///Staff/who,age,pay/Ann,41,500/Raj,35,600",
			"sales: p,units | pen,10 | ink,20 || Staff: who,age,pay | Ann,41,500 | Raj,35,600", "holds 2 tables",
		},
		"a table after a hundred rows": {
			"p,n/" + strings.Repeat("a,0/", 98) + "/who,age/Ann,41",
			"sales: p,n" + strings.Repeat(" | a,0", 98) + " || sales 2: who,age | Ann,41", "holds 2 tables",
		},
		"tables side by side": {
			"p,n,,who,age/pen,10,,Ann,41/ink,25,,Raj,35/Total,35,,Mia,28",
			"sales: p,n | pen,10 | ink,25 || sales 2: who,age | Ann,41 | Raj,35 | Mia,28", "holds 2 tables",
		},
		"a gap within a table": {"p,n/a,1//b,5/c,2", "p,n | a,1 | b,5 | c,2", ""},
		"a spacer in a table":  {"p,n,,m,k/a,1,,2,3/b,5,,7,9", "p,n,m,k | a,1,2,3 | b,5,7,9", ""},
		"headings of two rows": {"s,Sales,/,web,shop/a,1,2/b,5,9", "s,Sales web,Sales shop | a,1,2 | b,5,9", ""},
		"a title and no rows":  {`"For November"/"Date","Action","Amount",/""`, "Date,Action,Amount", "Line 1"},
		"row names as R writes": {
			"\"h\"\t\"g\"/\"1\"\t70\t8.5/\"2\"\t65\t8", "row name,h,g | 1,70,8.5 | 2,65,8", "row’s name",
		},

		"a quote that is never closed": {
			`id,s,n/1,"grey,2/2,slow,5/3,a 24" screen,4`, `id,s,n | 1,\grey,2 | 2,slow,5 | 3,a 24\ screen,4`,
			"on line 2",
		},
		"a quote open at the end": {`s,n/a,1/"b,5`, `s,n | a,1 | \b,5`, "never closed"},
		"backslash quotes": {
			`s,n/"said \"no, thanks\" and left",2/"x",5`, `s,n | said \no, thanks\ and left,2 | x,5`, "",
		},
		"a path that ends in a backslash": {`s,n/"C:\",2/"x",5`, `s,n | C:\\,2 | x,5`, ""},

		"credits and debits":  {`s,amount/a,5.00 DR/b,"2,000.00 CR"`, "s,amount | a,-5 | b,2000", "marked DR"},
		"only credits marked": {"s,amount/a,5.00/b,120.00 CR", "s,amount | a,5 | b,-120", "marked CR"},
		"a share of account":  {"s,% Of Account/a,5.5%/b,80%", "s,% Of Account | a,0.055 | b,0.8", ""},
		"padded amounts":      {"s,rate/a,013/b,6800", "s,rate | a,13 | b,6800", "zeros in front"},
		"births": {
			"s,date of birth/a,16.07.68/b,23.10.38", "s,date of birth | a,1968-07-16 | b,1938-10-23", "in the past",
		},
		"hours":        {"s,t/a,7:30/b,31:15/Total,38:45", "s,t | a,7.5 | b,31.25", "become 7.5 hours"},
		"times of day": {"s,t/a,7:30/b,21:15", "s,t | a,7:30 | b,21:15", ""},
	} {
		t.Run(name, func(t *testing.T) { wantRead(t, write(t, lines(c.content)), sheet.Choices{}, c.want, c.note) })
	}
}

// laidOut fills a sheet. A cell that begins with = is a formula, whose result follows a space.
func laidOut(book *excelize.File, rows string, merges ...string) {
	for line, row := range strings.Split(rows, "/") {
		for column, text := range strings.Split(row, ";") {
			name, _ := excelize.CoordinatesToCellName(column+1, line+1)
			formula, result, isFormula := strings.Cut(text, " ")
			if isFormula = isFormula && text[0] == '='; isFormula {
				text = result
			}
			var number float64
			if _, err := fmt.Sscan(text, &number); err == nil {
				_ = book.SetCellFloat("Sheet1", name, number, -1, 64)
			} else if text != "" {
				_ = book.SetCellStr("Sheet1", name, text)
			}
			if isFormula {
				_ = book.SetCellFormula("Sheet1", name, formula[1:])
			}
		}
	}
	for _, merge := range merges {
		first, last, _ := strings.Cut(merge, ":")
		_ = book.MergeCell("Sheet1", first, last)
	}
}

func TestReportsInWorkbooks(t *testing.T) {
	styled := func(book *excelize.File, style excelize.Style, cells ...string) {
		id, _ := book.NewStyle(&style)
		for _, cell := range cells {
			_ = book.SetCellStyle("Sheet1", cell, cell, id)
		}
	}
	bold := excelize.Style{Font: &excelize.Font{Bold: true}}
	for name, c := range map[string]struct {
		rows, merges, want, note string
		more                     func(*excelize.File)
	}{
		"a formula with no label": {
			rows: "a;b/1;4/2;9/=SUBTOTAL(9,A2:A3) 3;5/7;1", want: "a,b | 1,4 | 2,9 | 7,1", note: "holds a total",
		},
		"a running balance": {rows: "a;b/1;=SUM(A$2:A2) 1/5;=B2+A3 6", want: "a,b | 1,1 | 5,6"},
		"bold totals": {
			rows: "s;n/a;1/b;2/x;3/c;5", want: "s,n | a,1 | b,2 | c,5", note: "holds a total",
			more: func(book *excelize.File) { styled(book, bold, "A4") },
		},
		"an outline": {
			rows: "s;n/a;1/b;2/x;3/c;5", want: "s,n | a,1 | b,2 | c,5", note: "holds a total",
			more: func(book *excelize.File) {
				_, _ = book.SetRowOutlineLevel("Sheet1", 2, 1), book.SetRowOutlineLevel("Sheet1", 3, 1)
			},
		},
		"a compact pivot table": {
			rows: "s;n/N;3/a;1/b;2/S;5/a;5/Sum of all;8", want: "s,n,section | a,1,N | b,2,N | a,5,S",
			note: "line 7 agrees",
			more: func(book *excelize.File) {
				styled(book, bold, "A2", "A5", "A7")
				styled(book, excelize.Style{Alignment: &excelize.Alignment{Indent: 1}}, "A3", "A4", "A6")
			},
		},
		"a total of the visible rows": {
			rows: "s;n/a;10/b;20/c;30/d;45/Total;40", want: "s,n | a,10 | b,20 | c,30 | d,45",
			note: "hidden rows are left out",
			more: func(book *excelize.File) {
				_, _ = book.SetRowVisible("Sheet1", 3, false), book.SetRowVisible("Sheet1", 5, false)
			},
		},
		"merged labels": {
			rows: "s;r;n/a;N;10/b;;20/c;;35/d;;5", merges: "B2:B4", want: "s,r,n | a,N,10 | b,N,20 | c,N,35 | d,null,5",
		},
		"a merged amount": {
			rows: "s;n/a;10/b;/c;5", merges: "B2:B3", want: "s,n | a,10 | b,null | c,5", note: "counts once",
		},
		"a heading merged over two": {
			rows: "Shop;Staff;Sales;/;;Web;Till/a;3;10;20/b;4;30;45", merges: "A1:A2 B1:B2 C1:D1",
			want: "Shop,Staff,Sales Web,Sales Till | a,3,10,20 | b,4,30,45",
		},
		"a merged title": {rows: "Sales/s;n/a;1/b;5", merges: "A1:B1", want: "s,n | a,1 | b,5", note: "stands above"},
		"errors above a cross table": {
			rows: "#NAME?;#NAME?;#NAME?/Survey/Score;;;;low;high/Sex;Age;Level/M;y;a;;12;37/M;o;b;;30;19/F;y;a;;7;27",
			want: "Score Sex,Age,Level,low,high | M,y,a,12,37 | M,o,b,30,19 | F,y,a,7,27", note: "stand above",
		},
		"named tables that touch": {
			rows: "Notes/p;n;who;age/pen;1;Ann;41/ink;5;;", note: "outside the sheet’s named tables",
			want: "Stock: p,n | pen,1 | ink,5 || Staff: who,age | Ann,41",
			more: func(book *excelize.File) {
				_ = book.AddTable("Sheet1", &excelize.Table{Name: "Stock", Range: "A2:B4"})
				_ = book.AddTable("Sheet1", &excelize.Table{Name: "Staff", Range: "C2:D3"})
			},
		},
		"dummy results": {
			rows: "q;n/2;=A2*10 0/3;=A3*10 0", want: "q,n | 2,null | 3,null",
			note: "without their results are empty: 2",
			more: func(book *excelize.File) {
				_ = book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)})
			},
		},
		"a result that is zero": {
			rows: "q;n/0;=A2*10 0/3;=A3*10 30", want: "q,n | 0,0 | 3,30",
			more: func(book *excelize.File) {
				_ = book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)})
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			wantRead(t, workbook(t, func(book *excelize.File) {
				if laidOut(book, c.rows, strings.Fields(c.merges)...); c.more != nil {
					c.more(book)
				}
			}), sheet.Choices{}, c.want, c.note)
		})
	}
}

func TestCorrectionsOfTheLayout(t *testing.T) {
	line := func(number int, mark string, use sheet.Use) []sheet.LineChoice {
		return []sheet.LineChoice{{Line: number, Mark: mark, Use: use}}
	}
	for name, c := range map[string]struct {
		content    string
		choices    sheet.TableChoices
		want, note string
	}{
		"drop a row": {
			"s,n/a,1/b,5/b,7", sheet.TableChoices{Lines: line(3, "b", sheet.Dropped)}, "s,n | a,1 | b,7", "you dropped",
		},
		"drop a row that has moved": {
			"s,n/a,1/c,2/b,5", sheet.TableChoices{Lines: line(3, "b", sheet.Dropped)}, "s,n | a,1 | c,2", "you dropped",
		},
		"drop none if it is not clear which": {
			"s,n/b,1/c,2/b,5", sheet.TableChoices{Lines: line(3, "b", sheet.Dropped)}, "s,n | b,1 | c,2 | b,5", "",
		},
		"keep a total": {
			"s,n/a,1/b,5/Total,6", sheet.TableChoices{Lines: line(4, "Total", sheet.Kept)}, "s,n | a,1 | b,5 | Total,6",
			"",
		},
		"split at a row": {
			"s,t/a,b/u,v/c,d", sheet.TableChoices{Lines: line(3, "u, v", sheet.BeginsTable)},
			"sales: s,t | a,b || sales 2: u,v | c,d", "2 tables",
		},
		"split at a column": {
			"s,n,t,m/a,1,b,2/c,5,,", sheet.TableChoices{Cuts: []int{2}}, "sales: s,n | a,1 | c,5 || sales 2: t,m | b,2",
			"2 tables",
		},
		"keep together": {
			"p,n,,w,a/x,1,,y,4/z,5,,v,9", sheet.TableChoices{Whole: true}, "p,n,w,a | x,1,y,4 | z,5,v,9", "",
		},
		"fill down, and rename": {
			"s,r/a,N/b,", sheet.TableChoices{
				Fills: map[string]bool{"r": true}, Names: map[string]string{"r": "region"},
			},
			"s,region | a,N | b,N", "In “region”",
		},
		"do not fill down": {
			"r,s/N,a/,b", sheet.TableChoices{Fills: map[string]bool{"r": false}}, "r,s | N,a | null,b", "",
		},
		"months into rows": {
			"s,Jan-24,Feb 2024,Year/a,1,2,3/b,,9,9", sheet.TableChoices{Unpivot: true},
			"s,period,value | a,2024-01,1 | a,2024-02,2 | b,2024-02,9", "“Year” is left out",
		},
	} {
		t.Run(name, func(t *testing.T) {
			choices := sheet.Choices{Sheets: map[string]sheet.TableChoices{"": c.choices}}
			wantRead(t, write(t, lines(c.content)), choices, c.want, c.note)
		})
	}
}

func TestChoicesGoToNextMonthsFile(t *testing.T) {
	choices := sheet.Choices{DateOrder: sheet.DayFirst, Sheets: map[string]sheet.TableChoices{
		"": {Heading: 2, Names: map[string]string{"n": "amount"}},
	}}
	january := read(t, write(t, "x,y\nday,n\n03/01/2024,1\n"), choices)[0]
	patterns := []sheet.Pattern{sheet.PatternOf("jan.csv", choices, []*sheet.Table{january.Table})}

	february := write(t, "x,y\nz,w\nday,n\n04/02/2024,5\n")
	adapted, _ := sheet.Recognise(t.Context(), february, patterns)
	wantRead(t, february, adapted, "day,amount | 2024-02-04,5", "Your corrections for “jan.csv” are used")
	if _, found := sheet.Recognise(t.Context(), write(t, "day,m\n04/02/2024,5\n"), patterns); found {
		t.Error("a file with other headings was recognised")
	}
}
