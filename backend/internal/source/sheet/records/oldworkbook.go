package records

import (
	"cmp"
	"io"
	"math"
	"os"
	"strconv"

	"github.com/richardlehane/mscfb"
)

// These are the kinds of record that are read, as Microsoft's specification [MS-XLS] numbers them.
const (
	formulaRecord   = 0x06
	endRecord       = 0x0A
	dateModeRecord  = 0x22
	passwordRecord  = 0x2F
	fontRecord      = 0x31
	sheetRecord     = 0x85
	numbersRecord   = 0xBD
	styleRecord     = 0xE0
	mergesRecord    = 0xE5
	textsRecord     = 0xFC
	sharedRecord    = 0xFD
	floatRecord     = 0x203
	labelRecord     = 0x204
	truthRecord     = 0x205
	resultRecord    = 0x207
	rowRecord       = 0x208
	shortRecord     = 0x27E
	formatRecord    = 0x41E
	beginRecord     = 0x809
	excel97         = 0x600
	heaviestRegular = 500
)

var errLockedOrOld = Flaw("is protected by a password, or is from before Excel 97. Save it as .xlsx, with no password.")

// workbookStream finds the records within a compound file. It returns nil if that holds no workbook.
func workbookStream(file io.ReaderAt) *mscfb.File {
	compound, err := mscfb.New(file)
	if err != nil {
		return nil
	}
	for _, stream := range compound.File {
		if len(stream.Path) == 0 && (stream.Name == "Workbook" || stream.Name == "WORKBOOK") {
			return stream
		}
	}
	return nil
}

func isOldWorkbook(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return workbookStream(file) != nil
}

// oldWorkbook reads an XLS file. Its records are parsed here, because the Go libraries for them are no longer kept.
type oldWorkbook struct {
	styles
	book  *heldBook
	texts []string
	bold  []bool
	own   map[int]string
	// starts holds the place of each sheet's records in the stream.
	starts []int
}

func openOldWorkbook(path string) (Book, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	found := workbookStream(file)
	if found == nil {
		return nil, errLockedOrOld
	} else if found.Size > maxHeldSize {
		return nil, errTooLargeToHold
	}
	stream, err := io.ReadAll(found)
	if err != nil {
		return nil, errDamaged
	}
	return readOldWorkbook(stream)
}

func readOldWorkbook(stream []byte) (Book, error) {
	w := &oldWorkbook{book: &heldBook{}, own: map[int]string{}}
	err := eachRecord(stream, w.readGlobal)
	for i := 0; i < len(w.starts) && err == nil; i++ {
		sheet := &oldSheet{oldWorkbook: w, grid: w.book.grids[i]}
		if err = eachRecord(stream[min(w.starts[i], len(stream)):], sheet.read); sheet.hasResults {
			sheet.grid.unworked = 0
		}
	}
	return w.book, err
}

// eachRecord visits the records of the section at the start of a stream, and skips the charts within it.
func eachRecord(stream []byte, visit func(*biffRecord) error) error {
	for depth := 0; ; {
		var r *biffRecord
		switch r, stream = nextRecord(stream); {
		case r.kind < 0, depth == 0 && r.kind != beginRecord:
			return errDamaged
		case r.kind == beginRecord:
			if depth++; depth == 1 && r.number(2) != excel97 {
				return errLockedOrOld
			}
		case r.kind == endRecord:
			if depth--; depth == 0 {
				return nil
			}
		case depth == 1:
			if err := visit(r); err != nil {
				return err
			} else if r.short {
				return errDamaged
			}
		}
	}
}

func (w *oldWorkbook) readGlobal(r *biffRecord) error {
	switch r.kind {
	case passwordRecord:
		return errLockedOrOld
	case dateModeRecord:
		w.from1904 = r.number(2) == 1
	case fontRecord:
		// There is no font number 4.
		if len(w.bold) == 4 {
			w.bold = append(w.bold, false)
		}
		r.bits(6)
		w.bold = append(w.bold, r.number(2) > heaviestRegular)
	case formatRecord:
		id := r.number(2)
		w.own[id] = r.text(2)
	case styleRecord:
		font, f := r.number(2), numberedFormat(r.number(2), w.own)
		r.bits(4)
		f.indent, f.bold = r.number(1)&0xF, font < len(w.bold) && w.bold[font]
		w.formats = append(w.formats, f)
	case sheetRecord:
		start, state, kind, name := r.number(4), r.number(1), r.number(1), r.text(1)
		if kind == 0 {
			w.book.add(Sheet{Name: name, Hidden: state&3 != 0})
			w.starts = append(w.starts, start)
		}
	case textsRecord:
		r.bits(4)
		for count := r.number(4); len(w.texts) < count && (len(r.data) > 0 || len(r.more) > 0) && !r.short; {
			w.texts = append(w.texts, r.text(2))
		}
	}
	return nil
}

