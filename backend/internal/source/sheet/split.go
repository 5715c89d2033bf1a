package sheet

import (
	"slices"

	"sqlqueryagent/backend/internal/source/sheet/records"
)

// lookRows is how many rows after a gap are looked at, to tell whether another table begins there.
const lookRows = 6

// stream takes the rows of some of a sheet's columns, and splits them into tables: one below the other, and side by
// side. It holds only a few rows at a time.
type stream struct {
	*study
	left, right int
	// named is set if the rows are those of a named table, and holes are the named tables that they lack.
	named *records.NamedTable
	holes []records.Area
	// isStrip is set if the stream is one of several that lie side by side.
	isStrip bool

	gap bool
	// ahead holds the rows that wait for a decision.
	ahead []row
	// The present rows go to a body or, if they are tables side by side, to strips. Between tables there is neither.
	body   *body
	strips []*stream
}

func (s *stream) add(r *row) {
	if r.filled == 0 {
		s.gap = true
		return
	}
	if r.afterGap, s.gap = r.afterGap || s.gap, false; len(s.Lines) > 0 {
		r.chosen = s.choiceFor(r, s.left)
	}
	s.take(r)
}

func (s *stream) isOpen() bool { return s.body != nil || s.strips != nil }

func (s *stream) take(r *row) {
	switch {
	case !s.isOpen():
		if s.ahead = append(s.ahead, r.clone()); len(s.ahead) == headRows {
			s.begin()
		}
	case len(s.ahead) > 0 || r.chosen == BeginsTable || s.mayEndBefore(r):
		if s.ahead = append(s.ahead, r.clone()); len(s.ahead) == lookRows {
			s.settle()
		}
	default:
		s.pass(r)
	}
}

func (s *stream) takeAll(rows []row) {
	for i := range rows {
		s.take(&rows[i])
	}
}

func (s *stream) pass(r *row) {
	if s.body != nil {
		s.body.add(r)
	}
	for _, strip := range s.strips {
		part := r.part(strip.left-s.left, strip.right-s.left)
		strip.add(&part)
	}
}

func (s *stream) mayEndBefore(r *row) bool {
	follows := r.afterGap || s.body != nil && s.body.afterTotal
	return follows && s.named == nil && s.maySplit() && (s.body == nil || !s.body.isData(*r) || isRunOfYears(*r))
}

// settle decides whether the rows that are ahead begin another table.
func (s *stream) settle() {
	rows := s.ahead
	s.ahead = nil
	if rows[0].chosen == BeginsTable || s.body != nil && s.body.endsBefore(rows, s.body.headings) ||
		slices.ContainsFunc(rows, s.crossesStrips) {
		s.end()
	} else {
		s.pass(&rows[0])
		rows = rows[1:]
	}
	s.takeAll(rows)
}

// crossesStrips reports whether a row has something in the empty column between two strips.
func (s *stream) crossesStrips(r row) bool {
	return len(s.Cuts) == 0 && slices.ContainsFunc(s.strips, func(strip *stream) bool {
		return strip.left > s.left && r.at(strip.left-s.left-1).class != blank
	})
}

// begin starts on the first table among the rows that are ahead.
func (s *stream) begin() {
	head := s.ahead
	s.ahead = nil
	size, passed := s.firstTable(head), 0
	if starts := s.stripStarts(head[:size]); len(starts) > 0 {
		for i, left := range append([]int{0}, starts...) {
			right := append(starts, s.right-s.left+1)[i] - 1
			s.strips = append(s.strips,
				&stream{study: s.study, left: s.left + left, right: s.left + right, holes: s.holes, isStrip: true})
		}
	} else {
		s.body, passed = s.beginBody(head[:size])
	}
	// The last rows of a full head may begin a table of which too little has been seen.
	for ; passed < size && (size < headRows || passed < size-lookRows); passed++ {
		s.pass(&head[passed])
	}
	if size < len(head) {
		s.end()
	}
	s.takeAll(head[passed:])
}

func (s *stream) end() {
	if s.body != nil {
		s.body.end()
	}
	for _, strip := range s.strips {
		strip.close()
	}
	s.body, s.strips = nil, nil
}

func (s *stream) close() {
	for len(s.ahead) > 0 {
		if s.isOpen() {
			s.settle()
		} else {
			s.begin()
		}
	}
	s.end()
}

