package definitions

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Change is an edit of a file.
type Change struct {
	// Remove holds the paths of the keys to take out first, such as ["metrics", "revenue"] or ["joins", "a.b -> c.d"].
	Remove [][]string `json:"remove,omitempty"`
	// Set is merged in. A metric or a column in it takes the place of the one with its name.
	Set File `json:"set"`
	// Adds keeps what a table or a column has already: a standing filter is joined to it, and spellings are added.
	Adds bool `json:"adds,omitempty"`
}

// Apply returns a file's text after the change, with its comments and its order kept. An error is a *Mistake.
func (c Change) Apply(text []byte) ([]byte, error) {
	if _, err := Parse(text); err != nil {
		return nil, err
	}
	root, _ := document(text)
	top := root.Content[0]
	if len(mapping(top).Content) == 0 {
		setPlain(top, "version", "1")
	}
	for _, path := range c.Remove {
		remove(top, path)
	}
	c.merge(top)
	prune(top)
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode(root), encoder.Close()); err != nil {
		return nil, &Mistake{Message: "The change cannot be written (" + err.Error() + ")."}
	}
	_, err := Parse(out.Bytes())
	return out.Bytes(), err
}

func (c Change) merge(top *yaml.Node) {
	if set := c.Set.Calendar; set != (Calendar{}) {
		node := child(top, "calendar")
		setText(node, "time_zone", set.TimeZone, true)
		setText(node, "week_starts", set.WeekStarts, true)
		if set.YearStarts != 0 {
			setPlain(node, "year_starts", strconv.Itoa(set.YearStarts))
		}
	}
	for _, table := range c.Set.Tables {
		node := child(child(top, "tables"), table.Name)
		if old := find(node, "always"); c.Adds && old != nil && table.Always != "" && old.Value != "" {
			if !strings.Contains(old.Value, table.Always) {
				setText(node, "always", Both(old.Value, table.Always), true)
			}
		} else {
			setText(node, "always", table.Always, true)
		}
		for _, column := range table.Columns {
			c.mergeColumn(child(child(node, "columns"), column.Name), column)
		}
	}
	addItems(top, "joins", c.Set.Joins, 0)
	for _, m := range c.Set.Metrics {
		node := child(child(top, "metrics"), m.Name)
		removeOthers(find(node, "also"), m.Also)
		addItems(node, "also", m.Also, yaml.FlowStyle)
		for _, pair := range [][2]string{
			{"about", m.About}, {"table", m.Table}, {"value", m.Value}, {"where", m.Where}, {"date", m.Date},
			{"over_time", m.OverTime}, {"formula", m.Formula}, {"unit", m.Unit},
		} {
			setText(node, pair[0], pair[1], false)
		}
	}
	addItems(top, "reviewed", c.Set.Reviewed, 0)
}

// Both joins two conditions with AND.
func Both(a, b string) string {
	enclosed := func(condition string) string {
		if strings.Contains(strings.ToUpper(strings.Join(strings.Fields(condition), " ")), " OR ") {
			return "(" + condition + ")"
		}
		return condition
	}
	if a == "" || b == "" {
		return a + b
	}
	return enclosed(a) + " AND " + enclosed(b)
}

func (c Change) mergeColumn(node *yaml.Node, column Column) {
	setText(node, "unit", column.Unit, c.Adds)
	setText(node, "stored_as", column.StoredAs, c.Adds)
	if column.Scale != 0 {
		setPlain(node, "scale", strconv.FormatFloat(column.Scale, 'f', -1, 64))
	} else if !c.Adds {
		remove(node, []string{"scale"})
	}
	var values, codes []string
	for _, same := range column.Same {
		if values = append(values, same.Value); !c.Adds {
			removeOthers(find(child(node, "same"), same.Value), same.Others)
		}
		addItems(child(node, "same"), same.Value, same.Others, yaml.FlowStyle)
	}
	for _, label := range column.Labels {
		codes = append(codes, label.Code)
		setText(child(node, "labels"), label.Code, label.Text, false)
	}
	if !c.Adds {
		removeOthers(find(node, "same"), values)
		removeOthers(find(node, "labels"), codes)
	}
}

func scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

// mapping turns an empty value into a mapping, and gives an alias a copy of its own to be edited.
func mapping(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		*node = *clone(node.Alias)
	}
	if node.Kind != yaml.MappingNode {
		node.Kind, node.Tag, node.Value, node.Content = yaml.MappingNode, "", "", nil
	}
	return node
}

