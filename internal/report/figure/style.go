package figure

import (
	"fmt"
	"math"
	"slices"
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
	}{{16, 1.7, 0}, {4, 2.1, 0.5}, {3, 2.4, 0}, {4, 2.2, 0}, {3, 2.4, 0.5}, {5, 2, 0}}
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

// A key is one entry of a legend. Sample draws it between two points.
type key struct {
	name   string
	sample func(from, to point)
}

// legend sets the keys that have names above the drawing, in as few rows as hold them.
func (d *Drawing) legend(keys []key, sampleWidth float64) {
	const gap, pitch = 8, lineHeight - 1
	var rows [][]key
	var widths []float64
	room := d.width - 2*margin
	width := func(k key) float64 { return sampleWidth + 3 + textWidth(k.name, smallText) }
	for _, k := range keys {
		if k.name = fit(k.name, room-sampleWidth-3, smallText); k.name == "" {
			continue
		}
		if last := len(rows) - 1; last >= 0 && widths[last]+gap+width(k) <= room {
			rows[last], widths[last] = append(rows[last], k), widths[last]+gap+width(k)
		} else {
			rows, widths = append(rows, []key{k}), append(widths, width(k))
		}
	}
	if len(rows) > 0 {
		d.lower(float64(len(rows))*pitch + 2)
	}
	for r, row := range rows {
		at := point{(d.width - slices.Max(widths)) / 2, margin + (float64(r)+0.45)*pitch}
		for _, k := range row {
			k.sample(at, point{at.x + sampleWidth, at.y})
			d.write(label{text: k.name, at: point{at.x + sampleWidth + 3, at.y}, size: smallText})
			at.x += width(k) + gap
		}
	}
}
