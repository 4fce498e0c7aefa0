// Package figure draws a report's charts, as SVG and as PDF, with the same bytes on every run.
//
// A chart is laid out once, into shapes and labels, in points from the top left. It does not go through gonum/plot,
// which parses a dozen fonts whenever the program starts and cannot put Greek letters in a PDF.
package figure

import (
	"strings"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// Sizes, in points. A chart fills one column of a paper as it stands, unless its names need more.
const (
	columnWidth = 240.0
	textSize    = 8.0
	smallText   = 7.0
	lineHeight  = 10.0
	margin      = 3.0

	longestLabel = 76 // characters
)

// Drawing is a chart that has been laid out. Its labels lie over its shapes.
type Drawing struct {
	width, height float64
	title         string
	shapes        []shape
	labels        []label
}

type point struct{ x, y float64 }

// shape is a filled polygon if its pen has no width, and otherwise a line through its points.
type shape struct {
	points []point
	pen
	tip string // shown when a pointer rests on it
}

type pen struct {
	colour colour
	width  float64
	dashes []float64
}

// label is a line of text, centred on its point across the line. Align says which part of it lies there.
type label struct {
	text   string
	at     point
	align  alignment
	size   float64
	colour colour
	turn   float64 // degrees anticlockwise
}

type alignment float64

const (
	start  alignment = 0
	middle alignment = 0.5
	end    alignment = 1
)

// New lays out a chart, with a line under it for each footnote. Values that cannot be drawn, such as NaN, leave gaps.
func New(figure doc.Figure, footnotes ...string) *Drawing {
	d := &Drawing{width: columnWidth, height: lineHeight, title: figure.Caption}
	switch chart := figure.Chart.(type) {
	case doc.Curves:
		d.multiples(doc.Multiples{X: chart.X, Y: chart.Y, Panels: []doc.Panel{{Series: chart.Series, Levels: chart.Levels}}})
	case doc.Multiples:
		d.multiples(chart)
	case doc.Bars:
		d.bars(chart)
	case doc.HeatMap:
		d.heatMap(chart)
	}
	heading := wrap(figure.Heading, d.width-2*margin, textSize)
	d.lower(float64(len(heading)) * lineHeight)
	for i, line := range heading {
		d.centred(line, d.width/2, margin+textSize/2+float64(i)*lineHeight)
	}
	for _, text := range footnotes {
		for _, line := range wrap(text, d.width-2*margin, smallText) {
			d.write(label{text: line, at: point{d.width / 2, d.height + smallText/2}, align: middle, size: smallText})
			d.height += lineHeight
		}
	}
	return d
}

// Wide reports whether the drawing's text would be too small if it were shrunk into one column.
func (d *Drawing) Wide() bool { return d.width > 1.2*columnWidth }

// lower moves everything down, to make room above it.
func (d *Drawing) lower(room float64) {
	for _, s := range d.shapes {
		for i := range s.points {
			s.points[i].y += room
		}
	}
	for i := range d.labels {
		d.labels[i].at.y += room
	}
	d.height += room
}

func (d *Drawing) line(p pen, points ...point) {
	d.shapes = append(d.shapes, shape{points: points, pen: p})
}

func (d *Drawing) box(c colour, left, top, right, bottom float64, tip string) {
	d.shapes = append(d.shapes, shape{[]point{{left, top}, {right, top}, {right, bottom}, {left, bottom}}, pen{colour: c}, tip})
}

func (d *Drawing) write(l label) {
	if l.text = tidy(l.text); l.text == "" {
		return
	}
	if l.size == 0 {
		l.size = textSize
	}
	d.labels = append(d.labels, l)
}

func tidy(text string) string { return doc.Shorten(doc.Inked(text), longestLabel) }

// wrap breaks a text at its spaces into lines of at most a width, and cuts the middle out of a word that is wider.
func wrap(text string, width, size float64) []string {
	var lines []string
	for _, word := range strings.Fields(doc.Inked(text)) {
		if last := len(lines) - 1; last >= 0 && len(lines[last]+word) < longestLabel && textWidth(lines[last]+" "+word, size) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, fit(word, width, size))
		}
	}
	return lines
}

func fit(text string, width, size float64) string {
	short := text
	for most := longestLabel; most > 1 && textWidth(short, size) > width; most-- {
		short = doc.Shorten(text, most)
	}
	return short
}

// baseline is how far below its point a label's letters stand.
func (l label) baseline() float64 { return 0.35 * l.size }

// typeface has the widths of Arial and Helvetica, so an SVG lays out alike wherever one of the three is installed.
var typeface = sync.OnceValue(func() *sfnt.Font {
	face, err := sfnt.Parse(liberationsansregular.TTF)
	if err != nil {
		panic("figure: the embedded font is damaged: " + err.Error())
	}
	return face
})

// glyph returns zero for a character that the typeface lacks.
func glyph(r rune) sfnt.GlyphIndex {
	index, _ := typeface().GlyphIndex(nil, r)
	return index
}

func textWidth(text string, size float64) float64 {
	const em = 1000
	var width fixed.Int26_6
	var buffer sfnt.Buffer
	for _, r := range tidy(text) {
		advance, err := typeface().GlyphAdvance(&buffer, glyph(r), em, font.HintingNone)
		if err != nil || glyph(r) == 0 {
			advance = em * 5 / 4 // as wide as an emoji
		}
		width += advance
	}
	return float64(width) / em * size
}

func widest(texts []string, size float64) float64 {
	width := 0.0
	for _, text := range texts {
		width = max(width, textWidth(text, size))
	}
	return width
}
