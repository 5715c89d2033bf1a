package workspace

import (
	"context"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"sqlqueryagent/backend/internal/app/export"
	"sqlqueryagent/backend/internal/base/problem"
	"sqlqueryagent/backend/internal/base/words"
	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
	"sqlqueryagent/backend/internal/sql/lineage"
)

const (
	maxViewedLength = 1_000_000
	maxViewedBytes  = 16 << 20
	maxCopiedCells  = 1_000_000
	maxCopiedLength = 32 << 20
)

// Content is all of one cell.
type Content struct {
	Text string `json:"text"`
	// Image is a data address, for a blob that is a picture.
	Image  string `json:"image"`
	Notice string `json:"notice"`
}

// Content reads a cell for the viewer. A blob's bytes come from the database as it is now.
func (w *Workspace) Content(job Job, id string, index, column int) (Content, error) {
	return await(w, job, func(ctx context.Context, _ *run) (Content, error) {
		d, rows, row, err := w.row(Ref{job.Database, id}, index)
		if err != nil {
			return Content{}, err
		}
		value := row[min(max(column, 0), len(row)-1)]
		if value.Kind != source.Blob {
			content := Content{Text: words.Clip(value.Text, maxViewedLength)}
			if content.Text != value.Text {
				content.Notice = "Only the first million characters are shown. Export the table for the rest."
			}
			return content, nil
		}
		if size, _ := strconv.Atoi(value.Text); size > maxViewedBytes {
			return Content{Notice: "This file data is too large to show."}, nil
		}
		found, err := d.Rows(ctx, lineage.Bytes(d.tables().Dialect, rows.SQL, row, column), 2)
		if err != nil || len(found) != 1 {
			const lost = "This file data can no longer be found, or cannot be told from that of another row."
			return Content{Notice: lost}, plainly(err)
		}
		data, err := hex.DecodeString(found[0][0].Text)
		return blobContent(data), err
	})
}

// blobContent shows a blob as a picture only in a format that cannot hold a script, which rules out SVG.
func blobContent(data []byte) Content {
	switch kind := http.DetectContentType(data); {
	case slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp"}, kind):
		return Content{Image: "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data)}
	case strings.HasPrefix(kind, "text/"):
		return Content{Text: words.Clip(source.TextValue(string(data)).Text, maxViewedLength)}
	}
	return Content{
		Text:   hex.Dump(data[:min(len(data), 512)]),
		Notice: "This is neither text nor a picture. These are its first bytes.",
	}
}

// Range is a block of cells. EndRow and EndColumn lie just outside it.
type Range struct {
	Row       int  `json:"row"`
	EndRow    int  `json:"end_row"`
	Column    int  `json:"column"`
	EndColumn int  `json:"end_column"`
	Headings  bool `json:"headings"`
	// Decimal is the user's decimal separator.
	Decimal string `json:"decimal"`
}

// RangeText gives a range as text for the clipboard.
func (w *Workspace) RangeText(ref Ref, block Range) (string, error) {
	tooMuch := problem.New(problem.BadInput, "That is too much to copy. Select less, or export the table.")
	_, rows, err := w.result(ref)
	if err != nil {
		return "", err
	}
	if block.Column < 0 || block.EndColumn <= block.Column || block.EndColumn > len(rows.Columns) ||
		block.EndRow-block.Row > maxCopiedCells/(block.EndColumn-block.Column) {
		return "", tooMuch
	}
	page, err := rows.Page(block.Row, block.EndRow-block.Row)
	for i, row := range page.Rows {
		page.Rows[i] = row[block.Column:block.EndColumn]
	}
	var headings []string
	for _, name := range rows.Columns[block.Column:block.EndColumn] {
		if block.Headings {
			headings = append(headings, chart.Heading(name))
		}
	}
	text := export.Clipboard(headings, page.Rows, block.Decimal)
	if len(text) > maxCopiedLength {
		return "", tooMuch
	}
	return text, err
}
