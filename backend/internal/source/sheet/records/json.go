package records

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// These limit a JSON file: the tables that it gives, and how deeply it nests.
const (
	maxJSONTables = 50
	maxJSONDepth  = 32
)

// jsonBook reads JSON, or JSON Lines. Each item is a row, with its nested fields as dotted columns. Each list within
// the items is a further table, whose rows have the number of the row that they belong to.
type jsonBook struct {
	file     textFile
	encoding string
	tables   []*jsonTable
	// root is the table of the outermost items.
	root *jsonTable
}

type jsonTable struct {
	Sheet
	parent   *jsonTable
	children map[string]*jsonTable
	// key names the column that numbers the rows, which only a table with children has.
	key     string
	columns []string
	places  map[string]int
}

func (b *jsonBook) add(parent *jsonTable, field string) *jsonTable {
	t := &jsonTable{
		Sheet: Sheet{Tidy: true}, parent: parent, key: cmp.Or(field, "item") + " row id",
		children: map[string]*jsonTable{}, places: map[string]int{},
	}
	if b.tables = append(b.tables, t); parent != nil {
		t.Name, t.Dependent, parent.children[field] = strings.TrimSpace(parent.Name+" "+field), true, t
	}
	return t
}

// openJSON reads the whole file once, to find its tables and columns.
func openJSON(file textFile, encoding string) (Book, error) {
	b := &jsonBook{file: file, encoding: encoding}
	root := b.add(nil, "")
	b.root = root
	text, err := file.decode(encoding)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	w := &jsonWalk{jsonBook: b, rows: map[*jsonTable]int{}}
	if err := w.all(text); err != nil {
		return nil, err
	}
	// A file that is one object around one list is about that list.
	if w.rows[root] == 1 && len(root.children) == 1 && len(b.tables[1].columns) > 1 {
		root.Name, root.Dependent, b.tables[1].Name = "details", true, ""
		b.tables = append(b.tables[1:], root)
		if len(root.columns) == 0 {
			b.tables[0].parent, b.tables = nil, b.tables[:len(b.tables)-1]
		}
	}
	return b, nil
}

func (b *jsonBook) Sheets() (sheets []Sheet) {
	for _, table := range b.tables {
		sheets = append(sheets, table.Sheet)
	}
	return sheets
}

func (*jsonBook) Close() error { return nil }

// jsonWalk goes through a file. With no wanted table, it adds the tables and columns that it meets.
type jsonWalk struct {
	*jsonBook
	rows   map[*jsonTable]int
	wanted *jsonTable
	emit   func(Record) bool
}

var errEnough = errors.New("no more rows are wanted")

func (w *jsonWalk) all(text *decoded) error {
	input := &io.LimitedReader{R: text, N: maxHeldSize}
	decoder := json.NewDecoder(input)
	head, _ := text.Peek(1024)
	isList := strings.HasPrefix(strings.TrimSpace(string(head)), "[") && ending(w.file.name) == ".json"
	var err error
	if isList {
		_, err = decoder.Token()
	}
	for err == nil && (!isList || decoder.More()) {
		var item json.RawMessage
		if err = decoder.Decode(&item); err == nil {
			input.N = maxHeldSize
			err = w.item(w.root, gjson.ParseBytes(item), 0)
		}
	}
	if isList && err == nil {
		_, err = decoder.Token()
	}
	_, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case input.N == 0:
		return Flaw(fmt.Sprintf("has a single item of more than the %d MB allowed. Save it as JSON Lines.",
			maxHeldSize>>20))
	case errors.Is(err, io.EOF) && !isList, err == nil && !decoder.More():
		return nil
	case isSyntax, err == nil, errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return Flaw(fmt.Sprintf("is not valid JSON after item %d (%v). Correct it, or export it again.",
			w.rows[w.root], cmp.Or(err, errors.New("there is more after the list"))))
	}
	return err
}

