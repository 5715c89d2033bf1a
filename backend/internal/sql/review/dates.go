package review

import (
	"fmt"
	"slices"
	"time"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/dates"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/roles"
	"sqlqueryagent/backend/internal/source"
)

// dateForms says how each column stores its dates, unless that is plain or the user has said so.
func (r *reviewer) dateForms(t *table) {
	for _, field := range t.Fields() {
		form := r.known(field).Dates
		if form.Kind == "" || form.Kind == dates.ISO || r.defined.Column(field).StoredAs != "" {
			continue
		}
		kinds := []dates.Kind{form.Kind}
		switch {
		case form.Kind == dates.EitherFirst:
			kinds = []dates.Kind{dates.DayFirst, dates.MonthFirst}
		case form.Guessed:
			kinds = append(kinds, dates.EpochSeconds)
		}
		var options []option
		var days []string
		for _, kind := range kinds {
			if day, ok := (dates.Form{Kind: kind}).Day(form.Example); ok {
				days = append(days, day.Format("2 January 2006"))
				options = append(options, define("It is "+days[len(days)-1], field,
					definitions.Column{StoredAs: definitions.EncodingOf(kind)}))
			}
		}
		evidence := "Dates in several forms cannot be sorted or grouped together. Give them one form in the source."
		if len(days) > 0 {
			evidence = words.Quoted(form.Example) + " would be " + words.List(days, "or") + "."
		}
		r.report(t, field.Column.Name, DateForm, named(field)+" of "+t.things()+" holds dates as "+form.String(),
			evidence, options...)
	}
}

// aheadWords name dates that are meant to be in the future.
var aheadWords = []string{"due", "expires", "expiry", "expiration", "end", "ends", "until", "to", "renewal", "renews",
	"next", "scheduled", "planned", "required", "deadline", "maturity", "valid", "expected", "forecast", "budget"}

// dateSpans finds dates in the future, and months with no rows among months with many.
func (r *reviewer) dateSpans(t *table) {
	for _, field := range t.Fields() {
		form := r.defined.Column(field).Form(r.known(field).Dates)
		day := form.SQL(r.dialect, r.quote(field.Column.Name))
		if day == "" || form.Guessed {
			continue
		}
		// A day is allowed for, since it may be tomorrow already where the data is kept.
		tomorrow := r.now.AddDate(0, 0, 1).Format(time.DateOnly)
		rows := r.read(t, "SELECT substr(d, 1, 7), count(*), count(CASE WHEN d > '%s' THEN 1 END), max(d) "+
			"FROM (SELECT %s AS d FROM %s) AS days WHERE d IS NOT NULL GROUP BY 1 ORDER BY 1", tomorrow, day, t.from)
		ahead := 0
		for _, row := range rows {
			ahead += whole(row[2])
		}
		if ahead > 0 && !roles.Has(field.Column.Name+" "+t.Name, aheadWords...) {
			r.report(t, field.Column.Name, FutureDates, t.some(ahead)+verb(ahead, " has ", " have ")+named(field)+
				" in the future",
				"The latest is "+rows[len(rows)-1][3].Text+".")
		}
		if !t.sampled && field.Column.Name == r.defined.MainDate(t.Table) {
			r.gaps(t, field, slices.DeleteFunc(rows, func(row []source.Value) bool { return whole(row[2]) > 0 }))
		}
	}
}

// busy is how many rows the months on both sides of a gap must have, for the gap not to be chance.
const busy = 10

func (r *reviewer) gaps(t *table, field source.Field, months [][]source.Value) {
	var missing []string
	for i := 1; i < len(months); i++ {
		before, _ := time.Parse("2006-01", months[i-1][0].Text)
		after, _ := time.Parse("2006-01", months[i][0].Text)
		for month := before.AddDate(0, 1, 0); month.Before(after) &&
			min(whole(months[i-1][1]), whole(months[i][1])) >= busy; {
			missing, month = append(missing, month.Format("January 2006")), month.AddDate(0, 1, 0)
		}
	}
	// Data that is kept once a quarter or a year lacks most months.
	if len(missing) == 0 || len(missing) >= len(months) {
		return
	}
	count := len(missing)
	if count > maxListed {
		missing = append(missing[:maxListed], "more")
	}
	r.report(t, field.Column.Name, Gaps, fmt.Sprintf("there are no %s in %s", t.things(), words.Count(count, "month")),
		"By "+named(field)+", nothing falls in "+words.List(missing, "or")+
			", though the months around are busy. Some data may be missing.")
}