type oldSheet struct {
	*oldWorkbook
	grid *grid
	// These place the latest cell. A formula's text comes in a record of its own, after the cell's.
	line, column, style int
	// hasResults is set if any formula has one. Programs that do not work formulas out leave them all empty.
	hasResults bool
}

var errorNames = map[int]string{0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!"}

func (s *oldSheet) read(r *biffRecord) (err error) {
	switch r.kind {
	case rowRecord:
		row := s.grid.row(r.number(2) + 1)
		r.bits(10)
		flags := r.number(1)
		if row.Outline, row.Hidden = flags&7, flags&0x20 != 0; row.Hidden {
			s.grid.hiddenRows++
		}
	case mergesRecord:
		for count := r.number(2); count > 0 && !r.short; count-- {
			top, bottom, left, right := r.number(2), r.number(2), r.number(2), r.number(2)
			s.grid.merge(top+1, left, bottom-top+1, right-left+1)
		}
	case resultRecord:
		return s.set(r.text(2), false)
	case numbersRecord:
		const eachSize = 6
		for s.line, s.column = r.number(2)+1, r.number(2); len(r.data) > eachSize && err == nil; s.column++ {
			s.style = r.number(2)
			err = s.setNumber(shortNumber(uint32(r.bits(4))))
		}
	case formulaRecord, sharedRecord, floatRecord, labelRecord, truthRecord, shortRecord:
		s.line, s.column, s.style = r.number(2)+1, r.number(2), r.number(2)
		return s.readCell(r)
	}
	return err
}

func (s *oldSheet) readCell(r *biffRecord) error {
	switch r.kind {
	case sharedRecord:
		if index := r.number(4); index < len(s.texts) {
			return s.set(s.texts[index], false)
		}
		return errDamaged
	case labelRecord:
		return s.set(r.text(2), false)
	case truthRecord:
		return s.setTruth(r.number(1), r.number(1) != 0)
	case shortRecord:
		return s.setNumber(shortNumber(uint32(r.bits(4))))
	}
	// A formula's result is a number, unless its last two bytes are all ones. Its first byte then says what it is.
	const isTruth, isError, isEmpty = 1, 2, 3
	bits := r.bits(8)
	hasResult := bits>>48 != 0xFFFF || byte(bits) != isEmpty
	switch s.hasResults = s.hasResults || hasResult && r.kind == formulaRecord; {
	case !hasResult:
		s.grid.unworked++
	case bits>>48 != 0xFFFF:
		return s.setNumber(math.Float64frombits(bits))
	case byte(bits) == isTruth || byte(bits) == isError:
		return s.setTruth(int(byte(bits>>16)), byte(bits) == isError)
	}
	return nil
}

// shortNumber reads a number of four bytes: 30 bits of an integer or of a float, which may count hundredths.
func shortNumber(bits uint32) float64 {
	n := math.Float64frombits(uint64(bits&^3) << 32)
	if bits&2 != 0 {
		n = float64(int32(bits) >> 2)
	}
	if bits&1 != 0 {
		return n / 100
	}
	return n
}

func (s *oldSheet) setTruth(value int, isError bool) error {
	if isError {
		return s.set(cmp.Or(errorNames[value], "#N/A"), false)
	}
	return s.set(truth(value != 0), false)
}

func (s *oldSheet) setNumber(n float64) error {
	return s.set(s.spell(strconv.FormatFloat(n, 'g', -1, 64), s.style))
}

func (s *oldSheet) set(text string, exact bool) error {
	s.format(s.style).dress(s.grid.row(s.line))
	return s.grid.set(s.line, s.column, text, exact)
}