// links lists the columns that tie a table to others, which stand after its own.
func (t *jsonTable) links() (links []*jsonTable) {
	if t.parent != nil {
		links = append(links, t.parent)
	}
	if len(t.children) > 0 {
		links = append(links, t)
	}
	return links
}

func (w *jsonWalk) item(t *jsonTable, item gjson.Result, depth int) error {
	w.rows[t]++
	row := Record{Line: w.rows[t] + 1, Exact: []bool{}}
	if err := w.field(t, &row, "", item, depth); err != nil || t != w.wanted {
		return err
	}
	for i, linked := range t.links() {
		row.set(len(t.columns)+i, strconv.Itoa(w.rows[linked]), true)
	}
	if !w.emit(row) {
		return errEnough
	}
	return nil
}

func (w *jsonWalk) field(t *jsonTable, row *Record, name string, value gjson.Result, depth int) (err error) {
	switch {
	case depth > maxJSONDepth:
		return Flaw(fmt.Sprintf("nests deeper than the %d levels allowed. Export only the part that you need.",
			maxJSONDepth))
	case value.IsObject(), value.IsArray() && name == "":
		// An item that is itself a list has a column for each place.
		value.ForEach(func(key, inner gjson.Result) bool {
			if key.Type == gjson.Number {
				key.Str = fmt.Sprint("column ", key.Int()+1)
			}
			err = w.field(t, row, strings.TrimPrefix(name+"."+cmp.Or(key.Str, "unnamed"), "."), inner, depth+1)
			return err == nil
		})
	case value.IsArray():
		value.ForEach(func(_, inner gjson.Result) bool {
			if t.children[name] == nil && len(w.tables) >= maxJSONTables {
				err = Flaw(fmt.Sprintf("has more than the %d kinds of list allowed. Export only the part that you "+
					"need.",
					maxJSONTables))
			} else if t.children[name] == nil && w.wanted == nil {
				w.add(t, name)
			}
			if err == nil && t.children[name] != nil {
				err = w.item(t.children[name], inner, depth+1)
			}
			return err == nil
		})
	default:
		return w.scalar(t, row, cmp.Or(name, "value"), value)
	}
	return err
}

func (w *jsonWalk) scalar(t *jsonTable, row *Record, name string, value gjson.Result) error {
	place, known := t.places[name]
	switch {
	case !known && len(t.columns) == MaxColumns-2:
		return tooWide(row.Line - 1)
	case !known && w.wanted == nil:
		t.places[strings.Clone(name)], t.columns = len(t.columns), append(t.columns, strings.Clone(name))
	case !known || t != w.wanted:
	case value.Type == gjson.Number && strings.ContainsAny(value.Raw, "eE"):
		row.set(place, strconv.FormatFloat(value.Num, 'f', -1, 64), true)
	case value.Type == gjson.Number:
		row.set(place, value.Raw, true)
	default:
		row.set(place, value.String(), false)
	}
	return nil
}

func (b *jsonBook) Open(sheet int) (Reader, error) {
	text, err := b.file.decode(b.encoding)
	if err != nil {
		return nil, err
	}
	t, r := b.tables[sheet], &jsonReader{decoded: text}
	headings := slices.Clone(t.columns)
	for _, linked := range t.links() {
		headings = append(headings, linked.key)
	}
	r.next, r.stop = iter.Pull(func(emit func(Record) bool) {
		if emit(Record{Line: 1, Cells: headings, Exact: make([]bool, len(headings))}) {
			r.err = (&jsonWalk{b, map[*jsonTable]int{}, t, emit}).all(text)
		}
	})
	return r, nil
}

type jsonReader struct {
	*decoded
	next func() (Record, bool)
	stop func()
	err  error
}

func (r *jsonReader) Next() (Record, error) {
	if record, found := r.next(); found {
		return record, nil
	}
	return Record{}, cmp.Or(r.err, io.EOF)
}

func (r *jsonReader) Close() error {
	r.stop()
	return r.decoded.Close()
}
