package sample

import "time"

var (
	busynessByMonth = [...]float64{
		time.January: 0.8, time.February: 0.78, time.March: 0.9, time.April: 0.97,
		time.May: 1.08, time.June: 1.12, time.July: 1, time.August: 0.88,
		time.September: 0.95, time.October: 1.03, time.November: 1.2, time.December: 1.5,
	}
	busynessByWeekday = [...]float64{
		time.Monday: 1.2, time.Tuesday: 1.08, time.Wednesday: 1, time.Thursday: 0.95,
		time.Friday: 0.85, time.Saturday: 0.72, time.Sunday: 1.2,
	}
)

// busyness is a day's trade relative to an ordinary day's.
func busyness(day time.Time) float64 {
	factor := busynessByMonth[day.Month()] * busynessByWeekday[day.Weekday()]
	if inNovemberSale(day) {
		factor *= 1.8
	}
	return factor
}

func inNovemberSale(day time.Time) bool {
	return day.Month() == time.November && day.Day() >= 24
}

func daysBetween(from, to time.Time) float64 {
	return to.Sub(from).Hours() / 24
}
