package definitions

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone files.

	"go.yaml.in/yaml/v3"

	"sqlqueryagent/backend/internal/base/calendar"
	"sqlqueryagent/backend/internal/base/words"
)

// Mistake is what is wrong at one line of a file.
type Mistake struct {
	Line    int
	Message string
}

func (m *Mistake) Error() string {
	if m.Line == 0 {
		return m.Message
	}
	return fmt.Sprintf("line %d: %s", m.Line, m.Message)
}

// Parse reads a file's text. It checks the form alone: Bind checks the names. An error is a *Mistake.
func Parse(text []byte) (File, error) {
	root, err := document(text)
	if err != nil {
		return File{}, err
	}
	r := &reader{lines: map[string]int{}}
	file := r.file(entry{node: root.Content[0]})
	if file.lines, file.text = r.lines, text; r.mistake != nil {
		return File{}, r.mistake
	}
	return file, nil
}

// document reads YAML. An empty text gives an empty mapping.
func document(text []byte) (*yaml.Node, error) {
	root := &yaml.Node{}
	if err := yaml.Unmarshal(text, root); err != nil {
		mistake := &Mistake{Message: strings.TrimPrefix(err.Error(), "yaml: ")}
		if _, err := fmt.Sscanf(mistake.Message, "line %d:", &mistake.Line); err == nil {
			_, mistake.Message, _ = strings.Cut(mistake.Message, ": ")
		}
		mistake.Message = "This is not YAML (" + mistake.Message + "). Indent with spaces, and put a value that " +
			"begins with a quote or a brace, or has a colon in it, in quotes."
		return nil, mistake
	}
	if len(root.Content) == 0 {
		// A text of comments alone has no document to hold them.
		root = &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
		if comments := strings.TrimSpace(string(text)); strings.HasPrefix(comments, "#") {
			root.HeadComment = comments
		}
	}
	return root, nil
}

// reader keeps the first mistake, and reads on as if the part at fault were empty.
type reader struct {
	lines   map[string]int
	mistake *Mistake
}

// entry is a value with the keys that lead to it.
type entry struct {
	key  string
	path []string
	node *yaml.Node
}

func (r *reader) fail(node *yaml.Node, format string, args ...any) {
	if r.mistake == nil {
		r.mistake = &Mistake{node.Line, fmt.Sprintf(format, args...)}
	}
}

func (e entry) value() *yaml.Node {
	if e.node.Kind == yaml.AliasNode {
		return e.node.Alias
	}
	return e.node
}

func (e entry) isEmpty() bool { return e.value().Tag == "!!null" }

// maxEntries keeps a small file of aliases from standing for a huge one.
const maxEntries = 50_000

// entries lists a mapping. If some keys are given, it allows no others.
func (r *reader) entries(e entry, allowed ...string) (all []entry) {
	node, seen := e.value(), map[string]bool{}
	if node.Kind != yaml.MappingNode && !e.isEmpty() {
		r.fail(node, "Expected names with a colon after each, and found %s.", describe(node))
	}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		key := strings.TrimSpace(node.Content[i].Value)
		if allowed != nil {
			key = strings.ToLower(key)
		}
		switch {
		case key == "":
			r.fail(node.Content[i], "A name is missing before the colon.")
		case allowed != nil && !slices.Contains(allowed, key):
			r.fail(node.Content[i], "There is no key called “%s” here. %s", key, suggest(key, allowed))
		case seen[key]:
			r.fail(node.Content[i], "“%s” is given twice. Keep one.", key)
		case len(r.lines) > maxEntries:
			r.fail(node.Content[i], "There are more than %s definitions.", words.Number(maxEntries))
		}
		if r.mistake != nil {
			break
		}
		path := append(slices.Clone(e.path), key)
		seen[key], r.lines[pathKey(path...)] = true, node.Content[i].Line
		all = append(all, entry{key, path, node.Content[i+1]})
	}
	return all
}

// suggest names the likeliest of some names or, if none is near, lists a few.
func suggest(name string, names []string) string {
	const most = 12
	if nearest, found := words.Nearest(name, names); found {
		return "Did you mean " + nearest + "?"
	}
	switch {
	case len(names) == 0:
		return "There are none."
	case len(names) > most:
		names = append(slices.Clone(names[:most]), "…")
	}
	return "Choose from: " + strings.Join(names, ", ") + "."
}

func describe(node *yaml.Node) string {
	switch node.Kind {
	case yaml.MappingNode:
		return "names in braces or with colons. If that is one text, put it in quotes"
	case yaml.SequenceNode:
		return "a list"
	}
	return words.Quoted(node.Value)
}

func (r *reader) text(e entry) string { return strings.TrimSpace(r.exact(e)) }

// exact keeps the spaces around a stored value.
func (r *reader) exact(e entry) string {
	if node := e.value(); node.Kind != yaml.ScalarNode {
		r.fail(node, "Expected one value for “%s”, and found %s.", e.key, describe(node))
	}
	if e.isEmpty() {
		return ""
	}
	return e.value().Value
}

