package sheet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/source/sheet/records"
)

// Survey is what Study found in a file. It may be cached as JSON, which only this package reads.
type Survey struct {
	// Separator is empty unless the file is delimited text.
	Separator string
	Blocks    []*Block
}

// Study reads the whole of a file and surveys it. Of the choices, it uses only their Layout.
func Study(ctx context.Context, path string, choices Choices, progress Progress) (*Survey, error) {
	survey := &Survey{}
	err := withBook(ctx, path, choices, func(book records.Book) error {
		for place, sheet := range book.Sheets() {
			own := choices.Sheets[sheet.Name]
			// A second pass is needed only if a row that the user chose has moved.
			for pass, moved := 0, true; moved; pass++ {
				s := &study{sheet: sheet, place: place, all: choices.Sheets, TableChoices: own}
				if err := s.read(ctx, book, progress.part(place, len(book.Sheets()))); err != nil {
					return err
				}
				if own.Lines, moved = s.movedLines(); !moved || pass > 0 {
					survey.Separator, survey.Blocks = cmp.Or(survey.Separator, s.separator), append(survey.Blocks,
						s.blocks...)
					break
				}
			}
		}
		if len(survey.Blocks) == 0 {
			return records.Flaw("is empty. If it was being copied or downloaded, get it again.")
		}
		return nil
	})
	return survey, err
}

// maxBlocks is the most tables that a sheet is split into. Any more stay together with the last.
const maxBlocks = 50

// study is the work on one sheet.
type study struct {
	sheet records.Sheet
	place int
	all   map[string]TableChoices
	// TableChoices are those under the sheet's own name.
	TableChoices
	separator string
	// spans holds the merges of several columns, by their first line.
	spans  map[int][]records.Area
	blocks []*Block
	// sightings holds, for each of the Lines, the lines on which its mark was seen.
	sightings map[int][]int
}

func (s *study) maySplit() bool {
	return !s.Whole && !s.KeepAll && !s.sheet.Tidy && len(s.blocks) < maxBlocks
}

func (s *study) read(ctx context.Context, book records.Book, progress Progress) error {
	rows, err := openLines(ctx, book, s.place, progress)
	if err != nil {
		return err
	}
	defer rows.Close()
	if text, isText := rows.Reader.(interface{ SplitsAt() string }); isText {
		s.separator = text.SplitsAt()
	}
	named, rest := s.streams(rows.Structure())
	lastLine := 0
	err = deliver(func(b *batch) error {
		record, err := rows.next()
		if err != nil {
			return err
		}
		for _, table := range named {
			if table.named.Top <= record.Line && record.Line <= table.named.Bottom {
				r := b.next(table, record.Cells)
				r.read(record)
				*r = r.part(table.left, table.right)
			}
		}
		r := b.next(rest, record.Cells)
		r.read(without(record, rest.holes))
		// A workbook does not store empty rows, so a jump in the line numbers is a gap.
		r.afterGap, lastLine = record.Exact != nil && record.Line > lastLine+1, record.Line
		return nil
	})
	if !errors.Is(err, io.EOF) {
		return err
	}
	for _, stream := range append(named, rest) {
		stream.close()
	}
	s.arrange(rows.remarks())
	return nil
}

// streams makes one for each named table, and one for the rest of the sheet.
func (s *study) streams(structure records.Structure) (named []*stream, rest *stream) {
	s.spans, s.sightings = map[int][]records.Area{}, map[int][]int{}
	for _, merge := range structure.Merges {
		if merge.Left < merge.Right {
			s.spans[merge.Top] = append(s.spans[merge.Top], merge)
		}
	}
	rest = &stream{study: s, right: records.MaxColumns}
	if s.Heading == 0 && s.maySplit() && len(structure.Tables) <= maxBlocks {
		for _, table := range structure.Tables {
			named = append(named, &stream{study: s, left: table.Left, right: table.Right, named: &table})
			rest.holes = append(rest.holes, table.Area)
		}
	}
	return named, rest
}

