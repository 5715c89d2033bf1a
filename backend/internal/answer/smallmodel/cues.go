package smallmodel

import (
	"regexp"
	"strings"

	"sqlqueryagent/backend/internal/base/lazy"
	"sqlqueryagent/backend/internal/base/words"
)

// cue is a kind of wording by which an English question suggests what its query must do. A cue may
// raise a doubt, or choose what the model is shown. It never changes a query.
type cue struct{ pattern func() *regexp.Regexp }

func newCue(wordings ...string) cue {
	return cue{lazy.Regexp(`\b(?:` + strings.Join(wordings, "|") + `)\b`)}
}

const quantity = `(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|a single)`

var (
	cueHowMany = newCue(
		`^(?:how many|count|(?:what is|find|give|return|show)(?: me)? the(?: total)? (?:number|count) of)`)
	cueCounting = newCue(`how many|count|counts|how often`,
		`(?:the|total|find|and|what|largest|highest|most|least|smallest|greatest) numbers? of`)
	cueCountingDistinct = newCue(`(?:how many|number of) (?:different|distinct|unique)`)
	cueAveraging        = newCue(`average|averages|mean|avg`)
	cueTotalling        = newCue(`total|sum`)
	cueSumming          = newCue(`totals?|sum|overall|combined|altogether|how much|revenue|sales|spent|spend|spending`)
	cueSharing          = newCue(`percent|percentage|share of|ratio|proportion|fraction`)
	cueWhich            = newCue(`^(?:which|who)|(?:with|has|have|having) the`)
	cueLargest          = newCue(`max|maximum|largest|biggest|highest|greatest|longest|heaviest|top|latest|newest`,
		`(?:^|the |has |have |with )most`)
	cueSmallest = newCue(`min|minimum|smallest|lowest|shortest|lightest|fewest|cheapest|earliest|bottom`,
		`(?:the|with|has|have|is) least`)
	cueCommonest = newCue(`(?:most|fewest|(?:the|with|has|have) least)(?: number of)?`,
		`(?:largest|highest|greatest|biggest|smallest|lowest) (?:number|count) of`)
	cueEach     = newCue(`(?:for|in|of|from|by|does|do|to|with) each|per (?:year|month|day|week)`)
	cueGrouping = newCue(`each|per|every|broken down|by|for (?:all )?(?:the )?different|monthly|yearly`)
	cueNegating = newCue(`not|no|without|never|except|excluding|other than|none|neither|\w+n t`,
		`leav(?:e|ing) out|apart from|ignoring`)
	cueOtherThan = newCue(`other than|(?:that|which) (?:is|are) not`)
	cueBoth      = newCue(`both|and also|shared by|common to`)
	cueEither    = newCue(`or|either`)
	cueSorting   = newCue(`(?:in|the) (?:\w+ )?order of|in (?:the )?(?:\w+(?:ing|ical)|reversed?) order`,
		`order(?:ed)? by|ordered|sort|sorted|ascending|descending|alphabetical|alphabetically|ranked`,
		`(?:\w+est|most) first`)
	cueThreshold = newCue(`more than once`,
		`(?:at least|at most|more than|less than|fewer than|over|exactly) `+quantity+` (?:different |distinct )?[a-z]+`)
	cueHaving    = newCue(`at least (?:one|1)`)
	cueBenchmark = newCue(`(?:than|above|below|over|under)(?: that of)?(?: the| its| their)?(?: overall)? ` +
		`(?:average|mean|minimum|maximum|lowest|highest|any|all|every)`)
	cueComparing = newCue(`(?:\w*[^h]er|higher|more|less) (?:\w+ ){0,3}than|above|below|(?:over|under) \d+`,
		`(?:before|after|since) \w+|between \d+|at least|at most|or more|or less|exceeds?|exceeding`)
	cueContaining = newCue(`contains?|containing|substring|(?:the|a) (?:letter|word)`,
		`(?:starts?|starting|begins?|beginning|ends?|ending) with`)
	cueOrMore    = newCue(`or (?:more|less|fewer|above|below|later|earlier|\w+er)`)
	cueAnd       = newCue(`and`)
	cueSpelling  = newCue(`substring|letter|word|with`)
	cueOverTime  = newCue(`(?:each|per|by|every|which|what) (?:year|month)|monthly|yearly|over time|trend`)
	cueCharting  = newCue(`charts?|graphs?|plots?|pie|histogram|as an? (?:line|area)|as bars`)
	cueLately    = newCue(`today|yesterday|(?:this|last|past|previous) (?:\w+ )?(?:day|week|month|quarter|year)s?`)
	cueRuling    = newCue(`remember|from now on|going forward|keep in mind|^always|^never`)
	cueReviewing = newCue(`(?:make|build|draft|create|prepare) (?:\w+ ){0,3}(?:review|report|dashboard|board)`)
	cueMethod    = newCue(`did you (?:include|exclude|count|leave|use|take|work|calculate|get)`,
		`(?:that|this|it) (?:include|exclude|leave)|(?:was|is) (?:in|ex)cluded`,
		`(?:that|this|it) (?:\w+ )?(?:worked out|calculated)`)
	cueDiffering = newCue(`(?:that|this|it|they|these|those) (?:\w+ )?(?:differ\w*|not the same|not match)`)
	cueRewording = newCue(`(?:that|this|it) up|(?:e ?mail|summari[sz]e|reword) (?:that|this|it)|as an e ?mail`)
	cueThanking  = newCue(`(?:thanks|thank you)(?: \w+){0,3}\W*$`)
	cuePairing   = newCue(`compare|reconcile|differences? between`)
)

func (c cue) in(question string) bool { return c.pattern().MatchString(words.Fold(question)) }

// lastWord returns the last word of the cue's first appearance in a question, or "".
func (c cue) lastWord(question string) string {
	found := c.pattern().FindString(words.Fold(question))
	return found[strings.LastIndexByte(found, ' ')+1:]
}

// nextWord returns the word that follows the cue's first appearance in a question, or "".
func (c cue) nextWord(question string) string {
	folded := words.Fold(question)
	at := c.pattern().FindStringIndex(folded)
	if at == nil {
		return ""
	}
	word, _, _ := strings.Cut(strings.TrimSpace(folded[at[1]:]), " ")
	return word
}

// isEnglish reports whether a question has a word that English questions can hardly do without.
// The cues mean nothing in another language.
func isEnglish(question string) bool { return cueEnglish.in(question) }

var cueEnglish = newCue(`the|how|what|which|who|when|where|list|show|find|give|count|many|each|and|with|by|out`)
