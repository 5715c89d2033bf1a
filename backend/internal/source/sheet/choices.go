package sheet

// Reading is a way to read a column.
type Reading string

// The ways to read a column. The zero Reading lets the column's values decide.
const (
	AsText     Reading = "text"
	Point      Reading = "point"
	Comma      Reading = "comma"
	DayFirst   Reading = "dmy"
	MonthFirst Reading = "mdy"
	Hours      Reading = "hours"
)

// Choices are the user's corrections for one file. They are stored as JSON, so the field names must not change.
type Choices struct {
	Encoding  string `json:"encoding"`
	Separator string `json:"separator"`
	// DateOrder and Decimal apply only to columns whose own values could be read either way.
	DateOrder Reading `json:"date_order"`
	Decimal   Reading `json:"decimal"`
	// Sheets is keyed by Block.Key. For a sheet's first table that is the sheet's name, which is empty for a text file.
	Sheets map[string]TableChoices `json:"sheets" tstype:"{ [sheet: string]: TableChoices } | null"`
	// Like names the earlier file from which the choices were taken, until the user has confirmed them.
	Like string `json:"like,omitempty"`
}

// NoHeadings is the TableChoices.Heading of a table that has none.
const NoHeadings = -1

// TableChoices are the corrections for one table.
type TableChoices struct {
	Skip bool `json:"skip"`
	// Heading is the number of the line that names the columns. Zero means that it is found automatically.
	Heading int `json:"heading"`
	// KeepAll keeps the rows that look like totals, sections or notes.
	KeepAll bool `json:"keep_all"`
	// Readings, Names and Fills are keyed by Column.Key.
	Readings map[string]Reading `json:"readings" tstype:"{ [column: string]: Reading } | null"`
	Names    map[string]string  `json:"names,omitempty"`
	Fills    map[string]bool    `json:"fills,omitempty"`
	// Unpivot turns the columns that are periods into rows.
	Unpivot bool `json:"unpivot,omitempty"`

	// The rest are about a whole sheet, and count only under the sheet's own name. Whole keeps it from being split
	// where the user has not said so. Cuts holds the columns at which a further table begins, counting from 0.
	Whole bool         `json:"whole,omitempty"`
	Cuts  []int        `json:"cuts,omitempty"`
	Lines []LineChoice `json:"lines,omitempty"`
}

// Use is what the user wants done with a row.
type Use string

// The uses of a row.
const (
	Kept        Use = "keep"
	Dropped     Use = "drop"
	BeginsTable Use = "split"
)

// LineChoice is a correction for one row. If the row on that line has another mark, as it may in next month's file,
// the choice goes to the row with this mark, provided that there is only one.
type LineChoice struct {
	Line int    `json:"line"`
	Mark string `json:"mark"`
	// Column is the first column of the row's table, counting from 0.
	Column int `json:"column"`
	Use    Use `json:"use"`
}

// Layout is the part of the choices on which a Survey depends.
func (c Choices) Layout() Choices {
	layout := Choices{Encoding: c.Encoding, Separator: c.Separator, Sheets: map[string]TableChoices{}}
	for key, own := range c.Sheets {
		if own.Heading != 0 || own.KeepAll || own.Whole || len(own.Cuts)+len(own.Lines) > 0 {
			layout.Sheets[key] = TableChoices{
				Heading: own.Heading, KeepAll: own.KeepAll, Whole: own.Whole, Cuts: own.Cuts, Lines: own.Lines,
			}
		}
	}
	return layout
}

// IsZero reports whether the choices correct nothing.
func (c Choices) IsZero() bool {
	for _, own := range c.Sheets {
		if own.Skip || own.Unpivot || len(own.Readings)+len(own.Names)+len(own.Fills) > 0 {
			return false
		}
	}
	return c.Encoding+c.Separator+string(c.DateOrder+c.Decimal) == "" && len(c.Layout().Sheets) == 0
}
