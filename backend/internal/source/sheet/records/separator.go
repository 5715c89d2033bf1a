package records

import (
	"strings"

	"sqlqueryagent/backend/internal/source/sheet/cell"
)

// chooseSeparator returns the separator that splits the most rows into the same number of cells. The comma loses
// a tie, since it also appears within text and numbers. A file of one column gets the tab.
func chooseSeparator(head string, x syntax) byte {
	best, bestScore := byte('\t'), 0
	for _, separator := range []byte("\t;|,") {
		x.Separator = separator
		if score := evenness(head, x); score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best
}

func evenness(head string, x syntax) int {
	const maxRows = 200
	widths, rows, split, amounts, firstIsSplit := map[int]int{}, 0, 0, 0, false
	for rows < maxRows && head != "" {
		row := x.parse(head, nil)
		cells, size := row.cells, row.size
		if size == 0 && rows == 0 {
			// The first row has no end. Text.Next will report why.
			return len(cells) - 1
		} else if size == 0 {
			break
		}
		line := strings.TrimSpace(head[:size])
		if head = head[size:]; line == "" {
			continue
		}
		if rows++; len(cells) > 1 {
			widths[len(cells)]++
			split, firstIsSplit = split+1, firstIsSplit || rows == 1
			if _, isNumber := cell.ParseNumber(line); isNumber {
				amounts++
			} else if isWritten := !strings.Contains(line, string(rune(x.Separator))+" "); isWritten &&
				(len(cells) > 2 || line[0] == '"') {
				// Only a program writes so, and what stands above is then a title.
				firstIsSplit = true
			}
		}
	}
	commonest := 0
	for _, count := range widths {
		commonest = max(commonest, count)
	}
	// If the first row is a single heading, then 1,5 is one number, and an occasional comma is part of the text.
	if !firstIsSplit && (amounts == split || x.Separator == ',' && 2*split < rows && split < 3 || commonest < 2) {
		return 0
	}
	return split + commonest
}
