package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
)

const (
	margin              = 48.0
	pdfRows, pdfColumns = 25, 8
	fontName            = "go"
	lackingLetters      = "The PDF’s font lacks some of the letters in this report, which are printed as “?”. " +
		"The other formats show them all."
)

// pages is a PDF that is being written. As a canvas it draws from origin.
type pages struct {
	*fpdf.Fpdf
	font          *sfnt.Font
	width, bottom float64
	origin        point
	lacksLetters  bool
}

func (d Document) writePDF(out io.Writer) (notice string, err error) {
	p := &pages{Fpdf: fpdf.New("P", "pt", "A4", "")}
	if p.font, err = sfnt.Parse(goregular.TTF); err != nil {
		return "", err
	}
	width, height := p.GetPageSize()
	p.width, p.bottom = width-2*margin, height-margin
	p.AddUTF8FontFromBytes(fontName, "", goregular.TTF)
	p.AddUTF8FontFromBytes(fontName, "B", gobold.TTF)
	p.SetTitle(d.Title, true)
	p.SetMargins(margin, margin, margin)
	p.SetCellMargin(0)
	p.SetAutoPageBreak(true, margin)
	p.SetFooterFunc(func() {
		p.style("", labelSize, quiet)
		p.Text(margin, height-margin/2, p.printable(fitted(d.Title, p.width-60)+" · "+strconv.Itoa(p.PageNo())))
	})
	p.AddPage()
	p.paragraph(d.Title, "B", 22, ink)
	p.paragraph(d.Setting, "", 12, ink)
	p.paragraph(d.Origin, "", 9, quiet)
	for _, alert := range d.Alerts() {
		p.paragraph(alert, "B", 10, alarm)
	}
	for i, block := range d.Blocks {
		// A heading stays on the page of what follows it.
		needed := p.heightOf(block)
		if block.Heading != "" && i+1 < len(d.Blocks) {
			needed += p.heightOf(d.Blocks[i+1])
		}
		p.Ln(12)
		p.makeRoom(needed)
		p.paragraph(block.Heading, "B", 15, accent)
		p.paragraph(block.Text, "", 10.5, ink)
		if block.Tile != nil {
			p.tile(block.Tile)
		}
	}
	if p.lacksLetters {
		notice = lackingLetters
		p.paragraph(notice, "", 9, caution)
	}
	return notice, p.Output(out)
}

// heightOf is a close guess.
func (p *pages) heightOf(block Block) float64 {
	t := block.Tile
	if t == nil {
		return 36
	}
	height := 44 + 14*float64(len(t.Words())/100+len(t.Warnings)+len(t.notes()))
	switch {
	case t.plot() != nil:
		return height + heightOf(t.Chart, p.width)
	case t.Figures() != nil:
		return height + 70
	}
	return height + 15*float64(min(len(t.Rows), pdfRows)+1)
}

func (p *pages) makeRoom(height float64) {
	if p.GetY()+height > p.bottom && p.GetY() > 2*margin {
		p.AddPage()
	}
}

func channels(colour string) (r, g, b int) {
	_, _ = fmt.Sscanf(colour, "%02x%02x%02x", &r, &g, &b) // The colours are constants.
	return r, g, b
}

func (p *pages) style(weight string, size float64, colour string) {
	p.SetFont(fontName, weight, size)
	p.SetTextColor(channels(colour))
}

// printable replaces what the font cannot show, and notes that.
func (p *pages) printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return ' '
		} else if glyph, _ := p.font.GlyphIndex(nil, r); glyph == 0 && r != '\n' {
			p.lacksLetters = true
			return '?'
		}
		return r
	}, text)
}

func (p *pages) paragraph(text, weight string, size float64, colour string) {
	if text != "" {
		p.style(weight, size, colour)
		p.MultiCell(p.width, 1.4*size, p.printable(text), "", "L", false)
		p.Ln(2)
	}
}

func (p *pages) tile(t *Tile) {
	p.paragraph(t.Title, "B", 12, ink)
	p.paragraph(t.Period, "", 8.5, quiet)
	p.paragraph(t.Words(), "", 10, ink)
	p.paragraph(t.Alert, "B", 10, alarm)
	for _, warning := range t.Warnings {
		p.paragraph("Warning: "+warning, "", 9.5, caution)
	}
	switch {
	case t.plot() != nil:
		height := heightOf(t.Chart, p.width)
		p.makeRoom(height)
		p.origin = point{margin, p.GetY()}
		draw(p, t.Chart, p.width)
		p.SetY(p.origin.y + height)
	case t.Figures() != nil:
		p.figures(t.Figures())
	case len(t.Rows) > 0:
		p.table(t.table(pdfRows, pdfColumns))
	}
	for _, note := range t.notes() {
		p.paragraph(note, "", 8.5, quiet)
	}
}

func (p *pages) figures(figures []Figure) {
	p.makeRoom(70)
	top, bottom, width := p.GetY()+4, 0.0, p.width/float64(max(len(figures), 2))
	for i, figure := range figures {
		p.SetY(top)
		line := func(text, weight string, size float64, colour string) {
			p.style(weight, size, colour)
			p.SetX(margin + float64(i)*width)
			p.MultiCell(width-8, 1.35*size, p.printable(text), "", "L", false)
		}
		line(fitted(figure.Name, width-16), "", 9, quiet)
		line(figure.Value, "B", min(20, 1.6*(width-8)/float64(len(figure.Value)+1)), accent)
		line(figure.Movement, "", 8, quiet)
		bottom = max(bottom, p.GetY())
	}
	p.SetY(bottom + 4)
}

func (p *pages) table(table Table) {
	widths := table.shares(p.width)
	p.SetDrawColor(channels(rule))
	p.SetLineWidth(0.6)
	p.SetCellMargin(3)
	for i, row := range append([][]Cell{table.Headings}, table.Rows...) {
		p.style(map[bool]string{true: "B"}[i == 0], labelSize, ink)
		for column, cell := range row {
			text := fitted(strings.ReplaceAll(cell.Text, "\n", " "), widths[column]-4)
			p.CellFormat(widths[column], 15, p.printable(text), "B", 0, map[bool]string{true: "R"}[cell.IsFigure],
				false, 0, "")
		}
		p.Ln(15)
	}
	p.SetCellMargin(0)
	p.Ln(4)
	p.paragraph(table.Note, "", 8.5, quiet)
}

func (p *pages) trace(points []point) {
	p.MoveTo(p.origin.x+points[0].x, p.origin.y+points[0].y)
	for _, at := range points[1:] {
		p.LineTo(p.origin.x+at.x, p.origin.y+at.y)
	}
}

func (p *pages) fill(colour string, outline ...point) {
	p.SetFillColor(channels(colour))
	p.trace(outline)
	p.DrawPath("F")
}

func (p *pages) stroke(colour string, width float64, line ...point) {
	p.SetDrawColor(channels(colour))
	p.SetLineWidth(width)
	p.trace(line)
	p.DrawPath("D")
}

func (p *pages) text(at point, a anchor, text string) {
	p.style("", labelSize, quiet)
	text = p.printable(strings.ReplaceAll(text, "\n", " "))
	p.Text(p.origin.x+at.x-float64(a)*p.GetStringWidth(text), p.origin.y+at.y+0.35*labelSize, text)
}
