package report

import (
	"archive/zip"
	"cmp"
	"embed"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/template"

	"github.com/xuri/excelize/v2"

	"sqlqueryagent/backend/internal/result/chart"
	"sqlqueryagent/backend/internal/source"
)

// deckParts holds a template for each kind of part in a PowerPoint file. No well-kept library writes one.
//
//go:embed deck/*.xml
var deckParts embed.FS

// A slide is measured in points here. The templates turn them into EMU.
const (
	slideWidth, slideHeight = 960.0, 540.0
	slideMargin             = 48.0
	bodyTop                 = 92.0
	bodyWidth               = slideWidth - 2*slideMargin
	deckRows, deckColumns   = 12, 8
)

// Slide is what the templates are given.
type Slide struct {
	Number int
	Title  string
	Boxes  []Box
	// Frame is the place of the Chart or the Table, if there is one.
	Frame  Frame
	Chart  *chart.Chart
	Table  *Table
	Widths []float64
}

// Frame is a place on a slide.
type Frame struct{ X, Y, Width, Height float64 }

// Box is some paragraphs in a frame.
type Box struct {
	Frame
	Paragraphs []Paragraph
}

// Paragraph is one line of text, which wraps.
type Paragraph struct {
	Text, Colour string
	Size         int
	IsBold       bool
}

func paragraphs(size int, colour string, texts ...string) (all []Paragraph) {
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		if line = strings.TrimSpace(line); line != "" {
			all = append(all, Paragraph{line, colour, size, colour == alarm})
		}
	}
	return all
}

// boxOf is as high as its paragraphs are likely to need.
func boxOf(top float64, all []Paragraph) Box {
	height := 8.0
	for _, p := range all {
		height += 1.25 * float64(p.Size) * float64(1+int(float64(len(p.Text)*p.Size)*0.52/bodyWidth))
	}
	return Box{Frame{slideMargin, top, bodyWidth, height}, all}
}

// slides gives the title a slide, and each tile. A heading shares one with the text that follows it.
func (d Document) slides() []*Slide {
	all := []*Slide{{Title: d.Title, Boxes: []Box{boxOf(bodyTop, slices.Concat(
		paragraphs(24, ink, d.Setting), paragraphs(14, quiet, d.Origin), paragraphs(16, alarm, d.Alerts()...)))}}}
	heading := ""
	for i, block := range d.Blocks {
		switch {
		case block.Tile != nil:
			all = append(all, block.Tile.slide(heading))
		case block.Heading != "":
			heading = block.Heading
		case i > 0 && d.Blocks[i-1].Text != "":
			last := &all[len(all)-1].Boxes[0]
			*last = boxOf(bodyTop, append(last.Paragraphs, paragraphs(18, ink, block.Text)...))
		default:
			all = append(all, &Slide{
				Title: cmp.Or(heading, d.Title), Boxes: []Box{boxOf(bodyTop, paragraphs(18, ink, block.Text))},
			})
		}
	}
	for i, slide := range all {
		slide.Number = i + 1
	}
	return all
}

func (t *Tile) slide(heading string) *Slide {
	s := &Slide{Title: t.Title, Chart: t.plot()}
	notes := t.notes()
	if s.Chart == nil && t.Figures() == nil && len(t.Rows) > 0 {
		s.Table = new(t.table(deckRows, deckColumns))
		s.Widths, notes = s.Table.shares(bodyWidth), append([]string{s.Table.Note}, notes...)
	}
	above := paragraphs(12, quiet, strings.Trim(heading+" · "+t.Period, " ·"))
	above = slices.Concat(above, paragraphs(15, ink, t.Words()), paragraphs(14, alarm, t.Alert))
	for _, warning := range t.Warnings {
		above = append(above, paragraphs(13, caution, "Warning: "+warning)...)
	}
	top, below := boxOf(bodyTop-12, above), boxOf(0, paragraphs(10, quiet, notes...))
	below.Y = slideHeight - 16 - below.Height
	s.Frame = Frame{slideMargin, top.Y + top.Height, bodyWidth, max(below.Y-top.Y-top.Height, 120)}
	s.Boxes = slices.DeleteFunc([]Box{top, below}, func(b Box) bool { return len(b.Paragraphs) == 0 })
	for i, figure := range t.Figures() {
		width := bodyWidth / float64(len(t.Figures()))
		value := Paragraph{figure.Value, accent, min(44, int(1.5*width)/(len(figure.Value)+1)), true}
		s.Boxes = append(s.Boxes, Box{
			Frame{slideMargin + float64(i)*width, s.Frame.Y + 70, width - 10, 150},
			slices.Concat(paragraphs(16, quiet, figure.Name), []Paragraph{value},
				paragraphs(13, quiet, figure.Movement)),
		})
	}
	return s
}

