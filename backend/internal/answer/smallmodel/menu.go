package smallmodel

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/catalog/definitions"
	"sqlqueryagent/backend/internal/catalog/schema"
	"sqlqueryagent/backend/internal/llm"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/metrics"
)

// Menu lets a model answer by choosing among the user's metrics, groups and values, in place of writing SQL.
type Menu struct {
	Instructions string
	Examples     []Example
	// Shape is the form of a choice, for a server that can hold a reply to one.
	Shape []llm.Parameter

	Aids
	defined  *definitions.Bound
	measures []*definitions.Measure
	groups   []group
}

// group is a column by which a metric can be split or filtered, with the values that are offered.
type group struct {
	source.Field
	values []string
}

func (g group) String() string { return g.Table.Name + "." + g.Column.Name }

// choice is a reply. A model writes the keys in this order.
type choice struct {
	Metrics    []string `json:"metrics"`
	Filters    []string `json:"filters"`
	Period     string   `json:"period"`
	By         []string `json:"by"`
	Show       string   `json:"show"`
	Standalone string   `json:"standalone,omitempty"`
}

const (
	noMetric = "none"
	allTime  = "all time"
	allRows  = "all"
	shares   = "shares"
	// The comparisons, as a choice names them.
	againstPrevious = "change from period before"
	againstYear     = "change from year before"

	maxOfferedValues = 12
	maxOfferedGroups = 40
	maxOfferedLimit  = 25
)

const menuPrompt = `You turn each question into a choice from this menu, as JSON.
metrics: what is asked for. If no metric is just that, choose "none".
filters: only values that the question names.
period: only if the question names one.
by: only if a figure is wanted for each, or the top or bottom ones.
show: all, top N, bottom N, shares, ` + againstPrevious + `, or ` + againstYear + ".\n"

// Menu returns nil unless the user has defined a metric. Stored values are offered only if withValues is set.
func (a Aids) Menu(defined *definitions.Bound, withValues bool) *Menu {
	m := &Menu{Aids: a, defined: defined}
	for _, measure := range defined.Measures() {
		if measure.Err == nil {
			m.measures = append(m.measures, measure)
		}
	}
	if len(m.measures) == 0 {
		return nil
	}
	m.findGroups(withValues)
	m.describe(withValues)
	m.Examples = m.examples()
	return m
}

func (m *Menu) findGroups(withValues bool) {
	var tables []*source.Table
	for _, measure := range m.measures {
		from := measure.Bases()[0].From
		for _, route := range m.defined.Routes(from) {
			if !slices.Contains(tables, route.End(from)) {
				tables = append(tables, route.End(from))
			}
		}
	}
	for _, table := range tables {
		for _, field := range table.Fields() {
			known, defined := m.Schema.Profile.Column(field), m.defined.Column(field)
			isText := field.Column.MayHoldText() && !known.Numeric && known.Dates.Kind == "" && !field.Column.IsBulky()
			if _, isReferredTo := m.referrer(field); (isText || len(defined.Labels) > 0) && !isReferredTo {
				m.groups = append(m.groups, group{Field: field})
				if withValues {
					m.groups[len(m.groups)-1].values = m.valuesOf(field)
				}
			}
		}
	}
	slices.SortStableFunc(m.groups, func(a, b group) int {
		return cmp.Compare(m.Schema.Profile.Column(a.Field).Distinct, m.Schema.Profile.Column(b.Field).Distinct)
	})
	for at := len(m.groups) - 1; at >= 0 && len(m.groups) > maxOfferedGroups; at-- {
		if !m.Reading.Touches(m.groups[at].Field) {
			m.groups = slices.Delete(m.groups, at, at+1)
		}
	}
}

// referrer finds a column that holds a key's values, and so can stand in for it.
func (m *Menu) referrer(key source.Field) (source.Field, bool) {
	for _, link := range m.defined.Keys.Links(key.Table) {
		if link.Parent[0] == key && !schema.IsLabel(key) {
			return link.Child[0], true
		}
	}
	return source.Field{}, false
}

// valuesOf lists a column's values as the user knows them, if they are few.
func (m *Menu) valuesOf(field source.Field) (values []string) {
	for _, stored := range m.Schema.Profile.Column(field).Values {
		if value := m.shown(field, stored); !slices.Contains(values, value) {
			if values = append(values, value); len(values) > maxOfferedValues {
				return nil
			}
		}
	}
	return values
}

