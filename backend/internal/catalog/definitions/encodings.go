package definitions

import (
	"maps"
	"slices"

	"sqlqueryagent/backend/internal/catalog/dates"
)

// inUTC is the stored_as for dates and times that are in UTC though they do not say so.
const inUTC = "iso_utc"

var encodings = map[string]dates.Kind{
	"iso": dates.ISO, inUTC: dates.ISO, "ymd": dates.YearFirst, "dmy": dates.DayFirst, "mdy": dates.MonthFirst,
	"yyyymmdd": dates.Compact, "unix": dates.EpochSeconds, "unix_s": dates.EpochSeconds,
	"unix_seconds": dates.EpochSeconds, "unix_ms": dates.EpochMillis, "unix_us": dates.EpochMicros,
	"core_data": dates.CoreData, "webkit": dates.WebKit, "ticks": dates.Ticks, "julian": dates.Julian,
}

// Encodings lists the values of stored_as.
func Encodings() []string { return slices.Sorted(maps.Keys(encodings)) }

// EncodingOf returns the stored_as for a kind of date, or "" if there is none.
func EncodingOf(kind dates.Kind) string {
	for _, name := range Encodings() {
		if encodings[name] == kind {
			return name
		}
	}
	return ""
}

// Form corrects what was detected of a column's dates by what the user has said.
func (c Column) Form(detected dates.Form) dates.Form {
	if kind := encodings[c.StoredAs]; kind != "" {
		detected.Kind, detected.Guessed = kind, false
	}
	return detected
}

// IsInUTC reports whether the user has said that a column's times are in UTC.
func (c Column) IsInUTC() bool { return c.StoredAs == inUTC }
