package figure

import (
	"fmt"
	"math"
)

// colour is 0xRRGGBB.
type colour uint32

const (
	black colour = 0x000000
	white colour = 0xffffff
	grey  colour = 0x555555
	faint colour = 0xe4e4e4
)

var (
	axisPen  = pen{colour: black, width: 0.6}
	gridPen  = pen{colour: faint, width: 0.4}
	levelPen = pen{colour: grey, width: 0.6, dashes: []float64{1.5, 2}}
)

// The first colours are Okabe and Ito's, which readers with any common colour blindness can tell apart.
// Markers differ too, for print in grey.
var (
	palette = []colour{0x0072b2, 0xd55e00, 0x009e73, 0xe69f00, 0xcc79a7, 0x56b4e9, 0x4d4d4d, 0x8c6d31, 0x7b52ab, 0xb3b3b3}
	strokes = [][]float64{nil, {4, 2}, {1.2, 1.6}, {5, 1.5, 1.2, 1.5}}
	markers = []struct {
		corners      int
		radius, turn float64
	}{{16, 2.1, 0}, {4, 2.6, 0.5}, {3, 2.9, 0}, {4, 2.7, 0}, {3, 2.9, 0.5}, {5, 2.5, 0}}
)

func nth[T any](choices []T, n int) T { return choices[n%len(choices)] }

func (c colour) rgb() (r, g, b int) { return int(c >> 16), int(c >> 8 & 0xff), int(c & 0xff) }

func (c colour) String() string { return fmt.Sprintf("#%06x", uint32(c)) }

// ink is the colour of text that can be read on c.
func (c colour) ink() colour {
	if r, g, b := c.rgb(); 299*r+587*g+114*b < 135_000 {
		return white
	}
	return black
}

// ramp returns the colour that lies a fraction of the way along evenly spaced stops.
func ramp(stops []colour, fraction float64) colour {
	place := min(max(fraction, 0), 1) * float64(len(stops)-1)
	i := min(int(place), len(stops)-2)
	var mixed colour
	for _, shift := range []int{16, 8, 0} {
		from, to := float64(stops[i]>>shift&0xff), float64(stops[i+1]>>shift&0xff)
		mixed |= colour(math.Round(from+(to-from)*(place-float64(i)))) << shift
	}
	return mixed
}

func (d *Drawing) marker(kind int, c colour, at point, tip string) {
	m := nth(markers, kind)
	points := make([]point, m.corners)
	for i := range points {
		sin, cos := math.Sincos(2 * math.Pi * (float64(i) + m.turn) / float64(m.corners))
		points[i] = point{at.x + m.radius*sin, at.y - m.radius*cos}
	}
	d.shapes = append(d.shapes, shape{points, pen{colour: c}, tip})
}

// whisker draws an interval, with a cap across each end.
func (d *Drawing) whisker(c colour, from, to point) {
	const capSize = 1.8
	across := point{capSize, 0}
	if from.y == to.y {
		across = point{0, capSize}
	}
	p := pen{colour: c, width: 0.6}
	d.line(p, from, to)
	for _, tip := range []point{from, to} {
		d.line(p, point{tip.x - across.x, tip.y - across.y}, point{tip.x + across.x, tip.y + across.y})
	}
}

// legend sets the names that are not empty in rows across the top, and returns where it ends.
// Sample draws the key of name i, between two points.
func (d *Drawing) legend(names []string, left, keyWidth float64, sample func(i int, from, to point)) float64 {
	const gap = 8
	var shown []int
	for i, name := range names {
		if name != "" {
			shown = append(shown, i)
		}
	}
	if len(shown) == 0 {
		return margin
	}
	pitch := keyWidth + 3 + widest(names, smallText) + gap
	columns := max(1, int((d.width-margin+gap)/pitch))
	rows := (len(shown) + columns - 1) / columns
	columns = (len(shown) + rows - 1) / rows
	left = max(margin, min(left, d.width-margin+gap-float64(columns)*pitch))
	d.width = max(d.width, left+pitch-gap+margin)
	for n, i := range shown {
		at := point{left + float64(n%columns)*pitch, margin + (float64(n/columns)+0.4)*(lineHeight-1)}
		sample(i, at, point{at.x + keyWidth, at.y})
		d.write(label{text: names[i], at: point{at.x + keyWidth + 3, at.y}, size: smallText})
	}
	return margin + float64(rows)*(lineHeight-1) + 2
}