func (m *Menu) shown(field source.Field, stored string) string {
	defined := m.defined.Column(field)
	value := defined.SpellingsOf(stored)[0]
	for _, label := range defined.Labels {
		if label.Code == value {
			return label.Text
		}
	}
	return value
}

func (m *Menu) describe(withValues bool) {
	m.Instructions = "Today is " + m.Today.Format(time.DateOnly) + ".\n" + menuPrompt + "\nMetrics:\n"
	names, by, filters, shows := []string{noMetric}, []string{}, []string{}, []string{
		allRows, shares, againstPrevious, againstYear,
	}
	for _, measure := range m.measures {
		names = append(names, measure.Name)
		m.Instructions += "- " + strings.Join(measure.Names(), ", also called ") + "\n"
	}
	m.Instructions += "\nGroups:\n- day, week, month, quarter, year\n"
	for _, grain := range calendar.Grains {
		by = append(by, string(grain))
	}
	offer := func(g group, value string) {
		for _, operator := range []string{" = ", " != "} {
			if filter := g.String() + operator + value; !slices.Contains(filters, filter) {
				filters = append(filters, filter)
			}
		}
	}
	for _, g := range m.groups {
		by = append(by, g.String())
		m.Instructions += strings.TrimSuffix("- "+g.String()+": "+strings.Join(g.values, ", "), ": ") + "\n"
		for _, value := range g.values {
			offer(g, value)
		}
		for _, named := range m.Reading.Values {
			if place := named.Places[0]; place.Field == g.Field && named.Sure && withValues {
				offer(g, m.shown(g.Field, place.Value))
			}
		}
	}
	for n := 1; n <= maxOfferedLimit; n++ {
		shows = append(shows, "top "+strconv.Itoa(n), "bottom "+strconv.Itoa(n))
	}
	m.Shape = []llm.Parameter{
		{Name: "metrics", List: true, OneOf: names}, {Name: "filters", List: true, OneOf: filters},
		{Name: "period", Pattern: allTime + "|" + calendar.Pattern},
		{Name: "by", List: true, OneOf: by}, {Name: "show", OneOf: shows},
	}
	if m.Follows {
		m.Shape = append(m.Shape, llm.Parameter{Name: "standalone", Optional: true})
	}
}

// examples shows each key in use, on the menu's own metrics. Only the last depends on the question, so a server
// can keep the others from one to the next.
func (m *Menu) examples() (examples []Example) {
	show := func(question string, c choice) Example {
		c.Filters, c.By = append([]string{}, c.Filters...), append([]string{}, c.By...)
		c.Period, c.Show = cmp.Or(c.Period, allTime), cmp.Or(c.Show, allRows)
		encoded, _ := json.Marshal(c) // Strings and lists of them always encode.
		// A small model that is asked the same thing twice changes its reply.
		if words.Fold(question) != words.Fold(m.Reading.Question) {
			examples = append(examples, Example{Question: question, SQL: string(encoded)})
		}
		return Example{Question: question, SQL: string(encoded)}
	}
	first, last := m.measures[0], m.measures[len(m.measures)-1]
	one, other, year := []string{first.Name}, []string{last.Name}, strconv.Itoa(m.Today.Year()-4)
	total := show("Tell me the overall "+last.Name+".", choice{Metrics: other})
	show("Weekly "+first.Name+" for May "+year, choice{Metrics: one, Period: "May " + year, By: []string{"week"}})
	show("List all "+things(first.Bases()[0].From)+" with their details.", choice{Metrics: []string{noMetric}})
	reached := slices.DeleteFunc(slices.Clone(m.groups), func(g group) bool {
		_, err := m.defined.Route(first.Bases()[0].From, g.Table, "")
		return err != nil || m.fixes(first, g)
	})
	if len(reached) > 0 {
		g, widest := reached[0], reached[len(reached)-1]
		show("Which "+called(widest)+" had the highest "+first.Name+" last quarter?",
			choice{Metrics: one, Period: "last quarter", By: []string{widest.String()}, Show: "top 1"})
		show("What is the "+first.Name+" of each "+called(g)+"?", choice{Metrics: one, By: []string{g.String()}})
		for _, other := range slices.Backward(reached[1:]) {
			if at := len(other.values) - 1; at >= 0 {
				show("What is our "+first.Name+" in "+other.values[at]+"?",
					choice{Metrics: one, Filters: []string{other.String() + " = " + other.values[at]}})
				break
			}
		}
		if len(g.values) > 0 {
			show("How much "+first.Name+" came from "+g.values[0]+" in "+year+"?",
				choice{Metrics: one, Filters: []string{g.String() + " = " + g.values[0]}, Period: year})
		}
	}
	show("What was our "+last.Name+" last week?", choice{Metrics: other, Period: "last week"})
	if m.Follows {
		show("And in "+year+"?", choice{
			Metrics: other, Period: year, Standalone: "What was the " + last.Name + " in " + year + "?",
		})
		examples[len(examples)-1].After = &total
	}
	if question, c := m.filteredAsAsked(); question != "" {
		if words.NamesDate(m.Reading.Question) {
			question, c.Period = question+" in "+year, year
		}
		show(question+".", c)
	}
	return examples
}

