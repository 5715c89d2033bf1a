package smallmodel

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/metrics"
)

var (
	// idleWords say nothing of which figure is wanted.
	idleWords = words.Stems(`a about all altogether an and are as at be been break breakdown bring brought broken by
		came can come could count current currently develop developed did do does down during each earn earned far
		figure find for from generate generated get give got had has have how i in is it its let like list look made
		make many me much my now number of on our overall per please right s see show so split sum tell that the
		their there time to total us was we were what whats when where which who whose with would you
		across among through via`)
	rankingWords = words.Stems(`top bottom most least best worst highest lowest largest smallest biggest greatest fewest
		first`)
	exceptingWords = words.Stems("not no without except excluding other than outside apart leaving out non")
	comparingWords = words.Stems("compare compared change changed growth grow against versus vs than with before " +
		"previous")
	sharingWords = words.Stems("share percent percentage proportion")
	grainWords   = map[string]string{
		"day": "daily", "week": "weekly", "month": "monthly", "quarter": "quarterly", "year": "yearly annual annually",
	}
)

func isExcepting(stem string) bool { return slices.Contains(exceptingWords, stem) }

// accounting sets a choice beside the question. Each part of the choice should have words in the question, and each
// word of the question should have a part in the choice.
type accounting struct {
	*Menu
	question string
	// said holds the stems of the conversation, and explained those that the choice accounts for.
	said, explained []string
	found           []Doubt
}

// Doubts lists the ways in which a choice seems not to fit the question.
func (m *Menu) Doubts(request metrics.Request) []Doubt {
	a := &accounting{Menu: m, question: m.Reading.Question, explained: slices.Clone(idleWords)}
	if a.said = words.Stems(a.question); m.Follows {
		a.said = append(a.said, words.Stems(m.Known)...)
	}
	a.metrics(request)
	a.filters(request)
	a.period(request)
	a.groups(request)
	a.arrangement(request)
	var left, quoted []string
	for _, word := range words.Split(a.question) {
		if stem := words.Singular(word); !slices.Contains(a.explained, stem) && !slices.Contains(left, stem) {
			left, quoted = append(left, stem), append(quoted, words.Quoted(word))
		}
	}
	list, advice := words.List(quoted[:min(len(quoted), 3)], "and"), a.missing(left)
	if len(advice) > 0 || len(left) > 0 && len(a.found) == 0 {
		a.doubt("it may take no account of "+list, cmp.Or(strings.Join(advice, " "), "Take account of "+list+"."))
	}
	return a.found
}

// missing names the parts of the menu that would account for some of the question's words.
func (a *accounting) missing(left []string) (advice []string) {
	isLeft := func(stem string) bool { return slices.Contains(left, stem) }
	needs := func(wording string) bool { return a.says(wording) && slices.ContainsFunc(words.Stems(wording), isLeft) }
	operator := " = "
	if slices.ContainsFunc(left, isExcepting) {
		operator = " != "
	}
	for _, g := range a.Menu.groups {
		if at := slices.IndexFunc(g.values, needs); at >= 0 {
			advice = append(advice, use("filters", []string{g.String() + operator + g.values[at]}))
		} else if needs(called(g)) {
			advice = append(advice, use("by", []string{g.String()}))
		}
	}
	for _, grain := range calendar.Grains {
		if slices.ContainsFunc(a.grainWordings(string(grain)), isLeft) {
			advice = append(advice, use("by", []calendar.Grain{grain}))
		}
	}
	if slices.ContainsFunc(rankingWords, isLeft) {
		end, count := "top ", 1
		if a.asksLowest() {
			end = "bottom "
		}
		for n := 2; n <= maxOfferedLimit; n++ {
			if words.Mentions(strings.Join(left, " "), n) {
				count = n
			}
		}
		advice = append(advice, use("show", end+strconv.Itoa(count)))
	}
	return advice
}

// grainWordings lists the question's words that ask for a figure for each such period. "Last month" does not.
func (a *accounting) grainWordings(grain string) []string {
	rest := words.Stems(cueLately.pattern().ReplaceAllString(words.Fold(a.question), ""))
	return slices.DeleteFunc(append(strings.Fields(grainWords[grain]), grain), func(word string) bool {
		return !slices.Contains(rest, word)
	})
}

func (a *accounting) asksLowest() bool {
	return cueSmallest.in(a.question) || slices.Contains(a.said, "worst")
}

// use words advice as a part of a reply, which a small model can copy.
func use(key string, value any) string {
	encoded, _ := json.Marshal(value) // Strings and lists of them always encode.
	return fmt.Sprintf("Use %q:%s.", key, encoded)
}

func (a *accounting) doubt(message, advice string) { a.found = append(a.found, Doubt{message, advice}) }

// explains accounts for some wordings of one thing, and reports whether the conversation has any of them.
func (a *accounting) explains(wordings ...string) (isSaid bool) {
	for _, wording := range wordings {
		stems := words.Stems(wording)
		a.explained = append(a.explained, stems...)
		isSaid = isSaid || len(stems) > 0 && !slices.ContainsFunc(stems, func(stem string) bool {
			return !slices.Contains(a.said, stem)
		})
	}
	return isSaid
}

