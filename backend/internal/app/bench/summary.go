package bench

import (
	"math"

	"sqlqueryagent/backend/internal/answer/agent"
)

// Summary is a run's figures. Scripts depend on its JSON.
type Summary struct {
	Questions int `json:"questions"`
	Right     int `json:"right"`
	Wrong     int `json:"wrong"`
	NoResult  int `json:"no_result"`
	// Interval is the 95% Wilson interval of Accuracy.
	Accuracy float64    `json:"accuracy"`
	Interval [2]float64 `json:"accuracy_interval"`
	// WrongUnwarned counts the wrong answers that carried no warning, and UnwarnedShare is their share of Wrong.
	WrongUnwarned int     `json:"wrong_unwarned"`
	UnwarnedShare float64 `json:"wrong_unwarned_share"`
	RightWarned   int     `json:"right_warned"`
	// Usage and Seconds are totals.
	Usage   agent.Usage `json:"usage"`
	Seconds float64     `json:"seconds"`
}

// Summarise adds up the records, of which there must be at least one.
func Summarise(records []Record) Summary {
	s := Summary{Questions: len(records)}
	for _, record := range records {
		warned := min(len(record.Warnings), 1)
		switch record.Verdict {
		case Right:
			s.Right, s.RightWarned = s.Right+1, s.RightWarned+warned
		case Wrong:
			s.Wrong, s.WrongUnwarned = s.Wrong+1, s.WrongUnwarned+1-warned
		case NoResult:
			s.NoResult++
		}
		s.Usage.Add(record.Usage)
		s.Seconds += record.Seconds
	}
	s.Accuracy = float64(s.Right) / float64(s.Questions)
	s.UnwarnedShare = float64(s.WrongUnwarned) / float64(max(s.Wrong, 1))
	s.Interval = wilson(s.Accuracy, float64(s.Questions))
	return s
}

func wilson(share, trials float64) [2]float64 {
	const z = 1.959964
	centre, scale := share+z*z/(2*trials), 1+z*z/trials
	margin := z * math.Sqrt(share*(1-share)/trials+z*z/(4*trials*trials))
	return [2]float64{max((centre-margin)/scale, 0), min((centre+margin)/scale, 1)}
}
