package wording

import (
	"math"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	textnumber "golang.org/x/text/number"

	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/lineage"
)

// format writes figures as a language does.
type format struct {
	language language.Tag
	printer  *message.Printer
}

func formatFor(tag language.Tag) format { return format{tag, message.NewPrinter(tag)} }

func (f format) isEnglish() bool {
	base, _ := f.language.Base()
	return base.String() == "en"
}

// amount writes two decimals unless both are zero, and three significant digits of a number below one.
func (f format) amount(value float64) filling {
	size, option := math.Abs(value), textnumber.Scale(2)
	switch {
	case size < 1 && size != 0:
		option = textnumber.MaxFractionDigits(min(2-int(math.Floor(math.Log10(size))), 15))
	case math.Round(size*100) == 100*math.Round(size):
		option = textnumber.Scale(0)
	}
	return signed(value, filling{figure: f.printer.Sprint(textnumber.Decimal(size, option))})
}

func (f format) percent(fraction float64) filling {
	size, digits := math.Abs(fraction), 1
	if size < 0.001 && size != 0 {
		digits = min(-1-int(math.Floor(math.Log10(size))), 15)
	}
	text := f.printer.Sprint(textnumber.Percent(size, textnumber.MaxFractionDigits(digits)))
	figure := strings.Trim(text, "%\u00a0\u202f")
	before, after, _ := strings.Cut(text, figure)
	return signed(fraction, filling{before: before, figure: figure, after: after})
}

func signed(value float64, found filling) filling {
	if value < 0 {
		found.before = "−" + found.before
	}
	return found
}

// amountOf writes a number in the unit that a column's lineage gives it.
func (f format) amountOf(sh *sheet, column int, value float64) filling {
	switch known := sh.known[column]; {
	case known.IsFraction():
		return f.percent(value)
	case known.IsPercent():
		return f.percent(value / 100)
	case known.Hundredths() != "":
		return f.amount(value / 100)
	}
	return f.amount(value)
}

func (f format) cellOf(sh *sheet, cell Cell) filling {
	value := sh.values[cell.Column][cell.Row]
	if stored := sh.Rows[cell.Row][cell.Column]; stored.Kind == source.Integer && math.Abs(value) >= 1<<53 ||
		math.Abs(value) >= 1e18 {
		// A float would lose some of its digits.
		return signed(value, filling{figure: strings.TrimPrefix(stored.Text, "-")})
	}
	return f.amountOf(sh, cell.Column, value)
}

func (found filling) String() string { return found.before + found.figure + found.after }

func (sh *sheet) isAmount(column int) bool { return sh.known[column].Unit == lineage.Stored }
