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
}

// Sort orders by one column: numbers first, then text, ignoring letter case. Empty cells go last in both directions.
type Sort struct {
	Column     int  `json:"column"`
	Descending bool `json:"descending"`
}

var errTooLargeToSort = problem.New(problem.BadInput, "The rest are too many to sort. Filter them first.")

// Apply returns a feed of the rows, filtered and sorted. A sort holds at most maxBytes in memory. If that
// is not enough, the feed gives the first rows in the right order and then fails.
func (a Arrangement) Apply(feed source.Feed, maxBytes int) source.Feed {
	return func(ctx context.Context, sink source.Sink) error {
		passes, emit, width := a.test(), sink.Row, 0
		sorted := &sorter{maxBytes: maxBytes}
		if a.Sort != nil {
			sorted.Sort, emit = *a.Sort, sorted.add
		}
		err := feed.Each(ctx, func(columns []string) error {
			if width = len(columns); !a.fits(width) {
				return problem.New(problem.BadInput, "The table’s columns have changed. Open it again.")
			}
			return sink.Begin(columns)
		}, func(row []source.Value) error {
			if !passes(row) {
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

func keyOf(value source.Value) key {
	switch f, _ := value.Float(); value.Kind {
	case source.Null:
		return key{class: empty}
	case source.Text, source.Boolean:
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