// filteredAsAsked makes an example that filters on the menu's values which the question has, if it has any.
func (m *Menu) filteredAsAsked() (question string, c choice) {
	operator, wording := " = ", " for "
	if slices.ContainsFunc(words.Stems(m.Reading.Question), isExcepting) {
		operator, wording = " != ", " for all but "
	}
	for _, measure := range append(m.defined.NamedIn(m.Reading.Question), m.measures...) {
		var values []string
		for _, g := range m.groups {
			at := slices.IndexFunc(g.values, m.Reading.Spells)
			if at < 0 || measure.Err != nil || m.fixes(measure, g) {
				continue
			}
			if _, err := m.defined.Route(measure.Bases()[0].From, g.Table, ""); err == nil {
				values, c.Filters = append(values, g.values[at]), append(c.Filters, g.String()+operator+g.values[at])
			}
		}
		if c.Metrics = []string{measure.Name}; len(values) > 0 {
			return "Tell me the " + measure.Name + wording + words.List(values, "and"), c
		}
	}
	return "", c
}

// fixes reports whether a metric's own condition tests a column.
func (m *Menu) fixes(measure *definitions.Measure, g group) bool {
	return slices.ContainsFunc(measure.Bases(), func(base *definitions.Measure) bool {
		return base.From == g.Table && strings.Contains(base.Where, g.Column.Name)
	})
}

func called(g group) string {
	if schema.IsLabel(g.Field) {
		return thing(g.Table)
	}
	return plain(g.Field)
}

// Read turns a reply into a request. It reports false if the reply chooses no metric.
func (m *Menu) Read(reply string) (metrics.Request, bool) {
	var c choice
	_, object, _ := strings.Cut(reply, "{")
	if json.NewDecoder(strings.NewReader("{"+object)).Decode(&c) != nil || len(c.Metrics) == 0 ||
		slices.Contains(c.Metrics, noMetric) {
		return metrics.Request{}, false
	}
	request := metrics.Request{Metrics: slices.Compact(c.Metrics), Share: c.Show == shares}
	for _, name := range c.By {
		if !slices.Contains(request.By, name) {
			request.By = append(request.By, name)
		}
	}
	if c.Period != allTime {
		request.Period = c.Period
	}
	request.Compare = map[string]string{againstPrevious: "previous", againstYear: "year"}[c.Show]
	if end, count, _ := strings.Cut(c.Show, " "); (end == "top" || end == "bottom") && len(c.By) > 0 {
		request.Limit, _ = strconv.Atoi(count)
		request.Order = c.Metrics[0] + map[string]string{"top": " desc", "bottom": " asc"}[end]
	}
	// The menu offers one value at a time, so two of one column mean either.
	for _, filter := range c.Filters {
		subject, value, isEquality := strings.Cut(filter, " = ")
		at := slices.IndexFunc(request.Filters, func(other string) bool {
			return strings.HasPrefix(other, subject+" = ") || strings.HasPrefix(other, subject+" in ")
		})
		switch {
		case slices.Contains(request.Filters, filter):
		case !isEquality || at < 0:
			request.Filters = append(request.Filters, filter)
		case strings.HasPrefix(request.Filters[at], subject+" = "):
			request.Filters[at] = subject + ` in "` + strings.TrimPrefix(request.Filters[at], subject+" = ") + `", "` +
				value + `"`
		default:
			request.Filters[at] += `, "` + value + `"`
		}
	}
	return request, true
}
