package words

import (
	"regexp"
	"strings"
)

// Cue is a kind of wording by which an English question shows what its query must do.
type Cue struct{ pattern *regexp.Regexp }

func cue(pattern string) Cue { return Cue{regexp.MustCompile(`\b(?:` + pattern + `)\b`)} }

const quantity = `(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|a single)`

// The cues.
var (
	HowMany = cue(
		`^(?:how many|count|(?:what is|find|give|return|show)(?: me)? the(?: total)? (?:number|count) of)`)
	Counting         = cue(`how many|(?:the|total|find|and|what|largest|highest|most|least|smallest|greatest) numbers? of|count|counts|how often`)
	CountingDistinct = cue(`(?:how many|number of) (?:different|distinct|unique)`)
	Averaging        = cue(`average|averages|mean|avg`)
	Totalling        = cue(`total|sum`)
	Summing          = cue(`total|totals|sum|overall|combined|altogether|how much|revenue|sales|spent|spend|spending`)
	Sharing          = cue(`percent|percentage|share of|ratio|proportion|fraction`)
	Which            = cue(`^(?:which|who)|(?:with|has|have|having) the`)
	Largest          = cue(`max|maximum|largest|biggest|highest|greatest|longest|heaviest|(?:^|the |has |have |with )most|top|latest|newest`)
	Smallest         = cue(
		`min|minimum|smallest|lowest|shortest|lightest|fewest|(?:the|with|has|have|is) least|cheapest|earliest|bottom`)
	Commonest = cue(`(?:most|fewest|(?:the|with|has|have) least)(?: number of)?|(?:largest|highest|greatest|biggest|smallest|lowest) (?:number|count) of`)
	Each      = cue(`(?:for|in|of|from|by|does|do|to|with) each|per (?:year|month|day|week)`)
	Grouping  = cue(`each|per|every|broken down|by|for (?:all )?(?:the )?different|monthly|yearly`)
	Negating  = cue(`not|no|without|never|except|excluding|other than|none|neither|\w+n t`)
	OtherThan = cue(`other than|(?:that|which) (?:is|are) not`)
	Both      = cue(`both|and also`)
	Either    = cue(`or|either`)
	Sorting   = cue(`(?:in|the) (?:\w+ )?order of|in (?:the )?(?:\w+(?:ing|ical)|reversed?) order|order(?:ed)? by|ordered|sort|sorted|ascending|descending|alphabetical|alphabetically|ranked`)
	Threshold = cue(`(?:at least|at most|more than|less than|fewer than|over|exactly) ` + quantity +
		` (?:different |distinct )?[a-z]+|more than once`)
	Having     = cue(`at least (?:one|1)`)
	Benchmark  = cue(`(?:than|above|below|over|under)(?: that of)?(?: the| its| their)?(?: overall)? (?:average|mean|minimum|maximum|lowest|highest|any|all|every)`)
	Comparing  = cue(`(?:\w*[^h]er|higher|more|less) (?:\w+ ){0,3}than|above|below|(?:over|under) \d+|before|after|since|between \d+|at least|at most|or more|or less|exceeds?|exceeding`)
	Containing = cue(`contains?|containing|substring|(?:the|a) (?:letter|word)|(?:starts?|starting|begins?|beginning|ends?|ending) with`)
	Spelling   = cue(`substring|letter|word|with`)
	OverTime   = cue(`(?:each|per|by|every|which|what) (?:year|month)|monthly|yearly|over time|trend`)
	Referring  = cue(`^and|^(?:what|how) about|them|those|these|they|their|its?|same|instead`)
	Dating     = cue(`\d{4}|today|yesterday|(?:this|last|past|next|previous|current) (?:\w+ )?(?:day|week|month|quarter|year)s?|january|february|march|april|may|june|july|august|september|october|november|december`)
)

// In reports whether a question has the cue.
func (c Cue) In(question string) bool { return c.pattern.MatchString(Fold(question)) }

// Last returns the last word of the cue as a question first has it, or "".
func (c Cue) Last(question string) string {
	found := c.pattern.FindString(Fold(question))
	return found[strings.LastIndexByte(found, ' ')+1:]
}

// After returns the words that follow the cue in a question, or "".
func (c Cue) After(question string) string {
	folded := Fold(question)
	if at := c.pattern.FindStringIndex(folded); at != nil {
		return strings.TrimSpace(folded[at[1]:])
	}
	return ""
}

// Next returns the word that follows the cue in a question, or "".
func (c Cue) Next(question string) string {
	word, _, _ := strings.Cut(c.After(question), " ")
	return word
}
