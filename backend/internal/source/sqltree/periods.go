package sqltree

import "strings"

// DatePart says which parts of a date an expression keeps.
type DatePart struct {
	// Months is the length in months of the period to which the expression reduces a date.
	// It is zero if that period is not a year, a quarter or a month.
	Months  int
	HasYear bool
}

var monthsIn = map[string]int{"YEAR": 12, "QUARTER": 3, "MONTH": 1}

// DatePart reads a call such as strftime('%Y-%m', d) or date_trunc('month', d), in any engine's spelling.
func (e *Expr) DatePart() DatePart {
	switch {
	case e.Is("STRFTIME", "DATE_FORMAT") && len(e.Args) > 1:
		format := e.Args[0]
		if format.Kind != String {
			format = e.Args[1]
		}
		month := "%m"
		if e.Is("DATE_FORMAT") && strings.Contains(format.Text, "%M") {
			month = "%M"
		}
		return formatPart(format.Text, "%Y", month, "", "deFHjJsuUVvwW")
	case e.Is("TO_CHAR") && len(e.Args) == 2:
		format := strings.NewReplacer("MONTH", "MM", "MON", "MM").Replace(strings.ToUpper(e.Args[1].Text))
		return formatPart(format, "YYYY", "MM", "Q", "DWH")
	case e.Is("DATE_TRUNC", "DATE_PART") && len(e.Args) == 2:
		unit := strings.ToUpper(e.Args[0].Text)
		return DatePart{monthsIn[unit], e.Is("DATE_TRUNC") || unit == "YEAR"}
	case e.Is("YEAR", "QUARTER", "MONTH") && len(e.Args) == 1:
		return DatePart{monthsIn[e.Text], e.Is("YEAR")}
	case e.Is("SUBSTR", "SUBSTRING") && len(e.Args) == 3 && e.Args[1].Text == "1":
		return DatePart{map[string]int{"4": 12, "7": 1}[e.Args[2].Text], true}
	case e.Is("DATE", "DATETIME") && len(e.Args) > 1:
		return DatePart{map[string]int{"start of year": 12, "start of month": 1}[e.Args[len(e.Args)-1].Text], true}
	}
	return DatePart{}
}

func formatPart(format, year, month, quarter, finerLetters string) DatePart {
	part := DatePart{HasYear: strings.Contains(format, year)}
	switch {
	case strings.ContainsAny(format, finerLetters):
	case strings.Contains(format, month):
		part.Months = 1
	case quarter != "" && strings.Contains(format, quarter):
		part.Months = 3
	case part.HasYear:
		part.Months = 12
	}
	return part
}
