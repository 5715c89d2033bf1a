package sheet

import (
	"math"
	"slices"
	"strings"
)

// maxCheckpoints is how many earlier totals a total may reach back over, apart from one of the whole table.
const maxCheckpoints = 64

// sums holds a figure for each column twice: read with a decimal point, and with a decimal comma.
type sums [][2]float64

func (s *sums) add(r *row) {
	for len(*s) < len(r.values) {
		*s = append(*s, [2]float64{})
	}
	for i := range r.values {
		if v := &r.values[i]; v.isAmount() {
			(*s)[i][0] += v.amount(false)
			(*s)[i][1] += v.amount(true)
		}
	}
}

func (s sums) at(column, reading int) float64 {
	if column >= len(s) {
		return 0
	}
	return s[column][reading]
}

// checkpoint is a ledger's state at a place where a run of rows may begin.
type checkpoint struct {
	all, hidden sums
	rows        int
}

// ledger adds a table's rows up, so that a row can be tested for being the sum of some above it.
type ledger struct {
	checkpoint
	earlier []checkpoint
}

func (l *ledger) add(r *row) {
	l.all.add(r)
	if l.rows++; r.style.Hidden {
		l.hidden.add(r)
	}
}

// mark notes that a run of rows may begin here.
func (l *ledger) mark() {
	if last := len(l.earlier) - 1; l.rows > 0 && (last < 0 || l.earlier[last].rows < l.rows) {
		l.earlier = append(l.earlier[one(last+1 == maxCheckpoints):],
			checkpoint{slices.Clone(l.all), slices.Clone(l.hidden), l.rows})
	}
}

// tolerance says how far a sum of some rows may be from the value that is written for it.
type tolerance func(written *value, rows int) float64

func exactly(written *value, _ int) float64 {
	return min(0.0051, 1e-4*math.Abs(written.amount(false)))
}

func roughly(written *value, _ int) float64 { return 0.02*math.Abs(written.amount(false)) + 0.0051 }

// rounded allows for the total and each of its rows having been rounded to the total's last digit.
func rounded(written *value, rows int) float64 {
	unit := 1.0
	if strings.ContainsAny(written.text, ".,") && written.amount(false) != math.Trunc(written.amount(false)) ||
		strings.Contains(written.text, ".00") || strings.Contains(written.text, ",00") &&
		!strings.Contains(written.text, ",000") {
		unit = 0.01
		if tenths := 10 * written.amount(false); math.Abs(tenths-math.Round(tenths)) < 1e-6 &&
			!strings.HasSuffix(written.text, "0") {
			unit = 0.1
		}
	}
	return min(unit*float64(rows+1)/2, roughly(written, rows)) + 0.0001
}

// match is how a row compares with a run of the rows above it.
type match struct {
	// rows is the length of the run, and count the number of columns whose sums the row holds.
	rows, count int
	// columns lists those, and largest is the greatest of the sums.
	columns []int
	largest float64
	// isRounded is set if a sum is not met exactly, and isVisible if it leaves hidden rows out.
	isRounded, isVisible bool
}

// match finds the run of rows whose sums a row holds in most columns. A longer run wins a tie.
func (l *ledger) match(r *row, allowed tolerance) match {
	best := l.matchSince(checkpoint{}, r, allowed)
	for _, start := range l.earlier {
		if m := l.matchSince(start, r, allowed); m.count > best.count || m.count == best.count && best.isRounded &&
			!m.isRounded {
			best = m
		}
	}
	return best
}

func (l *ledger) matchSince(start checkpoint, r *row, allowed tolerance) match {
	m := match{rows: l.rows - start.rows}
	for i := 0; i < min(len(r.values), len(l.all)) && m.rows > 0; i++ {
		v := &r.values[i]
		if !v.isAmount() {
			continue
		}
		for reading := range 2 {
			written := v.amount(reading == 1)
			off := l.all[i][reading] - start.all.at(i, reading) - written
			visibleOff := off - l.hidden.at(i, reading) + start.hidden.at(i, reading)
			// This cheap test spares nearly every row the finer one.
			least := min(math.Abs(off), math.Abs(visibleOff))
			if written == 0 || least > math.Abs(written)/10 ||
				least > allowed(v, m.rows)+1e-12*math.Abs(l.all[i][reading]) {
				continue
			}
			m.count, m.columns, m.largest = m.count+1, append(m.columns, i), max(m.largest, math.Abs(written))
			m.isRounded, m.isVisible = m.isRounded || least > 0.0051, m.isVisible || least < math.Abs(off)
			break
		}
	}
	return m
}
