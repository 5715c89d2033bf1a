package result

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/source"
)

// Arrangement says which of a result's rows to show, and in what order.
type Arrangement struct {
	Sort    *Sort    `json:"sort" tstype:"Sort | null,required"`
	Filters []Filter `json:"filters"`
	// Decimal is the user's decimal separator, for the numbers in Filters.
	Decimal string `json:"decimal"`
	// MonthFirst says that the user reads 01/02/2024 as a day in January.
	MonthFirst bool `json:"month_first,omitempty"`
	// Rows, if there are any, are the places of the only rows to keep.
	Rows []int `json:"rows,omitempty"`
}

// Sort orders by one column: numbers first, even if they are stored as text, and then text, ignoring letter case.
// Empty cells go last in both directions.
type Sort struct {
	Column     int  `json:"column"`
	Descending bool `json:"descending"`
}

var (
	errTooLargeToSort = problem.New(problem.BadInput, "The rest are too many to sort. Filter them first.")
	errOtherColumns   = problem.New(problem.BadInput, "The table’s columns have changed. Open it again.")
)

// Apply returns a feed of the rows, filtered and sorted. contents has an entry for each column. A sort holds at most
// maxBytes in memory. If that is not enough, the feed gives the first rows in the right order and then fails.
func (a Arrangement) Apply(feed source.Feed, contents []Content, maxBytes int) source.Feed {
	return func(ctx context.Context, sink source.Sink) error {
		width := len(contents)
		if !a.fits(width) {
			return errOtherColumns
		}
		passes, err := a.test(contents)
		if err != nil {
			return err
		}
		emit, sorted, place, kept := sink.Row, &sorter{maxBytes: maxBytes}, -1, slices.Sorted(slices.Values(a.Rows))
		if a.Sort != nil {
			sorted.Sort, emit = *a.Sort, sorted.add
		}
		err = feed.Each(ctx, func(columns []string) error {
			if len(columns) != width {
				return errOtherColumns
			}
			return sink.Begin(columns)
		}, func(row []source.Value) error {
			place++
			if _, isKept := slices.BinarySearch(kept, place); !isKept && len(kept) > 0 || !passes(row) {
				return nil
			}
			return emit(row)
		})
		if err != nil {
			return err
		}
		return source.Enough(sorted.flush(ctx, sink, width))
	}
}

func (a Arrangement) fits(width int) bool {
	return (a.Sort == nil || a.Sort.Column >= 0 && a.Sort.Column < width) &&
		!slices.ContainsFunc(a.Filters, func(f Filter) bool { return f.Column >= width })
}

type sorter struct {
	Sort
	maxBytes, bytes int
	entries         []entry
	added           int
	// cutoff is the first entry, in sorted order, that was dropped for lack of room.
	cutoff *entry
	buffer []byte
}

type entry struct {
	key   key
	place int
	row   []byte
}

const entryOverhead = 80

func (e entry) size() int { return len(e.row) + len(e.key.text) + entryOverhead }

func (s *sorter) compare(a, b entry) int {
	order := a.key.compare(b.key)
	if s.Descending && a.key.class != empty && b.key.class != empty {
		order = -order
	}
	return cmp.Or(order, a.place-b.place)
}

func (s *sorter) add(row []source.Value) error {
	next := entry{key: keyOf(row[s.Column]), place: s.added}
	if s.added++; s.cutoff != nil && s.compare(next, *s.cutoff) > 0 {
		return nil
	}
	s.buffer = appendRow(s.buffer[:0], row)
	next.row = slices.Clone(s.buffer)
	if s.entries, s.bytes = append(s.entries, next), s.bytes+next.size(); s.bytes <= s.maxBytes {
		return nil
	}
	slices.SortFunc(s.entries, s.compare)
	kept := len(s.entries)
	for ; s.bytes > s.maxBytes/2; kept-- {
		s.bytes -= s.entries[kept-1].size()
	}
	s.cutoff = new(s.entries[kept])
	s.entries = slices.Delete(s.entries, kept, len(s.entries))
	return nil
}

func (s *sorter) flush(ctx context.Context, sink source.Sink, width int) error {
	slices.SortFunc(s.entries, s.compare)
	for _, e := range s.entries {
		row, _ := decodeRow(e.row, width)
		if err := cmp.Or(ctx.Err(), sink.Row(row)); err != nil {
			return err
		}
	}
	if s.cutoff != nil {
		return errTooLargeToSort
	}
	return nil
}

type class uint8

const (
	number class = iota
	text
	empty
)

// key is a cell in the form in which it is compared. An integer keeps its digits
// too, since two large integers may round to the same float.
type key struct {
	class  class
	number float64
	text   string
}

// CompareTexts orders two texts as Sort would.
func CompareTexts(a, b string) int {
	return cmp.Or(keyOf(source.TextValue(a)).compare(keyOf(source.TextValue(b))), strings.Compare(a, b))
}

func keyOf(value source.Value) key {
	switch f, _ := value.Float(); value.Kind {
	case source.Null:
		return key{class: empty}
	case source.Text, source.Boolean:
		if stored, isNumber := storedNumber(strings.TrimSpace(value.Text)); isNumber {
			return keyOf(stored)
		}
		return key{class: text, text: fold(value.Text)}
	case source.Integer:
		return key{number: f, text: value.Text}
	default:
		f, _ = strconv.ParseFloat(value.Text, 64)
		return key{number: f}
	}
}

func (k key) compare(other key) int {
	switch {
	case k.class != other.class || k.number != other.number:
		return cmp.Or(cmp.Compare(k.class, other.class), cmp.Compare(k.number, other.number))
	case k.class == number && (k.text == "" || other.text == ""):
		return 0
	case k.number < 0:
		return strings.Compare(other.text, k.text)
	}
	return strings.Compare(k.text, other.text)
}
