package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"
)

//go:embed page.html
var pageSource string

const htmlRows, htmlColumns = 200, 30

func (d Document) writeHTML(out io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"picture": picture, "notes": (*Tile).notes,
		"table": func(t *Tile) Table { return t.table(htmlRows, htmlColumns) },
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(out, d)
}

// Picture is a chart as the shapes of an SVG, whose texts the template escapes.
type Picture struct {
	Width, Height float64
	Shapes        []Shape
}

// Shape is a text if it has no Points, and a line if it has a Width.
type Shape struct {
	Points, Colour, Text, Anchor string
	X, Y, Width                  float64
}

func picture(t *Tile) *Picture {
	const width = 560
	if t.plot() == nil {
		return nil
	}
	p := &Picture{Width: width, Height: heightOf(t.Chart, width)}
	draw(p, t.Chart, width)
	return p
}

func (p *Picture) fill(colour string, outline ...point) { p.stroke(colour, 0, outline...) }

func (p *Picture) stroke(colour string, width float64, line ...point) {
	var points strings.Builder
	for _, at := range line {
		fmt.Fprintf(&points, "%.1f,%.1f ", at.x, at.y)
	}
	p.Shapes = append(p.Shapes, Shape{Points: points.String(), Colour: "#" + colour, Width: width})
}

func (p *Picture) text(at point, a anchor, text string) {
	name := map[anchor]string{atStart: "start", atMiddle: "middle", atEnd: "end"}[a]
	p.Shapes = append(p.Shapes, Shape{Text: text, Anchor: name, X: at.x, Y: at.y})
}