// choiceFor returns what the user has said of a row, whose table begins at the given column.
func (s *study) choiceFor(r *row, column int) (use Use) {
	mark := r.mark()
	for i, choice := range s.Lines {
		if choice.Column != column || choice.Mark != mark {
			continue
		}
		if choice.Line == r.line {
			use = choice.Use
		}
		if seen := s.sightings[i]; !slices.Contains(seen, r.line) && (len(seen) < 2 || choice.Line == r.line) {
			s.sightings[i] = append(seen, r.line)
		}
	}
	return use
}

// movedLines returns the Lines with the places that their rows have now, and reports whether any has changed.
func (s *study) movedLines() (now []LineChoice, moved bool) {
	for i, choice := range s.Lines {
		if seen := s.sightings[i]; len(seen) == 1 && seen[0] != choice.Line {
			choice.Line, moved = seen[0], true
		}
		now = append(now, choice)
	}
	return now, moved
}

func (s *study) newBlock() (*Block, TableChoices) {
	key := s.sheet.Name
	if len(s.blocks) > 0 {
		// No sheet can have a slash in its name.
		key = fmt.Sprint(key, "/", len(s.blocks)+1)
	}
	block := &Block{Sheet: s.sheet, Place: s.place, Key: key, Heading: NoHeadings, Omissions: map[Reason]*Tally{}}
	s.blocks = append(s.blocks, block)
	return block, s.all[key]
}

var madeUpName = regexp.MustCompile(`^(?i:table|tabelle|tableau|tabla|tabella|tabel)_?\d+$`)

// arrange drops the blocks that are only titles and notes around the others, and picks the sheet's main table.
func (s *study) arrange(remarks []string) {
	isScrap := func(b *Block) bool {
		isData := func(e Evidence) bool { return e.filled() == b.Rows || e.Numbers.Count > 1 }
		return b.Holes != nil && (b.Rows < 2 || b.width() < 2 || !slices.ContainsFunc(b.Evidence, isData))
	}
	if slices.ContainsFunc(s.blocks, func(b *Block) bool { return !isScrap(b) }) {
		for _, block := range s.blocks {
			if isScrap(block) {
				remarks = append(remarks, fmt.Sprintf("What stands outside the sheet’s named tables is left out, "+
					"from line %d: %s.", block.Top[0].Number, words.Quoted(block.Top[0].Text)))
			}
		}
		s.blocks = slices.DeleteFunc(s.blocks, isScrap)
	}
	slices.SortStableFunc(s.blocks, func(a, b *Block) int {
		return cmp.Or(cmp.Compare(a.firstLine(), b.firstLine()), cmp.Compare(a.Area.Left, b.Area.Left))
	})
	// A narrow table above a wider one holds details of it, such as a statement's opening and closing balance.
	if at := slices.IndexFunc(s.blocks, func(b *Block) bool { return b.width() > 2 }); at > 0 &&
		s.blocks[at].Area.Top > s.blocks[0].Area.Bottom && s.blocks[at].Rows > s.blocks[0].Rows {
		main := s.blocks[at]
		s.blocks = slices.Insert(slices.Delete(s.blocks, at, at+1), 0, main)
	}
	for i, block := range s.blocks {
		block.IsFurther, block.Remarks = i > 0, slices.Concat(remarks, block.Remarks)
		if len(s.blocks) == 1 || madeUpName.MatchString(block.Title) || i == 0 && !block.isNamed {
			block.Title = ""
		}
		if len(s.blocks) > 1 {
			block.Remarks = append(block.Remarks,
				fmt.Sprintf("The sheet holds %d tables. This is the one on lines %d to %d.",
					len(s.blocks), block.firstLine(), block.Area.Bottom))
		}
	}
}

func (b *Block) firstLine() int { return max(b.Heading, b.Area.Top) }

// width counts the columns that hold something.
func (b *Block) width() (count int) {
	for _, evidence := range b.Evidence {
		count += one(evidence.filled() > 0)
	}
	return count
}