func (a *accounting) metrics(request metrics.Request) {
	for _, name := range request.Metrics {
		m, err := a.defined.Measure(name)
		if err != nil {
			continue
		}
		if !a.explains(m.Names()...) {
			advice := ""
			if named := a.defined.NamedIn(a.question); len(named) > 0 {
				advice = "It asks for " + named[0].Name + "."
			}
			a.doubt("it gives "+m.Name+", which the question does not name", advice)
		}
		for _, base := range m.Bases() {
			a.explains(m.Unit, base.From.Name)
			if base.Dated.Table != nil {
				a.explains(base.Dated.Column.Name)
			}
			if base.OverTime == "last" {
				a.explains("end")
			}
		}
	}
}

func (a *accounting) field(name string) (source.Field, bool) {
	field, err := a.defined.Field(name, nil)
	return field, err == nil
}

func (a *accounting) filters(request metrics.Request) {
	for _, filter := range request.Filters {
		subject, rest, _ := strings.Cut(filter, " ")
		operator, listed, _ := strings.Cut(rest, " ")
		if at := slices.IndexFunc(a.Menu.groups, func(g group) bool {
			return strings.HasPrefix(filter, g.String()+" ")
		}); at >= 0 {
			subject = a.Menu.groups[at].String()
			operator, listed, _ = strings.Cut(strings.TrimPrefix(filter, subject+" "), " ")
		}
		field, found := a.field(subject)
		if !found {
			continue
		}
		a.explains(field.Table.Name, field.Column.Name)
		for value := range strings.SplitSeq(strings.Trim(listed, `"`), `", "`) {
			wordings := a.defined.Column(field).SpellingsOf(value)
			for _, named := range a.Reading.Values {
				if named.Places[0].Field == field && a.shown(field, named.Places[0].Value) == value {
					wordings = append(wordings, named.Phrase)
				}
			}
			if !a.explains(wordings...) {
				a.doubt("it goes by "+words.Quoted(value)+", which the question does not name",
					use("filters", without(request.Filters, filter)))
			}
		}
		if operator == "!=" && !a.explains(exceptingWords...) {
			a.doubt("it leaves out "+words.Quoted(listed), "Keep only "+listed+".")
		}
	}
}

// period accounts for the words of the period as it was chosen, and for the month and year that it comes to.
func (a *accounting) period(request metrics.Request) {
	today := a.defined.Calendar.DayOf(a.Today)
	p, ok := a.defined.Calendar.Parse(request.Period, today, today)
	if !ok {
		return
	}
	wordings := []string{request.Period}
	switch year := p.Start.Format("2006"); {
	case p.Moves != "":
		for _, same := range [][2]string{{"last", "past"}, {"last", "previous"}, {"this", "current"}} {
			wordings = append(wordings, strings.Replace(request.Period, same[0], same[1], 1))
		}
	case p.Months() == 1:
		wordings = append(wordings, p.Start.Format("January 2006"), p.Start.Format("Jan 2006"))
	case p.Months() == 12 && p.Start.Month() == 1:
		wordings = append(wordings, year)
	}
	// A rule and the dates that it comes to today give the same figure.
	for _, rule := range []string{"this", "last"} {
		for _, grain := range calendar.Grains {
			if same, _ := a.defined.Calendar.Parse(rule+" "+string(grain), today, today); same.Start.Equal(p.Start) &&
				same.End.Equal(p.End) {
				wordings = append(wordings, rule+" "+string(grain))
			}
		}
	}
	if !slices.ContainsFunc(wordings, func(wording string) bool {
		return a.says(wording) && a.explains(wording, "fiscal")
	}) {
		a.doubt("it covers only "+request.Period+", which the question does not name",
			"Give the period in the question’s words, or all time.")
	}
}

func (a *accounting) says(wording string) bool {
	return !slices.ContainsFunc(words.Stems(wording), func(stem string) bool { return !slices.Contains(a.said, stem) })
}

func (a *accounting) groups(request metrics.Request) {
	for _, name := range request.By {
		wordings := append(strings.Fields(grainWords[name]), name)
		isSaid := a.Follows || cueOverTime.in(a.question) || len(a.grainWordings(name)) > 0
		if field, found := a.field(name); found {
			if wordings = []string{field.Column.Name}; schema.IsLabel(field) {
				wordings = append(wordings, field.Table.Name, "who")
			}
			a.explains(field.Table.Name)
			isSaid = true
		} else if cueOverTime.in(a.question) {
			wordings = append(wordings, "over time", "trend")
		}
		if !a.explains(wordings...) || !isSaid {
			plain := words.Plain(name[strings.LastIndex(name, ".")+1:])
			a.doubt("it gives a figure for each "+plain+", which was not asked for",
				use("by", without(request.By, name)))
		}
	}
}

func (a *accounting) arrangement(request metrics.Request) {
	if request.Share && !a.explains(sharingWords...) || request.Compare != "" && !a.explains(comparingWords...) {
		a.doubt("it adds a comparison that was not asked for", use("show", allRows))
	}
	if request.Compare != "" {
		a.explains("last year month week quarter period same")
	}
	if request.Limit == 0 {
		return
	}
	isLowest := strings.HasSuffix(request.Order, " asc")
	switch limit := strconv.Itoa(request.Limit); {
	case !a.explains(rankingWords...):
		a.doubt("it keeps only "+limit+" of the rows", use("show", allRows))
	case isLowest != a.asksLowest():
		a.doubt("it may rank from the wrong end", "Rank from the other end.")
	case request.Limit > 1 && !words.Mentions(a.question, request.Limit):
		a.doubt("it keeps "+limit+" rows, which the question does not ask for",
			"Keep as many as the question says, or 1.")
	}
	for _, word := range a.said {
		if words.Mentions(word, request.Limit) {
			a.explains(word)
		}
	}
}

func without(all []string, one string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(other string) bool { return other == one })
}
