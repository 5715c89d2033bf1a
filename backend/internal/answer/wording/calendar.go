package wording

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/lazy"
)

// monthNames holds each month's name in English, German, French, Spanish and Portuguese, and its short forms.
var monthNames = [12]vocabulary{
	list("january jan januar janvier enero janeiro"), list("february feb februar février febrero fevereiro"),
	list("march mar märz mars marzo março"), list("april apr avril abril"), list("may mai mayo maio"),
	list("june jun juni juin junio junho"), list("july jul juli juillet julio julho"),
	list("august aug août agosto"), list("september sep sept septembre septiembre setembro"),
	list("october oct oktober octobre octubre outubro"), list("november nov novembre noviembre novembro"),
	list("december dec dezember décembre diciembre dezembro"),
}

// monthOf returns the number of the month that a lower-case word names, or zero.
func monthOf(word string) int {
	return 1 + slices.IndexFunc(monthNames[:], func(names vocabulary) bool { return names.has(word) })
}

var period = lazy.Regexp(`^((?:19|20)\d\d)(?:[-/ ]?([Qq][1-4])|[-/](\d\d)(?:[-/](\d\d).*)?)?$`)

// moment is a period that labels a row. Any of its parts may be empty.
type moment struct{ year, quarter, month, day string }

func momentOf(label string) (moment, bool) {
	if parts := period().FindStringSubmatch(label); parts != nil {
		return moment{parts[1], strings.ToUpper(parts[2]), parts[3], parts[4]}, parts[3] <= "12" && parts[3] != "00"
	}
	name, year, _ := strings.Cut(strings.ToLower(label), " ")
	if month := monthOf(name); month > 0 && (year == "" || isYear(year)) {
		return moment{year: year, month: twoDigits(month)}, true
	}
	return moment{quarter: label}, len(label) == 2 && label >= "Q1" && label <= "Q4"
}

func isYear(text string) bool { return len(text) == 4 && period().MatchString(text) }

func twoDigits(n int) string { return strconv.Itoa(100 + n)[1:] }

// periodName words a label that is a month or a day, and returns any other as it is.
func periodName(label string) string {
	for layout, spelled := range map[string]string{"2006-01": "January 2006", time.DateOnly: "2 January 2006"} {
		if day, err := time.Parse(layout, label); err == nil {
			return day.Format(spelled)
		}
	}
	return label
}

var writtenDay = lazy.Regexp(`\b(\d{4})-(\d\d)(?:-(\d\d))?`)

// daysIn lists the days that a text's dates may be told by: each day with those beside it, since a bound may be
// exclusive, and for a month its first and last day.
func daysIn(text string) (days []time.Time) {
	for _, parts := range writtenDay().FindAllStringSubmatch(text, -1) {
		if day, err := time.Parse(time.DateOnly, parts[0]); err == nil {
			days = append(days, day, day.AddDate(0, 0, -1), day.AddDate(0, 0, 1))
		} else if first, err := time.Parse("2006-01", parts[0]); err == nil {
			days = append(days, first, first.AddDate(0, 1, -1))
		}
	}
	return days
}