// firstTable counts the rows that belong to the first table.
func (s *stream) firstTable(head []row) int {
	chosen := s.Heading * one(len(s.blocks) == 0)
	for i := 1; i < len(head); i++ {
		if head[i].chosen == BeginsTable {
			return i
		}
		follows := head[i].afterGap || head[i-1].callsItselfTotal(nil)
		if !follows || head[i-1].line <= chosen || s.named != nil || !s.maySplit() || findNames(head[i:]) < 0 {
			continue
		}
		above := findFrame(head[:i], chosen)
		if above.heading < 0 {
			continue
		}
		data := len(slices.DeleteFunc(slices.Clone(head[above.body:i]), func(r row) bool { return r.filled < 2 }))
		if (data > 1 || data == 1 && above.usual > 2) && above.endsBefore(head[i:], head[above.heading].texts()) {
			return i
		}
	}
	return len(head)
}

// findNames finds the first row that is not a title. It returns -1 unless that could hold headings.
func findNames(rows []row) int {
	rows = rows[:min(len(rows), lookRows)]
	at := slices.IndexFunc(rows, func(r row) bool { return r.filled > 1 })
	if at < 0 || at+1 == len(rows) || rows[at+1].afterGap || hasTyped(rows[at]) && !isRunOfYears(rows[at]) {
		return -1
	}
	return at
}

// endsBefore reports whether some rows that follow a gap are the start of another table.
func (f *frame) endsBefore(rows []row, headings []string) bool {
	at := findNames(rows)
	if at < 0 || slices.Equal(rows[at].texts(), headings) {
		return false
	}
	names, below := rows[at], rows[at+1]
	if !hasTyped(below) && at+2 < len(rows) {
		below = rows[at+2]
	}
	for i := range names.values {
		if names.values[i].class != blank && below.at(i).isTyped() {
			return true
		}
	}
	_, misfits := f.fit(&names)
	_, misfitsBelow := f.fit(&below)
	isHeavier := names.style.Bold && !below.style.Bold
	return below.filled > 1 && (isHeavier || misfits > 0 && misfitsBelow > 0 && !repeats(names.texts()) &&
		names.filled >= below.filled && len(rows) > at+2 && !rows[at+2].afterGap)
}

// stripStarts lists the columns at which a further table begins beside the first, counting from the stream's own.
func (s *stream) stripStarts(head []row) (starts []int) {
	if s.isStrip || s.named != nil {
		return nil
	}
	for _, column := range s.Cuts {
		if column > 0 && column < records.MaxColumns && !slices.Contains(starts, column) {
			starts = append(starts, column)
		}
	}
	if slices.Sort(starts); len(starts) > 0 || !s.maySplit() {
		return starts
	}
	var used []bool
	for _, r := range head {
		used = append(used, make([]bool, max(len(r.values)-len(used), 0))...)
		for i := range r.values {
			used[i] = used[i] || r.values[i].class != blank
		}
	}
	for from, column := slices.Index(used, true), 1; column < len(used); column++ {
		if !used[column] || used[column-1] || column <= from {
			continue
		}
		end := column + slices.Index(append(slices.Clone(used[column:]), false), false)
		if standApart(partsOf(head, from, column-1), partsOf(head, column, end)) {
			starts, from = append(starts, column), column
		}
	}
	return starts
}

func partsOf(rows []row, left, right int) (parts []row) {
	for _, r := range rows {
		if part := r.part(left, right); part.filled > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

// standApart reports whether the rows on the two sides of an empty column are two tables, and not one with a spacer.
func standApart(left, right []row) bool {
	a, b := findFrame(left, 0), findFrame(right, 0)
	if a.heading < 0 || b.heading < 0 || a.usual < 2 || b.usual < 2 || a.body >= len(left) || b.body >= len(right) {
		return false
	}
	hasAmounts := func(f frame) bool { return len(f.classes) > 1 && slices.Contains(f.classes[1:], number) }
	hasLabels := len(b.classes) > 0 && b.classes[0] != number
	isAligned := left[a.heading].line == right[b.heading].line && left[len(left)-1].line == right[len(right)-1].line
	return left[a.heading].label().text == right[b.heading].label().text ||
		hasLabels && (!isAligned || hasAmounts(a) && hasAmounts(b)) ||
		right[len(right)-1].line > left[len(left)-1].line
}
