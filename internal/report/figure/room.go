package figure

import (
	"cmp"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

type rectangle struct{ left, top, right, bottom float64 }

func (r rectangle) holds(p point) bool {
	return p.x >= r.left && p.x <= r.right && p.y >= r.top && p.y <= r.bottom
}

// room tracks where a plot has ink, so that labels can keep clear of it.
type room struct {
	bounds rectangle
	ink    []point
}

// occupy notes a line through some points.
func (r *room) occupy(path ...point) {
	const spacing = 2
	r.ink = append(r.ink, path...)
	for i := 1; i < len(path); i++ {
		from, to := path[i-1], path[i]
		steps := math.Hypot(to.x-from.x, to.y-from.y) / spacing
		for n := 1.0; n < steps; n++ {
			r.ink = append(r.ink, point{from.x + (to.x-from.x)*n/steps, from.y + (to.y-from.y)*n/steps})
		}
	}
}

// besideLine is how far from a line the middle of its label stands.
const besideLine = smallText/2 + 1.5

// settle writes a label that starts at a point, if it would lie within the plot and on no ink.
func (p *plot) settle(text string, c colour, at point) bool {
	covered := rectangle{at.x - 1.5, at.y - besideLine + 0.5, at.x + textWidth(text, smallText) + 1.5, at.y + besideLine - 0.5}
	inside := p.bounds.holds(point{covered.left, covered.top + 2}) && p.bounds.holds(point{covered.right, covered.bottom})
	if !inside || slices.ContainsFunc(p.ink, covered.holds) {
		return false
	}
	for _, y := range []float64{at.y - smallText/2.5, at.y + smallText/2.5} {
		p.occupy(point{covered.left, y}, point{covered.right, y})
	}
	p.write(label{text: text, at: at, size: smallText, colour: c})
	return true
}

// labelLevel looks for room above and below a level, from the right.
func (p *plot) labelLevel(level doc.Tick, c colour) bool {
	y := p.y.place(level.At)
	for x := p.bounds.right - textWidth(level.Label, smallText) - 2; x > p.bounds.left; x -= 2 {
		if p.settle(level.Label, c, point{x, y - besideLine}) || p.settle(level.Label, c, point{x, y + besideLine}) {
			return true
		}
	}
	return false
}

// labelPoints names each point as near to it as there is room, with a line to one that is far. Without room it stays unnamed.
func (p *plot) labelPoints(series []doc.Series) {
	for _, s := range series {
		for _, v := range slices.Concat(unbrokenParts(s.Points)...) {
			if v.Label != "" {
				p.labelPoint(v.Label, p.place(v))
			}
		}
	}
}

func (p *plot) labelPoint(text string, at point) {
	const near, far = 4.0, 40.0
	width := textWidth(text, smallText)
	for reach := near; reach < far; reach += 4 {
		for _, way := range []point{{1, 0}, {-1, 0}, {-0.7, -0.7}, {0.7, 0.7}, {0.7, -0.7}, {-0.7, 0.7}, {0, -1}, {0, 1}} {
			edge := point{at.x + reach*way.x, at.y + reach*way.y}
			side := float64(cmp.Compare(way.x, 0))
			if !p.settle(text, grey, point{edge.x + (side-1)*width/2, edge.y + way.y*smallText/2}) {
				continue
			}
			if reach > 2*near {
				leader := []point{{at.x + 3*way.x, at.y + 3*way.y}, {edge.x - way.x, edge.y - way.y}}
				p.line(pen{colour: grey, width: 0.3}, leader...)
				p.occupy(leader...)
			}
			return
		}
	}
}