func escaped(text string) string {
	var safe strings.Builder
	_ = xml.EscapeText(&safe, []byte(text)) // A Builder does not fail.
	return safe.String()
}

func (d Document) writeDeck(out io.Writer) error {
	parts, err := template.New("").Funcs(template.FuncMap{
		"text": escaped, "emu": func(points float64) int { return int(points * 12700) },
		"plus": func(a, b int) int { return a + b }, "labels": labelsOf, "colour": colourOf, "column": columnOf,
		"startsAtZero": startsAtZero,
	}).ParseFS(deckParts, "deck/*.xml")
	if err != nil {
		return err
	}
	file, slides := zip.NewWriter(out), d.slides()
	write := func(path string, content func(io.Writer) error) {
		part, failure := file.Create(path)
		if err = cmp.Or(err, failure); err == nil {
			err = content(part)
		}
	}
	add := func(path, name string, data any) {
		write(path, func(part io.Writer) error {
			_, err := io.WriteString(part, `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>`+"\n")
			return cmp.Or(err, parts.ExecuteTemplate(part, name, data))
		})
	}
	link := func(path string, links ...Link) { add(path, "links.xml", links) }
	add("[Content_Types].xml", "types.xml", slides)
	link("_rels/.rels", Link{"officeDocument", "ppt/presentation.xml"})
	add("ppt/presentation.xml", "presentation.xml", slides)
	add("ppt/slideMasters/slideMaster1.xml", "master.xml", nil)
	add("ppt/slideLayouts/slideLayout1.xml", "layout.xml", nil)
	add("ppt/theme/theme1.xml", "theme.xml", palette)
	layout := Link{"slideLayout", "../slideLayouts/slideLayout1.xml"}
	link("ppt/slideMasters/_rels/slideMaster1.xml.rels", layout, Link{"theme", "../theme/theme1.xml"})
	link("ppt/slideLayouts/_rels/slideLayout1.xml.rels", Link{"slideMaster", "../slideMasters/slideMaster1.xml"})
	all := []Link{{"slideMaster", "slideMasters/slideMaster1.xml"}}
	for _, s := range slides {
		numbered := func(format string) string { return fmt.Sprintf(format, s.Number) }
		all = append(all, Link{"slide", numbered("slides/slide%d.xml")})
		add(numbered("ppt/slides/slide%d.xml"), "slide.xml", s)
		if s.Chart == nil {
			link(numbered("ppt/slides/_rels/slide%d.xml.rels"), layout)
			continue
		}
		link(numbered("ppt/slides/_rels/slide%d.xml.rels"), layout, Link{"chart", numbered("../charts/chart%d.xml")})
		add(numbered("ppt/charts/chart%d.xml"), "chart.xml", s.Chart)
		link(numbered("ppt/charts/_rels/chart%d.xml.rels"), Link{"package", numbered("../embeddings/data%d.xlsx")})
		write(numbered("ppt/embeddings/data%d.xlsx"), func(part io.Writer) error { return writeDrawn(part, s.Chart) })
	}
	link("ppt/_rels/presentation.xml.rels", append(all, Link{"theme", "theme/theme1.xml"})...)
	return cmp.Or(err, file.Close())
}

// Link leads from one part to another. Its id is "r" and its place in the list, from zero.
type Link struct{ Type, Target string }

// writeDrawn writes the workbook that lets a chart's figures be edited.
func writeDrawn(out io.Writer, c *chart.Chart) error {
	b := &book{File: excelize.NewFile()}
	defer b.Close()
	b.drawn("Sheet1", 1, c)
	return cmp.Or(b.err, b.Write(out))
}

// Column is a series, with its place in that workbook.
type Column struct {
	Letter, Format string
	Count          int
	// Numbers holds the values that are no gaps, by their place.
	Numbers map[int]float64
}

func columnOf(c *chart.Chart, index int) Column {
	series := c.Series[index]
	column := Column{
		Letter: string(rune('B' + index)), Format: numberFormat(series.Fraction, series.Values),
		Count:   len(series.Values),
		Numbers: map[int]float64{},
	}
	for place, value := range series.Values {
		if number, is := value.Float(); is {
			column.Numbers[place] = number
		}
	}
	return column
}

// startsAtZero reports whether a chart's axis must be held at zero, so that no difference looks larger than it is.
func startsAtZero(c *chart.Chart) bool {
	return c.Kind != chart.Scatter && !slices.ContainsFunc(c.Series, func(series chart.Series) bool {
		return slices.ContainsFunc(series.Values, func(value source.Value) bool { f, _ := value.Float(); return f < 0 })
	})
}