func clone(node *yaml.Node) *yaml.Node {
	copied := *node
	copied.Anchor, copied.Content = "", nil
	for _, inner := range node.Content {
		copied.Content = append(copied.Content, clone(inner))
	}
	return &copied
}

// place returns the index of a key in a mapping, or of an item in a list, or -1. Letter case decides only between
// two that differ in nothing else.
func place(node *yaml.Node, key string) int {
	step := stride(node)
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for i := 0; i < len(node.Content); i += step {
			if same(node.Content[i].Value, key) {
				return i
			}
		}
	}
	return -1
}

func stride(node *yaml.Node) int {
	if node.Kind == yaml.MappingNode {
		return 2
	}
	return 1
}

func find(node *yaml.Node, key string) *yaml.Node {
	if at := place(node, key); at >= 0 && node.Kind == yaml.MappingNode {
		return node.Content[at+1]
	}
	return nil
}

// slot returns the value of a key, which it adds if need be.
func slot(node *yaml.Node, key string) *yaml.Node {
	if find(mapping(node), key) == nil {
		if len(node.Content) == 0 {
			node.Style = 0
		}
		node.Content = append(node.Content, scalar(key), scalar(""))
	}
	return find(node, key)
}

func child(node *yaml.Node, key string) *yaml.Node { return mapping(slot(node, key)) }

// setText sets a key. An empty text removes the key, unless keep is set.
func setText(node *yaml.Node, key, text string, keep bool) {
	if text == "" && !keep {
		remove(node, []string{key})
	}
	if value := find(node, key); text != "" && (value == nil || value.Value != text) {
		value = slot(node, key)
		value.Kind, value.Tag, value.Value, value.Style, value.Alias = yaml.ScalarNode, "!!str", text, 0, nil
	}
}

func setPlain(node *yaml.Node, key, number string) {
	setText(node, key, number, true)
	find(node, key).Tag = ""
}

func addItems(node *yaml.Node, key string, items []string, style yaml.Style) {
	if len(items) == 0 {
		return
	}
	list := slot(node, key)
	if list.Kind == yaml.AliasNode {
		*list = *clone(list.Alias)
	}
	if list.Kind != yaml.SequenceNode {
		if list.Value != "" && list.Tag != "!!null" {
			list.Content = []*yaml.Node{scalar(list.Value)}
		}
		list.Kind, list.Tag, list.Value, list.Style = yaml.SequenceNode, "", "", style
	}
	for _, item := range items {
		if !slices.ContainsFunc(list.Content, func(old *yaml.Node) bool { return old.Value == item }) {
			list.Content = append(list.Content, scalar(item))
		}
	}
}

func remove(node *yaml.Node, path []string) {
	if node == nil || len(path) == 0 {
		return
	}
	if node.Kind == yaml.AliasNode {
		*node = *clone(node.Alias)
	}
	switch at := place(node, path[0]); {
	case len(path) > 1:
		remove(find(node, path[0]), path[1:])
	case at >= 0:
		node.Content = slices.Delete(node.Content, at, at+stride(node))
	case node.Kind == yaml.ScalarNode && node.Value == path[0]:
		node.Kind, node.Value = yaml.SequenceNode, ""
	}
}

// removeOthers keeps only some keys of a mapping, or some items of a list.
func removeOthers(node *yaml.Node, kept []string) {
	if node == nil {
		return
	}
	if node.Kind == yaml.ScalarNode && !slices.Contains(kept, node.Value) {
		remove(node, []string{node.Value})
	}
	for i := len(node.Content) - stride(node); i >= 0; i -= stride(node) {
		if !slices.Contains(kept, node.Content[i].Value) {
			node.Content = slices.Delete(node.Content, i, i+stride(node))
		}
	}
}

// prune takes out the keys that hold nothing, unless they have a comment.
func prune(node *yaml.Node) {
	for i := len(node.Content) - 2; i >= 0 && node.Kind == yaml.MappingNode; i -= 2 {
		key, value := node.Content[i], node.Content[i+1]
		prune(value)
		isEmpty := (value.Kind == yaml.MappingNode || value.Kind == yaml.SequenceNode) && len(value.Content) == 0
		if isEmpty && key.HeadComment+key.LineComment+key.FootComment+value.LineComment+value.Anchor == "" {
			node.Content = slices.Delete(node.Content, i, i+2)
		}
	}
}
