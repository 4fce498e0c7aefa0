package figure

import (
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// SVG returns the drawing as a file.
func (d *Drawing) SVG() string { return d.svg(` xmlns="http://www.w3.org/2000/svg"`) + "\n" }

// InlineSVG returns the drawing as an element of an HTML page.
func (d *Drawing) InlineSVG() string { return d.svg("") }

func (d *Drawing) svg(namespace string) string {
	var out strings.Builder
	fmt.Fprintf(&out, `<svg%s width="%[2]spt" height="%[3]spt" viewBox="0 0 %[2]s %[3]s" role="img" aria-label="%s"`+
		` font-family="Liberation Sans, Arial, Helvetica, sans-serif" stroke-linejoin="round">`+"\n"+
		`<rect width="100%%" height="100%%" fill="white"/>`+"\n", namespace, decimals(d.width), decimals(d.height), escape(d.title))
	for _, s := range d.shapes {
		out.WriteString(s.svg() + "\n")
	}
	for _, l := range d.labels {
		out.WriteString(l.svg() + "\n")
	}
	return out.String() + "</svg>"
}

func (s shape) svg() string {
	coordinates := make([]float64, 0, 2*len(s.points))
	for _, p := range s.points {
		coordinates = append(coordinates, p.x, p.y)
	}
	element := `<path d="M` + decimals(coordinates...)
	if s.width == 0 {
		element += fmt.Sprintf(`z" fill="%s"`, s.colour)
	} else {
		element += fmt.Sprintf(`" fill="none" stroke="%s" stroke-width="%s"`, s.colour, decimals(s.width))
	}
	if len(s.dashes) > 0 {
		element += ` stroke-dasharray="` + decimals(s.dashes...) + `"`
	}
	if s.tip == "" {
		return element + "/>"
	}
	return element + "><title>" + escape(strings.TrimSpace(s.tip)) + "</title></path>"
}

func (l label) svg() string {
	element := fmt.Sprintf(`<text x="%s" y="%s" font-size="%s"`, decimals(l.at.x), decimals(l.at.y+l.baseline()), decimals(l.size))
	// A host without the typeface may put a wider one in its place, which must not spill out of the figure.
	if len(l.text) > 1 && !strings.ContainsFunc(l.text, func(r rune) bool { return glyph(r) == 0 }) {
		element += ` textLength="` + decimals(textWidth(l.text, l.size)) + `" lengthAdjust="spacingAndGlyphs"`
	}
	switch l.align {
	case middle:
		element += ` text-anchor="middle"`
	case end:
		element += ` text-anchor="end"`
	}
	if l.colour != black {
		element += ` fill="` + l.colour.String() + `"`
	}
	if l.turn != 0 {
		element += ` transform="rotate(` + decimals(-l.turn, l.at.x, l.at.y) + `)"`
	}
	return element + ">" + escape(l.text) + "</text>"
}

func escape(text string) string { return html.EscapeString(doc.Printable(text)) }

// decimals lists numbers to a hundredth of a point.
func decimals(values ...float64) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = strconv.FormatFloat(math.Round(100*v)/100, 'f', -1, 64)
	}
	return strings.Join(texts, " ")
}