// list also takes a single value, for a list of one.
func (r *reader) list(e entry) (texts []string) {
	items := []*yaml.Node{e.node}
	if e.value().Kind == yaml.SequenceNode {
		items = e.value().Content
	}
	for _, item := range items {
		if text := r.exact(entry{key: e.key, node: item}); text != "" {
			texts, r.lines[pathKey(append(slices.Clone(e.path), text)...)] = append(texts, text), item.Line
		}
	}
	return texts
}

func (r *reader) choice(e entry, allowed []string) string {
	text := strings.ToLower(r.text(e))
	if text != "" && !slices.Contains(allowed, text) {
		r.fail(e.node, "“%s” is not a value for %s. %s", text, e.key, suggest(text, allowed))
	}
	return text
}

func (r *reader) file(root entry) (f File) {
	for _, e := range r.entries(root, "version", "calendar", "tables", "joins", "metrics", "reviewed") {
		switch e.key {
		case "version":
			if r.text(e) != "1" {
				r.fail(e.node, "This app reads version 1 of this file. Update the app, or write version: 1.")
			}
		case "calendar":
			f.Calendar = r.calendar(e)
		case "tables":
			for _, table := range r.entries(e) {
				f.Tables = append(f.Tables, r.table(table))
			}
		case "joins":
			f.Joins = r.list(e)
		case "metrics":
			for _, metric := range r.entries(e) {
				f.Metrics = append(f.Metrics, r.metric(metric))
			}
		case "reviewed":
			f.Reviewed = r.list(e)
		}
	}
	return f
}

var weekdays = strings.Fields("sunday monday tuesday wednesday thursday friday saturday")

func (r *reader) calendar(parent entry) (c Calendar) {
	for _, e := range r.entries(parent, "time_zone", "year_starts", "week_starts") {
		switch e.key {
		case "time_zone":
			c.TimeZone = r.text(e)
			if _, err := time.LoadLocation(c.TimeZone); err != nil {
				r.fail(e.node, "There is no time zone called “%s”. Write one such as Europe/Paris.", c.TimeZone)
			}
		case "year_starts":
			if c.YearStarts = int(calendar.MonthNamed(r.text(e))); c.YearStarts == 0 {
				r.fail(e.node, "year_starts must be a month, from 1 to 12.")
			}
		case "week_starts":
			c.WeekStarts = r.choice(e, weekdays)
		}
	}
	return c
}

func (r *reader) table(parent entry) Table {
	t := Table{Name: parent.key}
	for _, e := range r.entries(parent, "always", "columns") {
		if e.key == "always" {
			t.Always = r.text(e)
			continue
		}
		for _, column := range r.entries(e) {
			t.Columns = append(t.Columns, r.column(column))
		}
	}
	return t
}

func (r *reader) column(parent entry) Column {
	c := Column{Name: parent.key}
	for _, e := range r.entries(parent, "unit", "scale", "stored_as", "same", "labels") {
		switch e.key {
		case "unit":
			c.Unit = r.text(e)
		case "scale":
			if c.Scale, _ = strconv.ParseFloat(r.text(e), 64); !(c.Scale > 0) || math.IsInf(c.Scale, 0) {
				r.fail(e.node, "scale must be a number above zero, such as 0.01 for cents.")
			}
		case "stored_as":
			c.StoredAs = r.choice(e, Encodings())
		case "same":
			for _, value := range r.entries(e) {
				c.Same = append(c.Same, Spelling{value.key, r.list(value)})
			}
		case "labels":
			for _, code := range r.entries(e) {
				c.Labels = append(c.Labels, Label{code.key, r.text(code)})
			}
		}
	}
	return c
}

func (r *reader) metric(parent entry) Metric {
	m := Metric{Name: parent.key}
	texts := map[string]*string{
		"about": &m.About, "table": &m.Table, "value": &m.Value, "where": &m.Where, "date": &m.Date,
		"formula": &m.Formula, "unit": &m.Unit,
	}
	for _, e := range r.entries(parent,
		"also", "about", "table", "value", "where", "date", "over_time", "formula", "unit") {
		switch e.key {
		case "also":
			m.Also = r.list(e)
		case "over_time":
			m.OverTime = r.choice(e, []string{"last", "first"})
		default:
			*texts[e.key] = r.text(e)
		}
	}
	switch {
	case m.Formula != "" && m.Table+m.Value+m.Where+m.Date+m.OverTime != "":
		r.fail(parent.node, "“%s” has a formula, so it takes no table, value, where, date or over_time.", m.Name)
	case m.Formula == "" && (m.Table == "" || m.Value == ""):
		r.fail(parent.node, "“%s” needs a table and a value, or else a formula.", m.Name)
	case m.OverTime != "" && m.Date == "":
		r.fail(parent.node, "“%s” has over_time, so it needs a date.", m.Name)
	case strings.ContainsAny(m.Name, "{}"):
		r.fail(parent.node, "A metric’s name cannot have braces.")
	}
	return m
}
